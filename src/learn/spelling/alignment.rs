//! Aligns a word with its cognate letter by letter. `respeller.rs` learns from such alignments how the target
//! language would spell a source word.
//!
//! Both words are romanised, so that their scripts may differ, and aligned by the least edit distance.
//! Each source letter then gets the target letters that stand for it, which may be none or several:
//! in "жук" and "zhuk", "ж" gets "zh".

/// The cost of inserting or deleting a romanised letter.
const INDEL_COST: usize = 2;
/// The cost of replacing a romanised letter by another: more than one insertion or deletion, but less than
/// both.
const SUBSTITUTION_COST: usize = 3;

/// A source word's letters, and what the target writes for each.
pub struct LetterAlignment {
    pub letters: Vec<char>,
    /// One item for each letter. Joined, they give the target word.
    pub spellings: Vec<String>,
}

/// One ASCII letter of a romanised word.
struct RomanLetter {
    ascii: u8,
    /// The position of the original word's letter that this one comes from.
    origin: usize,
}

impl LetterAlignment {
    pub fn of(source: &str, target: &str) -> Self {
        let letters: Vec<char> = source.chars().collect();
        let mut spellings = vec![String::new(); letters.len().max(1)];
        let mut position = 0;
        for (letter, aligned) in target.chars().zip(source_positions(source, target)) {
            // A target letter that has no romanisation goes where the one before it went, or to the first
            // source letter if it starts the word.
            position = aligned.unwrap_or(position);
            spellings[position].push(letter);
        }
        spellings.truncate(letters.len());
        Self { letters, spellings }
    }
}

/// For each target letter, finds the position of its source letter. That is the one that its first romanised
/// letter is paired with. An inserted letter gets the last source letter before it, or the first if it stands
/// before them all. A target letter without a romanisation gets `None`.
fn source_positions(source: &str, target: &str) -> Vec<Option<usize>> {
    let from = roman_letters(source);
    let to = roman_letters(target);
    let costs = remaining_costs(&from, &to);

    // The loop follows a cheapest path through `costs`. In a tie it prefers pairing to deleting, and deleting
    // to inserting.
    let mut positions = vec![None; target.chars().count()];
    let mut i = 0;
    let mut j = 0;
    while j < to.len() {
        let has_source = i < from.len();
        let is_paired = has_source && costs[i][j] == costs[i + 1][j + 1] + pairing_cost(&from[i], &to[j]);
        let is_deleted = has_source && !is_paired && costs[i][j] == costs[i + 1][j] + INDEL_COST;
        if is_paired || is_deleted {
            i += 1;
        }
        if !is_deleted {
            let last_read = from.get(i.saturating_sub(1));
            positions[to[j].origin].get_or_insert(last_read.map_or(0, |letter| letter.origin));
            j += 1;
        }
    }
    positions
}

/// Returns the table whose cell `[i][j]` is the edit distance between `from[i..]` and `to[j..]`.
fn remaining_costs(from: &[RomanLetter], to: &[RomanLetter]) -> Vec<Vec<usize>> {
    let mut costs = vec![vec![0; to.len() + 1]; from.len() + 1];
    for i in (0..=from.len()).rev() {
        for j in (0..=to.len()).rev() {
            costs[i][j] = if i == from.len() || j == to.len() {
                INDEL_COST * (from.len() - i + to.len() - j)
            } else {
                let by_pairing = costs[i + 1][j + 1] + pairing_cost(&from[i], &to[j]);
                by_pairing.min(costs[i + 1][j] + INDEL_COST).min(costs[i][j + 1] + INDEL_COST)
            };
        }
    }
    costs
}

fn pairing_cost(one: &RomanLetter, other: &RomanLetter) -> usize {
    if one.ascii == other.ascii { 0 } else { SUBSTITUTION_COST }
}

fn roman_letters(word: &str) -> Vec<RomanLetter> {
    let mut letters = Vec::new();
    for (origin, letter) in word.chars().enumerate() {
        for byte in any_ascii::any_ascii_char(letter).bytes() {
            letters.push(RomanLetter { ascii: byte.to_ascii_lowercase(), origin });
        }
    }
    letters
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_is_spelled_by_none_one_or_several() {
        assert_eq!(LetterAlignment::of("жук", "zhuk").spellings, ["zh", "u", "k"]);
        assert_eq!(LetterAlignment::of("kultur", "culture").spellings, ["c", "u", "l", "t", "u", "re"]);
        assert_eq!(LetterAlignment::of("phase", "phas").spellings, ["p", "h", "a", "s", ""]);
    }
}

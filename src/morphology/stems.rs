//! Rough comparisons of words that need no knowledge of their language.
//!
//! Most languages inflect at the end of a word, so words that start alike are taken to belong together.

use crate::learn::spelling::common_prefix;

/// A truncated stem has this many letters, unless the word is shorter.
const STEM_LETTERS: usize = 5;
/// Two forms of one word share at least this many first letters, unless they differ by a last letter at most.
const LEAST_SHARED_LETTERS: usize = 4;
/// After their shared letters, two forms of one word go on for at most this many letters each.
const LONGEST_ENDING: usize = 3;
/// A word of at least this many letters is still the same with one letter added.
const SHORTEST_INFLECTED_WORD: usize = 2;

/// Returns a word's first letters, which its forms and derivatives share in most languages.
pub fn truncated_stem(word: &str) -> &str {
    word.char_indices().nth(STEM_LETTERS).map_or(word, |(end, _)| &word[..end])
}

/// Tells whether two words are forms of the same word, by their spelling alone. Upper and lower case count as
/// different letters.
///
/// They are if they share a long enough start, and then have only short endings without a space or a hyphen,
/// as "house" and "housing" do. A shorter start would match too many other words, so then one word must be
/// the other with at most a letter added, as in "car" and "cars". Digits count as letters, but a short number
/// may not gain one: "12" is not "120".
pub fn are_forms_of_one_word(one: &str, other: &str) -> bool {
    if one == other {
        return true;
    }
    let (stem, ending) = one.split_at(common_prefix(one, other));
    let other_ending = &other[stem.len()..];
    let is_ending = |rest: &str| rest.chars().count() <= LONGEST_ENDING && !rest.contains([' ', '-']);
    if !is_ending(ending) || !is_ending(other_ending) {
        return false;
    }

    stem.chars().count() >= LEAST_SHARED_LETTERS || differ_by_a_last_letter_at_most(one, other)
}

/// Tells whether two words are equal, or one is the other with a character added at its end. In the second
/// case, the shorter word must have [`SHORTEST_INFLECTED_WORD`] characters or more, and an alphabetic one
/// among them. This test is for a caller to whom "house" and "housing", which [`are_forms_of_one_word`]
/// accepts, are too far apart.
pub fn differ_by_a_last_letter_at_most(one: &str, other: &str) -> bool {
    let (stem, ending) = one.split_at(common_prefix(one, other));
    let added_letters = ending.chars().count() + other[stem.len()..].chars().count();
    let can_inflect = stem.chars().count() >= SHORTEST_INFLECTED_WORD && stem.contains(char::is_alphabetic);
    added_letters == 0 || (added_letters == 1 && can_inflect)
}

/// Lists the byte offsets at which a word can be cut, from 0 to its length. The offset with index n has n
/// characters before it, so `skip(n)` leaves the cuts after at least n.
pub fn letter_boundaries(word: &str) -> impl Iterator<Item = usize> {
    word.char_indices().map(|(offset, _)| offset).chain([word.len()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_are_counted_and_not_bytes() {
        assert_eq!(truncated_stem("ячейками"), "ячейк");
        assert!(letter_boundaries("tür").eq([0, 1, 3, 4]));
    }

    #[test]
    fn forms_of_one_word_are_equal_or_differ_in_short_endings() {
        assert!(are_forms_of_one_word("house", "housing"));
        assert!(are_forms_of_one_word("ox", "ox"));
        assert!(!are_forms_of_one_word("house", "household"));
        assert!(!are_forms_of_one_word("house", "house of"));
    }

    #[test]
    fn a_short_word_may_only_gain_one_letter() {
        assert!(are_forms_of_one_word("car", "cars") && are_forms_of_one_word("pcs", "pc"));
        assert!(!are_forms_of_one_word("card", "care"));
        assert!(!are_forms_of_one_word("car", "cargo"));
        assert!(!are_forms_of_one_word("12", "120"));
    }
}

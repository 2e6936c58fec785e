//! Computes TER, the translation edit rate (Snover et al. 2006), as sacreBLEU does.
//!
//! TER is the number of edits that turn the hypothesis into the reference, divided by the reference's
//! length, so lower is better. An edit inserts, deletes or substitutes a word, or shifts a block of
//! words to another position. "c d a b" becomes "a b c d e" by one shift and one insertion, so its
//! TER is 2/5, or 40 percent.
//!
//! This file prepares the lines as tercom, the original TER program, does. `shifts.rs` then counts
//! the edits, with the help of `edit_distance.rs`.

mod edit_distance;
mod shifts;

use foldhash::HashMap;

use self::shifts::count_edits;
use super::metric::Metric;
use super::mteval::{isolate, tokenize_for_ter};
use super::signature::{SignatureField, case_field, yes_or_no};
use super::tokenizer::{is_blank, split_at_blanks};

/// The marks that tercom removes when it is told to drop punctuation.
const DROPPED_PUNCTUATION: &str = ".,?:;!\"()";

/// The TER metric, with its settings. A sentence has two counts: the fewest edits that were found to lead to
/// any of its references, and the references' mean length in words.
#[derive(Clone, Copy, Default)]
pub struct Ter {
    /// Whether case matters. Otherwise the texts are lower-cased first.
    pub is_cased: bool,
    /// Whether XML entities are expanded, and punctuation and the English "'s" are split off the words.
    /// Otherwise lines are split only at white space.
    pub is_normalised: bool,
    pub drops_punctuation: bool,
    /// Whether normalising also splits off Chinese characters and East Asian punctuation, and
    /// dropping punctuation also drops the East Asian marks.
    pub supports_asian_scripts: bool,
}

impl Ter {
    /// Applies the settings for case and punctuation to a line.
    fn prepare(&self, line: &str) -> String {
        let line = line.trim_end_matches(is_blank);
        let mut line = if self.is_cased { line.to_owned() } else { line.to_lowercase() };
        if self.is_normalised {
            line = tokenize_for_ter(&line);
            if self.supports_asian_scripts {
                line = isolate(&line, |character| is_ideograph(character) || is_asian_punctuation(character));
            }
        }
        if self.drops_punctuation {
            let is_dropped = |character: char| {
                DROPPED_PUNCTUATION.contains(character)
                    || (self.supports_asian_scripts && is_asian_punctuation(character))
            };
            line.retain(|character| !is_dropped(character));
        }
        line
    }

    /// Prepares a reference twice, as sacreBLEU does. Only normalising can change it the second time.
    fn prepare_reference(&self, line: &str) -> String {
        let prepared = self.prepare(line);
        if !self.is_normalised {
            return prepared;
        }
        let words: Vec<&str> = split_at_blanks(&prepared).collect();
        self.prepare(&words.join(" "))
    }
}

/// Whether the character is in one of tercom's ranges of Chinese characters.
fn is_ideograph(character: char) -> bool {
    matches!(
        character,
        '\u{2e80}'..='\u{2eff}'
            | '\u{31c0}'..='\u{31ef}'
            | '\u{3200}'..='\u{4dbf}'
            | '\u{4e00}'..='\u{9fff}'
            | '\u{f900}'..='\u{faff}'
            | '\u{fe30}'..='\u{fe4f}'
    )
}

fn is_asian_punctuation(character: char) -> bool {
    matches!(character, '\u{3008}'..='\u{3011}' | '\u{3014}'..='\u{301f}' | '\u{ff61}'..='\u{ff65}')
        || "、。・．，？：；！＂（）".contains(character)
}

/// Turns a line's words into numbers, which are quicker to compare. `ids` holds the numbers that
/// have been given out so far, so that equal words get equal numbers in all lines.
fn word_ids<'a>(line: &'a str, ids: &mut HashMap<&'a str, u32>) -> Vec<u32> {
    let id_of = |word| {
        let unused_id = ids.len() as u32;
        *ids.entry(word).or_insert(unused_id)
    };
    split_at_blanks(line).map(id_of).collect()
}

impl Metric for Ter {
    fn name(&self) -> String {
        "TER".into()
    }

    /// The fields of the signature. Each has sacreBLEU's long name, its short name, and the value.
    fn settings(&self) -> Vec<SignatureField> {
        let is_lower_case = !self.is_cased;
        vec![
            case_field(is_lower_case),
            ("tok", "t", "tercom".into()),
            ("norm", "nr", yes_or_no(self.is_normalised)),
            ("punct", "pn", yes_or_no(!self.drops_punctuation)),
            ("asian", "as", yes_or_no(self.supports_asian_scripts)),
        ]
    }

    /// The number of counts for each sentence.
    fn width(&self) -> usize {
        2
    }

    fn count(&self, hypothesis: &str, references: &[&str], counts: &mut [f64]) {
        let hypothesis = self.prepare(hypothesis);
        let references: Vec<String> = references.iter().map(|line| self.prepare_reference(line)).collect();

        let mut ids = HashMap::default();
        let hypothesis = word_ids(&hypothesis, &mut ids);
        let references: Vec<Vec<u32>> = references.iter().map(|line| word_ids(line, &mut ids)).collect();

        let fewest_edits =
            references.iter().map(|reference| count_edits(hypothesis.clone(), reference)).min();
        let mean_length = references.iter().map(Vec::len).sum::<usize>() as f64 / references.len() as f64;
        counts.copy_from_slice(&[fewest_edits.unwrap_or(0) as f64, mean_length]);
    }

    fn parts(&self, counts: &[f64]) -> Vec<(&'static str, Vec<f64>)> {
        vec![("num_edits", vec![counts[0]]), ("ref_length", vec![counts[1]])]
    }

    fn score(&self, counts: &[f64]) -> f64 {
        let edits = counts[0];
        let reference_length = counts[1];
        // Against an empty reference, any word at all makes the rate 100%.
        let rate = if reference_length > 0.0 { edits / reference_length } else { edits.min(1.0) };
        100.0 * rate
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metrics::metric::score_of;

    #[test]
    fn the_papers_example_takes_four_edits() {
        // The edits shift "this week", substitute two words for "the saudis", and insert "american". The
        // reference has 13 words.
        let reference = "saudi arabia denied this week information published in the american new york times";
        let hypothesis = "this week the saudis denied information published in the new york times";
        assert_eq!(score_of(&Ter::default(), hypothesis, &[reference]), 100.0 * (4.0 / 13.0));
    }
}

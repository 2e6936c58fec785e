//! Keeps a word from getting the sense of its opposite, or of another word of its kind.
//!
//! "left" and "right" have the same contexts, and so have "three" and "four". The ranker therefore gives each
//! a little confidence as the other's sense, which would be enough for a language model to choose it. So a
//! sense that only contexts speak for must be one of the word's main senses.

use super::signals::likeness;
use crate::learn::weighted_texts::WeightedTexts;

/// A main sense has at least this share of the best one's confidence.
const SHARE_OF_MAIN_SENSE: f32 = 0.33;
/// A translation with at least this prior backs the senses that are forms of it.
const BACKING_PRIOR: f32 = 0.02;
/// A word is a numeral if the table translates it as digits with at least this probability.
const PRIOR_OF_DIGITS: f32 = 0.005;

/// Whether a folded sense is a form of a translation in the word's `prior`.
pub fn is_backed(sense: &str, prior: &WeightedTexts) -> bool {
    prior.iter().any(|(target, probability)| probability >= BACKING_PRIOR && likeness(target, sense) > 0.0)
}

/// Whether a folded sense may be offered: it is backed, or it is a form of a main sense. A numeral keeps only
/// senses that are backed. `senses` are all of the word's with their confidences, best first.
pub fn is_trusted(sense: &str, senses: &[(&str, f32)], prior: &WeightedTexts) -> bool {
    let is_digits = |target: &str| target.chars().all(char::is_numeric);
    let is_numeral =
        prior.iter().any(|(target, probability)| probability >= PRIOR_OF_DIGITS && is_digits(target));
    let mut main_senses =
        senses.iter().filter(|(_, confidence)| *confidence >= SHARE_OF_MAIN_SENSE * senses[0].1);
    is_backed(sense, prior) || (!is_numeral && main_senses.any(|(main, _)| likeness(main, sense) > 0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trusted<'a>(senses: &[(&'a str, f32)], prior: &[(&str, f32)]) -> Vec<&'a str> {
        let prior: WeightedTexts = prior.iter().copied().collect();
        senses.iter().map(|&(sense, _)| sense).filter(|sense| is_trusted(sense, senses, &prior)).collect()
    }

    #[test]
    fn a_minor_sense_needs_more_than_its_contexts() {
        let senses = [("row", 0.6), ("column", 0.15), ("lines", 0.1), ("rows", 0.05)];
        assert_eq!(trusted(&senses, &[("line", 0.9)]), ["row", "lines", "rows"]);
    }

    #[test]
    fn a_numeral_gets_no_new_sense() {
        assert_eq!(trusted(&[("three", 0.5), ("seven", 0.3)], &[("seven", 0.8), ("7", 0.1)]), ["seven"]);
    }
}

//! Measures of a target phrase that several features use.

use std::f32::consts::LN_10;

use crate::ngrams::TargetWords;
use crate::text::tokens;

/// The natural logarithm of the unigram probability of a content word that is neither common nor rare.
const TYPICAL_COMMONNESS: f32 = -11.0;
/// A phrase counts as no more than this much rarer than such a word. Any phrase of several words is rarer still,
/// and other features count its words.
const GREATEST_RARITY: f32 = 2.0;

/// Returns the sum of the natural logarithms of the unigram probabilities of a phrase's words.
pub fn commonness(phrase: &str, targets: &TargetWords) -> f32 {
    let log10_probability = |word| targets.score(word).unwrap_or_else(|| targets.unseen_score());
    LN_10 * tokens(phrase).map(log10_probability).sum::<f32>()
}

/// Returns how far a phrase's [`commonness`] is above that of a typical content word.
pub fn above_typical(commonness: f32) -> f32 {
    (commonness - TYPICAL_COMMONNESS).max(-GREATEST_RARITY)
}

/// Returns the number of a phrase's words beyond the first.
pub fn extra_words(phrase: &str) -> f32 {
    tokens(phrase).skip(1).count() as f32
}

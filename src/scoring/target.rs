//! Measures of a target phrase that several features use.

use std::f32::consts::LN_10;

use crate::ngrams::TargetWords;
use crate::text::tokens;

/// The natural logarithm of the unigram probability of a content word that is neither common nor rare.
const TYPICAL_COMMONNESS: f32 = -11.0;
/// [`above_typical`] counts a phrase as at most this far below [`TYPICAL_COMMONNESS`]. A phrase of several
/// content words is usually much further below, but its length is measured by other features.
const GREATEST_RARITY: f32 = 2.0;

/// Returns the sum of the natural logarithms of the unigram probabilities of a phrase's words. A word that
/// the system lacks counts as a very rare one.
pub fn commonness(phrase: &str, targets: &TargetWords) -> f32 {
    let log10_probability = |word| targets.score(word).unwrap_or_else(|| targets.unseen_score());
    LN_10 * tokens(phrase).map(log10_probability).sum::<f32>()
}

/// Returns how far a phrase's [`commonness`] is above that of a typical content word. For a rarer phrase it
/// is negative, but never below minus [`GREATEST_RARITY`].
pub fn above_typical(commonness: f32) -> f32 {
    (commonness - TYPICAL_COMMONNESS).max(-GREATEST_RARITY)
}

/// Returns the number of a phrase's words beyond the first.
pub fn extra_words(phrase: &str) -> f32 {
    tokens(phrase).skip(1).count() as f32
}

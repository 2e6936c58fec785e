//! The usual figures of lexicon induction, computed from the rank of each word's first right translation.
//!
//! P@k (precision at k) is the share of words with a right translation among their first k guesses.
//! MRR (the mean reciprocal rank) is the mean of 1 / rank.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::percent;

/// How often a right translation is among a word's first guesses, in percent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Accuracy {
    /// The share of words whose first guess is right.
    pub p1: f64,
    /// The share of words with a right translation among the first five guesses.
    pub p5: f64,
    /// The share of words with a right translation among the first ten guesses.
    pub p10: f64,
    /// The mean reciprocal rank, times 100. A word without a right guess counts as 0.
    pub mrr: f64,
}

impl Accuracy {
    /// `ranks` has the rank, from 1, of each word's first right guess. A word without a right guess is
    /// missing from `ranks`, but is counted in `word_count`.
    pub(crate) fn from_ranks(ranks: &[usize], word_count: usize) -> Self {
        let within = |depth: usize| percent(ranks.iter().filter(|&&rank| rank <= depth).count(), word_count);
        let mrr = ranks.iter().fold(0.0, |sum, &rank| sum + percent(1, word_count) / rank as f64);
        Self { p1: within(1), p5: within(5), p10: within(10), mrr }
    }
}

impl fmt::Display for Accuracy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "P@1 {:.1}, P@5 {:.1}, P@10 {:.1}", self.p1, self.p5, self.p10)
    }
}

/// An accuracy on seed words that were held out from training.
#[derive(Clone, Copy)]
pub struct HeldOutAccuracy {
    pub accuracy: Accuracy,
    /// How many words it was measured on.
    pub words: usize,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_without_a_right_guess_counts_in_every_figure() {
        // Four of five words have a right guess. MRR is 100 × (1 + 1/2 + 1/10 + 1/20) / 5.
        assert_eq!(
            Accuracy::from_ranks(&[1, 2, 10, 20], 5),
            Accuracy { p1: 20.0, p5: 40.0, p10: 60.0, mrr: 33.0 }
        );
    }
}

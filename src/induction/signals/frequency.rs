//! The signal "frequency", which compares how frequent a word and a candidate are, and their capitals.
//!
//! A word and its translation are about equally frequent, and very rare spellings are mostly noise. Only
//! ranks relative to the word's own are used, so that what frequent seeds teach holds for rare words too.

use super::{Signal, SourceWord, TargetCandidate};
use crate::error::Result;
use crate::text::is_capitalised;

/// Added to a rank before its logarithm is taken, so that the very frequent words all look alike.
const RANK_OFFSET: f32 = 100.0;

/// This signal needs no data of its own, because a word's row among the vectors is its frequency rank. A
/// source word without a row ranks last.
pub struct FrequencySignal;

impl Signal for FrequencySignal {
    fn describe(&self, word: &SourceWord<'_>, candidates: &mut [TargetCandidate]) -> Result<()> {
        let log_rank = |rank: usize| (rank as f32 + RANK_OFFSET).ln();
        let is_word_capitalised = is_capitalised(word.text);
        for TargetCandidate { commonest_row, features, .. } in candidates {
            // Positive if the target, in its commonest spelling, is rarer than the word. The feature
            // "frequency.gap" is the size of this difference, whatever its sign.
            let rarer = log_rank(*commonest_row) - log_rank(word.frequency_rank);
            features.set("frequency.rarer", rarer).set("frequency.gap", rarer.abs());

            let is_target_capitalised = is_capitalised(word.shared_space.target.words.get(*commonest_row));
            features
                .flag("frequency.both_capital", is_word_capitalised && is_target_capitalised)
                .flag("frequency.gains_capital", !is_word_capitalised && is_target_capitalised)
                .flag("frequency.loses_capital", is_word_capitalised && !is_target_capitalised);
        }
        Ok(())
    }
}

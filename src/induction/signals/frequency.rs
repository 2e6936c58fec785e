//! A word and its translation are about equally frequent, and rare spellings are mostly noise.

use super::{Entry, Query, Signal};
use crate::error::Result;
use crate::learn::ranker::Features;
use crate::text::is_capitalised;

pub struct Frequency;

impl Signal for Frequency {
    /// Only ranks relative to the word's own, so that what frequent seeds teach holds for rare words.
    fn describe(&self, query: &Query<'_>, entries: &mut [Entry], _none: &mut Features) -> Result<()> {
        let level = |rank: usize| (rank as f32 + 100.0).ln();
        let is_capital = is_capitalised(query.word);
        for Entry { commonest, features, .. } in entries {
            let rarer = level(*commonest) - level(query.rank);
            features.set("frequency.rarer", rarer).set("frequency.gap", rarer.abs());
            let is_target_capital = is_capitalised(query.space.target.words.get(*commonest));
            features
                .flag("frequency.both_capital", is_capital && is_target_capital)
                .flag("frequency.gains_capital", !is_capital && is_target_capital);
            features.flag("frequency.loses_capital", is_capital && !is_target_capital);
        }
        Ok(())
    }
}

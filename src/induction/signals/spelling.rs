//! Spelling, across scripts too, with the correspondences that the seeds show.

use super::{Entry, Query, Signal};
use crate::error::Result;
use crate::learn::ranker::Features;
use crate::learn::spelling::{Endings, Spelled, SpellingIndex, plain};
use crate::text::{fold, is_letter};

/// So many respellings are compared with a candidate, and a shared start counts up to so many letters.
const RESPELLINGS: usize = 2;
const LONGEST_PREFIX: usize = 6;
/// The least similarity of the targets that are proposed for their letters alone, and their number.
const CLOSE: (f32, usize) = (0.75, 6);

pub struct Spelling<'a> {
    pub index: &'a SpellingIndex,

    pub endings: &'a Endings,
}

impl Signal for Spelling<'_> {
    fn propose(&self, query: &Query<'_>) -> Result<Vec<(usize, &'static str)>> {
        let (targets, respellings) = (&query.space.target.words, &query.respellings);
        let spellings = || [query.word].into_iter().chain(respellings.iter().map(|(spelling, _)| spelling));
        let likeliest = plain(spellings().nth(1).unwrap_or(query.word));
        let close = self.index.closest(targets, &likeliest, CLOSE.0, CLOSE.1).into_iter().map(|hit| hit.row);
        Ok(spellings()
            .filter_map(|spelling| targets.commonest(spelling))
            .chain(close)
            .map(|row| (row, "spelling"))
            .collect())
    }

    fn describe(&self, query: &Query<'_>, entries: &mut [Entry], _none: &mut Features) -> Result<()> {
        let (folded, letters, respellings) = (fold(query.word), plain(query.word), &query.respellings);
        let spelled = Spelled::new(&letters, respellings, RESPELLINGS, LONGEST_PREFIX);
        for Entry { row, features, .. } in entries {
            let target = fold(query.space.target.words.get(*row));
            let other = plain(&target);
            let likeness = spelled.describe(&target, &other, features);
            features.set("spelling.close", Spelled::closeness(likeness.respelled.max(likeness.direct)));
            features.flag("spelling.same", target == folded).flag("spelling.same_letters", other == letters);
            features.set("spelling.endings", self.endings.affinity(&folded, &target));
            features.flag("spelling.not_a_word", !target.chars().all(is_letter));
        }
        Ok(())
    }
}

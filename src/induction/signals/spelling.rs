//! Spelling, across scripts too, with the correspondences that the seeds show.

use super::{Entry, Query, Signal};
use crate::learn::ranker::Features;
use crate::learn::spelling::{Endings, Respeller, SpellingIndex, common_prefix, plain, similarity};
use crate::support::error::Result;
use crate::support::text::fold;

pub struct Spelling<'a> {
    index: &'a SpellingIndex,
    respeller: Respeller,
    endings: Endings,
}

impl<'a> Spelling<'a> {
    pub fn learn(index: &'a SpellingIndex, seeds: &[(&str, &str)]) -> Self {
        let (respeller, endings) = rayon::join(|| Respeller::learn(seeds), || Endings::learn(seeds));
        Self { index, respeller, endings }
    }
}

impl Signal for Spelling<'_> {
    fn propose(&self, query: &Query<'_>) -> Result<Vec<(usize, &'static str)>> {
        let (targets, respellings) = (&query.space.target.words, self.respeller.respell(query.word));
        let spellings =
            || [query.word].into_iter().chain(respellings.iter().map(|(spelling, _)| spelling.as_str()));
        let likeliest = plain(spellings().nth(1).unwrap_or(query.word));
        let close = self.index.closest(targets, &likeliest, 0.75, 6).into_iter().map(|hit| hit.row);
        Ok(spellings()
            .filter_map(|spelling| targets.commonest(spelling))
            .chain(close)
            .map(|row| (row, "spelling"))
            .collect())
    }

    fn describe(&self, query: &Query<'_>, entries: &mut [Entry], _none: &mut Features) -> Result<()> {
        let (folded, letters, respellings) =
            (fold(query.word), plain(query.word), self.respeller.respell(query.word));
        let respelled: Vec<String> =
            respellings.iter().take(2).map(|(spelling, _)| plain(spelling)).collect();
        for Entry { row, features, .. } in entries {
            let target = fold(query.space.target.words.get(*row));
            let other = plain(&target);
            let (direct, best) = (
                similarity(&letters, &other),
                respelled.iter().map(|spelling| similarity(spelling, &other)).fold(0.0, f32::max),
            );
            features
                .set("spelling.similarity", direct)
                .set("spelling.respelled", best)
                .set("spelling.close", best.max(direct).powi(6));
            features.flag("spelling.same", target == folded).flag("spelling.same_letters", other == letters);
            features.set(
                "spelling.predicted",
                respellings
                    .iter()
                    .find(|(spelling, _)| *spelling == target)
                    .map_or(0.0, |(_, share)| share.sqrt()),
            );
            features
                .set("spelling.prefix", common_prefix(&letters, &other).min(6) as f32)
                .set("spelling.endings", self.endings.affinity(&folded, &target));
            features
                .set("spelling.length_ratio", ((other.len() + 1) as f32 / (letters.len() + 1) as f32).ln());
            features.flag("spelling.not_a_word", !target.chars().all(crate::support::text::is_letter));
        }
        Ok(())
    }
}

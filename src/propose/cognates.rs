//! Target words that are spelled like the word, or like its likeliest respelling.

use super::drafts::{Drafts, Source};
use super::{Knowledge, Query};
use crate::learn::spelling::plain;

const LEAST_SIMILARITY: f32 = 0.7;
const PER_SPELLING: usize = 5;

impl Knowledge<'_> {
    pub(super) fn add_cognates(&self, query: &Query<'_>, drafts: &mut Drafts) {
        let words = self.targets().words();
        let mut offer = |row: usize, similarity: f32| {
            let target = words.commonest(words.get(row)).map_or(words.get(row), |row| words.get(row));
            drafts.add(Source::Cognate, target, 0.3 * similarity.powi(12));
        };
        query
            .respellings
            .iter()
            .filter_map(|(spelling, _)| words.commonest(spelling))
            .for_each(|row| offer(row, 0.95));
        let likeliest = query
            .respellings
            .first()
            .map(|(spelling, _)| plain(spelling))
            .filter(|spelling| *spelling != query.plain);
        for spelling in likeliest.iter().chain([&query.plain]) {
            self.spellings
                .closest(words, spelling, LEAST_SIMILARITY, PER_SPELLING)
                .into_iter()
                .for_each(|hit| offer(hit.row, hit.score));
        }
    }
}

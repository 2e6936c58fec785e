//! Target words that are spelled like the word, or like its likeliest respelling.

use super::{RawCandidates, Source};
use crate::learn::spelling::plain;
use crate::propose::query::{Neighbours, Query};
use crate::propose::resources::Resources;
use crate::store::stored;

const LEAST_SIMILARITY: f32 = 0.7;
const PER_SPELLING: usize = 5;
/// A learned respelling that is a word counts as nearly the same letters.
const RESPELLED_SIMILARITY: f32 = 0.95;
/// The belief in the very same letters, which a high power takes away as they differ.
const BELIEF: f32 = 0.3;
const FALL: i32 = 12;

pub struct Cognate;

stored!(Cognate {});

impl Source for Cognate {
    fn about() -> (&'static str, &'static str) {
        ("cognate", "Target words that are spelled alike")
    }

    fn learn(_: &Resources) -> Self {
        Self
    }

    fn propose(&self, query: &Query<'_>, resources: &Resources, _: &Neighbours, drafts: &mut RawCandidates) {
        let words = resources.targets().words();
        let mut offer = |row: usize, similarity: f32| {
            let commonest = words.commonest(words.get(row)).unwrap_or(row);
            drafts.add(words.get(commonest), BELIEF * similarity.powi(FALL));
        };
        query
            .respellings
            .iter()
            .filter_map(|(spelling, _)| words.commonest(spelling))
            .for_each(|row| offer(row, RESPELLED_SIMILARITY));
        let likeliest = query
            .respellings
            .iter()
            .next()
            .map(|(spelling, _)| plain(spelling))
            .filter(|spelling| *spelling != query.plain);
        for spelling in likeliest.iter().chain([&query.plain]).filter(|_| query.is_word) {
            let closest = resources.spellings.closest(words, spelling, LEAST_SIMILARITY, PER_SPELLING);
            closest.into_iter().for_each(|hit| offer(hit.row, hit.score));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::propose::testing::proposed;

    #[test]
    fn the_tables_spellings_lead_to_a_target_word() {
        let pairs = "Qualität=quality Realität=reality Kapazität=capacity Aktivität=activity Kultur=culture";
        assert_eq!(proposed("cognate", pairs, "causality casual dog", "Kausalität")[0], "causality");
    }
}

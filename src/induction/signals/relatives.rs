//! What the seeds say about other forms of the word: if "casa" is "house", then "casas" is
//! likely to start the same way.

use super::{Entry, Query, Signal};
use crate::error::Result;
use crate::learn::ranker::Features;
use crate::learn::spelling::common_prefix;
use crate::store::stored;
use crate::store::words::{Strings, Words};
use crate::text::fold;

const SHORTEST_STEM: usize = 4;
const FAMILY_SEARCH: usize = 12;
const MOST_RELATIVES: usize = 64;

/// The seeds in lower case, sorted.
pub struct Relatives {
    sources: Strings,
    targets: Words,
}

stored!(Relatives { sources, targets }, |seeds| seeds.sources.len() == seeds.targets.len());

impl Relatives {
    pub fn learn(seeds: &[(&str, &str)]) -> Self {
        let mut seeds = seeds.to_vec();
        seeds.sort_unstable();
        Self {
            sources: seeds.iter().map(|(source, _)| source).collect(),
            targets: seeds.iter().map(|(_, target)| target).collect(),
        }
    }
}

impl Signal for Relatives {
    fn describe(&self, query: &Query<'_>, entries: &mut [Entry], _none: &mut Features) -> Result<()> {
        let word = fold(query.word);
        let place = self.sources.partition_point(|source| source < &*word);
        let around =
            place.saturating_sub(MOST_RELATIVES / 2)..self.sources.len().min(place + MOST_RELATIVES / 2);
        let relatives: Vec<(f32, &str)> = around
            .map(|at| (kinship(self.sources.get(at), &word), self.targets.get(at)))
            .filter(|&(kinship, _)| kinship > 0.0)
            .collect();
        // Forms of one word among the best targets speak for each other.
        let best: Vec<_> = query
            .found
            .hits
            .iter()
            .take(FAMILY_SEARCH)
            .map(|hit| fold(query.space.target.words.get(hit.row)))
            .collect();
        for Entry { row, features, .. } in entries {
            let target = fold(query.space.target.words.get(*row));
            let closest = relatives
                .iter()
                .map(|&(near, translation)| near * kinship(translation, &target))
                .fold(0.0, f32::max);
            features
                .set("relatives.closest", closest)
                .flag("relatives.same", relatives.iter().any(|&(_, translation)| translation == target));
            let family = best
                .iter()
                .enumerate()
                .filter(|(_, other)| **other != target)
                .map(|(rank, other)| kinship(other, &target) / (rank + 1) as f32);
            features.set("relatives.family", family.sum::<f32>().sqrt());
            features.flag("relatives.taken", self.targets.folded(&target).is_some());
        }
        Ok(())
    }
}

/// The share of the longer word that the two start with alike, if that makes a stem.
fn kinship(one: &str, other: &str) -> f32 {
    let stem = common_prefix(one, other);
    if stem < SHORTEST_STEM.min(one.len()).min(other.len()).max(3) {
        0.0
    } else {
        stem as f32 / one.len().max(other.len()) as f32
    }
}

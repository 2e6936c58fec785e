//! Finding the words of a large list that are spelled most like a given one.

use std::sync::OnceLock;

use rapidfuzz::distance::indel::BatchComparator;
use rayon::prelude::*;

use super::plain;
use crate::support::array::Array;
use crate::support::error::Result;
use crate::support::linalg::{BitPlanes, Hit};
use crate::support::store::{Sections, Store, Stored};
use crate::support::words::Words;

/// The most words that are compared letter by letter.
const COMPARED: usize = 300;

/// Each word's letter pairs are hashed into 64 bits. Counting shared bits rules out nearly every
/// word, and only the few others are compared letter by letter.
pub struct SpellingIndex {
    /// Model files hold these, so `signature` must never change.
    pub signatures: Array<u64>,
    planes: OnceLock<BitPlanes>,
}

impl Stored for SpellingIndex {
    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) {
        self.signatures.save(name, sections);
    }

    fn load(name: &str, store: &Store) -> Result<Self> {
        Ok(Self { signatures: store.load(name)?, planes: OnceLock::new() })
    }
}

impl SpellingIndex {
    pub fn new(words: &Words) -> Self {
        Self {
            signatures: (0..words.len())
                .into_par_iter()
                .map(|row| signature(&plain(words.get(row))))
                .collect::<Vec<_>>()
                .into(),
            planes: OnceLock::new(),
        }
    }

    /// Up to `k` of the indexed `words` with at least this similarity to a plain word, best first.
    pub fn closest(&self, words: &Words, query: &str, least: f32, k: usize) -> Vec<Hit> {
        let wanted = signature(query);
        let mut rows = self.planes.get_or_init(|| BitPlanes::new(&self.signatures)).overlapping(wanted);
        let comparator = BatchComparator::new(query.bytes());
        let hit = |row: usize| Hit {
            row,
            score: comparator.normalized_similarity(plain(words.get(row)).bytes()) as f32,
        };
        if rows.len() > COMPARED {
            let distance = |other: u64| 1000 * (wanted ^ other).count_ones() / (wanted | other).count_ones();
            let mut keys: Vec<_> = rows.iter().map(|&row| (distance(self.signatures[row]), row)).collect();
            rows = keys.select_nth_unstable(COMPARED).0.iter().map(|&(_, row)| row).collect();
        }
        let mut hits: Vec<Hit> = rows.into_iter().map(hit).filter(|hit| hit.score >= least).collect();
        hits.sort_unstable_by(Hit::order);
        hits.truncate(k);
        hits
    }
}

fn signature(plain: &str) -> u64 {
    let letters = || plain.bytes().map(u32::from);
    let pairs = [0].into_iter().chain(letters()).zip(letters().chain([0]));
    pairs.fold(0, |bits, (first, second)| bits | 1 << ((first << 8 | second).wrapping_mul(0x9e37_79b1) >> 26))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closest_spellings_come_first() {
        let words: Words = ["house", "photons", "Estuardo", "photon", "Stuart"].into_iter().collect();
        let found = |query| {
            SpellingIndex::new(&words)
                .closest(&words, query, 0.7, 5)
                .iter()
                .map(|hit| words.get(hit.row))
                .collect::<Vec<_>>()
        };
        assert_eq!(found("photonen"), ["photon", "photons"]);
        assert_eq!(found("estuart"), ["Stuart", "Estuardo"]);
    }
}

//! Finding the words of a large list that are spelled most like a given one.

use std::sync::OnceLock;

use rapidfuzz::distance::indel::{Args, BatchComparator};
use rayon::prelude::*;

use super::plain;
use crate::error::Result;
use crate::linalg::{BitPlanes, Hit};
use crate::store::array::Array;
use crate::store::words::Words;
use crate::store::{Sections, Store, Stored};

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
        let rows =
            self.planes.get_or_init(|| BitPlanes::new(&self.signatures)).closest(signature(query), COMPARED);
        // Fetched in one go, the words wait for the memory together.
        let texts: Vec<&str> = rows.iter().map(|&row| words.get(row)).collect();
        let (comparator, cutoff) =
            (BatchComparator::new(query.bytes()), Args::default().score_cutoff(f64::from(least) - 1e-6));
        let hit = |(row, text)| {
            Some(Hit {
                row,
                score: comparator.normalized_similarity_with_args(plain(text).bytes(), &cutoff)? as f32,
            })
        };
        let mut hits: Vec<Hit> = rows.into_iter().zip(texts).filter_map(hit).collect();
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

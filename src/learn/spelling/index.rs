//! Finds the words of a large list that are spelled most like a given one.
//!
//! Each word has a 64-bit *signature*, with a bit set for each letter bigram of its romanised spelling.
//! Counting shared bits rules out nearly every word, and only the few others are compared letter by letter.
//! So the search is approximate: it can miss a similar word that shares few bigrams.

use std::sync::OnceLock;

use rapidfuzz::distance::indel::{Args, BatchComparator};

use super::letters::romanise;
use crate::error::Result;
use crate::linalg::{BitPlanes, Hit};
use crate::parallel;
use crate::store::array::Array;
use crate::store::words::Words;
use crate::store::{Sections, Store, Stored};

/// At most this many words, those with the closest signatures, are compared letter by letter.
const WORDS_COMPARED: usize = 300;
/// One parallel task computes this many signatures.
const WORDS_PER_TASK: usize = 4096;
/// A similarity this far below the caller's `least_similarity` still passes, so that rounding does not
/// decide.
const TOLERANCE: f64 = 1e-6;

/// The signatures of a list of words. The list itself is kept by the caller.
pub struct SpellingIndex {
    /// One signature for each word, in the list's order.
    pub signatures: Array<u64>,
    /// The signatures in the layout that is searched, which is built at the first search.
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
        let mut signatures = vec![0; words.len()];
        parallel::for_each(signatures.chunks_mut(WORDS_PER_TASK).enumerate(), |(task, chunk)| {
            for (slot, row) in chunk.iter_mut().zip(task * WORDS_PER_TASK..) {
                *slot = signature(&romanise(words.get(row)));
            }
        });
        Self { signatures: signatures.into(), planes: OnceLock::new() }
    }

    /// Returns up to `count` of the `words` whose [similarity](super::similarity) to a `romanised` word is at
    /// least `least_similarity`, best first. A hit's score is that similarity, from 0 to 1: the share of both
    /// words' letters that are in their longest common subsequence. `words` must be the list that the index
    /// was made from.
    pub fn closest(&self, words: &Words, romanised: &str, least_similarity: f32, count: usize) -> Vec<Hit> {
        self.closest_among(words, usize::MAX, romanised, least_similarity, count)
    }

    /// Like [`Self::closest`], but skips most of the words after the first `row_limit`.
    pub fn closest_among(
        &self,
        words: &Words,
        row_limit: usize,
        romanised: &str,
        least_similarity: f32,
        count: usize,
    ) -> Vec<Hit> {
        let planes = self.planes.get_or_init(|| BitPlanes::new(&self.signatures));
        let rows = planes.closest(signature(romanised), WORDS_COMPARED, row_limit);
        // Fetching all words before comparing any lets their cache misses overlap.
        let texts: Vec<&str> = rows.iter().map(|&row| words.get(row)).collect();

        let comparator = BatchComparator::new(romanised.bytes());
        let cutoff = Args::default().score_cutoff(f64::from(least_similarity) - TOLERANCE);
        let mut hits = Vec::new();
        for (row, text) in rows.into_iter().zip(texts) {
            if let Some(similarity) =
                comparator.normalized_similarity_with_args(romanise(text).bytes(), &cutoff)
            {
                hits.push(Hit { row, score: similarity as f32 });
            }
        }
        hits.sort_unstable_by(Hit::order);
        hits.truncate(count);
        hits
    }
}

/// Hashes each letter bigram to one of 64 bits, with a zero byte for the word's start and its end.
/// Model files hold the results, so this must never change.
fn signature(romanised: &str) -> u64 {
    let mut bits = 0;
    let mut previous = 0;
    for letter in romanised.bytes().map(u32::from).chain([0]) {
        let bigram = previous << 8 | letter;
        // Fibonacci hashing: the product's top 6 bits choose one of the 64.
        bits |= 1 << (bigram.wrapping_mul(0x9e37_79b1) >> 26);
        previous = letter;
    }
    bits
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

//! Learns which target endings go with which source endings, as plurals go with plurals.
//!
//! It counts the last one, two and three letters of word pairs. A new pair is then scored by the
//! pointwise mutual information of its endings: "Ratten" fits "rats" better than "rat".

use foldhash::HashMap;

use crate::learn::lists::{Hashes, mix};
use crate::store::array::Array;
use crate::store::{Json, stored};

/// Endings of up to this many letters are counted.
const LONGEST_ENDING: usize = 3;
/// Any Unicode character fits into this many bits.
const BITS_PER_LETTER: u32 = 21;
/// Stands for any ending. Paired with an ending of the other side, it is the key of that ending's own count.
const ANY: u64 = 0;

/// The counts of source and target endings, together and alone.
pub struct EndingPairs {
    /// The [`hash`] of each pair of endings that was seen, and of each single ending paired with [`ANY`].
    pairs: Hashes,
    /// How often each of those pairs was seen, at the index that `pairs.find` gives.
    counts: Array<f32>,
    /// The number of word pairs that were counted.
    total: Json<f32>,
}

// The closure checks a loaded value.
stored!(EndingPairs { pairs, counts, total }, |endings| endings.pairs.len() == endings.counts.len());

impl EndingPairs {
    /// Counts the endings of pairs of a source word and its translation.
    pub fn learn(pairs: &[(&str, &str)]) -> Self {
        let mut counts = HashMap::default();
        for (source_word, target_word) in pairs {
            for length in 1..=LONGEST_ENDING {
                let source = packed_ending(source_word, length);
                let target = packed_ending(target_word, length);
                for key in [hash(source, target), hash(source, ANY), hash(ANY, target)] {
                    *counts.entry(key).or_default() += 1.0;
                }
            }
        }
        let (hashes, counts) = Hashes::new::<f32>(counts);
        Self { pairs: hashes, counts: counts.into(), total: Json(pairs.len() as f32) }
    }

    /// Returns the natural logarithm of how much more often than by chance the two words' endings occur
    /// together, averaged over the endings' lengths. It is zero if the endings tell nothing, and negative if
    /// they avoid each other.
    pub fn affinity(&self, source_word: &str, target_word: &str) -> f32 {
        let count =
            |source, target| self.pairs.find(hash(source, target)).map_or(0.0, |index| self.counts[index]);
        let of_length = |length| {
            let source = packed_ending(source_word, length);
            let target = packed_ending(target_word, length);
            let expected = count(source, ANY) * count(ANY, target) / self.total.max(1.0);
            // Adding one to both counts keeps the result near zero for rare endings.
            ((count(source, target) + 1.0) / (expected + 1.0)).ln()
        };
        (1..=LONGEST_ENDING).map(of_length).sum::<f32>() / LONGEST_ENDING as f32
    }
}

/// Hashes two packed endings. Model files hold the results, so this must never change.
fn hash(source: u64, target: u64) -> u64 {
    mix(mix(1, source), target)
}

/// Packs a word's last `length` letters, or all of a shorter word, into one number. A leading 1 bit keeps
/// that from ever being [`ANY`].
fn packed_ending(word: &str, length: usize) -> u64 {
    word.chars().rev().take(length).fold(1, |packed, letter| packed << BITS_PER_LETTER | u64::from(letter))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plurals_prefer_plurals() {
        let endings =
            EndingPairs::learn(&[("Katzen", "cats"), ("Hosen", "pants"), ("Katze", "cat"), ("Rose", "rose")]);
        assert!(endings.affinity("Ratten", "rats") > 0.0 && endings.affinity("Ratten", "rat") < 0.0);
    }
}

//! Which target endings go with which source endings, as plurals go with plurals.

use foldhash::HashMap;

use crate::learn::lists::{Hashes, mix};
use crate::store::array::Array;
use crate::store::{Json, stored};

/// Lengths of the source's ending and of the target's.
const LENGTHS: [(usize, usize); 3] = [(1, 1), (2, 2), (3, 3)];
/// Stands for any ending on the other side.
const ANY: u64 = 0;

pub struct Endings {
    pairs: Hashes,
    counts: Array<f32>,
    total: Json<f32>,
}

stored!(Endings { pairs, counts, total }, |endings| endings.pairs.len() == endings.counts.len());

impl Endings {
    pub fn learn(pairs: &[(&str, &str)]) -> Self {
        let mut counts = HashMap::default();
        for (source, target) in pairs.iter().flat_map(|(source, target)| keys(source, target)) {
            [(source, target), (source, ANY), (ANY, target)]
                .into_iter()
                .for_each(|key| *counts.entry(hash(key)).or_default() += 1.0);
        }
        let (hashes, counts) = Hashes::new::<f32>(counts);
        Self { pairs: hashes, counts: counts.into(), total: Json(pairs.len() as f32) }
    }

    /// The logarithm of how much more often than by chance the two words' endings meet.
    pub fn affinity(&self, source: &str, target: &str) -> f32 {
        let count = |key| self.pairs.find(hash(key)).map_or(0.0, |at| self.counts[at]);
        let of_length = |(source, target)| {
            let expected = count((source, ANY)) * count((ANY, target)) / self.total.max(1.0);
            ((count((source, target)) + 1.0) / (expected + 1.0)).ln()
        };
        keys(source, target).map(of_length).sum::<f32>() / LENGTHS.len() as f32
    }
}

fn hash((source, target): (u64, u64)) -> u64 {
    mix(mix(1, source), target)
}

fn keys(source: &str, target: &str) -> impl Iterator<Item = (u64, u64)> {
    let ending = |word: &str, length| {
        word.chars().rev().take(length).fold(1, |key, letter| key << 21 | u64::from(letter))
    };
    LENGTHS
        .into_iter()
        .map(move |(of_source, of_target)| (ending(source, of_source), ending(target, of_target)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plurals_prefer_plurals() {
        let endings =
            Endings::learn(&[("Katzen", "cats"), ("Hosen", "pants"), ("Katze", "cat"), ("Rose", "rose")]);
        assert!(endings.affinity("Ratten", "rats") > 0.0 && endings.affinity("Ratten", "rat") < 0.0);
    }
}

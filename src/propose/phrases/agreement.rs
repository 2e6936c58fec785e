//! Whether two target words could stand side by side, by their endings: "vino tinto", not "vino tinta".
//! A language model knows that only of the pairs that it has seen.

use foldhash::HashMap;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::slots::shape;
use crate::learn::sparse::{Encoded, FeatureList, Learner, Rows, add, feature};
use crate::linalg::{dot_of, sigmoids, vectorised};
use crate::ngrams::TargetWords;
use crate::store::stored;
use crate::text::ending;

const RANK: usize = 32;
/// Only so many frequent words have vectors of their own.
const OWN_WORDS: usize = 20_000;
const MOST_PAIRS: usize = 1_500_000;
const EPOCHS: usize = 3;
/// Each pair is set against the other second words of its block.
const BLOCK: usize = 16;
const RATE: f32 = 0.06;
const INERTIA: f32 = 0.02;
const FIRST_VALUES: f32 = 0.05;
/// Past these, the vectors are surer than they should be.
const FITS: (f32, f32) = (-4.0, 3.0);

pub type Side = [f32; RANK];

/// For a word as the first of a pair, and as the second.
pub struct Agreement {
    first: Rows,
    second: Rows,
}

stored!(Agreement { first, second }, |learned| learned.first.has_width(RANK)
    && learned.second.has_width(RANK));

impl Agreement {
    pub fn learn(targets: &TargetWords, random: &mut ChaCha8Rng) -> Self {
        let words = targets.words();
        let rows: HashMap<u32, u32> = words.iter().map(TargetWords::word_key).zip(0..).collect();
        let row_pair = |&pair: &u64| Some([*rows.get(&((pair >> 32) as u32))?, *rows.get(&(pair as u32))?]);
        let mut pairs: Vec<[u32; 2]> = targets.pairs().iter().filter_map(row_pair).collect();
        let described: Vec<FeatureList> =
            words.iter().take(if pairs.is_empty() { 0 } else { usize::MAX }).map(features).collect();
        let seen = || {
            described
                .iter()
                .flatten()
                .chain(described.iter().take(OWN_WORDS).map(|features| &features[0]))
                .copied()
        };
        let mut learners = [(); 2].map(|()| {
            Learner::new(seen(), RATE, INERTIA, || random.random_range(-FIRST_VALUES..FIRST_VALUES))
        });
        let encoded: Vec<Encoded> = described.iter().map(|features| learners[0].encode(features)).collect();
        for _ in 0..EPOCHS {
            let (sample, _) = pairs.partial_shuffle(random, MOST_PAIRS);
            vectorised(
                #[inline(always)]
                || {
                    for block in sample.as_chunks().0 {
                        step(&mut learners, block, &encoded);
                    }
                },
            );
        }
        let [first, second] = learners.map(Learner::finish);
        Self { first, second }
    }

    pub fn sides(&self, word: &str) -> [Side; 2] {
        [&self.first, &self.second].map(|rows| rows.sum(&features(word)))
    }
}

/// The log-odds that a pair is one of the language's.
#[inline]
pub fn fit(first: &Side, second: &Side) -> f32 {
    dot_of(first, second).clamp(FITS.0, FITS.1)
}

/// The word itself comes first.
fn features(word: &str) -> FeatureList {
    let endings = (1..=4).map(|letters| feature(feature(letters as u64, shape(word)), ending(word, letters)));
    [feature(0, word)].into_iter().chain(endings).collect()
}

/// Of logistic loss.
#[inline(always)]
fn step(learners: &mut [Learner<RANK>; 2], block: &[[u32; 2]; BLOCK], encoded: &[Encoded]) {
    let (mut sums, mut slopes) = ([[[0.0; RANK]; BLOCK]; 2], [[[0.0; RANK]; BLOCK]; 2]);
    let mut seconds = [[0.0; BLOCK]; RANK];
    for at in 0..BLOCK {
        for side in 0..2 {
            sums[side][at] = learners[side].sum(&encoded[block[at][side] as usize]);
        }
        for (column, &value) in seconds.iter_mut().zip(&sums[1][at]) {
            column[at] = value;
        }
    }
    for own in 0..BLOCK {
        let mut scores = [0.0; BLOCK];
        for (column, &value) in seconds.iter().zip(&sums[0][own]) {
            add(&mut scores, column, value);
        }
        for (other, &chance) in sigmoids(scores).iter().enumerate() {
            let slope = if other == own { chance - 1.0 } else { chance / (BLOCK - 1) as f32 };
            add(&mut slopes[0][own], &sums[1][other], slope);
            add(&mut slopes[1][other], &sums[0][own], slope);
        }
    }
    for at in 0..BLOCK {
        for side in 0..2 {
            learners[side].descend(&encoded[block[at][side] as usize], &slopes[side][at]);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn endings_agree_in_words_that_were_never_seen() {
        let words: Vec<String> = (0..120).map(|nth| format!("w{nth}{}", ["a", "o"][nth % 2])).collect();
        let pairs = (0..120 * 120)
            .filter(|nth| nth % 2 == nth / 120 % 2)
            .map(|nth| (TargetWords::pair_key(&words[nth % 120], &words[nth / 120]), -1.0));
        let targets = TargetWords::from_counts(words.iter().map(|word| (word.as_str(), 1.0)))
            .with_pairs(pairs.collect());
        let agreement = Agreement::learn(&targets, &mut ChaCha8Rng::seed_from_u64(1));
        let of = |first, second| fit(&agreement.sides(first)[0], &agreement.sides(second)[1]);
        assert!(
            of("vino", "tinto") > of("vino", "tinta") + 1.0
                && of("casa", "tinta") > of("casa", "tinto") + 1.0
        );
    }
}

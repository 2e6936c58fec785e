//! A vector for each of many features, summed over those that an example has.

use arrayvec::ArrayVec;
use foldhash::HashMap;
use half::f16;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::lists::{Hashes, mix};
use crate::linalg::{narrow, softmax, vectorised, widen};
use crate::store::array::Array;
use crate::store::stored;

const MOST_FEATURES: usize = 20;

pub type FeatureList = ArrayVec<u64, MOST_FEATURES>;
pub type Encoded = ArrayVec<u32, MOST_FEATURES>;

/// Model files hold these, so the function must never change.
pub fn feature(kind: u64, text: &str) -> u64 {
    text.bytes().fold(mix(1, kind), |hash, byte| mix(hash, byte.into()))
}

#[derive(Default)]
pub struct Rows {
    features: Hashes,
    values: Array<f16>,
}

stored!(Rows { features, values });

impl Rows {
    pub fn has_width(&self, width: usize) -> bool {
        self.values.len() == width * self.features.len()
    }

    pub fn sum<const N: usize>(&self, features: &[u64]) -> [f32; N] {
        let (mut sum, mut row) = ([0.0; N], [0.0; N]);
        for at in features.iter().filter_map(|&feature| self.features.find(feature)) {
            widen(&self.values[at * N..][..N], &mut row);
            add(&mut sum, &row, 1.0);
        }
        sum
    }
}

#[inline(always)]
pub fn add<const N: usize>(sum: &mut [f32; N], row: &[f32; N], factor: f32) {
    for at in 0..N {
        sum[at] += factor * row[at];
    }
}

/// [`Rows`] while AdaGrad fits them.
pub struct Learner<const N: usize> {
    numbers: HashMap<u64, u32>,
    /// Each row, and the sums of its squared slopes.
    rows: Vec<[[f32; N]; 2]>,
    rate: f32,
}

impl<const N: usize> Learner<N> {
    /// Has the features that are `seen` twice. The first steps are damped by `inertia`.
    pub fn new(
        seen: impl Iterator<Item = u64>,
        rate: f32,
        inertia: f32,
        mut first: impl FnMut() -> f32,
    ) -> Self {
        let mut seen: Vec<u64> = seen.collect();
        seen.sort_unstable();
        let repeated = seen.chunk_by(|a, b| a == b).filter(|same| same.len() > 1).map(|same| same[0]);
        let numbers: HashMap<u64, u32> = repeated.zip(0..).collect();
        let rows = (0..numbers.len()).map(|_| [std::array::from_fn(|_| first()), [inertia; N]]).collect();
        Self { numbers, rows, rate }
    }

    pub fn encode(&self, features: &[u64]) -> Encoded {
        features.iter().filter_map(|feature| self.numbers.get(feature).copied()).collect()
    }

    #[inline(always)]
    pub fn sum(&self, rows: &[u32]) -> [f32; N] {
        let mut sum = [0.0; N];
        for &row in rows {
            add(&mut sum, &self.rows[row as usize][0], 1.0);
        }
        sum
    }

    #[inline(always)]
    pub fn descend(&mut self, rows: &[u32], slopes: &[f32; N]) {
        for &row in rows {
            let [values, squares] = &mut self.rows[row as usize];
            for at in 0..N {
                squares[at] += slopes[at] * slopes[at];
                values[at] -= self.rate * slopes[at] / squares[at].sqrt();
            }
        }
    }

    pub fn finish(self) -> Rows {
        let (features, numbers) = Hashes::new(self.numbers);
        let mut values = vec![f16::ZERO; N * numbers.len()];
        values
            .chunks_mut(N)
            .zip(numbers)
            .for_each(|(halves, row)| narrow(&self.rows[row as usize][0], halves));
        Rows { features, values: values.into() }
    }
}

pub struct Labelled {
    pub features: FeatureList,
    pub class: usize,
    pub weight: f32,
}

/// Softmax regression: the sum of an example's rows gives each class' score.
pub fn classify<const N: usize>(examples: &[Labelled], random: &mut ChaCha8Rng) -> Rows {
    const EPOCHS: usize = 3;
    const RATE: f32 = 0.15;
    let mut learner = Learner::<N>::new(
        examples.iter().flat_map(|example| example.features.iter().copied()),
        RATE,
        1.0,
        || 0.0,
    );
    let mut encoded: Vec<_> = examples
        .iter()
        .map(|example| (learner.encode(&example.features), example.class, example.weight))
        .collect();
    encoded.shuffle(random);
    vectorised(
        #[inline(always)]
        || {
            for (rows, class, weight) in std::iter::repeat_n(&encoded, EPOCHS).flatten() {
                let mut slopes = learner.sum(rows);
                softmax(&mut slopes);
                slopes[*class] -= 1.0;
                // Smaller slopes would have subnormal squares, which are slow.
                learner.descend(
                    rows,
                    &slopes.map(|slope| if slope.abs() < 1e-9 { 0.0 } else { slope * weight }),
                );
            }
        },
    );
    learner.finish()
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn a_classifier_finds_each_features_frequencies() {
        // "a" has class 0 three times in four, and "b" never.
        let example = |nth: usize| Labelled {
            features: [feature(0, ["a", "b"][nth % 2])].into_iter().collect(),
            class: usize::from(nth % 2 == 1 || nth.is_multiple_of(8)),
            weight: 1.0,
        };
        let rows =
            classify::<2>(&(0..4000).map(example).collect::<Vec<_>>(), &mut ChaCha8Rng::seed_from_u64(1));
        let first = |text| {
            let mut shares = rows.sum::<2>(&[feature(0, text)]);
            softmax(&mut shares);
            shares[0]
        };
        crate::testing::assert_close(&[first("a"), first("b"), first("c")], &[0.75, 0.0, 0.5], 0.03);
    }
}

//! Linear models over sparse features, such as "the word ends in -ung".
//!
//! A feature is a hash, and an example has a few out of very many. The model learns a row of `N`
//! numbers for each feature, and represents an example by the sum of its features' rows. In
//! [`fit_classifier`], that sum holds a score for each of `N` classes. A caller with another loss drives
//! the [`AdaGradLearner`] itself.

use arrayvec::ArrayVec;
use foldhash::HashMap;
use half::f16;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::lists::{Hashes, mix};
use crate::linalg::{narrow, softmax, vectorised, widen};
use crate::store::array::Array;
use crate::store::stored;

/// An example may have at most this many features. Adding more to its list panics.
const MOST_FEATURES: usize = 20;
/// How often a classifier passes over its examples.
const CLASSIFIER_EPOCHS: usize = 3;
/// A classifier's learning rate.
const CLASSIFIER_RATE: f32 = 0.15;
/// What a classifier's sums of squared gradients start from, which shortens AdaGrad's first steps.
const CLASSIFIER_DAMPING: f32 = 1.0;
/// A smaller gradient counts as zero, because its square would be a subnormal number, and those are slow.
const SMALLEST_GRADIENT: f32 = 1e-9;

/// An example's features, as hashes.
pub type FeatureList = ArrayVec<u64, MOST_FEATURES>;
/// An example's features, as the indices of their rows in the [`AdaGradLearner`].
pub type RowIndices = ArrayVec<u32, MOST_FEATURES>;

/// Hashes a feature. `kind` keeps apart features with the same text, such as a word and an ending.
/// Model files hold the results, so this must never change.
pub fn feature(kind: u64, text: &str) -> u64 {
    text.bytes().fold(mix(1, kind), |hash, byte| mix(hash, byte.into()))
}

/// The learned row of each feature, as a model stores it.
#[derive(Default)]
pub struct FeatureRows {
    /// The features' hashes. A hash's index here is that of its row.
    features: Hashes,
    /// The rows end to end, as halves. `widen` turns them into `f32`, and `narrow` does the reverse.
    values: Array<f16>,
}

stored!(FeatureRows { features, values });

impl FeatureRows {
    /// Whether each row has `width` numbers. The file does not store the width, so its owner checks it.
    pub fn has_width(&self, width: usize) -> bool {
        self.values.len() == width * self.features.len()
    }

    /// The sum of these features' rows. A feature that was not learned adds nothing.
    pub fn sum<const N: usize>(&self, features: &[u64]) -> [f32; N] {
        let mut sum = [0.0; N];
        let mut row = [0.0; N];
        for index in features.iter().filter_map(|&feature| self.features.find(feature)) {
            widen(&self.values[index * N..][..N], &mut row);
            add(&mut sum, &row, 1.0);
        }
        sum
    }
}

/// Adds `factor` times `row` to `sum`.
#[inline(always)]
pub fn add<const N: usize>(sum: &mut [f32; N], row: &[f32; N], factor: f32) {
    for column in 0..N {
        sum[column] += factor * row[column];
    }
}

/// Fits [`FeatureRows`] by AdaGrad, which divides each number's step by the root of its summed squared
/// gradients. Rare features thereby take larger steps than frequent ones.
pub struct AdaGradLearner<const N: usize> {
    /// For each feature's hash, its index in `rows`.
    indices: HashMap<u64, u32>,
    rows: Vec<RowInTraining<N>>,
    rate: f32,
}

/// One feature's row, with what AdaGrad remembers of it.
struct RowInTraining<const N: usize> {
    values: [f32; N],
    /// For each value, the sum of its squared gradients so far.
    squares: [f32; N],
}

impl<const N: usize> AdaGradLearner<N> {
    /// Makes a row for each feature that occurs at least twice in `occurrences`; a single occurrence could
    /// only be learned by heart. `initial_value` is called for each number of each row, and `rate` is the
    /// learning rate. The sums of squared gradients start at `damping`, which shortens the first steps and
    /// must be above zero.
    pub fn new(
        occurrences: impl Iterator<Item = u64>,
        rate: f32,
        damping: f32,
        mut initial_value: impl FnMut() -> f32,
    ) -> Self {
        let indices = index_repeated(occurrences.collect());
        let mut rows = Vec::with_capacity(indices.len());
        for _ in 0..indices.len() {
            rows.push(RowInTraining {
                values: std::array::from_fn(|_| initial_value()),
                squares: [damping; N],
            });
        }
        Self { indices, rows, rate }
    }

    /// Looks up the features' rows once, for all epochs. Features without a row are dropped.
    pub fn encode(&self, features: &[u64]) -> RowIndices {
        features.iter().filter_map(|feature| self.indices.get(feature).copied()).collect()
    }

    /// The sum of these rows' current values.
    #[inline(always)]
    pub fn sum(&self, rows: &[u32]) -> [f32; N] {
        let mut sum = [0.0; N];
        for &row in rows {
            add(&mut sum, &self.rows[row as usize].values, 1.0);
        }
        sum
    }

    /// Takes one step on these rows, given the loss's `gradient` with respect to their sum.
    #[inline(always)]
    pub fn descend(&mut self, rows: &[u32], gradient: &[f32; N]) {
        for &row in rows {
            let RowInTraining { values, squares } = &mut self.rows[row as usize];
            for column in 0..N {
                squares[column] += gradient[column] * gradient[column];
                values[column] -= self.rate * gradient[column] / squares[column].sqrt();
            }
        }
    }

    /// Ends training, and rounds the rows to half precision.
    pub fn finish(self) -> FeatureRows {
        // `Hashes::new` sorts the features, and returns their rows' indices in the same order.
        let (features, rows) = Hashes::new(self.indices);
        let mut values = vec![f16::ZERO; N * rows.len()];
        for (halves, row) in values.chunks_mut(N).zip(rows) {
            narrow(&self.rows[row as usize].values, halves);
        }
        FeatureRows { features, values: values.into() }
    }
}

/// Numbers the features that occur at least twice, in the order of their hashes.
fn index_repeated(mut occurrences: Vec<u64>) -> HashMap<u64, u32> {
    occurrences.sort_unstable();
    let repeated = occurrences.chunk_by(|a, b| a == b).filter(|same| same.len() > 1).map(|same| same[0]);
    repeated.zip(0..).collect()
}

/// A training example for [`fit_classifier`].
pub struct ClassExample {
    pub features: FeatureList,
    /// The index of the right class.
    pub class: usize,
    /// How much the example counts in the loss.
    pub weight: f32,
}

/// Fits a softmax regression over `N` classes: the sum of an example's rows holds each class's score.
pub fn fit_classifier<const N: usize>(examples: &[ClassExample], random: &mut ChaCha8Rng) -> FeatureRows {
    let occurrences = examples.iter().flat_map(|example| example.features.iter().copied());
    let mut learner = AdaGradLearner::<N>::new(occurrences, CLASSIFIER_RATE, CLASSIFIER_DAMPING, || 0.0);
    let mut encoded: Vec<_> = examples
        .iter()
        .map(|example| (learner.encode(&example.features), example.class, example.weight))
        .collect();
    encoded.shuffle(random);

    // `vectorised` compiles the closure, and all that is inlined into it, with SIMD instructions.
    vectorised(
        #[inline(always)]
        || {
            for _ in 0..CLASSIFIER_EPOCHS {
                for (rows, class, weight) in &encoded {
                    // The cross-entropy's gradient is each class's probability, less 1 for the right class.
                    let mut errors = learner.sum(rows);
                    softmax(&mut errors);
                    errors[*class] -= 1.0;
                    let gradient = errors
                        .map(|error| if error.abs() < SMALLEST_GRADIENT { 0.0 } else { error * weight });
                    learner.descend(rows, &gradient);
                }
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
        // "a" has class 0 three times in four, and "b" never. "c" is not learned, so its two classes are
        // equally likely.
        let example = |index: usize| ClassExample {
            features: [feature(0, ["a", "b"][index % 2])].into_iter().collect(),
            class: usize::from(index % 2 == 1 || index.is_multiple_of(8)),
            weight: 1.0,
        };
        let examples: Vec<_> = (0..4000).map(example).collect();
        let rows = fit_classifier::<2>(&examples, &mut ChaCha8Rng::seed_from_u64(1));

        let probability_of_class_0 = |text| {
            let mut scores = rows.sum::<2>(&[feature(0, text)]);
            softmax(&mut scores);
            scores[0]
        };
        crate::testing::assert_close(&["a", "b", "c"].map(probability_of_class_0), &[0.75, 0.0, 0.5], 0.03);
    }
}

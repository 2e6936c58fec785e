//! BPR's auxiliary model (Wijaya et al. 2017), which scores a target word e and a source word f by their
//! features, as the dot product θₑᵀθ_f.
//!
//! The features θ_f of a word of either language are its mapped vector, or that of one of its images,
//! standardised and brought to unit length. Each target word e learns a linear classifier θₑ that tells its
//! own features (the *positive*) from those of random words of both languages (the *negatives*). Its
//! translation has similar features, and so scores high too. The classifier then serves as the target's
//! vector in the shared space.
//!
//! The paper adds βᵀθ_f to the score, with one learned vector β. That is the same for all targets of a source
//! word, so it is left out.

use std::borrow::Borrow;

use ndarray::{ArrayView2, Axis, concatenate, s};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::loss::triple_loss;
use crate::induction::both::Both;
use crate::induction::mapping::{Projection, Transform};
use crate::induction::seeds::Seeds;
use crate::linalg::{Matrix, add_scaled, dot, product_into, row, rows_mut, select, sigmoid};

/// The step size η of gradient ascent.
const LEARNING_RATE: f32 = 0.05;
/// The weight λ of the penalty on a classifier's squared length.
const PENALTY: f32 = 0.1;
/// How many steps each classifier takes.
const STEPS: usize = 50;
/// How many negatives each step draws.
const NEGATIVES_PER_STEP: usize = 20;
/// This many words are trained together and share their negatives, which makes a step a matrix product.
pub const WORDS_PER_GROUP: usize = 128;
/// Negatives are drawn from a uniform sample of this many words of both languages.
const POOL_SIZE: usize = 5000;
/// Keeps a dimension that never varies from being divided by zero.
const SMALLEST_DEVIATION: f32 = 1e-6;

/// What is needed to learn the classifier of any target word.
pub struct AuxiliaryModel {
    /// The maps from each language's vectors to features θ_f.
    pub to_features: Both<Projection>,
    /// The features of the words that negatives are drawn from.
    negative_pool: Matrix,
    random_seed: u64,
}

impl AuxiliaryModel {
    /// `maps` carry the `vectors` into one space. To make features, each dimension of that space is
    /// standardised over a sample of both languages' words, as the paper's authors do, and each vector is
    /// then brought to unit length.
    pub fn new(vectors: Both<&Matrix>, maps: Both<Projection>, random_seed: u64) -> Self {
        let pool = sample_mapped_vectors(vectors, &maps, random_seed);
        let mean = pool.mean_axis(Axis(0)).expect("the pool has rows").insert_axis(Axis(0));
        let deviations = pool.std_axis(Axis(0), 0.0);
        let factors =
            deviations.mapv(|deviation| 1.0 / deviation.max(SMALLEST_DEVIATION)).insert_axis(Axis(0));

        let standardised = |map: Projection| {
            map.then(Transform::Subtract(mean.clone()))
                .then(Transform::Scale(factors.clone()))
                .then(Transform::Normalise)
        };
        Self {
            negative_pool: standardised(Projection::default()).apply(pool.view()),
            to_features: Both { source: standardised(maps.source), target: standardised(maps.target) },
            random_seed,
        }
    }

    /// Learns a classifier θₑ for each target word, from its row of `features`. Callers work on chunks of
    /// words in parallel. The negatives depend on the random seed and on `chunk_index`, and not on the
    /// thread.
    pub fn classifiers(&self, features: &Matrix, chunk_index: u64) -> Matrix {
        let mut random = self.random_stream(chunk_index + 1);
        let mut classifiers = Matrix::zeros(features.dim());
        for first in (0..features.nrows()).step_by(WORDS_PER_GROUP) {
            let group = s![first..features.nrows().min(first + WORDS_PER_GROUP), ..];
            let positives = features.slice(group).to_owned();
            classifiers.slice_mut(group).assign(&self.learn_group(|_| &positives, &mut random));
        }
        classifiers
    }

    /// Like [`Self::classifiers`], for one group of words that have several positives each, such as
    /// images. Given a step's number, `positives_at_step` returns a row for each word, with its positive for
    /// that step.
    pub fn classifiers_by_turns(
        &self,
        positives_at_step: impl Fn(usize) -> Matrix,
        chunk_index: u64,
    ) -> Matrix {
        self.learn_group(positives_at_step, &mut self.random_stream(chunk_index + 1))
    }

    fn learn_group<M: Borrow<Matrix>>(
        &self,
        positives_at_step: impl Fn(usize) -> M,
        random: &mut ChaCha8Rng,
    ) -> Matrix {
        // The classifiers start at zero, because random values would need many thousands of negatives to
        // fade.
        let mut classifiers = Matrix::zeros(positives_at_step(0).borrow().dim());
        for step in 0..STEPS {
            ascend(&mut classifiers, positives_at_step(step).borrow(), self.draw_negatives(random).view());
        }
        classifiers
    }

    /// The mean loss on triples that training never saw. A *triple* is the target word of one of these
    /// held-out `seeds`, its source word as the positive, and a fresh negative. Its loss is −ln
    /// sigmoid(margin), where the margin is the positive's score less the negative's. That is ln 2 before
    /// training.
    pub fn loss_on(&self, vectors: Both<&Matrix>, seeds: &Seeds) -> f32 {
        let pairs = seeds.paired_vectors(vectors);
        let positives = self.to_features.source.apply(pairs.source.view());
        let classifiers = self.classifiers(&self.to_features.target.apply(pairs.target.view()), 0);

        // Training never uses this stream.
        let mut random = self.random_stream(u64::MAX);
        let pair_loss = |pair: usize| {
            let classifier = row(&classifiers, pair);
            let negatives = self.draw_negatives(&mut random);
            let positive_score = dot(classifier, row(&positives, pair));
            (0..NEGATIVES_PER_STEP)
                .map(|negative| triple_loss(positive_score - dot(classifier, row(&negatives, negative))))
                .sum::<f32>()
        };
        (0..positives.nrows()).map(pair_loss).sum::<f32>() / (positives.nrows() * NEGATIVES_PER_STEP) as f32
    }

    /// One of many independent sequences of random numbers. Stream 0 drew the pool of negatives.
    fn random_stream(&self, stream: u64) -> ChaCha8Rng {
        let mut random = ChaCha8Rng::seed_from_u64(self.random_seed);
        random.set_stream(stream);
        random
    }

    fn draw_negatives(&self, random: &mut ChaCha8Rng) -> Matrix {
        let rows: Vec<usize> = (0..NEGATIVES_PER_STEP).map(|_| random.random_range(0..POOL_SIZE)).collect();
        select(&self.negative_pool, &rows)
    }
}

/// The mapped vectors of [`POOL_SIZE`] words, drawn uniformly from both languages together.
fn sample_mapped_vectors(vectors: Both<&Matrix>, maps: &Both<Projection>, random_seed: u64) -> Matrix {
    let mut random = ChaCha8Rng::seed_from_u64(random_seed);
    let source_count = vectors.source.nrows();
    let mut source_rows = Vec::new();
    let mut target_rows = Vec::new();
    for _ in 0..POOL_SIZE {
        let word = random.random_range(0..source_count + vectors.target.nrows());
        if word < source_count {
            source_rows.push(word);
        } else {
            target_rows.push(word - source_count);
        }
    }

    let sources = maps.source.apply_to_rows(vectors.source, &source_rows);
    let targets = maps.target.apply_to_rows(vectors.target, &target_rows);
    concatenate![Axis(0), sources, targets]
}

/// One step of gradient ascent for a group of words: θₑ ← θₑ + η Σ_g (σ(−margin)(θ_f − θ_g) − λθₑ),
/// where θ_f is the word's row of `positives` and θ_g runs over the `negatives`. σ is the sigmoid, and the
/// margin is θₑᵀθ_f − θₑᵀθ_g.
fn ascend(classifiers: &mut Matrix, positives: &Matrix, negatives: ArrayView2<'_, f32>) {
    // For each word and negative, σ(−margin): the model's probability of ranking the two wrongly.
    let mut errors = Matrix::zeros((classifiers.nrows(), negatives.nrows()));
    product_into(classifiers.view(), negatives.t(), errors.view_mut());
    for (word, negative_scores) in rows_mut(&mut errors).enumerate() {
        let positive_score = dot(row(classifiers, word), row(positives, word));
        for score in negative_scores {
            *score = sigmoid(*score - positive_score);
        }
    }

    let mut weighted_negatives = Matrix::zeros(classifiers.dim());
    product_into(errors.view(), negatives, weighted_negatives.view_mut());
    let decay = 1.0 - LEARNING_RATE * PENALTY * negatives.nrows() as f32;
    for (word, classifier) in rows_mut(classifiers).enumerate() {
        let total_error: f32 = row(&errors, word).iter().sum();
        // `add_scaled(x, a, b, y)` sets x to ax + by.
        add_scaled(classifier, decay, LEARNING_RATE * total_error, row(positives, word));
        add_scaled(classifier, 1.0, -LEARNING_RATE, row(&weighted_negatives, word));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_matrix;

    #[test]
    fn a_step_follows_finite_differences_of_the_objective() {
        let start = random_matrix(2, 5, 1);
        let positives = random_matrix(2, 5, 2);
        let negatives = random_matrix(3, 5, 3);
        let objective = |classifiers: &Matrix| -> f32 {
            let triple = |word: usize, negative: usize| {
                let classifier = classifiers.row(word);
                let margin = classifier.dot(&(&positives.row(word) - &negatives.row(negative)));
                -triple_loss(margin) - PENALTY / 2.0 * classifier.dot(&classifier)
            };
            (0..2).flat_map(|word| (0..3).map(move |negative| triple(word, negative))).sum()
        };

        let mut stepped = start.clone();
        ascend(&mut stepped, &positives, negatives.view());
        // Each weight's change, divided by the learning rate, must be the objective's slope in that weight.
        for (cell, change) in (stepped - &start).indexed_iter() {
            let objective_at = |shift| {
                let mut shifted = start.clone();
                shifted[cell] += shift;
                objective(&shifted)
            };
            assert!(
                ((objective_at(0.01) - objective_at(-0.01)) / 0.02 - change / LEARNING_RATE).abs() < 1e-3
            );
        }
    }
}

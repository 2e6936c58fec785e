//! The auxiliary model x(e,f) = θₑᵀθ_f: each target word learns a classifier θₑ that tells its
//! own mapped vector from those of all other words, in both languages.
//!
//! The paper's βᵀθ_f is the same for every candidate of a query, so it is left out.

use std::borrow::Borrow;

use ndarray::{ArrayView2, Axis, concatenate, s};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::induction::mapping::{Both, Projection, Step};
use crate::induction::seeds::Seeds;
use crate::linalg::{Matrix, add_scaled, dot, product_into, row, rows_mut, sigmoid};

const STEP: f32 = 0.05;
const PENALTY: f32 = 0.1;
/// Each word sees 1,000 negatives. Words share them a batch at a time, which makes the updates
/// matrix products.
const BATCHES: usize = 50;
const BATCH: usize = 20;
const WORDS_PER_BATCH: usize = 128;
/// A uniform sample of the columns, which negatives are drawn from.
const POOL: usize = 5000;

pub struct Auxiliary {
    /// From word vectors to features θ_f.
    pub features: Both<Projection>,
    negatives: Matrix,
    seed: u64,
}

impl Auxiliary {
    /// Standardises each dimension of the mapped vectors over both languages, as the authors do.
    pub fn new(vectors: Both<&Matrix>, maps: Both<Projection>, seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let sources = vectors.source.nrows();
        let columns = (0..POOL).map(|_| random.random_range(0..sources + vectors.target.nrows()));
        let (source_rows, target_rows): (Vec<usize>, Vec<usize>) =
            columns.partition(|&column| column < sources);
        let target_rows: Vec<usize> = target_rows.iter().map(|column| column - sources).collect();
        let sides = [
            maps.source.apply_to(vectors.source, &source_rows),
            maps.target.apply_to(vectors.target, &target_rows),
        ];
        let pool = concatenate![Axis(0), sides[0], sides[1]];

        let mean = pool.mean_axis(Axis(0)).expect("the pool has rows").insert_axis(Axis(0));
        let scale =
            pool.std_axis(Axis(0), 0.0).mapv(|deviation| 1.0 / deviation.max(1e-6)).insert_axis(Axis(0));
        let standardised = |map: Projection| {
            map.then(Step::Subtract(mean.clone())).then(Step::Scale(scale.clone())).then(Step::Normalise)
        };
        let negatives = standardised(Projection::default()).apply(pool.view());
        Self {
            features: Both { source: standardised(maps.source), target: standardised(maps.target) },
            negatives,
            seed,
        }
    }

    /// Learns θₑ for the target words with these features. `stream` tells callers' samples apart.
    pub fn classifiers(&self, features: &Matrix, stream: u64) -> Matrix {
        let mut random = self.random(stream + 1);
        let mut classifiers = Matrix::zeros(features.dim());
        for first in (0..features.nrows()).step_by(WORDS_PER_BATCH) {
            let words = s![first..features.nrows().min(first + WORDS_PER_BATCH), ..];
            let positives = features.slice(words).to_owned();
            classifiers.slice_mut(words).assign(&self.learn(|_| &positives, &mut random));
        }
        classifiers
    }

    /// For words with several features each: `positives` gives one for each word, by batch.
    pub fn classifiers_by_turns(&self, positives: impl Fn(usize) -> Matrix, stream: u64) -> Matrix {
        self.learn(positives, &mut self.random(stream + 1))
    }

    fn learn<M: Borrow<Matrix>>(&self, positives: impl Fn(usize) -> M, random: &mut ChaCha8Rng) -> Matrix {
        // A random start would take many thousands of samples to decay.
        let mut learned = Matrix::zeros(positives(0).borrow().dim());
        (0..BATCHES)
            .for_each(|batch| ascend(&mut learned, positives(batch).borrow(), self.draw(random).view()));
        learned
    }

    /// The mean loss on triples that training never saw: a target word, a source word that it
    /// translates, and a fresh negative. It is ln 2 before training.
    pub fn loss_on(&self, vectors: Both<&Matrix>, seeds: &Seeds) -> f32 {
        let pairs = vectors.paired(seeds);
        let positives = self.features.source.apply(pairs.source.view());
        let classifiers = self.classifiers(&self.features.target.apply(pairs.target.view()), 0);
        let mut random = self.random(u64::MAX);
        let pair_loss = |pair: usize| {
            let (classifier, negatives) = (row(&classifiers, pair), self.draw(&mut random));
            let observed = dot(classifier, row(&positives, pair));
            (0..BATCH)
                .map(|negative| super::loss(observed - dot(classifier, row(&negatives, negative))))
                .sum::<f32>()
        };
        (0..positives.nrows()).map(pair_loss).sum::<f32>() / (positives.nrows() * BATCH) as f32
    }

    fn random(&self, stream: u64) -> ChaCha8Rng {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(stream);
        random
    }

    fn draw(&self, random: &mut ChaCha8Rng) -> Matrix {
        let rows: Vec<usize> = (0..BATCH).map(|_| random.random_range(0..POOL)).collect();
        crate::linalg::select(&self.negatives, &rows)
    }
}

/// θₑ ← θₑ + η Σ_g (σ(−x)(θ_f − θ_g) − λθₑ), for every word at once.
fn ascend(classifiers: &mut Matrix, positives: &Matrix, negatives: ArrayView2<'_, f32>) {
    let mut surprise = Matrix::zeros((classifiers.nrows(), negatives.nrows()));
    product_into(classifiers.view(), negatives.t(), surprise.view_mut());
    for (word, scores) in rows_mut(&mut surprise).enumerate() {
        let observed = dot(row(classifiers, word), row(positives, word));
        scores.iter_mut().for_each(|score| *score = sigmoid(*score - observed));
    }
    let mut push = Matrix::zeros(classifiers.dim());
    product_into(surprise.view(), negatives, push.view_mut());
    let decay = 1.0 - STEP * PENALTY * negatives.nrows() as f32;
    for (word, classifier) in rows_mut(classifiers).enumerate() {
        add_scaled(classifier, decay, STEP * row(&surprise, word).iter().sum::<f32>(), row(positives, word));
        add_scaled(classifier, 1.0, -STEP, row(&push, word));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_matrix;

    #[test]
    fn a_step_follows_finite_differences_of_the_objective() {
        let (start, positives, negatives) =
            (random_matrix(2, 5, 1), random_matrix(2, 5, 2), random_matrix(3, 5, 3));
        let objective = |classifiers: &Matrix| -> f32 {
            let triple = |word: usize, negative: usize| {
                let classifier = classifiers.row(word);
                let margin = classifier.dot(&(&positives.row(word) - &negatives.row(negative)));
                -super::super::loss(margin) - PENALTY / 2.0 * classifier.dot(&classifier)
            };
            (0..2).flat_map(|word| (0..3).map(move |negative| triple(word, negative))).sum()
        };
        let mut stepped = start.clone();
        ascend(&mut stepped, &positives, negatives.view());
        for (cell, change) in (stepped - &start).indexed_iter() {
            let at = |shift| {
                let mut shifted = start.clone();
                shifted[cell] += shift;
                objective(&shifted)
            };
            assert!(((at(0.01) - at(-0.01)) / 0.02 - change / STEP).abs() < 1e-3);
        }
    }
}

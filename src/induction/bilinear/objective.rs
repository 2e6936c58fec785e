//! The mean negative log-likelihood of seed pairs under Pr(t|s) ∝ exp(sᵀWt).
//!
//! Nearly all of a softmax lies on a few targets, so each source's runs over its closest rivals.
//! A penalty flattens it, and then a sample must stand in for the other targets.

use ndarray::Axis;
use ndarray::parallel::prelude::*;

use crate::linalg::{
    Candidates, Hit, Matrix, add_rows, dots, product, roughly_nearest, row, select, softmax,
};

pub struct Likelihood {
    sources: Matrix,
    gold: Vec<Vec<usize>>,
    targets: Candidates,
}

/// Some of the sources, each with the targets that its softmax runs over.
pub struct Batch<'a> {
    sources: Matrix,
    targets: &'a Candidates,
    /// For each source, rows of `targets`: its translations, its rivals, then its sample.
    contests: Vec<Contest>,
}

struct Contest {
    rows: Vec<usize>,
    translations: usize,
    sampled: usize,
}

impl Likelihood {
    /// `gold` has each source's translations, as rows of `targets`.
    pub fn new(sources: Matrix, targets: Candidates, gold: impl Iterator<Item = Vec<usize>>) -> Self {
        Self { sources, gold: gold.collect(), targets }
    }

    pub fn source_count(&self) -> usize {
        self.sources.nrows()
    }

    pub fn dimension(&self) -> usize {
        self.sources.ncols()
    }

    /// For these `sources`. Each one's rivals are the wrong ones among its `count` best targets under
    /// `weights`, and about `sample` others are drawn at even steps.
    pub fn batch(&self, sources: &[usize], weights: &Matrix, count: usize, sample: usize) -> Batch<'_> {
        let (vectors, targets) = (select(&self.sources, sources), self.targets.len());
        let codes = self.targets.codes();
        let found = roughly_nearest(&product(vectors.view(), weights.view()), codes, count);
        let step = targets.div_ceil(sample.max(1));
        let contest = |(&source, hits): (&usize, Vec<Hit>)| {
            let gold = &self.gold[source];
            let mut rows = gold.clone();
            rows.extend(hits.iter().map(|hit| hit.row).filter(|row| !gold.contains(row)));
            let drawn = (source % step..targets).step_by(step).take(sample);
            let others: Vec<usize> = drawn.filter(|row| !rows.contains(row)).collect();
            rows.extend(&others);
            Contest { rows, translations: gold.len(), sampled: others.len() }
        };
        Batch {
            sources: vectors,
            targets: &self.targets,
            contests: sources.iter().zip(found).map(contest).collect(),
        }
    }
}

impl Batch<'_> {
    pub fn loss_and_gradient(&self, weights: &Matrix) -> (f32, Matrix) {
        let queries = product(self.sources.view(), weights.view());
        // For each source, the expected target vector less the observed one, over its pairs.
        let mut residuals = Matrix::zeros(queries.dim());

        let of_source = |(source, residual): (usize, ndarray::ArrayViewMut1<'_, f32>)| {
            let Contest { rows, translations, sampled } = &self.contests[source];
            let vectors: Vec<_> = rows.iter().map(|&target| self.targets.row(target)).collect();
            let mut scores = dots(row(&queries, source), &vectors);
            let close = rows.len() - sampled;
            let stands_for = (self.targets.len() - close) as f32 / *sampled as f32;
            scores[close..].iter_mut().for_each(|score| *score += stands_for.ln());
            let observed: f32 = scores[..*translations].iter().sum();
            let loss = *translations as f32 * softmax(&mut scores) - observed;
            let excess =
                |(at, probability)| *translations as f32 * probability - f32::from(at < *translations);
            let weighted = vectors.into_iter().zip(scores.into_iter().enumerate().map(excess));
            add_rows(residual.into_slice().expect("matrices are row-major"), weighted);
            loss
        };
        let losses: Vec<f32> =
            residuals.axis_iter_mut(Axis(0)).into_par_iter().enumerate().map(of_source).collect();
        let pairs = self.contests.iter().map(|contest| contest.translations).sum::<usize>() as f32;
        (losses.iter().sum::<f32>() / pairs, product(self.sources.t(), residuals.view()) / pairs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_matrix;

    #[test]
    fn gradient_equals_finite_differences() {
        let gold = (0..200).map(|source| (0..=source % 3).map(|nth| (source + 7 * nth) % 30).collect());
        let whole = Likelihood::new(random_matrix(200, 3, 1), Candidates::of(&random_matrix(30, 4, 2)), gold);
        let likelihood = whole.batch(&Vec::from_iter(0..200), &random_matrix(3, 4, 3), 8, 10);
        assert!((likelihood.loss_and_gradient(&Matrix::zeros((3, 4))).0 - 30f32.ln()).abs() < 1e-5);
        let weights = random_matrix(3, 4, 3);
        for (cell, derivative) in likelihood.loss_and_gradient(&weights).1.indexed_iter() {
            let loss_at = |shift| {
                let mut shifted = weights.clone();
                shifted[cell] += shift;
                likelihood.loss_and_gradient(&shifted).0
            };
            assert!(((loss_at(0.02) - loss_at(-0.02)) / 0.04 - derivative).abs() < 2e-4);
        }
    }
}

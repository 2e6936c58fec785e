//! The mean negative log-likelihood of seed pairs under Pr(t|s) ∝ exp(sᵀWt).
//!
//! Nearly all of a softmax lies on a few targets, so each source's runs over its closest rivals.
//! A penalty flattens it, and then a sample must stand in for the other targets.

use half::f16;
use ndarray::Axis;
use ndarray::parallel::prelude::*;

use crate::support::linalg::{
    Matrix, OwnedCodes, add_scaled, dot, narrow, nearest, product, row, softmax, widen,
};

pub struct Likelihood {
    sources: Matrix,
    /// Fetching them is most of the work, and half as much in half precision.
    targets: Vec<f16>,
    codes: OwnedCodes,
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
    pub fn new(sources: Matrix, targets: Matrix, gold: impl Iterator<Item = Vec<usize>>) -> Self {
        let contests = gold.map(|rows| Contest { translations: rows.len(), rows, sampled: 0 }).collect();
        let mut halves = vec![f16::ZERO; targets.len()];
        narrow(targets.as_slice().expect("matrices are row-major"), &mut halves);
        Self { sources, codes: OwnedCodes::of(&targets), targets: halves, contests }
    }

    pub fn source_count(&self) -> usize {
        self.sources.nrows()
    }

    pub fn dimension(&self) -> usize {
        self.sources.ncols()
    }

    /// Makes each source's rivals the wrong ones among its `count` best targets under `weights`,
    /// and draws about `sample` others at even steps.
    pub fn find_rivals(&mut self, weights: &Matrix, count: usize, sample: usize) {
        let queries = product(self.sources.view(), weights.view());
        let found = nearest(&queries, self.codes.view(), &vec![0.0; self.codes.scales.len()], count);
        let targets = self.codes.scales.len();
        let step = targets.div_ceil(sample.max(1));
        for (source, (Contest { rows, translations, sampled }, mut hits)) in
            self.contests.iter_mut().zip(found).enumerate()
        {
            rows.truncate(*translations);
            hits.retain(|hit| !rows.contains(&hit.row));
            rows.extend(hits.iter().map(|hit| hit.row));
            let drawn = (source % step..targets).step_by(step).take(sample);
            let others: Vec<usize> = drawn.filter(|row| !rows.contains(row)).collect();
            *sampled = others.len();
            rows.extend(others);
        }
    }

    pub fn loss_and_gradient(&self, weights: &Matrix) -> (f32, Matrix) {
        let queries = product(self.sources.view(), weights.view());
        // For each source, the expected target vector less the observed one, over its pairs.
        let mut residuals = Matrix::zeros(queries.dim());
        let width = queries.ncols();
        let of_source =
            |vectors: &mut Vec<f32>, (source, residual): (usize, ndarray::ArrayViewMut1<'_, f32>)| {
                let Contest { rows, translations, sampled } = &self.contests[source];
                vectors.resize(rows.len() * width, 0.0);
                for (&target, vector) in rows.iter().zip(vectors.chunks_exact_mut(width)) {
                    widen(&self.targets[target * width..][..width], vector);
                }
                let mut scores: Vec<f32> =
                    vectors.chunks_exact(width).map(|vector| dot(row(&queries, source), vector)).collect();
                let close = rows.len() - sampled;
                let stands_for = (self.codes.scales.len() - close) as f32 / *sampled as f32;
                scores[close..].iter_mut().for_each(|score| *score += stands_for.ln());
                let observed: f32 = scores[..*translations].iter().sum();
                let loss = *translations as f32 * softmax(&mut scores) - observed;
                let residual = residual.into_slice().expect("matrices are row-major");
                for (at, (vector, probability)) in vectors.chunks_exact(width).zip(scores).enumerate() {
                    add_scaled(
                        residual,
                        1.0,
                        *translations as f32 * probability - f32::from(at < *translations),
                        vector,
                    );
                }
                loss
            };
        let losses: Vec<f32> = residuals
            .axis_iter_mut(Axis(0))
            .into_par_iter()
            .enumerate()
            .map_init(Vec::new, of_source)
            .collect();
        let pairs = self.contests.iter().map(|contest| contest.translations).sum::<usize>() as f32;
        (losses.iter().sum::<f32>() / pairs, product(self.sources.t(), residuals.view()) / pairs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::testing::random_matrix;

    #[test]
    fn gradient_equals_finite_differences() {
        let gold = (0..200).map(|source| (0..=source % 3).map(|nth| (source + 7 * nth) % 30).collect());
        let mut likelihood = Likelihood::new(random_matrix(200, 3, 1), random_matrix(30, 4, 2), gold);
        likelihood.find_rivals(&random_matrix(3, 4, 3), 8, 10);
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

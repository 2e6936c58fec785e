//! The bilinear model's loss and its gradient: the mean negative log-likelihood of the seed pairs under
//! Pr(t|s) ∝ exp(sᵀWt). Here s and t are a source and a target word's vectors, and W is the `weights`.
//!
//! A softmax over all targets would be slow, and nearly all of its mass lies on a few. So each source
//! word's softmax runs over just its translations and its *rivals*, the wrong targets that score best.
//! If W is fitted with a penalty on its size, the softmax is flatter and the remaining targets matter too.
//! A sample of them then stands in for them all.

use crate::linalg::{
    Hit, Matrix, SearchIndex, add_rows, dots, product, roughly_nearest, row, rows_mut, select, softmax,
};
use crate::parallel;

/// What the progress display calls the minimising of this loss.
pub const PROGRESS_LABEL: &str = "fitting the bilinear model";
/// With fewer seed words than this, gradient steps of the full size would make an unpenalised W learn them by
/// heart.
const SEEDS_FOR_FULL_STEP: f32 = 4000.0;

/// The data that the likelihood is computed on.
pub struct Likelihood {
    /// The seed words' vectors, one in each row.
    sources: Matrix,
    /// For each seed word, its translations as rows of `targets`.
    translations: Vec<Vec<usize>>,
    targets: SearchIndex,
}

/// Some of the seed words, each with the targets that its softmax runs over.
pub struct Batch<'a> {
    sources: Matrix,
    targets: &'a SearchIndex,
    /// For each row of `sources`, the targets of its softmax.
    softmaxes: Vec<SoftmaxTargets>,
}

/// The targets that one source word's softmax runs over.
struct SoftmaxTargets {
    /// The rows of the word's translations, then of its rivals, then of the sample of other targets.
    rows: Vec<usize>,
    translation_count: usize,
    sample_count: usize,
}

impl Likelihood {
    pub fn new(sources: Matrix, targets: SearchIndex, translations: Vec<Vec<usize>>) -> Self {
        Self { sources, translations, targets }
    }

    pub fn source_count(&self) -> usize {
        self.sources.nrows()
    }

    /// The number of dimensions of a source vector.
    pub fn dimension(&self) -> usize {
        self.sources.ncols()
    }

    /// A factor up to 1 that shortens the gradient steps if there are few seed words.
    pub fn step_factor_for_few_seeds(&self) -> f32 {
        (self.source_count() as f32 / SEEDS_FOR_FULL_STEP).min(1.0)
    }

    /// Makes a batch of the seed words whose indices are in `sources`. A word's rivals are the wrong ones
    /// among its `rival_count` best targets under `weights`. Its sample has up to `sample_size` targets,
    /// which are drawn at even intervals of rows, without any that are translations or rivals.
    pub fn batch(
        &self,
        sources: &[usize],
        weights: &Matrix,
        rival_count: usize,
        sample_size: usize,
    ) -> Batch<'_> {
        let vectors = select(&self.sources, sources);
        // The quantised target vectors are exact enough to find rivals.
        let codes = self.targets.codes();
        let best_targets = roughly_nearest(&product(vectors.view(), weights.view()), codes, rival_count);

        let mut softmaxes = Vec::with_capacity(sources.len());
        for (&source, hits) in sources.iter().zip(best_targets) {
            softmaxes.push(self.softmax_targets(source, &hits, sample_size));
        }
        Batch { sources: vectors, targets: &self.targets, softmaxes }
    }

    /// Chooses the targets for the seed word with the index `source`, whose best-scoring targets are `best`.
    fn softmax_targets(&self, source: usize, best: &[Hit], sample_size: usize) -> SoftmaxTargets {
        let translations = &self.translations[source];
        let mut rows = translations.clone();
        rows.extend(best.iter().map(|hit| hit.row).filter(|row| !translations.contains(row)));

        // The sample starts at an offset that depends on the word, so that words see different targets.
        let interval = self.targets.len().div_ceil(sample_size.max(1));
        let drawn = (source % interval..self.targets.len()).step_by(interval).take(sample_size);
        let sample: Vec<usize> = drawn.filter(|row| !rows.contains(row)).collect();
        rows.extend(&sample);
        SoftmaxTargets { rows, translation_count: translations.len(), sample_count: sample.len() }
    }
}

impl Batch<'_> {
    /// The mean loss of the batch's seed pairs, and its gradient with respect to `weights`.
    pub fn loss_and_gradient(&self, weights: &Matrix) -> (f32, Matrix) {
        let queries = product(self.sources.view(), weights.view());
        // Each word's residual is the gradient of its loss with respect to its query sᵀW.
        let mut residuals = Matrix::zeros(queries.dim());
        let losses = parallel::map(rows_mut(&mut residuals).enumerate(), |(source, residual)| {
            self.loss_of_word(&self.softmaxes[source], row(&queries, source), residual)
        });

        let pair_count = self.softmaxes.iter().map(|targets| targets.translation_count).sum::<usize>() as f32;
        (losses.iter().sum::<f32>() / pair_count, product(self.sources.t(), residuals.view()) / pair_count)
    }

    /// The summed loss of one word's pairs, where `query` is its sᵀW. For each pair, the target vector
    /// that the model expects, less the observed one, is added to `residual`.
    fn loss_of_word(&self, targets: &SoftmaxTargets, query: &[f32], residual: &mut [f32]) -> f32 {
        let SoftmaxTargets { ref rows, translation_count, sample_count } = *targets;
        let vectors: Vec<_> = rows.iter().map(|&target| self.targets.row(target)).collect();
        let mut scores = dots(query, &vectors);

        // Each sampled target stands for its share of all targets that are neither translations nor rivals.
        // Adding the logarithm of that number to its score makes it count so many times in the softmax.
        let sample_start = rows.len() - sample_count;
        let stands_for = (self.targets.len() - sample_start) as f32 / sample_count as f32;
        for score in &mut scores[sample_start..] {
            *score += stands_for.ln();
        }

        let observed: f32 = scores[..translation_count].iter().sum();
        // `softmax` turns the scores into probabilities in place, and returns ln Σ exp(score).
        let log_sum = softmax(&mut scores);
        let probabilities = scores;
        // A target's excess is how many of the word's pairs the model expects to have it, less how many do.
        let excess = |(index, probability): (usize, f32)| {
            translation_count as f32 * probability - f32::from(index < translation_count)
        };
        add_rows(residual, vectors.into_iter().zip(probabilities.into_iter().enumerate().map(excess)));
        translation_count as f32 * log_sum - observed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_matrix;

    #[test]
    fn gradient_equals_finite_differences() {
        let translations_of =
            |source: usize| (0..=source % 3).map(|index| (source + 7 * index) % 30).collect();
        let targets = SearchIndex::of(&random_matrix(30, 4, 2));
        let likelihood =
            Likelihood::new(random_matrix(200, 3, 1), targets, (0..200).map(translations_of).collect());
        let weights = random_matrix(3, 4, 3);
        let batch = likelihood.batch(&Vec::from_iter(0..200), &weights, 8, 10);

        // With W = 0, all 30 targets are equally likely, so each pair's loss is ln 30.
        assert!((batch.loss_and_gradient(&Matrix::zeros((3, 4))).0 - 30f32.ln()).abs() < 1e-5);
        for (cell, derivative) in batch.loss_and_gradient(&weights).1.indexed_iter() {
            let loss_at = |shift| {
                let mut shifted = weights.clone();
                shifted[cell] += shift;
                batch.loss_and_gradient(&shifted).0
            };
            assert!(((loss_at(0.02) - loss_at(-0.02)) / 0.04 - derivative).abs() < 2e-4);
        }
    }
}

//! Estimates from a word's vector how likely it is to be copied in translation.
//!
//! Names lie together in a vector space, so a logistic regression can separate them from common words. It is
//! trained by stochastic gradient descent on those of the table's rarest words that have vectors. Such a word
//! counts as copied if its best translation is the word itself.

use crate::error::Result;
use crate::induction::Space;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::linalg::{Matrix, add_scaled, dot, normalise_rows, row, sigmoid};
use crate::sort;
use crate::store::array::Array;
use crate::store::{Json, stored};

/// The regression learns from at most this many words.
const EXAMPLES: usize = 12_000;
/// The learning rate of each pass over the examples.
const LEARNING_RATES: [f32; 3] = [0.5, 0.2, 0.05];
/// The bias's steps are scaled down by this. Its input is always 1, which is far more than a typical
/// component of a unit vector.
const BIAS_RATE: f32 = 0.1;

/// The regression's parameters. The default, which has no weights, serves a model without word vectors.
#[derive(Default)]
pub struct NameVectors {
    weights: Array<f32>,
    bias: Json<f32>,
}

stored!(NameVectors { weights, bias });

impl NameVectors {
    pub fn learn(space: &Space, vocabulary: &SystemVocabulary) -> Result<Self> {
        let example = |table_row: usize| {
            let vector_row = space.source.words.exact(vocabulary.sources.get(table_row))?;
            Some((vector_row, vocabulary.is_copied(table_row)))
        };
        let rarest_first = (0..vocabulary.sources.len()).rev();
        let mut examples: Vec<(usize, bool)> = rarest_first.filter_map(example).take(EXAMPLES).collect();
        // Sorting by a hash shuffles the examples in the same way at every run.
        sort::by_key(&mut examples, |&(vector_row, _)| (vector_row as u32).wrapping_mul(0x9e37_79b1));

        let (vector_rows, are_copied): (Vec<usize>, Vec<bool>) = examples.into_iter().unzip();
        let mut vectors = space.source.select(vector_rows.into_iter())?;
        normalise_rows(&mut vectors);
        Ok(Self::fit(&vectors, &are_copied))
    }

    /// Fits the regression to the rows of `vectors`, each with its label.
    fn fit(vectors: &Matrix, are_copied: &[bool]) -> Self {
        let mut weights = vec![0.0; vectors.ncols()];
        let mut bias = 0.0;
        for rate in LEARNING_RATES {
            for (index, &is_copied) in are_copied.iter().enumerate() {
                let vector = row(vectors, index);
                let step = rate * (f32::from(is_copied) - sigmoid(dot(&weights, vector) + bias));
                // weights = 1 · weights + step · vector
                add_scaled(&mut weights, 1.0, step, vector);
                bias += BIAS_RATE * step;
            }
        }
        Self { weights: weights.into(), bias: Json(bias) }
    }

    /// The dimension of the vectors that the regression was fitted on, or 0 if it has no weights.
    pub fn dimension(&self) -> usize {
        self.weights.len()
    }

    /// Returns the log-odds that a word is copied, given its vector in the shared space at unit length.
    pub fn copy_log_odds(&self, vector: &[f32]) -> f32 {
        dot(&self.weights, vector) + *self.bias
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vector_is_classed_like_the_examples_near_it() {
        let model = NameVectors::fit(&ndarray::array![[1.0, 0.0], [0.0, 1.0]], &[true, false]);
        assert!(model.copy_log_odds(&[0.8, -0.6]) > 0.0 && model.copy_log_odds(&[-0.6, 0.8]) < 0.0);
    }
}

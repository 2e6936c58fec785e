//! Names lie together in a vector space. This is a logistic regression on the table's rare words.

use crate::error::Result;
use crate::induction::Space;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::linalg::{add_scaled, dot, normalise_rows, row, sigmoid};
use crate::store::array::Array;
use crate::store::{Json, stored};

const EXAMPLES: usize = 12_000;
/// One for each pass over the examples.
const STEPS: [f32; 3] = [0.5, 0.2, 0.05];
/// Every example moves the bias, so it moves less.
const BIAS_STEP: f32 = 0.1;

#[derive(Default)]
pub struct NameVectors {
    weights: Array<f32>,
    bias: Json<f32>,
}

stored!(NameVectors { weights, bias });

impl NameVectors {
    pub fn learn(space: &Space, vocabulary: &SystemVocabulary) -> Result<Self> {
        let example = |at: usize| {
            Some((space.source.words.exact(vocabulary.sources.get(at))?, vocabulary.is_copied(at)))
        };
        let mut examples: Vec<(usize, bool)> =
            (0..vocabulary.sources.len()).rev().filter_map(example).take(EXAMPLES).collect();
        examples.sort_by_key(|&(row, _)| (row as u32).wrapping_mul(0x9e37_79b1));
        let mut vectors = space.source.select(examples.iter().map(|&(row, _)| row))?;
        normalise_rows(&mut vectors);
        let (mut weights, mut bias) = (vec![0.0; space.dimension()], 0.0);
        for step in STEPS {
            for (at, &(_, is_copied)) in examples.iter().enumerate() {
                let vector = row(&vectors, at);
                let error = step * (f32::from(is_copied) - sigmoid(dot(&weights, vector) + bias));
                add_scaled(&mut weights, 1.0, error, vector);
                bias += BIAS_STEP * error;
            }
        }
        Ok(Self { weights: weights.into(), bias: Json(bias) })
    }

    pub fn dimension(&self) -> usize {
        self.weights.len()
    }

    pub fn logit(&self, vector: &[f32]) -> f32 {
        dot(&self.weights, vector) + *self.bias
    }
}

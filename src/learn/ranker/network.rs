//! One of the ranker's neural networks: it takes an item's standardised features and gives a score. A softmax
//! over the scores of a list's items turns them into probabilities.
//!
//! There is one hidden layer. All of its units are rectified (ReLU) except the last, whose output weight
//! stays 1 in training. That unit makes the score a linear model plus a non-linear correction.

use serde::{Deserialize, Serialize};

use crate::linalg::sum_lanes;

/// The number of hidden units.
pub const UNITS: usize = 32;
/// The index of the unit that is not rectified.
pub const LINEAR_UNIT: usize = UNITS - 1;
/// Beside a row for each feature, a network has one of biases and one of output weights.
pub const EXTRA_ROWS: usize = 2;
/// The output is summed in this many partial sums, which fit one SIMD register.
const LANES: usize = 8;

/// One number for each hidden unit.
pub type UnitRow = [f32; UNITS];

/// A feature's index in [`Network::rows`], and its standardised value.
pub type Input = (u32, f32);

/// The weights of one network.
#[derive(Clone, Serialize, Deserialize)]
pub struct Network {
    /// Each feature's weights into the units, then the units' biases, then their output weights.
    pub rows: Vec<UnitRow>,
}

impl Network {
    #[inline(always)]
    pub fn bias_row(&self) -> usize {
        self.rows.len() - 2
    }

    #[inline(always)]
    pub fn output_row(&self) -> usize {
        self.rows.len() - 1
    }

    /// The hidden units' values for one item. A feature that is not among the `inputs` adds nothing.
    #[inline(always)]
    pub fn activations(&self, inputs: &[Input]) -> UnitRow {
        let mut units = self.rows[self.bias_row()];
        for &(row, value) in inputs {
            for (unit, weight) in units.iter_mut().zip(&self.rows[row as usize]) {
                *unit += weight * value;
            }
        }
        for unit in &mut units[..LINEAR_UNIT] {
            *unit = unit.max(0.0);
        }
        units
    }

    /// The item's score: the dot product of its [`Self::activations`] with the output weights.
    #[inline(always)]
    pub fn score(&self, activations: &UnitRow) -> f32 {
        let (activations, _) = activations.as_chunks::<LANES>();
        let (weights, _) = self.rows[self.output_row()].as_chunks::<LANES>();
        let mut sums = [0.0; LANES];
        for (activations, weights) in activations.iter().zip(weights) {
            for lane in 0..LANES {
                sums[lane] += activations[lane] * weights[lane];
            }
        }
        sum_lanes(sums)
    }
}

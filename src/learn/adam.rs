//! The running averages of the Adam optimiser (Kingma and Ba 2015).
//!
//! For each weight, Adam keeps a running mean of its gradient and one of its squared gradient, and lowers the
//! weight by the learning rate times `mean / √square`. The ranker and the network that maps word vectors into
//! the shared space both use these functions. Each takes the step in its own code: the ranker applies the
//! [`BiasCorrection`] to the averages, and the network applies it to its learning rate. One shared formula
//! would round differently, and so change the trained weights.

/// The share of the mean gradient that a step keeps, Adam's β₁.
const MEAN_DECAY: f32 = 0.9;
/// 1 − β₁. It is written out because the subtraction would round to another `f32`.
const MEAN_GAIN: f32 = 0.1;
/// The share of the mean squared gradient that a step keeps, Adam's β₂.
const SQUARE_DECAY: f32 = 0.99;
/// 1 − β₂, written out like [`MEAN_GAIN`].
const SQUARE_GAIN: f32 = 0.01;

/// The running mean of a weight's gradient, after one more `gradient`.
#[inline(always)]
pub fn next_mean(mean: f32, gradient: f32) -> f32 {
    MEAN_DECAY * mean + MEAN_GAIN * gradient
}

/// The running mean of a weight's squared gradient, after one more `gradient`.
#[inline(always)]
pub fn next_square(square: f32, gradient: f32) -> f32 {
    SQUARE_DECAY * square + SQUARE_GAIN * gradient * gradient
}

/// What to divide the two averages by. They start at zero, so they are too small in the first steps.
#[derive(Clone, Copy)]
pub struct BiasCorrection {
    pub mean: f32,
    pub square: f32,
}

impl BiasCorrection {
    /// Steps are counted from 1.
    pub fn at_step(step: i32) -> Self {
        Self { mean: 1.0 - MEAN_DECAY.powi(step), square: 1.0 - SQUARE_DECAY.powi(step) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corrected_averages_of_a_constant_gradient_are_that_gradient_and_its_square() {
        let mut mean = 0.0;
        let mut square = 0.0;
        for step in 1..=5 {
            mean = next_mean(mean, 3.0);
            square = next_square(square, 3.0);
            let correction = BiasCorrection::at_step(step);
            let corrected = [mean / correction.mean, square / correction.square];
            crate::testing::assert_close(&corrected, &[3.0, 9.0], 1e-3);
        }
    }
}

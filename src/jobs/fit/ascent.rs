//! Gradient ascent over one weight for each feature, which fits both the score weights (for expected BLEU)
//! and the confidence weights (for likelihood).
//!
//! The objectives are smooth and their gradients exact, so this is Rprop (Riedmiller and Braun 1993). Each
//! weight has a step size of its own, which grows while the weight's gradient keeps its sign and shrinks when
//! the sign flips. That needs no learning rate, and does not mind that the features have different scales.

use crate::scoring::{FEATURE_COUNT, WeightVector};

/// Every weight's step size at the start.
const FIRST_STEP: f32 = 0.01;
/// No step size grows beyond this.
const LONGEST_STEP: f32 = 0.5;
/// The factor on a step size when its gradient keeps its sign.
const GROWTH: f32 = 1.2;
/// The factor on a step size when its gradient's sign flips.
const SHRINKAGE: f32 = 0.5;

/// Starts with all weights at zero, and returns them after the given number of `steps` towards a higher
/// objective. `gradient` computes the objective's gradient at any weights.
pub fn ascend(steps: usize, gradient: &dyn Fn(&WeightVector) -> WeightVector) -> WeightVector {
    let mut weights = [0.0; FEATURE_COUNT];
    let mut step_sizes = [FIRST_STEP; FEATURE_COUNT];
    let mut last_slopes = [0.0; FEATURE_COUNT];
    for _ in 0..steps {
        for (index, mut slope) in gradient(&weights).into_iter().enumerate() {
            if slope * last_slopes[index] > 0.0 {
                step_sizes[index] = (step_sizes[index] * GROWTH).min(LONGEST_STEP);
            } else if slope * last_slopes[index] < 0.0 {
                // The last step went past the top, so this weight rests for one step. Recording a slope of
                // zero also keeps the next step from changing the step size again.
                step_sizes[index] *= SHRINKAGE;
                slope = 0.0;
            }
            if slope != 0.0 {
                weights[index] += step_sizes[index].copysign(slope);
            }
            last_slopes[index] = slope;
        }
    }
    weights
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_top_of_a_parabola_is_found_at_any_scale() {
        // Each weight has its own parabola, with the top at 0.1 · index and a steepness of (index + 1)³.
        let top = ascend(200, &|weights| {
            std::array::from_fn(|index| (index + 1).pow(3) as f32 * (0.1 * index as f32 - weights[index]))
        });
        assert!(top.iter().enumerate().all(|(index, weight)| (weight - 0.1 * index as f32).abs() < 1e-3));
    }
}

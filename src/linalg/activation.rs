//! The activation functions of the learners: sigmoid, tanh and softmax.
//!
//! The standard library's `exp` does not vectorise. So the functions that take many values use an
//! approximation of their own, which is good to about six digits.

use super::matrix::Matrix;
use super::simd::{ROUNDER, reduce, vectorised};

/// [`sigmoids`] clamps its input to ± this, beyond which the result hardly changes.
const SIGMOID_SATURATION: f32 = 15.0;
/// [`exp_non_positive`] clamps its input to at least this. Smaller results would lead to subnormal floats, on
/// which arithmetic is slow.
const MIN_EXPONENT: f32 = -50.0;

/// The logistic function, which turns log odds into a probability.
pub fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-value).exp())
}

/// Applies an approximate [`sigmoid`] to each value. Call it inside [`vectorised`], so that it gets SIMD
/// instructions.
#[inline(always)]
pub fn sigmoids<const N: usize>(mut values: [f32; N]) -> [f32; N] {
    for value in &mut values {
        // With decay = exp(−|x|), the sigmoid is 1 / (1 + decay), or decay / (1 + decay) for a negative x.
        let decay = exp_non_positive(-value.abs().min(SIGMOID_SATURATION));
        *value = if *value < 0.0 { decay } else { 1.0 } / (1.0 + decay);
    }
    values
}

/// Replaces each value of a matrix by its hyperbolic tangent.
pub fn tanh(matrix: &mut Matrix) {
    let values = matrix.as_slice_mut().expect("matrices are row-major");
    vectorised(
        #[inline(always)]
        || {
            for value in values {
                let decay = exp_non_positive(-2.0 * value.abs());
                *value = ((1.0 - decay) / (1.0 + decay)).copysign(*value);
            }
        },
    );
}

/// Turns scores into probabilities in place, and returns ln Σ exp(score). No probability is zero, since a
/// score counts as no further below the highest than [`MIN_EXPONENT`] allows.
pub fn softmax(scores: &mut [f32]) -> f32 {
    vectorised(
        #[inline(always)]
        || {
            let highest = reduce(scores, f32::MIN, |a, b| if a > b { a } else { b });
            for score in scores.iter_mut() {
                *score = exp_non_positive(*score - highest);
            }

            let sum = reduce(scores, 0.0, |a, b| a + b);
            let inverse_sum = 1.0 / sum;
            for score in scores.iter_mut() {
                *score *= inverse_sum;
            }
            highest + sum.ln()
        },
    )
}

/// Approximates eˣ for x ≤ 0. It writes eˣ = 2ⁿ·eʳ with an integer n and a remainder |r| ≤ ½ ln 2, and sums
/// the Taylor series of eʳ.
#[inline(always)]
fn exp_non_positive(x: f32) -> f32 {
    /// The exponent of an `f32` stands above this many bits.
    const MANTISSA_BITS: u32 = 23;

    let x = if x < MIN_EXPONENT { MIN_EXPONENT } else { x };
    // Adding `ROUNDER` rounds x / ln 2 to the integer n, and leaves n in the float's lowest bits.
    let n_in_low_bits = x * std::f32::consts::LOG2_E + ROUNDER;
    let r = x - (n_in_low_bits - ROUNDER) * std::f32::consts::LN_2;
    let series = 1.0
        + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0))))));
    // The shift moves n to the place of the exponent, and drops the bits of `ROUNDER`. Adding n to a float's
    // exponent multiplies the float by 2ⁿ.
    f32::from_bits(series.to_bits().wrapping_add(n_in_low_bits.to_bits() << MANTISSA_BITS))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn sigmoids_and_tanh_agree_with_the_standard_library() {
        let values = [-9.0, -0.5, 0.0, 0.25, 3.0];
        assert_close(&sigmoids(values), &values.map(sigmoid), 1e-6);

        let mut matrix = ndarray::arr2(&[values]);
        tanh(&mut matrix);
        assert_close(&matrix, &values.map(f32::tanh), 1e-6);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn softmax_agrees_with_double_precision(scores in prop::collection::vec(-20f32..20.0, 1..70)) {
            let sum: f64 = scores.iter().map(|&score| f64::from(score).exp()).sum();
            let mut shares = scores.clone();
            prop_assert!((f64::from(softmax(&mut shares)) - sum.ln()).abs() < 1e-5);
            for (&share, &score) in shares.iter().zip(&scores) {
                prop_assert!((f64::from(share) * sum / f64::from(score).exp() - 1.0).abs() < 2e-5);
            }
        }
    }
}

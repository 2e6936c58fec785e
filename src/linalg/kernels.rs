//! Loops over one vector, compiled for each instruction set and chosen at run time.
//!
//! Each keeps a fixed number of partial results, which lets the compiler vectorise it and makes
//! the answer the same on every processor.

use pulp::{Arch, Simd, WithSimd};

const LANES: usize = 16;

/// Runs `work`, and what is inlined into it, with the widest instructions at hand.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    struct Work<F>(F);
    impl<T, F: FnOnce() -> T> WithSimd for Work<F> {
        type Output = T;
        #[inline(always)]
        fn with_simd<S: Simd>(self, _: S) -> T {
            self.0()
        }
    }
    Arch::new().dispatch(Work(work))
}

pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    assert_eq!(left.len(), right.len());
    vectorised(
        #[inline(always)]
        || {
            let ((left, left_rest), (right, right_rest)) =
                (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
            let mut sums = [0.0; LANES];
            for (left, right) in left.iter().zip(right) {
                for lane in 0..LANES {
                    sums[lane] += left[lane] * right[lane];
                }
            }
            let rest: f32 = left_rest.iter().zip(right_rest).map(|(left, right)| left * right).sum();
            total(sums) + rest
        },
    )
}

/// Of a loop's partial sums, whose number is a power of two.
#[inline(always)]
pub fn total<const N: usize>(lanes: [f32; N]) -> f32 {
    // If the compiler sees how the lanes are joined, it spreads them over many narrow registers.
    let (mut lanes, mut half) = (std::hint::black_box(lanes), N / 2);
    while half > 0 {
        (0..half).for_each(|lane| lanes[lane] += lanes[lane + half]);
        half /= 2;
    }
    lanes[0]
}

/// `target ← keep · target + scale · other`.
pub fn add_scaled(target: &mut [f32], keep: f32, scale: f32, other: &[f32]) {
    vectorised(
        #[inline(always)]
        || target.iter_mut().zip(other).for_each(|(value, other)| *value = keep * *value + scale * other),
    );
}

/// Gives a vector unit length. A zero vector stays zero.
pub fn normalise(vector: &mut [f32]) {
    let length = dot(vector, vector).sqrt();
    if length > 0.0 {
        vector.iter_mut().for_each(|value| *value /= length);
    }
}

pub(super) fn largest_magnitude(values: &[f32]) -> f32 {
    reduce(values, 0.0, |largest, value| if largest > value.abs() { largest } else { value.abs() })
}

pub fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-value).exp())
}

/// [`dot`] for short vectors, where choosing instructions would cost more than it saves.
#[inline(always)]
pub fn dot_of<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    reduce(&std::array::from_fn::<_, N, _>(|at| left[at] * right[at]), 0.0, |a, b| a + b)
}

#[inline(always)]
pub fn sigmoids<const N: usize>(mut values: [f32; N]) -> [f32; N] {
    for value in &mut values {
        let decay = exp_non_positive(-value.abs().min(15.0));
        *value = if *value < 0.0 { decay } else { 1.0 } / (1.0 + decay);
    }
    values
}

pub fn tanh(matrix: &mut super::Matrix) {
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

/// Turns scores into probabilities in place, and returns ln Σ exp(score).
pub fn softmax(scores: &mut [f32]) -> f32 {
    vectorised(
        #[inline(always)]
        || {
            let highest = reduce(scores, f32::MIN, |a, b| if a > b { a } else { b });
            for score in scores.iter_mut() {
                *score = exp_non_positive(*score - highest);
            }
            let total = reduce(scores, 0.0, |a, b| a + b);
            let share = 1.0 / total;
            for score in scores.iter_mut() {
                *score *= share;
            }
            highest + total.ln()
        },
    )
}

#[inline(always)]
fn reduce(values: &[f32], start: f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for chunk in chunks {
        for lane in 0..LANES {
            lanes[lane] = join(lanes[lane], chunk[lane]);
        }
    }
    std::hint::black_box(lanes).iter().chain(rest).fold(start, |total, &value| join(total, value))
}

/// eˣ = 2ⁿ·eʳ with |r| ≤ ½ ln 2, and eʳ by its Taylor series. The library's `exp` does not vectorise.
#[inline(always)]
fn exp_non_positive(x: f32) -> f32 {
    // Below this, later products would be subnormal and slow.
    const FLOOR: f32 = -50.0;
    // Adding this rounds to a whole number, which then stands in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    let x = if x < FLOOR { FLOOR } else { x };
    let rounded = x * std::f32::consts::LOG2_E + ROUNDER;
    let r = x - (rounded - ROUNDER) * std::f32::consts::LN_2;
    let series = 1.0
        + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0))))));
    f32::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << 23))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn softmax_agrees_with_double_precision(scores in prop::collection::vec(-20f32..20.0, 1..70)) {
            let total: f64 = scores.iter().map(|&score| f64::from(score).exp()).sum();
            let mut shares = scores.clone();
            prop_assert!((f64::from(softmax(&mut shares)) - total.ln()).abs() < 1e-5);
            for (&share, &score) in shares.iter().zip(&scores) {
                prop_assert!((f64::from(share) * total / f64::from(score).exp() - 1.0).abs() < 2e-5);
            }
        }

        #[test]
        fn dot_agrees_with_a_plain_sum(pairs in prop::collection::vec((-1f32..1.0, -1f32..1.0), 0..70)) {
            let expected: f32 = pairs.iter().map(|(a, b)| a * b).sum();
            let (left, right): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
            prop_assert!((dot(&left, &right) - expected).abs() < 1e-5);
        }
    }
}

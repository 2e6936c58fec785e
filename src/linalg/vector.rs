//! Arithmetic on single vectors: dot products, weighted sums and lengths.
//!
//! The loops are shaped for SIMD, as `simd.rs` explains, and give the same result on every processor.
//! `vectorised` runs a closure with the best instruction set that it finds at run time. `reduce` folds a
//! slice in `LANES` partial results, and then joins those.

use super::simd::{LANES, reduce, sum_lanes, vectorised};

/// The dot product of two vectors, which must have the same length.
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    assert_eq!(left.len(), right.len());
    vectorised(
        #[inline(always)]
        || {
            let (left_chunks, left_rest) = left.as_chunks::<LANES>();
            let (right_chunks, right_rest) = right.as_chunks::<LANES>();
            let mut sums = [0.0; LANES];
            for (left, right) in left_chunks.iter().zip(right_chunks) {
                for lane in 0..LANES {
                    sums[lane] += left[lane] * right[lane];
                }
            }
            let rest: f32 = left_rest.iter().zip(right_rest).map(|(left, right)| left * right).sum();
            sum_lanes(sums) + rest
        },
    )
}

/// The dot product of two short arrays. Unlike [`dot`], it does not choose an instruction set at run time,
/// which would cost more than it saves.
#[inline(always)]
pub fn dot_of_arrays<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    let products: [f32; N] = std::array::from_fn(|index| left[index] * right[index]);
    reduce(&products, 0.0, |sum, product| sum + product)
}

/// Sets `vector` to `vector_weight · vector + other_weight · other`. Any values of `vector` beyond the length
/// of `other` stay as they are.
pub fn add_scaled(vector: &mut [f32], vector_weight: f32, other_weight: f32, other: &[f32]) {
    vectorised(
        #[inline(always)]
        || {
            for (value, other) in vector.iter_mut().zip(other) {
                *value = vector_weight * *value + other_weight * other;
            }
        },
    );
}

/// Gives a vector unit length. A zero vector stays zero.
pub fn normalise(vector: &mut [f32]) {
    let length = dot(vector, vector).sqrt();
    if length > 0.0 {
        for value in vector {
            *value /= length;
        }
    }
}

/// The largest absolute value in a vector, or 0 if it is empty.
pub fn largest_magnitude(values: &[f32]) -> f32 {
    reduce(values, 0.0, |largest, value| if largest > value.abs() { largest } else { value.abs() })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn dot_agrees_with_a_plain_sum(pairs in prop::collection::vec((-1f32..1.0, -1f32..1.0), 0..70)) {
            let expected: f32 = pairs.iter().map(|(a, b)| a * b).sum();
            let (left, right): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
            prop_assert!((dot(&left, &right) - expected).abs() < 1e-5);
        }
    }
}

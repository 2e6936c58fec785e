//! Arithmetic on vectors that are stored as 16-bit floats ("halves").
//!
//! Half precision is ample for vectors of about unit length, and it halves the size of a model. To *narrow*
//! is to convert from `f32` to `f16`, and to *widen* is the reverse. The functions here widen eight values at
//! a time as they compute, so products and sums need no `f32` copy of a stored vector.

use half::f16;
use half::slice::HalfFloatSliceExt;

use super::simd::{prefetch, sum_lanes};

/// One instruction widens this many values.
const LANES: usize = 8;
/// Rows that lie all over a large table are prefetched this many rows before they are used.
const PREFETCH_DISTANCE: usize = 4;

/// A function that widens eight values.
type WidenLanes = fn([f16; LANES]) -> [f32; LANES];

/// Converts `values` to half precision, into `halves`.
pub fn narrow(values: &[f32], halves: &mut [f16]) {
    halves.convert_from_f32_slice(values);
}

/// Converts `halves` to single precision, into `values`.
pub fn widen(halves: &[f16], values: &mut [f32]) {
    with_fastest_widening(
        #[inline(always)]
        |widen_lanes| update_from_halves(values, halves, widen_lanes, |value, widened| *value = widened),
    );
}

/// The dot product of `vector` with each of `rows`, which must be as long as it is.
pub fn dots(vector: &[f32], rows: &[&[f16]]) -> Vec<f32> {
    let (vector_chunks, vector_rest) = vector.as_chunks::<LANES>();
    let vector_rest = padded(vector_rest);
    let mut products = vec![0.0; rows.len()];
    with_fastest_widening(
        #[inline(always)]
        |widen_lanes| {
            for row in rows.iter().take(PREFETCH_DISTANCE) {
                prefetch_row(row);
            }
            for (index, (row, product)) in rows.iter().zip(&mut products).enumerate() {
                prefetch_row(rows.get(index + PREFETCH_DISTANCE).copied().unwrap_or_default());
                let (row_chunks, row_rest) = row.as_chunks::<LANES>();
                let mut sums = [0.0; LANES];
                let mut add_products = |values: &[f32; LANES], halves: [f16; LANES]| {
                    let widened = widen_lanes(halves);
                    (0..LANES).for_each(|lane| sums[lane] += values[lane] * widened[lane]);
                };
                for (values, halves) in vector_chunks.iter().zip(row_chunks) {
                    add_products(values, *halves);
                }
                add_products(&vector_rest, padded(row_rest));
                *product = sum_lanes(sums);
            }
        },
    );
    products
}

/// Adds each row to `sum`, times the weight that comes with it. The rows must be as long as `sum`.
pub fn add_rows<'a>(sum: &mut [f32], weighted_rows: impl Iterator<Item = (&'a [f16], f32)>) {
    with_fastest_widening(
        #[inline(always)]
        |widen_lanes| {
            for (row, weight) in weighted_rows {
                update_from_halves(sum, row, widen_lanes, |sum, widened| *sum += weight * widened);
            }
        },
    );
}

/// Calls `update` with each of `values` and the widened half at the same index.
#[inline(always)]
fn update_from_halves(
    values: &mut [f32],
    halves: &[f16],
    widen_lanes: WidenLanes,
    update: impl Fn(&mut f32, f32),
) {
    let (half_chunks, half_rest) = halves.as_chunks::<LANES>();
    let (value_chunks, value_rest) = values.as_chunks_mut::<LANES>();
    for (values, halves) in value_chunks.iter_mut().zip(half_chunks) {
        let widened = widen_lanes(*halves);
        (0..LANES).for_each(|lane| update(&mut values[lane], widened[lane]));
    }
    value_rest
        .iter_mut()
        .zip(widen_lanes(padded(half_rest)))
        .for_each(|(value, widened)| update(value, widened));
}

/// Fills up the last few values of a vector with zeros.
#[inline(always)]
fn padded<T: Copy + Default>(values: &[T]) -> [T; LANES] {
    std::array::from_fn(|lane| values.get(lane).copied().unwrap_or_default())
}

/// Runs `work`, and gives it a function that widens eight values. On an x86-64 processor with F16C that is
/// one instruction, inlined into `work`. The `half` crate would make a call for each use of that instruction,
/// which takes three times as long. Other processors widen each value by itself.
#[inline(always)]
fn with_fastest_widening(work: impl FnOnce(WidenLanes)) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    if is_x86_feature_detected!("avx") && is_x86_feature_detected!("f16c") {
        #[target_feature(enable = "f16c")]
        fn with_f16c(work: impl FnOnce(WidenLanes)) {
            work(|halves| bytemuck::cast(std::arch::x86_64::_mm256_cvtph_ps(bytemuck::cast(halves))));
        }
        // SAFETY: the instructions were just detected.
        return unsafe { with_f16c(work) };
    }
    work(|halves| halves.map(f16::to_f32));
}

#[inline(always)]
fn prefetch_row(row: &[f16]) {
    prefetch(bytemuck::cast_slice(row));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn every_finite_half_widens_to_its_value() {
        let halves: Vec<f16> = (1..=u16::MAX).map(f16::from_bits).filter(|half| half.is_finite()).collect();
        let mut values = vec![0.0; halves.len()];
        widen(&halves, &mut values);
        assert!(halves.iter().map(|half| half.to_f32_const()).eq(values));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn products_and_sums_of_whole_numbers_are_exact(pairs in prop::collection::vec((-9i8..9, -9i8..9), 0..40)) {
            let mut vector: Vec<f32> = pairs.iter().map(|&(a, _)| f32::from(a)).collect();
            let row: Vec<f16> = pairs.iter().map(|&(_, b)| f16::from(b)).collect();
            let product = pairs.iter().map(|&(a, b)| f32::from(a * b)).sum::<f32>();
            prop_assert_eq!(dots(&vector, &[&row[..]; 7]), [product; 7]);
            add_rows(&mut vector, [(&row[..], 2.0), (&row[..], 1.0)].into_iter());
            prop_assert!(pairs.iter().map(|&(a, b)| f32::from(a + 3 * b)).eq(vector));
        }
    }
}

//! Half precision is ample for vectors of about unit length, and halves a model.

use half::f16;
use half::slice::HalfFloatSliceExt;

const LANES: usize = 8;
/// Rows from all over a large table are asked of the memory so many before their turn.
const ROWS_AHEAD: usize = 4;

type Widen = fn([f16; LANES]) -> [f32; LANES];

pub fn narrow(values: &[f32], halves: &mut [f16]) {
    halves.convert_from_f32_slice(values);
}

pub fn widen(halves: &[f16], values: &mut [f32]) {
    widening(
        #[inline(always)]
        |widen| zip_widened(values, halves, widen, |value, wide| *value = wide),
    );
}

/// The dot product of `vector` with each of `rows`.
pub fn dots(vector: &[f32], rows: &[&[f16]]) -> Vec<f32> {
    let (wholes, rest) = vector.as_chunks::<LANES>();
    let (rest, mut dots) = (padded(rest), vec![0.0; rows.len()]);
    widening(
        #[inline(always)]
        |widen| {
            rows.iter().take(ROWS_AHEAD).for_each(|row| fetch(row));
            for (at, (row, dot)) in rows.iter().zip(&mut dots).enumerate() {
                fetch(rows.get(at + ROWS_AHEAD).unwrap_or(&&[][..]));
                let (halves, halves_left) = row.as_chunks::<LANES>();
                let mut sums = [0.0; LANES];
                let mut add = |values: &[f32; LANES], halves: [f16; LANES]| {
                    let wide = widen(halves);
                    (0..LANES).for_each(|lane| sums[lane] += values[lane] * wide[lane]);
                };
                for (values, halves) in wholes.iter().zip(halves) {
                    add(values, *halves);
                }
                add(&rest, padded(halves_left));
                *dot = super::total(sums);
            }
        },
    );
    dots
}

/// Adds each row to `sum`, times its weight.
pub fn add_rows<'a>(sum: &mut [f32], rows: impl Iterator<Item = (&'a [f16], f32)>) {
    widening(
        #[inline(always)]
        |widen| {
            for (row, weight) in rows {
                zip_widened(sum, row, widen, |sum, wide| *sum += weight * wide);
            }
        },
    );
}

#[inline(always)]
fn zip_widened(values: &mut [f32], halves: &[f16], widen: Widen, update: impl Fn(&mut f32, f32)) {
    let ((halves, halves_left), (values, values_left)) =
        (halves.as_chunks::<LANES>(), values.as_chunks_mut::<LANES>());
    for (values, halves) in values.iter_mut().zip(halves) {
        let wide = widen(*halves);
        (0..LANES).for_each(|lane| update(&mut values[lane], wide[lane]));
    }
    values_left.iter_mut().zip(widen(padded(halves_left))).for_each(|(value, wide)| update(value, wide));
}

#[inline(always)]
fn padded<T: Copy + Default>(values: &[T]) -> [T; LANES] {
    std::array::from_fn(|at| values.get(at).copied().unwrap_or_default())
}

/// Gives `work` the quickest way to widen. `half` would make a call for each eight values, which
/// takes three times as long.
#[inline(always)]
fn widening(work: impl FnOnce(Widen)) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    if is_x86_feature_detected!("avx") && is_x86_feature_detected!("f16c") {
        #[target_feature(enable = "f16c")]
        fn inlined(work: impl FnOnce(Widen)) {
            work(|halves| bytemuck::cast(std::arch::x86_64::_mm256_cvtph_ps(bytemuck::cast(halves))));
        }
        // SAFETY: the instructions were just detected.
        return unsafe { inlined(work) };
    }
    work(|halves| halves.map(f16::to_f32));
}

#[inline(always)]
fn fetch(row: &[f16]) {
    super::tiles::fetch(bytemuck::cast_slice(row));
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
            let (mut vector, row): (Vec<f32>, Vec<f16>) = pairs.iter().map(|&(a, b)| (f32::from(a), f16::from(b))).unzip();
            let product = pairs.iter().map(|&(a, b)| f32::from(a * b)).sum::<f32>();
            prop_assert_eq!(dots(&vector, &[&row[..]; 7]), [product; 7]);
            add_rows(&mut vector, [(&row[..], 2.0), (&row[..], 1.0)].into_iter());
            prop_assert!(pairs.iter().map(|&(a, b)| f32::from(a + 3 * b)).eq(vector));
        }
    }
}

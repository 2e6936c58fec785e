//! Quantises vectors to one byte for each dimension, and lays the bytes out for the search.
//!
//! A vector becomes small integers, its *codes*, and one float, its *scale*: each value is about its
//! code times the scale. Products of codes are four times as fast as those of floats. For unit
//! vectors of 300 dimensions, a dot product is off by about 0.001.
//!
//! The searched rows are stored in *panels* of 64 rows. A panel holds the first *group* of four codes
//! of each row, then the second group of each row, and so on, which is how the kernels in `tiles.rs`
//! read them. Model files store this layout, so it must not change.

use arrayvec::ArrayVec;
use half::f16;

use super::halves::widen;
use super::matrix::{self, Matrix};
use super::simd::ROUNDER;
use super::sketch::{ReadRow, Sketch, length_correction};
use super::tiles::{GROUP_SIZE, GROUPS_PER_RUN, PANEL_ROWS, RUN_LIMIT};
use super::vector::largest_magnitude;
use crate::parallel;

/// A row's codes stay within ± this. They take only 7 bits, so that the AVX2 kernel can sum a few products in
/// 16 bits.
const MAX_ROW_CODE: f32 = 63.0;
/// A query's codes stay within ± this.
const MAX_QUERY_CODE: f32 = 127.0;
/// This is added to each code of a row, because the instructions need one side unsigned.
pub const ROW_CODE_OFFSET: i32 = 64;
/// A zero vector gets this scale, to avoid a division by zero.
const MIN_SCALE: f32 = 1e-30;

/// The quantised rows that a search goes through, borrowed from memory or from a model file.
#[derive(Clone, Copy)]
pub struct Codes<'a> {
    /// The panels, one after another. The last one is padded to 64 rows.
    pub bytes: &'a [u8],
    /// The scale of each row. Its length is the number of rows that are searched, which may be fewer than
    /// `bytes` holds.
    pub scales: &'a [f32],
    /// The codes stand for this many leading dimensions of the vectors. In `bytes`, each row is padded to
    /// whole groups.
    pub dimensions: usize,
}

/// The owned form of [`Codes`], with the same fields.
pub struct OwnedCodes {
    pub bytes: Vec<u8>,
    pub scales: Vec<f32>,
    pub dimensions: usize,
}

impl OwnedCodes {
    /// Quantises the rows of a matrix. `sketch` decides how many of their leading dimensions are kept.
    pub fn of(vectors: &Matrix, sketch: Sketch) -> Self {
        let read_row = |row: usize, vector: &mut [f32]| vector.copy_from_slice(matrix::row(vectors, row));
        Self::new(vectors.nrows(), vectors.ncols(), sketch, &read_row)
    }

    /// Quantises half-precision vectors of `width` dimensions, which lie one after another.
    pub fn of_halves(halves: &[f16], width: usize, sketch: Sketch) -> Self {
        let read_row = |row: usize, vector: &mut [f32]| widen(&halves[row * width..][..width], vector);
        Self::new(halves.len() / width, width, sketch, &read_row)
    }

    fn new(rows: usize, width: usize, sketch: Sketch, read_row: ReadRow<'_>) -> Self {
        Self::of_leading(rows, width, sketch.dimensions(rows, width, read_row), read_row)
    }

    /// Quantises the first `dimensions` of vectors with `width` dimensions.
    pub fn of_leading(rows: usize, width: usize, dimensions: usize, read_row: ReadRow<'_>) -> Self {
        let mut bytes = vec![0; byte_count(rows, dimensions)];
        let mut scales = vec![0.0; rows];

        let panels = bytes.chunks_mut(byte_count(PANEL_ROWS, dimensions)).zip(scales.chunks_mut(PANEL_ROWS));
        parallel::for_each(panels.enumerate(), |(panel, (bytes, scales))| {
            let mut vector = vec![0.0; width];
            let mut codes = vec![0; dimensions.next_multiple_of(GROUP_SIZE)];
            for (row, scale) in scales.iter_mut().enumerate() {
                read_row(panel * PANEL_ROWS + row, &mut vector);
                // The correction stretches the kept dimensions to the length of the whole vector. Otherwise a
                // word whose meaning lies in the later dimensions would be near nothing.
                *scale =
                    encode_row(&vector[..dimensions], &mut codes) * length_correction(&vector, dimensions);

                let slots = bytes.as_chunks_mut::<GROUP_SIZE>().0[row..].iter_mut().step_by(PANEL_ROWS);
                for (slot, group) in slots.zip(codes.as_chunks::<GROUP_SIZE>().0) {
                    *slot = group.map(|code| (code + ROW_CODE_OFFSET as i8) as u8);
                }
            }
        });
        Self { bytes, scales, dimensions }
    }

    pub fn view(&self) -> Codes<'_> {
        Codes { bytes: &self.bytes, scales: &self.scales, dimensions: self.dimensions }
    }
}

impl Codes<'_> {
    /// Works out [`Codes::dimensions`] from the size of stored codes, for `rows` vectors of `width`
    /// dimensions. The size shows only whole groups, so this gives the most dimensions that fit them and
    /// `width`. It is `None` if no number of dimensions gives that size.
    pub fn dimensions_in(bytes: usize, rows: usize, width: usize) -> Option<usize> {
        let dimensions = bytes.checked_div(rows.next_multiple_of(PANEL_ROWS))?.min(width);
        (dimensions > 0 && bytes == byte_count(rows, dimensions)).then_some(dimensions)
    }
}

/// The size of the panels for this many rows and dimensions, with their padding.
fn byte_count(rows: usize, dimensions: usize) -> usize {
    rows.next_multiple_of(PANEL_ROWS) * dimensions.next_multiple_of(GROUP_SIZE)
}

/// A copy of [`Codes`] in which each row's codes lie together, so that rows are quick to pick.
/// In a panel, each group of a row lies in another cache line.
pub struct RowMajorCodes {
    groups: Vec<[u8; GROUP_SIZE]>,
    scales: Vec<f32>,
    dimensions: usize,
}

impl RowMajorCodes {
    pub fn new(codes: Codes<'_>) -> Self {
        let groups_per_row = codes.dimensions.div_ceil(GROUP_SIZE);
        let panel_groups = codes.bytes.as_chunks::<GROUP_SIZE>().0;
        let mut groups = Vec::with_capacity(codes.scales.len() * groups_per_row);
        for row in 0..codes.scales.len() {
            let first_group = row / PANEL_ROWS * PANEL_ROWS * groups_per_row + row % PANEL_ROWS;
            groups.extend(panel_groups[first_group..].iter().step_by(PANEL_ROWS).take(groups_per_row));
        }
        Self { groups, scales: codes.scales.to_vec(), dimensions: codes.dimensions }
    }

    /// Lays the given rows out in new panels, in the given order.
    pub fn select(&self, rows: impl ExactSizeIterator<Item = usize>) -> OwnedCodes {
        let groups_per_row = self.dimensions.div_ceil(GROUP_SIZE);
        let mut groups = vec![[0; GROUP_SIZE]; rows.len().next_multiple_of(PANEL_ROWS) * groups_per_row];
        let mut scales = Vec::with_capacity(rows.len());
        for (new_row, row) in rows.enumerate() {
            let panel_start = new_row / PANEL_ROWS * PANEL_ROWS * groups_per_row;
            let panel = groups[panel_start..].as_chunks_mut::<PANEL_ROWS>().0;
            let row_groups = &self.groups[row * groups_per_row..][..groups_per_row];
            for (panel_group, group) in panel.iter_mut().zip(row_groups) {
                panel_group[new_row % PANEL_ROWS] = *group;
            }
            scales.push(self.scales[row]);
        }
        OwnedCodes { bytes: groups.into_flattened(), scales, dimensions: self.dimensions }
    }
}

/// Quantises a row into `codes`, still without the offset, and returns its scale.
fn encode_row(vector: &[f32], codes: &mut [i8]) -> f32 {
    encode(vector, largest_magnitude(vector) / MAX_ROW_CODE, codes)
}

/// Quantises a query into `codes`, and returns its scale. The codes are as fine as a byte allows, unless one
/// of the AVX2 kernel's 16-bit sums could then overflow. That kernel takes a *run* of [`GROUPS_PER_RUN`]
/// groups at a time, and makes two sums: over the first two values of each group, and over the last two. The
/// query's positive codes in such a sum may add up to at most [`RUN_LIMIT`], and so may the magnitudes of its
/// negative ones.
pub fn encode_query(vector: &[f32], codes: &mut [i8]) -> f32 {
    let (groups, spare_values) = vector.as_chunks::<GROUP_SIZE>();
    let (runs, spare_groups) = groups.as_chunks::<GROUPS_PER_RUN>();
    let mut last_run: ArrayVec<_, GROUPS_PER_RUN> = spare_groups.iter().copied().collect();
    last_run.push(std::array::from_fn(|index| spare_values.get(index).copied().unwrap_or(0.0)));
    let largest_sum = runs.iter().map(|run| largest_run_sum(run)).fold(largest_run_sum(&last_run), f32::max);

    // Rounding can raise each code's magnitude by 0.5, and a sum has two values from each group. So leave
    // room for 1 per group.
    let max_sum = f32::from(RUN_LIMIT) - GROUPS_PER_RUN as f32;
    let scale = (largest_magnitude(vector) / MAX_QUERY_CODE).max(largest_sum / max_sum);
    encode(vector, scale, codes)
}

/// The most that values of one sign add up to in either of a run's two sums (see [`GROUPS_PER_RUN`]).
#[inline]
fn largest_run_sum(run: &[[f32; GROUP_SIZE]]) -> f32 {
    let mut positive = [0.0; GROUP_SIZE];
    let mut negative = [0.0; GROUP_SIZE];
    for group in run {
        for index in 0..GROUP_SIZE {
            positive[index] += if group[index] > 0.0 { group[index] } else { 0.0 };
            negative[index] -= if group[index] < 0.0 { group[index] } else { 0.0 };
        }
    }
    let larger_pair = |[a, b, c, d]: [f32; GROUP_SIZE]| f32::max(a + b, c + d);
    larger_pair(positive).max(larger_pair(negative))
}

/// Divides each value by `scale` and rounds it to a code. Returns the scale used, which is never zero.
fn encode(vector: &[f32], scale: f32, codes: &mut [i8]) -> f32 {
    let scale = scale.max(MIN_SCALE);
    let inverse_scale = 1.0 / scale;
    for (code, value) in codes.iter_mut().zip(vector) {
        // Adding `ROUNDER` rounds the value, and leaves the integer in the float's lowest bits.
        *code = (value * inverse_scale + ROUNDER).to_bits() as i8;
    }
    scale
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_matrix;

    #[test]
    fn a_panel_holds_the_first_group_of_every_row_and_then_the_second() {
        let vectors = ndarray::array![[63.0, -63.0, 0.0, 1.4, 5.0], [2.0, 4.0, 6.0, 8.0, 126.0]];
        let codes = OwnedCodes::of(&vectors, Sketch::Whole);
        // A scale is the row's largest magnitude divided by 63, and a byte is the rounded value / scale + 64.
        assert_eq!(codes.scales, [1.0, 2.0]);
        assert_eq!(codes.bytes[..8], [127, 1, 64, 65, 65, 66, 67, 68]);
        // The second groups follow 64 rows of 4 bytes. Each has the fifth value, and three zeros as padding.
        assert_eq!(codes.bytes[256..264], [69, 64, 64, 64, 127, 64, 64, 64]);
        assert_eq!(Codes::dimensions_in(codes.bytes.len(), 2, 5), Some(5));
    }

    #[test]
    fn selecting_codes_equals_encoding_the_selected_rows() {
        let vectors = random_matrix(200, 10, 1);
        let rows: Vec<usize> = (0..200).rev().step_by(2).collect();
        let codes = OwnedCodes::of(&vectors, Sketch::Whole);
        let selected = RowMajorCodes::new(codes.view()).select(rows.iter().copied());
        let expected = OwnedCodes::of(&matrix::select(&vectors, &rows), Sketch::Whole);
        assert_eq!(selected.bytes, expected.bytes);
        assert_eq!(selected.scales, expected.scales);
    }
}

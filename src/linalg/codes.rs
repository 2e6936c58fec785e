//! Vectors as small whole numbers, whose products are four times as fast as those of floats.
//! For unit vectors of 300 dimensions, a product is off by about 0.001.

use rayon::prelude::*;

use super::kernels::largest_magnitude;
use super::sketch::{Sketch, stretch};
use super::tiles::{GROUP, PANEL_ROWS, RUN, RUN_LIMIT};

/// Candidates take 7 bits and queries at most 8, so that products can be summed in 16 bits.
const CANDIDATE_RANGE: f32 = 63.0;
const QUERY_RANGE: f32 = 127.0;
/// The instructions need one side unsigned.
pub(super) const CANDIDATE_OFFSET: i32 = 64;

/// Candidates in panels of 64 rows. A panel holds the first four values of each row, then the
/// next four, and so on. Model files store this layout.
#[derive(Clone, Copy)]
pub struct Codes<'a> {
    pub bytes: &'a [u8],
    /// What one step of each row's values is worth.
    pub scales: &'a [f32],
    /// How many leading dimensions of the vectors they stand for.
    pub dimensions: usize,
}

pub struct OwnedCodes {
    pub bytes: Vec<u8>,
    pub scales: Vec<f32>,
    pub dimensions: usize,
}

impl OwnedCodes {
    /// `read` puts a row's values in the buffer that it is given.
    fn new(rows: usize, width: usize, sketch: Sketch, read: impl Fn(usize, &mut [f32]) + Sync) -> Self {
        let dimensions = sketch.dimensions(rows, width, &read);
        let (mut bytes, mut scales) = (vec![0; Codes::byte_count(rows, dimensions)], vec![0.0; rows]);
        let panels =
            bytes.par_chunks_mut(Codes::byte_count(1, dimensions)).zip(scales.par_chunks_mut(PANEL_ROWS));
        panels.enumerate().for_each(|(panel, (bytes, scales))| {
            let mut values = vec![0.0; width];
            let mut codes = vec![0; dimensions.next_multiple_of(GROUP)];
            for (row, scale) in scales.iter_mut().enumerate() {
                read(panel * PANEL_ROWS + row, &mut values);
                let leading = &values[..dimensions];
                *scale = encode(leading, largest_magnitude(leading) / CANDIDATE_RANGE, &mut codes)
                    * stretch(&values, dimensions);
                let slots = bytes.as_chunks_mut::<GROUP>().0[row..].iter_mut().step_by(PANEL_ROWS);
                for (slot, group) in slots.zip(codes.as_chunks::<GROUP>().0) {
                    *slot = group.map(|code| (code + CANDIDATE_OFFSET as i8) as u8);
                }
            }
        });
        Self { bytes, scales, dimensions }
    }

    pub fn of(matrix: &super::Matrix, sketch: Sketch) -> Self {
        Self::new(matrix.nrows(), matrix.ncols(), sketch, |row, values| {
            values.copy_from_slice(super::row(matrix, row))
        })
    }

    pub fn of_halves(halves: &[half::f16], width: usize, sketch: Sketch) -> Self {
        Self::new(halves.len() / width, width, sketch, |row, values| {
            super::widen(&halves[row * width..][..width], values)
        })
    }

    pub fn view(&self) -> Codes<'_> {
        Codes { bytes: &self.bytes, scales: &self.scales, dimensions: self.dimensions }
    }
}

impl Codes<'_> {
    fn byte_count(rows: usize, dimension: usize) -> usize {
        rows.next_multiple_of(PANEL_ROWS) * dimension.next_multiple_of(GROUP)
    }

    /// How many of `width` dimensions so many bytes hold for `rows`; `None` if they fit no number.
    pub fn dimensions_in(bytes: usize, rows: usize, width: usize) -> Option<usize> {
        let dimensions = bytes.checked_div(rows.next_multiple_of(PANEL_ROWS))?.min(width);
        (dimensions > 0 && bytes == Self::byte_count(rows, dimensions)).then_some(dimensions)
    }

    /// In a panel, each group of a row lies in another cache line, which makes picking rows slow.
    pub(super) fn by_rows(self) -> RowCodes {
        let width = self.dimensions.div_ceil(GROUP);
        let of_row =
            |row| self.bytes.as_chunks().0[start_of(row, width)..].iter().step_by(PANEL_ROWS).take(width);
        RowCodes {
            groups: (0..self.scales.len()).flat_map(of_row).copied().collect(),
            scales: self.scales.to_vec(),
            dimensions: self.dimensions,
        }
    }
}

pub(super) struct RowCodes {
    groups: Vec<[u8; GROUP]>,
    dimensions: usize,
    scales: Vec<f32>,
}

impl RowCodes {
    pub fn select(&self, rows: impl ExactSizeIterator<Item = usize>) -> OwnedCodes {
        let width = self.dimensions.div_ceil(GROUP);
        let (mut groups, mut scales) =
            (vec![[0; GROUP]; rows.len().next_multiple_of(PANEL_ROWS) * width], Vec::new());
        for (at, row) in rows.enumerate() {
            let lines = groups[start_of(at, width) - at % PANEL_ROWS..].as_chunks_mut::<PANEL_ROWS>().0;
            for (line, group) in lines.iter_mut().zip(&self.groups[row * width..][..width]) {
                line[at % PANEL_ROWS] = *group;
            }
            scales.push(self.scales[row]);
        }
        OwnedCodes { bytes: groups.into_flattened(), scales, dimensions: self.dimensions }
    }
}

/// Where a row's first group is, among rows of `width` groups.
fn start_of(row: usize, width: usize) -> usize {
    row / PANEL_ROWS * PANEL_ROWS * width + row % PANEL_ROWS
}

pub(super) fn encode_query(values: &[f32], codes: &mut [i8]) -> f32 {
    let heaviest_of_run = |run: &[[f32; GROUP]]| {
        let (mut positive, mut negative) = ([0.0; GROUP], [0.0; GROUP]);
        for group in run {
            for at in 0..GROUP {
                positive[at] += if group[at] > 0.0 { group[at] } else { 0.0 };
                negative[at] -= if group[at] < 0.0 { group[at] } else { 0.0 };
            }
        }
        let pairs = |[a, b, c, d]: [f32; GROUP]| f32::max(a + b, c + d);
        pairs(positive).max(pairs(negative))
    };
    let (groups, rest) = values.as_chunks::<GROUP>();
    let (runs, last) = groups.as_chunks::<RUN>();
    let rest = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0.0));
    let last: arrayvec::ArrayVec<_, RUN> = last.iter().copied().chain([rest]).collect();
    let heaviest = runs.iter().map(|run| heaviest_of_run(run)).fold(heaviest_of_run(&last), f32::max);
    // Rounding adds up to a half to each of a sum's values.
    let room = f32::from(RUN_LIMIT) - RUN as f32;
    encode(values, (largest_magnitude(values) / QUERY_RANGE).max(heaviest / room), codes)
}

/// Returns what one step is worth: `scale`, unless that is zero.
fn encode(values: &[f32], scale: f32, codes: &mut [i8]) -> f32 {
    // Adding this rounds to a whole number, which then stands in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    let scale = scale.max(1e-30);
    let steps = 1.0 / scale;
    codes.iter_mut().zip(values).for_each(|(code, value)| *code = (value * steps + ROUNDER).to_bits() as i8);
    scale
}

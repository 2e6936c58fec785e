//! Vectors as small whole numbers, whose products are four times as fast as those of floats.
//! For unit vectors of 300 dimensions, a product is off by about 0.001.

use rayon::prelude::*;

use super::kernels::largest_magnitude;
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
}

pub struct OwnedCodes {
    pub bytes: Vec<u8>,
    pub scales: Vec<f32>,
}

impl OwnedCodes {
    /// `read` puts a row's values in the buffer that it is given.
    pub fn new(rows: usize, dimension: usize, read: impl Fn(usize, &mut [f32]) + Sync) -> Self {
        let (mut bytes, mut scales) = (vec![0; Codes::byte_count(rows, dimension)], vec![0.0; rows]);
        let panels =
            bytes.par_chunks_mut(Codes::byte_count(1, dimension)).zip(scales.par_chunks_mut(PANEL_ROWS));
        panels.enumerate().for_each(|(panel, (bytes, scales))| {
            let mut values = vec![0.0; dimension];
            let mut codes = vec![0; dimension.next_multiple_of(GROUP)];
            for (row, scale) in scales.iter_mut().enumerate() {
                read(panel * PANEL_ROWS + row, &mut values);
                *scale = encode(&values, largest_magnitude(&values) / CANDIDATE_RANGE, &mut codes);
                let slots = bytes.as_chunks_mut::<GROUP>().0[row..].iter_mut().step_by(PANEL_ROWS);
                for (slot, group) in slots.zip(codes.as_chunks::<GROUP>().0) {
                    *slot = group.map(|code| (code + CANDIDATE_OFFSET as i8) as u8);
                }
            }
        });
        Self { bytes, scales }
    }

    pub fn of(matrix: &super::Matrix) -> Self {
        Self::new(matrix.nrows(), matrix.ncols(), |row, values| {
            values.copy_from_slice(super::row(matrix, row))
        })
    }

    pub fn view(&self) -> Codes<'_> {
        Codes { bytes: &self.bytes, scales: &self.scales }
    }
}

impl Codes<'_> {
    pub fn byte_count(rows: usize, dimension: usize) -> usize {
        rows.next_multiple_of(PANEL_ROWS) * dimension.next_multiple_of(GROUP)
    }

    pub(super) fn select(self, rows: impl ExactSizeIterator<Item = usize>) -> OwnedCodes {
        let panel = self.bytes.len() / self.scales.len().div_ceil(PANEL_ROWS) / GROUP;
        let start = |row: usize| row / PANEL_ROWS * panel + row % PANEL_ROWS;
        let (mut groups, mut scales) =
            (vec![[0; GROUP]; rows.len().div_ceil(PANEL_ROWS) * panel], Vec::new());
        for (at, row) in rows.enumerate() {
            let (from, to) = (&self.bytes.as_chunks().0[start(row)..], &mut groups[start(at)..]);
            (0..panel).step_by(PANEL_ROWS).for_each(|group| to[group] = from[group]);
            scales.push(self.scales[row]);
        }
        OwnedCodes { bytes: groups.into_flattened(), scales }
    }
}

pub(super) fn encode_query(values: &[f32], codes: &mut [i8]) -> f32 {
    let heaviest_of_run = |run: &[f32]| {
        let (mut positive, mut negative) = ([0.0; 2], [0.0; 2]);
        for (at, value) in run.iter().enumerate() {
            positive[at / 2 % 2] += value.max(0.0);
            negative[at / 2 % 2] -= value.min(0.0);
        }
        positive.into_iter().chain(negative).fold(0.0, f32::max)
    };
    let heaviest = values.chunks(RUN * GROUP).map(heaviest_of_run).fold(0.0, f32::max);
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

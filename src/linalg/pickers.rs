//! Keeps a query's best rows while a search goes through the panels of 64 rows.
//!
//! A search makes far too many scores to store. So each query has a [`Picker`], which is offered one
//! panel's scores at a time. [`ExactPicker`] never loses one of the best `k` rows. [`BinnedPicker`]
//! is faster, and loses a few.

use super::hit::{Hit, HitKey};
use super::tiles::PANEL_ROWS;

/// A [`BinnedPicker`] has at least this many bins for each hit that is wanted.
const BINS_PER_HIT: usize = 4;

/// Collects the best rows for one query.
pub trait Picker: Send {
    /// Makes a picker for the best `k` rows, where `k` is at least 1. Every panel's index will be below
    /// `panel_count`.
    fn new(k: usize, panel_count: usize) -> Self;

    /// Considers the scores of the rows in the panel with this index. Higher is better. The empty rows that
    /// pad the last panel have the score `f32::MIN`.
    fn offer(&mut self, panel: usize, scores: &[f32; PANEL_ROWS]);

    /// Adds the kept hits to `keys`, in no order. There may be more than `k` of them. A [`HitKey`] is a hit
    /// packed into an integer, which is smaller for a better hit.
    fn append_keys(&self, keys: &mut Vec<HitKey>);
}

/// Collects every hit above a threshold. Whenever it has `2 k` or more, it keeps the best `k` and raises the
/// threshold.
pub struct ExactPicker {
    keys: Vec<HitKey>,
    k: usize,
    /// The score of the `k`th best hit when the hits were last cut back.
    threshold: f32,
}

impl Picker for ExactPicker {
    fn new(k: usize, _panel_count: usize) -> Self {
        Self { keys: Vec::with_capacity(2 * k + PANEL_ROWS), k, threshold: f32::MIN }
    }

    #[inline(always)]
    fn offer(&mut self, panel: usize, scores: &[f32; PANEL_ROWS]) {
        // Most panels have no score above the threshold. Testing for that is quicker than listing the rows
        // above it. Unlike `any`, this fold has no branch, so it vectorises.
        if !scores.iter().fold(false, |is_any, &score| is_any | (score > self.threshold)) {
            return;
        }

        let mut rows_above = 0_u64;
        for (row, &score) in scores.iter().enumerate() {
            rows_above |= u64::from(score > self.threshold) << row;
        }
        while rows_above != 0 {
            let row = rows_above.trailing_zeros() as usize;
            self.keys.push(Hit { row: panel * PANEL_ROWS + row, score: scores[row] }.key());
            rows_above &= rows_above - 1;
        }

        if self.keys.len() >= 2 * self.k {
            let (_, kth_best, _) = self.keys.select_nth_unstable(self.k - 1);
            self.threshold = Hit::from_key(*kth_best).score;
            self.keys.truncate(self.k);
        }
    }

    fn append_keys(&self, keys: &mut Vec<HitKey>) {
        keys.extend_from_slice(&self.keys);
    }
}

/// Deals the rows out into bins and keeps the best of each, which needs no branch in the loop (Chern et al.
/// 2022, "TPU-KNN").
///
/// A hit is lost if a better one falls into its bin. That never happens to the best hit, and to the `k`th at
/// most about one time in five.
pub struct BinnedPicker {
    /// The best score in each bin. Panels take turns at the sets of 64 bins, and a row's place in its panel
    /// picks its bin in the set. The lowest bits of a score are overwritten with its panel's index, so that
    /// the row can be recovered from the score and the bin. That changes the score only slightly.
    bin_sets: Vec<[f32; PANEL_ROWS]>,
    /// The bits of a score that hold the panel's index.
    panel_mask: u32,
}

impl Picker for BinnedPicker {
    fn new(k: usize, panel_count: usize) -> Self {
        let set_count = (BINS_PER_HIT * k).div_ceil(PANEL_ROWS).next_power_of_two();
        Self {
            bin_sets: vec![[f32::MIN; PANEL_ROWS]; set_count],
            panel_mask: panel_count.next_power_of_two() as u32 - 1,
        }
    }

    #[inline(always)]
    fn offer(&mut self, panel: usize, scores: &[f32; PANEL_ROWS]) {
        // The number of sets is a power of two, so this is the remainder of a division by it.
        let set = panel & (self.bin_sets.len() - 1);
        for (best, score) in self.bin_sets[set].iter_mut().zip(scores) {
            let marked = f32::from_bits(score.to_bits() & !self.panel_mask | panel as u32);
            *best = if marked > *best { marked } else { *best };
        }
    }

    fn append_keys(&self, keys: &mut Vec<HitKey>) {
        for (bin, &score) in self.bin_sets.as_flattened().iter().enumerate() {
            // An empty bin holds `f32::MIN`. A bin that has seen only padding has a panel's index in the
            // lowest bits of that number, so a test for equality would not do.
            let is_filled = score > f32::MIN / 2.0;
            if is_filled {
                let panel = (score.to_bits() & self.panel_mask) as usize;
                keys.push(Hit { row: panel * PANEL_ROWS + bin % PANEL_ROWS, score }.key());
            }
        }
    }
}

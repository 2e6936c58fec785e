//! The best-scoring rows for each query, picked as the products are made.

use std::cmp::Ordering;
use std::ops::Range;

use rayon::prelude::*;

use super::codes::{CANDIDATE_OFFSET, Codes, encode_query};
use super::kernels::vectorised;
use super::tiles::{GROUP, PANEL_ROWS, PanelGroup, QueryGroup, TILE_QUERIES, kernels};
use super::{Matrix, row};

/// This many queries stay in the second-level cache while each panel passes through the first.
const QUERIES_PER_TASK: usize = 64 * TILE_QUERIES;
/// With few queries the candidates are shared out too, so that one query uses several threads.
const PANELS_PER_TASK: usize = 256;
const QUERIES_WORTH_ALIGNING: usize = 4 * TILE_QUERIES;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub row: usize,
    pub score: f32,
}

impl Hit {
    /// Best first; among equals, the earlier row.
    pub fn order(&self, other: &Self) -> Ordering {
        other.score.total_cmp(&self.score).then(self.row.cmp(&other.row))
    }
}

/// For each query, the `k` rows with the highest `query · candidate + bias`, best first.
/// The scores are those of the codes: a caller who needs exact ones asks for more, and rescores.
pub fn nearest(queries: &Matrix, candidates: Codes<'_>, bias: &[f32], k: usize) -> Vec<Vec<Hit>> {
    let k = k.clamp(1, candidates.scales.len().max(1));
    let panels = candidates.scales.len().div_ceil(PANEL_ROWS);
    let panels_per_task = if queries.nrows() > QUERIES_PER_TASK { panels.max(1) } else { PANELS_PER_TASK };
    let search = |first: usize| {
        let batch = Batch::new(queries, first..queries.nrows().min(first + QUERIES_PER_TASK));
        let starts = (0..panels).into_par_iter().step_by(panels_per_task);
        let parts: Vec<_> = starts
            .map(|start| batch.search(candidates, start..panels.min(start + panels_per_task), bias, k))
            .collect();
        let joined = |query: usize| {
            let mut keys: Vec<Key> = parts.iter().flat_map(|part| &part[query].keys).copied().collect();
            keys.sort_unstable();
            keys.iter().take(k).map(|key| key.hit()).collect()
        };
        (0..batch.scales.len()).map(joined).collect::<Vec<_>>()
    };
    (0..queries.nrows()).into_par_iter().step_by(QUERIES_PER_TASK).flat_map_iter(search).collect()
}

/// Queries as codes, a tile after another.
struct Batch {
    groups: Vec<QueryGroup>,
    groups_per_tile: usize,
    scales: Vec<f32>,
    /// What the candidates' offset adds to each query's sums.
    excess: Vec<i32>,
}

impl Batch {
    fn new(queries: &Matrix, rows: Range<usize>) -> Self {
        let groups_per_tile = queries.ncols().div_ceil(GROUP);
        let groups = vec![QueryGroup::default(); rows.len().div_ceil(TILE_QUERIES) * groups_per_tile];
        let mut batch = Self { groups, groups_per_tile, scales: Vec::new(), excess: Vec::new() };
        let mut codes = vec![0; groups_per_tile * GROUP];
        for (at, query) in rows.enumerate() {
            batch.scales.push(encode_query(row(queries, query), &mut codes));
            batch.excess.push(CANDIDATE_OFFSET * codes.iter().map(|&code| i32::from(code)).sum::<i32>());
            let tile = &mut batch.groups[at / TILE_QUERIES * groups_per_tile..];
            tile.iter_mut()
                .zip(codes.as_chunks().0)
                .for_each(|(slots, group)| slots[at % TILE_QUERIES] = *group);
        }
        batch
    }

    fn search(&self, candidates: Codes<'_>, panels: Range<usize>, bias: &[f32], k: usize) -> Vec<Best> {
        let kernel = kernels()[0];
        let groups: &[PanelGroup] = bytemuck::cast_slice(candidates.bytes);
        let mut best = vec![Best { keys: Vec::new(), k, floor: f32::NEG_INFINITY }; self.scales.len()];
        let mut sums = [[0; PANEL_ROWS]; TILE_QUERIES];
        // In a model file, panels lie anywhere, and a load from two cache lines costs double.
        let mut lines = vec![AlignedGroup([[0; GROUP]; PANEL_ROWS]); self.groups_per_tile];
        let aligned: &mut [PanelGroup] = bytemuck::cast_slice_mut(&mut lines);
        vectorised(
            #[inline(always)]
            || {
                for panel in panels {
                    let first_row = panel * PANEL_ROWS;
                    // The last panel's empty rows can never win.
                    let (scales, bias) = (
                        padded(&candidates.scales[first_row..], 0.0),
                        padded(&bias[first_row..], f32::NEG_INFINITY),
                    );
                    let mut ahead = groups[panel * self.groups_per_tile..].chunks(self.groups_per_tile);
                    let (mut values, mut next) = (ahead.next().unwrap_or_default(), ahead.next());
                    if best.len() > QUERIES_WORTH_ALIGNING {
                        aligned.copy_from_slice(values);
                        values = aligned;
                    }
                    for (tile, queries) in self.groups.chunks_exact(self.groups_per_tile).enumerate() {
                        kernel(queries, [values, next.take().unwrap_or_default()], &mut sums);
                        for (query, sums) in (tile * TILE_QUERIES..best.len()).zip(&sums) {
                            let (excess, scale) = (self.excess[query], self.scales[query]);
                            let mut scores = [0.0; PANEL_ROWS];
                            for at in 0..PANEL_ROWS {
                                scores[at] =
                                    sums[at].wrapping_sub(excess) as f32 * scale * scales[at] + bias[at];
                            }
                            best[query].offer(first_row, &scores);
                        }
                    }
                }
            },
        );
        best
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct AlignedGroup(PanelGroup);

fn padded(values: &[f32], filler: f32) -> [f32; PANEL_ROWS] {
    std::array::from_fn(|at| values.get(at).copied().unwrap_or(filler))
}

/// A hit as one number that sorts as [`Hit::order`] does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key(u64);

impl Key {
    fn new(row: usize, score: f32) -> Self {
        Self(u64::from(Self::flip(score.to_bits())) << 32 | row as u64)
    }

    fn hit(self) -> Hit {
        Hit { row: self.0 as u32 as usize, score: f32::from_bits(Self::flip((self.0 >> 32) as u32)) }
    }

    /// Negative floats already count up as they fall; positive ones must be made to.
    fn flip(bits: u32) -> u32 {
        if bits >> 31 == 0 { bits ^ (u32::MAX >> 1) } else { bits }
    }
}

/// Holds the best `k` hits so far, and about as many again that await the next cut.
#[derive(Clone)]
struct Best {
    keys: Vec<Key>,
    k: usize,
    floor: f32,
}

impl Best {
    #[inline(always)]
    fn offer(&mut self, first_row: usize, scores: &[f32; PANEL_ROWS]) {
        // Most panels have no such score, and that is quicker to see than which they are.
        if !scores.iter().fold(false, |is_any, &score| is_any | (score > self.floor)) {
            return;
        }
        let mut above = 0_u64;
        for (at, &score) in scores.iter().enumerate() {
            above |= u64::from(score > self.floor) << at;
        }
        while above != 0 {
            let at = above.trailing_zeros() as usize;
            self.keys.push(Key::new(first_row + at, scores[at]));
            above &= above - 1;
        }
        if self.keys.len() >= 2 * self.k {
            self.floor = self.keys.select_nth_unstable(self.k - 1).1.hit().score;
            self.keys.truncate(self.k);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::linalg::OwnedCodes;
    use crate::support::testing::random_matrix;

    #[test]
    fn the_largest_sums_do_not_overflow() {
        for sign in [1.0, -1.0] {
            let (query, candidate) = (Matrix::from_elem((1, 50), sign), Matrix::ones((1, 50)));
            let score = nearest(&query, OwnedCodes::of(&candidate).view(), &[0.0], 1)[0][0].score;
            assert!((score - 50.0 * sign).abs() < 1.0, "{score}");
        }
    }

    #[test]
    fn agrees_with_sorting_every_score() {
        // Whole numbers that span the codes' range make the products exact, with many ties.
        let whole = |rows, range, seed| {
            let mut matrix = random_matrix(rows, 7, seed).mapv(|value| (value * 5.0).round());
            matrix.column_mut(6).fill(range);
            matrix
        };
        for (queries, candidates, k) in [(400, 700, 10), (2, 70_000, 3), (3, 4, 9)] {
            let (queries, candidates) = (whole(queries, 127.0, 1), whole(candidates, 63.0, 2));
            let bias = (&whole(candidates.nrows(), 0.0, 3).column(0) - 8050.5).to_vec();
            let found = nearest(&queries, OwnedCodes::of(&candidates).view(), &bias, k);
            for (query, found) in queries.rows().into_iter().zip(found) {
                let hit = |row| Hit { row, score: query.dot(&candidates.row(row)) + bias[row] };
                let mut all: Vec<Hit> = (0..candidates.nrows()).map(hit).collect();
                all.sort_by(Hit::order);
                all.truncate(k);
                assert_eq!(found, all);
            }
        }
    }
}

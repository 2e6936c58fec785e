//! The best-scoring rows for each query, picked as the products are made.

use std::cmp::Ordering;
use std::ops::Range;

use rayon::prelude::*;

use super::codes::{CANDIDATE_OFFSET, Codes, encode_query};
use super::kernels::vectorised;
use super::picks::{Best, Bins, Key, Picker};
use super::sketch::stretch;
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
    search::<Best>(queries, candidates, bias, k)
}

/// [`nearest`] without a bias, for a caller who can do without a few of the later hits. Unless
/// the candidates are very many, it is twice as quick.
pub fn roughly_nearest(queries: &Matrix, candidates: Codes<'_>, k: usize) -> Vec<Vec<Hit>> {
    search::<Bins>(queries, candidates, &vec![0.0; candidates.scales.len()], k)
}

fn search<P: Picker>(queries: &Matrix, candidates: Codes<'_>, bias: &[f32], k: usize) -> Vec<Vec<Hit>> {
    let k = k.clamp(1, candidates.scales.len().max(1));
    let panels = candidates.scales.len().div_ceil(PANEL_ROWS);
    let panels_per_task = if queries.nrows() > QUERIES_PER_TASK { panels.max(1) } else { PANELS_PER_TASK };
    let search = |first: usize| {
        let batch =
            Batch::new(queries, candidates.dimensions, first..queries.nrows().min(first + QUERIES_PER_TASK));
        let starts = (0..panels).into_par_iter().step_by(panels_per_task);
        let parts: Vec<Vec<P>> = starts
            .map(|start| batch.search(candidates, start..panels.min(start + panels_per_task), bias, k))
            .collect();
        let joined = |query: usize| {
            let mut keys: Vec<Key> = Vec::with_capacity(8 * k);
            parts.iter().for_each(|part| keys.extend(part[query].keys()));
            if keys.len() > k {
                keys.select_nth_unstable(k);
                keys.truncate(k);
            }
            keys.sort_unstable();
            keys.iter().map(|key| key.hit()).collect()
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
    fn new(queries: &Matrix, dimensions: usize, rows: Range<usize>) -> Self {
        let groups_per_tile = dimensions.div_ceil(GROUP);
        let groups = vec![QueryGroup::default(); rows.len().div_ceil(TILE_QUERIES) * groups_per_tile];
        let mut batch = Self { groups, groups_per_tile, scales: Vec::new(), excess: Vec::new() };
        let mut codes = vec![0; groups_per_tile * GROUP];
        for (at, query) in rows.enumerate() {
            let values = row(queries, query);
            batch.scales.push(encode_query(&values[..dimensions], &mut codes) * stretch(values, dimensions));
            batch.excess.push(CANDIDATE_OFFSET * codes.iter().map(|&code| i32::from(code)).sum::<i32>());
            let tile = &mut batch.groups[at / TILE_QUERIES * groups_per_tile..];
            tile.iter_mut()
                .zip(codes.as_chunks().0)
                .for_each(|(slots, group)| slots[at % TILE_QUERIES] = *group);
        }
        batch
    }

    fn search<P: Picker>(
        &self,
        candidates: Codes<'_>,
        panels: Range<usize>,
        bias: &[f32],
        k: usize,
    ) -> Vec<P> {
        let kernel = kernels()[0];
        let groups: &[PanelGroup] = bytemuck::cast_slice(candidates.bytes);
        let mut best: Vec<P> = self.scales.iter().map(|_| P::new(k, panels.end)).collect();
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
                    let (scales, bias) =
                        (padded(&candidates.scales[first_row..], 0.0), padded(&bias[first_row..], f32::MIN));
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
                            best[query].offer(panel, &scores);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::linalg::{OwnedCodes, Sketch};
    use crate::testing::random_matrix;

    #[test]
    fn the_largest_sums_do_not_overflow() {
        for sign in [1.0, -1.0] {
            let (query, candidate) = (Matrix::from_elem((1, 50), sign), Matrix::ones((1, 50)));
            let score =
                nearest(&query, OwnedCodes::of(&candidate, Sketch::Whole).view(), &[0.0], 1)[0][0].score;
            assert!((score - 50.0 * sign).abs() < 1.0, "{score}");
        }
    }

    #[test]
    fn the_rough_search_finds_the_first_and_most_others() {
        let (queries, codes) =
            (random_matrix(50, 9, 1), OwnedCodes::of(&random_matrix(3001, 9, 2), Sketch::Whole));
        let mut found = 0;
        for (rough, exact) in roughly_nearest(&queries, codes.view(), 16).iter().zip(nearest(
            &queries,
            codes.view(),
            &[0.0; 3001],
            16,
        )) {
            assert_eq!((rough.len(), rough[0].row), (16, exact[0].row));
            found += exact.iter().filter(|hit| rough.iter().any(|other| other.row == hit.row)).count();
        }
        // Sixteen hits fall into 64 · (1 − (63/64)¹⁶) = 14.3 of 64 bins.
        assert!((690..740).contains(&found), "{found}");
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
            let found = nearest(&queries, OwnedCodes::of(&candidates, Sketch::Whole).view(), &bias, k);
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

//! Finds each query's best rows by multiplying it with every quantised row.
//!
//! The rows come as [`Codes`], which has one scale for each row. The queries are quantised in batches, and
//! packed into tiles of 6. A task takes one batch through a range of panels of 64 rows: a SIMD function (the
//! kernel) multiplies each tile with each panel, the integer sums are scaled back to scores, and each query's
//! [`Picker`] keeps its best rows. At the end, the hits that the tasks found for a query are merged.

use std::ops::Range;

use super::codes::{Codes, ROW_CODE_OFFSET, encode_query};
use super::hit::{Hit, HitKey};
use super::matrix::{Matrix, row};
use super::pickers::{BinnedPicker, ExactPicker, Picker};
use super::simd::vectorised;
use super::sketch::length_correction;
use super::tiles::{GROUP_SIZE, PANEL_ROWS, PanelGroup, TILE_QUERIES, TileGroup, kernels};
use crate::parallel;

/// A batch has this many queries. They fit in the processor's L2 cache, while one panel at a time is in L1.
const QUERIES_PER_BATCH: usize = 64 * TILE_QUERIES;
/// If there is only one batch, each task takes this many panels, so that even one query uses several threads.
/// With several batches, a task takes all panels.
const PANELS_PER_TASK: usize = 256;
/// For more queries than this, it pays to copy each panel to an aligned buffer first.
const QUERIES_WORTH_ALIGNING: usize = 4 * TILE_QUERIES;

/// For each query, finds the `k` rows with the highest `query · row + bias[row]`, best first. With fewer than
/// `k` rows, all are returned. A `k` of 0 counts as 1.
///
/// The scores are approximate, because they come from the quantised `codes`, which may cover only the leading
/// dimensions. A caller who needs exact ones asks for more hits, and rescores them.
pub fn nearest(queries: &Matrix, codes: Codes<'_>, bias: &[f32], k: usize) -> Vec<Vec<Hit>> {
    search::<ExactPicker>(queries, codes, bias, k)
}

/// Like [`nearest`] without a bias, but it may miss a few of the hits after the best. Unless the rows are
/// very many, it is twice as quick.
pub fn roughly_nearest(queries: &Matrix, codes: Codes<'_>, k: usize) -> Vec<Vec<Hit>> {
    search::<BinnedPicker>(queries, codes, &vec![0.0; codes.scales.len()], k)
}

/// Like [`nearest`], but each query searches only some of the `cells`, which are ranges of panels.
/// `cells_of_query` has their indices for each query. A search is quickest if the cell that is likeliest to
/// have good hits comes first in `cells`.
pub fn nearest_in_cells(
    queries: &Matrix,
    codes: Codes<'_>,
    bias: &[f32],
    k: usize,
    cells: &[Range<usize>],
    cells_of_query: &[Vec<usize>],
) -> Vec<Vec<Hit>> {
    let k = k.clamp(1, codes.scales.len().max(1));
    let hits_by_batch = parallel::map(ranges(queries.nrows(), QUERIES_PER_BATCH), |query_rows| {
        let mut queries_of_cell = vec![Vec::new(); cells.len()];
        for (query, wanted) in cells_of_query[query_rows.clone()].iter().enumerate() {
            wanted.iter().for_each(|&cell| queries_of_cell[cell].push(query));
        }

        let batch = QueryBatch::new(queries, query_rows, codes.dimensions);
        let mut pickers: Vec<ExactPicker> = batch.scales.iter().map(|_| Picker::new(k, 0)).collect();
        for (panels, chosen) in cells.iter().zip(&queries_of_cell) {
            if !panels.is_empty() && !chosen.is_empty() {
                batch.search(chosen, codes, panels.clone(), bias, &mut pickers);
            }
        }
        Vec::from_iter(pickers.iter().map(|picker| {
            let mut keys = Vec::new();
            picker.append_keys(&mut keys);
            best_hits(&mut keys, k)
        }))
    });
    hits_by_batch.into_iter().flatten().collect()
}

fn search<P: Picker>(queries: &Matrix, codes: Codes<'_>, bias: &[f32], k: usize) -> Vec<Vec<Hit>> {
    let k = k.clamp(1, codes.scales.len().max(1));
    let panel_count = codes.scales.len().div_ceil(PANEL_ROWS);
    let has_several_batches = queries.nrows() > QUERIES_PER_BATCH;
    let panels_per_task = if has_several_batches { panel_count.max(1) } else { PANELS_PER_TASK };

    let hits_by_batch = parallel::map(ranges(queries.nrows(), QUERIES_PER_BATCH), |query_rows| {
        let batch = QueryBatch::new(queries, query_rows, codes.dimensions);
        let all_queries = Vec::from_iter(0..batch.len());
        let pickers_by_task: Vec<Vec<P>> = parallel::map(ranges(panel_count, panels_per_task), |panels| {
            // A picker is told the bound that all its panels' indices stay below.
            let mut pickers: Vec<P> = all_queries.iter().map(|_| P::new(k, panels.end)).collect();
            batch.search(&all_queries, codes, panels, bias, &mut pickers);
            pickers
        });

        let mut hits = Vec::with_capacity(batch.len());
        let mut keys = Vec::new();
        for query in 0..batch.len() {
            keys.clear();
            for pickers in &pickers_by_task {
                pickers[query].append_keys(&mut keys);
            }
            hits.push(best_hits(&mut keys, k));
        }
        hits
    });
    hits_by_batch.into_iter().flatten().collect()
}

/// Cuts `0..count` into ranges of `length`. The last one may be shorter.
fn ranges(count: usize, length: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(length).map(move |start| start..count.min(start + length))
}

/// The `k` best of some hits, best first. A key is a hit packed into an integer, and a better hit has a lower
/// key.
fn best_hits(keys: &mut Vec<HitKey>, k: usize) -> Vec<Hit> {
    if keys.len() > k {
        keys.select_nth_unstable(k);
        keys.truncate(k);
    }
    keys.sort_unstable();
    keys.iter().map(|&key| Hit::from_key(key)).collect()
}

/// Quantised queries.
struct QueryBatch {
    /// The queries' codes, one query after another.
    groups: Vec<[i8; GROUP_SIZE]>,
    /// Each query, and each tile and panel too, consists of this many groups of [`GROUP_SIZE`] dimensions.
    group_count: usize,
    /// For each query, the factor that turns its codes back into its values, times its length correction.
    scales: Vec<f32>,
    /// The rows' codes are stored with [`ROW_CODE_OFFSET`] added, to make them unsigned. For each query, this
    /// is the excess that results in its product with any row, and that is subtracted again.
    offset_sums: Vec<i32>,
}

impl QueryBatch {
    /// Quantises the first `dimensions` of some rows of `queries`.
    fn new(queries: &Matrix, query_rows: Range<usize>, dimensions: usize) -> Self {
        let group_count = dimensions.div_ceil(GROUP_SIZE);
        let mut batch = Self { groups: Vec::new(), group_count, scales: Vec::new(), offset_sums: Vec::new() };

        let mut codes = vec![0; group_count * GROUP_SIZE];
        for query_row in query_rows {
            let vector = row(queries, query_row);
            let scale = encode_query(&vector[..dimensions], &mut codes);
            // The correction stretches the leading dimensions to the length of the whole vector.
            batch.scales.push(scale * length_correction(vector, dimensions));
            batch.offset_sums.push(ROW_CODE_OFFSET * codes.iter().map(|&code| i32::from(code)).sum::<i32>());
            batch.groups.extend(codes.as_chunks().0);
        }
        batch
    }

    /// The number of queries.
    fn len(&self) -> usize {
        self.scales.len()
    }

    /// Lays the `chosen` queries out in tiles, as the kernels read them. The last tile is padded with zeros.
    fn tiles(&self, chosen: &[usize]) -> Vec<TileGroup> {
        let mut tiles = vec![TileGroup::default(); chosen.len().div_ceil(TILE_QUERIES) * self.group_count];
        for (place, &query) in chosen.iter().enumerate() {
            let tile = &mut tiles[place / TILE_QUERIES * self.group_count..][..self.group_count];
            for (tile_group, group) in tile.iter_mut().zip(&self.groups[query * self.group_count..]) {
                tile_group[place % TILE_QUERIES] = *group;
            }
        }
        tiles
    }

    /// Scores the `chosen` queries against the rows of `panels`, and offers the scores to their `pickers`, of
    /// which there is one for every query of the batch.
    fn search<P: Picker>(
        &self,
        chosen: &[usize],
        codes: Codes<'_>,
        panels: Range<usize>,
        bias: &[f32],
        pickers: &mut [P],
    ) {
        let tiles = self.tiles(chosen);
        let fastest_kernel = kernels()[0];
        let panel_groups: &[PanelGroup] = bytemuck::cast_slice(codes.bytes);
        let mut sums = [[0; PANEL_ROWS]; TILE_QUERIES];
        // In a model file, panels lie at any address, and a load from two cache lines costs double.
        let mut aligned_buffer = vec![AlignedGroup([[0; GROUP_SIZE]; PANEL_ROWS]); self.group_count];
        let aligned_panel: &mut [PanelGroup] = bytemuck::cast_slice_mut(&mut aligned_buffer);

        // This runs the closure with the processor's widest instructions, which only inlined code gets.
        vectorised(
            #[inline(always)]
            || {
                for panel_index in panels {
                    // The padding ensures that the last panel's empty rows never win.
                    let first_row = panel_index * PANEL_ROWS;
                    let row_scales = padded(&codes.scales[first_row..], 0.0);
                    let row_bias = padded(&bias[first_row..], f32::MIN);

                    let mut remaining =
                        panel_groups[panel_index * self.group_count..].chunks(self.group_count);
                    let mut panel = remaining.next().unwrap_or_default();
                    let mut next_panel = remaining.next();
                    if chosen.len() > QUERIES_WORTH_ALIGNING {
                        aligned_panel.copy_from_slice(panel);
                        panel = aligned_panel;
                    }

                    for (queries, tile) in
                        chosen.chunks(TILE_QUERIES).zip(tiles.chunks_exact(self.group_count))
                    {
                        // The kernel prefetches the panel in its third argument. Only the first tile passes
                        // one.
                        fastest_kernel(tile, panel, next_panel.take().unwrap_or_default(), &mut sums);
                        for (&query, sums) in queries.iter().zip(&sums) {
                            let offset_sum = self.offset_sums[query];
                            let query_scale = self.scales[query];
                            let mut scores = [0.0; PANEL_ROWS];
                            for row in 0..PANEL_ROWS {
                                let product = sums[row].wrapping_sub(offset_sum) as f32;
                                scores[row] = product * query_scale * row_scales[row] + row_bias[row];
                            }
                            pickers[query].offer(panel_index, &scores);
                        }
                    }
                }
            },
        );
    }
}

/// A group of a panel that starts on a cache line.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct AlignedGroup(PanelGroup);

/// The first 64 values, with `filler` in place of any that are missing.
#[inline(always)]
fn padded(values: &[f32], filler: f32) -> [f32; PANEL_ROWS] {
    values
        .first_chunk()
        .copied()
        .unwrap_or_else(|| std::array::from_fn(|row| values.get(row).copied().unwrap_or(filler)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::linalg::{OwnedCodes, Sketch};
    use crate::testing::random_matrix;

    #[test]
    fn the_largest_sums_do_not_overflow() {
        // Equal values all get the largest code.
        let codes = OwnedCodes::of(&Matrix::ones((1, 50)), Sketch::Whole);
        for sign in [1.0, -1.0] {
            let query = Matrix::from_elem((1, 50), sign);
            let score = nearest(&query, codes.view(), &[0.0], 1)[0][0].score;
            assert!((score - 50.0 * sign).abs() < 1.0, "{score}");
        }
    }

    #[test]
    fn the_rough_search_finds_the_best_hit_and_most_others() {
        let queries = random_matrix(50, 9, 1);
        let codes = OwnedCodes::of(&random_matrix(3001, 9, 2), Sketch::Whole);
        let rough_hits = roughly_nearest(&queries, codes.view(), 16);
        let exact_hits = nearest(&queries, codes.view(), &[0.0; 3001], 16);

        let mut found = 0;
        for (rough, exact) in rough_hits.iter().zip(exact_hits) {
            assert_eq!((rough.len(), rough[0].row), (16, exact[0].row));
            found += exact.iter().filter(|hit| rough.iter().any(|other| other.row == hit.row)).count();
        }
        // The rough search deals the rows into 64 bins, and keeps one hit from each. The 16 true hits of a
        // query fall into 64 · (1 − (63/64)¹⁶) = 14.3 different bins on average, so 50 queries find about
        // 713.
        assert!((690..740).contains(&found), "{found}");
    }

    #[test]
    fn the_search_agrees_with_sorting_every_score() {
        // The last column has the largest code, 127 for a query and 63 for a row. Each vector then has the
        // scale 1, so its integers are quantised without loss. They also make many ties.
        let integers = |rows, largest, seed| {
            let mut matrix = random_matrix(rows, 7, seed).mapv(|value| (value * 5.0).round());
            matrix.column_mut(6).fill(largest);
            matrix
        };
        for (query_count, row_count, k) in [(400, 700, 10), (2, 70_000, 3), (3, 4, 9)] {
            let queries = integers(query_count, 127.0, 1);
            let rows = integers(row_count, 63.0, 2);
            // The last column adds 127 · 63 = 8001 to every product. The bias takes away a little more than
            // that, so scores have both signs.
            let bias = (&integers(row_count, 0.0, 3).column(0) - 8050.5).to_vec();
            let found = nearest(&queries, OwnedCodes::of(&rows, Sketch::Whole).view(), &bias, k);

            for (query, found) in queries.rows().into_iter().zip(found) {
                let hit = |row| Hit { row, score: query.dot(&rows.row(row)) + bias[row] };
                let mut expected: Vec<Hit> = (0..row_count).map(hit).collect();
                expected.sort_by(Hit::order);
                expected.truncate(k);
                assert_eq!(found, expected);
            }
        }
    }
}

//! Cube pruning (Chiang 2007), as Moses does it.
//!
//! The hypotheses with one coverage, and the options of one span that extends it, form the rows and columns
//! of a grid. Both are sorted best first, so the most promising cell is in the corner. A stack is filled from
//! all grids that lead into it: the best cell is popped from a queue, and its two neighbours are pushed,
//! until the pop limit is reached.

use std::collections::BinaryHeap;
use std::ops::Range;

use foldhash::HashSet;

use super::coverage::{Coverages, Extension};
use super::expansion::Expander;
use super::queue::Queued;
use super::stack::{Hypothesis, Stack, Successor};
use crate::sort;

/// The grids of one sentence.
pub struct CubePruning<'a> {
    pop_limit: usize,
    /// For each stack, the grids that lead into it.
    grids: Vec<Vec<Grid<'a>>>,
    /// The rows of all grids, as indices of hypotheses. Each grid's are best first.
    rows: Vec<u32>,
}

/// A grid, whose columns are the options of the extension's span.
struct Grid<'a> {
    extension: Extension<'a>,
    /// The grid's part of [`CubePruning::rows`].
    rows: Range<usize>,
}

/// One hypothesis with one option.
struct Cell {
    grid: usize,
    row: usize,
    option: usize,
    /// The exactly scored hypothesis, which most cells never need. While it is `None`, the cell is queued
    /// under its ceiling, a cheap upper bound on its score.
    successor: Option<Successor>,
}

impl<'a> CubePruning<'a> {
    pub fn new(pop_limit: usize, sentence_length: usize) -> Self {
        Self { pop_limit, grids: (0..=sentence_length).map(|_| Vec::new()).collect(), rows: Vec::new() }
    }

    /// Lays out the grids for `hypotheses[first_new..]`, each of which has translated `covered` words.
    pub fn add_grids(
        &mut self,
        expander: &Expander<'a>,
        hypotheses: &[Hypothesis],
        first_new: usize,
        covered: usize,
        coverages: &mut Coverages<'a>,
    ) {
        let coverage_of = |index: &u32| hypotheses[*index as usize].key.coverage;
        let mut new: Vec<u32> = (first_new as u32..hypotheses.len() as u32).collect();
        sort::by_key(&mut new, coverage_of);

        // The hypotheses that can jump to a span, with their scores after the jump.
        let mut reachable: Vec<(f32, u32)> = Vec::new();
        for group in new.chunk_by(|a, b| coverage_of(a) == coverage_of(b)) {
            for &extension in coverages.extensions(coverage_of(&group[0])).iter() {
                let span = extension.span_options.span;
                for &index in group {
                    if let Some(score) = expander.score_after_jump(&hypotheses[index as usize], index, span) {
                        reachable.push((score, index));
                    }
                }
                reachable.sort_by(|a, b| b.0.total_cmp(&a.0));

                let start = self.rows.len();
                self.rows.extend(reachable.drain(..).map(|(_, index)| index));
                self.grids[covered + span.len()].push(Grid { extension, rows: start..self.rows.len() });
            }
        }
    }

    /// Fills the stack for `covered` words with the best cells of its grids.
    pub fn fill(
        &mut self,
        expander: &Expander<'a>,
        hypotheses: &[Hypothesis],
        covered: usize,
        stack: &mut Stack,
    ) {
        let grids = std::mem::take(&mut self.grids[covered]);
        let expansion_of = |grid: usize, row: usize| {
            let index = self.rows[row];
            expander.expansion(&hypotheses[index as usize], index, &grids[grid].extension, covered)
        };
        let unscored_cell = |grid: usize, row: usize, option: usize| {
            let Grid { extension, rows } = &grids[grid];
            if !rows.contains(&row) || !extension.span_options.options.contains(&option) {
                return None;
            }
            let ceiling = expansion_of(grid, row)?.ceiling(option);
            Some(Queued::new(ceiling, Cell { grid, row, option, successor: None }))
        };
        let corners = grids.iter().enumerate().filter_map(|(index, grid)| {
            unscored_cell(index, grid.rows.start, grid.extension.span_options.options.start)
        });

        let mut queue: BinaryHeap<_> = corners.collect();
        let mut seen = HashSet::default();
        let mut pops = 0;
        while pops < self.pop_limit
            && let Some(Queued { item: cell, .. }) = queue.pop()
        {
            let Cell { grid, row, option, .. } = cell;
            let Some(successor) = cell.successor else {
                // The cell's ceiling is the highest, so it is scored exactly. It is queued again under its
                // outlook: its score plus the estimate for the untranslated words.
                if let Some(expansion) = expansion_of(grid, row) {
                    let successor = expansion.successor(option);
                    queue.push(Queued::new(successor.outlook, Cell { successor: Some(successor), ..cell }));
                }
                continue;
            };
            stack.add(successor);
            pops += 1;

            let neighbours = [(row, option + 1), (row + 1, option)].into_iter();
            let unseen = neighbours.filter(|&(row, option)| seen.insert((grid, row, option)));
            queue.extend(unseen.filter_map(|(row, option)| unscored_cell(grid, row, option)));
        }
    }
}

//! Cube pruning (Chiang 2007), as Moses does it.
//!
//! A *coverage* is the set of source words that a hypothesis has translated, and an *extension* is a span
//! that may be translated next. The hypotheses with one coverage, and the options of one of its extensions,
//! form the rows and columns of a grid. The rows are sorted by their scores with the distortion cost of the
//! jump to the span, and the columns by their estimates. Both are best first, so the most promising cell is
//! in the corner. A stack is filled from all grids that lead into it: the best cell is popped from a queue
//! and offered to the stack, and its next neighbours in its row and its column are pushed, until the pop
//! limit is reached or the queue is empty.
//!
//! Cells are compared by their *outlook*: the score plus the estimate for the untranslated words.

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
    /// The most cells that are offered to one stack.
    pop_limit: usize,
    /// For each stack, by its number of translated words, the grids that lead into it.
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
    /// An index into the grids of the stack that is being filled.
    grid: usize,
    /// An index into [`CubePruning::rows`].
    row: usize,
    /// An index into the options of the whole sentence.
    option: usize,
    /// The exactly scored hypothesis, which most cells never need. While it is `None`, the cell is queued
    /// under its ceiling, a cheap upper bound on its outlook.
    successor: Option<Successor>,
}

impl<'a> CubePruning<'a> {
    pub fn new(pop_limit: usize, sentence_length: usize) -> Self {
        Self { pop_limit, grids: (0..=sentence_length).map(|_| Vec::new()).collect(), rows: Vec::new() }
    }

    /// Lays out the grids for `hypotheses[first_new..]`, each of which has translated `covered` words.
    /// `hypotheses` is the search graph: the survivors of all stacks so far.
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

        // The hypotheses that can jump to a span within the distortion limit, with their scores after the
        // jump.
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

    /// Fills the stack for `covered` words with the best cells of its grids, and uses those grids up. So
    /// [`Self::add_grids`] must have been called for all earlier stacks.
    pub fn fill(
        &mut self,
        expander: &Expander<'a>,
        hypotheses: &[Hypothesis],
        covered: usize,
        stack: &mut Stack,
    ) {
        let grids = std::mem::take(&mut self.grids[covered]);
        // An expansion holds what all cells of one row share, and scores them. It is `None` only beyond the
        // distortion limit, and `add_grids` has left those rows out.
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
                // The cell's ceiling has come to the top of the queue, so it is worth scoring exactly. It is
                // queued again under its outlook, and this does not count towards the pop limit.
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

//! Cube pruning (Chiang 2007), as Moses does it. Each way into a stack is a grid of earlier
//! hypotheses by options, and only the best cells of all grids are visited.

use std::collections::BinaryHeap;
use std::ops::Range;

use foldhash::HashSet;

use super::best::Best;
use super::coverage::{Coverages, Extension};
use super::search::Search;
use super::stack::{Hypothesis, Stack, Successor};

pub struct Cubes<'a> {
    pop_limit: usize,
    /// By the stack that they lead into.
    grids: Vec<Vec<Grid<'a>>>,
    /// Each grid's hypotheses, best first.
    rows: Vec<u32>,
}

struct Grid<'a> {
    extension: Extension<'a>,
    rows: Range<usize>,
}

struct Cell {
    grid: usize,
    row: usize,
    option: usize,
    /// `None` while only its ceiling is known. Most cells never need more.
    scored: Option<Successor>,
}

impl<'a> Cubes<'a> {
    pub fn new(pop_limit: usize, length: usize) -> Self {
        Self { pop_limit, grids: (0..=length).map(|_| Vec::new()).collect(), rows: Vec::new() }
    }

    /// Lays out the grids of the hypotheses from `first` on, which cover so many words.
    pub fn add(
        &mut self,
        search: &Search<'a>,
        expanded: &[Hypothesis],
        first: usize,
        covered: usize,
        coverages: &mut Coverages<'a>,
    ) {
        let coverage = |from: &u32| expanded[*from as usize].key.coverage;
        let mut fresh: Vec<u32> = (first as u32..expanded.len() as u32).collect();
        fresh.sort_by_key(coverage);
        let mut reachable = Vec::new();
        for group in fresh.chunk_by(|a, b| coverage(a) == coverage(b)) {
            for &extension in coverages.extensions(coverage(&group[0])).iter() {
                let moved = |&from: &u32| {
                    Some((search.after_jump(&expanded[from as usize], from, extension.slot)?, from))
                };
                reachable.extend(group.iter().filter_map(moved));
                reachable.sort_by(|a, b| b.0.total_cmp(&a.0));
                let start = self.rows.len();
                self.rows.extend(reachable.drain(..).map(|(_, from)| from));
                self.grids[covered + extension.slot.span.len()]
                    .push(Grid { extension, rows: start..self.rows.len() });
            }
        }
    }

    pub fn fill(&mut self, search: &Search<'a>, expanded: &[Hypothesis], covered: usize, stack: &mut Stack) {
        let grids = std::mem::take(&mut self.grids[covered]);
        let step = |grid: usize, row: usize| {
            let from = self.rows[row];
            search.step(&expanded[from as usize], from, &grids[grid].extension, covered)
        };
        let cell = |grid: usize, row: usize, option: usize| {
            let is_inside =
                grids[grid].rows.contains(&row) && grids[grid].extension.slot.options.contains(&option);
            Some(Best(
                is_inside.then(|| step(grid, row))??.ceiling(option),
                Cell { grid, row, option, scored: None },
            ))
        };
        let corners = grids
            .iter()
            .enumerate()
            .filter_map(|(at, grid)| cell(at, grid.rows.start, grid.extension.slot.options.start));
        let (mut queue, mut seen, mut pops): (BinaryHeap<_>, _, _) =
            (corners.collect(), HashSet::default(), 0);
        while let Some(Best(_, Cell { grid, row, option, scored })) =
            queue.pop().filter(|_| pops < self.pop_limit)
        {
            let Some(successor) = scored else {
                let scored = step(grid, row).map(|step| step.take(option));
                queue.extend(
                    scored.map(|successor| Best(successor.outlook, Cell { grid, row, option, scored })),
                );
                continue;
            };
            stack.add(successor);
            pops += 1;
            let next = [(row, option + 1), (row + 1, option)]
                .into_iter()
                .filter(|&(row, option)| seen.insert((grid, row, option)));
            queue.extend(next.filter_map(|(row, option)| cell(grid, row, option)));
        }
    }
}

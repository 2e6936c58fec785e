//! TER (Snover et al. 2006): the edits and block moves that turn a translation into a reference.
//! Moves are chosen greedily, within the limits and by the tie-breaks of sacreBLEU.

use std::cmp::Reverse;
use std::ops::Range;

const LONGEST_MOVE: usize = 10;
const FARTHEST_MOVE: usize = 50;
/// The search ends once this many moves have been tried.
const MOVES_TRIED: usize = 1000;
/// How far from the diagonal the edit distance looks.
const BAND: usize = 25;
const UNREACHABLE: u32 = u32::MAX / 2;

pub fn edits(mut words: Vec<u32>, reference: &[u32]) -> usize {
    if words.is_empty() || reference.is_empty() {
        return words.len() + reference.len();
    }
    let mut grid = Grid::new(words.len(), reference);
    let (mut moves, mut tried) = (0, 0);
    loop {
        let distance = grid.fill(&words, 0);
        let mut candidates = possible_moves(&words, reference, &grid.align(&words), MOVES_TRIED - tried);
        tried += candidates.len();
        if tried >= MOVES_TRIED {
            return moves + distance as usize;
        }
        // Late changes first: the rows before a change then still hold from the last filling.
        candidates.sort_unstable_by_key(|candidate| Reverse(candidate.first_change()));
        let outcome = |candidate: &Move| {
            let moved = candidate.apply(&words);
            (
                (
                    grid.fill(&moved, candidate.first_change()),
                    Reverse(candidate.block.len()),
                    candidate.block.start,
                    candidate.to,
                ),
                moved,
            )
        };
        match candidates.iter().map(outcome).min() {
            Some(((after, ..), moved)) if after < distance => (words, moves) = (moved, moves + 1),
            _ => return moves + distance as usize,
        }
    }
}

struct Move {
    block: Range<usize>,
    /// The block goes before this word.
    to: usize,
}

impl Move {
    fn first_change(&self) -> usize {
        self.block.start.min(self.to)
    }

    fn apply(&self, words: &[u32]) -> Vec<u32> {
        let Range { start, end } = self.block;
        let mut moved = words.to_vec();
        if self.to < start {
            moved[self.to..end].rotate_right(end - start);
        } else {
            // A place within the block's own reach counts from the block's end.
            let stop = if self.to > end { self.to } else { words.len().min(self.to + end - start) };
            moved[start..stop].rotate_left(end - start);
        }
        moved
    }
}

/// Moves of a block with a wrong word in it, to where the reference has that block unmatched.
/// Stops early once there are `enough`.
fn possible_moves(words: &[u32], reference: &[u32], alignment: &Alignment, enough: usize) -> Vec<Move> {
    let mut moves = Vec::new();
    for start in 0..words.len() {
        for home in start.saturating_sub(FARTHEST_MOVE)..reference.len().min(start + FARTHEST_MOVE + 1) {
            let common = words[start..]
                .iter()
                .zip(&reference[home..])
                .take(LONGEST_MOVE)
                .take_while(|(a, b)| a == b)
                .count();
            for length in 1..=common {
                let block = start..start + length;
                let is_home = (start + 1..=block.end).contains(&alignment.words_before[home + 1]);
                if !is_home
                    && alignment.is_word_wrong[block.clone()].contains(&true)
                    && alignment.is_reference_missed[home..home + length].contains(&true)
                {
                    let places = alignment.words_before[home..=home + length].chunk_by(|a, b| a == b);
                    moves.extend(places.map(|same| Move { block: block.clone(), to: same[0] }));
                }
            }
            if moves.len() >= enough {
                return moves;
            }
        }
    }
    moves
}

struct Alignment {
    is_word_wrong: Vec<bool>,
    is_reference_missed: Vec<bool>,
    /// How many words are used up when the first n of the reference are.
    words_before: Vec<usize>,
}

/// Edit distances between prefixes, within a band about the diagonal.
struct Grid<'a> {
    reference: &'a [u32],
    /// For each count of words, the counts of reference words in the band, and its first cell.
    rows: Vec<(Range<usize>, usize)>,
    cells: Vec<u32>,
}

impl<'a> Grid<'a> {
    fn new(words: usize, reference: &'a [u32]) -> Self {
        let slope = reference.len() as f64 / words as f64;
        let band = if slope / 2.0 > BAND as f64 { (slope / 2.0).ceil() as usize + BAND } else { BAND };
        let end = reference.len() + 1;
        let mut grid = Self { reference, rows: vec![(0..end, 0)], cells: (0..end as u32).collect() };
        for row in 1..=words {
            let diagonal = (row as f64 * slope) as usize;
            let columns =
                diagonal.saturating_sub(band)..if row == words { end } else { end.min(diagonal + band) };
            let first = grid.cells.len();
            grid.cells.resize(first + columns.len(), UNREACHABLE);
            grid.rows.push((columns, first));
        }
        grid
    }

    /// Returns the edit distance. The first `unchanged` words must be those of the last filling.
    fn fill(&mut self, words: &[u32], unchanged: usize) -> u32 {
        for (row, &word) in words.iter().enumerate().skip(unchanged) {
            let ((above_columns, above_first), (columns, first)) = (&self.rows[row], &self.rows[row + 1]);
            let (earlier, cells) = self.cells.split_at_mut(*first);
            let above = |column: usize| {
                earlier[*above_first..]
                    .get(column.wrapping_sub(above_columns.start))
                    .copied()
                    .unwrap_or(UNREACHABLE)
            };
            let (mut left, mut corner) = (UNREACHABLE, above(columns.start.wrapping_sub(1)));
            for (column, cell) in columns.clone().zip(cells) {
                let differs = self.reference.get(column.wrapping_sub(1)) != Some(&word);
                let up = above(column);
                *cell = (corner + u32::from(differs)).min(up + 1).min(left + 1);
                (left, corner) = (*cell, up);
            }
        }
        self.at(words.len(), self.reference.len())
    }

    fn at(&self, row: usize, column: usize) -> u32 {
        let (columns, first) = &self.rows[row];
        if columns.contains(&column) { self.cells[first + column - columns.start] } else { UNREACHABLE }
    }

    /// Among equal paths: a match or substitution, then dropping a word, then adding one.
    fn align(&self, words: &[u32]) -> Alignment {
        let (mut row, mut column) = (words.len(), self.reference.len());
        let mut alignment = Alignment {
            is_word_wrong: vec![true; row],
            is_reference_missed: vec![true; column],
            words_before: vec![0; column + 1],
        };
        while row > 0 && column > 0 {
            let (distance, differs) = (self.at(row, column), words[row - 1] != self.reference[column - 1]);
            alignment.words_before[column] = row;
            if self.at(row - 1, column - 1) + u32::from(differs) == distance {
                (row, column) = (row - 1, column - 1);
                (alignment.is_word_wrong[row], alignment.is_reference_missed[column]) = (differs, differs);
            } else if self.at(row - 1, column) + 1 == distance {
                row -= 1;
            } else {
                column -= 1;
            }
        }
        alignment.words_before[..=column].fill(0);
        alignment
    }
}

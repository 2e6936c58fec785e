//! Computes the edit distance (Levenshtein distance) between the words of a hypothesis and of a
//! reference, and the word alignment that goes with it.
//!
//! The cell in row i and column j of the usual matrix holds the distance between the first i words of the
//! hypothesis and the first j of the reference. Words are given as numbers. As in sacreBLEU, only a band of
//! cells around the diagonal is computed, so the distance is too high if every cheapest path leaves the band.
//! TER tries many reorderings of one hypothesis, so a matrix can be filled again from any row on.

use std::ops::Range;

/// The band starts this many columns before the diagonal, and ends just short of as many after it. The first
/// row is whole, the last row reaches the last column, and a very steep diagonal gets a wider band.
const BAND_RADIUS: usize = 25;
/// The distance of a cell outside the band. It is far above any real distance, but adding to it does not
/// overflow.
const UNREACHABLE: u32 = u32::MAX / 2;

/// How the words of a hypothesis and a reference correspond on the cheapest path of edits.
pub struct Alignment {
    /// Whether each word of the hypothesis is deleted or substituted.
    pub is_unmatched_in_hypothesis: Vec<bool>,
    /// Whether each word of the reference is inserted or substituted.
    pub is_unmatched_in_reference: Vec<bool>,
    /// At index j, the number of the hypothesis' words that the path has used at the moment when it has
    /// covered the first j words of the reference.
    pub hypothesis_position: Vec<usize>,
}

/// The banded matrix of edit distances, for one reference and hypotheses of one length.
pub struct DistanceMatrix<'a> {
    reference: &'a [u32],
    rows: Vec<BandRow>,
    /// The cells within the band, one row after another.
    cells: Vec<u32>,
}

/// The part of one row that lies within the band.
struct BandRow {
    columns: Range<usize>,
    /// The index of the row's first cell in [`DistanceMatrix::cells`].
    first_cell: usize,
}

impl<'a> DistanceMatrix<'a> {
    /// Lays out the band, and fills the row of the empty hypothesis.
    pub fn new(hypothesis_length: usize, reference: &'a [u32]) -> Self {
        let column_count = reference.len() + 1;
        let slope = reference.len() as f64 / hypothesis_length as f64;
        // A very steep diagonal needs a wider band, or neighbouring rows would not overlap.
        let is_steep = slope / 2.0 > BAND_RADIUS as f64;
        let radius = if is_steep { (slope / 2.0).ceil() as usize + BAND_RADIUS } else { BAND_RADIUS };

        let mut rows = vec![BandRow { columns: 0..column_count, first_cell: 0 }];
        let mut cells: Vec<u32> = (0..column_count as u32).collect();
        for row in 1..=hypothesis_length {
            let diagonal = (row as f64 * slope) as usize;
            let end =
                if row == hypothesis_length { column_count } else { column_count.min(diagonal + radius) };
            let columns = diagonal.saturating_sub(radius)..end;
            let first_cell = cells.len();
            cells.resize(first_cell + columns.len(), UNREACHABLE);
            rows.push(BandRow { columns, first_cell });
        }
        Self { reference, rows, cells }
    }

    /// Fills the matrix for a hypothesis, and returns its edit distance. The rows of the first
    /// `unchanged` words are kept, so those words must be the same as in the last call.
    pub fn fill(&mut self, hypothesis: &[u32], unchanged: usize) -> u32 {
        for (position, &word) in hypothesis.iter().enumerate().skip(unchanged) {
            let row_above = &self.rows[position];
            let row = &self.rows[position + 1];
            let (earlier_cells, cells) = self.cells.split_at_mut(row.first_cell);
            let cells_above = &earlier_cells[row_above.first_cell..];
            // A column to the left of the band, or of the matrix, wraps round to an index out of range.
            let cell_above = |column: usize| {
                cells_above.get(column.wrapping_sub(row_above.columns.start)).copied().unwrap_or(UNREACHABLE)
            };

            let mut left = UNREACHABLE;
            let mut above_left = cell_above(row.columns.start.wrapping_sub(1));
            for (column, cell) in row.columns.clone().zip(cells) {
                let differs = self.reference.get(column.wrapping_sub(1)) != Some(&word);
                let above = cell_above(column);
                *cell = (above_left + u32::from(differs)).min(above + 1).min(left + 1);
                left = *cell;
                above_left = above;
            }
        }
        self.cell(hypothesis.len(), self.reference.len())
    }

    fn cell(&self, row: usize, column: usize) -> u32 {
        let BandRow { columns, first_cell } = &self.rows[row];
        if columns.contains(&column) { self.cells[first_cell + column - columns.start] } else { UNREACHABLE }
    }

    /// Traces the cheapest path back through the matrix, which must have been filled for this
    /// hypothesis. In a tie it prefers a match or a substitution, then a deletion, then an insertion.
    pub fn align(&self, hypothesis: &[u32]) -> Alignment {
        let mut row = hypothesis.len();
        let mut column = self.reference.len();
        let mut alignment = Alignment {
            is_unmatched_in_hypothesis: vec![true; row],
            is_unmatched_in_reference: vec![true; column],
            hypothesis_position: vec![0; column + 1],
        };

        while row > 0 && column > 0 {
            let distance = self.cell(row, column);
            let differs = hypothesis[row - 1] != self.reference[column - 1];
            alignment.hypothesis_position[column] = row;
            if self.cell(row - 1, column - 1) + u32::from(differs) == distance {
                row -= 1;
                column -= 1;
                alignment.is_unmatched_in_hypothesis[row] = differs;
                alignment.is_unmatched_in_reference[column] = differs;
            } else if self.cell(row - 1, column) + 1 == distance {
                row -= 1;
            } else {
                column -= 1;
            }
        }
        alignment.hypothesis_position[..=column].fill(0);
        alignment
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kitten_becomes_sitting_by_two_substitutions_and_an_insertion() {
        let [kitten, sitting] =
            ["kitten", "sitting"].map(|word| word.chars().map(u32::from).collect::<Vec<_>>());
        let mut matrix = DistanceMatrix::new(kitten.len(), &sitting);
        assert_eq!(matrix.fill(&kitten, 0), 3);

        let alignment = matrix.align(&kitten);
        assert_eq!(alignment.is_unmatched_in_hypothesis, [true, false, false, false, true, false]);
        // The final "g" is inserted, and so uses no further letter of "kitten".
        assert_eq!(alignment.hypothesis_position, [0, 1, 2, 3, 4, 5, 6, 6]);
    }
}

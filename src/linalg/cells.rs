//! Divides vectors into *cells* of similar ones, by spherical k-means.
//!
//! A query's nearest rows lie in the few cells whose centres are nearest to it. So a search that may miss a
//! row now and then can skip all other cells, as [`nearest_in_cells`](super::nearest_in_cells) does.

use super::codes::OwnedCodes;
use super::matrix::{Matrix, normalise_rows, row, rows_mut};
use super::nearest::roughly_nearest;
use super::sketch::{ReadRow, Sketch};
use super::vector::add_scaled;
use crate::parallel;

/// The centres are moved this many times. More rounds hardly improve a search.
const ROUNDS: usize = 2;
/// They are moved by a sample of about this many rows for each cell.
const SAMPLED_ROWS_PER_CELL: usize = 48;
/// One parallel task finds the cells of this many rows.
const ROWS_PER_TASK: usize = 1536;

/// Some rows, divided into cells.
pub struct Cells {
    /// Each cell's centre, at unit length.
    pub centres: Matrix,
    /// Each cell's rows, in the order in which they were given. A cell may be empty.
    pub members: Vec<Vec<usize>>,
}

impl Cells {
    /// Divides the `rows` into `count` cells, which must be no more than there are rows. `read_row` gives a
    /// row's first `dimensions`.
    pub fn new(rows: &[usize], count: usize, dimensions: usize, read_row: ReadRow<'_>) -> Self {
        let read = |rows: &[usize]| {
            let mut vectors = Matrix::zeros((rows.len(), dimensions));
            rows.iter().zip(rows_mut(&mut vectors)).for_each(|(&row, vector)| read_row(row, vector));
            vectors
        };
        let evenly_spaced = |wanted: usize| {
            let wanted = wanted.min(rows.len());
            Vec::from_iter((0..wanted).map(|index| rows[index * rows.len() / wanted]))
        };

        let mut centres = read(&evenly_spaced(count));
        normalise_rows(&mut centres);
        let sample = read(&evenly_spaced(count * SAMPLED_ROWS_PER_CELL));
        for _ in 0..ROUNDS {
            let cells = nearest_cells(&sample, &OwnedCodes::of(&centres, Sketch::Whole));
            let mut sums: Vec<&mut [f32]> = rows_mut(&mut centres).collect();
            for (index, cell) in cells.into_iter().enumerate() {
                add_scaled(sums[cell], 1.0, 1.0, row(&sample, index));
            }
            normalise_rows(&mut centres);
        }

        let codes = OwnedCodes::of(&centres, Sketch::Whole);
        let cells = parallel::map(rows.chunks(ROWS_PER_TASK), |rows| nearest_cells(&read(rows), &codes));
        let mut members = vec![Vec::new(); count];
        for (&row, cell) in rows.iter().zip(cells.into_iter().flatten()) {
            members[cell].push(row);
        }
        Self { centres, members }
    }
}

fn nearest_cells(vectors: &Matrix, centres: &OwnedCodes) -> Vec<usize> {
    let hits = roughly_nearest(vectors, centres.view(), 1);
    hits.iter().map(|hits| hits.first().map_or(0, |hit| hit.row)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_that_point_the_same_way_share_a_cell() {
        // The rows lie near the first axis up to row 49, and near the second from there on.
        let read_row = |row: usize, vector: &mut [f32]| {
            vector.fill(0.01 * (row % 7) as f32);
            vector[row / 50] = 1.0;
        };
        let cells = Cells::new(&Vec::from_iter(0..100), 2, 3, &read_row);
        assert_eq!(cells.members, [Vec::from_iter(0..50), Vec::from_iter(50..100)]);
    }
}

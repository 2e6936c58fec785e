//! Dense linear algebra, and the only place that knows of SIMD.
//!
//! Work is split into pieces of fixed size, never by thread count, so results are the same on
//! one thread and on many.

mod bits;
mod codes;
mod decompose;
mod exact;
mod grouped;
mod halves;
mod kernels;
mod nearest;
mod picks;
mod product;
mod sketch;
mod tiles;

pub use bits::BitPlanes;
pub use codes::{Codes, OwnedCodes};
pub use decompose::{Svd, Symmetric};
pub use exact::{Candidates, rescored};
pub use grouped::nearest_in_groups;
pub use halves::{add_rows, dots, narrow, widen};
pub use kernels::{add_scaled, dot, dot_of, normalise, sigmoid, sigmoids, softmax, tanh, total, vectorised};
use ndarray::parallel::prelude::*;
use ndarray::{Array2, Axis};
pub use nearest::{Hit, nearest, roughly_nearest};
pub use product::{product, product_into};
pub use sketch::Sketch;

/// Row-major, one vector a row.
pub type Matrix = Array2<f32>;

/// The rows of a matrix as slices.
pub fn rows_mut(matrix: &mut Matrix) -> impl Iterator<Item = &mut [f32]> {
    let width = matrix.ncols().max(1);
    matrix.as_slice_mut().expect("matrices are row-major").chunks_exact_mut(width)
}

pub fn row(matrix: &Matrix, index: usize) -> &[f32] {
    matrix.row(index).to_slice().expect("matrices are row-major")
}

pub fn select(matrix: &Matrix, rows: &[usize]) -> Matrix {
    let mut values = Vec::with_capacity(rows.len() * matrix.ncols());
    rows.iter().for_each(|&index| values.extend_from_slice(row(matrix, index)));
    Matrix::from_shape_vec((rows.len(), matrix.ncols()), values).expect("whole rows were taken")
}

/// Gives every row unit length. A zero row stays zero.
pub fn normalise_rows(matrix: &mut Matrix) {
    let rows = matrix.axis_iter_mut(Axis(0)).into_par_iter().with_min_len(1024);
    rows.for_each(|row| normalise(row.into_slice().expect("matrices are row-major")));
}

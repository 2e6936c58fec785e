//! Matrices that hold one vector in each row: access to their rows, and matrix products.
//!
//! The products are ndarray's, which picks a kernel for the processor at run time.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis};

use super::vector::normalise;
use crate::parallel;

/// A product is split into this many tasks, unless that would give a task too few or too many rows.
const TASKS_PER_PRODUCT: usize = 4;
/// A task with fewer rows would not repay its overhead.
const MIN_ROWS_PER_TASK: usize = 64;
/// No task has more rows than this, so that a large matrix can use many threads.
const MAX_ROWS_PER_TASK: usize = 1024;

/// A matrix with one vector in each row. The functions that take a `Matrix` expect it to be stored row by
/// row, and panic otherwise. The products take views in any layout, such as transposed ones.
pub type Matrix = Array2<f32>;

/// The rows of a matrix as mutable slices.
pub fn rows_mut(matrix: &mut Matrix) -> impl Iterator<Item = &mut [f32]> {
    let width = matrix.ncols().max(1);
    matrix.as_slice_mut().expect("matrices are row-major").chunks_exact_mut(width)
}

/// One row of a matrix as a slice.
pub fn row(matrix: &Matrix, index: usize) -> &[f32] {
    matrix.row(index).to_slice().expect("matrices are row-major")
}

/// Copies the given rows, in the given order, into a new matrix.
pub fn select(matrix: &Matrix, rows: &[usize]) -> Matrix {
    let mut values = Vec::with_capacity(rows.len() * matrix.ncols());
    for &index in rows {
        values.extend_from_slice(row(matrix, index));
    }
    Matrix::from_shape_vec((rows.len(), matrix.ncols()), values).expect("whole rows were taken")
}

/// Gives every row unit length. A zero row stays zero.
pub fn normalise_rows(matrix: &mut Matrix) {
    parallel::for_each(matrix.axis_chunks_iter_mut(Axis(0), MAX_ROWS_PER_TASK), |mut rows| {
        for row in rows.axis_iter_mut(Axis(0)) {
            normalise(row.into_slice().expect("matrices are row-major"));
        }
    });
}

/// Writes the product `left · right` to `out`, using only the calling thread.
pub fn product_into(left: ArrayView2<'_, f32>, right: ArrayView2<'_, f32>, mut out: ArrayViewMut2<'_, f32>) {
    general_mat_mul(1.0, &left, &right, 0.0, &mut out);
}

/// Computes the product `left · right` in parallel, with a task for each group of `left`'s rows.
pub fn product(left: ArrayView2<'_, f32>, right: ArrayView2<'_, f32>) -> Matrix {
    let rows_per_task = left.nrows().div_ceil(TASKS_PER_PRODUCT).clamp(MIN_ROWS_PER_TASK, MAX_ROWS_PER_TASK);
    let mut out = Matrix::zeros((left.nrows(), right.ncols()));
    let left_chunks = left.axis_chunks_iter(Axis(0), rows_per_task);
    let out_chunks = out.axis_chunks_iter_mut(Axis(0), rows_per_task);
    parallel::for_each(left_chunks.zip(out_chunks), |(left, out)| product_into(left, right, out));
    out
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, random_matrix};

    #[test]
    fn product_equals_the_sums_of_its_definition() {
        // The arguments are the rows, the columns and a seed. The product's 203 rows make several tasks.
        let left = random_matrix(37, 203, 1);
        let right = random_matrix(19, 37, 2);
        let sum = |(i, j)| (0..37).map(|k| left[[k, i]] * right[[j, k]]).sum::<f32>();
        assert_close(&product(left.t(), right.t()), &Matrix::from_shape_fn((203, 19), sum), 1e-5);
    }
}

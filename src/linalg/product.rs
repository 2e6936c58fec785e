//! Matrix products. ndarray picks a kernel for the processor at run time.

use ndarray::linalg::general_mat_mul;
use ndarray::parallel::prelude::*;
use ndarray::{ArrayView2, ArrayViewMut2, Axis};

use super::Matrix;

/// `left · right` on this thread.
pub fn product_into(left: ArrayView2<'_, f32>, right: ArrayView2<'_, f32>, mut out: ArrayViewMut2<'_, f32>) {
    general_mat_mul(1.0, &left, &right, 0.0, &mut out);
}

/// `left · right` on all threads.
pub fn product(left: ArrayView2<'_, f32>, right: ArrayView2<'_, f32>) -> Matrix {
    let rows_per_task = left.nrows().div_ceil(4).clamp(64, 1024);
    let mut out = Matrix::zeros((left.nrows(), right.ncols()));
    let tasks = out.axis_chunks_iter_mut(Axis(0), rows_per_task).into_par_iter();
    tasks
        .zip(left.axis_chunks_iter(Axis(0), rows_per_task))
        .for_each(|(out, left)| product_into(left, right, out));
    out
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, random_matrix};

    #[test]
    fn product_equals_the_sums_of_its_definition() {
        let (left, right) = (random_matrix(37, 203, 1), random_matrix(19, 37, 2));
        let sum = |(i, j)| (0..37).map(|k| left[[k, i]] * right[[j, k]]).sum::<f32>();
        assert_close(&product(left.t(), right.t()), &Matrix::from_shape_fn((203, 19), sum), 1e-5);
    }
}

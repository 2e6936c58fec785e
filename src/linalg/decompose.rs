//! The singular value decomposition (SVD) and the eigendecomposition of small matrices.
//!
//! They serve to learn a mapping between two languages' vectors, so a matrix has a few hundred rows.
//! nalgebra does the work, in double precision.

use nalgebra::DMatrix;
use ndarray::{Array1, ArrayView2, Axis, s};

use super::matrix::{Matrix, product};
use crate::error::{Error, Result};
use crate::sort;

/// A decomposition gives up after this many iterations for each row. A sound matrix needs far fewer.
const MAX_ITERATIONS_PER_ROW: usize = 100;
/// The tolerance of the SVD's iteration, by which nalgebra decides that an entry has converged to zero.
const SVD_TOLERANCE: f64 = 5.0 * f64::EPSILON;

/// A matrix decomposed as `left · diag(values) · rightᵀ`.
pub struct Svd {
    /// The left singular vectors, as columns.
    pub left: Matrix,
    /// The singular values, largest first.
    pub values: Array1<f32>,
    /// The right singular vectors, as columns.
    pub right: Matrix,
}

impl Svd {
    pub fn of(matrix: ArrayView2<'_, f32>) -> Result<Self> {
        let svd = to_double(matrix)
            .try_svd(true, true, SVD_TOLERANCE, MAX_ITERATIONS_PER_ROW * matrix.nrows())
            .ok_or_else(no_convergence)?;
        let left = svd.u.ok_or_else(no_convergence)?;
        let right = svd.v_t.ok_or_else(no_convergence)?.transpose();
        let values = svd.singular_values.iter().map(|&value| value as f32).collect();
        Ok(Self { left: to_single(&left), values, right: to_single(&right) })
    }

    /// Takes `amount` off each singular value, and keeps the largest that stay positive, at most `max_rank`
    /// of them, with their vectors. A learner does this after each gradient step to penalise the sum of the
    /// singular values (the nuclear norm), which favours a low rank.
    pub fn shrink(self, amount: f32, max_rank: usize) -> Self {
        let rank = self.values.iter().take(max_rank).take_while(|&&value| value > amount).count();
        Self {
            left: self.left.slice(s![.., ..rank]).to_owned(),
            values: &self.values.slice(s![..rank]) - amount,
            right: self.right.slice(s![.., ..rank]).to_owned(),
        }
    }

    /// Multiplies the three factors together again.
    pub fn matrix(&self) -> Matrix {
        product((&self.left * &self.values).view(), self.right.t())
    }
}

/// The eigendecomposition of a symmetric positive definite matrix, such as a covariance matrix.
pub struct SymmetricEigen {
    /// The eigenvectors, as columns in no order.
    vectors: Matrix,
    /// The eigenvalue of each column, raised to at least `f32::EPSILON` so that negative powers exist.
    values: Array1<f32>,
}

impl SymmetricEigen {
    pub fn of(matrix: ArrayView2<'_, f32>) -> Result<Self> {
        let eigen = to_double(matrix)
            .try_symmetric_eigen(f64::EPSILON, MAX_ITERATIONS_PER_ROW * matrix.nrows())
            .ok_or_else(no_convergence)?;
        let values = eigen.eigenvalues.iter().map(|&value| (value as f32).max(f32::EPSILON)).collect();
        Ok(Self { vectors: to_single(&eigen.eigenvectors), values })
    }

    /// The principal axes: the eigenvectors as columns, that of the largest eigenvalue first.
    pub fn axes(&self) -> Matrix {
        let mut columns: Vec<usize> = (0..self.values.len()).collect();
        sort::best_first(&mut columns, |&column| self.values[column]);
        self.vectors.select(Axis(1), &columns)
    }

    /// Raises the matrix to a power: −1 gives its inverse, and 0.5 its square root.
    pub fn power(&self, exponent: f32) -> Matrix {
        product((&self.vectors * &self.values.powf(exponent)).view(), self.vectors.t())
    }
}

fn to_double(matrix: ArrayView2<'_, f32>) -> DMatrix<f64> {
    DMatrix::from_fn(matrix.nrows(), matrix.ncols(), |i, j| matrix[[i, j]].into())
}

fn to_single(matrix: &DMatrix<f64>) -> Matrix {
    Matrix::from_shape_fn(matrix.shape(), |(i, j)| matrix[(i, j)] as f32)
}

fn no_convergence() -> Error {
    Error::job("a matrix decomposition did not converge", "check the vectors for extreme values")
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::testing::assert_close;

    /// This matrix has the singular values 5 and 3. The left and right singular vectors of the value 5 are
    /// (1, 1)/√2 and (1, 1, 0)/√2.
    fn example() -> Matrix {
        array![[3.0, 2.0, 2.0], [2.0, 3.0, -2.0]]
    }

    #[test]
    fn the_factors_multiply_to_the_matrix() {
        let svd = Svd::of(example().view()).unwrap();
        assert_close(&svd.values, &[5.0, 3.0], 1e-5);
        assert_close(&svd.matrix(), &example(), 1e-5);
    }

    #[test]
    fn shrinking_lowers_the_singular_values_and_limits_the_rank() {
        let shrunk = |amount, rank| Svd::of(example().view()).unwrap().shrink(amount, rank);
        assert_close(&shrunk(1.0, 2).values, &[4.0, 2.0], 1e-5);
        // In the next two cases only the first value remains, as 1 and as 5. It multiplies the outer product
        // of its vectors, whose entries are 0.5 or 0.
        assert_close(&shrunk(4.0, 2).matrix(), &[0.5, 0.5, 0.0, 0.5, 0.5, 0.0], 1e-5);
        assert_close(&shrunk(0.0, 1).matrix(), &[2.5, 2.5, 0.0, 2.5, 2.5, 0.0], 1e-5);
        assert_close(&shrunk(6.0, 2).matrix(), &[0.0; 6], 0.0);
    }

    #[test]
    fn powers_of_a_symmetric_matrix() {
        let symmetric = SymmetricEigen::of(array![[5.0, 4.0], [4.0, 5.0]].view()).unwrap();
        assert_close(&symmetric.power(0.5), &[2.0, 1.0, 1.0, 2.0], 1e-5);
        assert_close(&(symmetric.power(-1.0) * 9.0), &[5.0, -4.0, -4.0, 5.0], 1e-5);
    }
}

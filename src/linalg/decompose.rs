//! Decompositions of small matrices, in double precision.

use nalgebra::DMatrix;
use ndarray::{Array1, ArrayView2, s};

use super::{Matrix, product};
use crate::error::{Error, Result};

/// For each row of a matrix; far more than one that is fit to use needs.
const ITERATIONS: usize = 100;

/// `left · diag(values) · rightᵀ`, largest value first.
pub struct Svd {
    pub left: Matrix,
    pub values: Array1<f32>,
    pub right: Matrix,
}

impl Svd {
    pub fn of(matrix: ArrayView2<'_, f32>) -> Result<Self> {
        let svd = widened(matrix)
            .try_svd(true, true, 5.0 * f64::EPSILON, ITERATIONS * matrix.nrows())
            .ok_or_else(no_convergence)?;
        let (left, right) = svd.u.zip(svd.v_t).ok_or_else(no_convergence)?;
        let values = svd.singular_values.iter().map(|&value| value as f32).collect();
        Ok(Self { left: narrowed(&left), values, right: narrowed(&right.transpose()) })
    }

    /// Takes `amount` off each singular value, and keeps at most `max_rank` that stay positive.
    pub fn shrink(self, amount: f32, max_rank: usize) -> Self {
        let rank = self.values.iter().take(max_rank).take_while(|&&value| value > amount).count();
        Self {
            left: self.left.slice(s![.., ..rank]).to_owned(),
            values: &self.values.slice(s![..rank]) - amount,
            right: self.right.slice(s![.., ..rank]).to_owned(),
        }
    }

    pub fn matrix(&self) -> Matrix {
        product((&self.left * &self.values).view(), self.right.t())
    }
}

/// A symmetric positive definite matrix, ready to be raised to any power.
pub struct Symmetric {
    vectors: Matrix,
    values: Array1<f32>,
}

impl Symmetric {
    pub fn of(matrix: ArrayView2<'_, f32>) -> Result<Self> {
        let eigen = widened(matrix)
            .try_symmetric_eigen(f64::EPSILON, ITERATIONS * matrix.nrows())
            .ok_or_else(no_convergence)?;
        let values = eigen.eigenvalues.iter().map(|&value| (value as f32).max(f32::EPSILON)).collect();
        Ok(Self { vectors: narrowed(&eigen.eigenvectors), values })
    }

    /// Its eigenvectors as columns, that of the largest value first.
    pub fn axes(&self) -> Matrix {
        let mut order: Vec<usize> = (0..self.values.len()).collect();
        order.sort_by(|&a, &b| self.values[b].total_cmp(&self.values[a]));
        self.vectors.select(ndarray::Axis(1), &order)
    }

    pub fn power(&self, exponent: f32) -> Matrix {
        product((&self.vectors * &self.values.powf(exponent)).view(), self.vectors.t())
    }
}

fn widened(matrix: ArrayView2<'_, f32>) -> DMatrix<f64> {
    DMatrix::from_fn(matrix.nrows(), matrix.ncols(), |i, j| matrix[[i, j]].into())
}

fn narrowed(matrix: &DMatrix<f64>) -> Matrix {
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

    /// Its singular values are 5 and 3, with first vectors (1, 1)/√2 and (1, 1, 0)/√2.
    fn known() -> Matrix {
        array![[3.0, 2.0, 2.0], [2.0, 3.0, -2.0]]
    }

    #[test]
    fn a_known_decomposition() {
        let svd = Svd::of(known().view()).unwrap();
        assert_close(&svd.values, &[5.0, 3.0], 1e-5);
        assert_close(&svd.matrix(), &known(), 1e-5);
    }

    #[test]
    fn shrinking_is_the_nuclear_norms_proximal_step() {
        let shrunk = |amount, rank| Svd::of(known().view()).unwrap().shrink(amount, rank);
        assert_close(&shrunk(1.0, 2).values, &[4.0, 2.0], 1e-5);
        assert_close(&shrunk(4.0, 2).matrix(), &[0.5, 0.5, 0.0, 0.5, 0.5, 0.0], 1e-5);
        assert_close(&shrunk(0.0, 1).matrix(), &[2.5, 2.5, 0.0, 2.5, 2.5, 0.0], 1e-5);
        assert_close(&shrunk(6.0, 2).matrix(), &[0.0; 6], 0.0);
    }

    #[test]
    fn powers_of_a_symmetric_matrix() {
        let symmetric = Symmetric::of(array![[5.0, 4.0], [4.0, 5.0]].view()).unwrap();
        assert_close(&symmetric.power(0.5), &[2.0, 1.0, 1.0, 2.0], 1e-5);
        assert_close(&(symmetric.power(-1.0) * 9.0), &[5.0, -4.0, -4.0, 5.0], 1e-5);
    }
}

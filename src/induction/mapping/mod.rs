//! Maps that carry the two languages' vectors into one space.

mod least_squares;
mod whitened;

pub use least_squares::least_squares;
use ndarray::{Array1, ArrayView2, Axis};
pub use whitened::whitened;

use super::seeds::Seeds;
use crate::linalg::{Matrix, normalise, product, product_into, rows_mut};

#[derive(Clone)]
pub enum Step {
    Multiply(Matrix),
    Subtract(Array1<f32>),
    Scale(Array1<f32>),
    Normalise,
}

/// What is done to a vector, in order.
#[derive(Clone, Default)]
pub struct Projection {
    pub steps: Vec<Step>,
}

impl Projection {
    /// Makes `vectors` unit-length, centred and unit-length again, which every method expects.
    pub fn prepare(vectors: &mut Matrix) {
        crate::linalg::normalise_rows(vectors);
        *vectors -= &column_means(vectors.view());
        crate::linalg::normalise_rows(vectors);
    }

    pub fn then(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }

    /// Runs on this thread; callers share out the rows.
    pub fn apply(&self, vectors: ArrayView2<'_, f32>) -> Matrix {
        let mut rows = vectors.to_owned();
        for step in &self.steps {
            match step {
                Step::Multiply(matrix) => {
                    let mut mapped = Matrix::zeros((rows.nrows(), matrix.ncols()));
                    product_into(rows.view(), matrix.view(), mapped.view_mut());
                    rows = mapped;
                }
                Step::Subtract(offset) => rows -= offset,
                Step::Scale(factors) => rows *= factors,
                Step::Normalise => rows_mut(&mut rows).for_each(normalise),
            }
        }
        rows
    }

    pub fn apply_to(&self, vectors: &Matrix, rows: &[usize]) -> Matrix {
        self.apply(select(vectors, rows).view())
    }
}

/// One of each kind for the two languages.
#[derive(Clone, Copy, Default)]
pub struct Both<T> {
    pub source: T,
    pub target: T,
}

impl Both<&Matrix> {
    /// The vectors of each seed pair, row by row.
    pub fn paired(self, seeds: &Seeds) -> Both<Matrix> {
        let (sources, targets): (Vec<usize>, Vec<usize>) = seeds.pairs().unzip();
        Both { source: select(self.source, &sources), target: select(self.target, &targets) }
    }
}

pub fn select(matrix: &Matrix, rows: &[usize]) -> Matrix {
    let values = rows.iter().flat_map(|&row| crate::linalg::row(matrix, row)).copied().collect();
    Matrix::from_shape_vec((rows.len(), matrix.ncols()), values).expect("whole rows were taken")
}

fn column_means(matrix: ArrayView2<'_, f32>) -> Array1<f32> {
    let mut sums = Array1::<f64>::zeros(matrix.ncols());
    matrix.axis_iter(Axis(0)).for_each(|row| sums.zip_mut_with(&row, |sum, &value| *sum += f64::from(value)));
    sums.mapv(|sum| (sum / matrix.nrows() as f64) as f32)
}

/// XᵀX with a ridge, so that it can be inverted even with fewer seeds than dimensions.
fn scatter(vectors: &Matrix) -> Matrix {
    const RIDGE: f32 = 0.08;
    product(vectors.t(), vectors.view()) + Matrix::eye(vectors.ncols()) * RIDGE
}

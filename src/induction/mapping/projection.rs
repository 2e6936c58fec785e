//! What is done to a vector, step by step.

use ndarray::{ArrayView2, Axis};

use crate::support::error::Result;
use crate::support::linalg::{Matrix, normalise, normalise_rows, product_into, rows_mut, select, tanh};
use crate::support::store::{Sections, Store};

/// An offset or a set of factors is a matrix of one row.
#[derive(Clone)]
pub enum Step {
    Multiply(Matrix),
    Subtract(Matrix),
    Scale(Matrix),
    Tanh,
    Normalise,
}

#[derive(Clone, Default)]
pub struct Projection {
    pub steps: Vec<Step>,
}

impl Projection {
    /// Makes `vectors` unit-length, centred and unit-length again, which every method expects,
    /// and returns how to do the same to others.
    pub fn prepare(vectors: &mut Matrix) -> Self {
        normalise_rows(vectors);
        let mut sums = ndarray::Array1::<f64>::zeros(vectors.ncols());
        vectors
            .rows()
            .into_iter()
            .for_each(|row| sums.zip_mut_with(&row, |sum, &value| *sum += f64::from(value)));
        let mean = sums.mapv(|sum| (sum / vectors.nrows() as f64) as f32).insert_axis(Axis(0));
        *vectors -= &mean;
        normalise_rows(vectors);
        Self { steps: vec![Step::Normalise, Step::Subtract(mean), Step::Normalise] }
    }

    /// The same directions from fewer products, for a caller who normalises the result.
    pub fn fused(self) -> Self {
        match &self.steps[..] {
            [Step::Multiply(first), Step::Normalise, Step::Multiply(second)] => {
                Self { steps: vec![Step::Multiply(first.dot(second))] }
            }
            _ => self,
        }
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
                Step::Tanh => tanh(&mut rows),
                Step::Normalise => rows_mut(&mut rows).for_each(normalise),
            }
        }
        rows
    }

    pub fn apply_to(&self, vectors: &Matrix, rows: &[usize]) -> Matrix {
        self.apply(select(vectors, rows).view())
    }

    pub fn save(&self, name: &str, sections: &mut Sections<'_>) {
        let mut kinds = Vec::new();
        for (nth, step) in self.steps.iter().enumerate() {
            let (kind, matrix) = match step {
                Step::Multiply(matrix) => ("multiply", Some(matrix)),
                Step::Subtract(offset) => ("subtract", Some(offset)),
                Step::Scale(factors) => ("scale", Some(factors)),
                Step::Tanh => ("tanh", None),
                Step::Normalise => ("normalise", None),
            };
            matrix.inspect(|matrix| sections.add_matrix(&format!("{name}.{nth}"), matrix));
            kinds.push(kind);
        }
        sections.add_json(name, &kinds);
    }

    /// The steps must lead from `width` dimensions to `final_width`.
    pub fn load(name: &str, store: &Store, mut width: usize, final_width: usize) -> Result<Self> {
        let mut steps = Vec::new();
        for (nth, kind) in store.json::<Vec<String>>(name)?.iter().enumerate() {
            let matrix = || store.matrix(&format!("{name}.{nth}"));
            let step = match kind.as_str() {
                "multiply" => Step::Multiply(matrix()?),
                "subtract" => Step::Subtract(matrix()?),
                "scale" => Step::Scale(matrix()?),
                "tanh" => Step::Tanh,
                other => store.ensure(other == "normalise").map(|()| Step::Normalise)?,
            };
            match &step {
                Step::Multiply(matrix) => {
                    store.ensure(std::mem::replace(&mut width, matrix.ncols()) == matrix.nrows())?
                }
                Step::Subtract(row) | Step::Scale(row) => store.ensure(row.dim() == (1, width))?,
                Step::Tanh | Step::Normalise => {}
            }
            steps.push(step);
        }
        store.ensure(width == final_width).map(|()| Self { steps })
    }
}

//! What is done to a vector, step by step.

use half::f16;
use ndarray::{ArrayView2, Axis};
use rayon::prelude::*;

use crate::error::Result;
use crate::linalg::{
    Candidates, Matrix, narrow, normalise, normalise_rows, product_into, rows_mut, select, tanh,
};
use crate::store::{Sections, Store};

const ROWS_PER_TASK: usize = 1024;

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
        match (self.steps.last_mut(), step) {
            (Some(Step::Multiply(first)), Step::Multiply(second)) => *first = first.dot(&second),
            (_, step) => self.steps.push(step),
        }
        self
    }

    /// Runs on this thread; callers share out the rows.
    pub fn apply(&self, vectors: ArrayView2<'_, f32>) -> Matrix {
        let times = |rows: ArrayView2<'_, f32>, matrix: &Matrix| {
            let mut mapped = Matrix::zeros((rows.nrows(), matrix.ncols()));
            product_into(rows, matrix.view(), mapped.view_mut());
            mapped
        };
        let (mut rows, steps) = match &self.steps[..] {
            [Step::Multiply(matrix), later @ ..] => (times(vectors, matrix), later),
            steps => (vectors.to_owned(), steps),
        };
        for step in steps {
            match step {
                Step::Multiply(matrix) => rows = times(rows.view(), matrix),
                Step::Subtract(offset) => rows -= offset,
                Step::Scale(factors) => rows *= factors,
                Step::Tanh => tanh(&mut rows),
                Step::Normalise => rows_mut(&mut rows).for_each(normalise),
            }
        }
        rows
    }

    /// Runs on all threads.
    pub fn apply_to(&self, vectors: &Matrix, rows: &[usize]) -> Matrix {
        let mut mapped = Matrix::zeros((rows.len(), self.width_from(vectors.ncols())));
        let tasks = mapped
            .axis_chunks_iter_mut(Axis(0), ROWS_PER_TASK)
            .into_par_iter()
            .zip(rows.par_chunks(ROWS_PER_TASK));
        tasks.for_each(|(mut mapped, rows)| mapped.assign(&self.apply(select(vectors, rows).view())));
        mapped
    }

    /// The images of these `rows`, ready to be searched.
    pub fn candidates(&self, vectors: &Matrix, rows: &[usize]) -> Candidates {
        let width = self.width_from(vectors.ncols());
        Candidates::new(map_to_halves(vectors, rows, width, |vectors, _| self.apply(vectors)), width)
    }

    pub fn width_from(&self, width: usize) -> usize {
        self.steps.iter().fold(width, |width, step| match step {
            Step::Multiply(matrix) => matrix.ncols(),
            _ => width,
        })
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

/// What `map` makes of these `rows`, on all threads. It takes a task's rows and the task's number.
pub fn map_to_halves(
    vectors: &Matrix,
    rows: &[usize],
    width: usize,
    map: impl Fn(ArrayView2<'_, f32>, usize) -> Matrix + Sync,
) -> Vec<f16> {
    let mut halves: Vec<f16> = bytemuck::zeroed_vec(rows.len() * width);
    let tasks = rows.par_chunks(ROWS_PER_TASK).zip(halves.par_chunks_mut(ROWS_PER_TASK * width));
    tasks.enumerate().for_each(|(task, (rows, halves))| {
        narrow(map(select(vectors, rows).view(), task).as_slice().expect("matrices are row-major"), halves);
    });
    halves
}

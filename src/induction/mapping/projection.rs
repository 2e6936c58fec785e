//! A map on vectors, as a sequence of simple steps such as "multiply by this matrix" or "normalise".
//!
//! Every way of mapping two languages into one space gives such a projection for each language. A projection
//! can be stored in a model, so that vectors that are made later, from character n-grams, can be carried into
//! the shared space too.

use half::f16;
use ndarray::{Array1, ArrayView2, Axis};

use crate::error::Result;
use crate::linalg::{
    Matrix, SearchIndex, narrow, normalise, normalise_rows, product_into, rows_mut, select, tanh,
};
use crate::parallel;
use crate::store::{Sections, Store};

/// How many vectors one thread maps at a time.
const ROWS_PER_CHUNK: usize = 1024;

/// One step of a [`Projection`].
#[derive(Clone)]
pub enum Transform {
    /// Multiplies the vector, as a row, by this matrix.
    Multiply(Matrix),
    /// Subtracts the only row of this matrix.
    Subtract(Matrix),
    /// Multiplies each dimension by its factor in the only row of this matrix.
    Scale(Matrix),
    /// Applies tanh to each dimension.
    Tanh,
    /// Brings the vector to unit length.
    Normalise,
}

/// Steps that are applied to a vector in order. The default has none, and leaves a vector as it is.
#[derive(Clone, Default)]
pub struct Projection {
    pub steps: Vec<Transform>,
}

impl Projection {
    /// Brings each row of `vectors` to unit length, subtracts the mean row, and brings it to unit length
    /// again, as every method of induction expects. Returns the projection that does the same to other
    /// vectors, with the same mean.
    pub fn centre_and_normalise(vectors: &mut Matrix) -> Self {
        normalise_rows(vectors);

        let mut sums = Array1::<f64>::zeros(vectors.ncols());
        for row in vectors.rows() {
            sums.zip_mut_with(&row, |sum, &value| *sum += f64::from(value));
        }
        let mean = sums.mapv(|sum| (sum / vectors.nrows() as f64) as f32).insert_axis(Axis(0));
        *vectors -= &mean;

        normalise_rows(vectors);
        Self { steps: vec![Transform::Normalise, Transform::Subtract(mean), Transform::Normalise] }
    }

    /// If the steps are exactly "multiply, normalise, multiply", merges them into one product. The mapped
    /// vectors keep their directions but not their lengths, so the caller must normalise them. Any other
    /// projection is returned as it is.
    pub fn without_inner_normalising(self) -> Self {
        match &self.steps[..] {
            [Transform::Multiply(first), Transform::Normalise, Transform::Multiply(second)] => {
                Self { steps: vec![Transform::Multiply(first.dot(second))] }
            }
            _ => self,
        }
    }

    /// Appends a step. Two products in a row become one.
    pub fn then(mut self, step: Transform) -> Self {
        match (self.steps.last_mut(), step) {
            (Some(Transform::Multiply(first)), Transform::Multiply(second)) => *first = first.dot(&second),
            (_, step) => self.steps.push(step),
        }
        self
    }

    /// Maps each row of `vectors`, on this thread alone.
    pub fn apply(&self, vectors: ArrayView2<'_, f32>) -> Matrix {
        let times = |rows: ArrayView2<'_, f32>, matrix: &Matrix| {
            let mut mapped = Matrix::zeros((rows.nrows(), matrix.ncols()));
            product_into(rows, matrix.view(), mapped.view_mut());
            mapped
        };
        // A product makes a new matrix anyway, so if it comes first, the input need not be copied.
        let (mut rows, steps) = match &self.steps[..] {
            [Transform::Multiply(matrix), later @ ..] => (times(vectors, matrix), later),
            steps => (vectors.to_owned(), steps),
        };
        for step in steps {
            match step {
                Transform::Multiply(matrix) => rows = times(rows.view(), matrix),
                Transform::Subtract(offset) => rows -= offset,
                Transform::Scale(factors) => rows *= factors,
                Transform::Tanh => tanh(&mut rows),
                Transform::Normalise => rows_mut(&mut rows).for_each(normalise),
            }
        }
        rows
    }

    /// Maps these `rows` of `vectors`, on all threads.
    pub fn apply_to_rows(&self, vectors: &Matrix, rows: &[usize]) -> Matrix {
        let mut mapped = Matrix::zeros((rows.len(), self.output_width(vectors.ncols())));
        let chunks = mapped.axis_chunks_iter_mut(Axis(0), ROWS_PER_CHUNK).zip(rows.chunks(ROWS_PER_CHUNK));
        parallel::for_each(chunks, |(mut mapped, rows)| {
            mapped.assign(&self.apply(select(vectors, rows).view()));
        });
        mapped
    }

    /// Maps these `rows` of `vectors`, and indexes the results for a search for nearest neighbours.
    pub fn search_index(&self, vectors: &Matrix, rows: &[usize]) -> SearchIndex {
        let width = self.output_width(vectors.ncols());
        SearchIndex::new(map_to_halves(vectors, rows, width, &|vectors, _| self.apply(vectors)), width)
    }

    /// The number of dimensions that a vector has after all steps.
    fn output_width(&self, input_width: usize) -> usize {
        self.steps.iter().fold(input_width, |width, step| match step {
            Transform::Multiply(matrix) => matrix.ncols(),
            _ => width,
        })
    }

    /// Stores the kinds of the steps under `name`, and each step's matrix under `name.INDEX`.
    pub fn save(&self, name: &str, sections: &mut Sections<'_>) {
        let mut kinds = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            let (kind, matrix) = match step {
                Transform::Multiply(matrix) => ("multiply", Some(matrix)),
                Transform::Subtract(offset) => ("subtract", Some(offset)),
                Transform::Scale(factors) => ("scale", Some(factors)),
                Transform::Tanh => ("tanh", None),
                Transform::Normalise => ("normalise", None),
            };
            if let Some(matrix) = matrix {
                sections.add_matrix(&format!("{name}.{index}"), matrix);
            }
            kinds.push(kind);
        }
        sections.add_json(name, &kinds);
    }

    /// Loads a projection, and checks that its steps lead from `input_width` dimensions to `output_width`.
    pub fn load(name: &str, store: &Store, input_width: usize, output_width: usize) -> Result<Self> {
        let mut steps = Vec::new();
        let mut width = input_width;
        for (index, kind) in store.json::<Vec<String>>(name)?.iter().enumerate() {
            let matrix = || store.matrix(&format!("{name}.{index}"));
            let step = match kind.as_str() {
                "multiply" => Transform::Multiply(matrix()?),
                "subtract" => Transform::Subtract(matrix()?),
                "scale" => Transform::Scale(matrix()?),
                "tanh" => Transform::Tanh,
                "normalise" => Transform::Normalise,
                _ => return Err(store.damaged()),
            };
            match &step {
                Transform::Multiply(matrix) => {
                    store.ensure(matrix.nrows() == width)?;
                    width = matrix.ncols();
                }
                Transform::Subtract(row) | Transform::Scale(row) => store.ensure(row.dim() == (1, width))?,
                Transform::Tanh | Transform::Normalise => {}
            }
            steps.push(step);
        }
        store.ensure(width == output_width)?;
        Ok(Self { steps })
    }
}

/// Applies `map` to these `rows` of `vectors` on all threads, and gives the results end to end in half
/// precision. `map` takes a chunk of up to [`ROWS_PER_CHUNK`] vectors and the chunk's number, counted from 0,
/// and gives a vector of `width` dimensions for each.
pub fn map_to_halves(
    vectors: &Matrix,
    rows: &[usize],
    width: usize,
    map: &(dyn Fn(ArrayView2<'_, f32>, usize) -> Matrix + Sync),
) -> Vec<f16> {
    let mut halves: Vec<f16> = bytemuck::zeroed_vec(rows.len() * width);
    let chunks = rows.chunks(ROWS_PER_CHUNK).zip(halves.chunks_mut(ROWS_PER_CHUNK * width));
    parallel::for_each(chunks.enumerate(), |(chunk_index, (rows, halves))| {
        let mapped = map(select(vectors, rows).view(), chunk_index);
        narrow(mapped.as_slice().expect("matrices are row-major"), halves);
    });
    halves
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn steps_apply_in_order() {
        let projection = Projection::default()
            .then(Transform::Subtract(array![[1.0, 0.0]]))
            .then(Transform::Multiply(array![[0.0, 1.0], [1.0, 0.0]]))
            .then(Transform::Scale(array![[3.0, 2.0]]))
            .then(Transform::Normalise);
        // Only row 1 is mapped. (3, 1) becomes (2, 1), then (1, 2), then (3, 4), whose length is 5.
        assert_close(&projection.apply_to_rows(&array![[0.0, 0.0], [3.0, 1.0]], &[1]), &[0.6, 0.8], 1e-6);
    }
}

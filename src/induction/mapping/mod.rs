//! Maps that carry the two languages' vectors into one space.

mod least_squares;
mod network;
mod projection;
mod whitened;

pub use least_squares::least_squares;
pub use network::network;
pub use projection::{Projection, Step, map_to_halves};
pub use whitened::{Leading, whitened};

use super::seeds::Seeds;
use crate::error::Result;
use crate::linalg::{Matrix, Symmetric, normalise_rows, product, select};

/// One of a kind for each language.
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

impl Both<Projection> {
    /// Turns both images alike, so that their first dimensions hold most of their length. That
    /// changes no score, and shortens a search.
    pub fn with_principal_axes(self, vectors: Both<&Matrix>) -> Result<Self> {
        const SAMPLE: usize = 1500;
        let spread = |map: &Projection, vectors: &Matrix| {
            let rows: Vec<usize> = (0..vectors.nrows()).step_by(vectors.nrows().div_ceil(SAMPLE)).collect();
            let mut images = map.apply_to(vectors, &rows);
            normalise_rows(&mut images);
            scatter(&images)
        };
        let axes = Symmetric::of(
            (spread(&self.source, vectors.source) + spread(&self.target, vectors.target)).view(),
        )?
        .axes();
        Ok(Self {
            source: self.source.then(Step::Multiply(axes.clone())),
            target: self.target.then(Step::Multiply(axes)),
        })
    }
}

/// XᵀX with a ridge, so that it can be inverted even with fewer seeds than dimensions.
fn scatter(vectors: &Matrix) -> Matrix {
    const RIDGE: f32 = 0.08;
    product(vectors.t(), vectors.view()) + Matrix::eye(vectors.ncols()) * RIDGE
}

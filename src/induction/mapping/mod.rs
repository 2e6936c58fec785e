//! Maps that carry the two languages' vectors into one space.

mod least_squares;
mod network;
mod projection;
mod whitened;

pub use least_squares::least_squares;
pub use network::network;
pub use projection::{Projection, Step};
pub use whitened::whitened;

use super::seeds::Seeds;
use crate::support::linalg::{Matrix, product, select};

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

/// XᵀX with a ridge, so that it can be inverted even with fewer seeds than dimensions.
fn scatter(vectors: &Matrix) -> Matrix {
    const RIDGE: f32 = 0.08;
    product(vectors.t(), vectors.view()) + Matrix::eye(vectors.ncols()) * RIDGE
}

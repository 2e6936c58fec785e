//! The scatter matrix of a set of vectors, and the rotation of a shared space to its principal axes.
//!
//! With the vectors as the rows of X, the scatter matrix XᵀX is their covariance, without centring or
//! averaging. Its eigenvectors are the principal axes: the directions in which the vectors vary most.

use super::projection::{Projection, Transform};
use crate::error::Result;
use crate::induction::both::Both;
use crate::linalg::{Matrix, SymmetricEigen, normalise_rows, product};

/// Added to a scatter matrix's diagonal, so that it can be inverted even with fewer seeds than dimensions.
const RIDGE: f32 = 0.08;
/// The principal axes are estimated from at most this many words of each language.
const SAMPLED_WORDS: usize = 1500;

/// The scatter matrix of the rows of `vectors`, with [`RIDGE`] added to its diagonal.
pub fn scatter(vectors: &Matrix) -> Matrix {
    product(vectors.t(), vectors.view()) + Matrix::eye(vectors.ncols()) * RIDGE
}

impl Both<Projection> {
    /// Ends the source's and the target's map into the shared space with the same rotation, after which the
    /// first dimensions hold most of a vector's length. That changes no score, and lets a rough search look
    /// at the first dimensions alone. `vectors` are each language's word vectors before mapping.
    pub fn with_principal_axes(self, vectors: Both<&Matrix>) -> Result<Self> {
        let joint_scatter =
            scatter_after(&self.source, vectors.source) + scatter_after(&self.target, vectors.target);
        // The axes are the eigenvectors, as columns, with that of the largest eigenvalue first.
        let axes = SymmetricEigen::of(joint_scatter.view())?.axes();
        Ok(Self {
            source: self.source.then(Transform::Multiply(axes.clone())),
            target: self.target.then(Transform::Multiply(axes)),
        })
    }
}

/// The scatter matrix of evenly spaced rows of `vectors`, once they are mapped and scaled to unit length.
fn scatter_after(map: &Projection, vectors: &Matrix) -> Matrix {
    let rows: Vec<usize> = (0..vectors.nrows()).step_by(vectors.nrows().div_ceil(SAMPLED_WORDS)).collect();
    let mut mapped = map.apply_to_rows(vectors, &rows);
    normalise_rows(&mut mapped);
    scatter(&mapped)
}

//! The linear map of Mikolov et al. (2013), fitted to the seed pairs by ridge regression.
//!
//! It carries target vectors into the source's space, which is the direction that Wijaya et al. (2017) use.

use super::principal_axes::scatter;
use super::projection::{Projection, Transform};
use crate::error::Result;
use crate::induction::both::Both;
use crate::linalg::{Matrix, SymmetricEigen, product};

/// Finds the W that minimises ‖TW − S‖² + λ‖W‖², where the rows of T and S are the target and source vectors
/// of the seed `pairs`, and λ is a small constant. That is W = (TᵀT + λI)⁻¹ TᵀS, and [`scatter`] gives the
/// sum in brackets.
///
/// Returns each language's map into the shared space. Target vectors are multiplied by W, and source vectors
/// stay as they are.
pub fn least_squares(pairs: &Both<Matrix>) -> Result<Both<Projection>> {
    let inverse = SymmetricEigen::of(scatter(&pairs.target).view())?.power(-1.0);
    let map = inverse.dot(&product(pairs.target.t(), pairs.source.view()));
    Ok(Both { source: Projection::default(), target: Projection { steps: vec![Transform::Multiply(map)] } })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, random_matrix};

    #[test]
    fn an_exact_map_is_recovered() {
        let (target, map) = (random_matrix(5000, 4, 1), random_matrix(4, 7, 2));
        let maps = least_squares(&Both { source: target.dot(&map), target }).unwrap();
        // Mapping the identity matrix gives W itself.
        assert_close(&maps.target.apply(Matrix::eye(4).view()), &map, 2e-3);
    }
}

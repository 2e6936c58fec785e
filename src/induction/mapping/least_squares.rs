//! The linear map of Mikolov et al. (2013), from target to source as in the BPR paper.

use super::{Both, Projection, Step, scatter};
use crate::error::Result;
use crate::linalg::{Matrix, Symmetric, product};

/// Minimises ‖target · W − source‖², with a ridge.
pub fn least_squares(pairs: &Both<Matrix>) -> Result<Both<Projection>> {
    let inverse = Symmetric::of(scatter(&pairs.target).view())?.power(-1.0);
    let map = inverse.dot(&product(pairs.target.t(), pairs.source.view()));
    Ok(Both { source: Projection::default(), target: Projection { steps: vec![Step::Multiply(map)] } })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, random_matrix};

    #[test]
    fn an_exact_map_is_recovered() {
        let (target, map) = (random_matrix(5000, 4, 1), random_matrix(4, 7, 2));
        let maps = least_squares(&Both { source: target.dot(&map), target }).unwrap();
        assert_close(&maps.target.apply(Matrix::eye(4).view()), &map, 2e-3);
    }
}

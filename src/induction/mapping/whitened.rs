//! The supervised mapping of Artetxe, Labaka and Agirre (2018), known from VecMap: whiten both
//! sides, rotate them onto each other, weight each direction by how well they agree in it, and
//! undo the whitening.

use super::{Both, Projection, Step, scatter};
use crate::support::error::Result;
use crate::support::linalg::{Matrix, Svd, Symmetric, product};

/// Maps to unit vectors whose first dimensions agree best.
pub fn whitened(pairs: &Both<Matrix>) -> Result<Both<Projection>> {
    let (source, target) =
        (Symmetric::of(scatter(&pairs.source).view())?, Symmetric::of(scatter(&pairs.target).view())?);
    let cross = product(pairs.source.t(), pairs.target.view());
    let agreement = Svd::of(source.power(-0.5).dot(&cross).dot(&target.power(-0.5)).view())?;
    let projection = |scatter: &Symmetric, rotation: &Matrix| {
        let weighted = scatter.power(-0.5).dot(rotation) * agreement.values.sqrt();
        let unwhitening = rotation.t().dot(&scatter.power(0.5)).dot(rotation);
        Projection { steps: vec![Step::Multiply(weighted.dot(&unwhitening)), Step::Normalise] }
    };
    Ok(Both { source: projection(&source, &agreement.left), target: projection(&target, &agreement.right) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::testing::{assert_close, random_matrix};

    #[test]
    fn a_rotated_copy_in_more_dimensions_is_mapped_back() {
        let source = random_matrix(200, 6, 1);
        let rotation = Svd::of(random_matrix(9, 6, 2).view()).unwrap().left;
        let maps = whitened(&Both { target: source.dot(&rotation.t()), source }).unwrap();
        let unseen = random_matrix(5, 6, 3);
        assert_close(
            &maps.source.apply(unseen.view()),
            &maps.target.apply(unseen.dot(&rotation.t()).view()),
            1e-3,
        );
    }
}

//! The supervised mapping of Artetxe, Labaka and Agirre (2018), known from VecMap: whiten both
//! sides, rotate them onto each other, weight each direction by how well they agree in it, and
//! undo the whitening.

use super::{Both, Projection, Step, scatter};
use crate::error::Result;
use crate::linalg::{Matrix, Svd, Symmetric, product};

/// Which dimensions come first.
#[derive(Clone, Copy)]
pub enum Leading {
    /// Those that hold most of a vector's length, which shortens a search.
    Longest,
    /// Those in which the languages agree best, which a low rank should keep.
    Agreeing,
}

/// Maps to unit vectors.
pub fn whitened(pairs: &Both<Matrix>, leading: Leading) -> Result<Both<Projection>> {
    let (source, target) =
        (Symmetric::of(scatter(&pairs.source).view())?, Symmetric::of(scatter(&pairs.target).view())?);
    let cross = product(pairs.source.t(), pairs.target.view());
    let agreement = Svd::of(source.power(-0.5).dot(&cross).dot(&target.power(-0.5)).view())?;
    // Each side's map, and the scatter of the pairs' images under it.
    let side = |scatter: &Symmetric, rotation: &Matrix| {
        let unwhitening = rotation.t().dot(&scatter.power(0.5)).dot(rotation);
        let weighted = &unwhitening * &agreement.values.sqrt().insert_axis(ndarray::Axis(1));
        (scatter.power(-0.5).dot(rotation).dot(&weighted), weighted.t().dot(&weighted))
    };
    let (source, target) = (side(&source, &agreement.left), side(&target, &agreement.right));
    let axes = match leading {
        Leading::Longest => Symmetric::of((source.1 + target.1).view())?.axes(),
        Leading::Agreeing => Matrix::eye(source.0.ncols()),
    };
    let projection =
        |map: Matrix| Projection { steps: vec![Step::Multiply(map.dot(&axes)), Step::Normalise] };
    Ok(Both { source: projection(source.0), target: projection(target.0) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, random_matrix};

    #[test]
    fn a_rotated_copy_in_more_dimensions_is_mapped_back() {
        let source = random_matrix(200, 6, 1);
        let rotation = Svd::of(random_matrix(9, 6, 2).view()).unwrap().left;
        let maps = whitened(&Both { target: source.dot(&rotation.t()), source }, Leading::Longest).unwrap();
        let unseen = random_matrix(5, 6, 3);
        assert_close(
            &maps.source.apply(unseen.view()),
            &maps.target.apply(unseen.dot(&rotation.t()).view()),
            1e-3,
        );
    }
}

//! The supervised mapping of Artetxe, Labaka and Agirre (2018), known from VecMap.
//!
//! It takes the vectors of the seed pairs, and gives a linear map for each language in four steps:
//!
//! 1. Whiten each language: make its dimensions uncorrelated and of equal variance.
//! 2. Rotate the two onto each other, by the SVD of their cross-correlation.
//! 3. Weight each direction by how well the languages agree in it.
//! 4. Undo the whitening.

use ndarray::Axis;

use super::principal_axes::scatter;
use super::projection::{Projection, Transform};
use crate::error::Result;
use crate::induction::both::Both;
use crate::linalg::{Matrix, Svd, SymmetricEigen, product};

/// Which dimensions of the shared space come first.
#[derive(Clone, Copy)]
pub enum AxisOrder {
    /// The dimensions that hold most of a vector's length. A search can then look at fewer leading
    /// dimensions.
    ByVariance,
    /// The dimensions in which the languages agree best, so that a model of low rank can keep just the
    /// leading ones.
    ByAgreement,
}

/// One language's map, before the axes are put in order.
struct LinearMap {
    matrix: Matrix,
    /// The scatter matrix of the seeds' vectors after this map.
    mapped_scatter: Matrix,
}

/// Fits both languages' maps to the vectors of the seed `pairs`: row n of each matrix belongs to pair n. The
/// maps give vectors of unit length, with as many dimensions as the language that has fewer.
pub fn whitened(pairs: &Both<Matrix>, order: AxisOrder) -> Result<Both<Projection>> {
    // The scatter matrix of vectors X is XᵀX, with a little added to its diagonal so that it has an inverse.
    // To the power of −1/2 it whitens, and to the power of 1/2 it undoes that.
    let source_scatter = SymmetricEigen::of(scatter(&pairs.source).view())?;
    let target_scatter = SymmetricEigen::of(scatter(&pairs.target).view())?;
    let cross = product(pairs.source.t(), pairs.target.view());
    // The singular vectors are the two rotations, and the singular values say how well each direction agrees.
    let agreement = Svd::of(source_scatter.power(-0.5).dot(&cross).dot(&target_scatter.power(-0.5)).view())?;

    let linear_map = |scatter: &SymmetricEigen, rotation: &Matrix| {
        // Step 4 comes after the rotation, so it is expressed in the rotated axes. `weighted` is steps 3 and
        // 4 together. Each language weights a direction by the square root of its singular value, so that the
        // two share the weight evenly.
        let unwhitening = rotation.t().dot(&scatter.power(0.5)).dot(rotation);
        let weighted = &unwhitening * &agreement.values.sqrt().insert_axis(Axis(1));
        LinearMap {
            matrix: scatter.power(-0.5).dot(rotation).dot(&weighted),
            // After steps 1 and 2, the seeds' scatter matrix is the identity, so only `weighted` shapes it.
            mapped_scatter: weighted.t().dot(&weighted),
        }
    };
    let source = linear_map(&source_scatter, &agreement.left);
    let target = linear_map(&target_scatter, &agreement.right);

    let axes = match order {
        // `axes` gives the eigenvectors as columns, that of the largest eigenvalue first.
        AxisOrder::ByVariance => {
            SymmetricEigen::of((source.mapped_scatter + target.mapped_scatter).view())?.axes()
        }
        // The SVD has already sorted the dimensions by agreement.
        AxisOrder::ByAgreement => Matrix::eye(source.matrix.ncols()),
    };
    let projection = |matrix: Matrix| Projection {
        steps: vec![Transform::Multiply(matrix.dot(&axes)), Transform::Normalise],
    };
    Ok(Both { source: projection(source.matrix), target: projection(target.matrix) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, random_matrix};

    #[test]
    fn a_rotated_copy_in_more_dimensions_is_mapped_back() {
        let source = random_matrix(200, 6, 1);
        let rotation = Svd::of(random_matrix(9, 6, 2).view()).unwrap().left;
        let maps =
            whitened(&Both { target: source.dot(&rotation.t()), source }, AxisOrder::ByVariance).unwrap();
        let unseen = random_matrix(5, 6, 3);
        assert_close(
            &maps.source.apply(unseen.view()),
            &maps.target.apply(unseen.dot(&rotation.t()).view()),
            1e-3,
        );
    }
}

//! Decides how many dimensions of the vectors a search has to look at.
//!
//! Mapped word vectors have most of their length in a few directions, and the mapping puts those
//! first. So a vector's leading dimensions, its *sketch*, are enough to tell which rows can be near a
//! query. Only the sketch is quantised and searched; the best hits are then scored in full.

use super::tiles::{GROUP_SIZE, GROUPS_PER_RUN};
use super::vector::dot;

/// About this many rows are sampled to see how the length is spread over the dimensions.
const SAMPLED_ROWS: usize = 500;
/// Fewer rows than this are quick to search in all their dimensions.
const MIN_ROWS: usize = 4096;
/// A vector is never cut to fewer dimensions than this.
const MIN_DIMENSIONS: usize = 64;
/// A fine sketch aims to hold this share of the vectors' squared length.
const FINE_LENGTH_SHARE: f32 = 0.84;
/// A fine sketch keeps at least one in this many dimensions.
const FINE_MAX_REDUCTION: usize = 3;
/// A rough sketch aims to hold this share of the vectors' squared length.
const ROUGH_LENGTH_SHARE: f32 = 0.7;
/// A rough sketch keeps at least one in this many dimensions.
const ROUGH_MAX_REDUCTION: usize = 5;
/// A sketch's squared length counts as at least this, to avoid a division by zero.
const MIN_SQUARED_LENGTH: f32 = 1e-20;

/// A function that copies the vector of the given row into the given buffer.
pub type ReadRow<'a> = &'a (dyn Fn(usize, &mut [f32]) + Sync);

/// How much of each vector a search looks at.
#[derive(Clone, Copy)]
pub enum Sketch {
    /// The search uses every dimension.
    Whole,
    /// The search finds nearly all of a query's best 20 rows, if its best 100 hits are rescored.
    Fine,
    /// The search gives a good mean score of a query's best 10 rows, if its best 20 hits are rescored.
    Rough,
}

impl Sketch {
    /// How many leading dimensions this sketch takes, of `rows` vectors with `width` dimensions. It takes all
    /// of them if the rows are few, or if cutting would save little.
    pub fn dimensions(self, rows: usize, width: usize, read_row: ReadRow<'_>) -> usize {
        let (length_share, max_reduction) = match self {
            Self::Fine if rows >= MIN_ROWS => (FINE_LENGTH_SHARE, FINE_MAX_REDUCTION),
            Self::Rough if rows >= MIN_ROWS => (ROUGH_LENGTH_SHARE, ROUGH_MAX_REDUCTION),
            _ => return width,
        };

        let shares = length_shares(rows, width, read_row);
        let mut missing_share = length_share * shares.iter().sum::<f32>();
        let leading = shares.iter().take_while(|&share| {
            missing_share -= share;
            missing_share > 0.0
        });
        let dimensions = leading.count().max(width / max_reduction).max(MIN_DIMENSIONS);

        // The search multiplies `GROUPS_PER_RUN * GROUP_SIZE` = 12 dimensions at a time (see `tiles.rs`), so
        // rounding up to a multiple of that costs little. A sketch that saves less than a third of the
        // dimensions is not worth its errors.
        let dimensions = dimensions.next_multiple_of(GROUPS_PER_RUN * GROUP_SIZE);
        if 3 * dimensions > 2 * width { width } else { dimensions }
    }
}

/// Each dimension's share of a row's squared length, summed over a sample of the rows.
fn length_shares(rows: usize, width: usize, read_row: ReadRow<'_>) -> Vec<f32> {
    let mut vector = vec![0.0; width];
    let mut shares = vec![0.0; width];
    for row in (0..rows).step_by(rows / SAMPLED_ROWS) {
        read_row(row, &mut vector);
        let squared_length = dot(&vector, &vector).max(f32::MIN_POSITIVE);
        for (share, value) in shares.iter_mut().zip(&vector) {
            *share += value * value / squared_length;
        }
    }
    shares
}

/// The factor that gives a vector's first `dimensions` the length of the whole vector. Without it, a
/// word whose meaning lies in the later dimensions would be near nothing.
pub fn length_correction(vector: &[f32], dimensions: usize) -> f32 {
    let (sketch, rest) = vector.split_at(dimensions);
    if rest.is_empty() {
        return 1.0;
    }
    (1.0 + dot(rest, rest) / dot(sketch, sketch).max(MIN_SQUARED_LENGTH)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_vectors_with_their_length_in_front_are_cut() {
        let dimensions = |used_dimensions: usize| {
            let read_row = |_: usize, vector: &mut [f32]| vector[..used_dimensions].fill(1.0);
            [Sketch::Whole, Sketch::Fine, Sketch::Rough].map(|sketch| sketch.dimensions(5000, 300, &read_row))
        };
        // The length is spread evenly over the first `used_dimensions`. Of 150, the sketches take 84% and
        // 70%, each rounded up to a multiple of 12. Of 300, those shares would save less than a third.
        assert_eq!(dimensions(150), [300, 132, 108]);
        assert_eq!(dimensions(300), [300; 3]);
        // The whole vector has the length 5, and its first dimension the length 3.
        assert_eq!(length_correction(&[3.0, 4.0], 1), 5.0 / 3.0);
    }
}

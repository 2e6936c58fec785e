//! Mapped word vectors have most of their length in a few directions. With those first, the leading
//! dimensions alone tell which rows can be near a query.

use super::dot;
use super::tiles::{GROUP, RUN};

const SAMPLE: usize = 500;
/// Fewer rows are quick to search as they are.
const FEWEST_ROWS: usize = 4096;
const FEWEST_DIMENSIONS: usize = 64;

/// How much of the vectors their codes stand for.
#[derive(Clone, Copy)]
pub enum Sketch {
    /// Every dimension.
    Whole,
    /// Enough to find nearly all of a query's best 20, if a hundred are scored again.
    Fine,
    /// Enough for the mean score of its best 10, if twice as many are.
    Rough,
}

impl Sketch {
    /// How many leading dimensions that takes. `read` puts a row's values in the buffer that it is given.
    pub(super) fn dimensions(self, rows: usize, dimension: usize, read: impl Fn(usize, &mut [f32])) -> usize {
        let (share_of_squares, least) = match self {
            Self::Fine if rows >= FEWEST_ROWS => (0.84, dimension / 3),
            Self::Rough if rows >= FEWEST_ROWS => (0.7, dimension / 5),
            _ => return dimension,
        };
        let (mut values, mut shares) = (vec![0.0; dimension], vec![0.0; dimension]);
        for row in (0..rows).step_by(rows / SAMPLE) {
            read(row, &mut values);
            let squares = dot(&values, &values).max(f32::MIN_POSITIVE);
            shares.iter_mut().zip(&values).for_each(|(share, value)| *share += value * value / squares);
        }
        let mut wanted = share_of_squares * shares.iter().sum::<f32>();
        let leading = shares.iter().take_while(|&share| {
            wanted -= share;
            wanted > 0.0
        });
        let leading = leading.count().max(least).max(FEWEST_DIMENSIONS).next_multiple_of(RUN * GROUP);
        if 3 * leading > 2 * dimension { dimension } else { leading }
    }
}

/// The factor that gives a vector's `leading` part the whole one's length. Without it, a word whose
/// meaning lies in the later dimensions would be near nothing.
pub(super) fn stretch(values: &[f32], leading: usize) -> f32 {
    let (first, rest) = values.split_at(leading);
    if rest.is_empty() { 1.0 } else { (1.0 + dot(rest, rest) / dot(first, first).max(1e-20)).sqrt() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_vectors_with_their_length_in_front_are_cut() {
        let dimensions = |heavy: usize| {
            let read = |_, values: &mut [f32]| {
                values.iter_mut().enumerate().for_each(|(at, value)| *value = f32::from(at < heavy))
            };
            [Sketch::Whole, Sketch::Fine, Sketch::Rough].map(|sketch| sketch.dimensions(5000, 300, read))
        };
        // 84% and 70% of 150, each rounded up to a dozen.
        assert_eq!(dimensions(150), [300, 132, 108]);
        assert_eq!(dimensions(300), [300; 3]);
        assert_eq!(stretch(&[3.0, 4.0], 1), 5.0 / 3.0);
    }
}

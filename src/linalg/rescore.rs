//! The last step of a search, which gives its hits exact scores.
//!
//! The quantised codes that are searched only approximate the vectors. So a search asks for more hits
//! than it wants, and this module scores them again from all their dimensions and keeps the best.

use half::f16;

use super::codes::{Codes, OwnedCodes};
use super::halves::{dots, narrow};
use super::hit::Hit;
use super::matrix::Matrix;
use super::sketch::Sketch;

/// Keeps the `k` best hits, best first.
pub fn keep_best(hits: &mut Vec<Hit>, k: usize) {
    if hits.len() > k {
        hits.select_nth_unstable_by(k, Hit::order);
        hits.truncate(k);
    }
    hits.sort_unstable_by(Hit::order);
}

/// Vectors in memory that are ready to be searched: their leading dimensions quantised to find hits, and all
/// dimensions in half precision to rescore the hits.
pub struct SearchIndex {
    halves: Vec<f16>,
    width: usize,
    codes: OwnedCodes,
}

impl SearchIndex {
    /// Indexes half-precision vectors of `width` dimensions, which lie one after another. The codes are a
    /// rough sketch: a search may miss some of a query's best rows, but gives a good estimate of their mean
    /// score, which is what CSLS needs.
    pub fn new(halves: Vec<f16>, width: usize) -> Self {
        Self { codes: OwnedCodes::of_halves(&halves, width, Sketch::Rough), halves, width }
    }

    /// Indexes the rows of a matrix.
    pub fn of(vectors: &Matrix) -> Self {
        let mut halves = vec![f16::ZERO; vectors.len()];
        narrow(vectors.as_slice().expect("matrices are row-major"), &mut halves);
        Self::new(halves, vectors.ncols())
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.codes.scales.len()
    }

    pub fn codes(&self) -> Codes<'_> {
        self.codes.view()
    }

    /// The vector of one row, with all its dimensions.
    pub fn row(&self, row: usize) -> &[f16] {
        &self.halves[row * self.width..][..self.width]
    }

    /// Scores each hit exactly, and returns the `k` best, best first.
    pub(super) fn rescored(&self, query: &[f32], mut hits: Vec<Hit>, k: usize) -> Vec<Hit> {
        let vectors: Vec<&[f16]> = hits.iter().map(|hit| self.row(hit.row)).collect();
        for (hit, product) in hits.iter_mut().zip(dots(query, &vectors)) {
            hit.score = product;
        }
        keep_best(&mut hits, k);
        hits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rescoring_replaces_the_scores_and_keeps_the_best() {
        let index = SearchIndex::of(&ndarray::array![[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]);
        let hits = (0..3).map(|row| Hit { row, score: 9.0 }).collect();
        let best = index.rescored(&[1.0, 2.0], hits, 2);
        // The dot products of the query with the three rows are 1, 2 and 3.
        assert_eq!(best, [Hit { row: 2, score: 3.0 }, Hit { row: 1, score: 2.0 }]);
    }
}

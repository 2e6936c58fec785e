//! The second half of a search. Codes only sketch the candidates, so the search asks for more than
//! it wants, and scores those again from all their dimensions.

use half::f16;

use super::{Codes, Hit, Matrix, OwnedCodes, Sketch, dots, narrow};

/// The `k` best of `hits`, best first. `rows` has the vector of each.
pub fn rescored(
    query: &[f32],
    mut hits: Vec<Hit>,
    rows: &[&[f16]],
    bias: impl Fn(usize) -> f32,
    k: usize,
) -> Vec<Hit> {
    hits.iter_mut().zip(dots(query, rows)).for_each(|(hit, product)| hit.score = product + bias(hit.row));
    if hits.len() > k {
        hits.select_nth_unstable_by(k, Hit::order);
        hits.truncate(k);
    }
    hits.sort_unstable_by(Hit::order);
    hits
}

/// Vectors in memory, with their rough codes.
pub struct Candidates {
    halves: Vec<f16>,
    width: usize,
    codes: OwnedCodes,
}

impl Candidates {
    pub fn new(halves: Vec<f16>, width: usize) -> Self {
        Self { codes: OwnedCodes::of_halves(&halves, width, Sketch::Rough), halves, width }
    }

    pub fn of(vectors: &Matrix) -> Self {
        let mut halves = vec![f16::ZERO; vectors.len()];
        narrow(vectors.as_slice().expect("matrices are row-major"), &mut halves);
        Self::new(halves, vectors.ncols())
    }

    pub fn len(&self) -> usize {
        self.codes.scales.len()
    }

    pub fn codes(&self) -> Codes<'_> {
        self.codes.view()
    }

    pub fn row(&self, row: usize) -> &[f16] {
        &self.halves[row * self.width..][..self.width]
    }

    pub(super) fn rescored(&self, query: &[f32], hits: Vec<Hit>, k: usize) -> Vec<Hit> {
        let rows: Vec<&[f16]> = hits.iter().map(|hit| self.row(hit.row)).collect();
        rescored(query, hits, &rows, |_| 0.0, k)
    }
}

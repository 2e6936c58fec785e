//! Compares a domain's source words with its targets by their word vectors.
//!
//! Only the domain's own targets are searched. They are few, so the search is quick, and a word's sense need
//! not be its nearest neighbour in the language at large.

use super::contexts::{ROWS_PER_TASK, Row, heaviest};
use super::sources::Sources;
use super::targets::{TargetId, Targets};
use crate::error::Result;
use crate::linalg::{Matrix, dot, product_into, row, rows_mut, select};
use crate::parallel;
use crate::propose::resources::Vectors;

/// This many of the nearest target words are kept for a source word.
const NEIGHBOURS: usize = 20;
/// They are sought among this many of the commonest target words.
const WORDS_SEARCHED: usize = 20_000;

/// The vectors of a domain's sources and targets, at unit length. One that is missing is all zeros.
pub struct DomainVectors {
    sources: Matrix,
    targets: Matrix,
    /// For each source word, the nearest target words with their cosines, best first.
    pub neighbours: Vec<Row>,
}

impl DomainVectors {
    /// Returns `None` if the model has no vectors.
    pub fn new(sources: &Sources, targets: &Targets, vectors: &Vectors) -> Result<Option<Self>> {
        let Some(dimension) = vectors.model().map(|model| model.space().dimension()) else { return Ok(None) };
        let of_sources = parallel::map(&sources.words, |word| vectors.of_source_word(word.spelling()));
        let of_targets =
            parallel::map(&targets.all, |target| vectors.of_target_phrase(&target.spellings.0[0].0));
        let mut found = Self {
            sources: to_matrix(of_sources, dimension)?,
            targets: to_matrix(of_targets, dimension)?,
            neighbours: Vec::new(),
        };

        let single_words = (0..targets.all.len()).filter(|&id| targets.all[id].words.len() == 1);
        found.neighbours = found.nearest_among(&single_words.take(WORDS_SEARCHED).collect::<Vec<_>>());
        Ok(Some(found))
    }

    /// The cosine of the source word with this index and a target.
    pub fn cosine(&self, word: usize, target: TargetId) -> f32 {
        dot(row(&self.sources, word), row(&self.targets, target as usize))
    }

    fn nearest_among(&self, ids: &[usize]) -> Vec<Row> {
        let searched = select(&self.targets, ids);
        let blocks: Vec<_> = self.sources.axis_chunks_iter(ndarray::Axis(0), 4 * ROWS_PER_TASK).collect();
        let by_block = parallel::map(blocks, |block| {
            let mut cosines = Matrix::zeros((block.nrows(), ids.len()));
            product_into(block, searched.t(), cosines.view_mut());
            let nearest = |cosines: ndarray::ArrayView1<'_, f32>| {
                let scored = ids.iter().zip(cosines).map(|(&id, &cosine)| (id as TargetId, cosine));
                heaviest(scored.filter(|&(_, cosine)| cosine > 0.0).collect(), NEIGHBOURS)
            };
            cosines.rows().into_iter().map(nearest).collect::<Vec<Row>>()
        });
        by_block.into_iter().flatten().collect()
    }
}

fn to_matrix(vectors: Vec<Result<Option<Vec<f32>>>>, dimension: usize) -> Result<Matrix> {
    let mut matrix = Matrix::zeros((vectors.len(), dimension));
    for (row, vector) in rows_mut(&mut matrix).zip(vectors) {
        if let Some(vector) = vector? {
            row.copy_from_slice(&vector);
        }
    }
    Ok(matrix)
}

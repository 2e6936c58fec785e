//! The BPR paper's auxiliary models: a second opinion on the vectors, and shared features such
//! as images.

use super::{Entry, Query, Signal};
use crate::error::Result;
use crate::induction::space::Space;
use crate::learn::ranker::Features;
use crate::linalg::Matrix;

const PROPOSED_BY_IMAGES: usize = 5;

pub struct Auxiliaries<'a> {
    pub bpr: Option<&'a Space>,
    pub images: &'a [Space],
}

impl Auxiliaries<'_> {
    /// The second opinion is asked only about this many of the bilinear model's best.
    pub const SECOND_OPINIONS: usize = 8;
}

impl Signal for Auxiliaries<'_> {
    fn propose(&self, query: &Query<'_>) -> Result<Vec<(usize, &'static str)>> {
        let mut rows = Vec::new();
        for space in self.images {
            let Some(vector) = space.vector(query.word)? else { continue };
            let hits = space
                .neighbours(
                    &Matrix::from_shape_vec((1, vector.len()), vector).expect("one row"),
                    PROPOSED_BY_IMAGES,
                )?
                .concat();
            rows.extend(
                hits.iter()
                    .filter_map(|hit| query.space.target.words.commonest(space.target.words.get(hit.row)))
                    .map(|row| (row, "images")),
            );
        }
        Ok(rows)
    }

    fn describe(&self, query: &Query<'_>, entries: &mut [Entry], _none: &mut Features) -> Result<()> {
        let is_among_best = |entry: &&mut Entry| {
            query.found.hits.iter().take(Self::SECOND_OPINIONS).any(|hit| hit.row == entry.row)
        };
        describe(
            self.bpr.map_or(&[], std::slice::from_ref),
            query,
            entries.iter_mut().filter(is_among_best),
            ["bpr", "bpr.score", "bpr.gap"],
        )?;
        describe(self.images, query, entries.iter_mut(), ["images", "images.score", "images.gap"])
    }
}

/// By the mean score over the `spaces` that have both words.
fn describe<'a>(
    spaces: &[Space],
    query: &Query<'_>,
    entries: impl Iterator<Item = &'a mut Entry>,
    [flag, score, gap]: [&'static str; 3],
) -> Result<()> {
    let vectors: Vec<Option<Vec<f32>>> =
        spaces.iter().map(|space| space.vector(query.word)).collect::<Result<_>>()?;
    let mut scored = Vec::new();
    for entry in entries.filter(|_| !spaces.is_empty()) {
        let target = query.space.target.words.get(entry.row);
        let of_space = |(space, vector): (&Space, &Option<Vec<f32>>)| {
            Some(space.score(vector.as_ref()?, space.target.words.find(target)?))
        };
        let scores: Vec<f32> = spaces.iter().zip(&vectors).filter_map(of_space).collect::<Result<_>>()?;
        scored
            .extend((!scores.is_empty()).then(|| (entry, scores.iter().sum::<f32>() / scores.len() as f32)));
    }
    let best = scored.iter().map(|&(_, value)| value).fold(f32::MIN, f32::max);
    scored.into_iter().for_each(|(entry, value)| {
        _ = entry.features.flag(flag, true).set(score, value).set(gap, value - best)
    });
    Ok(())
}

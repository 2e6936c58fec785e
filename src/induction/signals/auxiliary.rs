//! The signals of BPR's auxiliary models: "bpr" for the word vectors, and "images" for pictures of words.
//!
//! An auxiliary model is a further space, beside the bilinear model's shared space, in which a source and a
//! target word can be scored. "bpr" gives a second opinion on the word's few nearest targets in the shared
//! space. "images" scores every candidate that has images, and also proposes targets whose images look like
//! the word's. A space is skipped if it has no vector for the word.

use super::{ProposedTarget, Signal, SourceWord, TargetCandidate};
use crate::error::Result;
use crate::induction::space::Space;
use crate::linalg::Matrix;

/// BPR's model of the word vectors scores only this many of the bilinear model's best targets.
pub const TARGETS_SCORED_BY_BPR: usize = 8;
/// Each space of images proposes this many nearest targets, less those that the shared space lacks.
const PROPOSED_BY_IMAGES: usize = 5;

/// The spaces of the auxiliary models that the ensemble has.
pub struct AuxiliarySignal<'a> {
    /// `None` if training found that BPR's model of the word vectors does not help.
    pub bpr: Option<&'a Space>,
    /// A space for each pair of files of image features that training was given.
    pub images: &'a [Space],
}

/// The names of the features that one kind of auxiliary model sets.
struct FeatureNames {
    /// The flag that the model knows both words.
    is_scored: &'static str,
    score: &'static str,
    /// The score less the highest that this kind of model gave a candidate, so zero or negative.
    behind_best: &'static str,
}

impl Signal for AuxiliarySignal<'_> {
    fn propose(&self, word: &SourceWord<'_>) -> Result<Vec<ProposedTarget>> {
        let mut proposed = Vec::new();
        for images in self.images {
            let Some(vector) = images.vector(word.text)? else { continue };
            let query = Matrix::from_shape_vec((1, vector.len()), vector).expect("one row");
            for hit in images.neighbours(&query, PROPOSED_BY_IMAGES)?.concat() {
                // The spaces number their words differently, so the target's text is looked up in the shared
                // space, which gives the row of its commonest spelling.
                if let Some(row) = word.shared_space.target.words.commonest(images.target.words.get(hit.row))
                {
                    proposed.push(ProposedTarget { row, signal: "images" });
                }
            }
        }
        Ok(proposed)
    }

    fn describe(&self, word: &SourceWord<'_>, candidates: &mut [TargetCandidate]) -> Result<()> {
        if let Some(bpr) = self.bpr {
            let is_among_best = |candidate: &&mut TargetCandidate| {
                word.nearest_targets
                    .hits
                    .iter()
                    .take(TARGETS_SCORED_BY_BPR)
                    .any(|hit| hit.row == candidate.row)
            };
            let names = FeatureNames { is_scored: "bpr", score: "bpr.score", behind_best: "bpr.gap" };
            set_scores(std::slice::from_ref(bpr), word, candidates.iter_mut().filter(is_among_best), &names)?;
        }
        if !self.images.is_empty() {
            let names =
                FeatureNames { is_scored: "images", score: "images.score", behind_best: "images.gap" };
            set_scores(self.images, word, candidates.iter_mut(), &names)?;
        }
        Ok(())
    }
}

/// Describes each candidate by its mean score in those of the `spaces` that have both it and the word. If
/// none has both, the candidate gets no features.
fn set_scores<'a>(
    spaces: &[Space],
    word: &SourceWord<'_>,
    candidates: impl Iterator<Item = &'a mut TargetCandidate>,
    names: &FeatureNames,
) -> Result<()> {
    let vectors: Vec<Option<Vec<f32>>> =
        spaces.iter().map(|space| space.vector(word.text)).collect::<Result<_>>()?;

    let mut scored = Vec::new();
    for candidate in candidates {
        let target = word.shared_space.target.words.get(candidate.row);
        let mut scores = Vec::new();
        // `find` takes the target's exact spelling, or else its commonest one.
        for (space, vector) in spaces.iter().zip(&vectors) {
            if let Some(vector) = vector
                && let Some(row) = space.target.words.find(target)
            {
                scores.push(space.score(vector, row)?);
            }
        }
        if !scores.is_empty() {
            scored.push((candidate, scores.iter().sum::<f32>() / scores.len() as f32));
        }
    }

    let best = scored.iter().map(|&(_, score)| score).fold(f32::MIN, f32::max);
    for (candidate, score) in scored {
        candidate
            .features
            .flag(names.is_scored, true)
            .set(names.score, score)
            .set(names.behind_best, score - best);
    }
    Ok(())
}

//! The signal "bilinear": the word's nearest targets in the bilinear model's shared space, and their scores.
//!
//! It proposes most of the candidates. Its features compare a candidate's score with those of the other
//! near targets, and ask whether the word is in turn the target's nearest source word.

use super::{ProposedTarget, Signal, SourceWord, TargetCandidate};
use crate::error::Result;
use crate::induction::guess::SHORTLIST;
use crate::learn::ranker::Features;
use crate::linalg::Hit;

/// A score's *lead* is that score less the mean of the word's best scores, of which this many are taken.
const AVERAGED_SCORES: usize = 10;
/// The rank of a candidate that another signal proposed, and that is not among the nearest targets. It lies
/// well behind those, of which there are usually [`SHORTLIST`].
const RANK_OF_OTHERS: usize = 2 * SHORTLIST;
/// The word counts as a target's nearest source word unless another's cosine with that target is higher by
/// this much or more.
const MUTUAL_TOLERANCE: f32 = 0.005;

/// This signal needs no data of its own, because each [`SourceWord`] comes with its nearest targets.
pub struct BilinearSignal;

impl Signal for BilinearSignal {
    fn propose(&self, word: &SourceWord<'_>) -> Result<Vec<ProposedTarget>> {
        Ok(word
            .nearest_targets
            .hits
            .iter()
            .map(|hit| ProposedTarget { row: hit.row, signal: "bilinear" })
            .collect())
    }

    fn describe(&self, word: &SourceWord<'_>, candidates: &mut [TargetCandidate]) -> Result<()> {
        let space = word.shared_space;
        let hits = &word.nearest_targets.hits;
        let best = best_score(hits);
        let mean_of_leading = mean_of_leading_scores(hits);

        let ranks: foldhash::HashMap<usize, usize> = hits.iter().map(|hit| hit.row).zip(0..).collect();
        for TargetCandidate { row, features, .. } in candidates {
            let rank = ranks.get(row).copied();
            let score = match rank {
                Some(rank) => hits[rank].score,
                None => space.score(&word.nearest_targets.vector, *row)?,
            };
            // The score is the cosine plus the target's bias: CSLS's penalty on hubs, as a negative number.
            // With CSLS off, the bias and `nearest_source_cosine` are zero, and `cosine` is a plain dot
            // product.
            let cosine = score - space.bias[*row];
            features
                .set("bilinear.score", score)
                .set("bilinear.cosine", cosine)
                .set("bilinear.gap", score - best)
                .set("bilinear.lead", score - mean_of_leading)
                .set_rank("bilinear.rank", rank.unwrap_or(RANK_OF_OTHERS));

            // Negative if another source word is closer to the target, and so has the better claim to it.
            let claim = (cosine - space.nearest_source_cosine[*row]).min(0.0);
            features.set("bilinear.claim", claim).flag("bilinear.mutual", claim > -MUTUAL_TOLERANCE);
        }
        Ok(())
    }

    /// If no target is close, or none stands out, it is likelier that none is right.
    fn describe_none_is_right(&self, word: &SourceWord<'_>, features: &mut Features) {
        let hits = &word.nearest_targets.hits;
        let best = best_score(hits);
        features.set("bilinear.best", best).set("bilinear.best_lead", best - mean_of_leading_scores(hits));
    }
}

/// The score of the first of the `hits`, which are sorted best first.
fn best_score(hits: &[Hit]) -> f32 {
    hits.first().map_or(0.0, |hit| hit.score)
}

/// The mean score of the first [`AVERAGED_SCORES`] hits.
fn mean_of_leading_scores(hits: &[Hit]) -> f32 {
    let leading = &hits[..hits.len().min(AVERAGED_SCORES)];
    leading.iter().map(|hit| hit.score).sum::<f32>() / leading.len() as f32
}

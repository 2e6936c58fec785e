//! The bilinear model's own scores.

use super::{Entry, Query, Signal};
use crate::error::Result;
use crate::learn::ranker::Features;

pub const SHORTLIST: usize = 64;

pub struct Vectors;

impl Signal for Vectors {
    fn propose(&self, query: &Query<'_>) -> Result<Vec<(usize, &'static str)>> {
        Ok(query.found.hits.iter().map(|hit| (hit.row, "bilinear")).collect())
    }

    fn describe(&self, query: &Query<'_>, entries: &mut [Entry], none: &mut Features) -> Result<()> {
        let (space, hits) = (query.space, &query.found.hits);
        let best = hits.first().map_or(0.0, |hit| hit.score);
        let crowd = hits.iter().take(10).map(|hit| hit.score).sum::<f32>() / hits.len().min(10) as f32;
        none.set("bilinear.best", best).set("bilinear.best_lead", best - crowd);
        let ranks: foldhash::HashMap<usize, usize> = hits.iter().map(|hit| hit.row).zip(0..).collect();
        for Entry { row, features, .. } in entries {
            let rank = ranks.get(row).copied();
            let score =
                rank.map_or_else(|| space.score(&query.found.vector, *row), |rank| Ok(hits[rank].score))?;
            let cosine = score - space.bias[*row];
            features
                .set("bilinear.score", score)
                .set("bilinear.cosine", cosine)
                .set("bilinear.gap", score - best)
                .set("bilinear.lead", score - crowd);
            features.set("bilinear.rank", (rank.unwrap_or(2 * SHORTLIST) as f32).ln_1p());
            // Another source word that is much closer to the target has the better claim to it.
            let claim = (cosine - space.nearest_source[*row]).min(0.0);
            features.set("bilinear.claim", claim).flag("bilinear.mutual", claim > -0.005);
        }
        Ok(())
    }
}

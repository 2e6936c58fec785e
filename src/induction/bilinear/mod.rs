//! The log-bilinear model of Madhyastha and España-Bonet (2017): Pr(t|s) ∝ exp(sᵀWt).

mod objective;
mod proximal;
mod stochastic;

use objective::Likelihood;

use super::mapping::{Both, Projection, Step};
use super::seeds::Seeds;
use super::settings::Settings;
use crate::error::{Error, Result};
use crate::linalg::{Matrix, Svd};
use crate::progress::Progress;

/// Rivals are sought among this many frequent targets and the seeds' own.
const FREQUENT_TARGETS: usize = 50_000;
/// Without a penalty, fewer seed words than this take shorter steps, or would be learned by heart.
const SEEDS_FOR_FULL_STEP: f32 = 4000.0;
const TASK: &str = "fitting the bilinear model";

/// W is learned between the spaces that `start` maps to.
/// Returns maps whose images' dot product is sᵀWt, in as many dimensions as W has rank.
pub fn fit(
    vectors: Both<&Matrix>,
    start: Both<Projection>,
    seeds: &Seeds,
    settings: &Settings,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Both<Projection>> {
    let candidates = seeds.targets_after(FREQUENT_TARGETS.min(vectors.target.nrows()));
    let position = |target: &usize| candidates.partition_point(|row| row < target);
    let likelihood = Likelihood::new(
        start.source.apply_to(vectors.source, &seeds.sources()),
        start.target.candidates(vectors.target, &candidates),
        seeds.iter().map(|(_, targets)| targets.iter().map(position).collect()),
    );
    let max_rank = settings.rank.unwrap_or(usize::MAX).min(likelihood.dimension());
    let weights = if settings.lambda > 0.0 || max_rank < likelihood.dimension() {
        proximal::minimise(&likelihood, settings.lambda, max_rank, progress)?
    } else {
        stochastic::minimise(&likelihood, seed, progress)
    };
    // Rounding leaves traces of the singular values that were shrunk to zero.
    const TRACE: f32 = 1e-3;
    let weights = Svd::of(weights.view())?.shrink(TRACE, max_rank);
    if weights.values.is_empty() {
        return Err(Error::job(
            format!("a lambda of {} shrinks the model to nothing", settings.lambda),
            "try 0.001, or set a rank instead",
        ));
    }
    let half = |vectors: &Matrix| Step::Multiply(vectors * &weights.values.sqrt());
    Ok(Both {
        source: start.source.then(half(&weights.left)),
        target: start.target.then(half(&weights.right)),
    })
}

fn share_of_step(likelihood: &Likelihood) -> f32 {
    (likelihood.source_count() as f32 / SEEDS_FOR_FULL_STEP).min(1.0)
}

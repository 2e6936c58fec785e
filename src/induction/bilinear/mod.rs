//! The log-bilinear model of Madhyastha and España-Bonet (2017): Pr(t|s) ∝ exp(sᵀWt), fitted by
//! accelerated proximal gradient steps on the likelihood plus λ times W's nuclear norm.

mod objective;

use ndarray::s;
use objective::Likelihood;

use super::mapping::{Both, Projection, Step};
use super::seeds::Seeds;
use super::settings::Settings;
use crate::support::error::{Error, Result};
use crate::support::linalg::{Matrix, Svd};
use crate::support::progress::Progress;

/// Rivals are sought among this many frequent targets and the seeds' own.
const FREQUENT_TARGETS: usize = 20_000;
const RIVALS: usize = 96;
const SAMPLE: usize = 96;
const ITERATIONS_PER_SEARCH: usize = 6;
/// W starts as this multiple of the identity; its scale is the softmax's temperature.
const INITIAL_SCALE: f32 = 24.0;
const STEP: f32 = 250.0;
/// Without a penalty, fewer seed words than this take shorter steps, or would be learned by heart.
const SEEDS_FOR_FULL_STEP: f32 = 4000.0;
/// The good start and the early stop are what keeps the model from overfitting.
const ITERATIONS: usize = 12;
/// Singular values need longer to reach zero.
const PENALISED_ITERATIONS: usize = 40;

/// W is learned between the spaces that `start` maps to.
/// Returns maps whose images' dot product is sᵀWt, in as many dimensions as W has rank.
pub fn fit(
    vectors: Both<&Matrix>,
    start: Both<Projection>,
    seeds: &Seeds,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Both<Projection>> {
    let candidates = seeds.targets_after(FREQUENT_TARGETS.min(vectors.target.nrows()));
    let position = |target: &usize| candidates.partition_point(|row| row < target);
    let mut likelihood = Likelihood::new(
        start.source.apply_to(vectors.source, &seeds.sources()),
        start.target.apply_to(vectors.target, &candidates),
        seeds.iter().map(|(_, targets)| targets.iter().map(position).collect()),
    );
    let weights = minimise(&mut likelihood, settings, progress)?;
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

/// FISTA, with the step halved and the momentum dropped whenever the objective rises.
fn minimise(likelihood: &mut Likelihood, settings: &Settings, progress: &dyn Progress) -> Result<Svd> {
    let dimension = likelihood.dimension();
    let max_rank = settings.rank.unwrap_or(dimension).min(dimension);
    let is_constrained = settings.lambda > 0.0 || max_rank < dimension;
    let iterations = if settings.lambda > 0.0 { PENALISED_ITERATIONS } else { ITERATIONS };
    progress.begin("fitting the bilinear model", iterations as u64);

    let mut weights = Matrix::eye(dimension) * INITIAL_SCALE;
    weights.slice_mut(s![max_rank.., ..]).fill(0.0);
    let mut nuclear_norm = INITIAL_SCALE * max_rank as f32;
    let share_of_step =
        if settings.lambda > 0.0 { 1.0 } else { likelihood.source_count() as f32 / SEEDS_FOR_FULL_STEP };
    let first_step = STEP * share_of_step.min(1.0);
    let mut ahead = weights.clone();
    let (mut step, mut run, mut last_objective) = (first_step, 0.0, f32::INFINITY);
    for iteration in 0..iterations {
        if iteration % ITERATIONS_PER_SEARCH == 0 {
            likelihood.find_rivals(&ahead, RIVALS, if settings.lambda > 0.0 { SAMPLE } else { 0 });
            last_objective = f32::INFINITY;
        }
        let (loss, gradient) = likelihood.loss_and_gradient(&ahead);
        let objective = loss + settings.lambda * nuclear_norm;
        if objective > last_objective {
            (step, run) = (step / 2.0, 0.0);
        }
        let mut next = &ahead - &(gradient * step);
        if is_constrained {
            let shrunk = Svd::of(next.view())?.shrink(step * settings.lambda, max_rank);
            (next, nuclear_norm) = (shrunk.matrix(), shrunk.values.sum());
        }
        ahead = &next + &((&next - &weights) * (run / (run + 3.0)));
        (weights, run, last_objective) = (next, run + 1.0, objective);
        progress.advance(1);
    }
    // Rounding leaves traces of the singular values that were shrunk to zero.
    const TRACE: f32 = 1e-3;
    Ok(Svd::of(weights.view())?.shrink(TRACE, max_rank))
}

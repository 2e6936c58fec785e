//! Fits the bilinear model's W with a low rank, as Madhyastha and España-Bonet (2017) do.
//!
//! The model scores a source vector s and a target vector t by sᵀWt. This module minimises the seed pairs'
//! negative log-likelihood (the loss) plus λ times W's *nuclear norm*, the sum of its singular values. The
//! method is FISTA: each gradient step, taken with momentum, is followed by a *proximal* step that
//! shrinks all singular values. Those that reach zero lower the rank. This step also drops the smallest
//! values, if more are left than the highest allowed rank.

use ndarray::s;

use super::objective::{Likelihood, PROGRESS_LABEL};
use crate::error::Result;
use crate::linalg::{Matrix, Svd};
use crate::progress::Progress;

/// W starts as this multiple of the identity, cut to the highest rank that it may have.
const INITIAL_SCALE: f32 = 24.0;
/// Each word's softmax runs over its translations and its *rivals*: the wrong ones among this many of its
/// best-scoring targets.
const RIVALS: usize = 96;
/// A penalty (λ > 0) flattens the softmax, so a sample of this many more targets stands in for the rest.
const SAMPLE_SIZE: usize = 96;
/// The step size at the start.
const FIRST_STEP_SIZE: f32 = 250.0;
/// Each round seeks the rivals anew, and then takes this many steps.
const STEPS_PER_ROUND: usize = 4;
/// The number of rounds without a penalty, when W is only cut to its highest allowed rank.
const ROUNDS: usize = 3;
/// The number of rounds with a penalty, under which singular values need longer to reach zero.
const PENALISED_ROUNDS: usize = 10;

/// Gives the fitted W, whose rank is at most `max_rank`. That must not exceed the vectors' dimension.
/// `lambda` is λ, and may be zero.
pub fn minimise(
    likelihood: &Likelihood,
    lambda: f32,
    max_rank: usize,
    progress: &dyn Progress,
) -> Result<Matrix> {
    let is_penalised = lambda > 0.0;
    let rounds = if is_penalised { PENALISED_ROUNDS } else { ROUNDS };
    let sample_size = if is_penalised { SAMPLE_SIZE } else { 0 };
    // Without a penalty, only shorter steps keep W from learning a small set of seeds by heart. The factor is
    // below 1 for such a set, and otherwise 1.
    let mut step_size =
        if is_penalised { FIRST_STEP_SIZE } else { FIRST_STEP_SIZE * likelihood.step_factor_for_few_seeds() };
    progress.begin(PROGRESS_LABEL, (rounds * STEPS_PER_ROUND) as u64);

    let mut weights = Matrix::eye(likelihood.dimension()) * INITIAL_SCALE;
    weights.slice_mut(s![max_rank.., ..]).fill(0.0);
    let mut nuclear_norm = INITIAL_SCALE * max_rank as f32;
    // The gradient is taken at the point that the momentum would carry the weights to.
    let mut lookahead = weights.clone();
    // This counts the steps since the momentum was last dropped. The first of them leaves no momentum.
    let mut steps_with_momentum = 0.0;

    let all_sources = Vec::from_iter(0..likelihood.source_count());
    for _ in 0..rounds {
        // The batch has all seed words, and fixes the targets of each one's softmax for this round.
        let batch = likelihood.batch(&all_sources, &lookahead, RIVALS, sample_size);
        let mut last_objective = f32::INFINITY;
        for _ in 0..STEPS_PER_ROUND {
            let (loss, gradient) = batch.loss_and_gradient(&lookahead);
            // The loss is that of `lookahead` and the norm that of `weights`, so this only approximates the
            // objective.
            let objective = loss + lambda * nuclear_norm;
            if objective > last_objective {
                // The last step overshot. The momentum is dropped, and if there was none, the step was too
                // long.
                if steps_with_momentum <= 1.0 {
                    step_size /= 2.0;
                }
                steps_with_momentum = 0.0;
            }
            last_objective = objective;

            let stepped = &lookahead - &(gradient * step_size);
            let shrunk = Svd::of(stepped.view())?.shrink(step_size * lambda, max_rank);
            let next = shrunk.matrix();
            // This is Nesterov's schedule, which rises from 0 towards 1.
            let momentum: f32 = steps_with_momentum / (steps_with_momentum + 3.0);
            lookahead = &next + &((&next - &weights) * momentum);
            weights = next;
            nuclear_norm = shrunk.values.sum();
            steps_with_momentum += 1.0;
            progress.advance(1);
        }
    }
    Ok(weights)
}

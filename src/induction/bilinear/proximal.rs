//! Fitting W with a low rank, as the paper does: accelerated proximal gradient steps on the
//! likelihood plus λ times W's nuclear norm.

use ndarray::s;

use super::{Likelihood, TASK, share_of_step};
use crate::error::Result;
use crate::linalg::{Matrix, Svd};
use crate::progress::Progress;

/// W starts as this multiple of the identity, cut to its rank.
const INITIAL_SCALE: f32 = 24.0;
const RIVALS: usize = 96;
const SAMPLE: usize = 96;
const STEP: f32 = 250.0;
/// How often rivals are sought, and how many steps follow each time.
const SEARCHES: usize = 3;
const STEPS_PER_SEARCH: usize = 4;
/// Singular values need longer to reach zero.
const PENALISED_SEARCHES: usize = 10;

/// FISTA. When the objective rises, the momentum is dropped; if there was none, the step is halved.
pub fn minimise(
    likelihood: &Likelihood,
    lambda: f32,
    max_rank: usize,
    progress: &dyn Progress,
) -> Result<Matrix> {
    let (searches, sample, mut step) = if lambda > 0.0 {
        (PENALISED_SEARCHES, SAMPLE, STEP)
    } else {
        (SEARCHES, 0, STEP * share_of_step(likelihood))
    };
    progress.begin(TASK, (searches * STEPS_PER_SEARCH) as u64);
    let mut weights = Matrix::eye(likelihood.dimension()) * INITIAL_SCALE;
    weights.slice_mut(s![max_rank.., ..]).fill(0.0);
    let (mut ahead, mut nuclear_norm, mut run) = (weights.clone(), INITIAL_SCALE * max_rank as f32, 0.0);
    let all = Vec::from_iter(0..likelihood.source_count());
    for _ in 0..searches {
        let (batch, mut last_objective) = (likelihood.batch(&all, &ahead, RIVALS, sample), f32::INFINITY);
        for _ in 0..STEPS_PER_SEARCH {
            let (loss, gradient) = batch.loss_and_gradient(&ahead);
            let objective = loss + lambda * nuclear_norm;
            if objective > last_objective {
                (step, run) = (if run <= 1.0 { step / 2.0 } else { step }, 0.0);
            }
            let shrunk = Svd::of((&ahead - &(gradient * step)).view())?.shrink(step * lambda, max_rank);
            let next = shrunk.matrix();
            ahead = &next + &((&next - &weights) * (run / (run + 3.0)));
            (weights, nuclear_norm, run, last_objective) = (next, shrunk.values.sum(), run + 1.0, objective);
            progress.advance(1);
        }
    }
    Ok(weights)
}

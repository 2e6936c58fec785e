//! Fitting W without a constraint, by gradient steps on small batches. Each batch meets the rivals
//! that it has at that moment: against old ones, W learns only to beat those.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::{Likelihood, TASK, share_of_step};
use crate::linalg::Matrix;
use crate::progress::Progress;

/// W starts as this multiple of the identity; its scale is the softmax's temperature.
const INITIAL_SCALE: f32 = 20.0;
/// The good start and the early stop are what keeps the model from overfitting.
const EPOCHS: usize = 2;
const BATCHES: usize = 12;
const RIVALS: usize = 48;
/// The step falls to half of this.
const FIRST_STEP: f32 = 350.0;

pub fn minimise(likelihood: &Likelihood, seed: u64, progress: &dyn Progress) -> Matrix {
    let (mut random, mut order) =
        (ChaCha8Rng::seed_from_u64(seed), Vec::from_iter(0..likelihood.source_count()));
    let (size, steps) = (order.len().div_ceil(BATCHES), EPOCHS * BATCHES);
    let mut weights = Matrix::eye(likelihood.dimension()) * INITIAL_SCALE;
    progress.begin(TASK, steps as u64);
    for epoch in 0..EPOCHS {
        order.shuffle(&mut random);
        for (done, sources) in (epoch * BATCHES..).zip(order.chunks(size)) {
            let (_, gradient) = likelihood.batch(sources, &weights, RIVALS, 0).loss_and_gradient(&weights);
            let step = FIRST_STEP * share_of_step(likelihood) * (1.0 - 0.5 * done as f32 / steps as f32);
            weights.scaled_add(-step * sources.len() as f32 / size as f32, &gradient);
            progress.advance(1);
        }
    }
    weights
}

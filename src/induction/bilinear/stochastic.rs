//! Fits the bilinear model's W at full rank, by stochastic gradient descent on batches of seed words.
//!
//! The model scores a source vector s and a target vector t by sᵀWt. A word's translations are trained
//! against its *rivals*, the wrong targets that score best. Each batch seeks them anew under the current W,
//! because with fixed rivals W would learn to beat only those.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::objective::{Likelihood, PROGRESS_LABEL};
use crate::linalg::Matrix;
use crate::progress::Progress;

/// W starts as this multiple of the identity. The larger W is, the sharper is the softmax over the targets.
const INITIAL_SCALE: f32 = 20.0;
/// How often training passes over the seeds. There is no penalty on W, so overfitting is prevented only by
/// stopping this early, and by starting from vectors that are already mapped into one space.
const EPOCHS: usize = 2;
/// The seed words are split into at most this many batches.
const BATCHES_PER_EPOCH: usize = 12;
/// Each word's softmax runs over its translations and its rivals, which are the wrong ones among this many of
/// its best-scoring targets.
const RIVALS: usize = 48;
/// How many further targets are sampled to stand in for all the rest in the softmax. None are needed: without
/// a penalty on W, the translations and the rivals hold nearly all its mass.
const SAMPLE_SIZE: usize = 0;
/// The step size at the start. It is reduced if there are few seed words.
const FIRST_STEP_SIZE: f32 = 350.0;
/// Over all of training, the step size falls linearly by this share.
const STEP_SIZE_FALL: f32 = 0.5;

/// Gives the W that minimises the negative log-likelihood of the seed pairs, as far as [`EPOCHS`] allow.
/// `likelihood` holds the pairs and their vectors, and `random_seed` decides the batches.
pub fn minimise(likelihood: &Likelihood, random_seed: u64, progress: &dyn Progress) -> Matrix {
    let mut random = ChaCha8Rng::seed_from_u64(random_seed);
    let mut order = Vec::from_iter(0..likelihood.source_count());
    let batch_size = order.len().div_ceil(BATCHES_PER_EPOCH);
    let step_count = EPOCHS * BATCHES_PER_EPOCH;
    let mut weights = Matrix::eye(likelihood.dimension()) * INITIAL_SCALE;

    progress.begin(PROGRESS_LABEL, step_count as u64);
    for epoch in 0..EPOCHS {
        order.shuffle(&mut random);
        for (step, sources) in (epoch * BATCHES_PER_EPOCH..).zip(order.chunks(batch_size)) {
            let batch = likelihood.batch(sources, &weights, RIVALS, SAMPLE_SIZE);
            let (_, gradient) = batch.loss_and_gradient(&weights);
            let decay = 1.0 - STEP_SIZE_FALL * step as f32 / step_count as f32;
            let step_size = FIRST_STEP_SIZE * likelihood.step_factor_for_few_seeds() * decay;
            // An epoch's last batch may be smaller, and then takes a shorter step.
            weights.scaled_add(-step_size * sources.len() as f32 / batch_size as f32, &gradient);
            progress.advance(1);
        }
    }
    weights
}

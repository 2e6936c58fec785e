//! The non-linear map of Wijaya et al. (2017), which carries target vectors into the source's space.
//!
//! It is a neural network of four weight matrices with tanh between them, and no biases. Adam fits it to
//! minimise the squared distance from each seed pair's mapped target vector to its source vector.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::projection::{Projection, Transform};
use crate::error::Result;
use crate::induction::both::Both;
use crate::learn::adam::{self, BiasCorrection};
use crate::linalg::{Matrix, SymmetricEigen, product, select, tanh};
use crate::progress::Progress;

/// The width of each of the three hidden layers.
const HIDDEN_UNITS: usize = 384;
/// How often training passes over the seed pairs.
const EPOCHS: usize = 24;
/// If [`EPOCHS`] epochs would take fewer steps than this, training gets more epochs, up to about this many
/// steps.
const LEAST_STEPS: usize = 300;
/// How many seed pairs make one step.
const BATCH_SIZE: usize = 256;
/// The learning rate falls linearly from this to zero.
const FIRST_RATE: f32 = 0.002;
/// Adam's ε, which keeps a step's divisor above zero.
const EPSILON: f32 = 1e-6;
/// The vectors are scaled so that, at the start, the inputs of the first hidden layer's units have this root
/// mean square. That is where tanh begins to bend.
const USUAL_ACTIVATION: f32 = 0.3;

/// Fits the network to the seed `pairs`: two matrices of unit vectors, in which each pair has the same row.
/// Returns the network as the target's projection. The source's projection leaves its vectors as they are.
pub fn network(pairs: &Both<Matrix>, random_seed: u64, progress: &dyn Progress) -> Result<Both<Projection>> {
    let mut random = ChaCha8Rng::seed_from_u64(random_seed);
    let widths = [pairs.target.ncols(), HIDDEN_UNITS, HIDDEN_UNITS, HIDDEN_UNITS, pairs.source.ncols()];
    let mut layers = Vec::new();
    for widths in widths.windows(2) {
        layers.push(random_orthonormal(widths[0], widths[1], &mut random)?);
    }
    let last = layers.len() - 1;
    // The network starts by giving zero, so that it has no random output to unlearn.
    layers[last].fill(0.0);

    // Vectors of unit length have tiny values, so the network is fitted on scaled-up ones. The scale is then
    // folded into the first and the last layer, so that the finished network takes and gives unscaled
    // vectors.
    let scale = USUAL_ACTIVATION * (HIDDEN_UNITS as f32).sqrt();
    fit_layers(&mut layers, &(&pairs.target * scale), &(&pairs.source * scale), &mut random, progress);
    layers[0] *= scale;
    layers[last] /= scale;

    let mut steps = Vec::new();
    for (index, layer) in layers.into_iter().enumerate() {
        steps.push(Transform::Multiply(layer));
        if index < last {
            steps.push(Transform::Tanh);
        }
    }
    Ok(Both { source: Projection::default(), target: Projection { steps } })
}

/// Runs Adam on the `layers`, so that they turn each row of `inputs` into that row of `outputs`.
fn fit_layers(
    layers: &mut [Matrix],
    inputs: &Matrix,
    outputs: &Matrix,
    random: &mut ChaCha8Rng,
    progress: &dyn Progress,
) {
    // Adam's running means of each weight's gradient and of its square.
    let mut means: Vec<Matrix> = layers.iter().map(|layer| Matrix::zeros(layer.dim())).collect();
    let mut squares = means.clone();
    let mut order: Vec<usize> = (0..inputs.nrows()).collect();
    let steps_per_epoch = order.len().div_ceil(BATCH_SIZE);
    let epochs = EPOCHS.max(LEAST_STEPS / steps_per_epoch);

    progress.begin("fitting the network", epochs as u64);
    let mut step = 0;
    for _ in 0..epochs {
        order.shuffle(random);
        for batch in order.chunks(BATCH_SIZE) {
            step += 1;
            let share_left = 1.0 - step as f32 / (epochs * steps_per_epoch + 1) as f32;
            let correction = BiasCorrection::at_step(step);
            // Adam's correction of both running means is folded into the rate.
            let rate = FIRST_RATE * share_left * correction.square.sqrt() / correction.mean;

            let gradients = gradients(layers, select(inputs, batch), &select(outputs, batch));
            for (index, layer) in layers.iter_mut().enumerate() {
                let cells = ndarray::Zip::from(layer)
                    .and(&mut means[index])
                    .and(&mut squares[index])
                    .and(&gradients[index]);
                cells.for_each(|weight, mean, square, &gradient| {
                    *mean = adam::next_mean(*mean, gradient);
                    *square = adam::next_square(*square, gradient);
                    *weight -= rate * *mean / (square.sqrt() + EPSILON);
                });
            }
        }
        progress.advance(1);
    }
}

/// Makes a random layer with orthonormal rows or columns, whichever are fewer. Such a layer loses as little
/// of its input as it can. That matters because the seed pairs are too few for a deep network to relearn what
/// is lost.
fn random_orthonormal(inputs: usize, outputs: usize, random: &mut ChaCha8Rng) -> Result<Matrix> {
    let shape = (inputs.min(outputs), inputs.max(outputs));
    let noise = Matrix::from_shape_simple_fn(shape, || random.random_range(-1.0..1.0));
    // For a matrix N, (NNᵀ)^(−1/2) N has orthonormal rows.
    let orthonormal = SymmetricEigen::of(product(noise.view(), noise.t()).view())?.power(-0.5).dot(&noise);
    Ok(if inputs <= outputs { orthonormal } else { orthonormal.t().as_standard_layout().into_owned() })
}

/// Each layer's gradient of half the summed squared error, by backpropagation.
fn gradients(layers: &[Matrix], inputs: Matrix, wanted: &Matrix) -> Vec<Matrix> {
    // `activations[index]` is the input of layer `index`, and the last one is the network's output.
    let mut activations = vec![inputs];
    for (index, layer) in layers.iter().enumerate() {
        let mut next = product(activations[index].view(), layer.view());
        if index + 1 < layers.len() {
            tanh(&mut next);
        }
        activations.push(next);
    }

    let mut error = &activations[layers.len()] - wanted;
    let mut gradients = vec![Matrix::default((0, 0)); layers.len()];
    for (index, layer) in layers.iter().enumerate().rev() {
        gradients[index] = product(activations[index].t(), error.view());
        if index > 0 {
            error = product(error.view(), layer.t());
            // The derivative of tanh is 1 − tanh².
            error.zip_mut_with(&activations[index], |error, activation| {
                *error *= 1.0 - activation * activation
            });
        }
    }
    gradients
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_matrix;

    #[test]
    fn gradients_equal_finite_differences() {
        let layers =
            [random_matrix(3, 4, 1), random_matrix(4, 4, 2), random_matrix(4, 4, 3), random_matrix(4, 2, 4)];
        let (inputs, wanted) = (random_matrix(5, 3, 5), random_matrix(5, 2, 6));
        for (index, gradient) in gradients(&layers, inputs.clone(), &wanted).iter().enumerate() {
            for (cell, derivative) in gradient.indexed_iter() {
                let loss = |shift| {
                    let mut layers = layers.clone();
                    layers[index][cell] += shift;
                    let hidden = layers[..3]
                        .iter()
                        .fold(inputs.clone(), |rows, layer| rows.dot(layer).mapv(f32::tanh));
                    (hidden.dot(&layers[3]) - &wanted).pow2().sum() / 2.0
                };
                // The slope of the loss between two nearby values of a weight must match its derivative.
                assert!(((loss(0.005) - loss(-0.005)) / 0.01 - derivative).abs() < 2e-3);
            }
        }
    }
}

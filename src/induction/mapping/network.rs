//! The BPR paper's non-linear map from target to source: four layers with tanh between them,
//! fitted to the squared error by Adam.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Both, Projection, Step};
use crate::linalg::{Matrix, Symmetric, product, select, tanh};
use crate::progress::Progress;

const HIDDEN: usize = 384;
const EPOCHS: usize = 24;
/// A small dictionary gets more epochs, until it has had this many steps.
const LEAST_STEPS: usize = 300;
const BATCH: usize = 256;
const RATE: f32 = 0.002;

pub fn network(
    pairs: &Both<Matrix>,
    seed: u64,
    progress: &dyn Progress,
) -> crate::error::Result<Both<Projection>> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let sizes = [pairs.target.ncols(), HIDDEN, HIDDEN, HIDDEN, pairs.source.ncols()];
    let mut layers: Vec<Matrix> = sizes
        .windows(2)
        .map(|sizes| rotation(sizes[0], sizes[1], &mut random))
        .collect::<crate::error::Result<_>>()?;
    // Unit vectors have tiny values; these bring them to where tanh begins to bend.
    let gain = 0.3 * (HIDDEN as f32).sqrt();
    let (inputs, outputs) = (&pairs.target * gain, &pairs.source * gain);
    layers[3].fill(0.0);
    let mut moments: Vec<[Matrix; 2]> =
        layers.iter().map(|layer| [Matrix::zeros(layer.dim()), Matrix::zeros(layer.dim())]).collect();
    let mut order: Vec<usize> = (0..inputs.nrows()).collect();
    let batches = order.len().div_ceil(BATCH);
    let epochs = EPOCHS.max(LEAST_STEPS / batches);
    progress.begin("fitting the network", epochs as u64);
    for epoch in 0..epochs {
        order.shuffle(&mut random);
        for (step, batch) in (epoch * batches + 1..).zip(order.chunks(BATCH)) {
            let rate = RATE
                * (1.0 - step as f32 / (epochs * batches + 1) as f32)
                * (1.0 - 0.99_f32.powi(step as i32)).sqrt()
                / (1.0 - 0.9_f32.powi(step as i32));
            let gradients = gradients(&layers, select(&inputs, batch), &select(&outputs, batch));
            for ((layer, [mean, square]), gradient) in layers.iter_mut().zip(&mut moments).zip(&gradients) {
                ndarray::Zip::from(layer).and(mean).and(square).and(gradient).for_each(
                    |weight, mean, square, &slope| {
                        (*mean, *square) = (0.9 * *mean + 0.1 * slope, 0.99 * *square + 0.01 * slope * slope);
                        *weight -= rate * *mean / (square.sqrt() + 1e-6);
                    },
                );
            }
        }
        progress.advance(1);
    }
    layers[0] *= gain;
    layers[3] /= gain;
    let mut steps: Vec<Step> =
        layers.into_iter().flat_map(|layer| [Step::Multiply(layer), Step::Tanh]).collect();
    steps.pop();
    Ok(Both { source: Projection::default(), target: Projection { steps } })
}

/// A start that loses nothing of its input, which a deep map cannot learn back from few pairs.
fn rotation(inputs: usize, outputs: usize, random: &mut ChaCha8Rng) -> crate::error::Result<Matrix> {
    let noise = Matrix::from_shape_simple_fn((inputs.min(outputs), inputs.max(outputs)), || {
        random.random_range(-1.0..1.0)
    });
    let orthonormal = Symmetric::of(product(noise.view(), noise.t()).view())?.power(-0.5).dot(&noise);
    Ok(if inputs <= outputs { orthonormal } else { orthonormal.t().as_standard_layout().into_owned() })
}

/// Of half the summed squared error, for each layer.
fn gradients(layers: &[Matrix], inputs: Matrix, wanted: &Matrix) -> Vec<Matrix> {
    let mut activations = vec![inputs];
    for (at, layer) in layers.iter().enumerate() {
        let mut next = product(activations[at].view(), layer.view());
        if at + 1 < layers.len() {
            tanh(&mut next);
        }
        activations.push(next);
    }
    let mut error = &activations[layers.len()] - wanted;
    let mut gradients = vec![Matrix::default((0, 0)); layers.len()];
    for (at, layer) in layers.iter().enumerate().rev() {
        gradients[at] = product(activations[at].t(), error.view());
        if at > 0 {
            error = product(error.view(), layer.t());
            error.zip_mut_with(&activations[at], |error, activation| *error *= 1.0 - activation * activation);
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
        for (at, gradient) in gradients(&layers, inputs.clone(), &wanted).iter().enumerate() {
            for (cell, slope) in gradient.indexed_iter() {
                let loss = |shift| {
                    let mut layers = layers.clone();
                    layers[at][cell] += shift;
                    let hidden = layers[..3]
                        .iter()
                        .fold(inputs.clone(), |rows, layer| rows.dot(layer).mapv(f32::tanh));
                    (hidden.dot(&layers[3]) - &wanted).pow2().sum() / 2.0
                };
                assert!(((loss(0.005) - loss(-0.005)) / 0.01 - slope).abs() < 2e-3);
            }
        }
    }
}

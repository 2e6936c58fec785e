//! Fits a ranker to lists of items whose rewards are known.
//!
//! An item is usually a candidate translation, and its reward runs from 0 if it is wrong to 1 if it is right.
//! Its score is a sum of features with hand-set weights, plus the mean output of a few small networks. Their
//! hidden units are rectified (ReLU), except for one linear unit.
//!
//! Each list comes as an [`Example`]. A softmax over its items' scores gives their probabilities. Its loss is
//! −ln Σ probability × reward, times the example's weight, so where several items are right, the ranker is
//! free to prefer any of them. Each network starts from its own random weights, and is fitted by AdamW (Adam
//! with weight decay) on small batches of lists.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::features::{Example, signal_of};
use super::model::{Ranker, Standardiser, expected_reward};
use super::network::{EXTRA_ROWS, Input, LINEAR_UNIT, Network, UNITS, UnitRow};
use crate::learn::adam::{self, BiasCorrection};
use crate::linalg::{softmax, vectorised};
use crate::parallel;

/// How many networks are averaged. One alone is noisy, because there are so few examples.
const NETWORKS: u64 = 4;
/// How many lists make a batch.
const LISTS_PER_STEP: usize = 16;
/// If fewer lists than this have an item with a reward, the networks' outputs are scaled down in proportion,
/// in favour of the hand-set weights.
const LISTS_FOR_FULL_TRUST: f32 = 750.0;
/// How often each network passes over the lists.
const EPOCHS: usize = 10;
/// The learning rate falls linearly from this to zero.
const FIRST_RATE: f32 = 0.01;
/// Each step shrinks every weight by this share times the learning rate.
const WEIGHT_DECAY: f32 = 0.5;
/// Adam's ε, which is added to the divisor of each step. Weights with tiny gradients thereby barely move.
const EPSILON: f32 = 1e-2;
/// Added to Adam's averages, so that those of unused weights do not decay to slow subnormal numbers.
const SUBNORMAL_GUARD: f32 = 1e-20;
/// A feature's weights into the rectified units start at random, within this distance of zero.
const INITIAL_RANGE: f32 = 0.2;
/// A feature whose values have a standard deviation up to this is taken for a flag, which an item either has
/// with the value 1 or lacks.
const FLAG_DEVIATION: f64 = 1e-3;
/// Backpropagation skips an item if the loss's gradient with respect to its score is closer to zero than
/// this. That holds for most items, because they are so improbable.
const NEGLIGIBLE_GRADIENT: f32 = 1e-4;

/// The settings of [`Ranker::fit`].
#[derive(Clone, Copy, Default)]
pub struct RankerSettings<'a> {
    /// Hand-set weights for some features, by name. With few examples, the ranker stays close to them.
    pub hand_weights: &'a [(&'a str, f32)],
    /// The signals whose features the networks do not see. A signal is the part of a feature's name before
    /// the dot.
    pub ignored_signals: &'a [&'a str],
    /// Whether the ranker is only measured and then thrown away. Half the networks are enough for that.
    pub is_trial: bool,
    /// Seeds the random numbers.
    pub seed: u64,
}

/// An example whose features were looked up and standardised once, for all epochs.
struct PreparedList<'a> {
    /// Each item's inputs to a network: for each feature, its row of weights and its standardised value.
    inputs: Vec<Vec<Input>>,
    /// Each item's score by the hand-set weights.
    hand_scores: Vec<f32>,
    example: &'a Example,
}

impl Ranker {
    /// Fits a ranker. Without any examples, it scores by the hand-set weights alone.
    pub fn fit(examples: &[Example], settings: RankerSettings<'_>) -> Self {
        let mut standardisers = standardisers(examples);
        standardisers.retain(|name, _| !settings.ignored_signals.contains(&signal_of(name)));
        let feature_count = standardisers.len();
        let hand_weights =
            settings.hand_weights.iter().map(|&(name, weight)| (name.to_owned(), weight)).collect();
        let mut ranker = Self::new(standardisers, Vec::new(), hand_weights);

        // A list in which every reward is 0 has an infinite loss, whatever the weights.
        let usable = examples.iter().filter(|example| example.rewards.iter().any(|&reward| reward > 0.0));
        let lists = parallel::map(usable, |example| PreparedList {
            inputs: example.items.iter().map(|item| ranker.inputs(item)).collect(),
            hand_scores: example.items.iter().map(|item| ranker.hand_score(item)).collect(),
            example,
        });

        let network_count = if settings.is_trial { NETWORKS / 2 } else { NETWORKS };
        ranker.networks = parallel::map(0..network_count, |stream| {
            let mut random = ChaCha8Rng::seed_from_u64(settings.seed);
            random.set_stream(stream);
            fit_network(&lists, feature_count, &mut random)
        });

        let trust = (lists.len() as f32 / LISTS_FOR_FULL_TRUST).min(1.0);
        for network in &mut ranker.networks {
            let output_row = network.output_row();
            for weight in &mut network.rows[output_row] {
                *weight *= trust;
            }
        }
        ranker
    }
}

/// Sums over one feature's values, which give their mean and standard deviation.
#[derive(Default)]
struct ValueSums {
    count: f64,
    sum: f64,
    squares: f64,
}

impl ValueSums {
    /// A feature that never varies is a flag, which keeps its value: centring would erase it.
    fn standardiser(&self) -> Standardiser {
        let mean = self.sum / self.count;
        let deviation = (self.squares / self.count - mean.powi(2)).sqrt();
        if deviation > FLAG_DEVIATION {
            Standardiser { mean: mean as f32, factor: (1.0 / deviation) as f32 }
        } else {
            Standardiser { mean: 0.0, factor: 1.0 }
        }
    }
}

/// A standardiser for each feature that occurs in the examples.
fn standardisers(examples: &[Example]) -> BTreeMap<String, Standardiser> {
    let mut by_name = HashMap::<&str, ValueSums>::default();
    for item in examples.iter().flat_map(|example| &example.items) {
        for &(name, value) in &item.0 {
            let sums = by_name.entry(name).or_default();
            sums.count += 1.0;
            sums.sum += f64::from(value);
            sums.squares += f64::from(value).powi(2);
        }
    }
    by_name.into_iter().map(|(name, sums)| (name.to_owned(), sums.standardiser())).collect()
}

/// A random network that scores every item 0, so that fitting starts from the hand-set weights. The rectified
/// units start with output weights of 0, and the linear unit, which is the last, with input weights of 0.
fn initial_network(feature_count: usize, random: &mut ChaCha8Rng) -> Network {
    // There is a row of weights for each feature, one of biases, and one of output weights.
    let mut network = Network { rows: vec![[0.0; UNITS]; feature_count + EXTRA_ROWS] };
    for row in &mut network.rows[..feature_count] {
        for weight in &mut row[..LINEAR_UNIT] {
            *weight = random.random_range(-INITIAL_RANGE..INITIAL_RANGE);
        }
    }
    let output_row = network.output_row();
    network.rows[output_row][LINEAR_UNIT] = 1.0;
    network
}

/// Fits one network from a random start.
fn fit_network(lists: &[PreparedList<'_>], feature_count: usize, random: &mut ChaCha8Rng) -> Network {
    let mut network = initial_network(feature_count, random);
    let output_row = network.output_row();
    let mut optimiser = AdamW::new(network.rows.len());
    let mut order: Vec<&PreparedList<'_>> = lists.iter().collect();
    let step_count = EPOCHS * lists.len().div_ceil(LISTS_PER_STEP);

    let mut step = 0;
    for _ in 0..EPOCHS {
        order.shuffle(random);
        for batch in order.chunks(LISTS_PER_STEP) {
            step += 1;
            let rate = FIRST_RATE * (1.0 - (step - 1) as f32 / step_count as f32);
            let correction = BiasCorrection::at_step(step);
            // `vectorised` compiles the closure, and all that is inlined into it, with SIMD instructions.
            vectorised(
                #[inline(always)]
                || {
                    // Not `for_each`, which is not inlined and so would lose those instructions.
                    for list in batch {
                        add_gradient(&network, list, &mut optimiser.gradient);
                    }
                    // The linear unit's output weight is not learned. It is set to 1 again after the step,
                    // because weight decay shrinks it even without a gradient.
                    optimiser.gradient[output_row][LINEAR_UNIT] = 0.0;
                    optimiser.step(&mut network, rate, correction);
                    network.rows[output_row][LINEAR_UNIT] = 1.0;
                },
            );
        }
    }
    network
}

/// The optimiser's state. Like a network, each field has rows with one number for each hidden unit.
struct AdamW {
    /// The gradient of the current batch.
    gradient: Vec<UnitRow>,
    /// The running means of the gradients.
    means: Vec<UnitRow>,
    /// The running means of the squared gradients.
    squares: Vec<UnitRow>,
}

impl AdamW {
    fn new(row_count: usize) -> Self {
        let zeros = || vec![[0.0; UNITS]; row_count];
        Self { gradient: zeros(), means: zeros(), squares: zeros() }
    }

    /// Moves the weights against the batch's gradient, and clears that for the next batch.
    #[inline(always)]
    fn step(&mut self, network: &mut Network, rate: f32, correction: BiasCorrection) {
        let weights = network.rows.as_flattened_mut().iter_mut().zip(self.gradient.as_flattened_mut());
        let averages = self.means.as_flattened_mut().iter_mut().zip(self.squares.as_flattened_mut());
        for ((weight, gradient), (mean, square)) in weights.zip(averages) {
            *mean = adam::next_mean(*mean, *gradient) + SUBNORMAL_GUARD;
            *square = adam::next_square(*square, *gradient) + SUBNORMAL_GUARD;
            let direction = *mean / correction.mean / ((*square / correction.square).sqrt() + EPSILON);
            *weight -= rate * (direction + WEIGHT_DECAY * *weight);
            *gradient = 0.0;
        }
    }
}

/// Adds the gradient of one list's loss to `gradient`, by backpropagation, and returns that loss.
#[inline(always)]
fn add_gradient(network: &Network, list: &PreparedList<'_>, gradient: &mut [UnitRow]) -> f32 {
    let mut activations = Vec::with_capacity(list.inputs.len());
    let mut scores = list.hand_scores.clone();
    for (inputs, score) in list.inputs.iter().zip(&mut scores) {
        activations.push(network.activations(inputs));
        *score += network.score(&activations[activations.len() - 1]);
    }
    softmax(&mut scores);
    let probabilities = scores;
    let Example { rewards, weight, .. } = list.example;
    let expected = expected_reward(&probabilities, rewards);

    let output_row = network.output_row();
    // The biases are the weights of an input that is always 1.
    let bias_input = [(network.bias_row() as u32, 1.0)];
    for (item, (inputs, activations)) in list.inputs.iter().zip(&activations).enumerate() {
        let score_gradient = weight * probabilities[item] * (1.0 - rewards[item] / expected);
        if score_gradient.abs() < NEGLIGIBLE_GRADIENT {
            continue;
        }

        // These become the loss's gradients with respect to each unit's input.
        let mut unit_gradients = network.rows[output_row];
        for unit in 0..UNITS {
            let is_active = activations[unit] > 0.0 || unit == LINEAR_UNIT;
            unit_gradients[unit] *= if is_active { score_gradient } else { 0.0 };
        }
        for (sum, activation) in gradient[output_row].iter_mut().zip(activations) {
            *sum += score_gradient * activation;
        }
        for &(row, value) in inputs.iter().chain(&bias_input) {
            for (sum, unit_gradient) in gradient[row as usize].iter_mut().zip(&unit_gradients) {
                *sum += unit_gradient * value;
            }
        }
    }
    -weight * expected.ln()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::ranker::Features;

    fn item(pairs: &[(&'static str, f32)]) -> Features {
        Features(pairs.to_vec())
    }

    #[test]
    fn gradient_equals_finite_differences() {
        let example = Example { items: Vec::new(), rewards: vec![1.0, 0.0, 0.3], weight: 2.0 };
        let list = PreparedList {
            inputs: vec![vec![(0, 0.5), (1, -1.0)], vec![(1, 0.7)], vec![(0, -0.3)]],
            hand_scores: vec![0.0, 0.5, 0.1],
            example: &example,
        };
        // The four rows are those of two features, the biases and the output weights. The 5 is a seed.
        let weights = crate::testing::random_matrix(4, UNITS, 5) * 0.5;
        let network = Network { rows: weights.as_slice().unwrap().as_chunks().0.to_vec() };
        let mut gradient = vec![[0.0; UNITS]; 4];
        add_gradient(&network, &list, &mut gradient);
        for (index, derivative) in gradient.as_flattened().iter().enumerate() {
            let loss = |shift| {
                let mut shifted = network.clone();
                shifted.rows.as_flattened_mut()[index] += shift;
                add_gradient(&shifted, &list, &mut gradient.clone())
            };
            assert!(((loss(5e-4) - loss(-5e-4)) / 1e-3 - derivative).abs() < 2e-3, "weight {index}");
        }
    }

    #[test]
    fn probabilities_match_frequencies_that_depend_on_context() {
        // Where "x" is set, "a" is right four times in five; elsewhere, once in five.
        let items =
            |context: bool| ["a", "b"].map(|name| item(&[(name, 1.0), ("x", f32::from(context))])).to_vec();
        let example = |index: usize| {
            let is_a = (index.is_multiple_of(5)) != (index.is_multiple_of(2));
            Example {
                items: items(index.is_multiple_of(2)),
                rewards: vec![f32::from(is_a), f32::from(!is_a)],
                weight: 1.0,
            }
        };
        let ranker = Ranker::fit(
            &(0..2000).map(example).collect::<Vec<_>>(),
            RankerSettings { seed: 1, ..RankerSettings::default() },
        );
        let stored: Ranker = serde_json::from_str(&serde_json::to_string(&ranker).unwrap()).unwrap();
        crate::testing::assert_close(
            &[stored.probabilities(&items(true))[0], stored.probabilities(&items(false))[0]],
            &[0.8, 0.2],
            0.03,
        );
    }

    #[test]
    fn without_examples_the_hand_set_weights_decide() {
        let ranker = Ranker::fit(
            &[],
            RankerSettings { hand_weights: &[("a.log", 1.0)], seed: 1, ..RankerSettings::default() },
        );
        // The scores are ln 3 and 0, so the odds are 3 to 1.
        crate::testing::assert_close(
            &ranker.probabilities(&[item(&[("a.log", 3f32.ln())]), item(&[])]),
            &[0.75, 0.25],
            1e-5,
        );
    }
}

//! Fitting a ranker: AdamW on −ln Σ probability × reward, a list at a time.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{Features, LINEAR, Layer, Network, Ranker, Scale, Stored, UNITS, signal};
use crate::linalg::{softmax, vectorised};

/// Each is noisy on so few examples; their mean is less so.
const NETWORKS: u64 = 4;
const LISTS_PER_STEP: usize = 16;
/// What fewer lists teach is scaled down, in favour of the prior.
const LISTS_FOR_FULL_TRUST: f32 = 750.0;
const EPOCHS: usize = 10;
/// The rate falls from this to zero.
const FIRST_RATE: f32 = 0.01;
const DECAY: f32 = 0.5;

pub struct Example {
    pub items: Vec<Features>,
    /// From 0 for a wrong item to 1 for a right one.
    pub rewards: Vec<f32>,
    pub weight: f32,
}

/// What a ranker is fitted with, beside its examples.
#[derive(Clone, Copy, Default)]
pub struct Recipe<'a> {
    /// Weighs some features by hand. With few examples, the ranker stays close to it.
    pub prior: &'a [(&'a str, f32)],
    /// The signals whose features it is blind to.
    pub without: &'a [&'a str],
    /// A ranker that is only measured makes do with half the networks.
    pub is_trial: bool,
    pub seed: u64,
}

/// An example with its features looked up and scaled.
struct Encoded<'a> {
    inputs: Vec<Vec<(u32, f32)>>,
    priors: Vec<f32>,
    example: &'a Example,
}

impl Ranker {
    pub fn fit(examples: &[Example], Recipe { prior, without, is_trial, seed }: Recipe<'_>) -> Self {
        let mut features = scales(examples);
        features.retain(|name, _| !without.contains(&signal(name)));
        let prior = prior.iter().map(|&(name, weight)| (name.to_owned(), weight)).collect();
        let mut ranker = Self::new(Stored { features, networks: Vec::new(), prior });
        let encode = |example| encode(&ranker, example);
        let lists: Vec<Encoded<'_>> = examples
            .par_iter()
            .filter(|example| example.rewards.iter().any(|&reward| reward > 0.0))
            .map(encode)
            .collect();
        let train = |stream| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(stream);
            train(&lists, ranker.features.len(), &mut random)
        };
        ranker.networks =
            (0..if is_trial { NETWORKS / 2 } else { NETWORKS }).into_par_iter().map(train).collect();
        let trust = (lists.len() as f32 / LISTS_FOR_FULL_TRUST).min(1.0);
        ranker
            .networks
            .iter_mut()
            .flat_map(|network| network.rows.last_mut())
            .flatten()
            .for_each(|output| *output *= trust);
        ranker
    }
}

fn encode<'a>(ranker: &Ranker, example: &'a Example) -> Encoded<'a> {
    let inputs = example.items.iter().map(|item| ranker.inputs(item)).collect();
    Encoded { inputs, priors: example.items.iter().map(|item| ranker.prior_score(item)).collect(), example }
}

/// A feature that never varies is a flag, and keeps its value.
fn scales(examples: &[Example]) -> BTreeMap<String, Scale> {
    let mut sums = HashMap::<&str, [f64; 3]>::default();
    for &(name, value) in examples.iter().flat_map(|example| &example.items).flat_map(|item| &item.0) {
        let [count, sum, squares] = sums.entry(name).or_default();
        (*count, *sum, *squares) =
            (*count + 1.0, *sum + f64::from(value), *squares + f64::from(value).powi(2));
    }
    let scale = |[count, sum, squares]: [f64; 3]| match (squares / count - (sum / count).powi(2)).sqrt() {
        deviation if deviation > 1e-3 => {
            Scale { mean: (sum / count) as f32, factor: (1.0 / deviation) as f32 }
        }
        _ => Scale { mean: 0.0, factor: 1.0 },
    };
    sums.into_iter().map(|(name, sums)| (name.to_owned(), scale(sums))).collect()
}

fn train(lists: &[Encoded<'_>], features: usize, random: &mut ChaCha8Rng) -> Network {
    // All outputs start at zero, and with them the whole score.
    let mut row = |_| -> Layer {
        std::array::from_fn(|unit| if unit == LINEAR { 0.0 } else { random.random_range(-0.2..0.2) })
    };
    let mut network = Network { rows: (0..features).map(&mut row).chain([[0.0; UNITS]; 2]).collect() };
    network.rows[features + 1][LINEAR] = 1.0;
    let zeros = || vec![[0.0; UNITS]; features + 2];
    let (mut gradient, mut mean, mut square) = (zeros(), zeros(), zeros());
    let mut order: Vec<&Encoded<'_>> = lists.iter().collect();
    let (mut step, steps) = (0, EPOCHS * lists.len().div_ceil(LISTS_PER_STEP));
    for _ in 0..EPOCHS {
        order.shuffle(random);
        for batch in order.chunks(LISTS_PER_STEP) {
            step += 1;
            let rate = FIRST_RATE * (1.0 - (step - 1) as f32 / steps as f32);
            let (mean_share, square_share) = (1.0 - 0.9_f32.powi(step), 1.0 - 0.99_f32.powi(step));
            vectorised(
                #[inline(always)]
                || {
                    // Not `for_each`, which is not inlined and so would lose the wide instructions.
                    for list in batch {
                        add_gradient(&network, list, &mut gradient);
                    }
                    gradient[features + 1][LINEAR] = 0.0;
                    let moments = mean.as_flattened_mut().iter_mut().zip(square.as_flattened_mut());
                    for ((weight, slope), (mean, square)) in network
                        .rows
                        .as_flattened_mut()
                        .iter_mut()
                        .zip(gradient.as_flattened_mut())
                        .zip(moments)
                    {
                        (*mean, *square) = (
                            0.9 * *mean + 0.1 * *slope + 1e-20,
                            0.99 * *square + 0.01 * *slope * *slope + 1e-20,
                        );
                        *weight -= rate
                            * (*mean / mean_share / ((*square / square_share).sqrt() + 1e-2)
                                + DECAY * *weight);
                        *slope = 0.0;
                    }
                    network.rows[features + 1][LINEAR] = 1.0;
                },
            );
        }
    }
    network
}

/// Returns the list's loss.
#[inline(always)]
fn add_gradient(network: &Network, list: &Encoded<'_>, gradient: &mut [Layer]) -> f32 {
    let (biases, outputs) = (gradient.len() - 2, gradient.len() - 1);
    let mut units = Vec::with_capacity(list.inputs.len());
    let mut shares = list.priors.clone();
    for (inputs, share) in list.inputs.iter().zip(&mut shares) {
        units.push(network.units(inputs));
        *share += network.score(&units[units.len() - 1]);
    }
    softmax(&mut shares);
    let Example { rewards, weight, .. } = list.example;
    let expected: f32 = shares.iter().zip(rewards).map(|(share, reward)| share * reward).sum();
    for (at, (inputs, units)) in list.inputs.iter().zip(&units).enumerate() {
        let slope = weight * shares[at] * (1.0 - rewards[at] / expected);
        // Most items are so improbable that they teach nothing.
        if slope.abs() < 1e-4 {
            continue;
        }
        let mut into = network.rows[outputs];
        for unit in 0..UNITS {
            into[unit] *= if units[unit] > 0.0 || unit == LINEAR { slope } else { 0.0 };
        }
        gradient[outputs].iter_mut().zip(units).for_each(|(sum, unit)| *sum += slope * unit);
        for &(row, value) in inputs.iter().chain(&[(biases as u32, 1.0)]) {
            gradient[row as usize].iter_mut().zip(&into).for_each(|(sum, into)| *sum += into * value);
        }
    }
    -weight * expected.ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn item(pairs: &[(&'static str, f32)]) -> Features {
        Features(pairs.to_vec())
    }

    #[test]
    fn gradient_equals_finite_differences() {
        let example = Example { items: Vec::new(), rewards: vec![1.0, 0.0, 0.3], weight: 2.0 };
        let list = Encoded {
            inputs: vec![vec![(0, 0.5), (1, -1.0)], vec![(1, 0.7)], vec![(0, -0.3)]],
            priors: vec![0.0, 0.5, 0.1],
            example: &example,
        };
        let weights = crate::testing::random_matrix(4, UNITS, 5) * 0.5;
        let network = Network { rows: weights.as_slice().unwrap().as_chunks().0.to_vec() };
        let mut gradient = vec![[0.0; UNITS]; 4];
        add_gradient(&network, &list, &mut gradient);
        for (at, slope) in gradient.as_flattened().iter().enumerate() {
            let loss = |shift| {
                let mut shifted = network.clone();
                shifted.rows.as_flattened_mut()[at] += shift;
                add_gradient(&shifted, &list, &mut gradient.clone())
            };
            assert!(((loss(5e-4) - loss(-5e-4)) / 1e-3 - slope).abs() < 2e-3, "weight {at}");
        }
    }

    #[test]
    fn probabilities_match_frequencies_that_depend_on_context() {
        // Where "x" is set, "a" is right four times in five; elsewhere, once in five.
        let items =
            |context: bool| ["a", "b"].map(|name| item(&[(name, 1.0), ("x", f32::from(context))])).to_vec();
        let example = |nth: usize| {
            let is_a = (nth.is_multiple_of(5)) != (nth.is_multiple_of(2));
            Example {
                items: items(nth.is_multiple_of(2)),
                rewards: vec![f32::from(is_a), f32::from(!is_a)],
                weight: 1.0,
            }
        };
        let ranker =
            Ranker::fit(&(0..2000).map(example).collect::<Vec<_>>(), Recipe { seed: 1, ..Recipe::default() });
        let stored: Ranker = serde_json::from_str(&serde_json::to_string(&ranker).unwrap()).unwrap();
        crate::testing::assert_close(
            &[stored.probabilities(&items(true))[0], stored.probabilities(&items(false))[0]],
            &[0.8, 0.2],
            0.03,
        );
    }

    #[test]
    fn without_examples_the_prior_decides() {
        let ranker = Ranker::fit(&[], Recipe { prior: &[("a.log", 1.0)], seed: 1, ..Recipe::default() });
        crate::testing::assert_close(
            &ranker.probabilities(&[item(&[("a.log", 3f32.ln())]), item(&[])]),
            &[0.75, 0.25],
            1e-5,
        );
    }
}

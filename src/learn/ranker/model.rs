//! A fitted ranker: how it scores items, and how it is stored as JSON.
//!
//! An item is one choice in a list, usually a candidate translation. The ranker looks up each of its features
//! by name, standardises the value, and feeds it to a few small neural networks. They ignore a feature whose
//! name did not occur in training. A feature that an item lacks acts like a standardised value of 0.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::features::{Example, Features, signal_of};
use super::network::{EXTRA_ROWS, Input, Network};
use crate::linalg::{softmax, vectorised};
use crate::sort;

/// A standardised value is clamped to this many standard deviations, so that no outlier decides a score.
const MOST_DEVIATIONS: f32 = 6.0;

/// Standardises one feature: it brings its values to mean 0 and standard deviation 1. A feature that never
/// varied in training is a flag, which centring would erase. It gets a `mean` of 0 and a `factor` of 1.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Standardiser {
    pub mean: f32,
    /// The reciprocal of the standard deviation.
    pub factor: f32,
}

impl Standardiser {
    fn apply(self, value: f32) -> f32 {
        ((value - self.mean) * self.factor).clamp(-MOST_DEVIATIONS, MOST_DEVIATIONS)
    }
}

/// Scores items by their features. [`Ranker::fit`] makes one.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "StoredRanker", into = "StoredRanker")]
pub struct Ranker {
    /// For each feature's name, the index of its row of weights in every network, and how its values are
    /// standardised.
    features: HashMap<String, (u32, Standardiser)>,
    /// The networks, whose scores are averaged.
    pub(super) networks: Vec<Network>,
    /// Weights that were set by hand for a few features, and apply to their values before standardising. The
    /// networks add to the score that these give.
    hand_weights: BTreeMap<String, f32>,
}

impl Ranker {
    /// The networks' rows follow the alphabetical order of the features' names.
    pub(super) fn new(
        standardisers: BTreeMap<String, Standardiser>,
        networks: Vec<Network>,
        hand_weights: BTreeMap<String, f32>,
    ) -> Self {
        let numbered = standardisers.into_iter().zip(0..);
        let features = numbered.map(|((name, standardiser), row)| (name, (row, standardiser))).collect();
        Self { features, networks, hand_weights }
    }

    /// One item's score, before the softmax over its list. Higher is better, and only the differences within
    /// a list mean anything.
    pub fn score(&self, features: &Features) -> f32 {
        let inputs = self.inputs(features);
        let mut learned = 0.0;
        // `vectorised` compiles the closure, and all that is inlined into it, with SIMD instructions.
        vectorised(
            #[inline(always)]
            || {
                for network in &self.networks {
                    learned += network.score(&network.activations(&inputs));
                }
            },
        );
        self.hand_score(features) + learned / self.networks.len().max(1) as f32
    }

    /// Each item's probability of being the right one in this list.
    pub fn probabilities<'a>(&self, list: impl IntoIterator<Item = &'a Features>) -> Vec<f32> {
        let mut scores: Vec<f32> = list.into_iter().map(|features| self.score(features)).collect();
        softmax(&mut scores);
        scores
    }

    /// Explains a score: for each of the item's signals, how much lower it would be without that signal's
    /// features. A signal is the part of a feature's name before the dot.
    pub fn contributions(&self, features: &Features) -> Vec<(&'static str, f32)> {
        let mut signals: Vec<&str> = features.0.iter().map(|&(name, _)| signal_of(name)).collect();
        sort::ascending(&mut signals);
        signals.dedup();

        let score = self.score(features);
        signals
            .into_iter()
            .map(|signal| (signal, score - self.score(&features.without_signal(signal))))
            .collect()
    }

    /// The negative logarithm of the example's expected reward. Fitting minimises this loss over all
    /// examples, each with its weight, which is not applied here. An item's reward runs from 0 if it is wrong
    /// to 1 if it is right.
    pub fn loss(&self, example: &Example) -> f32 {
        -expected_reward(&self.probabilities(&example.items), &example.rewards).ln()
    }

    /// The rank, from 1, of the highest-scoring item with a reward above 0, which wins any tie. The last
    /// item, which stands for "none of these is right", is not ranked. Returns `None` if no other item has a
    /// reward.
    pub fn rank_of_right_item(&self, example: &Example) -> Option<usize> {
        let (_, items) = example.items.split_last()?;
        let scores: Vec<f32> = items.iter().map(|item| self.score(item)).collect();
        let right = scores.iter().zip(&example.rewards).filter(|(_, reward)| **reward > 0.0);
        let best_right = right.map(|(&score, _)| score).reduce(f32::max)?;
        Some(1 + scores.iter().filter(|&&score| score > best_right).count())
    }

    /// An item's features as the networks take them.
    pub(super) fn inputs(&self, features: &Features) -> Vec<Input> {
        let mut inputs = Vec::with_capacity(features.0.len());
        for &(name, value) in &features.0 {
            if let Some(&(row, standardiser)) = self.features.get(name) {
                inputs.push((row, standardiser.apply(value)));
            }
        }
        inputs
    }

    /// The part of an item's score that comes from the hand-set weights.
    pub(super) fn hand_score(&self, features: &Features) -> f32 {
        self.hand_weights.iter().filter_map(|(name, weight)| Some(weight * features.get(name)?)).sum()
    }
}

/// The mean reward of an item that is drawn by these probabilities.
#[inline(always)]
pub(super) fn expected_reward(probabilities: &[f32], rewards: &[f32]) -> f32 {
    probabilities.iter().zip(rewards).map(|(probability, reward)| probability * reward).sum()
}

/// A [`Ranker`] as a model file holds it. Its maps are sorted, so that equal rankers give equal files.
#[derive(Serialize, Deserialize)]
struct StoredRanker {
    features: BTreeMap<String, Standardiser>,
    networks: Vec<Network>,
    #[serde(rename = "prior")]
    hand_weights: BTreeMap<String, f32>,
}

impl TryFrom<StoredRanker> for Ranker {
    type Error = &'static str;

    fn try_from(stored: StoredRanker) -> Result<Self, Self::Error> {
        // Beside a row for each feature, a network has extra rows for its biases and output weights.
        if stored.networks.iter().any(|network| network.rows.len() != stored.features.len() + EXTRA_ROWS) {
            return Err("a network does not fit the features");
        }
        Ok(Self::new(stored.features, stored.networks, stored.hand_weights))
    }
}

impl From<Ranker> for StoredRanker {
    fn from(Ranker { features, networks, hand_weights }: Ranker) -> Self {
        let features = features.into_iter().map(|(name, (_, standardiser))| (name, standardiser)).collect();
        Self { features, networks, hand_weights }
    }
}

//! A learned ranker: named features in, a probability for each item of a list out.
//!
//! An item's score is a linear term plus one layer of rectified units. Features are matched by
//! name, so a stored ranker still works when features are added.

mod fit;

use std::collections::BTreeMap;

pub use fit::{Example, Recipe};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::linalg::{softmax, total, vectorised};

const UNITS: usize = 32;
/// A feature's weights into the units; the last unit is not rectified, which makes it the linear term.
type Layer = [f32; UNITS];
const LINEAR: usize = UNITS - 1;

/// One item's features. A feature that is left out counts as its mean.
#[derive(Clone, Debug)]
pub struct Features(Vec<(&'static str, f32)>);

impl Default for Features {
    fn default() -> Self {
        const USUAL_COUNT: usize = 64;
        Self(Vec::with_capacity(USUAL_COUNT))
    }
}

impl Features {
    /// Names read `signal.detail`, and each is set once. A value that is no number is left out.
    #[inline]
    pub fn set(&mut self, name: &'static str, value: f32) -> &mut Self {
        assert!(!cfg!(test) || self.get(name).is_none(), "{name} is set twice");
        if value.is_finite() {
            self.0.push((name, value));
        }
        self
    }

    /// Shares too small to matter are all alike.
    pub fn set_logarithm(&mut self, name: &'static str, share: f32) -> &mut Self {
        self.set(name, share.ln().max(-12.0))
    }

    pub fn set_rank(&mut self, name: &'static str, rank: usize) -> &mut Self {
        self.set(name, (rank as f32).ln_1p())
    }

    pub fn flag(&mut self, name: &'static str, is_set: bool) -> &mut Self {
        if is_set { self.set(name, 1.0) } else { self }
    }

    pub fn get(&self, name: &str) -> Option<f32> {
        self.0.iter().find(|(known, _)| *known == name).map(|&(_, value)| value)
    }

    pub fn extend(&mut self, other: &Self) {
        self.0.extend(&other.0);
    }

    fn without(&self, left_out: &str) -> Self {
        Self(self.0.iter().copied().filter(|&(name, _)| signal(name) != left_out).collect())
    }
}

fn signal(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

/// How a feature is brought to about unit size.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Scale {
    mean: f32,
    factor: f32,
}

impl Scale {
    fn apply(self, value: f32) -> f32 {
        ((value - self.mean) * self.factor).clamp(-6.0, 6.0)
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Network {
    /// A row for each feature, then the units' biases, then their output weights.
    rows: Vec<Layer>,
}

impl Network {
    #[inline(always)]
    fn units(&self, inputs: &[(u32, f32)]) -> Layer {
        let mut units = self.rows[self.rows.len() - 2];
        for &(feature, value) in inputs {
            units
                .iter_mut()
                .zip(&self.rows[feature as usize])
                .for_each(|(unit, weight)| *unit += weight * value);
        }
        units[..LINEAR].iter_mut().for_each(|unit| *unit = unit.max(0.0));
        units
    }

    #[inline(always)]
    fn score(&self, units: &Layer) -> f32 {
        let mut sums = [0.0; 8];
        for (units, outputs) in
            units.as_chunks::<8>().0.iter().zip(self.rows[self.rows.len() - 1].as_chunks::<8>().0)
        {
            for lane in 0..8 {
                sums[lane] += units[lane] * outputs[lane];
            }
        }
        total(sums)
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Ranker {
    features: HashMap<String, (u32, Scale)>,
    /// Their scores are averaged.
    networks: Vec<Network>,
    /// The hand-set scores that learning adds to.
    prior: BTreeMap<String, f32>,
}

impl Ranker {
    pub fn score(&self, features: &Features) -> f32 {
        let inputs = self.inputs(features);
        let mut learned = 0.0;
        vectorised(
            #[inline(always)]
            || {
                for network in &self.networks {
                    learned += network.score(&network.units(&inputs));
                }
            },
        );
        self.prior_score(features) + learned / self.networks.len().max(1) as f32
    }

    pub fn probabilities<'a>(&self, list: impl IntoIterator<Item = &'a Features>) -> Vec<f32> {
        let mut scores: Vec<f32> = list.into_iter().map(|features| self.score(features)).collect();
        softmax(&mut scores);
        scores
    }

    /// For each signal of an item, how much lower it would score without it.
    pub fn contributions(&self, features: &Features) -> Vec<(&'static str, f32)> {
        let mut signals: Vec<&str> = features.0.iter().map(|&(name, _)| signal(name)).collect();
        signals.sort_unstable();
        signals.dedup();
        signals
            .into_iter()
            .map(|left_out| (left_out, self.score(features) - self.score(&features.without(left_out))))
            .collect()
    }

    /// What fitting minimises.
    pub fn loss(&self, example: &Example) -> f32 {
        -self
            .probabilities(&example.items)
            .iter()
            .zip(&example.rewards)
            .map(|(share, reward)| share * reward)
            .sum::<f32>()
            .ln()
    }

    /// The rank, from 1, of the best right item; the last item, "none is right", aside.
    pub fn first_right(&self, example: &Example) -> Option<usize> {
        let scores: Vec<f32> = example.items.split_last()?.1.iter().map(|item| self.score(item)).collect();
        let best_right = scores
            .iter()
            .zip(&example.rewards)
            .filter(|(_, reward)| **reward > 0.0)
            .map(|(&score, _)| score)
            .reduce(f32::max)?;
        Some(1 + scores.iter().filter(|&&score| score > best_right).count())
    }

    fn inputs(&self, features: &Features) -> Vec<(u32, f32)> {
        let mut inputs = Vec::with_capacity(features.0.len());
        inputs.extend(features.0.iter().filter_map(|&(name, value)| {
            self.features.get(name).map(|(index, scale)| (*index, scale.apply(value)))
        }));
        inputs
    }

    fn prior_score(&self, features: &Features) -> f32 {
        self.prior.iter().filter_map(|(name, weight)| Some(weight * features.get(name)?)).sum()
    }
}

/// In a fixed order, so that equal rankers give equal files.
#[derive(Serialize, Deserialize)]
struct Stored {
    features: BTreeMap<String, Scale>,
    networks: Vec<Network>,
    prior: BTreeMap<String, f32>,
}

impl TryFrom<Stored> for Ranker {
    type Error = &'static str;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        let fits = stored.networks.iter().all(|network| network.rows.len() == stored.features.len() + 2);
        fits.then(|| Self::new(stored)).ok_or("a network does not fit the features")
    }
}

impl Ranker {
    fn new(Stored { features, networks, prior }: Stored) -> Self {
        Self {
            features: features
                .into_iter()
                .zip(0..)
                .map(|((name, scale), index)| (name, (index, scale)))
                .collect(),
            networks,
            prior,
        }
    }
}

impl From<Ranker> for Stored {
    fn from(Ranker { features, networks, prior }: Ranker) -> Self {
        Self {
            features: features.into_iter().map(|(name, (_, scale))| (name, scale)).collect(),
            networks,
            prior,
        }
    }
}

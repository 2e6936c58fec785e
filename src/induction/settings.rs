//! The choices that training offers. Each is a flag, and a key of an experiment's file.

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// How translations are learned from vectors.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// A learned ranker over every signal at hand
    #[default]
    Ensemble,
    /// The log-bilinear softmax of Madhyastha and España-Bonet
    Bilinear,
    /// Matrix completion by Bayesian personalised ranking, of Wijaya et al.
    Bpr,
    /// That paper's baseline: the cosine after a least-squares map
    Linear,
    /// That paper's baseline for images: CNN-AvgMax over the feature files
    Avgmax,
}

/// How targets are ranked by their vectors.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Retrieval {
    /// Cosine, less a penalty on targets that are close to everything
    #[default]
    Csls,
    /// The model's own score, as in the papers
    Softmax,
}

/// How BPR maps target vectors into the source's space.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Mapping {
    /// Least squares
    #[default]
    Linear,
    /// Four layers with tanh
    Network,
}

/// How BPR combines its parts.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Combine {
    /// Titles if the word has one, else two or more third languages, else the auxiliary models
    #[default]
    Backoff,
    /// The factorisation plus the auxiliary models
    Sum,
}

/// The vectors' method, and its settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Settings {
    /// How to learn translations.
    pub method: Method,
    /// How to rank the targets by their vectors.
    pub retrieval: Retrieval,
    /// Keep the bilinear model to at most this rank, which shrinks the model file.
    pub rank: Option<usize>,
    /// Weight of the bilinear model's nuclear norm, per seed pair; try 0.001.
    pub lambda: f32,
    /// How bpr maps target vectors into the source's space.
    pub mapping: Mapping,
    /// How bpr combines its parts.
    pub combine: Combine,
    /// bpr's weights for the word vectors and then each pair of feature files; by default, equal.
    pub alpha: Vec<f32>,
    /// Rounds of adding mutual neighbours to the seeds; by default, 1 for an ensemble, or 2
    /// with under 2500 seed words; else 0.
    pub self_learning: Option<u8>,
    /// Use only this many seed words, the most frequent; by default, 15000.
    pub max_seeds: Option<NonZeroUsize>,
}

impl Settings {
    pub(crate) fn check(&self, feature_files: usize, has_links: bool) -> Result<()> {
        let is_weight = |weight: &f32| (0.0..1e6).contains(weight);
        let is = |methods: &[Method]| methods.contains(&self.method);
        let has_bpr_settings = self.mapping != Mapping::default()
            || self.combine != Combine::default()
            || !self.alpha.is_empty();
        let mistakes = [
            (
                self.rank == Some(0) || !is_weight(&self.lambda),
                "rank must be at least 1, and lambda at least 0",
            ),
            (
                (self.rank.is_some() || self.lambda > 0.0) && !is(&[Method::Ensemble, Method::Bilinear]),
                "rank and lambda belong to the methods ensemble and bilinear",
            ),
            (has_bpr_settings && !is(&[Method::Bpr]), "mapping, combine and alpha belong to the method bpr"),
            (
                has_links && !is(&[Method::Ensemble, Method::Bpr]),
                "only the methods ensemble and bpr use titles, pivots and dumps",
            ),
            (
                feature_files > 0 && is(&[Method::Bilinear, Method::Linear]),
                "this method uses no feature files",
            ),
            (feature_files != 1 && is(&[Method::Avgmax]), "avgmax needs one feature file for each language"),
            (
                !self.alpha.is_empty() && self.alpha.len() != 1 + feature_files,
                "alpha needs a weight for the word vectors, and one for each pair of feature files",
            ),
            (!self.alpha.iter().all(is_weight), "alpha's weights must be at least 0"),
            (
                !has_links && !self.alpha.is_empty() && self.alpha.iter().all(|&alpha| alpha == 0.0),
                "with every alpha 0 and no links, nothing is left to rank by",
            ),
        ];
        mistakes.iter().find(|(is_made, _)| *is_made).map_or(Ok(()), |(_, problem)| {
            Err(Error::call(*problem, "`lexfill train --help` explains each setting"))
        })
    }

    /// For the models that seeds are held out from, and for the final one. A large dictionary
    /// gains a little from a round, but not enough to pay for one in every trial.
    pub(super) fn with_self_learning(&self, seed_words: usize) -> [Self; 2] {
        const SMALL_DICTIONARY: usize = 2500;
        let usual = match self.method {
            Method::Ensemble if seed_words < SMALL_DICTIONARY => [1, 2],
            Method::Ensemble => [0, 1],
            _ => [0, 0],
        };
        usual.map(|rounds| Self { self_learning: self.self_learning.or(Some(rounds)), ..self.clone() })
    }
}

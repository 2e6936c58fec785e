//! The settings for training a vector model, and the check that they go together.
//!
//! Each setting is a flag of `lexfill train` and a key in an experiment's file. The comments on the
//! enums' variants are also their text in `--help`. docs/induction.md explains the methods.

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// `lambda` and each `alpha` must be less than this.
const WEIGHT_LIMIT: f32 = 1e6;
/// With fewer seed words than this, an ensemble gets one more round of self-learning by default.
const SMALL_DICTIONARY: usize = 2500;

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

/// How BPR combines its parts. One is the factorisation of a matrix of word pairs, which come from Wikipedia
/// titles and third languages. The others are *auxiliary models*, each of which scores a pair by its word
/// vectors or by its image features.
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

/// The method by which translations are learned from vectors, and its settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Settings {
    /// How to learn translations.
    pub method: Method,
    /// How to rank the targets by their vectors.
    pub retrieval: Retrieval,
    /// The highest rank that the bilinear model's matrix may have. A low one shrinks the model file.
    pub rank: Option<usize>,
    /// The weight, per seed pair, of the penalty on the bilinear model's nuclear norm (the sum of its
    /// matrix's singular values). The default of 0 means no penalty; 0.001 is a value to try.
    pub lambda: f32,
    /// How BPR maps target vectors into the source's space.
    pub mapping: Mapping,
    /// How BPR combines its parts.
    pub combine: Combine,
    /// The weights of BPR's auxiliary models: first for the word vectors, and then for each pair of files
    /// with image features. If the list is empty, all are equal.
    pub alpha: Vec<f32>,
    /// The rounds of self-learning, each of which takes the pairs of words that are each other's nearest
    /// neighbour as further seeds. By default an ensemble's final fit has 1, or 2 with under 2500 seed words,
    /// and its trial fits, which hold some seeds out, have one less. The other methods have none by default.
    pub self_learning: Option<u8>,
    /// Only this many seed words are used, the most frequent ones. The default is 15000.
    pub max_seeds: Option<NonZeroUsize>,
}

impl Settings {
    /// Fails if a value is out of range, or if a setting or input is one that the method does not use.
    /// `feature_files` counts the pairs of files with image features, one file for each language. `has_links`
    /// says whether any Wikipedia titles, Wikipedia dumps or third-language (pivot) dictionaries were given.
    pub(crate) fn check(&self, feature_files: usize, has_links: bool) -> Result<()> {
        match self.first_mistake(feature_files, has_links) {
            Some(problem) => Err(Error::call(problem, "`lexfill train --help` explains each setting")),
            None => Ok(()),
        }
    }

    fn first_mistake(&self, feature_files: usize, has_links: bool) -> Option<&'static str> {
        let is_weight = |weight: &f32| (0.0..WEIGHT_LIMIT).contains(weight);
        let has_bilinear_settings = self.rank.is_some() || self.lambda > 0.0;
        let has_alpha = !self.alpha.is_empty();
        let has_bpr_settings =
            self.mapping != Mapping::default() || self.combine != Combine::default() || has_alpha;

        if self.rank == Some(0) || !is_weight(&self.lambda) {
            Some("rank must be at least 1, and lambda at least 0")
        } else if has_bilinear_settings && !matches!(self.method, Method::Ensemble | Method::Bilinear) {
            Some("rank and lambda belong to the methods ensemble and bilinear")
        } else if has_bpr_settings && self.method != Method::Bpr {
            Some("mapping, combine and alpha belong to the method bpr")
        } else if has_links && !matches!(self.method, Method::Ensemble | Method::Bpr) {
            Some("only the methods ensemble and bpr use titles, pivots and dumps")
        } else if feature_files > 0 && matches!(self.method, Method::Bilinear | Method::Linear) {
            Some("this method uses no feature files")
        } else if feature_files != 1 && self.method == Method::Avgmax {
            Some("avgmax needs one feature file for each language")
        } else if has_alpha && self.alpha.len() != 1 + feature_files {
            Some("alpha needs a weight for the word vectors, and one for each pair of feature files")
        } else if !self.alpha.iter().all(is_weight) {
            Some("alpha's weights must be at least 0")
        } else if !has_links && has_alpha && self.alpha.iter().all(|&alpha| alpha == 0.0) {
            Some("with every alpha 0 and no links, nothing is left to rank by")
        } else {
            None
        }
    }

    /// These settings with the default rounds of self-learning for a *trial fit*, which leaves some seeds out
    /// to test on. A large dictionary gains too little from a round to pay for one in each of the trial fits.
    pub(super) fn for_trial_fits(&self, seed_words: usize) -> Self {
        self.with_default_rounds(if seed_words < SMALL_DICTIONARY { 1 } else { 0 })
    }

    /// These settings with the default rounds of self-learning for the fit on all seeds.
    pub(super) fn for_final_fit(&self, seed_words: usize) -> Self {
        self.with_default_rounds(if seed_words < SMALL_DICTIONARY { 2 } else { 1 })
    }

    /// Only an ensemble self-learns by default, and the user's own number of rounds always wins.
    fn with_default_rounds(&self, ensemble_rounds: u8) -> Self {
        let rounds = if self.method == Method::Ensemble { ensemble_rounds } else { 0 };
        Self { self_learning: self.self_learning.or(Some(rounds)), ..self.clone() }
    }
}

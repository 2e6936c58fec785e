//! The choices that training offers. Each is a flag, and a key of an experiment's file.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// The log-bilinear softmax of Madhyastha and España-Bonet
    #[default]
    Bilinear,
    /// Bayesian personalised ranking over mapped vectors, by Wijaya et al.
    Bpr,
    /// The least-squares map alone: the baseline that bpr builds on
    Linear,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Retrieval {
    /// Cosine, less a penalty on targets that are close to everything
    #[default]
    Csls,
    /// The model's own score, as in the papers
    Softmax,
}

#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Settings {
    /// How to learn translations from the vectors
    #[arg(long, value_enum, default_value_t)]
    pub method: Method,
    /// How to rank the targets
    #[arg(long, value_enum, default_value_t)]
    pub retrieval: Retrieval,
    /// Keep the bilinear model to at most this rank, which shrinks the model file
    #[arg(long, value_name = "K")]
    pub rank: Option<usize>,
    /// Weight of the bilinear model's nuclear norm, per seed pair; try 0.001
    #[arg(long, default_value_t)]
    pub lambda: f32,
}

impl Settings {
    pub fn check(&self) -> Result<()> {
        if self.rank == Some(0) || !(0.0..f32::INFINITY).contains(&self.lambda) {
            return Err(Error::call(
                "rank must be at least 1, and lambda at least 0",
                "try a rank of 100, or a lambda of 0.001",
            ));
        }
        if self.method != Method::Bilinear && (self.rank.is_some() || self.lambda > 0.0) {
            return Err(Error::call(
                "rank and lambda belong to the bilinear model",
                "leave them out, or choose that method",
            ));
        }
        Ok(())
    }
}

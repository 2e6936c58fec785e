//! The settings of the guards, which `translate` and `augment` share.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::formats::sheet::Sheet;
use crate::language::{Language, Languages};
use crate::propose::{Blocked, Policy};

/// What a model may not offer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Guarding {
    /// A translation that is right less often than this is not offered.
    pub min_confidence: Option<f32>,
    /// Files of targets that the model must never offer, one a line.
    pub block: Vec<PathBuf>,
}

impl Guarding {
    pub(crate) fn policy(&self, usual_floor: f32, languages: &Languages) -> Result<Policy> {
        let floor = self.min_confidence.unwrap_or(usual_floor);
        if !(0.0..=1.0).contains(&floor) {
            return Err(Error::call(
                format!("a confidence is a probability, and {floor} is none"),
                "give --min-confidence from 0 to 1",
            ));
        }
        let blocked = self
            .block
            .iter()
            .map(|path| Ok(Sheet::open(path)?.entries()))
            .collect::<Result<Vec<_>>>()?
            .concat();
        let is_english =
            languages.target_lang.as_ref().is_none_or(|language| *language == Language::english());
        Ok(Policy { floor, blocked: Blocked::new(&blocked, is_english), ..Policy::default() })
    }
}

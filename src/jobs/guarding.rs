//! The user's settings for the guards, which `translate` and `augment` share.
//!
//! Guards reject candidates. The user controls two of them: a minimum confidence, and lists of
//! blocked targets. This file checks those settings and turns them into the proposer's [`Policy`].

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::formats::sheet::Sheet;
use crate::language::{Language, Languages};
use crate::propose::{BlockList, Policy};

/// The user's limits on what a model may offer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Guarding {
    /// A translation, frame or composed phrase is not offered if its chance of being right is below this.
    /// Without it, the default depends on the command and on the kind of gap.
    pub min_confidence: Option<f32>,
    /// Files of targets that the model must never offer, one a line. A target that contains one of them is
    /// blocked too, in any case.
    pub block: Vec<PathBuf>,
}

impl Guarding {
    /// Reads the blocked targets, and returns a policy with them, with the floor for unknown words and for
    /// known words that the user asks about, and with defaults for all else. The floors for rare words,
    /// frames and composed phrases are left to the caller. Fails if the floor is not between 0 and 1.
    pub(crate) fn policy(&self, default_min_confidence: f32, languages: &Languages) -> Result<Policy> {
        let floor = self.min_confidence.unwrap_or(default_min_confidence);
        if !(0.0..=1.0).contains(&floor) {
            return Err(Error::call(
                format!("a confidence is a probability, and {floor} is none"),
                "give --min-confidence from 0 to 1",
            ));
        }

        let mut blocked = Vec::new();
        for path in &self.block {
            blocked.extend(Sheet::open(path)?.listed_targets());
        }
        // The block list can add a built-in list of offensive English words. It does so unless the target
        // language is known to be another.
        let may_be_english =
            languages.target_lang.as_ref().is_none_or(|language| *language == Language::english());
        Ok(Policy { floor, blocked: BlockList::new(&blocked, may_be_english), ..Policy::default() })
    }
}

//! The settings that decide a word's options.

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::jobs::guarding::Guarding;
use crate::language::Languages;
use crate::lexicon::Class;
use crate::moses::options::DEFAULT_OPTIONS;
use crate::propose::{Policy, source_names};

/// Chosen on dev sets: a higher floor loses more right words than it spares wrong ones.
const USUAL_FLOOR: f32 = 0.16;

/// Which unknown words a model translates.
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
pub enum Selection {
    /// Content words only
    Content,
    /// Names and all other words too, where the model believes in a translation
    #[default]
    All,
}

/// A kind of gap in a table.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Fill {
    /// Words that the table lacks
    Unknown,
    /// Words that it has seen only a few times
    Rare,
    /// Spans of up to four words that it lacks, and the function words that an ending implies
    Phrases,
}

/// How a word's options are chosen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Choosing {
    /// The kinds of gap to fill; if none is named, all that the model and the system allow.
    pub fill: Vec<Fill>,
    /// Which unknown words the model translates.
    pub select: Selection,
    /// The most options a word gets, beside the copy; by default, a model's 10 best, if probable; all of a lexicon's.
    pub k: Option<NonZeroUsize>,
    /// Do not offer the word itself beside its translations.
    pub no_copy: bool,
    /// Leave out a source of options.
    pub without: Vec<String>,
    /// Offer just the vectors' translations with their own probabilities, as the papers do.
    pub raw: bool,
    /// What the model may not offer.
    #[serde(flatten)]
    pub guarding: Guarding,
}

impl Choosing {
    pub(crate) fn fills(&self, kind: Fill) -> bool {
        if self.fill.is_empty() { kind == Fill::Unknown || !self.raw } else { self.fill.contains(&kind) }
    }

    pub(crate) fn policy(&self, languages: &Languages) -> Result<Policy> {
        let names: Vec<&str> = source_names().map(|(name, _)| name).collect();
        if let Some(name) = self.without.iter().find(|name| !names.contains(&name.as_str())) {
            return Err(Error::call(
                format!("there is no source {name:?}"),
                format!("the sources are {}", names.join(", ")),
            ));
        }
        if self.raw && (self.fills(Fill::Rare) || self.fills(Fill::Phrases)) {
            return Err(Error::call("--raw serves only unknown words, as the papers do", "leave out --fill"));
        }
        let passed = match self.select {
            Selection::Content => vec![Class::Name, Class::Number, Class::Function, Class::Other],
            Selection::All => vec![Class::Other],
        };
        Ok(Policy {
            options: self.k.map_or(DEFAULT_OPTIONS, usize::from),
            is_raw: self.raw,
            without: self.without.clone(),
            passed,
            leaves_unknown: !self.fills(Fill::Unknown),
            keeps_runners_up: self.k.is_some(),
            ..self.guarding.policy(if self.raw { 0.0 } else { USUAL_FLOOR }, languages)?
        })
    }
}

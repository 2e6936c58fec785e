//! The settings of `augment` that decide which gaps are filled and which options they get. They are checked
//! here, and turned into the proposer's [`Policy`].

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::jobs::guarding::Guarding;
use crate::language::Languages;
use crate::lexicon::Class;
use crate::moses::options::DEFAULT_OPTIONS;
use crate::propose::{Policy, source_names};

/// The least confidence of an unknown word's translation. On the dev sets, a higher floor would remove more
/// right translations than wrong ones. With `--raw` the default is zero instead. `--min-confidence` replaces
/// this floor and the two below.
const DEFAULT_WORD_FLOOR: f32 = 0.16;
/// The least confidence of a rare word's translation. It is lower, because the decoder takes a doubtful
/// translation only if the table's own entries for the word fit the sentence even worse.
const DEFAULT_RARE_FLOOR: f32 = 0.08;
/// The least confidence of a frame or a composed phrase. It is far lower, because such a candidate counts as
/// right only if the reference has all its words in the same order. And it is built from translations of
/// single words that are offered anyway, or from the table's own compounds. On the dev sets this floor removes
/// a quarter of these candidates, and a higher one costs BLEU.
const DEFAULT_COMPOSED_FLOOR: f32 = 0.002;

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
    /// Names, numbers and function words too, where the model is confident of a translation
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
    /// The kinds of gap to fill; if none is named, all that the model and the system allow, or only unknown
    /// words with `raw`.
    pub fill: Vec<Fill>,
    /// Which unknown words the model translates.
    pub select: Selection,
    /// The most options that a word gets beside its copy. By default an unknown word gets all that the user's
    /// lexicon files list, or up to 10 of a model's. If this is set, only a word's best translation must
    /// reach the floor.
    pub k: Option<NonZeroUsize>,
    /// Do not offer the word itself beside its translations.
    pub no_copy: bool,
    /// The names of the candidate sources to leave out.
    pub without: Vec<String>,
    /// Offer just the vectors' translations with their own probabilities, as the papers in
    /// `docs/induction.md` do.
    pub raw: bool,
    /// What the model may not offer: blocked targets, and those below a least confidence.
    #[serde(flatten)]
    pub guarding: Guarding,
}

impl Choosing {
    /// Whether the user wants this kind of gap filled.
    pub(crate) fn fills(&self, kind: Fill) -> bool {
        if self.fill.is_empty() { kind == Fill::Unknown || !self.raw } else { self.fill.contains(&kind) }
    }

    /// Fails if a name in `without` is no candidate source, if `raw` is set with other gaps than unknown
    /// words, if the least confidence is not from 0 to 1, or if a file of blocked targets cannot be read. The
    /// `languages` decide whether offensive English words are blocked.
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
        // `Class::Other` has symbols, addresses and other codes, which are never translated.
        let skipped_classes = match self.select {
            Selection::Content => vec![Class::Name, Class::Number, Class::Function, Class::Other],
            Selection::All => vec![Class::Other],
        };
        Ok(Policy {
            options: self.k.map_or(DEFAULT_OPTIONS, usize::from),
            is_raw: self.raw,
            without: self.without.clone(),
            skipped_classes,
            skips_unknown_words: !self.fills(Fill::Unknown),
            rare_floor: self.guarding.min_confidence.unwrap_or(DEFAULT_RARE_FLOOR),
            composed_floor: self.guarding.min_confidence.unwrap_or(DEFAULT_COMPOSED_FLOOR),
            // A user who asks for `k` options gets the runners-up even if they are below the floor.
            keeps_runners_up: self.k.is_some(),
            // This sets `blocked` and `floor`. Its first argument is the default for `floor`.
            ..self.guarding.policy(if self.raw { 0.0 } else { DEFAULT_WORD_FLOOR }, languages)?
        })
    }
}

//! One word's candidates while the sources are still adding to them.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::learn::ranker::Features;
use crate::support::escape::is_reserved;
use crate::support::text::{mixes_scripts, same_digits, tokens};

/// What proposes candidates, beside the copy.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    /// The model's translations of the word's vector
    Neighbour,
    /// The table's translations of the word in another case, spelling or inflection
    Variant,
    /// The word's parts, translated one by one
    Compound,
    /// Target words that are spelled alike
    Cognate,
    /// The word in the target's script
    Transliteration,
    /// The same digits in the target's format
    Number,
}

impl Source {
    /// A lexicon's signal, and the flag that marks the source's candidates for the ranker.
    pub fn name(self) -> &'static str {
        ["neighbour", "variant", "compound", "cognate", "transliteration", "number"][self as usize]
    }
}

pub struct Draft {
    pub target: String,
    /// The source that believes in it most, and how much; `None` for the copy.
    pub origin: Option<(Source, f32)>,
    /// The sum of the sources' own rough probabilities.
    pub belief: f32,
    pub features: Features,
}

/// The first is always the copy.
pub struct Drafts(pub Vec<Draft>, HashMap<String, usize>);

impl Drafts {
    pub fn new(word: &str, belief: f32) -> Self {
        Self(
            vec![Draft { target: word.to_owned(), origin: None, belief, features: Features::default() }],
            [(word.to_owned(), 0)].into_iter().collect(),
        )
    }

    /// Returns the candidate's features for the source to describe it, or `None` if the source
    /// has proposed it already or it may not be offered. No candidate changes a word's digits.
    pub fn add(&mut self, source: Source, target: &str, belief: f32) -> Option<&mut Features> {
        if !is_offered(target) || !same_digits(target, &self.0[0].target) || mixes_scripts(target) {
            return None;
        }
        let at = *self.1.entry(target.to_owned()).or_insert_with(|| {
            self.0.push(Draft {
                target: target.to_owned(),
                origin: Some((source, belief)),
                belief: 0.0,
                features: Features::default(),
            });
            self.0.len() - 1
        });
        let draft = &mut self.0[at];
        draft.belief += belief;
        draft.origin = draft.origin.map(|held| if belief > held.1 { (source, belief) } else { held });
        draft.features.get(source.name()).is_none().then(|| draft.features.flag(source.name(), true))
    }
}

/// Whether a phrase may stand in a table at all.
pub fn is_offered(target: &str) -> bool {
    tokens(target).next().is_some() && !tokens(target).any(is_reserved) && !target.contains(char::is_control)
}

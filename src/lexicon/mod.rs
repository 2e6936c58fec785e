//! The plain types in which the learning half and the Moses half meet. A [`Gap`] gets a
//! [`Proposal`] of [`Candidate`]s, which become a [`Lexicon`]'s [`TableOption`]s. What the user
//! states about a gap is an [`Instruction`].

mod class;
pub mod entries;
mod gap;
mod instruction;
mod origin;
mod proposal;
mod spans;
#[cfg(test)]
pub mod testing;
pub mod vocabulary;

use std::collections::BTreeMap;

pub use class::Class;
use foldhash::HashSet;
pub use gap::{Gap, GapKind, Usage};
pub use instruction::{Authority, CaseRule, Instruction, Matching};
pub use origin::{COPY, Origin};
pub use proposal::{Candidate, Proposal, Reason};
pub use spans::{Occurrence, Spans, keep_longest, precedence};
use unicode_normalization::UnicodeNormalization;

use crate::language::Casing;
use crate::text::escape::{is_reserved, unescape};
use crate::text::{mixes_scripts, same_digits, tokens, visible};

/// The score of an admitted term beside a preferred one. It is listed for a reviewer to see, and
/// the decoder never gets it.
pub const UNUSED_SCORE: f32 = 1e-15;

/// What a decoder is given. These are weights, and no chance of being right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scores {
    /// For the table's columns of p(target | source). Zero withholds the option, even if it is the copy.
    pub direct: f32,
    /// For those of p(source | target).
    pub inverse: f32,
}

impl Scores {
    pub fn both(score: f32) -> Self {
        Self { direct: score, inverse: score }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TableOption {
    /// Plain text, without Moses' escapes; one word or several.
    pub target: String,
    pub scores: Scores,
    pub origin: Origin,
    /// Its candidate's: 1 for the user's own, and 0 where none is known.
    pub confidence: f32,
}

impl TableOption {
    pub fn new(target: impl Into<String>, score: f32, origin: Origin) -> Self {
        Self { target: target.into(), scores: Scores::both(score), origin, confidence: 0.0 }
    }

    /// One that the user has given without a probability.
    pub fn stated(target: impl Into<String>, origin: Origin) -> Self {
        Self { confidence: 1.0, ..Self::new(target, 1.0, origin) }
    }

    pub fn is_copy(&self) -> bool {
        self.origin == Origin::Copy
    }

    pub fn competes(&self) -> bool {
        self.origin.competes()
    }

    pub fn is_withheld(&self) -> bool {
        self.scores.direct == 0.0
    }

    /// Whether the decoder may use it.
    pub fn is_usable(&self) -> bool {
        let is_only_listed = self.origin == Origin::Term && self.scores.direct <= UNUSED_SCORE;
        !self.is_withheld() && !is_only_listed
    }

    /// Whether the decoder must use it, or another forced option of the same source.
    pub fn is_forced(&self) -> bool {
        self.origin.is_forced() && self.is_usable()
    }

    /// Whether a termbase rules it out, so that the table's own entries must not give it either.
    pub fn is_forbidden(&self) -> bool {
        self.origin == Origin::Term && self.is_withheld()
    }
}

/// What to add to a system: each source's options, best first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lexicon {
    pub entries: BTreeMap<String, Vec<TableOption>>,
}

/// Puts the best first, and keeps only the best of equal targets. A forced option is kept beside the copy.
pub fn rank(options: &mut Vec<TableOption>) {
    if options.len() < 2 {
        return;
    }
    options.sort_by(|a, b| b.scores.direct.total_cmp(&a.scores.direct));
    let mut seen = HashSet::default();
    options.retain(|option| seen.insert((option.target.clone(), option.origin.is_forced())));
}

/// The form in which a word is the same however a user typed or pasted it.
pub fn loose_key(word: &str, casing: Casing) -> String {
    let plain = unescape(word);
    casing.fold(&if plain.is_ascii() { plain } else { visible(&plain).nfkc().collect() }).into_owned()
}

/// Whether a phrase may stand in a table at all.
pub fn is_offered(target: &str) -> bool {
    tokens(target).next().is_some() && !tokens(target).any(is_reserved) && !target.contains(char::is_control)
}

/// The checks that need nothing but the two strings. The sources' drafts pass them before ranking.
pub fn fault_of_form(word: &str, target: &str) -> Option<Reason> {
    match () {
        () if !is_offered(target) => Some(Reason::Reserved),
        () if !same_digits(target, word) => Some(Reason::OtherDigits),
        () if mixes_scripts(target) => Some(Reason::MixedScripts),
        () => None,
    }
}

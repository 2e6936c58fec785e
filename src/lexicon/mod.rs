//! The plain types in which the learning half and the Moses half meet. A [`Gap`] gets a
//! [`Proposal`] of [`Candidate`]s, which become a [`Lexicon`]'s [`TableOption`]s.

mod class;
mod gap;
pub mod held;
mod proposal;
pub mod vocabulary;

use std::collections::BTreeMap;

pub use class::Class;
use foldhash::HashSet;
pub use gap::{Gap, Status, Usage};
pub use proposal::{Basis, Candidate, Proposal, Reason};
use unicode_normalization::UnicodeNormalization;

use crate::support::escape::{is_reserved, unescape};
use crate::support::language::Casing;
use crate::support::text::{tokens, visible};

/// The signal of the option that leaves a word as it is.
pub const COPY: &str = "copy";
/// The signal of a user's own row.
pub const USER: &str = "lexicon";

/// The signal of a term, which is forced on the system.
pub const TERM: &str = "term";
/// The signal of a review sheet's choice, which stands only if the model would not have made it.
pub const SHOWN: &str = "review";

/// The signals of options that compete with a table's own: for a rare word, for a word with the
/// function words that it implies, and for a span.
pub const RARE: &str = "rare";
pub const FRAME: &str = "frame";
pub const PHRASE: &str = "phrase";

pub fn competes(signal: &str) -> bool {
    [RARE, FRAME, PHRASE].contains(&signal)
}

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
    /// What proposed it.
    pub signal: String,
    /// Its candidate's: 1 for the user's own, and 0 where none is known.
    pub confidence: f32,
}

impl TableOption {
    pub fn new(target: impl Into<String>, score: f32, signal: &str) -> Self {
        Self {
            target: target.into(),
            scores: Scores::both(score),
            signal: signal.to_owned(),
            confidence: 0.0,
        }
    }

    pub fn is_copy(&self) -> bool {
        self.signal == COPY
    }

    pub fn competes(&self) -> bool {
        competes(&self.signal)
    }

    pub fn is_term(&self) -> bool {
        self.signal == TERM
    }

    pub fn is_withheld(&self) -> bool {
        self.scores.direct == 0.0
    }
}

/// What to add to a system: each source's options, best first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lexicon {
    pub entries: BTreeMap<String, Vec<TableOption>>,
}

impl Lexicon {
    /// Takes out the options that compete with a table's own.
    pub fn take_competing(&mut self) -> Self {
        let mut taken = Self::default();
        self.entries.retain(|source, options| {
            let competing: Vec<TableOption> = options.extract_if(.., |option| option.competes()).collect();
            let is_left = competing.is_empty() || !options.is_empty();
            taken.entries.extend((!competing.is_empty()).then(|| (source.clone(), competing)));
            is_left
        });
        taken
    }
}

/// Puts the best first, and keeps only the best of equal targets.
pub fn rank(options: &mut Vec<TableOption>) {
    options.sort_by(|a, b| b.scores.direct.total_cmp(&a.scores.direct));
    let mut seen = HashSet::default();
    options.retain(|option| seen.insert(option.target.clone()));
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

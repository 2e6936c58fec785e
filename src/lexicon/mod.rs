//! What to add to a system: for each source word, ranked target phrases. Also a TSV file.

pub mod vocabulary;

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::support::escape::unescape;

use crate::support::language::Casing;
use crate::support::text::visible;

/// The signal of the option that leaves a word as it is.
pub const COPY: &str = "copy";
/// The signal of a user's own row.
pub const USER: &str = "lexicon";

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// Plain text, without Moses' escapes; one word or several.
    pub target: String,
    /// p(target | source). Zero withholds the option, even if it is the copy.
    pub probability: f32,
    /// p(source | target).
    pub inverse: f32,
    /// What proposed it.
    pub signal: String,
}

impl Candidate {
    pub fn new(target: impl Into<String>, probability: f32, signal: &str) -> Self {
        Self { target: target.into(), probability, inverse: probability, signal: signal.to_owned() }
    }

    pub fn is_copy(&self) -> bool {
        self.signal == COPY
    }
}

/// Puts the most probable first, and keeps only the best of equal targets.
pub fn rank(candidates: &mut Vec<Candidate>) {
    candidates.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    let mut seen = HashSet::default();
    candidates.retain(|candidate| seen.insert(candidate.target.clone()));
}

/// The form in which a word is the same however a user typed or pasted it.
pub fn loose_key(word: &str, casing: Casing) -> String {
    casing.fold(&visible(&unescape(word))).into_owned()
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lexicon {
    pub entries: BTreeMap<String, Vec<Candidate>>,
}

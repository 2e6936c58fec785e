//! Defines what a candidate source consists of: a name, a kind of evidence and a function that proposes.
//!
//! A source has no state. Whatever it needs to learn from the table belongs in the [`Resources`].

use super::evidence::EvidenceKind;
use super::raw_candidates::RawCandidates;
use crate::propose::query::{VectorTranslations, WordQuery};
use crate::propose::resources::Resources;

/// One way of proposing candidates.
pub struct Source {
    /// The name appears in the lexicon, in `--without` and in model files, and starts the names of the
    /// source's features.
    pub name: &'static str,
    /// Says in `--help` what the source proposes.
    pub description: &'static str,
    /// Tells the guards and the ranker's features what the source's candidates rest on.
    pub evidence: EvidenceKind,
    /// Names the source words that `propose` will look up in its [`VectorTranslations`], if it looks up any.
    /// They are asked for beforehand, so that the vector model can translate those of many gaps in one
    /// search.
    pub vector_lookups: Option<fn(&WordQuery<'_>, &Resources) -> Vec<String>>,
    /// Adds the source's votes for one word to that word's raw candidates. The [`WordQuery`] holds the word's
    /// gap, with its spellings, its parts and its vector.
    pub propose: fn(&WordQuery<'_>, &Resources, &VectorTranslations, &mut RawCandidates),
}

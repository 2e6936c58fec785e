//! What the rounds of learning work on: a domain's prepared texts, and what the last round has concluded.

use super::contexts::{Contexts, Row};
use super::sources::Sources;
use super::targets::Targets;
use super::text::{DomainText, WordId};
use super::vectors::DomainVectors;

/// A domain's two texts, with all that the rounds need of them.
pub struct Domain<'a> {
    pub(super) source_text: &'a DomainText,
    pub(super) target_text: &'a DomainText,
    pub(super) sources: Sources,
    pub(super) targets: Targets,
    pub(super) vectors: Option<DomainVectors>,
    /// For each source word, the indices of the others that may be its forms.
    pub(super) relatives: Vec<Vec<usize>>,
    /// The counts of each source word's contexts, in the source language.
    pub(super) contexts: Contexts,
}

/// What a round has concluded.
pub struct Belief {
    /// For each source word, its targets with their confidences, best first. The list is empty before the
    /// first round.
    pub senses: Vec<Row>,
    /// For each word of the source text, the target words that translate it, with their probabilities.
    pub translations: Vec<Row>,
    /// For each target word, the number of source tokens that are expected to be translated with it.
    pub uses_of_words: Vec<f32>,
}

impl Domain<'_> {
    /// The target text's length over the source text's.
    pub(super) fn length_ratio(&self) -> f32 {
        self.target_text.length() as f32 / self.source_text.length() as f32
    }

    /// A source word's share of the tokens that the table was trained on, as if it had been seen once more.
    pub(super) fn table_rate(&self, id: WordId) -> f32 {
        (self.sources.table[id as usize].count + 1.0) / self.sources.table_length
    }
}

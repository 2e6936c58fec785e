//! What a translation system knows: its one-word entries, its target words and their casing.
//! All text is plain, without Moses' escapes.

mod builder;
mod targets;

pub use builder::VocabularyBuilder;
pub use targets::TargetWords;

use crate::words::Words;

/// What a table says about one pair.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Evidence {
    /// p(target | source).
    pub probability: f32,
    /// p(source | target).
    pub inverse: f32,
    /// The geometric mean of both lexical weights, which tells a translation from its context.
    pub lexical: f32,
    /// How often the pair was seen; zero if the table does not say.
    pub count: f32,
}

impl Evidence {
    fn merit(&self) -> f32 {
        self.probability * self.lexical.sqrt()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SystemVocabulary {
    /// The words with an entry of their own, most frequent first.
    pub sources: Words,
    /// How often each was seen; zero if the table does not say.
    pub counts: Vec<f32>,
    /// Where each source's run of `phrases` and `evidence` ends.
    pub ends: Vec<u32>,
    pub phrases: Words,
    pub evidence: Vec<Evidence>,
    pub targets: TargetWords,
}

impl SystemVocabulary {
    /// A source word's few best translations, best first.
    pub fn translations(&self, row: usize) -> impl Iterator<Item = (&str, Evidence)> {
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        (start as usize..self.ends[row] as usize).map(|at| (self.phrases.get(at), self.evidence[at]))
    }

    /// Whether the word's best translation is the word itself.
    pub fn is_copied(&self, row: usize) -> bool {
        self.translations(row).next().is_some_and(|(target, _)| target == self.sources.get(row))
    }

    pub fn is_consistent(&self) -> bool {
        self.counts.len() == self.sources.len()
            && self.ends.len() == self.sources.len()
            && self.ends.is_sorted()
            && self.ends.last().map_or(0, |&end| end as usize) == self.phrases.len()
            && self.evidence.len() == self.phrases.len()
    }
}

//! What a table holds for the phrases of a text, and what its short entries can teach.

use compact_str::CompactString;
use foldhash::HashMap;

/// The most words that a span is composed of.
pub const LONGEST_SPAN: usize = 4;

/// By plain source phrases.
pub type EntriesBySource = HashMap<CompactString, TableEntries>;

#[derive(Clone, Debug, Default)]
pub struct TableEntries {
    /// How often the source was seen.
    pub count: f32,
    /// Its best targets. A score is the logarithm that all of a line's columns would need to weigh as the line does.
    pub options: Vec<(CompactString, f32)>,
}

impl TableEntries {
    /// Whether the source was seen a few times, and its best target is far ahead of the others.
    pub fn is_settled(&self) -> bool {
        const COUNT: f32 = 3.0;
        const LEAD: f32 = 2.0;
        self.count >= COUNT && self.options.iter().skip(1).all(|(_, score)| self.options[0].1 - score > LEAD)
    }

    pub fn score_of(&self, target: &str) -> Option<f32> {
        self.options.iter().find(|(own, _)| own == target).map(|&(_, score)| score)
    }
}

/// A system's other weights, each over that of its table.
#[derive(Clone, Copy, Debug)]
pub struct RelativeWeights {
    pub language_model: f32,
    /// What an option gains for each of its words, and for being one.
    pub word: f32,
    pub phrase: f32,
}

/// An entry with a source of one or two words, as plain text.
#[derive(Clone, Debug)]
pub struct AlignedPair {
    pub source: CompactString,
    pub target: CompactString,
    /// For each source word, a bit for each target word that it is aligned to.
    pub links: [u16; 2],
    /// p(target | source).
    pub probability: f32,
    /// Of the source; zero if the table does not say.
    pub count: f32,
}

/// A table without counts shows them roughly: the least likely target was seen once.
pub fn count_or_guess(stated: f32, least_probability: f32) -> f32 {
    if stated > 0.0 { stated } else { 1.0 / least_probability.max(1e-9) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_settled_by_its_count_and_its_lead() {
        let held = |count, runner_up| TableEntries {
            count,
            options: vec![("a".into(), -0.5), ("b".into(), runner_up)],
        };
        assert!(held(3.0, -2.6).is_settled());
        assert!(!held(3.0, -2.4).is_settled());
        assert!(!held(2.0, -9.0).is_settled());
    }
}

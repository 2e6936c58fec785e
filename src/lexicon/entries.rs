//! The types that hold what `moses/` reads from a phrase table for rare words, frames and composed phrases.
//!
//! Augmenting needs the [`TableEntries`] of the text's words and spans, since new options are built from them
//! and compete with them. Training needs a sample of [`AlignedPair`]s, from which it learns frames and
//! templates.

use compact_str::CompactString;
use foldhash::HashMap;

/// The most words that a composed span has.
pub const LONGEST_SPAN: usize = 4;
/// A word must have been seen at least this often for its best translation to count as settled, which means
/// that it is not treated as a rare word.
const SETTLED_COUNT: f32 = 3.0;
/// A settled translation leads all others by more than this in [`TableEntries::options`]. Those scores are
/// natural logarithms, so the lead is a factor of about 7.
const SETTLED_LEAD: f32 = 2.0;
/// A lower probability is raised to this one, to avoid a division by zero.
const LEAST_PROBABILITY: f32 = 1e-9;

/// The table's entries for each plain source phrase.
pub type EntriesBySource = HashMap<CompactString, TableEntries>;

/// The best entries that a phrase table has for one source phrase.
#[derive(Clone, Debug, Default)]
pub struct TableEntries {
    /// How often the source phrase was seen in the training data. For a table without counts, it is the
    /// estimate of [`count_or_guess`].
    pub count: f32,
    /// The targets with their scores, best first. A score is the mean of the logarithms in the entry's
    /// columns, weighted as the decoder weighs them.
    pub options: Vec<(CompactString, f32)>,
    /// For a single word, the [`hash_of_target`] of each entry that is not among the best.
    pub other_targets: Vec<u32>,
    /// Whether all entries are from a table beside the main one, such as that of `adapt`.
    pub is_only_added: bool,
}

impl TableEntries {
    /// Whether the source was seen at least [`SETTLED_COUNT`] times, and its best target is far ahead of any
    /// others. Such a word is not treated as a rare word, even if its count is low enough for one.
    pub fn is_settled(&self) -> bool {
        let is_far_behind = |(_, score): &(CompactString, f32)| self.options[0].1 - score > SETTLED_LEAD;
        self.count >= SETTLED_COUNT && self.options.iter().skip(1).all(is_far_behind)
    }

    /// Whether the table has an entry with this target, even one that is not among the best.
    pub fn has(&self, target: &str) -> bool {
        self.score_of(target).is_some()
            || (!self.other_targets.is_empty() && self.other_targets.contains(&hash_of_target(target)))
    }

    /// Returns the score of the entry with this target, if it is among the best.
    pub fn score_of(&self, target: &str) -> Option<f32> {
        self.options.iter().find(|(known, _)| known == target).map(|&(_, score)| score)
    }
}

pub fn hash_of_target(target: &str) -> u32 {
    crc32fast::hash(target.as_bytes())
}

/// The decoder's weights for the language model, the word penalty and the phrase penalty, each divided by the
/// sum of the positive weights of the phrase table's probabilities.
///
/// Tuning scales all weights by an arbitrary factor. In this form they can be compared between systems, and
/// added to the score of a table entry.
#[derive(Clone, Copy, Debug)]
pub struct RelativeWeights {
    /// The language model's weight. It is clamped to a usual range, in case tuning has gone astray.
    pub language_model: f32,
    /// What an option gains for each of its target words: the word penalty's weight, negated.
    pub word: f32,
    /// What a translation gains for each option that it uses: the phrase penalty's weight, plus the weighted
    /// logarithms of any constant columns of the table.
    pub phrase: f32,
}

/// A table entry whose source has one or two words, as plain text, with its word alignment.
#[derive(Clone, Debug)]
pub struct AlignedPair {
    pub source: CompactString,
    pub target: CompactString,
    /// A bit mask for each source word: bit n is on if that word is aligned to target word n.
    pub links: [u16; 2],
    /// p(target | source).
    pub probability: f32,
    /// How often the source was seen, or zero if the table has no counts.
    pub count: f32,
}

/// Returns the `stated` count of a source phrase, or an estimate if that is zero, as in a table without
/// counts. `least_probability` is the lowest p(target | source) among the phrase's entries. That target was
/// probably seen once, so the count is about 1 / `least_probability`.
pub fn count_or_guess(stated: f32, least_probability: f32) -> f32 {
    if stated > 0.0 { stated } else { 1.0 / least_probability.max(LEAST_PROBABILITY) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_settled_by_its_count_and_its_lead() {
        let entries = |count, runner_up| TableEntries {
            count,
            options: vec![("a".into(), -0.5), ("b".into(), runner_up)],
            ..TableEntries::default()
        };
        // The best target leads by 2.1, by 1.9 and by 8.5. In the last case the count is too low.
        assert!(entries(3.0, -2.6).is_settled());
        assert!(!entries(3.0, -2.4).is_settled());
        assert!(!entries(2.0, -9.0).is_settled());
    }
}

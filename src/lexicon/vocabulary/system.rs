//! Holds a system's source words with their best translations, and the words that it can write.
//!
//! A source word is identified by its row: its index in [`SystemVocabulary::sources`]. To translate
//! "Haus", find its row with `sources.exact("Haus")`, and pass that to [`SystemVocabulary::translations`].
//! The data lies in flat arrays, so that it can be mapped straight from a model file.

use super::statistics::PairStatistics;
use crate::language::Languages;
use crate::ngrams::TargetWords;
use crate::store::array::Array;
use crate::store::runs::run_range;
use crate::store::words::{Strings, Words};

/// With fewer source words than this, a lack of capitals does not show that the system is lower-cased.
const MIN_WORDS_TO_JUDGE_CASE: usize = 20;
/// At most this many rare words are hidden as the ranker's training examples.
const MAX_HIDDEN_WORDS: usize = 3000;
/// At most one in this many source words is hidden, so that a small table keeps enough to learn from.
const WORDS_PER_HIDDEN_WORD: usize = 5;

/// The one-word entries of a system's phrase table, and its target words. [`Self::with_pairs`] may add a
/// dictionary's words, which then look like the table's except to [`Self::is_in_table`].
#[derive(Clone, Debug, Default)]
pub struct SystemVocabulary {
    /// The source words that have an entry of their own, most frequent first. The survey limits their number,
    /// so a very large table's rarest words are missing.
    pub sources: Words,
    /// How often each source word was seen, or zero if the table does not say.
    pub counts: Array<f32>,
    /// For each source word, the index in the next two arrays at which its translations end. They
    /// start where those of the word before it end.
    pub translation_ends: Array<u32>,
    /// The targets of all source words' translations. A target may have several words.
    pub translation_targets: Strings,
    /// The table's probabilities and count for each of those translations.
    pub translation_statistics: Array<PairStatistics>,
    /// The words that the system can write, with their probabilities and their casing.
    pub targets: TargetWords,
}

impl SystemVocabulary {
    /// The few best translations of the source word in this row, best first.
    pub fn translations(&self, row: usize) -> impl Iterator<Item = (&str, PairStatistics)> {
        let indices = run_range(&self.translation_ends, row);
        indices.map(|index| (self.translation_targets.get(index), self.translation_statistics[index]))
    }

    /// The statistics of `target` as a translation of the source word in this row, if it is among the best.
    pub fn statistics_of(&self, row: usize, target: &str) -> Option<PairStatistics> {
        let (_, statistics) = self.translations(row).find(|(other, _)| *other == target)?;
        Some(statistics)
    }

    /// Whether the phrase table itself has the source word, and not only a dictionary that was added.
    pub fn is_in_table(&self, word: &str) -> bool {
        let Some(row) = self.sources.exact(word) else { return false };
        self.translations(row).any(|(_, statistics)| !statistics.is_from_dictionary())
    }

    /// Whether the best translation of the source word in this row is the word itself.
    pub fn is_copied(&self, row: usize) -> bool {
        self.translations(row).next().is_some_and(|(target, _)| target == self.sources.get(row))
    }

    /// Whether the system seems to have been trained on lower-cased source text: hardly any source word has a
    /// capital. It is false for a very small table.
    pub fn is_source_lower_case(&self) -> bool {
        self.sources.len() >= MIN_WORDS_TO_JUDGE_CASE && self.sources.are_lower_case()
    }

    /// Whether the system's text went through `tokenizer.perl -a`, which writes "e-mail" as "e @-@ mail".
    pub fn splits_hyphens(&self) -> bool {
        self.sources.exact("@-@").is_some() || self.targets.words().exact("@-@").is_some()
    }

    /// The rows of the rarest source words, rarest first and within the limits of [`MAX_HIDDEN_WORDS`] and
    /// [`WORDS_PER_HIDDEN_WORD`]. A word is left out unless both it and its best translation have a letter or
    /// a digit. Rare words resemble unknown words, so training hides them (see [`Self::without`]) and lets
    /// the ranker practise on them.
    pub fn rarest_rows(&self) -> Vec<usize> {
        let is_word = |text: &str| text.contains(char::is_alphanumeric);
        let is_usable = |&row: &usize| {
            is_word(self.sources.get(row))
                && self.translations(row).next().is_some_and(|(target, _)| is_word(target))
        };
        let limit = MAX_HIDDEN_WORDS.min(self.sources.len() / WORDS_PER_HIDDEN_WORD);
        (0..self.sources.len()).rev().filter(is_usable).take(limit).collect()
    }

    /// Guesses the source and the target language from their most frequent words.
    pub fn languages(&self) -> Languages {
        Languages::guess_from_ranked(&self.sources, self.targets.words())
    }

    /// Lists each source word with its best translation.
    pub fn best_pairs(&self) -> Vec<(&str, &str)> {
        let mut pairs = Vec::new();
        for (row, word) in self.sources.iter().enumerate() {
            if let Some((target, _)) = self.translations(row).next() {
                pairs.push((word, target));
            }
        }
        pairs
    }
}

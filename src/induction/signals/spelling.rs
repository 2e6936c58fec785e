//! The signal "spelling", which finds cognates and names: targets that are spelled like the word.
//!
//! It compares a target both with the word and with its *respellings*, which apply the letter
//! correspondences that the seeds show, as from "nación" to "nation". So it works across scripts too.

use super::{ProposedTarget, Signal, SourceWord, TargetCandidate};
use crate::error::Result;
use crate::learn::spelling::{EndingPairs, SpellingIndex, WordSpellings, romanise};
use crate::text::{fold, is_letter};

/// This many of the likeliest respellings are compared with each candidate, letter by letter.
const COMPARED_RESPELLINGS: usize = 2;
/// The feature for the common prefix of the romanised word and target is capped at this many bytes.
const LONGEST_PREFIX: usize = 6;
/// A target needs this similarity to the likeliest respelling, or to the word if it has none, to be proposed
/// for being similar. Both are romanised. The scale runs from 0, for no letters in common, to 1, for equal
/// spellings.
const LEAST_SIMILARITY: f32 = 0.75;
/// At most this many such similar targets are proposed.
const MOST_SIMILAR_TARGETS: usize = 6;
/// Similar targets are sought only if the `target_limit` is at least this. A lower one is set for words that
/// are frequent enough to have a good vector.
const LEAST_LIMIT_FOR_SEARCH: usize = 100_000;

/// The signal, with what it has learned about the target words and the seeds' endings.
pub struct SpellingSignal<'a> {
    /// Finds the target words that are spelled like a given text.
    pub index: &'a SpellingIndex,
    /// It searches only about this many of the most frequent targets.
    pub target_limit: usize,
    /// Knows which source endings go with which target endings. Its `affinity` is the logarithm of how much
    /// more often than by chance two words' endings occur together.
    pub endings: &'a EndingPairs,
}

impl Signal for SpellingSignal<'_> {
    /// Proposes the word itself and its respellings, if they are target words, and some similar targets.
    fn propose(&self, word: &SourceWord<'_>) -> Result<Vec<ProposedTarget>> {
        let targets = &word.shared_space.target.words;
        let respellings = || word.respellings.iter().map(|(spelling, _)| spelling);
        // `commonest` finds the row of a word's most frequent spelling, ignoring case.
        let exact =
            [word.text].into_iter().chain(respellings()).filter_map(|spelling| targets.commonest(spelling));

        let mut similar = Vec::new();
        if self.target_limit >= LEAST_LIMIT_FOR_SEARCH {
            let likeliest = romanise(respellings().next().unwrap_or(word.text));
            similar = self.index.closest_among(
                targets,
                self.target_limit,
                &likeliest,
                LEAST_SIMILARITY,
                MOST_SIMILAR_TARGETS,
            );
        }

        let rows = exact.chain(similar.into_iter().map(|hit| hit.row));
        Ok(rows.map(|row| ProposedTarget { row, signal: "spelling" }).collect())
    }

    /// Adds the spelling features to each candidate, whichever signal proposed it.
    fn describe(&self, word: &SourceWord<'_>, candidates: &mut [TargetCandidate]) -> Result<()> {
        let folded = fold(word.text);
        let romanised = romanise(word.text);
        let word_spellings =
            WordSpellings::new(&romanised, &word.respellings, COMPARED_RESPELLINGS, LONGEST_PREFIX);

        for TargetCandidate { row, features, .. } in candidates {
            let target = fold(word.shared_space.target.words.get(*row));
            let romanised_target = romanise(&target);
            // This sets the basic spelling features, and gives the target's similarity to the word itself
            // (`direct`) and to the closest of the compared respellings (`respelled`). `closeness` is high
            // only for a similarity near 1.
            let likeness = word_spellings.describe(&target, &romanised_target, features);
            features
                .set("spelling.close", WordSpellings::closeness(likeness.respelled.max(likeness.direct)))
                .flag("spelling.same", target == folded)
                .flag("spelling.same_letters", romanised_target == romanised)
                .set("spelling.endings", self.endings.affinity(&folded, &target))
                .flag("spelling.not_a_word", !target.chars().all(is_letter));
        }
        Ok(())
    }
}

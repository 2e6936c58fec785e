//! Translates many source words by their vectors, in one batch.
//!
//! A search among the target vectors is far cheaper for many words at once. So the candidate sources
//! first name all words that they want translated: a gap's own word, its parts, its base. The search
//! runs once, and they then read its results from a [`VectorTranslations`].

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::error::Result;
use crate::induction::Guess;
use crate::learn::weighted_texts::WeightedTexts;
use crate::lexicon::{GapKind, is_valid_target};
use crate::ngrams::TargetWords;
use crate::parallel;
use crate::propose::resources::Vectors;

/// A source word is frequent if it is among this many of the vectors' most frequent words.
const FREQUENT_RANK: usize = 15_000;
/// For a frequent word, only this many of the most frequent target words are searched, as its translations
/// are frequent too.
const TARGETS_FOR_FREQUENT_WORD: usize = 25_000;
/// For a word that is not frequent, this many are searched if its gap is a rare word, and all for any other
/// gap. The table has seen a rare word, so it is seldom as obscure as an unknown one.
const TARGETS_FOR_RARE_WORD: usize = 50_000;

/// One value for the gaps that are rare words, and one (`unknown`) for unknown words and every other kind of
/// gap.
#[derive(Default)]
pub struct PerGapKind<T> {
    pub unknown: T,
    pub rare: T,
}

impl<T> PerGapKind<T> {
    pub fn get(&self, kind: GapKind) -> &T {
        if kind == GapKind::Rare { &self.rare } else { &self.unknown }
    }

    pub fn get_mut(&mut self, kind: GapKind) -> &mut T {
        if kind == GapKind::Rare { &mut self.rare } else { &mut self.unknown }
    }
}

/// Maps source words to the vector model's translations with their probabilities, in the system's casing.
#[derive(Default)]
pub struct VectorTranslations(pub HashMap<String, WeightedTexts>);

/// One word to search for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Search<'a> {
    /// How many of the most frequent target words are searched.
    target_count: usize,
    word: &'a str,
}

impl VectorTranslations {
    /// Finds up to `count` translations for each of the `words`. The two kinds of gap are kept apart because
    /// fewer target words are searched for rare words. Without a vector model, the result is empty.
    pub fn search(
        words: &PerGapKind<Vec<String>>,
        count: usize,
        vectors: &Vectors,
        targets: &TargetWords,
    ) -> Result<PerGapKind<Self>> {
        let Some(model) = vectors.model() else { return Ok(PerGapKind::default()) };
        let for_unknown = plan_searches(&words.unknown, usize::MAX, vectors);
        let for_rare = plan_searches(&words.rare, TARGETS_FOR_RARE_WORD, vectors);
        let searches: Vec<Search<'_>> = for_unknown.union(&for_rare).copied().collect();

        // Recasing merges some translations, and an ensemble may promote a distant one. So more are fetched
        // than are kept.
        let fetched = count.saturating_add(count / 2);
        let mut results = HashMap::<Search<'_>, WeightedTexts>::default();
        // The searches are sorted by `target_count`, so each batch holds all those with one count.
        // `guess_quickly` takes that as its limit, which some kinds of vector model ignore.
        for batch in searches.chunk_by(|one, other| one.target_count == other.target_count).rev() {
            let words: Vec<&str> = batch.iter().map(|search| search.word).collect();
            let guesses = model.guess_quickly(&words, fetched, batch[0].target_count)?;
            let translations = parallel::map(guesses, |guesses| recase(&guesses, targets).best(count));
            results.extend(batch.iter().copied().zip(translations));
        }

        let results_of = |searches: &BTreeSet<Search<'_>>| {
            Self(searches.iter().map(|search| (search.word.to_owned(), results[search].clone())).collect())
        };
        Ok(PerGapKind { unknown: results_of(&for_unknown), rare: results_of(&for_rare) })
    }

    /// Returns a word's translations, best first, or `None` if it has none or was not searched for.
    pub fn of(&self, word: &str) -> Option<&WeightedTexts> {
        self.0.get(word).filter(|translations| !translations.0.is_empty())
    }
}

/// Decides how many target words to search for each word: `usual_count`, or [`TARGETS_FOR_FREQUENT_WORD`] for
/// a frequent word. `usize::MAX` stands for all.
fn plan_searches<'a>(words: &'a [String], usual_count: usize, vectors: &Vectors) -> BTreeSet<Search<'a>> {
    let mut searches = BTreeSet::new();
    for word in words {
        let is_frequent = vectors.source_rank(word).is_some_and(|rank| rank < FREQUENT_RANK);
        let target_count = if is_frequent { TARGETS_FOR_FREQUENT_WORD } else { usual_count };
        searches.insert(Search { target_count, word });
    }
    searches
}

/// Spells the guesses as the system does, adds up those that become equal, and drops those that cannot stand
/// in a table, such as Moses' reserved token `<unk>`.
fn recase(guesses: &[Guess], targets: &TargetWords) -> WeightedTexts {
    let offered = guesses.iter().filter(|guess| is_valid_target(&guess.target));
    offered.map(|guess| (targets.spelling_of_guess(&guess.target), guess.probability)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::vocabulary;

    #[test]
    fn guesses_that_the_system_spells_alike_are_merged() {
        let guesses = [("house", 0.5), ("<unk>", 0.125), ("House", 0.25)];
        let guesses = guesses.map(|(target, probability)| Guess::new(target, probability, "vectors"));
        // The system's target words are "house" and the letters "a" to "e", so it writes "House" as "house".
        let recased = recase(&guesses, &vocabulary("Haus=house", "a b c d e").targets);
        assert!(recased.iter().eq([("house", 0.75)]));
    }
}

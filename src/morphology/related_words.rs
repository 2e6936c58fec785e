//! Two indices of source words that may be related, where no rule of inflection connects them.
//!
//! The first is the table in reverse: from a target word's *truncated stem*, its first five letters, to the
//! source words that have a translation with that stem. A candidate is more plausible if the source words of
//! its stem resemble the unknown word. The second holds the words that have vectors in alphabetical order, so
//! that a word without a vector can borrow the vector of a word that starts like it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::stems::truncated_stem;
use super::word_table::{WordTable, folded_and_sorted};
use crate::learn::lists::WeightedListMap;
use crate::learn::spelling::common_prefix;
use crate::learn::weighted_texts::WeightedTexts;
use crate::ngrams::TargetWords;
use crate::store::array::Array;
use crate::store::stored;
use crate::store::words::Words;
use crate::text::{fold, tokens};

/// This many of each source word's best translations are indexed.
const TRANSLATIONS_INDEXED: usize = 2;
/// A target stem keeps at most this many source words.
const SOURCES_PER_STEM: usize = 12;
/// Related words are sought this many rows before and after a word's place in the alphabet.
const NEARBY_ROWS: usize = 12;
/// Words that share fewer first letters are unrelated.
const LEAST_SHARED_LETTERS: usize = 4;
/// Stands for the vector row of a word that has no vector.
const NO_VECTOR: u32 = u32::MAX;

/// Finds source words by their translations, and by their first letters.
pub struct RelatedWords {
    /// Maps the truncated stem of a target word to the folded source words that it translates, best first.
    sources: WeightedListMap,
    /// For each word in the lists of `sources`, taken end to end, its row among the source vectors, or
    /// [`NO_VECTOR`].
    vector_rows: Array<u32>,
    /// All rows of the source vectors, in the alphabetical order of their folded words.
    alphabetical: Array<u32>,
}

stored!(RelatedWords { sources, vector_rows as "rows", alphabetical }, |related| {
    related.vector_rows.len() == related.sources.lists.text_count()
});

impl RelatedWords {
    /// Builds both indices. `vector_words` are the source words that have vectors, if there are vectors.
    pub fn learn(word_table: &WordTable, targets: &TargetWords, vector_words: Option<&Words>) -> Self {
        let sources = sources_by_target_stem(word_table, targets);
        let mut vector_rows = Vec::new();
        for list in 0..sources.lists.len() {
            for (word, _) in sources.lists.get(list).iter() {
                let row = vector_words.and_then(|words| words.commonest(word));
                vector_rows.push(row.map_or(NO_VECTOR, |row| row as u32));
            }
        }
        let sorted = vector_words.map(folded_and_sorted).unwrap_or_default();
        let alphabetical = sorted.iter().map(|&(_, row)| row as u32).collect();
        Self { sources, vector_rows: vector_rows.into(), alphabetical }
    }

    /// Checks that a loaded index was built for this many source vectors.
    pub fn is_built_for(&self, vector_count: usize) -> bool {
        self.alphabetical.len() == vector_count
            && self.alphabetical.iter().all(|&row| (row as usize) < vector_count)
    }

    /// Lists the folded source words that have a translation with the truncated stem of `folded_target`, best
    /// first. Each comes with the vector row of its commonest spelling, if it has a vector. A source word is
    /// listed again for each further word of its indexed translations that has the stem.
    pub fn sources_of(&self, folded_target: &str) -> impl Iterator<Item = (&str, Option<usize>)> {
        let list = self.sources.get(truncated_stem(folded_target));
        // `start` is the number of words in all earlier lists, so counting from it gives each word its index
        // in `vector_rows`.
        let numbered = list.into_iter().flat_map(|list| list.iter().zip(list.start..));
        numbered.map(|((word, _), item)| {
            let row = self.vector_rows[item] as usize;
            // `alphabetical` has an item for each vector, so `NO_VECTOR` fails this test.
            (word, (row < self.alphabetical.len()).then_some(row))
        })
    }

    /// Among the words with vectors that are near `folded` in the alphabet, finds the one with the highest
    /// [`prefix_overlap`], and returns it with that overlap, which may be 0. The result is `None` only if
    /// there are no vectors. `vector_words` must be those that the index was built for.
    pub fn most_alike_with_vector<'a>(
        &self,
        folded: &str,
        vector_words: &'a Words,
    ) -> Option<(&'a str, f32)> {
        let place = self.alphabetical.partition_point(|&row| *fold(vector_words.get(row as usize)) < *folded);
        let nearby = &self.alphabetical[nearby_rows(place, self.alphabetical.len())];
        let words = nearby.iter().map(|&row| vector_words.get(row as usize));
        let overlaps = words.map(|word| (word, prefix_overlap(folded, &fold(word))));
        overlaps.max_by(|one, other| one.1.total_cmp(&other.1))
    }
}

/// Reverses the table. The words of a target phrase share its probability equally. Function words take their
/// share, but are not indexed.
fn sources_by_target_stem(word_table: &WordTable, targets: &TargetWords) -> WeightedListMap {
    let mut by_stem = BTreeMap::<String, WeightedTexts>::new();
    for entry in word_table.entries() {
        for (phrase, probability) in entry.translations.iter().take(TRANSLATIONS_INDEXED) {
            let weight = probability / tokens(phrase).count() as f32;
            for word in tokens(phrase).filter(|word| !targets.is_function_word(word)) {
                let sources = by_stem.entry(truncated_stem(&fold(word)).to_owned()).or_default();
                sources.0.push((entry.word.into(), weight));
            }
        }
    }
    WeightedListMap::new(by_stem.into_iter().map(|(stem, sources)| (stem, sources.best(SOURCES_PER_STEM))))
}

/// Returns the rows of a sorted list that may hold the relatives of a word that belongs at `row`.
pub fn nearby_rows(row: usize, list_length: usize) -> Range<usize> {
    row.saturating_sub(NEARBY_ROWS)..list_length.min(row + NEARBY_ROWS)
}

/// Measures from 0 to 1 how alike two words start: their common prefix's share of the one word, times
/// its share of the other. It is 0 if they share fewer than [`LEAST_SHARED_LETTERS`].
pub fn prefix_overlap(one: &str, other: &str) -> f32 {
    let shared = one[..common_prefix(one, other)].chars().count();
    if shared < LEAST_SHARED_LETTERS {
        return 0.0;
    }
    (shared * shared) as f32 / (one.chars().count() * other.chars().count()) as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::testing::vocabulary;

    #[test]
    fn words_are_found_by_their_translations_and_by_their_first_letters() {
        let vocabulary = vocabulary("kirjasto=library kirjastot=libraries kissa=cat", "");
        let vector_words: Words = ["kissa", "Kirjasto", "kirja"].into_iter().collect();
        let related =
            RelatedWords::learn(&WordTable::new(&vocabulary), &vocabulary.targets, Some(&vector_words));

        // "librarian", "library" and "libraries" all have the truncated stem "libra".
        assert!(related.sources_of("librarian").eq([("kirjasto", Some(1)), ("kirjastot", None)]));
        // All 8 letters of "kirjasto" are among the 11 of "kirjastosta".
        assert_eq!(
            related.most_alike_with_vector("kirjastosta", &vector_words),
            Some(("Kirjasto", 8.0 / 11.0))
        );
        // Three shared letters are too few.
        assert_eq!(prefix_overlap("kirja", "kirkko"), 0.0);
    }
}

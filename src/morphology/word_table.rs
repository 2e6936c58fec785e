//! The table's one-word entries, by folded source word. Every learner in this folder reads them.
//!
//! The spellings "Haus", "haus" and "HAUS" become one row. Their translations are pooled, and lose the
//! function words that alignment left at their edges: "the house" counts as "house". Tokens without a letter,
//! and very long ones, are left out. The rows are in alphabetical order, which here means that of their
//! bytes, so the forms of a word lie close together.

use std::collections::BTreeMap;

use compact_str::CompactString;
use rayon::slice::ParallelSliceMut;

use crate::learn::lists::{WeightedList, WeightedListMap};
use crate::learn::spelling::{LONGEST_WORD, common_prefix, romanise};
use crate::learn::weighted_texts::WeightedTexts;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::parallel;
use crate::store::array::Array;
use crate::store::stored;
use crate::store::words::Words;
use crate::text::{fold, is_capitalised};

/// A word keeps at most this many translations.
const TRANSLATIONS_KEPT: usize = 4;
/// The vocabulary keeps only a spelling's best translations, by their *merit*: p(target | source) times the
/// square root of the lexical weight. When merits are turned into shares, this much is added to their total,
/// for the translations that it has dropped.
const UNLISTED_MERIT: f32 = 0.02;
/// Smoothing: every word is taken to have occurred this often with some unseen translation.
const UNSEEN_COUNT: f32 = 0.5;
/// One parallel task handles this many rows.
const ROWS_PER_TASK: usize = 512;

/// One row of a [`WordTable`].
#[derive(Clone, Copy)]
pub struct WordEntry<'a> {
    /// The folded source word.
    pub word: &'a str,
    /// How often the word occurred, in all its spellings. Each spelling counts as at least one occurrence.
    pub count: f32,
    /// The share of those occurrences that start with a capital.
    pub capital_share: f32,
    /// The best translations with their probabilities. The rarer the word, the further their sum is below 1.
    pub translations: WeightedList<'a>,
}

/// The folded source words in alphabetical order, each with its translations.
pub struct WordTable {
    translations: WeightedListMap,
    counts: Array<f32>,
    capital_shares: Array<f32>,
    /// The romanised spellings of the words that are not ASCII.
    romanised_words: Words,
    /// For each romanised spelling, the row of the word that it stands for. Of several such words, it is the
    /// last.
    romanised_rows: Array<u32>,
}

// A name after `as` is the field's name in a model file. The closure checks a loaded value.
stored!(
    WordTable {
        translations as "table",
        counts,
        capital_shares,
        romanised_words as "plain_forms",
        romanised_rows as "plain_rows"
    },
    |table| {
        table.counts.len() == table.len()
            && table.capital_shares.len() == table.len()
            && table.romanised_words.len() == table.romanised_rows.len()
            && table.romanised_rows.iter().all(|&row| (row as usize) < table.len())
    }
);

impl WordTable {
    pub fn new(vocabulary: &SystemVocabulary) -> Self {
        let mut spellings = folded_and_sorted(&vocabulary.sources);
        // `LONGEST_WORD` counts letters, so two bytes are allowed for each.
        spellings.retain(|(word, _)| word.len() <= 2 * LONGEST_WORD && word.contains(char::is_alphabetic));
        let words: Vec<_> = spellings.chunk_by(|one, other| one.0 == other.0).collect();
        let pooled = collect_in_parallel(words.len(), |row, pooled| {
            pooled.push(PooledWord::of(words[row], vocabulary));
        });

        let counts = pooled.iter().map(|word| word.count).collect();
        let capital_shares = pooled.iter().map(|word| word.capital_share).collect();
        let translations =
            WeightedListMap::new(pooled.into_iter().map(|word| (word.folded, word.translations)));

        let mut romanised = BTreeMap::<CompactString, u32>::new();
        for (word, row) in translations.keys.iter().zip(0..) {
            if !word.is_ascii() {
                romanised.insert(romanise(word), row);
            }
        }
        Self {
            translations,
            counts,
            capital_shares,
            romanised_words: romanised.keys().collect(),
            romanised_rows: romanised.into_values().collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.translations.keys.len()
    }

    pub fn entry(&self, row: usize) -> WordEntry<'_> {
        WordEntry {
            word: self.translations.keys.get(row),
            count: self.counts[row],
            capital_share: self.capital_shares[row],
            translations: self.translations.lists.get(row),
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = WordEntry<'_>> {
        (0..self.len()).map(|row| self.entry(row))
    }

    pub fn get(&self, folded: &str) -> Option<WordEntry<'_>> {
        self.row(folded).map(|row| self.entry(row))
    }

    /// The length in bytes of the longest start that a folded word shares with any word of the table.
    pub fn longest_shared_start(&self, folded: &str) -> usize {
        let row = self.insertion_row(folded);
        let neighbours = row.saturating_sub(1)..self.len().min(row + 1);
        neighbours.map(|row| common_prefix(folded, self.translations.keys.get(row))).max().unwrap_or(0)
    }

    pub fn row(&self, folded: &str) -> Option<usize> {
        self.translations.keys.folded(folded)
    }

    /// Finds another word with the same romanised spelling, as "kongreß" is for "kongress". A word that is
    /// that spelling itself is preferred. Otherwise only the one word in `romanised_rows` is tried.
    pub fn with_other_accents(&self, folded: &str) -> Option<WordEntry<'_>> {
        let romanised = romanise(folded);
        if romanised != folded
            && let Some(entry) = self.get(&romanised)
        {
            return Some(entry);
        }
        let row = self.romanised_rows[self.romanised_words.folded(&romanised)?];
        Some(self.entry(row as usize)).filter(|entry| entry.word != folded)
    }

    /// Returns the row at which a word is, or would be inserted.
    pub fn insertion_row(&self, folded: &str) -> usize {
        self.translations.keys.partition_point(|word| word < folded)
    }

    pub fn starting_with(&self, prefix: &str) -> impl Iterator<Item = WordEntry<'_>> {
        let from_prefix = (self.insertion_row(prefix)..self.len()).map(|row| self.entry(row));
        from_prefix.take_while(move |entry| entry.word.starts_with(prefix))
    }
}

/// All spellings of one word, taken together.
struct PooledWord<'a> {
    folded: &'a str,
    translations: WeightedTexts,
    count: f32,
    capital_share: f32,
}

impl<'a> PooledWord<'a> {
    /// Pools the `spellings` of one word. Each is given as the folded word and the spelling's row in the
    /// vocabulary.
    fn of(spellings: &'a [(CompactString, usize)], vocabulary: &SystemVocabulary) -> Self {
        let mut translations = WeightedTexts::default();
        let mut count = 0.0;
        let mut capitalised_count = 0.0;
        for &(_, row) in spellings {
            let mut merits = WeightedTexts::default();
            for (phrase, statistics) in vocabulary.translations(row) {
                merits.add(vocabulary.targets.core(phrase), statistics.merit());
            }
            let occurrences = vocabulary.counts[row].max(1.0);
            // Each spelling's shares are added up, weighted by its occurrences.
            translations.mix(merits.normalised(UNLISTED_MERIT).iter(), occurrences);
            count += occurrences;
            if is_capitalised(vocabulary.sources.get(row)) {
                capitalised_count += occurrences;
            }
        }
        // A phrase of several function words and nothing else has an empty core.
        translations.0.retain(|(phrase, _)| !phrase.is_empty());
        Self {
            folded: &spellings[0].0,
            translations: translations.normalised(UNSEEN_COUNT).best(TRANSLATIONS_KEPT),
            count,
            capital_share: capitalised_count / count,
        }
    }
}

/// Returns the words folded and in alphabetical order, each with its row in `words`.
pub fn folded_and_sorted(words: &Words) -> Vec<(CompactString, usize)> {
    let mut folded = collect_in_parallel(words.len(), |row, folded| {
        folded.push((CompactString::from(fold(words.get(row))), row));
    });
    folded.par_sort_unstable();
    folded
}

/// Calls `visit` for each row in `0..rows`, on all threads, with a list to push items onto. Returns all those
/// items, in the rows' order.
pub fn collect_in_parallel<T: Send>(rows: usize, visit: impl Fn(usize, &mut Vec<T>) + Sync) -> Vec<T> {
    let chunks = parallel::map((0..rows).step_by(ROWS_PER_TASK), |start| {
        let mut chunk = Vec::new();
        for row in start..rows.min(start + ROWS_PER_TASK) {
            visit(row, &mut chunk);
        }
        chunk
    });
    let mut items = Vec::with_capacity(chunks.iter().map(Vec::len).sum());
    for chunk in chunks {
        items.extend(chunk);
    }
    items
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::testing::vocabulary;

    #[test]
    fn spellings_are_pooled_and_tokens_without_letters_are_left_out() {
        let table = WordTable::new(&vocabulary("Essen=food essen=eat Apfel=apple 12=12", ""));
        assert!(table.entries().map(|entry| entry.word).eq(["apfel", "essen"]));
        // The test vocabulary gives each spelling a count of 9.
        let entry = table.get("essen").unwrap();
        assert_eq!((entry.count, entry.capital_share, entry.translations.iter().len()), (18.0, 0.5, 2));
    }

    #[test]
    fn accents_may_be_missing_on_either_side() {
        let table = WordTable::new(&vocabulary("café=coffee role=role", ""));
        let found = |word| table.with_other_accents(word).map(|entry| entry.word);
        assert_eq!(["cafe", "rôle", "café", "role"].map(found), [Some("café"), Some("role"), None, None]);
    }
}

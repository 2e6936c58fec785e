//! The table's words without regard to case, with their translations stripped of context.

use std::borrow::Cow;
use std::collections::BTreeMap;

use compact_str::CompactString;
use rayon::prelude::*;

use crate::learn::lists::{WeightedList, WeightedListMap};
use crate::learn::spelling::{LONGEST_WORD, plain};
use crate::learn::weighted_texts::WeightedTexts;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::store::array::Array;
use crate::store::stored;
use crate::store::words::Words;
use crate::text::{fold, is_capitalised};

const TRANSLATIONS: usize = 4;
/// The merit of a spelling's translations that the table does not keep.
const UNLISTED_MERIT: f32 = 0.02;
/// How many sightings of a word are taken to have shown another translation.
const UNSEEN_COUNT: f32 = 0.5;

#[derive(Clone, Copy)]
pub struct WordEntry<'a> {
    pub word: &'a str,
    pub count: f32,
    /// The share of its occurrences that have a capital.
    pub capital_share: f32,
    /// They sum to less than 1, the more so the rarer the word.
    pub translations: WeightedList<'a>,
}

pub struct WordTable {
    table: WeightedListMap,
    counts: Array<f32>,
    capital_shares: Array<f32>,
    /// Only for words with accents or in another script, and their rows.
    plain_forms: Words,
    plain_rows: Array<u32>,
}

stored!(WordTable { table, counts, capital_shares, plain_forms, plain_rows }, |word_table| {
    [word_table.counts.len(), word_table.capital_shares.len()] == [word_table.len(); 2]
        && word_table.plain_forms.len() == word_table.plain_rows.len()
        && word_table.plain_rows.iter().all(|&row| (row as usize) < word_table.len())
});

impl WordTable {
    pub fn new(vocabulary: &SystemVocabulary) -> Self {
        let mut rows: Vec<_> = (0..vocabulary.sources.len())
            .into_par_iter()
            .map(|row| (fold(vocabulary.sources.get(row)), row))
            .collect();
        rows.retain(|(word, _)| word.len() <= 2 * LONGEST_WORD && word.contains(char::is_alphabetic));
        rows.par_sort_unstable();
        let (entries, (counts, capital_shares)): (Vec<_>, (Vec<_>, Vec<_>)) =
            rows.par_chunk_by(|a, b| a.0 == b.0).map(|spellings| pooled(spellings, vocabulary)).unzip();
        let table = WeightedListMap::new(entries);
        let accented = table.keys.iter().zip(0..).filter(|(word, _)| !word.is_ascii());
        let by_plain: BTreeMap<CompactString, u32> = accented.map(|(word, row)| (plain(word), row)).collect();
        Self {
            table,
            counts: counts.into(),
            capital_shares: capital_shares.into(),
            plain_forms: by_plain.keys().collect(),
            plain_rows: by_plain.into_values().collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.table.keys.len()
    }

    /// In alphabetical order.
    pub fn nth(&self, row: usize) -> WordEntry<'_> {
        let (word, translations) = (self.table.keys.get(row), self.table.lists.get(row));
        WordEntry { word, count: self.counts[row], capital_share: self.capital_shares[row], translations }
    }

    pub fn get(&self, folded: &str) -> Option<WordEntry<'_>> {
        self.row(folded).map(|row| self.nth(row))
    }

    /// A word that differs only in its accents, as "Kongress" does from "Kongreß".
    pub fn respelled(&self, folded: &str) -> Option<WordEntry<'_>> {
        let plain = plain(folded);
        let accented = || Some(self.nth(self.plain_rows[self.plain_forms.folded(&plain)?] as usize));
        self.get(&plain).filter(|_| plain != folded).or_else(accented).filter(|entry| entry.word != folded)
    }

    pub fn row(&self, folded: &str) -> Option<usize> {
        self.table.keys.folded(folded)
    }

    /// The row where a word is, or would be.
    pub fn place(&self, folded: &str) -> usize {
        self.table.keys.partition_point(|word| word < folded)
    }

    pub fn starting_with(&self, prefix: &str) -> impl Iterator<Item = WordEntry<'_>> {
        (self.place(prefix)..self.len())
            .map(|row| self.nth(row))
            .take_while(move |entry| entry.word.starts_with(prefix))
    }
}

/// Of all spellings of one word: the word and its translations, its count, and the share with a capital.
fn pooled<'a>(
    spellings: &'a [(Cow<'_, str>, usize)],
    vocabulary: &SystemVocabulary,
) -> ((&'a str, WeightedTexts), (f32, f32)) {
    let (mut translations, mut count, mut capitals) = (WeightedTexts::default(), 0.0, 0.0);
    for &(_, row) in spellings {
        let (seen, mut own) = (vocabulary.counts[row].max(1.0), WeightedTexts::default());
        vocabulary
            .translations(row)
            .for_each(|(phrase, evidence)| own.add(vocabulary.targets.core(phrase), evidence.merit()));
        translations.mix(own.normalised(UNLISTED_MERIT).iter(), seen);
        count += seen;
        capitals += seen * f32::from(is_capitalised(vocabulary.sources.get(row)));
    }
    translations.0.retain(|(phrase, _)| !phrase.is_empty());
    ((&spellings[0].0, translations.normalised(UNSEEN_COUNT).best(TRANSLATIONS)), (count, capitals / count))
}

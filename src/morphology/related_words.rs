//! Words that belong together: those that share a translation, and those that start alike.

use std::collections::BTreeMap;

use super::WordTable;
use crate::learn::lists::WeightedListMap;
use crate::learn::spelling::{common_prefix, stem};
use crate::learn::weighted_texts::WeightedTexts;
use crate::ngrams::TargetWords;
use crate::store::array::Array;
use crate::store::stored;
use crate::store::words::Words;
use crate::text::{fold, tokens};

const SOURCES_PER_STEM: usize = 12;
/// A word's relatives lie this close to it in the alphabet.
const REACH: usize = 12;
const SHORTEST_STEM: usize = 4;

pub struct RelatedWords {
    /// By the stem of a target word, the source words that it translates.
    sources: WeightedListMap,
    /// For each of those, its row among the source vectors; past their end if it has none.
    rows: Array<u32>,
    /// The rows of the source vectors, by their folded words.
    alphabetical: Array<u32>,
}

stored!(RelatedWords { sources, rows, alphabetical }, |kin| kin.rows.len() == kin.sources.lists.items());

impl RelatedWords {
    pub fn learn(word_table: &WordTable, targets: &TargetWords, vectors: Option<&Words>) -> Self {
        let mut sources = BTreeMap::<String, WeightedTexts>::new();
        for entry in (0..word_table.len()).map(|row| word_table.nth(row)) {
            for (phrase, share) in entry.translations.iter().take(2) {
                let content = tokens(phrase).filter(|word| !targets.is_function_word(word));
                let weight = share / tokens(phrase).count() as f32;
                content.for_each(|word| {
                    sources
                        .entry(stem(&fold(word)).to_owned())
                        .or_default()
                        .0
                        .push((entry.word.into(), weight))
                });
            }
        }
        let sources = WeightedListMap::new(
            sources.into_iter().map(|(stem, words)| (stem, words.best(SOURCES_PER_STEM))),
        );
        let listed = (0..sources.lists.len()).flat_map(|nth| sources.lists.get(nth).iter());
        let row =
            |(word, _)| vectors.and_then(|words| words.commonest(word)).map_or(u32::MAX, |row| row as u32);
        let mut sorted: Vec<_> = vectors.iter().flat_map(|words| words.iter().map(fold).zip(0..)).collect();
        sorted.sort_unstable();
        Self {
            rows: listed.map(row).collect(),
            sources,
            alphabetical: sorted.into_iter().map(|(_, row)| row).collect(),
        }
    }

    pub fn fits(&self, vectors: usize) -> bool {
        self.alphabetical.len() == vectors && self.alphabetical.iter().all(|&row| (row as usize) < vectors)
    }

    /// Each with its row among the source vectors, if it has one.
    pub fn sources_of(&self, folded_target: &str) -> impl Iterator<Item = (&str, Option<usize>)> {
        let row = |at: usize| Some(self.rows[at] as usize).filter(|&row| row < self.alphabetical.len());
        let listed =
            self.sources.get(stem(folded_target)).into_iter().flat_map(|list| list.iter().zip(list.start..));
        listed.map(move |((word, _), at)| (word, row(at)))
    }

    /// The word with a vector that starts most like this one, and how alike they are.
    pub fn nearest_vector<'a>(&self, folded: &str, vectors: &'a Words) -> Option<(&'a str, f32)> {
        let place = self.alphabetical.partition_point(|&row| *fold(vectors.get(row as usize)) < *folded);
        let around = self.alphabetical[around(place, self.alphabetical.len())]
            .iter()
            .map(|&row| vectors.get(row as usize));
        around.map(|word| (word, prefix_overlap(folded, &fold(word)))).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// The places of a sorted list that may hold the relatives of a word that belongs at `place`.
pub fn around(place: usize, length: usize) -> std::ops::Range<usize> {
    place.saturating_sub(REACH)..length.min(place + REACH)
}

/// The product of the shares of two words that they start with alike.
pub fn prefix_overlap(one: &str, other: &str) -> f32 {
    let shared = one[..common_prefix(one, other)].chars().count();
    if shared < SHORTEST_STEM {
        0.0
    } else {
        (shared * shared) as f32 / (one.chars().count() * other.chars().count()) as f32
    }
}

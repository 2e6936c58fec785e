//! Seed pairs: the known translations that a vector model is trained on.
//!
//! They come from the user's dictionaries and from the phrase table, and only pairs whose two words
//! have vectors are kept. A *seed word* is a source word with at least one such pair. This module
//! also draws the *folds*: sets of seed words that are held out from training, to test on.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::both::Both;
use crate::error::{Error, Result, quoted};
use crate::formats::dictionary::{Dictionary, DictionaryPair};
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::linalg::{Matrix, select};
use crate::progress::Progress;
use crate::store::words::Words;
use crate::text::percent;

/// Training refuses to start from fewer seed words than this.
pub const MIN_SEEDS: usize = 10;
/// A note on a dictionary quotes at most this many of its pairs that lack vectors.
const QUOTED_PAIRS: usize = 3;

/// A table's pair needs this p(target | source) to be a seed.
const LEAST_TABLE_PROBABILITY: f32 = 0.25;
/// A table's pair needs this p(source | target) to be a seed.
const LEAST_TABLE_INVERSE: f32 = 0.1;
/// A table's pair that was seen this often is unlikely to be an accident of alignment.
const RELIABLE_COUNT: f32 = 2.0;
/// If a table has this many reliable pairs, its other pairs are not used.
const ENOUGH_RELIABLE_PAIRS: usize = 500;

/// A method other than the ensemble has no ranker to fit, and gets a single fold of at most this many words.
const LARGEST_TEST_FOLD: usize = 500;
/// A fold that the ensemble's ranker learns from has at most this many words.
const LARGEST_RANKER_FOLD: usize = 2000;
/// The ranker's folds should have this many words together.
const WORDS_FOR_RANKER: usize = 1800;
/// A single fold with this many words is nearly as good.
const LEAST_SINGLE_FOLD: usize = 1500;
/// There are at most this many folds, because the models of the ensemble's signals are fitted anew for each.
const MOST_FOLDS: usize = 5;

/// A dictionary's columns seem swapped if swapping them multiplies the pairs with vectors by more than this.
const SWAP_GAIN: f64 = 1.5;
/// After swapping, more than one pair in this many must also have vectors.
const SWAP_COVERS_ONE_IN: usize = 20;

/// Seed pairs, as rows of the two vector files: for each source row, its target rows in ascending order.
#[derive(Clone, Debug, Default)]
pub struct Seeds(BTreeMap<usize, Vec<usize>>);

impl Seeds {
    /// Adds a pair, unless it is there already.
    pub fn insert(&mut self, source_row: usize, target_row: usize) {
        let targets = self.0.entry(source_row).or_default();
        if let Err(place) = targets.binary_search(&target_row) {
            targets.insert(place, target_row);
        }
    }

    /// Adds the dictionary's pairs that have vectors, and notes how many those are. `sources` and `targets`
    /// are the words of the two vector files. Fails if the dictionary's columns seem swapped.
    ///
    /// A dictionary word is looked up in its most frequent (`commonest`) spelling. Most dictionaries are in
    /// lower case, and an exact match in a cased vector file may be a rare misspelling, such as "haus" for
    /// "Haus".
    pub fn add_dictionary(
        &mut self,
        dictionary: &Dictionary,
        sources: &Words,
        targets: &Words,
        progress: &dyn Progress,
    ) -> Result<()> {
        check_column_order(dictionary, sources, targets)?;
        let mut missing = Vec::new();
        for pair in &dictionary.pairs {
            match sources.commonest(&pair.source).zip(targets.commonest(&pair.target)) {
                Some((source_row, target_row)) => self.insert(source_row, target_row),
                None => missing.push(pair),
            }
        }
        progress.note(&coverage_note(dictionary, &missing));
        Ok(())
    }

    /// Adds the one-word pairs with vectors that the phrase table is confident of, apart from those of its
    /// rarest words. Pairs that were seen less than [`RELIABLE_COUNT`] times are added only if the others are
    /// few. `sources` and `targets` are the words of the two vector files. Unlike a dictionary's word, a
    /// table's word is looked up by `find`, which tries its exact spelling before its commonest.
    pub fn add_table(
        &mut self,
        vocabulary: &SystemVocabulary,
        sources: &Words,
        targets: &Words,
        progress: &dyn Progress,
    ) {
        // The candidate model's ranker practises on the table's rarest words as if they were unknown,
        // so the vector model must not have seen their translations.
        let hidden: foldhash::HashSet<usize> = vocabulary
            .rarest_rows()
            .into_iter()
            .filter_map(|row| sources.find(vocabulary.sources.get(row)))
            .collect();

        let mut reliable = Vec::new();
        let mut unreliable = Vec::new();
        for (row, word) in vocabulary.sources.iter().enumerate() {
            let Some(source_row) = sources.find(word).filter(|row| !hidden.contains(row)) else { continue };
            for (target, statistics) in vocabulary.translations(row) {
                if statistics.probability >= LEAST_TABLE_PROBABILITY
                    && statistics.inverse >= LEAST_TABLE_INVERSE
                    && let Some(target_row) = targets.find(target)
                {
                    let list =
                        if statistics.count >= RELIABLE_COUNT { &mut reliable } else { &mut unreliable };
                    list.push((source_row, target_row));
                }
            }
        }

        let mut pairs = reliable;
        if pairs.len() < ENOUGH_RELIABLE_PAIRS {
            pairs.append(&mut unreliable);
        }
        progress.note(&format!("the phrase table gives {} confident pairs with vectors", pairs.len()));
        self.extend(pairs);
    }

    /// The number of seed words, which may be less than that of pairs.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Each source row with its target rows, the most frequent source word first.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &[usize])> {
        self.0.iter().map(|(&source, targets)| (source, &targets[..]))
    }

    /// Each pair's source row and target row, in ascending order.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.iter().flat_map(|(source, targets)| targets.iter().map(move |&target| (source, target)))
    }

    pub fn source_rows(&self) -> Vec<usize> {
        self.0.keys().copied().collect()
    }

    /// Two matrices with a row for each pair: its source vector in one, and its target vector in the other.
    pub fn paired_vectors(&self, vectors: Both<&Matrix>) -> Both<Matrix> {
        let (source_rows, target_rows): (Vec<usize>, Vec<usize>) = self.pairs().unzip();
        Both { source: select(vectors.source, &source_rows), target: select(vectors.target, &target_rows) }
    }

    /// The rows of the seeds' targets and of the `count` most frequent targets, in ascending order. `count`
    /// must not exceed the number of target vectors.
    pub fn target_rows_with_frequent(&self, count: usize) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..count).chain(self.pairs().map(|(_, target)| target)).collect();
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    /// The seeds of the `count` most frequent seed words.
    pub fn most_frequent(&self, count: usize) -> Self {
        Self::from_words(self.iter().take(count))
    }

    /// Whether this source row is a seed word.
    pub fn is_seed_word(&self, source_row: usize) -> bool {
        self.0.contains_key(&source_row)
    }

    /// The seeds whose source words are not in `other`.
    pub fn without(&self, other: &Self) -> Self {
        Self::from_words(self.iter().filter(|&(source, _)| !other.is_seed_word(source)))
    }

    /// One fold to test a method on, with at most a fifth of the seed words. There must be at least five seed
    /// words.
    pub fn folds_for_test(&self, random_seed: u64) -> Vec<Self> {
        // Asking for one word gives exactly one fold.
        let wanted_words = 1;
        self.folds((self.len() / 5).min(LARGEST_TEST_FOLD), wanted_words, random_seed)
    }

    /// The folds to fit the ensemble's ranker on, each with at most a quarter of the seed words. Each fold
    /// takes a training of its own, so if a third of the words is enough, that is the only fold. There must be
    /// at least four seed words.
    pub fn folds_for_ranker(&self, random_seed: u64) -> Vec<Self> {
        let third = self.len() / 3;
        if third >= LEAST_SINGLE_FOLD {
            let size = (self.len() / 4).clamp(third.min(WORDS_FOR_RANKER), LARGEST_RANKER_FOLD);
            return self.folds(size, size, random_seed);
        }
        self.folds((self.len() / 4).min(LARGEST_RANKER_FOLD), WORDS_FOR_RANKER, random_seed)
    }

    /// Draws disjoint folds of `size` words, which must not be zero, from a pool of the rarest seed words,
    /// because those are most like unknown words. The pool is two thirds of the seed words, or up to
    /// `wanted_words` of them if that is more. Drawing ends when the folds hold `wanted_words`, the rest of
    /// the pool is too small for a fold, or there are [`MOST_FOLDS`].
    fn folds(&self, size: usize, wanted_words: usize, random_seed: u64) -> Vec<Self> {
        let pool_size = (self.len() * 2 / 3).max(wanted_words);
        let mut pool: Vec<(usize, &[usize])> =
            self.0.iter().rev().take(pool_size).map(|(&source, targets)| (source, &targets[..])).collect();
        pool.shuffle(&mut ChaCha8Rng::seed_from_u64(random_seed));

        let fold_count = wanted_words.div_ceil(size).min(MOST_FOLDS);
        pool.chunks_exact(size).take(fold_count).map(|fold| Self::from_words(fold.iter().copied())).collect()
    }

    fn from_words<'a>(words: impl Iterator<Item = (usize, &'a [usize])>) -> Self {
        let mut seeds = Self::default();
        for (source, targets) in words {
            seeds.0.insert(source, targets.to_vec());
        }
        seeds
    }
}

impl Extend<(usize, usize)> for Seeds {
    fn extend<I: IntoIterator<Item = (usize, usize)>>(&mut self, pairs: I) {
        for (source_row, target_row) in pairs {
            self.insert(source_row, target_row);
        }
    }
}

/// Tells the user how many of a dictionary's pairs have vectors, and quotes some of the `missing` ones.
fn coverage_note(dictionary: &Dictionary, missing: &[&DictionaryPair]) -> String {
    let total = dictionary.pairs.len();
    let covered = total - missing.len();
    let mut note = format!(
        "{}: {covered} of {total} pairs have vectors ({:.1}%)",
        dictionary.path.display(),
        percent(covered, total)
    );
    if !missing.is_empty() {
        let quote = |pair: &&DictionaryPair| quoted(format!("{} = {}", pair.source, pair.target));
        let examples: Vec<_> = missing.iter().take(QUOTED_PAIRS).map(quote).collect();
        note += &format!("; {} do not, such as {}", missing.len(), examples.join(", "));
    }
    note
}

/// Fails if the dictionary seems to have the target language first: with its columns swapped, far more of its
/// pairs would be among `sources` and `targets`, and they would be more than a tiny share of all its pairs.
pub fn check_column_order(dictionary: &Dictionary, sources: &Words, targets: &Words) -> Result<()> {
    let count_covered = |first_column: &Words, second_column: &Words| {
        let is_covered = |pair: &&DictionaryPair| {
            first_column.commonest(&pair.source).is_some() && second_column.commonest(&pair.target).is_some()
        };
        dictionary.pairs.iter().filter(is_covered).count()
    };
    let given = count_covered(sources, targets);
    let swapped = count_covered(targets, sources);
    let total = dictionary.pairs.len();
    if swapped as f64 <= SWAP_GAIN * given as f64 || SWAP_COVERS_ONE_IN * swapped <= total {
        return Ok(());
    }

    let problem = format!(
        "the columns seem swapped: {given} of {total} pairs are known words on both sides, but {swapped} would be in the other order"
    );
    let help = "put the source language first (`train` also takes --reversed-dictionary); check the order of the vector files too";
    Err(Error::in_file(&dictionary.path, problem, help))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seeds(count: usize) -> Seeds {
        let mut seeds = Seeds::default();
        seeds.extend((0..count).map(|row| (row, row)));
        seeds
    }

    #[test]
    fn the_test_fold_is_a_fifth_of_the_seeds_from_the_rarer_two_thirds() {
        let folds = seeds(300).folds_for_test(1);
        assert_eq!(folds.iter().map(Seeds::len).collect::<Vec<_>>(), [60]);
        assert!(folds[0].source_rows().iter().all(|&row| row >= 100));
    }

    #[test]
    fn a_small_dictionary_is_held_out_whole_a_quarter_at_a_time() {
        let folds = seeds(100).folds_for_ranker(1);
        assert_eq!(folds.iter().map(Seeds::len).collect::<Vec<_>>(), [25; 4]);
        assert_eq!(folds.iter().fold(seeds(100), |rest, fold| rest.without(fold)).len(), 0);
    }
}

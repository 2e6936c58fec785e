//! Seed pairs, as rows of the two vector files.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::error::{Error, Result, quoted};
use crate::formats::dictionary::{Dictionary, Pair};
use crate::lexicon::vocabulary::{PairStatistics, SystemVocabulary};
use crate::progress::Progress;
use crate::store::words::Words;
use crate::text::percent;

pub const MIN_SEEDS: usize = 10;
/// Below this many pairs seen twice, a table's pairs seen once are used too.
const ENOUGH_TABLE_PAIRS: usize = 500;

/// Each source row's target rows.
#[derive(Clone, Debug, Default)]
pub struct Seeds(BTreeMap<usize, Vec<usize>>);

impl Seeds {
    /// A dictionary word stands for its most frequent spelling, because most dictionaries are in
    /// lower case and a cased file has rare misspellings such as "haus".
    pub fn add_dictionary(
        &mut self,
        dictionary: &Dictionary,
        sources: &Words,
        targets: &Words,
        progress: &dyn Progress,
    ) -> Result<()> {
        check_column_order(dictionary, sources, targets)?;
        let rows = |pair: &Pair| sources.commonest(&pair.source).zip(targets.commonest(&pair.target));
        let (found, missing): (Vec<&Pair>, Vec<&Pair>) =
            dictionary.pairs.iter().partition(|pair| rows(pair).is_some());
        let total = dictionary.pairs.len();
        let mut note = format!(
            "{}: {} of {total} pairs have vectors ({:.1}%)",
            dictionary.path.display(),
            found.len(),
            percent(found.len(), total)
        );
        if !missing.is_empty() {
            let examples =
                missing.iter().take(3).map(|pair| quoted(format!("{} = {}", pair.source, pair.target)));
            note +=
                &format!("; {} do not, such as {}", missing.len(), examples.collect::<Vec<_>>().join(", "));
        }
        progress.note(&note);
        self.extend(found.iter().filter_map(|pair| rows(pair)));
        Ok(())
    }

    /// Adds the one-word pairs that a table is sure of.
    pub fn add_table(
        &mut self,
        vocabulary: &SystemVocabulary,
        sources: &Words,
        targets: &Words,
        progress: &dyn Progress,
    ) {
        let is_likely = |evidence: &PairStatistics| evidence.probability >= 0.25 && evidence.inverse >= 0.1;
        let mut likely = Vec::new();
        // The ranker learns from these as if they were unknown, so the map must not have seen them.
        let hidden: foldhash::HashSet<usize> = vocabulary
            .rarest_rows()
            .into_iter()
            .filter_map(|row| sources.find(vocabulary.sources.get(row)))
            .collect();
        let is_shown =
            |(_, word): &(usize, &str)| sources.find(word).is_some_and(|row| !hidden.contains(&row));
        for (row, word) in vocabulary.sources.iter().enumerate().filter(is_shown) {
            let translations = vocabulary.translations(row).filter(|(_, evidence)| is_likely(evidence));
            likely.extend(translations.filter_map(|(target, evidence)| {
                Some((sources.find(word)?, targets.find(target)?, evidence.count))
            }));
        }
        if likely.iter().filter(|&&(.., count)| count >= 2.0).count() >= ENOUGH_TABLE_PAIRS {
            likely.retain(|&(.., count)| count >= 2.0);
        }
        progress.note(&format!("the phrase table gives {} confident pairs with vectors", likely.len()));
        self.extend(likely.into_iter().map(|(source, target, _)| (source, target)));
    }

    /// The number of source words.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &[usize])> {
        self.0.iter().map(|(&source, targets)| (source, &targets[..]))
    }

    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.iter().flat_map(|(source, targets)| targets.iter().map(move |&target| (source, target)))
    }

    pub fn sources(&self) -> Vec<usize> {
        self.0.keys().copied().collect()
    }

    /// The `frequent` first target rows, then the seeds' other targets, in order.
    pub fn targets_after(&self, frequent: usize) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..frequent).chain(self.pairs().map(|(_, target)| target)).collect();
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    /// The seeds of the `count` most frequent source words.
    pub fn most_frequent(&self, count: usize) -> Self {
        Self(self.0.clone().into_iter().take(count).collect())
    }

    pub fn has(&self, source: usize) -> bool {
        self.0.contains_key(&source)
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(self.0.clone().into_iter().filter(|&(source, _)| !other.has(source)).collect())
    }

    /// Random sets of words to hold out, each at most a quarter of all: one to judge a method by,
    /// or enough to teach a ranker. They are the rarer seeds, which are more like unknown words.
    pub fn folds(&self, is_for_ranker: bool, seed: u64) -> Vec<Self> {
        let (largest, wanted) = if is_for_ranker { (2000, 1800) } else { (500, 1) };
        let size = (self.len() / if is_for_ranker { 4 } else { 5 }).min(largest);
        let mut words: Vec<_> =
            self.0.clone().into_iter().rev().take((self.len() * 2 / 3).max(wanted)).collect();
        words.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        words
            .chunks_exact(size)
            .take(wanted.div_ceil(size).min(5))
            .map(|fold| Self(fold.iter().cloned().collect()))
            .collect()
    }
}

/// Fails if far more pairs are among these words with their columns swapped.
pub fn check_column_order(dictionary: &Dictionary, sources: &Words, targets: &Words) -> Result<()> {
    let covered = |first: &Words, second: &Words| {
        dictionary
            .pairs
            .iter()
            .filter(|pair| {
                first.commonest(&pair.source).is_some() && second.commonest(&pair.target).is_some()
            })
            .count()
    };
    let (given, swapped, total) =
        (covered(sources, targets), covered(targets, sources), dictionary.pairs.len());
    if 2 * swapped <= 3 * given || 20 * swapped <= total {
        return Ok(());
    }
    let problem = format!(
        "the columns seem swapped: {given} of {total} pairs are known words on both sides, but {swapped} would be in the other order"
    );
    let help = "put the source language first (`train` also takes --reversed-dictionary); check the order of the vector files too";
    Err(Error::in_file(&dictionary.path, problem, help))
}

impl Extend<(usize, usize)> for Seeds {
    fn extend<I: IntoIterator<Item = (usize, usize)>>(&mut self, pairs: I) {
        for (source, target) in pairs {
            let targets = self.0.entry(source).or_default();
            if let Err(place) = targets.binary_search(&target) {
                targets.insert(place, target);
            }
        }
    }
}

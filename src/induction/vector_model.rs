//! A trained model of any method: words in, ranked translations out.

use std::borrow::Cow;

use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::bpr::{Combination, Gallery, Scored};
use super::ensemble::Ensemble;
use super::mapping::Both;
use super::space::Space;
use super::wordlist::Wordlist;
use crate::error::Result;
use crate::formats::vectors::is_label;
use crate::linalg::{Matrix, dot, product_into, row, rows_mut, sigmoid, softmax};
use crate::store::array::Array;
use crate::store::{Sections, Store, Stored};
use crate::text::fold;

/// Probabilities are shares of at least this many best targets.
pub(super) const SHORTLIST: usize = 64;
/// The frequent source words that an inverse probability is normalised over.
const RIVAL_SOURCES: usize = 2000;
/// The share of a word's probability that its dictionary entries get beforehand.
const DICTIONARY_SHARE: f32 = 0.9;
pub const DICTIONARY: &str = "dictionary";

#[derive(Clone, Debug)]
pub struct Guess {
    pub target: String,
    pub probability: f32,
    pub signal: String,
    /// What each signal added to the score, if that was asked for.
    pub contributions: Vec<(&'static str, f32)>,
}

impl Guess {
    pub fn new(target: &str, probability: f32, signal: &str) -> Self {
        Self { target: target.to_owned(), probability, signal: signal.to_owned(), contributions: Vec::new() }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// How many of a word's nearest targets an ensemble weighs, and how many frequent ones are searched.
    pub shortlist: usize,
    pub targets: usize,
    pub is_explained: bool,
}

pub(super) enum Scorer {
    /// The space's own scores.
    Vectors,
    Ensemble(Box<Ensemble>),
    Combination(Combination),
    AvgMax(Box<Both<Gallery>>),
}

impl Scorer {
    /// Targets with their scores and signals, by any method but the ensemble.
    pub fn scores<'a>(
        &'a self,
        space: &'a Space,
        words: &[&str],
        k: usize,
        targets: usize,
    ) -> Result<Vec<Vec<Scored<'a>>>> {
        match self {
            Self::Combination(combination) => combination.rank(space, words, k),
            Self::AvgMax(galleries) => {
                let scored = |word: &&str| {
                    galleries
                        .avgmax(word, k)
                        .into_iter()
                        .map(|(target, score)| (target, score, "avgmax"))
                        .collect()
                };
                Ok(words.par_iter().map(scored).collect())
            }
            Self::Vectors | Self::Ensemble(_) => {
                let scored = |found: Option<super::space::Found>| {
                    let hits = found.iter().flat_map(|found| &found.hits);
                    hits.map(|hit| (space.target.words.get(hit.row), hit.score, space.signal.as_str()))
                        .collect()
                };
                Ok(space.search_among(words, k, targets)?.into_iter().map(scored).collect())
            }
        }
    }
}

pub struct VectorModel {
    pub(super) space: Space,
    pub(super) scorer: Scorer,
    pub(super) sharpness: Sharpness,
    /// Rows of the space, in order.
    pub(super) seeds: Array<[u32; 2]>,
    /// The user's own entries, which an ensemble puts first.
    pub(super) dictionary: Wordlist,
}

/// Scores are multiplied by these before a softmax.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Sharpness {
    pub of_space: f32,
    pub of_scorer: f32,
}

impl VectorModel {
    pub fn space(&self) -> &Space {
        &self.space
    }

    pub fn is_in_dictionary(&self, word: &str) -> bool {
        self.dictionary.translations(word).next().is_some()
    }

    /// Whether a dictionary has this pair.
    pub fn lists(&self, word: &str, target: &str) -> bool {
        self.dictionary.has(word, target)
    }

    pub fn seed_pairs(&self) -> impl Iterator<Item = (&str, &str)> + Clone {
        self.seeds.iter().map(|&[source, target]| {
            (self.space.source.words.get(source as usize), self.space.target.words.get(target as usize))
        })
    }

    pub fn was_seed(&self, source_row: usize) -> bool {
        self.seeds.binary_search_by_key(&source_row, |[source, _]| *source as usize).is_ok()
    }

    /// Each word's `k` best translations, best first.
    pub fn guess(&self, words: &[&str], k: usize, is_explained: bool) -> Result<Vec<Vec<Guess>>> {
        self.guess_with(
            words,
            k,
            Effort { shortlist: SHORTLIST.max(k.saturating_mul(2)), targets: usize::MAX, is_explained },
        )
    }

    /// Quicker, for guesses that are only one source of several: it weighs no more than it returns,
    /// and seeks them among so many frequent `targets`.
    pub fn skim(&self, words: &[&str], k: usize, targets: usize) -> Result<Vec<Vec<Guess>>> {
        self.guess_with(words, k, Effort { shortlist: k, targets, is_explained: false })
    }

    fn guess_with(&self, words: &[&str], k: usize, effort: Effort) -> Result<Vec<Vec<Guess>>> {
        let mut found = self.best_rows(words, k, effort)?;
        for guesses in &mut found {
            guesses.retain(|guess| guess.signal == DICTIONARY || !is_label(&guess.target));
            let joined =
                guesses.iter_mut().filter(|guess| guess.signal != DICTIONARY && guess.target.contains('_'));
            joined.for_each(|guess| guess.target = guess.target.replace('_', " "));
        }
        Ok(found)
    }

    fn best_rows(&self, words: &[&str], k: usize, effort: Effort) -> Result<Vec<Vec<Guess>>> {
        let Scorer::Ensemble(ensemble) = &self.scorer else {
            let guesses = |scored: Vec<Scored<'_>>| {
                let mut shares: Vec<f32> =
                    scored.iter().map(|(_, score, _)| score * self.sharpness.of_scorer).collect();
                softmax(&mut shares);
                let explained =
                    |score: f32| effort.is_explained.then_some(("score", score)).into_iter().collect();
                let guess = |(&(target, score, signal), share)| Guess {
                    contributions: explained(score),
                    ..Guess::new(target, share, signal)
                };
                scored.iter().zip(shares).take(k).map(guess).collect()
            };
            return Ok(self
                .scorer
                .scores(&self.space, words, k.max(SHORTLIST), effort.targets)?
                .into_par_iter()
                .map(guesses)
                .collect());
        };
        let mut ranked = ensemble.rank(&self.space, words, k.max(SHORTLIST / 2), effort)?;
        for (word, guesses) in words.iter().zip(&mut ranked) {
            self.put_dictionary_first(word, guesses);
            guesses.truncate(k);
        }
        Ok(ranked)
    }

    /// Several entries are ordered by the ranker, and each ends up ahead of all other guesses.
    fn put_dictionary_first(&self, word: &str, guesses: &mut Vec<Guess>) {
        let targets = &self.space.target.words;
        let mut entries = Vec::new();
        let listed: HashMap<Cow<'_, str>, usize> =
            self.dictionary.translations(word).map(|(entry, _)| fold(entry)).zip(0..).collect();
        let mut guessed: HashMap<usize, Guess> = HashMap::default();
        for guess in guesses.extract_if(.., |guess| listed.contains_key(&fold(&guess.target))) {
            guessed.entry(listed[&fold(&guess.target)]).or_insert(guess);
        }
        for (at, (entry, weight)) in self.dictionary.translations(word).enumerate() {
            let guessed = guessed.remove(&at).unwrap_or_else(|| Guess::new("", 0.0, ""));
            // Most dictionaries are in lower case, so such an entry says nothing about capitals.
            let spelling = match targets.commonest(entry) {
                _ if fold(entry) != entry => entry,
                Some(row) => targets.get(row),
                None if fold(word) == entry => word,
                None => entry,
            };
            entries.push(Guess {
                target: spelling.to_owned(),
                signal: DICTIONARY.into(),
                probability: weight * (guessed.probability + 0.1),
                ..guessed
            });
        }
        let total: f32 = entries.iter().map(|entry| entry.probability).sum();
        entries.iter_mut().for_each(|entry| entry.probability *= DICTIONARY_SHARE / total);
        entries.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        if let Some(weakest) = entries.last() {
            let rest = weakest.probability.min(1.0 - DICTIONARY_SHARE);
            guesses.iter_mut().for_each(|guess| guess.probability *= rest);
        }
        guesses.splice(0..0, entries);
    }

    /// For each word and each of its targets, p(word | target) among the rival sources and that
    /// word; `None` where either lacks a vector.
    pub fn inverses(&self, translations: &[(&str, Vec<&str>)]) -> Result<Vec<Vec<Option<f32>>>> {
        let Space { source, target, .. } = &self.space;
        let rivals = source.select(0..RIVAL_SOURCES.min(source.words.len()))?;
        // As columns, or each word's product would rearrange them.
        let rivals = rivals.t().as_standard_layout().into_owned();
        let of_word = |(word, targets): &(&str, Vec<&str>)| {
            let Some(vector) = self.space.vector(word)? else { return Ok(vec![None; targets.len()]) };
            let rows: Vec<Option<usize>> = targets.iter().map(|phrase| target.words.find(phrase)).collect();
            let vectors = target.select(rows.iter().map(|row| row.unwrap_or(0)))? * self.sharpness.of_space;
            let mut scores = Matrix::zeros((rows.len(), rivals.ncols()));
            product_into(vectors.view(), rivals.view(), scores.view_mut());
            let inverse = |(at, scores): (usize, &mut [f32])| {
                source
                    .words
                    .find(word)
                    .and_then(|row| scores.get_mut(row))
                    .into_iter()
                    .for_each(|itself| *itself = f32::MIN);
                rows[at].map(|_| sigmoid(dot(&vector, row(&vectors, at)) - softmax(scores)).max(1e-30))
            };
            Ok(rows_mut(&mut scores).enumerate().map(inverse).collect())
        };
        translations.par_iter().map(of_word).collect()
    }

    pub fn save<'a>(&'a self, sections: &mut Sections<'a>) -> Result<()> {
        self.space.save("space", sections)?;
        sections.add_json("sharpness", &self.sharpness);
        sections.add_records("seeds", &self.seeds);
        self.dictionary.save("dictionary", sections);
        match &self.scorer {
            Scorer::Vectors => {}
            Scorer::Ensemble(ensemble) => ensemble.save(sections)?,
            Scorer::Combination(combination) => combination.save(sections)?,
            Scorer::AvgMax(galleries) => galleries.save(sections),
        }
        Ok(())
    }

    /// `None` for a model that was trained without vectors.
    pub fn load(store: &Store) -> Result<Option<Self>> {
        if !store.has("sharpness") {
            return Ok(None);
        }
        let (space, seeds): (Space, Array<[u32; 2]>) =
            (Space::load("space", store)?, store.records("seeds")?);
        store.ensure(
            seeds.is_sorted()
                && seeds.iter().all(|&[source, target]| {
                    (source as usize) < space.source.words.len()
                        && (target as usize) < space.target.words.len()
                }),
        )?;
        let scorer = match () {
            () if store.has("ensemble") => Scorer::Ensemble(Box::new(Ensemble::load(store, &space, &seeds)?)),
            () if store.has("combination") => Scorer::Combination(Combination::load(store)?),
            () if store.has("avgmax.source.ends") => Scorer::AvgMax(Box::new(Both::load(store)?)),
            () => Scorer::Vectors,
        };
        Ok(Some(Self {
            space,
            scorer,
            sharpness: store.json("sharpness")?,
            seeds,
            dictionary: Wordlist::load("dictionary", store)?,
        }))
    }
}

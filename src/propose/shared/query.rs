//! A gap with what several sources need to know of it.

use std::borrow::Cow;

use foldhash::HashMap;

use super::split::splits;
use super::{Shared, Split};
use crate::induction::Guess;
use crate::learn::shares::Shares;
use crate::learn::spelling::{LONGEST_WORD, plain};
use crate::lexicon::{Class, Gap, Status, Usage, is_offered};
use crate::support::error::Result;
use crate::support::text::{fold, visible};

/// A word that shares less is more often another one.
const LEAST_KINSHIP: f32 = 0.45;
/// How many source words are frequent, and how many targets.
const FREQUENT: (usize, usize) = (15_000, 50_000);

pub struct Query<'a> {
    /// Without invisible characters.
    pub word: Cow<'a, str>,
    pub usage: &'a Usage,
    /// It has a letter, and is short enough to be taken apart.
    pub is_word: bool,
    pub folded: String,
    /// Romanised, and without hyphens.
    pub plain: String,
    pub respellings: Shares,
    /// Best first.
    pub splits: Vec<Split>,
    /// At unit length.
    pub vector: Option<Vec<f32>>,
    /// For a word without a vector, the most similar one that has one.
    pub relative: Option<Relative>,
    pub class: Class,
    pub status: Status,
}

pub struct Relative {
    pub word: String,
    pub kinship: f32,
    pub vector: Vec<f32>,
}

impl<'a> Query<'a> {
    pub fn new(gap: &'a Gap, shared: &Shared) -> Result<Self> {
        let word = visible(&gap.word);
        let is_word = word.chars().count() <= LONGEST_WORD && word.contains(char::is_alphabetic);
        let space = shared.inducer.as_ref().map(|inducer| inducer.space());
        let vector = shared.direction(&word)?;
        let nearest = space
            .filter(|_| is_word && vector.is_none())
            .and_then(|space| shared.kin.nearest_vector(&fold(&word), &space.source.words));
        let relative = match nearest.filter(|&(_, kinship)| kinship >= LEAST_KINSHIP) {
            Some((word, kinship)) => {
                shared.direction(word)?.map(|vector| Relative { word: word.to_owned(), kinship, vector })
            }
            None => None,
        };
        Ok(Self {
            relative,
            class: gap.class,
            status: gap.status,
            usage: &gap.usage,
            is_word,
            folded: fold(&word).into_owned(),
            plain: plain(&word).replace('-', ""),
            respellings: if is_word { shared.respeller.respell(&word) } else { Shares::default() },
            splits: if is_word { splits(&word, shared) } else { Vec::new() },
            vector,
            word,
        })
    }
}

/// The vectors' translations of some words, in the system's casing.
#[derive(Default)]
pub struct Neighbours(pub HashMap<String, Shares>);

impl Neighbours {
    /// The table's own rare words, and any frequent word, have their translations among the frequent targets.
    pub fn search(mut words: Vec<String>, count: usize, are_known: bool, shared: &Shared) -> Result<Self> {
        let Some(inducer) = &shared.inducer else { return Ok(Self::default()) };
        words.sort_unstable();
        words.dedup();
        let (frequent, others): (Vec<&str>, Vec<&str>) = words
            .iter()
            .map(String::as_str)
            .partition(|word| are_known || shared.vector_rank(word).is_some_and(|rank| rank < FREQUENT.0));
        // Recasing joins some neighbours, so more are fetched.
        let fetched = count.saturating_add(count / 2);
        let found =
            [inducer.skim(&frequent, fetched, FREQUENT.1)?, inducer.skim(&others, fetched, usize::MAX)?]
                .into_iter()
                .flatten();
        let recased = |guesses: Vec<Guess>| {
            let offered = guesses.iter().filter(|guess| is_offered(&guess.target));
            offered
                .map(|guess| (shared.targets().spelling_of_guess(&guess.target), guess.probability))
                .collect::<Shares>()
                .best(count)
        };
        Ok(Self(
            frequent.iter().chain(&others).map(|&word| word.to_owned()).zip(found.map(recased)).collect(),
        ))
    }

    pub fn of(&self, word: &str) -> Option<&Shares> {
        self.0.get(word).filter(|shares| !shares.0.is_empty())
    }
}

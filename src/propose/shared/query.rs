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
        let vector_of = |word: &str| space.map(|space| space.vector(word)).transpose().map(Option::flatten);
        let vector = vector_of(&word)?;
        let nearest = space
            .filter(|_| is_word && vector.is_none())
            .and_then(|space| shared.kin.nearest_vector(&fold(&word), &space.source.words));
        let relative = match nearest.filter(|&(_, kinship)| kinship >= LEAST_KINSHIP) {
            Some((word, kinship)) => {
                vector_of(word)?.map(|vector| Relative { word: word.to_owned(), kinship, vector })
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
    pub fn search(mut words: Vec<String>, count: usize, shared: &Shared) -> Result<Self> {
        let Some(inducer) = &shared.inducer else { return Ok(Self::default()) };
        words.sort_unstable();
        words.dedup();
        // Recasing joins some neighbours, so more are fetched.
        let found = inducer.guess(
            &words.iter().map(String::as_str).collect::<Vec<_>>(),
            count.saturating_mul(2),
            false,
        )?;
        let recased = |guesses: Vec<Guess>| {
            let offered = guesses.iter().filter(|guess| is_offered(&guess.target));
            offered
                .map(|guess| (shared.targets().spelling_of_guess(&guess.target), guess.probability))
                .collect::<Shares>()
                .best(count)
        };
        Ok(Self(words.into_iter().zip(found.into_iter().map(recased)).collect()))
    }

    pub fn of(&self, word: &str) -> Option<&Shares> {
        self.0.get(word).filter(|shares| !shares.0.is_empty())
    }
}

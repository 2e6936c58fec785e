//! A gap with what several sources need to know of it.

use std::borrow::Cow;
use std::collections::BTreeSet;

use compact_str::CompactString;
use foldhash::HashMap;
use rayon::prelude::*;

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
const FREQUENT_SOURCES: usize = 15_000;
/// A frequent word has its translations among so many targets.
const TARGETS_OF_FREQUENT: usize = 25_000;
/// Any other word that the table knows has its translations among so many.
const TARGETS_OF_KNOWN: usize = 50_000;

pub struct Query<'a> {
    /// Without invisible characters.
    pub word: Cow<'a, str>,
    pub usage: &'a Usage,
    /// It has a letter, and is short enough to be taken apart.
    pub is_word: bool,
    pub folded: String,
    /// Romanised, and without hyphens.
    pub plain: CompactString,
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
            plain: plain(&word).split('-').collect(),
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
    /// For what unknown words look up, and for what the table's rare words do.
    pub fn search(lookups: [Vec<String>; 2], count: usize, shared: &Shared) -> Result<[Self; 2]> {
        let Some(inducer) = &shared.inducer else { return Ok(Default::default()) };
        let reach = |word: &str, is_known: bool| match shared.vector_rank(word) {
            Some(..FREQUENT_SOURCES) => TARGETS_OF_FREQUENT,
            _ if is_known => TARGETS_OF_KNOWN,
            _ => usize::MAX,
        };
        let asked = [false, true].map(|are_known| {
            let words = lookups[usize::from(are_known)].iter();
            words.map(|word| (reach(word, are_known), word.as_str())).collect::<BTreeSet<_>>()
        });
        let recased = |guesses: Vec<Guess>| {
            let offered = guesses.iter().filter(|guess| is_offered(&guess.target));
            offered
                .map(|guess| (shared.targets().spelling_of_guess(&guess.target), guess.probability))
                .collect::<Shares>()
                .best(count)
        };
        let (searches, mut found) = (Vec::from_iter(asked[0].union(&asked[1]).copied()), HashMap::default());
        for alike in searches.chunk_by(|a, b| a.0 == b.0).rev() {
            let words: Vec<&str> = alike.iter().map(|&(_, word)| word).collect();
            // Recasing joins some neighbours, so more are fetched.
            let guesses = inducer.skim(&words, count.saturating_add(count / 2), alike[0].0)?;
            found.extend(alike.iter().zip(guesses.into_par_iter().map(recased).collect::<Vec<_>>()));
        }
        Ok(asked
            .each_ref()
            .map(|asked| Self(asked.iter().map(|key| (key.1.to_owned(), found[key].clone())).collect())))
    }

    pub fn of(&self, word: &str) -> Option<&Shares> {
        self.0.get(word).filter(|shares| !shares.0.is_empty())
    }
}

//! A gap with what several sources need to know of it.

use compact_str::CompactString;

use std::borrow::Cow;
use std::collections::BTreeSet;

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
    /// For what unknown words look up, and for what the table's rare words do. Those, and any frequent
    /// word, have their translations among the frequent targets.
    pub fn search(lookups: [Vec<String>; 2], count: usize, shared: &Shared) -> Result<[Self; 2]> {
        let Some(inducer) = &shared.inducer else { return Ok(Default::default()) };
        let is_frequent = |word: &&str| shared.vector_rank(word).is_some_and(|rank| rank < FREQUENT.0);
        let [of_unknown, of_rare] = lookups.each_ref().map(|words| words.iter().map(String::as_str));
        let (mut frequent, others): (BTreeSet<&str>, BTreeSet<&str>) =
            of_unknown.clone().partition(is_frequent);
        frequent.extend(of_rare);
        let recased = |guesses: Vec<Guess>| {
            let offered = guesses.iter().filter(|guess| is_offered(&guess.target));
            offered
                .map(|guess| (shared.targets().spelling_of_guess(&guess.target), guess.probability))
                .collect::<Shares>()
                .best(count)
        };
        let search = |words: &BTreeSet<&str>, targets: usize| -> Result<HashMap<String, Shares>> {
            let words: Vec<&str> = words.iter().copied().collect();
            // Recasing joins some neighbours, so more are fetched.
            let found = inducer.skim(&words, count.saturating_add(count / 2), targets)?;
            let found: Vec<Shares> = found.into_par_iter().map(recased).collect();
            Ok(words.into_iter().map(str::to_owned).zip(found).collect())
        };
        let (among_all, among_frequent) =
            rayon::join(|| search(&others, usize::MAX), || search(&frequent, FREQUENT.1));
        let (mut among_all, among_frequent) = (among_all?, among_frequent?);
        for word in of_unknown.filter(is_frequent) {
            among_all.entry(word.to_owned()).or_insert_with(|| among_frequent[word].clone());
        }
        Ok([Self(among_all), Self(among_frequent)])
    }

    pub fn of(&self, word: &str) -> Option<&Shares> {
        self.0.get(word).filter(|shares| !shares.0.is_empty())
    }
}

//! A gap with what several sources need to know of it.

use std::borrow::Cow;
use std::collections::BTreeSet;

use compact_str::CompactString;
use foldhash::HashMap;
use rayon::prelude::*;

use super::resources::Resources;
use crate::error::Result;
use crate::induction::Guess;
use crate::learn::spelling::{LONGEST_WORD, plain};
use crate::learn::weighted_texts::WeightedTexts;
use crate::lexicon::{Class, Gap, GapKind, Usage, is_offered};
use crate::morphology::Split;
use crate::morphology::split::splits;
use crate::text::{fold, visible};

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
    pub respellings: WeightedTexts,
    /// Best first.
    pub splits: Vec<Split>,
    /// At unit length.
    pub vector: Option<Vec<f32>>,
    /// For a word without a vector, the most similar one that has one.
    pub relative: Option<Relative>,
    pub class: Class,
    pub kind: GapKind,
}

pub struct Relative {
    pub word: String,
    pub prefix_overlap: f32,
    pub vector: Vec<f32>,
}

impl<'a> Query<'a> {
    pub fn new(gap: &'a Gap, resources: &Resources) -> Result<Self> {
        let word = visible(&gap.word);
        let is_word = word.chars().count() <= LONGEST_WORD && word.contains(char::is_alphabetic);
        let space = resources.vector_model.as_ref().map(|vector_model| vector_model.space());
        let vector = resources.direction(&word)?;
        let nearest = space
            .filter(|_| is_word && vector.is_none())
            .and_then(|space| resources.related_words.nearest_vector(&fold(&word), &space.source.words));
        let relative = match nearest.filter(|&(_, prefix_overlap)| prefix_overlap >= LEAST_KINSHIP) {
            Some((word, prefix_overlap)) => resources.direction(word)?.map(|vector| Relative {
                word: word.to_owned(),
                prefix_overlap,
                vector,
            }),
            None => None,
        };
        Ok(Self {
            relative,
            class: gap.class,
            kind: gap.kind,
            usage: &gap.usage,
            is_word,
            folded: fold(&word).into_owned(),
            plain: plain(&word).split('-').collect(),
            respellings: if is_word { resources.respeller.respell(&word) } else { WeightedTexts::default() },
            splits: if is_word { splits(&word, resources) } else { Vec::new() },
            vector,
            word,
        })
    }
}

/// The vectors' translations of some words, in the system's casing.
#[derive(Default)]
pub struct Neighbours(pub HashMap<String, WeightedTexts>);

impl Neighbours {
    /// For what unknown words look up, and for what the table's rare words do.
    pub fn search(lookups: [Vec<String>; 2], count: usize, resources: &Resources) -> Result<[Self; 2]> {
        let Some(vector_model) = &resources.vector_model else { return Ok(Default::default()) };
        let reach = |word: &str, is_known: bool| match resources.vector_rank(word) {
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
                .map(|guess| (resources.targets().spelling_of_guess(&guess.target), guess.probability))
                .collect::<WeightedTexts>()
                .best(count)
        };
        let (searches, mut found) = (Vec::from_iter(asked[0].union(&asked[1]).copied()), HashMap::default());
        for alike in searches.chunk_by(|a, b| a.0 == b.0).rev() {
            let words: Vec<&str> = alike.iter().map(|&(_, word)| word).collect();
            // Recasing joins some neighbours, so more are fetched.
            let guesses = vector_model.skim(&words, count.saturating_add(count / 2), alike[0].0)?;
            found.extend(alike.iter().zip(guesses.into_par_iter().map(recased).collect::<Vec<_>>()));
        }
        Ok(asked
            .each_ref()
            .map(|asked| Self(asked.iter().map(|key| (key.1.to_owned(), found[key].clone())).collect())))
    }

    pub fn of(&self, word: &str) -> Option<&WeightedTexts> {
        self.0.get(word).filter(|shares| !shares.0.is_empty())
    }
}

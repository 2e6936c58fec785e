//! METEOR as NLTK has it: the parameters of Lavie and Agarwal (2007), a greedy alignment by
//! exact form, stem and synonym, and the mean of the sentences' scores.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use rust_stemmers::Stemmer;

use super::tokenize::words;
use crate::language::Language;

const ALPHA: f64 = 0.9;
const BETA: i32 = 3;
const GAMMA: f64 = 0.5;

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Counts {
    total: f64,
    sentences: f64,
}

impl Counts {
    pub fn score(&self) -> f64 {
        100.0 * self.total / self.sentences.max(1.0)
    }
}

pub struct Word {
    form: String,
    stem: String,
}

pub struct Meteor {
    language: Language,
    stemmer: Option<Stemmer>,
    /// By stem, since that is all that the stage before leaves of a word.
    synonyms: HashMap<String, HashSet<String>>,
}

impl Meteor {
    /// Each of `synonym_sets` lists words that mean the same.
    pub fn new(language: Language, synonym_sets: &[Vec<String>]) -> Self {
        let mut meteor = Self { stemmer: language.stemmer(), language, synonyms: HashMap::default() };
        for set in synonym_sets {
            let stems: Vec<String> =
                set.iter().map(|word| meteor.stem(&word.to_lowercase()).into_owned()).collect();
            stems.iter().for_each(|stem| {
                meteor.synonyms.entry(stem.clone()).or_default().extend(stems.iter().cloned())
            });
        }
        meteor
    }

    pub(super) fn signature(&self) -> String {
        let stem = if self.stemmer.is_some() {
            format!("+stem(snowball-{})", self.language.code())
        } else {
            String::new()
        };
        let synonym = if self.synonyms.is_empty() {
            String::new()
        } else {
            format!("+synonym({} words)", self.synonyms.len())
        };
        format!("variant:nltk|stages:exact{stem}{synonym}|alpha:{ALPHA}|beta:{BETA}|gamma:{GAMMA}")
    }

    pub(super) fn words(&self, tokenized: &str) -> Vec<Word> {
        words(tokenized)
            .map(str::to_lowercase)
            .map(|form| Word { stem: self.stem(&form).into_owned(), form })
            .collect()
    }

    pub(super) fn count<'a>(
        &self,
        hypothesis: &[Word],
        references: impl Iterator<Item = &'a [Word]>,
    ) -> Counts {
        Counts {
            total: references.map(|reference| self.score(hypothesis, reference)).fold(0.0, f64::max),
            sentences: 1.0,
        }
    }

    fn stem<'a>(&self, word: &'a str) -> Cow<'a, str> {
        self.stemmer.as_ref().map_or(word.into(), |stemmer| stemmer.stem(word))
    }

    fn score(&self, hypothesis: &[Word], reference: &[Word]) -> f64 {
        let mut links = vec![None; hypothesis.len()];
        link(&mut links, reference.iter().map(|word| &word.form), |at| [&hypothesis[at].form]);
        link(&mut links, reference.iter().map(|word| &word.stem), |at| [&hypothesis[at].stem]);
        if !self.synonyms.is_empty() {
            link(&mut links, reference.iter().map(|word| &word.stem), |at| {
                self.synonyms.get(&hypothesis[at].stem).into_iter().flatten()
            });
        }
        let matches = links.iter().flatten().count() as f64;
        if matches == 0.0 {
            return 0.0;
        }
        let joined =
            links.windows(2).filter(|pair| pair[0].is_some_and(|first| pair[1] == Some(first + 1))).count()
                as f64;
        let (precision, recall) = (matches / hypothesis.len() as f64, matches / reference.len() as f64);
        let mean = precision * recall / (ALPHA * precision + (1.0 - ALPHA) * recall);
        mean * (1.0 - GAMMA * ((matches - joined) / matches).powi(BETA))
    }
}

/// From the last word back, links each free word to the last free reference word that it `accepts`.
fn link<'a, Keys: IntoIterator<Item = &'a String>>(
    links: &mut [Option<usize>],
    reference: impl Iterator<Item = &'a String>,
    accepts: impl Fn(usize) -> Keys,
) {
    let taken: HashSet<usize> = links.iter().flatten().copied().collect();
    let mut free = HashMap::<&String, Vec<usize>>::default();
    reference
        .enumerate()
        .filter(|(at, _)| !taken.contains(at))
        .for_each(|(at, key)| free.entry(key).or_default().push(at));
    for (at, link) in links.iter_mut().enumerate().rev().filter(|(_, link)| link.is_none()) {
        let best =
            accepts(at).into_iter().max_by_key(|key| free.get(key).and_then(|places| places.last().copied()));
        *link = best.and_then(|key| free.get_mut(key)?.pop());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(hypothesis: &str, reference: &str) -> f64 {
        let meteor = Meteor::new(Language::english(), &[vec!["houses".into(), "Home".into()]]);
        meteor.score(&meteor.words(hypothesis), &meteor.words(reference))
    }

    #[test]
    fn every_stage_matches() {
        assert_eq!(score("The cats house sleeps", "the cat home sleeps"), 1.0 - 0.5 / 64.0);
    }

    #[test]
    fn a_word_is_matched_once() {
        // One match of two words: precision 1/2, recall 1, one chunk.
        assert!((score("cat cats", "cat") - 0.5 / 0.55 * 0.5).abs() < 1e-12);
    }
}

//! From a list of words to a lexicon, a batch at a time.

use std::cell::OnceCell;
use std::io::Write;
use std::path::Path;

use super::model::Model;
use crate::formats::sheet::WordList;
use crate::lexicon::Candidate;
use crate::propose::{Explained, Knowledge, Request, Scope, is_offered};
use crate::support::error::{Error, Result};
use crate::support::escape::unescape;
use crate::support::progress::Progress;

const BATCH: usize = 3072;

#[derive(Default)]
pub struct Tally {
    pub words: usize,
    pub untranslated: usize,
}

pub struct Translator<'a> {
    model: &'a Model,
    k: usize,
    is_raw: bool,
    is_explained: bool,
    /// Learned only once a word needs it.
    knowledge: OnceCell<Knowledge<'a>>,
}

impl<'a> Translator<'a> {
    /// With `is_raw`, only the vectors' method is asked, not the system's table.
    pub fn new(model: &'a Model, k: usize, is_raw: bool, is_explained: bool) -> Self {
        Self { model, k, is_raw, is_explained, knowledge: OnceCell::new() }
    }

    /// Translates the first column of each line. Whatever has arrived is answered before more is
    /// waited for, so a script can hold a dialogue with it.
    pub fn stream(&self, words: &Path, out: &mut impl Write, progress: &dyn Progress) -> Result<Tally> {
        let (mut list, mut tally) = (WordList::open(words, progress)?, Tally::default());
        while let Some(arrived) = list.next_words()? {
            let arrived: Vec<_> = arrived.iter().map(|word| unescape(word)).collect();
            for batch in arrived.chunks(BATCH) {
                let batch: Vec<&str> = batch.iter().map(AsRef::as_ref).collect();
                for (word, candidates) in batch.iter().zip(self.translate(&batch)?) {
                    tally.words += 1;
                    tally.untranslated += usize::from(candidates.is_empty());
                    candidates
                        .iter()
                        .try_for_each(|row| self.write_row(out, word, row))
                        .map_err(Error::standard_output)?;
                }
                out.flush().map_err(Error::standard_output)?;
            }
        }
        Ok(tally)
    }

    /// A word that the model's system does not know gets all that `augment` would consider.
    pub fn translate(&self, words: &[&str]) -> Result<Vec<Vec<Explained>>> {
        let Model { inducer, system, .. } = self.model;
        let Some((vocabulary, ranker)) = system.as_ref().filter(|_| !self.is_raw) else {
            return self.by_vectors(words);
        };
        let is_new = |word: &str| {
            vocabulary.sources.exact(word).is_none()
                && !inducer.as_ref().is_some_and(|inducer| inducer.is_in_dictionary(word))
        };
        let (new, known): (Vec<&str>, Vec<&str>) = words.iter().partition(|word| is_new(word));
        if !new.is_empty() && self.knowledge.get().is_none() {
            _ = self.knowledge.set(Knowledge::learn(vocabulary, inducer.as_ref())?);
        }
        let requests: Vec<Request<'_>> = new.iter().map(|&word| Request { word, usage: None }).collect();
        let scope = Scope { options: self.k, ..Scope::default() };
        let proposed = self
            .knowledge
            .get()
            .map(|knowledge| knowledge.explain(ranker, &requests, scope, self.is_explained))
            .transpose()?;
        let guessed =
            if inducer.is_some() { self.by_vectors(&known)? } else { vec![Vec::new(); known.len()] };

        let (mut proposed, mut guessed) = (proposed.unwrap_or_default().into_iter(), guessed.into_iter());
        let from_table = |word: &str| {
            let translations =
                vocabulary.sources.exact(word).into_iter().flat_map(|row| vocabulary.translations(row));
            let mut rows: Vec<Explained> = translations
                .map(|(target, evidence)| {
                    (
                        Candidate {
                            inverse: evidence.inverse,
                            ..Candidate::new(target, evidence.probability, "table")
                        },
                        Vec::new(),
                    )
                })
                .collect();
            rows.sort_by(|a, b| b.0.probability.total_cmp(&a.0.probability));
            rows
        };
        let of_word = |word: &&str| {
            let rows = if is_new(word) { proposed.next() } else { guessed.next() };
            let mut rows = rows.filter(|rows| !rows.is_empty()).unwrap_or_else(|| from_table(word));
            rows.retain(|(candidate, _)| !self.model.forbidden.has(word, &candidate.target));
            let translations = rows.iter().enumerate().filter(|(_, (candidate, _))| !candidate.is_copy());
            rows.truncate(translations.map(|(at, _)| at + 1).nth(self.k - 1).unwrap_or(usize::MAX));
            rows
        };
        Ok(words.iter().map(of_word).collect())
    }

    fn by_vectors(&self, words: &[&str]) -> Result<Vec<Vec<Explained>>> {
        let inducer = self.model.require_inducer()?;
        let mut guesses = inducer.guess(words, self.k.saturating_add(3), self.is_explained)?;
        for (word, guesses) in words.iter().zip(&mut guesses) {
            guesses
                .retain(|guess| is_offered(&guess.target) && !self.model.forbidden.has(word, &guess.target));
            guesses.truncate(self.k);
        }
        let targets = words
            .iter()
            .zip(&guesses)
            .map(|(&word, guesses)| (word, guesses.iter().map(|guess| guess.target.as_str()).collect()));
        let inverses = inducer.inverses(&targets.collect::<Vec<_>>())?;
        let row = |(guess, inverse): (crate::induction::Guess, Option<f32>)| {
            let candidate = Candidate::new(guess.target, guess.probability, &guess.signal);
            (Candidate { inverse: inverse.unwrap_or(candidate.inverse), ..candidate }, guess.contributions)
        };
        Ok(guesses
            .into_iter()
            .zip(inverses)
            .map(|(guesses, inverses)| guesses.into_iter().zip(inverses).map(row).collect())
            .collect())
    }

    fn write_row(
        &self,
        out: &mut impl Write,
        word: &str,
        (candidate, contributions): &Explained,
    ) -> std::io::Result<()> {
        write!(out, "{}", candidate.row(word))?;
        if self.is_explained {
            let parts: Vec<String> =
                contributions.iter().map(|(signal, amount)| format!("{signal}:{amount:+.2}")).collect();
            write!(out, "\t{}", parts.join(" "))?;
        }
        writeln!(out)
    }
}

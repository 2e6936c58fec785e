//! The model's translations of a word's vector, or of another form's if it has none.

use foldhash::HashMap;

use super::drafts::{Drafts, Source, is_offered};
use super::variants::Form;
use super::{Knowledge, Query};
use crate::induction::Guess;
use crate::learn::shares::Shares;
use crate::support::error::Result;

/// Each word's neighbours in the system's casing, looked up in one batch.
#[derive(Default)]
pub struct Neighbours(HashMap<String, Shares>);

impl Neighbours {
    pub fn of(&self, word: &str) -> Option<&Shares> {
        self.0.get(word).filter(|shares| !shares.0.is_empty())
    }
}

impl Knowledge<'_> {
    pub(super) fn find_neighbours(&self, mut words: Vec<&str>, count: usize) -> Result<Neighbours> {
        let Some(inducer) = self.inducer else { return Ok(Neighbours::default()) };
        words.sort_unstable();
        words.dedup();
        // Recasing joins some neighbours, so more are fetched.
        let found = inducer.guess(&words, count.saturating_mul(2), false)?;
        let recased = |guesses: Vec<Guess>| {
            let offered = guesses.iter().filter(|guess| is_offered(&guess.target));
            offered
                .map(|guess| (self.targets().spelling_of_guess(&guess.target), guess.probability))
                .collect::<Shares>()
                .best(count)
        };
        Ok(Neighbours(words.into_iter().map(str::to_owned).zip(found.into_iter().map(recased)).collect()))
    }

    /// How frequent a word is among the vectors, from 0.
    pub(super) fn vector_rank(&self, word: &str) -> Option<usize> {
        self.inducer?.space().source.words.find(word)
    }

    /// For a word without a vector, its most trusted form that has one.
    pub(super) fn stand_in<'a>(&'a self, folded: &'a str) -> Option<Form<'a>> {
        if self.inducer.is_none() || self.vector_rank(folded).is_some() {
            return None;
        }
        let forms = self
            .inflections
            .forms(folded)
            .filter(|form| form.trust() > 0.15 && self.vector_rank(&form.word).is_some());
        forms.max_by(|a, b| a.trust().total_cmp(&b.trust()))
    }

    pub(super) fn add_neighbours(&self, query: &Query<'_>, neighbours: &Neighbours, drafts: &mut Drafts) {
        let borrowed = self.stand_in(&query.folded).and_then(|form| Some((neighbours.of(&form.word)?, form)));
        let (found, trust) = match (neighbours.of(query.word), borrowed) {
            (Some(own), _) => (own.clone(), None),
            (None, Some((others, form))) => {
                let uninflected = others.iter().map(|(text, share)| (text.to_owned(), 0.3 * share));
                let shares: Shares =
                    form.inflect(others, self.targets()).0.into_iter().chain(uninflected).collect();
                (shares.normalised(0.1).best(others.0.len()), Some(form.trust()))
            }
            (None, None) => return,
        };
        for (rank, (target, share)) in found.iter().enumerate() {
            if let Some(features) = drafts.add(Source::Neighbour, target, share * trust.unwrap_or(1.0)) {
                features
                    .set("neighbour.log_share", share.ln().max(-12.0))
                    .set("neighbour.share", share)
                    .set("neighbour.rank", (rank as f32).ln_1p());
                features.flag(
                    "neighbour.dictionary",
                    self.inducer.is_some_and(|inducer| inducer.is_in_dictionary(query.word)),
                );
                features
                    .flag("neighbour.borrowed", trust.is_some())
                    .set("neighbour.trust", trust.unwrap_or(f32::NAN));
            }
        }
    }
}

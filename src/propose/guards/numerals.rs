//! A number that is spelled out inside a word must show in its translation.

use super::meaning::SHORTEST_PART;
use crate::learn::shares::Shares;
use crate::learn::spelling::is_same_word;
use crate::propose::shared::{Gloss, Query, Shared};
use crate::support::text::fold;

/// For each numeral in a word, what may translate it.
pub struct Numerals(Vec<Shares>);

impl Numerals {
    pub fn of(query: &Query<'_>, shared: &Shared) -> Self {
        let stretches = query.folded.split('-').filter(|_| query.is_word);
        Self(stretches.filter_map(|stretch| translations(stretch, shared)).collect())
    }

    pub fn are_in(&self, folded: &str) -> bool {
        let has =
            |word: &str| folded.split([' ', '-']).any(|own| own.starts_with(word) || is_same_word(own, word));
        self.0.iter().all(|wanted| wanted.iter().any(|(word, _)| has(word)))
    }
}

/// A numeral is a word that the table sometimes translates as digits. It counts if a word follows it.
fn translations(stretch: &str, shared: &Shared) -> Option<Shares> {
    let has_digits =
        |gloss: &Gloss<'_>| gloss.translations.iter().any(|(phrase, _)| phrase.chars().all(char::is_numeric));
    let numeral = starts(stretch, SHORTEST_PART - 1, shared).filter(has_digits).last()?;
    let rest = &stretch[numeral.word.len()..];
    let is_followed = starts(rest, SHORTEST_PART, shared).next().is_some();
    let forms =
        starts(stretch, numeral.word.chars().count(), shared).flat_map(|gloss| gloss.translations.iter());
    let words = forms
        .filter_map(|(phrase, share)| Some((fold(phrase.split([' ', '-']).next()?).into_owned(), share)));
    (is_followed || rest.is_empty()).then(|| words.collect())
}

/// The table's words of at least so many letters that the text starts with.
fn starts<'a>(text: &'a str, shortest: usize, shared: &'a Shared) -> impl Iterator<Item = Gloss<'a>> {
    let ends = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    ends.skip(shortest).filter_map(|at| shared.glossary.get(&text[..at]))
}

//! A number that is spelled out inside a word must show in its translation.

use super::meaning::SHORTEST_PART;
use crate::learn::spelling::is_same_word;
use crate::learn::weighted_texts::WeightedTexts;
use crate::morphology::WordEntry;
use crate::propose::query::Query;
use crate::propose::resources::Resources;
use crate::text::fold;

/// For each numeral in a word, what may translate it.
pub struct Numerals(Vec<WeightedTexts>);

impl Numerals {
    pub fn of(query: &Query<'_>, resources: &Resources) -> Self {
        let stretches = query.folded.split('-').filter(|_| query.is_word);
        Self(stretches.filter_map(|stretch| translations(stretch, resources)).collect())
    }

    pub fn are_in(&self, folded: &str) -> bool {
        let has =
            |word: &str| folded.split([' ', '-']).any(|own| own.starts_with(word) || is_same_word(own, word));
        self.0.iter().all(|wanted| wanted.iter().any(|(word, _)| has(word)))
    }
}

/// A numeral is a word that the table sometimes translates as digits. It counts if a word follows it.
fn translations(stretch: &str, resources: &Resources) -> Option<WeightedTexts> {
    let has_digits = |entry: &WordEntry<'_>| {
        entry.translations.iter().any(|(phrase, _)| phrase.chars().all(char::is_numeric))
    };
    let numeral = starts(stretch, SHORTEST_PART - 1, resources).filter(has_digits).last()?;
    let rest = &stretch[numeral.word.len()..];
    let is_followed = starts(rest, SHORTEST_PART, resources).next().is_some();
    let forms =
        starts(stretch, numeral.word.chars().count(), resources).flat_map(|entry| entry.translations.iter());
    let words = forms
        .filter_map(|(phrase, share)| Some((fold(phrase.split([' ', '-']).next()?).into_owned(), share)));
    (is_followed || rest.is_empty()).then(|| words.collect())
}

/// The table's words of at least so many letters that the text starts with.
fn starts<'a>(
    text: &'a str,
    shortest: usize,
    resources: &'a Resources,
) -> impl Iterator<Item = WordEntry<'a>> {
    let ends = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    ends.skip(shortest).filter_map(|at| resources.word_table.get(&text[..at]))
}

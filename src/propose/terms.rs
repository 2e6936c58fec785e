//! Finding the user's terms in a text, however it was tokenised and cased.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::learn::spelling::{common_prefix, is_same_word};
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Lexicon, TableOption, loose_key};
use crate::support::language::Casing;
use crate::support::text::{is_capitalised, is_letter, is_unspaced};

/// The forms of a word share so many letters at least.
const STEM: usize = 4;
/// Of the terms whose words start alike, so many are compared with a form.
const MOST_ALIKE: usize = 64;

/// A term's place in the termbase.
pub type TermId = usize;

pub struct Terms {
    entries: Vec<(String, Vec<TableOption>)>,
    system: Arc<SystemVocabulary>,
    is_cased: bool,
    casing: Casing,
    /// By their atoms, and by their atoms' stems.
    exact: HashMap<String, Vec<TermId>>,
    near: HashMap<String, Vec<(String, TermId)>>,
    /// The stems that some term starts with.
    starts: HashSet<String>,
    /// Each inflected form that was seen, with its term.
    pub inflected: BTreeMap<String, TermId>,
}

impl Terms {
    pub fn new(termbase: Lexicon, system: Arc<SystemVocabulary>, casing: Casing) -> Self {
        let (exact, near, starts, inflected) = Default::default();
        let (entries, is_cased) = (termbase.entries.into_iter().collect(), !system.is_source_lower_case());
        let mut terms = Self { entries, system, is_cased, casing, exact, near, starts, inflected };
        for (term, (source, _)) in terms.entries.iter().enumerate() {
            let (mut whole, mut stems) = (String::new(), String::new());
            for atom in atoms(&loose_key(source, casing)) {
                extend(&mut whole, &mut stems, atom);
                terms.starts.insert(stems.clone());
            }
            terms.near.entry(stems).or_default().push((whole.clone(), term));
            terms.exact.entry(whole).or_default().push(term);
        }
        terms
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// The spans of a sentence's plain words that are terms, each with the term. Of two that
    /// overlap, the longer wins, and then the earlier.
    pub fn find(&mut self, words: &[String]) -> Vec<(Range<usize>, TermId)> {
        let keys: Vec<String> = words.iter().map(|word| loose_key(word, self.casing)).collect();
        let (mut found, mut nearly) = (Vec::new(), Vec::new());
        for start in 0..words.len() {
            let (mut whole, mut stems) = (String::new(), String::new());
            for end in start + 1..=words.len() {
                atoms(&keys[end - 1]).for_each(|atom| extend(&mut whole, &mut stems, atom));
                if !self.starts.contains(&stems) {
                    break;
                }
                let text = || words[start..end].join(" ");
                match self.exact.get(&whole) {
                    Some(sources) => {
                        found.extend(self.best_cased(sources, &text()).map(|source| (start..end, source)))
                    }
                    None => {
                        nearly.extend(self.inflected_as(&whole, &stems).map(|source| (start..end, source)))
                    }
                }
            }
        }
        found.sort_by_key(|(span, _)| std::cmp::Reverse(span.len()));
        let mut is_taken = vec![false; words.len()];
        found.retain(|(span, _)| {
            let is_free = !is_taken[span.clone()].contains(&true);
            is_taken[span.clone()].iter_mut().for_each(|is_taken| *is_taken |= is_free);
            is_free
        });
        let missed = nearly.into_iter().filter(|(span, _)| is_taken[span.clone()].contains(&false));
        self.inflected.extend(missed.map(|(span, source)| (words[span].join(" "), source)));
        found
    }

    pub fn options_by_source(&self) -> &[(String, Vec<TableOption>)] {
        &self.entries
    }

    pub fn source(&self, term: TermId) -> &str {
        &self.entries[term].0
    }

    pub fn options(&self, term: TermId) -> &[TableOption] {
        &self.entries[term].1
    }

    /// The term that is cased like the text, or else one that is not another word for its case:
    /// "IT" is not "it", nor "Essen" "essen".
    fn best_cased(&self, terms: &[TermId], text: &str) -> Option<TermId> {
        let count =
            |word: &str| self.system.sources.exact(word).map_or(0.0, |row| self.system.counts[row].max(1.0));
        let is_other_word = |(own, seen): (&str, &str)| {
            let is_acronym = own.chars().skip(1).any(char::is_uppercase) && own.chars().count() <= STEM;
            own != seen
                && !is_capitalised(seen)
                && (is_acronym || (count(seen) > 0.0 && 4.0 * count(own) >= count(seen)))
        };
        let is_alone = atoms(text).nth(1).is_none();
        let fits =
            |source: &str| !self.is_cased || !is_alone || !atoms(source).zip(atoms(text)).any(is_other_word);
        let first = |test: &dyn Fn(&str) -> bool| terms.iter().copied().find(|&term| test(self.source(term)));
        first(&|source| source == text)
            .or_else(|| first(&|source| atoms(source).eq(atoms(text))))
            .or_else(|| first(&fits))
    }

    fn inflected_as(&self, whole: &str, stems: &str) -> Option<TermId> {
        // A form keeps nearly all of the term's letters.
        let is_inflected = |(own, seen): (&str, &str)| {
            is_same_word(own, seen) && own[common_prefix(own, seen)..].chars().count() <= 2
        };
        let is_form = |term: &str| term.split(' ').zip(whole.split(' ')).all(is_inflected);
        self.near
            .get(stems)?
            .iter()
            .take(MOST_ALIKE)
            .find(|(term, _)| is_form(term))
            .map(|(_, source)| *source)
    }
}

/// What no tokeniser cuts: runs of letters and digits, and each other character alone.
fn atoms(text: &str) -> impl Iterator<Item = &str> {
    let is_joined = |letter: char| (is_letter(letter) || letter.is_numeric()) && !is_unspaced(letter);
    text.split_whitespace().map(|token| if token == "@-@" { "-" } else { token }).flat_map(move |mut rest| {
        std::iter::from_fn(move || {
            let first = rest.chars().next()?;
            let end = if is_joined(first) {
                rest.find(|letter| !is_joined(letter)).unwrap_or(rest.len())
            } else {
                first.len_utf8()
            };
            let atom;
            (atom, rest) = rest.split_at(end);
            Some(match atom {
                "’" => "'",
                "“" | "”" | "„" => "\"",
                "–" | "‑" | "‐" => "-",
                atom => atom,
            })
        })
    })
}

fn extend(whole: &mut String, stems: &mut String, atom: &str) {
    whole.extend([atom, " "]);
    stems.extend(atom.chars().take(STEM).chain([' ']));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::vocabulary;

    #[test]
    fn the_longest_match_wins_in_any_tokenisation_and_a_near_one_is_kept() {
        let sources = ["Bank", "europäische Bank", "E-Mail-Konto", "IT", "Essen", "rote Karte"];
        let lexicon =
            Lexicon { entries: sources.iter().map(|source| (source.to_string(), Vec::new())).collect() };
        let system = vocabulary("Essen=food essen=eat", "");
        let mut terms = Terms::new(lexicon, system, Casing::Usual);
        let words: Vec<String> = "Europäische Bank it essen E @-@ Mail-Konto BANK roten Karten"
            .split(' ')
            .map(String::from)
            .collect();
        let found: Vec<_> =
            terms.find(&words).into_iter().map(|(span, term)| (span, terms.source(term))).collect();
        assert_eq!(found, [(4..7, "E-Mail-Konto"), (0..2, "europäische Bank"), (7..8, "Bank")]);
        assert_eq!(terms.source(terms.inflected["roten Karten"]), "rote Karte");
    }
}

//! Counts the uses of terms that a translation obeys.
//!
//! The uses are found in the source as `augment` finds them. A use is obeyed if the sentence's
//! translation has one of the term's targets: in any case, in any form with the same stem, or as a
//! part of a capitalised compound. A term that is used twice in a sentence must be there twice.

use serde::Serialize;

use super::atoms::{atoms, key};
use super::matcher::{Match, Matcher};
use crate::language::{Casing, Language};
use crate::lexicon::{Instruction, keep_longest};
use crate::morphology::Morphology;
use crate::text::escape::unescape;
use crate::text::{is_capitalised, percent, tokens};

/// A compound's other parts have at least this many letters.
const SHORTEST_PART: usize = 3;

/// How well one translation obeys the terms.
#[derive(Serialize)]
pub struct Obedience {
    pub uses: usize,
    pub obeyed: usize,
    /// In percent; 100 if there is no use.
    pub share: f64,
    pub missed: Vec<Miss>,
}

/// A use of a term that a translation does not obey.
#[derive(Serialize)]
pub struct Miss {
    /// Counted from 1.
    pub line: usize,
    /// As the source text spells it.
    pub source: String,
    /// The targets of which none was found; empty if the term has only forbidden ones.
    pub expected: Vec<String>,
    /// The forbidden targets that were found.
    pub forbidden: Vec<String>,
}

impl Miss {
    /// What was wrong, in a few words.
    pub fn fault(&self) -> String {
        let lacks = (!self.expected.is_empty()).then(|| format!("lacks {}", self.expected.join(" or ")));
        let has = (!self.forbidden.is_empty())
            .then(|| format!("has the forbidden {}", self.forbidden.join(" and ")));
        lacks.into_iter().chain(has).collect::<Vec<_>>().join(", and ")
    }
}

/// The uses of terms in a source text.
pub struct TermUses<'a> {
    /// For each line, the longest first.
    lines: Vec<Vec<(String, &'a Instruction)>>,
    morphology: Morphology,
    casing: Casing,
}

/// A word of a translation.
struct Word {
    key: String,
    is_capitalised: bool,
    /// Whether it has already been counted for a term.
    is_used: bool,
}

impl<'a> TermUses<'a> {
    pub fn find(matcher: &'a Matcher, source: &[String], target_language: Option<&Language>) -> Self {
        let sentences: Vec<Vec<String>> = source.iter().map(|line| words_of(&unescape(line))).collect();
        let uses_in = |(words, mut matches): (&Vec<String>, Vec<Match>)| {
            matches.retain(|found| found.likeness.is_match());
            matches.sort_by_key(|found| (found.span.start, found.span.end, found.likeness));
            matches.dedup_by_key(|found| found.span.clone());
            let (forced, forbidding): (Vec<Match>, Vec<Match>) =
                matches.into_iter().partition(|found| matcher.terms()[found.term].offered().next().is_some());
            let mut uses = keep_longest(forced, words, |found| found.span.clone());
            uses.extend(forbidding);
            uses.into_iter()
                .map(|found| (words[found.span].join(" "), &matcher.terms()[found.term]))
                .collect()
        };
        Self {
            lines: sentences.iter().zip(matcher.find(&sentences, &|_| true)).map(uses_in).collect(),
            morphology: Morphology::of(target_language),
            casing: Casing::of(target_language),
        }
    }

    pub fn check(&self, translation: &[String]) -> Obedience {
        let mut missed = Vec::new();
        for (at, (uses, line)) in
            self.lines.iter().zip(translation).enumerate().filter(|(_, (uses, _))| !uses.is_empty())
        {
            let as_word = |atom: &str| Word {
                key: key(atom, self.casing),
                is_capitalised: is_capitalised(atom),
                is_used: false,
            };
            let mut words: Vec<Word> = atoms(&unescape(line)).map(as_word).collect();
            for (source, term) in uses {
                let expected: Vec<String> = term.offered().map(|option| option.target.clone()).collect();
                if expected.iter().any(|target| self.take(target, &mut words)) {
                    continue;
                }
                let withheld = term.options.iter().filter(|option| option.is_withheld());
                let forbidden: Vec<String> = withheld
                    .map(|option| option.target.clone())
                    .filter(|target| self.take(target, &mut words))
                    .collect();
                if !expected.is_empty() || !forbidden.is_empty() {
                    missed.push(Miss { line: at + 1, source: source.clone(), expected, forbidden });
                }
            }
        }
        let uses = self.lines.iter().map(Vec::len).sum();
        let obeyed = uses - missed.len();
        Obedience { uses, obeyed, share: if uses == 0 { 100.0 } else { percent(obeyed, uses) }, missed }
    }

    /// Whether the words hold the target. Those that do cannot count for another use.
    fn take(&self, target: &str, words: &mut [Word]) -> bool {
        let wanted: Vec<String> = atoms(&unescape(target)).map(|atom| key(atom, self.casing)).collect();
        let is_form = |(word, base): (&Word, &String)| {
            !word.is_used && (word.key == *base || self.morphology.ending(base, &word.key).is_some())
        };
        let start = words.windows(wanted.len().max(1)).position(|run| run.iter().zip(&wanted).all(is_form));
        match (start, &wanted[..]) {
            (Some(start), _) => {
                words[start..start + wanted.len()].iter_mut().for_each(|word| word.is_used = true);
                true
            }
            (None, [base]) if is_capitalised(target) => {
                words.iter().any(|word| self.is_in_compound(base, word))
            }
            (None, _) => false,
        }
    }

    /// As "Zelle" is in "Zellbereich", and "Bereich" too.
    fn is_in_compound(&self, base: &str, word: &Word) -> bool {
        let is_part = |part: &str| part == base || self.morphology.ending(base, part).is_some();
        let letters = word.key.chars().count();
        let cuts =
            word.key.char_indices().take((letters + 1).saturating_sub(SHORTEST_PART)).skip(SHORTEST_PART);
        word.is_capitalised
            && cuts
                .map(|(cut, _)| word.key.split_at(cut))
                .any(|(first, last)| is_part(first) || is_part(last))
    }
}

/// The source may be raw text, so the punctuation at a word's edges is taken off. A tokenised text
/// has none there, but for the full stop of an abbreviation and the apostrophe of a clitic.
fn words_of(line: &str) -> Vec<String> {
    let is_edge = |character: char| ".,;:!?()[]\"“”„«»".contains(character);
    let mut words = Vec::new();
    for token in tokens(line) {
        let start = token.len() - token.trim_start_matches(is_edge).len();
        let end = token.trim_end_matches(is_edge).len().max(start);
        words.extend(token[..start].chars().map(String::from));
        words.extend((start < end).then(|| token[start..end].to_owned()));
        words.extend(token[end..].chars().map(String::from));
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::testing::{languages, term};
    use crate::terms::SourceLanguage;

    fn check(
        language: &str,
        terms: Vec<Instruction>,
        source: &str,
        translation: &str,
    ) -> (usize, Vec<String>) {
        let matcher =
            Matcher::new(terms, SourceLanguage::new(&languages("en", language), Default::default()));
        let result = TermUses::find(&matcher, &[source.into()], language.parse().ok().as_ref())
            .check(&[translation.into()]);
        (result.uses, result.missed.into_iter().map(|miss| miss.source).collect())
    }

    #[test]
    fn each_use_needs_a_form_of_its_own() {
        let terms = || vec![term("cell", "ячейка"), term("cell range", "диапазон ячеек")];
        assert_eq!(check("ru", terms(), "Cells, in a cell.", "Ячейки в ячейке."), (2, vec![]));
        assert_eq!(check("ru", terms(), "a cell in a cell", "ячейки в клетке"), (2, vec!["cell".into()]));
        assert_eq!(check("ru", terms(), "a cell range", "диапазоне ячеек"), (1, vec![]));
    }

    #[test]
    fn a_compound_may_hold_a_target() {
        let terms = || vec![term("cell", "Zelle"), term("border", "Umrandung")];
        assert_eq!(check("de", terms(), "the cell border", "die Zellumrandung"), (2, vec![]));
        assert_eq!(check("de", terms(), "the cell border", "der Zellenrand"), (2, vec!["border".into()]));
    }

    #[test]
    fn a_term_with_only_a_forbidden_target_is_missed_where_that_is_used() {
        let mut forbidding = term("disk", "Scheibe");
        forbidding.options[0].scores.direct = 0.0;
        assert_eq!(check("de", vec![forbidding.clone()], "a disk", "eine Platte"), (1, vec![]));
        assert_eq!(check("de", vec![forbidding], "two disks", "zwei Scheiben"), (1, vec!["disks".into()]));
    }
}

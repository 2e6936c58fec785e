//! Checks whether a translation obeys a termbase, for `compare --terms`.
//!
//! A use is one occurrence of a term in the source text, found as `augment` finds it. It is obeyed if the
//! sentence's translation has one of the term's offered targets, in any case, and in any form with the same
//! stem and a short ending. A capitalised one-word target may also be the first or last part of a capitalised
//! compound. So "Ячейки" obeys "cell" → "ячейка", and "Zellbereich" obeys "cell" → "Zelle". A term that is
//! used twice in a source sentence needs its target twice, except inside a compound.
//!
//! An admitted target is not offered if the term has a preferred one. Forbidden targets are sought only if no
//! offered one is found. A term that has only forbidden targets is obeyed if the translation has none of
//! them.

use serde::Serialize;

use super::atoms::{atom_key, atoms};
use super::matcher::{Matcher, TermMatch};
use crate::language::{Casing, Language};
use crate::lexicon::{Instruction, keep_longest};
use crate::morphology::LanguageRules;
use crate::sort;
use crate::text::escape::unescape;
use crate::text::{is_capitalised, percent, tokens};

/// Each of the two parts of a compound has at least this many letters.
const SHORTEST_COMPOUND_PART: usize = 3;
/// The punctuation that is split off the edges of the source's words.
const EDGE_PUNCTUATION: &str = ".,;:!?()[]\"“”„«»";

/// How well one translation obeys the terms.
#[derive(Serialize)]
pub struct Obedience {
    /// The number of uses of terms in the source text.
    pub uses: usize,
    /// The number of those uses that the translation obeys.
    pub obeyed: usize,
    /// The percentage of uses that are obeyed, or 100 if there is no use.
    pub share: f64,
    pub missed: Vec<Miss>,
}

/// A use of a term that a translation does not obey.
#[derive(Serialize)]
pub struct Miss {
    /// The sentence's line, counted from 1.
    pub line: usize,
    /// The term as the source text spells it.
    pub source: String,
    /// The term's offered targets, none of which was found. It is empty if the term has only forbidden ones.
    pub expected: Vec<String>,
    /// The forbidden targets that were found.
    pub forbidden: Vec<String>,
}

impl Miss {
    /// Says what was wrong, as in "lacks Platte, and has the forbidden Scheibe".
    pub fn fault(&self) -> String {
        let mut faults = Vec::new();
        if !self.expected.is_empty() {
            faults.push(format!("lacks {}", self.expected.join(" or ")));
        }
        if !self.forbidden.is_empty() {
            faults.push(format!("has the forbidden {}", self.forbidden.join(" and ")));
        }
        faults.join(", and ")
    }
}

/// The uses of terms in a source text, against which any number of translations can be checked.
pub struct TermUses<'a> {
    uses_by_line: Vec<Vec<TermUse<'a>>>,
    target_morphology: LanguageRules,
    target_casing: Casing,
}

/// One occurrence of a term in the source text.
struct TermUse<'a> {
    /// The term as the source text spells it.
    source: String,
    term: &'a Instruction,
}

/// An [atom](super::atoms) of a translated sentence: a word, or a punctuation mark.
struct TranslatedAtom {
    /// The atom's [`atom_key`], by which it is compared with the targets. It ignores case, Unicode variants
    /// and optional marks such as stress accents.
    key: String,
    is_capitalised: bool,
    /// Whether an earlier use of a term has been credited with this atom.
    is_claimed: bool,
}

impl<'a> TermUses<'a> {
    /// Finds the uses of the matcher's terms in the lines of a `source` text.
    pub fn find(matcher: &'a Matcher, source: &[String], target_language: Option<&Language>) -> Self {
        let sentences: Vec<Vec<String>> = source.iter().map(|line| split_words(&unescape(line))).collect();
        // The closure says whether the system knows a word. If so, a difference in case can prevent a match,
        // as between "may" and the term "May". There is no system to ask here, so every word counts as known.
        let matches_by_line = matcher.find(&sentences, &|_| true);

        let mut uses_by_line = Vec::new();
        for (words, matches) in sentences.iter().zip(matches_by_line) {
            uses_by_line.push(select_uses(matches, words, matcher.terms()));
        }
        Self {
            uses_by_line,
            target_morphology: LanguageRules::of(target_language),
            target_casing: Casing::of(target_language),
        }
    }

    /// Checks a translation of the source text, which must have a line for each of its lines.
    pub fn check(&self, translation: &[String]) -> Obedience {
        let mut missed = Vec::new();
        for (index, (uses, line)) in self.uses_by_line.iter().zip(translation).enumerate() {
            if uses.is_empty() {
                continue;
            }
            let mut sentence = self.translated_atoms(line);
            for term_use in uses {
                missed.extend(self.check_use(term_use, index + 1, &mut sentence));
            }
        }

        let uses = self.uses_by_line.iter().map(Vec::len).sum();
        let obeyed = uses - missed.len();
        let share = if uses == 0 { 100.0 } else { percent(obeyed, uses) };
        Obedience { uses, obeyed, share, missed }
    }

    fn translated_atoms(&self, line: &str) -> Vec<TranslatedAtom> {
        let unclaimed = |atom: &str| TranslatedAtom {
            key: atom_key(atom, self.target_casing),
            is_capitalised: is_capitalised(atom),
            is_claimed: false,
        };
        atoms(&unescape(line)).map(unclaimed).collect()
    }

    /// Checks one use against the translated sentence on this `line`. Returns `None` if it is obeyed.
    fn check_use(
        &self,
        term_use: &TermUse<'_>,
        line: usize,
        sentence: &mut [TranslatedAtom],
    ) -> Option<Miss> {
        let expected: Vec<String> = term_use.term.offered().map(|option| option.target.clone()).collect();
        if expected.iter().any(|target| self.claim(target, sentence)) {
            return None;
        }

        let mut forbidden = Vec::new();
        for option in &term_use.term.options {
            // A term's withheld options are its forbidden targets.
            if option.is_withheld() && self.claim(&option.target, sentence) {
                forbidden.push(option.target.clone());
            }
        }
        if expected.is_empty() && forbidden.is_empty() {
            return None;
        }
        Some(Miss { line, source: term_use.source.clone(), expected, forbidden })
    }

    /// Looks for a form of the target among the sentence's unclaimed atoms, and claims those atoms so that
    /// they cannot count for another use. Returns whether it found one. A capitalised one-word target, such
    /// as a German noun, may also be part of a compound. The compound is not claimed, since it may hold the
    /// targets of two terms.
    fn claim(&self, target: &str, sentence: &mut [TranslatedAtom]) -> bool {
        let keys: Vec<String> =
            atoms(&unescape(target)).map(|atom| atom_key(atom, self.target_casing)).collect();
        let spells_target = |run: &[TranslatedAtom]| {
            run.iter().zip(&keys).all(|(atom, key)| !atom.is_claimed && self.is_form_of(key, &atom.key))
        };
        if let Some(start) = sentence.windows(keys.len().max(1)).position(spells_target) {
            for atom in &mut sentence[start..start + keys.len()] {
                atom.is_claimed = true;
            }
            return true;
        }

        let [key] = keys.as_slice() else { return false };
        is_capitalised(target) && sentence.iter().any(|atom| self.is_compound_with(key, atom))
    }

    /// Whether `word` is `base` itself, or has another short ending and either has the same Snowball stem or
    /// is a regular plural. In a language without a stemmer, the short ending suffices.
    fn is_form_of(&self, base: &str, word: &str) -> bool {
        word == base || self.target_morphology.ending(base, word).is_some()
    }

    /// Whether the atom is a capitalised word that starts or ends with a form of `base`, as
    /// "Zellbereich" does with "zelle" and with "bereich".
    fn is_compound_with(&self, base: &str, atom: &TranslatedAtom) -> bool {
        if !atom.is_capitalised {
            return false;
        }
        let letters = atom.key.chars().count();
        for (letters_before, (cut, _)) in atom.key.char_indices().enumerate() {
            if letters_before.min(letters - letters_before) < SHORTEST_COMPOUND_PART {
                continue;
            }
            let (first_part, last_part) = atom.key.split_at(cut);
            if self.is_form_of(base, first_part) || self.is_form_of(base, last_part) {
                return true;
            }
        }
        false
    }
}

/// Selects the `matches` of one sentence that count as uses. Near matches do not. Of several terms for the
/// same words, the one counts that the text spells most closely. Of overlapping terms with offered targets,
/// the longest counts, and these uses are listed longest first, so that they claim their words first. Terms
/// that have only forbidden targets come last, and count even if they overlap another.
fn select_uses<'a>(
    mut matches: Vec<TermMatch>,
    words: &[String],
    terms: &'a [Instruction],
) -> Vec<TermUse<'a>> {
    // `MatchKind` sorts the closest spelling first, and `is_match` is false for a near match.
    matches.retain(|found| found.match_kind.is_match());
    sort::by_key(&mut matches, |found| (found.span.start, found.span.end, found.match_kind));
    matches.dedup_by_key(|found| found.span.clone());

    let (with_targets, only_forbidding): (Vec<TermMatch>, Vec<TermMatch>) =
        matches.into_iter().partition(|found| terms[found.term].offered().next().is_some());
    let mut selected = keep_longest(with_targets, words, |found| found.span.clone());
    selected.extend(only_forbidding);

    let as_use = |found: TermMatch| TermUse { source: words[found.span].join(" "), term: &terms[found.term] };
    selected.into_iter().map(as_use).collect()
}

/// Splits a source line into words. It may be raw text, so punctuation at a word's edges is split off. That
/// does no harm to tokenised text, because terms are matched atom by atom.
fn split_words(line: &str) -> Vec<String> {
    let is_punctuation = |character: char| EDGE_PUNCTUATION.contains(character);
    let mut words = Vec::new();
    for token in tokens(line) {
        let start = token.len() - token.trim_start_matches(is_punctuation).len();
        let end = token.trim_end_matches(is_punctuation).len().max(start);
        words.extend(token[..start].chars().map(String::from));
        if start < end {
            words.push(token[start..end].to_owned());
        }
        words.extend(token[end..].chars().map(String::from));
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::testing::{languages, term};
    use crate::terms::SourceLanguage;

    /// Checks one sentence. Returns the number of uses, and the source words of the missed ones.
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
    fn each_use_needs_its_own_occurrence_of_the_target() {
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
        // A score of zero marks a term's target as forbidden.
        forbidding.options[0].scores.direct = 0.0;
        assert_eq!(check("de", vec![forbidding.clone()], "a disk", "eine Platte"), (1, vec![]));
        assert_eq!(check("de", vec![forbidding], "two disks", "zwei Scheiben"), (1, vec!["disks".into()]));
    }
}

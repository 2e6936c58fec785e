//! Decides whether words of a text still match a term when their case differs from the term's.
//!
//! Extra capitals are usually harmless: "Cell" at the start of a sentence is the term "cell". Lost capitals
//! often make another word: "may" is not "May", and "it" is not "IT". A termbase can settle the question with
//! a flag, the [`CaseRule`]. Otherwise the rules here do, with the help of the phrase table's translations,
//! which [`SourceLanguage`] holds as its `evidence`. Two words' translations count as unrelated only if the
//! table knows both words well.

use super::atoms::{atoms, without_optional_marks};
use super::match_kind::MatchKind;
use super::source_language::SourceLanguage;
use crate::lexicon::{CaseRule, Instruction, MatchRule};
use crate::text::is_capitalised;

/// An acronym has at most this many characters, not counting a lower-case ending as in "PCs". A
/// longer word in capitals, such as "SHIFT", is an ordinary word.
const LONGEST_ACRONYM: usize = 4;
/// A termbase capitalises by habit if it has at least this many capitalised terms for each lower-case one.
const HABIT_RATIO: usize = 9;
/// Without a phrase table, a habit of capitalising is assumed only if at least this many terms are
/// capitalised. With a table, any number will do, because its translations can still show that the lower-case
/// word is another word.
const HABIT_MIN_TERMS: usize = 5;

/// Compares the case of a text's words with that of the terms of one termbase.
pub struct CaseComparer {
    /// Whether a capital at the start of a term sets it apart from the word in lower case, as in "Apple" and
    /// "apple". It does not if the termbase capitalises nearly every term, unless the phrase table shows that
    /// the language capitalises its nouns, as German does.
    first_capital_matters: bool,
}

impl CaseComparer {
    pub fn new(terms: &[Instruction], language: &SourceLanguage) -> Self {
        let table = &language.evidence;
        Self {
            first_capital_matters: table.capitalises_nouns()
                || !capitalises_by_habit(terms, !table.is_empty()),
        }
    }

    /// Compares the case of a term's atoms with that of the `text_atoms` that spell it. Endings are ignored.
    /// The result is `Same`, `OtherCase` (still a match) or `OtherWord` (only a near match). `is_known` says
    /// whether the system can translate a word.
    pub fn compare(
        &self,
        term: &Instruction,
        text_atoms: &[&str],
        language: &SourceLanguage,
        is_known: &dyn Fn(&str) -> bool,
    ) -> MatchKind {
        let mut differing: Vec<(&str, &str)> = atoms(&term.source).zip(text_atoms.iter().copied()).collect();
        differing.retain(|(term_word, text_word)| !have_same_case(term_word, text_word));
        if differing.is_empty() {
            return MatchKind::Same;
        }
        // `is_cased` is false if the text is lower-cased. Its case then tells nothing, whatever the
        // termbase's flag says.
        if !language.is_cased || term.matching == MatchRule::Term(CaseRule::Insensitive) {
            return MatchKind::OtherCase;
        }
        if term.matching == MatchRule::Term(CaseRule::Sensitive) {
            return MatchKind::OtherWord;
        }

        let is_single_word =
            text_atoms.iter().filter(|atom| atom.contains(char::is_alphanumeric)).count() == 1;
        // A phrase to leave untranslated is a name, so its capital always matters.
        let first_capital_matters = self.first_capital_matters || term.leaves_untranslated();
        for (term_word, text_word) in differing {
            let is_text_word_known = is_known(text_word);
            // Several words in a row do not spell a term by chance, so only a one-word term can be mistaken.
            // A phrase to leave untranslated is different: it is a name, which may consist of common words,
            // as "Open Office" does. There a known word may be the common word, and an unknown one is the
            // name.
            let may_be_other_word =
                if term.leaves_untranslated() { is_text_word_known } else { is_single_word };
            if may_be_other_word
                && is_other_word(term_word, text_word, is_text_word_known, first_capital_matters, language)
            {
                return MatchKind::OtherWord;
            }
        }
        MatchKind::OtherCase
    }
}

/// Whether the difference in case makes `text_word` another word than `term_word`.
fn is_other_word(
    term_word: &str,
    text_word: &str,
    is_text_word_known: bool,
    first_capital_matters: bool,
    language: &SourceLanguage,
) -> bool {
    // The term "IT" matches neither "it" nor the stop word "It", but "NATO" matches "Nato".
    if is_acronym(term_word) && !is_acronym(text_word) {
        return !is_capitalised(text_word) || language.stop_words.contains(text_word);
    }
    // A word in capitals still matches an ordinary term, as the "CELL" of a heading matches "cell". It does
    // not if the term is a stop word, as with "it" and "IT", or the table gives the two unrelated
    // translations.
    if is_acronym(text_word) && !is_acronym(term_word) {
        return language.stop_words.contains(term_word)
            || language.evidence.are_unrelated(term_word, text_word);
    }

    // Otherwise only a word that has lost all its capitals can be another word.
    let has_lost_capitals = term_word.contains(char::is_uppercase) && !text_word.contains(char::is_uppercase);
    // An unknown word in lower case is more likely the term, carelessly typed, than a common word.
    if !has_lost_capitals || !is_text_word_known {
        return false;
    }
    first_capital_matters
        || has_inner_capital(term_word)
        || language.stop_words.contains(text_word)
        || language.evidence.are_unrelated(term_word, text_word)
}

/// Whether a termbase starts nearly all of its terms with a capital, as people do in a list. Words to leave
/// untranslated are not counted, since they are mostly names.
fn capitalises_by_habit(terms: &[Instruction], has_table: bool) -> bool {
    let translated = terms.iter().filter(|term| !term.leaves_untranslated());
    let capitalised = translated.clone().filter(|term| is_capitalised(&term.source)).count();
    let lower_case = translated.filter(|term| term.source.starts_with(char::is_lowercase)).count();
    capitalised >= HABIT_RATIO * lower_case && (has_table || capitalised >= HABIT_MIN_TERMS)
}

/// Whether two words have their capitals in the same positions, up to the end of the shorter one. Marks such
/// as stress accents are removed first, as they would shift the positions.
fn have_same_case(one: &str, other: &str) -> bool {
    let one = without_optional_marks(one);
    let other = without_optional_marks(other);
    one.chars().zip(other.chars()).all(|(left, right)| left.is_uppercase() == right.is_uppercase())
}

/// Whether the word has a capital after its first letter, as "iPhone" and "USB" have.
pub fn has_inner_capital(word: &str) -> bool {
    word.chars().skip(1).any(char::is_uppercase)
}

/// Whether the word has at least two capitals, and at most [`LONGEST_ACRONYM`] characters before any
/// lower-case ending, as "IT" and "PCs" have.
fn is_acronym(word: &str) -> bool {
    word.chars().filter(|letter| letter.is_uppercase()).count() >= 2
        && word.trim_end_matches(char::is_lowercase).chars().count() <= LONGEST_ACRONYM
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::testing::{languages, term};

    #[test]
    fn lost_capitals_prevent_a_match_only_for_a_single_known_word_or_an_acronym() {
        let language = SourceLanguage::new(&languages("en", "de"), Default::default());
        let comparer = CaseComparer { first_capital_matters: true };
        for (source, text, is_known, expected) in [
            // Only the case is compared, and not the ending.
            ("cell", "cells", true, MatchKind::Same),
            ("cell", "Cell", true, MatchKind::OtherCase),
            ("Apple", "apple", true, MatchKind::OtherWord),
            ("Apple", "apple", false, MatchKind::OtherCase),
            ("Apple Store", "apple store", true, MatchKind::OtherCase),
            ("NATO", "Nato", true, MatchKind::OtherCase),
            ("NATO", "nato", false, MatchKind::OtherWord),
        ] {
            let text_atoms: Vec<&str> = atoms(text).collect();
            let result = comparer.compare(&term(source, "x"), &text_atoms, &language, &|_| is_known);
            assert_eq!(result, expected, "{text} for {source}");
        }
    }
}

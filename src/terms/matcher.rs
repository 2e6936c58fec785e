//! Finds the user's terms in sentences.
//!
//! Sentences and terms are cut into [atoms](super::atoms), so their tokenisation does not matter. Each atom
//! of a sentence is read as each of the terms' atoms that it equals or may be a form of. The matcher follows
//! these readings through a trie of the terms, so "cell ranges" reaches the term "cell range". It then checks
//! the case. A match starts and ends at the bounds of words. All matches and near matches are returned, also
//! where several overlap.

use std::ops::Range;

use foldhash::HashMap;

use super::atoms::{atom_key, atoms};
use super::case::CaseComparer;
use super::match_kind::MatchKind;
use super::source_language::SourceLanguage;
use super::trie::{AtomId, NodeId, ROOT, TermTrie};
use crate::lexicon::Instruction;
use crate::morphology::FormIndex;
use crate::text::is_capitalised;

/// A span of words in a sentence that matches a term, or nearly does.
#[derive(Debug, PartialEq)]
pub struct TermMatch {
    /// The positions of the words in the sentence.
    pub span: Range<usize>,
    /// The term's index in [`Matcher::terms`].
    pub term: usize,
    pub match_kind: MatchKind,
}

/// Finds a fixed list of terms in any number of texts. Words to keep untranslated count as terms here.
pub struct Matcher {
    terms: Vec<Instruction>,
    language: SourceLanguage,
    trie: TermTrie,
    /// An index of the trie's atoms, which finds those that a word may be an inflected form of.
    form_index: FormIndex,
    case: CaseComparer,
}

/// An atom of a sentence.
struct SentenceAtom<'a> {
    text: &'a str,
    /// The position in the sentence of the word that the atom is part of.
    word: usize,
    readings: Vec<Reading>,
}

/// An atom of the terms that an atom of a sentence may stand for.
#[derive(Clone, Copy)]
struct Reading {
    term_atom: AtomId,
    /// How the two atoms' endings compare: they are the same, or the sentence's atom is a plural, another
    /// form, or a doubtful form, which gives only a near match. Their case is compared later.
    match_kind: MatchKind,
}

/// A path through the trie that fits the sentence's atoms so far.
struct PartialMatch {
    node: NodeId,
    /// The furthest kind of match among the readings on the path. `MatchKind` is ordered from the closest to
    /// the furthest.
    match_kind: MatchKind,
}

impl Matcher {
    pub fn new(terms: Vec<Instruction>, language: SourceLanguage) -> Self {
        let mut trie = TermTrie::default();
        for (index, term) in terms.iter().enumerate() {
            trie.insert(&term.source, index, language.casing());
        }
        let form_index = FormIndex::new(trie.keys.iter().map(String::as_str));
        let case = CaseComparer::new(&terms, &language);
        Self { terms, language, trie, form_index, case }
    }

    pub fn terms(&self) -> &[Instruction] {
        &self.terms
    }

    /// Finds the matches and near matches in each of the `sentences`, which are lists of plain words.
    /// `is_known` says whether the system can translate a word.
    pub fn find(&self, sentences: &[Vec<String>], is_known: &dyn Fn(&str) -> bool) -> Vec<Vec<TermMatch>> {
        let mut cached_readings = HashMap::<&str, Vec<Reading>>::default();
        let mut matches_by_sentence = Vec::new();
        for words in sentences {
            let mut sentence = Vec::new();
            for (position, word) in words.iter().enumerate() {
                for text in atoms(word) {
                    let readings = cached_readings.entry(text).or_insert_with(|| self.readings(text)).clone();
                    sentence.push(SentenceAtom { text, word: position, readings });
                }
            }

            let mut matches = Vec::new();
            for start in 0..sentence.len() {
                if is_word_boundary(&sentence, start) {
                    matches.extend(self.matches_from(&sentence, start, is_known));
                }
            }
            matches_by_sentence.push(matches);
        }
        matches_by_sentence
    }

    /// Lists the terms' atoms that an atom of a text equals apart from case and optional marks such as stress
    /// accents, or may be an inflected form of.
    fn readings(&self, atom: &str) -> Vec<Reading> {
        let key = atom_key(atom, self.language.casing());
        let mut readings = Vec::new();
        if let Some(term_atom) = self.trie.keys.get_index_of(&key) {
            readings.push(Reading { term_atom, match_kind: MatchKind::Same });
        }
        for term_atom in self.form_index.bases_of(&key) {
            // `bases_of` goes by spelling alone. `compare_endings` also asks the phrase table, and judges an
            // ending separately for words with and without a capital.
            let base = &self.trie.keys[term_atom];
            if let Some(match_kind) = self.language.compare_endings(base, &key, is_capitalised(atom)) {
                readings.push(Reading { term_atom, match_kind });
            }
        }
        readings
    }

    /// Finds the matches that begin with the atom at `start` and end at the end of a word.
    fn matches_from(
        &self,
        sentence: &[SentenceAtom<'_>],
        start: usize,
        is_known: &dyn Fn(&str) -> bool,
    ) -> Vec<TermMatch> {
        let mut matches = Vec::new();
        let mut paths = vec![PartialMatch { node: ROOT, match_kind: MatchKind::Same }];
        for end in start + 1..=sentence.len() {
            paths = self.extend_paths(&paths, &sentence[end - 1]);
            if paths.is_empty() {
                break;
            }
            if !is_word_boundary(sentence, end) {
                continue;
            }
            for path in &paths {
                for &term in self.trie.terms_ending_at(path.node) {
                    matches.extend(self.check_match(term, path.match_kind, sentence, start..end, is_known));
                }
            }
        }
        matches
    }

    /// Extends each path by each reading of the next atom for which the trie has an edge.
    fn extend_paths(&self, paths: &[PartialMatch], next_atom: &SentenceAtom<'_>) -> Vec<PartialMatch> {
        let mut extended = Vec::new();
        for path in paths {
            for reading in &next_atom.readings {
                if let Some(node) = self.trie.child(path.node, reading.term_atom) {
                    extended.push(PartialMatch { node, match_kind: path.match_kind.max(reading.match_kind) });
                }
            }
        }
        extended
    }

    /// Applies the rules on case, endings and full stops to the sentence's atoms in `run`, which have led to
    /// a term in the trie. `by_endings` says how their endings compare with the term's. Returns `None` if the
    /// run is not even a near match.
    fn check_match(
        &self,
        term: usize,
        by_endings: MatchKind,
        sentence: &[SentenceAtom<'_>],
        run: Range<usize>,
        is_known: &dyn Fn(&str) -> bool,
    ) -> Option<TermMatch> {
        let instruction = &self.terms[term];
        let texts: Vec<&str> = sentence[run.clone()].iter().map(|atom| atom.text).collect();
        let by_case = self.case.compare(instruction, &texts, &self.language, is_known);

        // A word to leave untranslated matches only without an ending. `OtherWord` means that the case makes
        // the text's word another word, as "may" is beside "May". If that word has an ending as well, it is
        // too far from the term to report.
        let is_inflected = by_endings != MatchKind::Same;
        if is_inflected && (instruction.leaves_untranslated() || by_case == MatchKind::OtherWord) {
            return None;
        }

        let mut span = sentence[run.start].word..sentence[run.end - 1].word + 1;
        if ends_with_full_stop_of_sentence(sentence, &run) {
            // A known word and the final full stop are no abbreviation: the term "No." must not match the end
            // of "the answer is no .".
            if texts.len() == 2 && is_known(texts[0]) {
                return None;
            }
            // The sentence must keep its full stop, so the match covers it only if a target has one.
            let has_target_with_stop = instruction.options.iter().any(|option| option.target.ends_with('.'));
            if !has_target_with_stop {
                span.end -= 1;
            }
        }
        Some(TermMatch { span, term, match_kind: by_endings.max(by_case) })
    }
}

/// Whether a word starts with the atom at this index, or the sentence ends there.
fn is_word_boundary(sentence: &[SentenceAtom<'_>], index: usize) -> bool {
    index == 0 || index == sentence.len() || sentence[index - 1].word != sentence[index].word
}

/// Whether a run of several atoms ends in a full stop that is not attached to the word before it, with no
/// letter or digit in the rest of the sentence.
fn ends_with_full_stop_of_sentence(sentence: &[SentenceAtom<'_>], run: &Range<usize>) -> bool {
    let [.., before, last] = &sentence[run.clone()] else { return false };
    let ends_sentence = sentence[run.end..].iter().all(|atom| !atom.text.contains(char::is_alphanumeric));
    last.text == "." && last.word != before.word && ends_sentence
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::testing::{languages, term, vocabulary};
    use crate::lexicon::{CaseRule, MatchRule};

    /// Lists each match in the `text` as "words=term", without the near matches. `language` is that of the
    /// text. The `table` is a list of "source=target". The table's words are the only known ones.
    fn found(terms: Vec<Instruction>, table: &str, language: &str, text: &str) -> Vec<String> {
        let table = vocabulary(table, "");
        let matcher = Matcher::new(terms, SourceLanguage::new(&languages(language, "en"), table.clone()));
        let words: Vec<String> = text.split(' ').map(String::from).collect();
        let is_known = |word: &str| table.sources.exact(word).is_some();

        let mut shown = Vec::new();
        for TermMatch { span, term, match_kind } in
            matcher.find(std::slice::from_ref(&words), &is_known).remove(0)
        {
            if match_kind.is_match() {
                shown.push(format!("{}={}", words[span].join(" "), matcher.terms()[term].source));
            }
        }
        shown
    }

    fn terms(sources: &[&str]) -> Vec<Instruction> {
        sources.iter().map(|source| term(source, "x")).collect()
    }

    /// "keyed" is no plural, and there is no table to show that it is a form. The dots of "ё" are optional.
    #[test]
    fn a_term_is_found_in_any_tokenisation_and_in_its_plural() {
        let found = found(
            terms(&["e-mail account", "key", "учётная"]),
            "",
            "en",
            "E @-@ Mail accounts keys keyed учетная",
        );
        assert_eq!(found, ["E @-@ Mail accounts=e-mail account", "keys=key", "учетная=учётная"]);
    }

    #[test]
    fn the_table_shows_which_other_forms_are_the_same_word() {
        // "ячейкой" is not in the table, and "Spieler" is translated unlike "Spiel", so neither matches.
        let table = "ячейка=cell ячейке=cell Haus=house Häuser=houses Spiel=game Spieler=player";
        assert_eq!(found(terms(&["ячейка"]), table, "ru", "ячейке ячейкой"), ["ячейке=ячейка"]);
        assert_eq!(found(terms(&["Haus", "Spiel"]), table, "de", "Häuser Spieler"), ["Häuser=Haus"]);
    }

    #[test]
    fn a_noun_matches_neither_a_verb_nor_a_word_that_has_a_plural_of_its_own() {
        // "Reise" looks like a plural of "Reis", but has the plural "Reisen". The verbs lack the nouns'
        // capital.
        let table = "Reise=trip Reisen=trips weinen=cry essen=eat Weine=wines";
        let text = "Reise weinen essen Weine";
        assert_eq!(found(terms(&["Reis", "Wein", "Essen"]), table, "de", text), ["Weine=Wein"]);
    }

    #[test]
    fn a_capitalised_term_matches_lower_case_only_if_its_capital_is_a_habit() {
        // A capital is a habit if the termbase starts nearly every term with one. Even so, "may" does not
        // match, as it is translated unlike "May". Nor do "shift" and "it", as inner capitals are never a
        // habit. "Shift" matches because it has kept a capital.
        let table = "may=pueden May=mayo shift=turno it=lo invoice=factura apple=manzana";
        let text = "may May shift Shift it IT invoice apple";
        assert_eq!(
            found(terms(&["May", "SHIFT", "IT", "Invoice"]), table, "en", text),
            ["May=May", "Shift=SHIFT", "IT=IT", "invoice=Invoice"]
        );
        // Above, every term is capitalised, so the capital of "Invoice" is taken for a habit. Here "pear" is
        // in lower case, so the capital of "Apple" counts as deliberate, and "apple" does not match.
        assert!(found(terms(&["Apple", "pear"]), table, "en", text).is_empty());
    }

    #[test]
    fn a_flag_for_case_overrules_the_table() {
        let flagged = |source, rule| Instruction { matching: MatchRule::Term(rule), ..term(source, "x") };
        let terms = vec![flagged("May", CaseRule::Insensitive), flagged("cell", CaseRule::Sensitive)];
        assert_eq!(found(terms, "may=pueden May=mayo", "en", "may Cell cell"), ["may=May", "cell=cell"]);
    }

    #[test]
    fn a_match_of_an_abbreviation_leaves_out_the_full_stop_of_the_sentence() {
        let abbreviations = || terms(&["No.", "U.S."]);
        // The first "No ." is inside the sentence, and matches whole. The second is a known word and the
        // final stop.
        assert_eq!(found(abbreviations(), "no=no No=no", "en", "see No . 5 or say No ."), ["No .=No."]);
        // The target "x" has no full stop, so the match leaves the final one to the sentence.
        assert_eq!(found(abbreviations(), "", "en", "in the U.S ."), ["U.S=U.S."]);
    }
}

//! Finds the spans of a sentence that are terms.
//!
//! The terms' [atoms](super::atoms) are kept in a trie. Each atom of a sentence stands for itself
//! and for the terms' atoms that it may be a form of, so "cell ranges" reaches the term "cell range".
//! Every match is returned, also where several overlap.

use std::ops::Range;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::atoms::{atoms, key};
use super::likeness::{Likeness, SourceLanguage, have_same_case};
use crate::lexicon::{CaseRule, Instruction, Matching};
use crate::morphology::FormIndex;
use crate::text::is_capitalised;

/// Without a table to ask, a termbase needs this many entries to show that it capitalises them all.
const TERMS_TO_SHOW_A_HABIT: usize = 5;

type AtomId = usize;
type Node = usize;
const ROOT: Node = 0;

#[derive(Debug, PartialEq)]
pub struct Match {
    /// In the sentence's tokens.
    pub span: Range<usize>,
    /// The term's place in [`Matcher::terms`].
    pub term: usize,
    pub likeness: Likeness,
}

pub struct Matcher {
    terms: Vec<Instruction>,
    language: SourceLanguage,
    atoms: IndexSet<String, RandomState>,
    forms: FormIndex,
    children: HashMap<(Node, AtomId), Node>,
    /// The terms that end at each node.
    ends: HashMap<Node, Vec<usize>>,
    /// False if the termbase starts nearly every entry with a capital that the language does not ask for.
    first_capital_counts: bool,
}

/// An atom of a sentence.
struct Atom<'a> {
    text: &'a str,
    token: usize,
    /// The terms' atoms that it may stand for.
    readings: Vec<(AtomId, Likeness)>,
}

impl Matcher {
    pub fn new(terms: Vec<Instruction>, language: SourceLanguage) -> Self {
        let mut keys = IndexSet::<String, RandomState>::default();
        let mut children = HashMap::<(Node, AtomId), Node>::default();
        let mut ends = HashMap::<Node, Vec<usize>>::default();
        for (place, term) in terms.iter().enumerate() {
            let mut node = ROOT;
            for atom in atoms(&term.source) {
                let (id, _) = keys.insert_full(key(atom, language.casing));
                let next_node = children.len() + 1;
                node = *children.entry((node, id)).or_insert(next_node);
            }
            ends.entry(node).or_default().push(place);
        }
        Self {
            first_capital_counts: language.capitalises_nouns()
                || !capitalises_all(&terms, language.has_table()),
            forms: FormIndex::new(keys.iter().map(String::as_str)),
            atoms: keys,
            terms,
            language,
            children,
            ends,
        }
    }

    pub fn terms(&self) -> &[Instruction] {
        &self.terms
    }

    /// The matches in each of the `sentences`, whose words are plain text. `is_known` says whether
    /// the system can translate a word.
    pub fn find(&self, sentences: &[Vec<String>], is_known: &dyn Fn(&str) -> bool) -> Vec<Vec<Match>> {
        let mut readings = HashMap::<&str, Vec<(AtomId, Likeness)>>::default();
        let mut found = Vec::new();
        for words in sentences {
            let mut sentence = Vec::new();
            for (token, word) in words.iter().enumerate() {
                for text in atoms(word) {
                    let readings = readings.entry(text).or_insert_with(|| self.readings(text)).clone();
                    sentence.push(Atom { text, token, readings });
                }
            }
            let starts =
                (0..sentence.len()).filter(|&at| at == 0 || sentence[at - 1].token != sentence[at].token);
            found.push(starts.flat_map(|start| self.matches_from(&sentence, start, is_known)).collect());
        }
        found
    }

    fn readings(&self, atom: &str) -> Vec<(AtomId, Likeness)> {
        let key = key(atom, self.language.casing);
        let itself = self.atoms.get_index_of(&key).map(|id| (id, Likeness::Same));
        let as_form =
            |id: AtomId| Some((id, self.language.by_ending(&self.atoms[id], &key, is_capitalised(atom))?));
        itself.into_iter().chain(self.forms.bases_of(&key).into_iter().filter_map(as_form)).collect()
    }

    fn matches_from(
        &self,
        sentence: &[Atom<'_>],
        start: usize,
        is_known: &dyn Fn(&str) -> bool,
    ) -> Vec<Match> {
        let mut matches = Vec::new();
        let mut paths = vec![(ROOT, Likeness::Same)];
        for end in start + 1..=sentence.len() {
            let atom = &sentence[end - 1];
            let follow = |&(node, so_far): &(Node, Likeness)| {
                let step = move |&(id, own): &(AtomId, Likeness)| {
                    Some((*self.children.get(&(node, id))?, so_far.max(own)))
                };
                atom.readings.iter().filter_map(step)
            };
            paths = paths.iter().flat_map(follow).collect();
            if paths.is_empty() {
                break;
            }
            let ends_token = sentence.get(end).is_none_or(|next| next.token != atom.token);
            if !ends_token {
                continue;
            }
            for &(node, likeness) in &paths {
                for &term in self.ends.get(&node).into_iter().flatten() {
                    matches.extend(self.checked(term, likeness, sentence, start..end, is_known));
                }
            }
        }
        matches
    }

    /// Applies the term's rules on case and endings to a run of atoms that spells it.
    fn checked(
        &self,
        term: usize,
        by_endings: Likeness,
        sentence: &[Atom<'_>],
        run: Range<usize>,
        is_known: &dyn Fn(&str) -> bool,
    ) -> Option<Match> {
        let instruction = &self.terms[term];
        if instruction.is_kept() && by_endings != Likeness::Same {
            return None;
        }
        let seen = &sentence[run.clone()];
        let likeness = by_endings.max(self.by_case(instruction, seen, is_known));
        if likeness == Likeness::OtherWord && by_endings != Likeness::Same {
            return None;
        }
        let mut span = seen[0].token..seen[seen.len() - 1].token + 1;

        if ends_with_full_stop_of_sentence(sentence, &run) {
            // The term "No." must not take the last two tokens of "the answer is no .".
            if seen.len() == 2 && is_known(seen[0].text) {
                return None;
            }
            let gives_stop_back = instruction.options.iter().any(|option| option.target.ends_with('.'));
            if !gives_stop_back {
                span.end -= 1;
            }
        }
        Some(Match { span, term, likeness })
    }

    fn by_case(&self, term: &Instruction, seen: &[Atom<'_>], is_known: &dyn Fn(&str) -> bool) -> Likeness {
        let pairs = atoms(&term.source).zip(seen.iter().map(|atom| atom.text));
        let differing: Vec<(&str, &str)> = pairs.filter(|(own, word)| !have_same_case(own, word)).collect();
        if differing.is_empty() {
            return Likeness::Same;
        }
        let is_one_word = seen.iter().filter(|atom| atom.text.contains(char::is_alphanumeric)).count() == 1;
        let first_capital_counts = self.first_capital_counts || term.is_kept();
        let is_other_word = |&(own, word): &(&str, &str)| {
            // Several words in a row are not another phrase by chance, unless the term is a name.
            let is_common = is_known(word);
            let may_be_other = is_one_word || (term.is_kept() && is_common);
            let may_be_typed_so = term.is_kept() && !is_common;
            may_be_other
                && !may_be_typed_so
                && self.language.is_other_word(own, word, first_capital_counts, is_common)
        };
        match term.matching {
            _ if !self.language.is_cased => Likeness::OtherCase,
            Matching::Term(CaseRule::Sensitive) => Likeness::OtherWord,
            Matching::Term(CaseRule::Insensitive) => Likeness::OtherCase,
            _ if differing.iter().any(is_other_word) => Likeness::OtherWord,
            _ => Likeness::OtherCase,
        }
    }
}

/// Whether a termbase starts nearly all of its entries with a capital, as people do in a list.
fn capitalises_all(terms: &[Instruction], has_table: bool) -> bool {
    let translated = terms.iter().filter(|term| !term.is_kept());
    let capitalised = translated.clone().filter(|term| is_capitalised(&term.source)).count();
    let lower_case = translated.filter(|term| term.source.starts_with(char::is_lowercase)).count();
    capitalised >= 9 * lower_case && (has_table || capitalised >= TERMS_TO_SHOW_A_HABIT)
}

/// Whether the run ends in a full stop that is a token of its own, with no word after it.
fn ends_with_full_stop_of_sentence(sentence: &[Atom<'_>], run: &Range<usize>) -> bool {
    let [.., before, last] = &sentence[run.clone()] else { return false };
    let is_last = sentence[run.end..].iter().all(|atom| !atom.text.contains(char::is_alphanumeric));
    last.text == "." && last.token != before.token && is_last
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::testing::{languages, term, vocabulary};

    /// Each match as "text=term". The table's words are the only known ones.
    fn found(terms: Vec<Instruction>, table: &str, language: &str, text: &str) -> Vec<String> {
        let table = vocabulary(table, "");
        let matcher = Matcher::new(terms, SourceLanguage::new(&languages(language, "en"), table.clone()));
        let words: Vec<String> = text.split(' ').map(String::from).collect();
        let matches =
            matcher.find(std::slice::from_ref(&words), &|word| table.sources.exact(word).is_some()).remove(0);
        let shown =
            |found: Match| format!("{}={}", words[found.span].join(" "), matcher.terms()[found.term].source);
        matches.into_iter().filter(|found| found.likeness.is_match()).map(shown).collect()
    }

    fn terms(sources: &[&str]) -> Vec<Instruction> {
        sources.iter().map(|source| term(source, "x")).collect()
    }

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
        let table = "ячейка=cell ячейке=cell Haus=house Häuser=houses Spiel=game Spieler=player";
        assert_eq!(found(terms(&["ячейка"]), table, "ru", "ячейке ячейкой"), ["ячейке=ячейка"]);
        assert_eq!(found(terms(&["Haus", "Spiel"]), table, "de", "Häuser Spieler"), ["Häuser=Haus"]);
    }

    #[test]
    fn a_noun_takes_neither_a_verb_nor_a_word_that_has_a_plural_of_its_own() {
        let table = "Reise=trip Reisen=trips weinen=cry essen=eat Weine=wines";
        let text = "Reise weinen essen Weine";
        assert_eq!(found(terms(&["Reis", "Wein", "Essen"]), table, "de", text), ["Weine=Wein"]);
    }

    #[test]
    fn a_term_with_capitals_takes_no_common_word() {
        let table = "may=pueden May=mayo shift=turno it=lo invoice=factura apple=manzana";
        let text = "may May shift Shift it IT invoice apple";
        assert_eq!(
            found(terms(&["May", "SHIFT", "IT", "Invoice"]), table, "en", text),
            ["May=May", "Shift=SHIFT", "IT=IT", "invoice=Invoice"]
        );
        // Beside entries in lower case, a capital is meant.
        assert!(found(terms(&["Apple", "pear"]), table, "en", text).is_empty());
    }

    #[test]
    fn a_flag_for_case_overrules_the_table() {
        let flagged = |source, rule| Instruction { matching: Matching::Term(rule), ..term(source, "x") };
        let terms = vec![flagged("May", CaseRule::Insensitive), flagged("cell", CaseRule::Sensitive)];
        assert_eq!(found(terms, "may=pueden May=mayo", "en", "may Cell cell"), ["may=May", "cell=cell"]);
    }

    #[test]
    fn an_abbreviation_leaves_the_full_stop_of_a_sentence() {
        let abbreviations = || terms(&["No.", "U.S."]);
        assert_eq!(found(abbreviations(), "no=no No=no", "en", "see No . 5 or say No ."), ["No .=No."]);
        assert_eq!(found(abbreviations(), "", "en", "in the U.S ."), ["U.S=U.S."]);
    }
}

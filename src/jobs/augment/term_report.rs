//! Counts what became of the user's terms in a text, and tells the user.
//!
//! The notes say how many terms matched, and list the words that only resemble a term, since the user
//! may want terms for those too.

use std::collections::BTreeMap;

use crate::error::quoted;
use crate::lexicon::Authority;
use crate::progress::Progress;
use crate::propose::UserInstructions;
use crate::terms::MatchKind;
use crate::text::{counted, listed};

/// A stream stops collecting near matches once it has this many, so that its memory does not keep growing.
const MOST_NEAR_MATCHES: usize = 1000;

/// What became of the terms in a text.
#[derive(Default)]
pub struct TermReport {
    /// At how many places in the text each term is enforced, by its source in the termbase. The note to the
    /// user calls these terms matched.
    enforced: BTreeMap<String, usize>,
    /// The known words and spans that have forbidden targets and no forced option. Each maps to its term's
    /// source and to the number of its uses in the text. If the instruction does not come from a termbase,
    /// the word or span stands in for the term's source. Only a merged table can enforce these, by leaving
    /// entries out.
    only_forbidding: BTreeMap<String, (String, usize)>,
    /// Maps a kind of near match and the text's word or span to the source of the term that it resembles.
    near_matches: BTreeMap<(MatchKind, String), String>,
}

impl TermReport {
    pub fn add_enforced(&mut self, term: String, uses: usize) {
        *self.enforced.entry(term).or_default() += uses;
    }

    /// Records that a known `word` or span has forbidden targets and no forced option.
    pub fn add_only_forbidding(&mut self, word: &str, term: String, uses: usize) {
        self.only_forbidding.insert(word.to_owned(), (term, uses));
    }

    pub fn add_near_match(&mut self, match_kind: MatchKind, text: String, term: &str) {
        self.near_matches.insert((match_kind, text), term.to_owned());
    }

    /// Returns the words whose forbidden targets can be ruled out only by taking entries out of the table.
    pub fn only_forbidding(&self) -> impl Iterator<Item = &String> {
        self.only_forbidding.keys()
    }

    /// Counts the terms of [`Self::only_forbidding`] as enforced, and empties that list. Call this if the
    /// output is a merged table and Moses consults no other.
    pub fn count_forbidding_as_enforced(&mut self) {
        for (term, uses) in std::mem::take(&mut self.only_forbidding).into_values() {
            self.add_enforced(term, uses);
        }
    }

    /// Adds the report on one more line of a stream. The line's [`Self::only_forbidding`] is dropped: markup
    /// cannot enforce those terms, and the stream gives its own note on each.
    pub fn add(&mut self, line: Self) {
        for (term, uses) in line.enforced {
            self.add_enforced(term, uses);
        }
        if self.near_matches.len() < MOST_NEAR_MATCHES {
            self.near_matches.extend(line.near_matches);
        }
    }

    /// Tells the user how many of the termbases' terms were enforced, if there are any such terms, and lists
    /// the near matches.
    pub fn give_notes(&self, user: &UserInstructions, progress: &dyn Progress) {
        let term_count = user.terms().iter().filter(|term| term.authority == Authority::Termbase).count();
        if term_count > 0 {
            let mut note = format!(
                "{} of {} matched, {} in all",
                self.enforced.len(),
                counted(term_count, "term"),
                counted(self.enforced.values().sum(), "time")
            );
            if !self.enforced.is_empty() {
                note += &format!(": {}", listed(self.enforced.keys().map(quoted)));
            }
            progress.note(&note);
        }

        let headings = [
            (
                MatchKind::DoubtfulForm,
                "these may be inflected forms of terms, and would need terms of their own",
            ),
            (MatchKind::OtherWord, "these differ from terms in their case, and are taken for other words"),
        ];
        for (match_kind, heading) in headings {
            let matches = self.near_matches.iter().filter(|((found, _), _)| *found == match_kind);
            let shown: Vec<String> =
                matches.map(|((_, text), term)| format!("{} for {}", quoted(text), quoted(term))).collect();
            if !shown.is_empty() {
                progress.note(&format!("{heading}: {}", listed(shown.into_iter())));
            }
        }
    }
}

//! The user's own lexicon and words to keep, as people type them.

use foldhash::{HashMap, HashSet};

use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Gap, Lexicon, Reason, SHOWN, TERM, TableOption, USER, loose_key};
use crate::support::language::Casing;

#[derive(Default)]
pub struct UserRows {
    lexicon: Lexicon,
    /// The lexicon's sources by their loose keys.
    typed: HashMap<String, String>,
    keep: HashSet<String>,
    /// By the spans of the text that are terms.
    terms: HashMap<String, Vec<TableOption>>,
    casing: Casing,
}

impl UserRows {
    pub fn new(lexicon: Lexicon, keep: &[String], casing: Casing) -> Self {
        let typed =
            lexicon.entries.keys().rev().map(|source| (loose_key(source, casing), source.clone())).collect();
        Self {
            lexicon,
            typed,
            terms: HashMap::default(),
            keep: keep.iter().map(|word| loose_key(word, casing)).collect(),
            casing,
        }
    }

    /// Makes a span a term. The user's own rows for it, if any, are corrections of the termbase.
    pub fn add_term(&mut self, span: &str, options: &[TableOption]) {
        let rows = self.rows_for(span).map_or(&[][..], |(_, rows)| rows);
        let own: Vec<TableOption> = rows
            .iter()
            .filter(|row| row.signal == USER && !row.is_withheld())
            .map(|row| TableOption { signal: TERM.into(), ..row.clone() })
            .collect();
        self.terms.insert(span.to_owned(), if own.is_empty() { options.to_vec() } else { own });
    }

    pub fn term(&self, span: &str) -> Option<&[TableOption]> {
        self.terms.get(span).map(Vec::as_slice)
    }

    pub fn has_term_in(&self, span: &[&str]) -> bool {
        !self.terms.is_empty()
            && (1..=span.len())
                .any(|length| span.windows(length).any(|part| self.terms.contains_key(&part.join(" "))))
    }

    /// Whether the user has had a say on any word of a span, which what was built from it earlier does not know of.
    pub fn has_say_in(&self, span: &str) -> bool {
        let words: Vec<&str> = span.split(' ').collect();
        let has_row = |word: &str| {
            self.rows_for(word).is_some_and(|(_, rows)| rows.iter().any(|row| row.signal == USER))
        };
        self.has_term_in(&words) || words.iter().any(|word| self.is_kept(word) || has_row(word))
    }

    pub fn forget_terms(&mut self) {
        self.terms.clear();
    }

    pub fn is_same(&self, one: &str, other: &str) -> bool {
        self.key(one) == self.key(other)
    }

    pub fn casing(&self) -> Casing {
        self.casing
    }

    pub fn is_kept(&self, word: &str) -> bool {
        !self.keep.is_empty() && self.keep.contains(&self.key(word))
    }

    /// The source as the lexicon spells it, and its rows.
    pub fn rows_for(&self, word: &str) -> Option<(&String, &Vec<TableOption>)> {
        let rows = |source: &str| self.lexicon.entries.get_key_value(source);
        rows(word).or_else(|| rows(self.typed.get(&(!self.typed.is_empty()).then(|| self.key(word))?)?))
    }

    pub fn withholds(&self, word: &str, target: &str) -> bool {
        let mut rows = self.rows_for(word).into_iter().flat_map(|(_, rows)| rows);
        rows.any(|row| row.is_withheld() && self.is_same(&row.target, target))
            || self.term(word).is_some_and(|rows| {
                rows.iter().any(|row| row.is_withheld() && self.is_same(&row.target, target))
            })
    }

    /// The source and the target of each row that none of the `gaps` has a use for.
    pub fn unmatched(&self, gaps: &[&Gap], system: &SystemVocabulary) -> Vec<(Reason, &str, &str)> {
        let used: HashSet<&String> =
            gaps.iter().filter_map(|gap| Some(self.rows_for(&gap.word)?.0)).collect();
        let words: HashSet<String> = gaps.iter().map(|gap| self.key(&gap.word)).collect();
        let reason = |source: &str, target: &str| match () {
            () if used.is_empty() && words.contains(&self.key(target)) => Reason::Swapped,
            () if words.contains(&self.key(source)) => Reason::OtherSpelling,
            () if source.contains(' ') || system.sources.exact(source).is_some() => Reason::Known,
            () => Reason::NotInText,
        };
        let unused = self.lexicon.entries.iter().filter(|(source, _)| !used.contains(source));
        let rows = unused.flat_map(|(source, rows)| {
            rows.iter().filter(|row| !row.is_copy() && row.signal != SHOWN).map(move |row| (source, row))
        });
        rows.map(|(source, row)| (reason(source, &row.target), source.as_str(), row.target.as_str()))
            .collect()
    }

    fn key(&self, word: &str) -> String {
        loose_key(word, self.casing)
    }
}

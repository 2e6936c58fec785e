//! Finds the entries that a merged table must lose, because they translate a term by a forbidden target.
//!
//! If the user forbids "Zelle" for "cell", then `the cell ||| die Zelle` is dropped too: its source
//! contains the term, and its target contains the forbidden word. Targets are compared as whole words,
//! after case folding.

use crate::lexicon::{Lexicon, PhraseMap, TableOption};
use crate::moses::system::System;
use crate::moses::table::{Entry, is_label};
use crate::text::{fold, tokens};

/// The lexicon's forbidden targets, indexed by their sources. They are the withheld options that come from a
/// termbase; other withheld options leave the table's entries alone.
pub struct ForbiddenTargets<'a> {
    system: &'a System,
    /// For each plain source, its forbidden targets as [`padded`] gives them.
    targets: PhraseMap<Vec<String>>,
}

impl<'a> ForbiddenTargets<'a> {
    pub fn new(lexicon: &Lexicon, system: &'a System) -> Self {
        let of_source = |(source, options): (&String, &Vec<TableOption>)| {
            let forbidden = options.iter().filter(|option| option.is_forbidden());
            let targets: Vec<String> = forbidden.map(|option| padded(&option.target)).collect();
            (!targets.is_empty()).then(|| (source.clone(), targets))
        };
        Self { system, targets: lexicon.entries.iter().filter_map(of_source).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    /// The targets that no entry with this source may contain: the forbidden ones of every term that occurs
    /// in it, each [`padded`]. The source has the table's escapes and factors.
    pub fn for_source(&self, source: &str) -> Vec<&str> {
        let source = source.trim_ascii();
        // Most sources have no escapes, which start with "&", and no factors, which follow "|". They need no
        // conversion. A table with several source factors may have another delimiter, so its sources are
        // always converted.
        let is_plain = !source.contains(['&', '|']) && self.system.syntax.source_factors == 1;
        let plain = if is_plain { source } else { &self.system.syntax.plain(source) };
        let words: Vec<&str> = tokens(plain).collect();
        let terms = self.targets.occurrences(&words);
        terms.into_iter().flat_map(|term| term.value).map(String::as_str).collect()
    }

    /// Whether the entry's target contains one of the `targets` that [`Self::for_source`] gave.
    pub fn is_in(&self, entry: &Entry<'_>, targets: &[&str]) -> bool {
        let syntax = &self.system.syntax;
        // The entry holds bytes in the system's encoding.
        let target = syntax.codec.decode(entry.target);
        // A label is a token such as "[X]" in a hierarchical rule, and no word of the translation.
        let words: Vec<&str> = tokens(&target).filter(|word| !is_label(word.as_bytes())).collect();
        let target = padded(&syntax.plain(&words.join(" ")));
        targets.iter().any(|forbidden| target.contains(forbidden))
    }
}

/// Folds a phrase and puts a space on either side, so that a substring search matches only whole words.
fn padded(phrase: &str) -> String {
    format!(" {} ", fold(phrase))
}

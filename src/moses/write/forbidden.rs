//! The entries that a merged table loses, because they translate a term by a forbidden target.

use crate::lexicon::{Lexicon, Spans, TableOption};
use crate::moses::system::System;
use crate::moses::table::{Entry, is_label};
use crate::text::{fold, tokens};

pub struct Forbidden<'a> {
    system: &'a System,
    /// For each plain source, its forbidden targets in lower case, with a space on either side.
    targets: Spans<Vec<String>>,
}

impl<'a> Forbidden<'a> {
    pub fn new(lexicon: &Lexicon, system: &'a System) -> Self {
        let of_source = |(source, options): (&String, &Vec<TableOption>)| {
            let forbidden = options.iter().filter(|option| option.is_forbidden());
            let targets: Vec<String> = forbidden.map(|option| spaced(&option.target)).collect();
            (!targets.is_empty()).then(|| (source.clone(), targets))
        };
        Self { system, targets: lexicon.entries.iter().filter_map(of_source).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    /// The targets that no entry with this source may hold. It is spelled as in the table.
    pub fn for_source(&self, source: &str) -> Vec<&str> {
        let source = source.trim_ascii();
        let has_only_words = !source.contains(['&', '|']) && self.system.syntax.source_factors == 1;
        let plain = if has_only_words { None } else { Some(self.system.syntax.plain(source)) };
        let words: Vec<&str> = tokens(plain.as_deref().unwrap_or(source)).collect();
        self.targets
            .occurrences(&words)
            .into_iter()
            .flat_map(|found| found.value)
            .map(String::as_str)
            .collect()
    }

    /// Whether the entry holds one of the `targets` that [`Self::for_source`] gave.
    pub fn is_in(&self, entry: &Entry<'_>, targets: &[&str]) -> bool {
        let syntax = &self.system.syntax;
        let target = syntax.codec.decode(entry.target);
        let words: Vec<&str> = tokens(&target).filter(|word| !is_label(word.as_bytes())).collect();
        let target = spaced(&syntax.plain(&words.join(" ")));
        targets.iter().any(|forbidden| target.contains(forbidden))
    }
}

fn spaced(phrase: &str) -> String {
    format!(" {} ", fold(phrase))
}

//! How often, and among which words, a text has each of its words.

use std::path::PathBuf;

use foldhash::HashMap;

use super::input::Syntax;
use crate::error::Result;
use crate::language::Language;
use crate::lexicon::Usage;
use crate::progress::Progress;

/// The neighbours of so many occurrences tell a name from a common word.
const OCCURRENCES_KEPT: usize = 3;
/// "3.11" gets a decimal comma only if it is a quantity everywhere, so far more of its uses are kept.
const OCCURRENCES_OF_DECIMAL: usize = 1000;

/// The words of some texts.
#[derive(Default)]
pub struct WordCounts(pub HashMap<String, Usage>);

impl WordCounts {
    pub fn read(paths: &[PathBuf], syntax: &Syntax, progress: &dyn Progress) -> Result<Self> {
        let mut counts = Self::default();
        paths.iter().try_for_each(|path| {
            syntax.for_each_line(path, progress, |line| counts.add(&syntax.words(line)))
        })?;
        Ok(counts)
    }

    pub fn of(lines: impl IntoIterator<Item = impl AsRef<str>>, syntax: &Syntax) -> Self {
        let mut counts = Self::default();
        lines.into_iter().for_each(|line| counts.add(&syntax.words(line.as_ref())));
        counts
    }

    fn add(&mut self, sentence: &[&str]) {
        for (at, &word) in sentence.iter().enumerate() {
            let usage = if let Some(usage) = self.0.get_mut(word) {
                usage
            } else {
                self.0.entry(word.to_owned()).or_default()
            };
            usage.count += 1;
            let is_decimal = word.contains('.') && word.starts_with(char::is_numeric);
            if usage.neighbours.len() < if is_decimal { OCCURRENCES_OF_DECIMAL } else { OCCURRENCES_KEPT } {
                let before = sentence[..at]
                    .iter()
                    .rev()
                    .find(|token| !["&quot;", "\"", "("].contains(token))
                    .filter(|token| ![".", "!", "?"].contains(token));
                usage.neighbours.push(
                    [before, sentence.get(at + 1)].map(|token| token.copied().unwrap_or_default().to_owned()),
                );
            }
        }
    }

    pub fn language(&self) -> Option<Language> {
        Language::guess(|word| self.0.get(word).map_or(0, |usage| usage.count), self.tokens())
    }

    pub fn tokens(&self) -> usize {
        self.0.values().map(|usage| usage.count).sum()
    }
}

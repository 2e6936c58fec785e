//! Counts the words of a text, and records the neighbours of each word's first few occurrences.
//!
//! The neighbours later help to classify an unknown word. For example, a capital suggests a name only if
//! the word does not always start its sentence.

use std::path::PathBuf;

use foldhash::HashMap;

use super::input::InputSyntax;
use crate::error::Result;
use crate::language::Language;
use crate::lexicon::Usage;
use crate::progress::Progress;

/// The neighbours of this many occurrences are enough to tell a name from a common word.
const OCCURRENCES_KEPT: usize = 3;
/// A number such as "3.11" is translated as "3,11" only if its neighbours always show a quantity, and never a
/// version or a section. So a token that starts with a digit and has a point keeps the neighbours of this
/// many occurrences.
const OCCURRENCES_OF_DECIMAL: usize = 1000;

/// Each distinct token of some texts, with its count and its neighbours. The tokens are those that Moses
/// looks up and must translate, so tags and the words that a tag translates are left out.
#[derive(Default)]
pub struct WordCounts(pub HashMap<String, Usage>);

impl WordCounts {
    pub fn read(paths: &[PathBuf], syntax: &InputSyntax, progress: &dyn Progress) -> Result<Self> {
        let mut counts = Self::default();
        for path in paths {
            syntax.for_each_line(path, progress, |line| counts.add(&syntax.words(line)))?;
        }
        Ok(counts)
    }

    pub fn of(lines: impl IntoIterator<Item = impl AsRef<str>>, syntax: &InputSyntax) -> Self {
        let mut counts = Self::default();
        for line in lines {
            counts.add(&syntax.words(line.as_ref()));
        }
        counts
    }

    /// Counts a line's words. The neighbours of each are its [`previous_word`] and the very next token, which
    /// is "" at the line's end.
    fn add(&mut self, sentence: &[&str]) {
        for (position, &word) in sentence.iter().enumerate() {
            // `entry` alone would allocate a key for every token.
            let usage = match self.0.get_mut(word) {
                Some(usage) => usage,
                None => self.0.entry(word.to_owned()).or_default(),
            };
            usage.count += 1;

            let is_decimal = word.contains('.') && word.starts_with(char::is_numeric);
            let limit = if is_decimal { OCCURRENCES_OF_DECIMAL } else { OCCURRENCES_KEPT };
            if usage.neighbours.len() < limit {
                let before = previous_word(&sentence[..position]);
                let after = sentence.get(position + 1).copied().unwrap_or_default();
                usage.neighbours.push([before.to_owned(), after.to_owned()]);
            }
        }
    }

    /// Guesses the texts' language from their commonest words.
    pub fn language(&self) -> Option<Language> {
        Language::guess(|word| self.0.get(word).map_or(0, |usage| usage.count), self.tokens())
    }

    /// The number of tokens in the texts, repeats included.
    pub fn tokens(&self) -> usize {
        self.0.values().map(|usage| usage.count).sum()
    }
}

/// The last of the `earlier` tokens that is neither a straight double quote nor "(". It is "" if there is
/// none, or if that token ends a sentence.
fn previous_word<'a>(earlier: &[&'a str]) -> &'a str {
    match earlier.iter().rev().find(|token| !["&quot;", "\"", "("].contains(token)) {
        None | Some(&("." | "!" | "?")) => "",
        Some(token) => token,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_previous_word_skips_quotes_and_is_empty_after_a_full_stop() {
        let counts = WordCounts::of(["a \" x b . ( x"], &InputSyntax::default());
        assert_eq!(counts.tokens(), 7);
        assert_eq!(counts.0["x"].neighbours, [["a", "b"], ["", ""]]);
    }
}

//! Reads a domain's texts in one language, or an even sample of long ones.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::moses::counts::WordCounts;
use crate::moses::input::InputSyntax;
use crate::progress::Progress;
use crate::propose::domain::DomainText;
use crate::text::tokens;

/// Of longer texts, every second, fourth or eighth line is taken, and so on, until at most this many words
/// are left. That bounds the time and the memory.
pub const MAX_WORDS: usize = 5_000_000;

/// The lines of a domain's texts in one language.
pub struct Sample {
    /// The lines that have words, with Moses' escapes, and with single spaces.
    pub lines: Vec<String>,
    /// The number of words in `lines`.
    pub length: usize,
    /// The number of words in the whole texts.
    pub full_length: usize,
}

impl Sample {
    /// Reads the texts, without any tags. A file without words is an error.
    pub fn read(paths: &[PathBuf], syntax: &InputSyntax, progress: &dyn Progress) -> Result<Self> {
        let mut sample = Self { lines: Vec::new(), length: 0, full_length: 0 };
        let mut line_count = 0_usize;
        let mut step = 1;
        for path in paths {
            let length_before = sample.full_length;
            syntax.for_each_line(path, progress, |line| {
                let words = syntax.all_words(line);
                if words.is_empty() {
                    return;
                }
                sample.full_length += words.len();
                if line_count.is_multiple_of(step) {
                    sample.lines.push(words.join(" "));
                    sample.length += words.len();
                }
                line_count += 1;
                if sample.length > MAX_WORDS && sample.lines.len() > 1 {
                    sample.halve();
                    step *= 2;
                }
            })?;
            if sample.full_length == length_before {
                return Err(Error::in_file(
                    path,
                    "the text has no words",
                    "give text of the domain, a sentence a line",
                ));
            }
        }
        Ok(sample)
    }

    fn halve(&mut self) {
        self.lines = std::mem::take(&mut self.lines).into_iter().step_by(2).collect();
        self.length = self.lines.iter().map(|line| tokens(line).count()).sum();
    }

    pub fn counts(&self, syntax: &InputSyntax) -> WordCounts {
        WordCounts::of(&self.lines, syntax)
    }

    pub fn to_domain_text(&self, syntax: &InputSyntax) -> DomainText {
        DomainText::new(self.lines.iter().map(|line| syntax.plain(line)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::progress::Silent;
    use crate::testing::{assert_fails, file};

    #[test]
    fn a_long_text_is_sampled_evenly() {
        let line_length = MAX_WORDS / 4;
        let text: String = (0..7).map(|line| format!("{line} ").repeat(line_length) + "\n\n").collect();
        let read =
            |text: &str| Sample::read(&[file(text).path().to_owned()], &InputSyntax::default(), &Silent);
        let sample = read(&text).unwrap();
        assert!(sample.lines.iter().map(|line| &line[..1]).eq(["0", "2", "4", "6"]));
        assert_eq!((sample.length, sample.full_length), (4 * line_length, 7 * line_length));
        assert_fails(read(" \n"), "has no words");
    }
}

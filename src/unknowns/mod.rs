//! Finding a text's unknown words, and telling what kind of word each is.

mod class;
mod names;

use std::path::PathBuf;

pub use class::Class;
use foldhash::HashMap;
pub use names::Names;

use crate::error::Result;
use crate::io::{Blocks, Input};
use crate::language::Language;
use crate::moses;
use crate::progress::Progress;

#[derive(Clone, Debug, PartialEq)]
pub struct Unknown {
    /// As the text spells it, escapes included.
    pub token: String,
    /// Without escapes.
    pub word: String,
    pub count: usize,
    pub class: Class,
    /// The probability that the right translation is the word itself.
    pub copy_probability: f32,
}

/// How often each word occurs in some texts.
#[derive(Default)]
pub struct WordCounts(pub HashMap<String, usize>);

impl WordCounts {
    pub fn read(paths: &[PathBuf], factor_delimiter: &str, progress: &dyn Progress) -> Result<Self> {
        let mut counts = HashMap::<String, usize>::default();
        for path in paths {
            Blocks::new(Input::open_text(path)?).for_each(progress, |block| {
                for word in
                    block.text_lines(path)?.flat_map(|(_, line)| moses::input::words(line, factor_delimiter))
                {
                    match counts.get_mut(word) {
                        Some(count) => *count += 1,
                        None => _ = counts.insert(word.to_owned(), 1),
                    }
                }
                Ok(())
            })?;
        }
        Ok(Self(counts))
    }

    pub fn language(&self) -> Option<Language> {
        Language::guess(|word| self.0.get(word).copied().unwrap_or(0), self.tokens())
    }

    pub fn tokens(&self) -> usize {
        self.0.values().sum()
    }
}

//! The pairs of target words that a system has seen side by side.
//!
//! They tell which forms of a term's words agree: Russian "диалоговом окне" ("dialog box", both words in one
//! case) has been seen, and "диалоговом окна" (in two cases) has not.

use std::path::Path;

use super::gather::GatheredEntries;
use super::system::System;
use super::table::Entry;
use crate::error::Result;
use crate::io::Codec;
use crate::ngrams::{BigramSet, LanguageModel};
use crate::text::byte_tokens;

/// The target bigrams of a system's language models and of some of its entries.
pub struct WordPairs {
    sets: Vec<BigramSet>,
    codec: Codec,
}

impl WordPairs {
    /// Collects the bigrams of the language models, and those in the targets of `gathered.whole_lines`. These
    /// are the table's best lines for the phrases of the text. The survey keeps them only if a term table may
    /// need them.
    pub fn of(system: &System, gathered: &GatheredEntries) -> Result<Self> {
        let mut in_entries = Vec::new();
        for line in gathered.whole_lines.values().flatten() {
            // The path and the line number are dummies, which only an error message would show.
            let words = byte_tokens(Entry::parse(Path::new(""), 0, &line.bytes)?.target);
            in_entries.extend(words.clone().zip(words.skip(1)));
        }

        let mut sets = vec![BigramSet::of(in_entries.into_iter())];
        // The survey has already reported any file that cannot be read, or the user has listed its words.
        for feature in system.language_models.iter().filter(|feature| feature.path.is_file()) {
            if let Some(model) = LanguageModel::open_if_known(&feature.path)? {
                sets.push(model.bigram_set()?);
            }
        }
        Ok(Self { sets, codec: system.syntax.codec })
    }

    /// Whether `second` was seen right after `first`. Both must be spelled exactly as the system writes them.
    pub fn has(&self, first: &str, second: &str) -> bool {
        let Some((first, second)) = self.codec.encode(first).zip(self.codec.encode(second)) else {
            return false;
        };
        self.sets.iter().any(|set| set.has(&first, &second))
    }
}

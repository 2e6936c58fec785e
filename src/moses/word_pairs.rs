//! The pairs of target words that a system has seen side by side.
//!
//! They tell which forms of a term's words agree: Russian "диалоговом окне" ("dialog box", both words in one
//! case) has been seen, and "диалоговом окна" (in two cases) has not.

use std::path::Path;

use foldhash::HashSet;

use super::gather::GatheredEntries;
use super::system::System;
use super::table::Entry;
use crate::error::Result;
use crate::ngrams::{TargetWords, arpa};
use crate::text::byte_tokens;

/// This limit bounds the memory for a very large language model.
const MAX_PAIRS: usize = 20_000_000;

/// A set of target bigrams, stored as hashes ([`TargetWords::pair_key`]).
pub struct WordPairs(HashSet<u64>);

impl WordPairs {
    /// Collects the bigrams of the targets of the table's lines that the survey kept for the term table, and
    /// of the language models that are ARPA text.
    pub fn of(system: &System, gathered: &GatheredEntries) -> Result<Self> {
        let mut pairs = HashSet::default();
        let mut add = |first: &[u8], second: &[u8]| {
            if pairs.len() < MAX_PAIRS {
                let codec = system.syntax.codec;
                pairs.insert(TargetWords::pair_key(&codec.decode(first), &codec.decode(second)));
            }
        };
        for line in gathered.whole_lines.values().flatten() {
            let words = byte_tokens(Entry::parse(Path::new(""), 0, &line.bytes)?.target);
            for (first, second) in words.clone().zip(words.skip(1)) {
                add(first, second);
            }
        }
        for path in &system.language_models {
            if path.is_file() && arpa::is_arpa(path)? {
                arpa::read(path, 2, |ngram| {
                    if let [first, second] = ngram.words {
                        add(first, second);
                    }
                })?;
            }
        }
        Ok(Self(pairs))
    }

    pub fn has(&self, first: &str, second: &str) -> bool {
        self.0.contains(&TargetWords::pair_key(first, second))
    }
}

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

/// This limit bounds the memory for a very large language model. Pairs that are read after it is reached are
/// dropped.
const MAX_PAIRS: usize = 20_000_000;

/// A set of target bigrams, stored as hashes ([`TargetWords::pair_key`]).
pub struct WordPairs(HashSet<u64>);

impl WordPairs {
    /// Collects the bigrams of those language models that are ARPA text and, before them, those in the
    /// targets of `gathered.whole_lines`. These are the table's best lines for the phrases of the text. The
    /// survey keeps them only if a term table may need them.
    pub fn of(system: &System, gathered: &GatheredEntries) -> Result<Self> {
        let mut pairs = HashSet::default();
        let mut add = |first: &[u8], second: &[u8]| {
            if pairs.len() < MAX_PAIRS {
                let codec = system.syntax.codec;
                pairs.insert(TargetWords::pair_key(&codec.decode(first), &codec.decode(second)));
            }
        };
        for line in gathered.whole_lines.values().flatten() {
            // The path and the line number are dummies, which only an error message would show.
            let words = byte_tokens(Entry::parse(Path::new(""), 0, &line.bytes)?.target);
            for (first, second) in words.clone().zip(words.skip(1)) {
                add(first, second);
            }
        }
        for path in &system.language_models {
            if path.is_file() && arpa::is_arpa(path)? {
                // This reads the n-grams up to the order 2.
                arpa::read(path, 2, |ngram| {
                    if let [first, second] = ngram.words {
                        add(first, second);
                    }
                })?;
            }
        }
        Ok(Self(pairs))
    }

    /// Whether `second` was seen right after `first`. Both must be spelled exactly as the system writes them.
    /// A clash of hashes can, rarely, give a false yes.
    pub fn has(&self, first: &str, second: &str) -> bool {
        self.0.contains(&TargetWords::pair_key(first, second))
    }
}

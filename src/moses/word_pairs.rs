//! The pairs of target words that a system has seen side by side.
//!
//! They tell which forms of a term's words agree: "диалоговом окне" has been seen, and
//! "диалоговом окна" has not.

use std::path::Path;

use foldhash::HashSet;

use super::gather::Gathered;
use super::system::System;
use super::table::Entry;
use crate::error::Result;
use crate::ngrams::{TargetWords, arpa};
use crate::text::byte_tokens;

/// Bounds the memory for a very large language model.
const MOST_PAIRS: usize = 20_000_000;

pub struct WordPairs(HashSet<u64>);

impl WordPairs {
    /// From the language models that are ARPA text, and from the table's lines that were kept whole.
    pub fn of(system: &System, gathered: &Gathered) -> Result<Self> {
        let mut pairs = HashSet::default();
        let mut add = |first: &[u8], second: &[u8]| {
            if pairs.len() < MOST_PAIRS {
                let codec = system.syntax.codec;
                pairs.insert(TargetWords::pair_key(&codec.decode(first), &codec.decode(second)));
            }
        };
        for line in gathered.whole_lines.values().flatten() {
            let words = byte_tokens(Entry::parse(Path::new(""), 0, &line.bytes)?.target);
            words.clone().zip(words.skip(1)).for_each(|(first, second)| add(first, second));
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

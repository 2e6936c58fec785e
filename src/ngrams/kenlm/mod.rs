//! Reads KenLM's binary language models, in all the layouts that `build_binary` writes.
//!
//! The file has a header (`header.rs`), a vocabulary of hashes (`vocabulary.rs`), the n-grams, and last the
//! words themselves, each ending in a NUL. The n-grams are in hash tables (`probing.rs`) or in a trie
//! (`trie.rs`), and `ngram.rs` scores a word with either. The layout is that of KenLM's source code, by
//! Kenneth Heafield.
//!
//! The file is mapped into memory, so a large model costs only the pages that are touched. It has no
//! checksums. Opening checks that its parts fit together, and damage within a part can only change scores.

mod hash_table;
mod header;
mod ngram;
mod pair_search;
mod probing;
mod trie;
mod vocabulary;

use std::fs::File;
use std::path::Path;

use bstr::ByteSlice;
use bytes::Bytes;

pub use self::header::MAGIC;
use self::header::{CUT_SHORT, Cursor, DAMAGED, Fault, Header, Structure};
pub use self::ngram::{Context, Scored, WordId};
use self::ngram::{Search, advance};
use self::probing::Probing;
use self::trie::Trie;
use self::vocabulary::Vocabulary;
use super::arpa::Ngram;
use crate::error::{Error, Result};
use crate::sort;
use crate::store::map_file;

/// The list of words starts with these bytes.
const FIRST_WORD: &[u8] = b"<unk>\0";

/// A binary model that is open.
pub struct BinaryModel {
    vocabulary: Vocabulary,
    ngrams: Ngrams,
    /// The words in the order of their ids, each ending in a NUL. It is empty if `build_binary` was told to
    /// leave them out.
    words: Bytes,
}

enum Ngrams {
    Probing(Probing),
    Trie(Trie),
}

impl BinaryModel {
    /// Opens a file that starts with [`MAGIC`].
    pub fn open(path: &Path) -> Result<Self> {
        let map = File::open(path).and_then(|file| map_file(path, &file)).map_err(Error::io(path))?;
        Self::read(Bytes::from_owner(map)).map_err(|fault| {
            let help = "copy it again, make it again with build_binary, or name the ARPA file in the ini";
            Error::in_file(path, format!("the KenLM binary {fault}"), help)
        })
    }

    fn read(file: Bytes) -> std::result::Result<Self, Fault> {
        let mut cursor = Cursor::new(file);
        let header = Header::read(&mut cursor)?;
        let vocabulary = Vocabulary::read(&mut cursor, &header)?;
        let ngrams = match header.structure {
            Structure::Probing { has_rest_costs } => {
                Ngrams::Probing(Probing::read(&mut cursor, &header, has_rest_costs)?)
            }
            Structure::Trie { is_quantised, has_compressed_pointers } => {
                let trie = Trie::read(&mut cursor, &header, is_quantised, has_compressed_pointers)?;
                if !trie.is_consistent(vocabulary.size) {
                    return Err(DAMAGED);
                }
                Ngrams::Trie(trie)
            }
        };

        let words = if header.has_words { cursor.rest() } else { Bytes::new() };
        if header.has_words {
            let word_count = memchr::memchr_iter(0, &words).count();
            if word_count < vocabulary.size as usize {
                return Err(CUT_SHORT);
            }
            if word_count > vocabulary.size as usize || !words.starts_with(FIRST_WORD) {
                return Err(DAMAGED);
            }
        }
        Ok(Self { vocabulary, ngrams, words })
    }

    /// Whether the file lists its words. If not, it can score words, but [`Self::list`] visits nothing.
    pub fn has_words(&self) -> bool {
        !self.words.is_empty()
    }

    /// The id of a word, or that of `<unk>` if the model lacks it.
    #[inline]
    pub fn id(&self, word: &[u8]) -> WordId {
        self.vocabulary.id(word)
    }

    /// Scores a word, given by its [`Self::id`], and moves the `context` past it.
    #[inline]
    pub fn advance(&self, context: &mut Context, word: WordId) -> Scored {
        match &self.ngrams {
            Ngrams::Probing(probing) => advance(probing, context, word),
            Ngrams::Trie(trie) => advance(trie, context, word),
        }
    }

    /// Whether the model has this bigram itself, and need not back off for it.
    pub fn has_bigram(&self, first: &[u8], second: &[u8]) -> bool {
        fn is_found(search: &impl Search, first: WordId, second: WordId) -> bool {
            search.unigram(second).longer.and_then(|node| search.extend(node, 1, first)).is_some()
        }
        let [first, second] = [first, second].map(|word| self.id(word));
        let are_known = first != 0 && second != 0;
        are_known
            && match &self.ngrams {
                Ngrams::Probing(probing) => is_found(probing, first, second),
                Ngrams::Trie(trie) => is_found(trie, first, second),
            }
    }

    /// Visits all unigrams and then, if `has_bigrams`, the bigrams, without their back-off weights. A probing
    /// model misses some bigrams of two rare words.
    pub(super) fn list(&self, has_bigrams: bool, visit: &mut dyn FnMut(Ngram<'_>)) {
        if !self.has_words() {
            return;
        }
        let words: Vec<&[u8]> = self.words.split_str("\0").take(self.vocabulary.size as usize).collect();
        for (id, word) in (0..).zip(&words) {
            let [log10_probability, log10_backoff] = self.unigram(id);
            visit(Ngram { words: &[word], log10_probability, log10_backoff });
        }
        if !has_bigrams {
            return;
        }

        let mut visit_bigram = |first: WordId, second: WordId, log10_probability: f32| {
            let words = &[words[first as usize], words[second as usize]];
            visit(Ngram { words, log10_probability, log10_backoff: 0.0 });
        };
        match &self.ngrams {
            Ngrams::Probing(probing) => {
                let mut ranked: Vec<WordId> = (0..self.vocabulary.size).collect();
                sort::best_first(&mut ranked, |&word| self.unigram(word)[0]);
                probing.for_each_bigram(&ranked, &mut visit_bigram);
            }
            Ngrams::Trie(trie) => trie.for_each_bigram(self.vocabulary.size, &mut visit_bigram),
        }
    }

    /// A word's log₁₀ probability and back-off weight.
    fn unigram(&self, word: WordId) -> [f32; 2] {
        fn values_in(search: &impl Search, word: WordId) -> [f32; 2] {
            let found = search.unigram(word);
            [found.log10_probability, found.log10_backoff]
        }
        match &self.ngrams {
            Ngrams::Probing(probing) => values_in(probing, word),
            Ngrams::Trie(trie) => values_in(trie, word),
        }
    }
}

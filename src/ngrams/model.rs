//! One interface to a language model, whether its file is ARPA text or a KenLM binary.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use foldhash::HashSet;

use super::arpa::{self, Ngram};
use super::automaton::Automaton;
use super::kenlm::{self, BinaryModel};
use super::scorer::PhraseScorer;
use crate::error::{Error, Result};
use crate::io::Input;

/// An ARPA file has its `\data\` line within this many bytes.
const HEADER_BYTES: usize = 4096;
/// A [`BigramSet`] holds at most this many bigrams of an ARPA file, which bounds its memory.
const MAX_SET_SIZE: usize = 20_000_000;

/// A language model whose format is known. Words are bytes, spelled as the system spells them.
pub enum LanguageModel {
    /// The file is streamed for each question, so its size does not matter.
    Arpa(PathBuf),
    Binary(Arc<BinaryModel>),
}

impl LanguageModel {
    /// Returns `None` for a file of another format, such as the binaries of SRILM and IRSTLM. Fails for a
    /// KenLM binary that is damaged, compressed, or of an unknown version.
    pub fn open_if_known(path: &Path) -> Result<Option<Self>> {
        let mut input = Input::open(path)?;
        let start = input.peek(HEADER_BYTES)?;
        if !start.starts_with(kenlm::MAGIC) {
            return Ok(start.contains_str("\\data\\").then(|| Self::Arpa(path.to_owned())));
        }
        if input.is_compressed() {
            return Err(Error::in_file(
                path,
                "the KenLM binary is compressed",
                "unpack it; Moses needs that too",
            ));
        }
        Ok(Some(Self::Binary(Arc::new(BinaryModel::open(path)?))))
    }

    /// Like [`Self::open_if_known`], but a file of another format is an error.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_if_known(path)?.ok_or_else(|| {
            let help = "name an ARPA file in the ini, or a binary that KenLM's build_binary made from one";
            Error::in_file(path, "the language model is neither ARPA text nor a KenLM binary", help)
        })
    }

    /// Whether the model can name its words. A binary that was built without them cannot.
    pub fn has_words(&self) -> bool {
        match self {
            Self::Arpa(_) => true,
            Self::Binary(model) => model.has_words(),
        }
    }

    /// Visits all unigrams and then, if `has_bigrams`, the bigrams.
    pub fn list(&self, has_bigrams: bool, visit: &mut (dyn FnMut(Ngram<'_>) + Send)) -> Result<()> {
        match self {
            Self::Arpa(path) => arpa::read(path, if has_bigrams { 2 } else { 1 }, visit),
            Self::Binary(model) => {
                model.list(has_bigrams, visit);
                Ok(())
            }
        }
    }

    /// Prepares to tell of any two words whether they are a bigram of the model.
    pub fn bigram_set(&self) -> Result<BigramSet> {
        if let Self::Binary(model) = self {
            return Ok(BigramSet::Binary(Arc::clone(model)));
        }
        let mut keys = HashSet::default();
        self.list(true, &mut |ngram| {
            if let [first, second] = ngram.words
                && keys.len() < MAX_SET_SIZE
            {
                keys.insert(key_of(first, second));
            }
        })?;
        Ok(BigramSet::Hashed(keys))
    }

    /// Prepares to score phrases of these `words`, which the scorer knows by their indices.
    pub fn scorer(&self, words: &[&str]) -> Result<PhraseScorer> {
        Ok(match self {
            Self::Arpa(path) => PhraseScorer::Automaton(Automaton::load(path, words)?),
            Self::Binary(model) => PhraseScorer::of_binary(Arc::clone(model), words),
        })
    }
}

/// The bigrams of a language model.
pub enum BigramSet {
    Hashed(HashSet<u64>),
    Binary(Arc<BinaryModel>),
}

impl BigramSet {
    /// Makes a set of bigrams that come from elsewhere.
    pub fn of<'a>(bigrams: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> Self {
        Self::Hashed(bigrams.map(|(first, second)| key_of(first, second)).collect())
    }

    /// Whether `second` was seen right after `first`. A clash of hashes can, rarely, give a false yes.
    pub fn has(&self, first: &[u8], second: &[u8]) -> bool {
        match self {
            Self::Hashed(keys) => keys.contains(&key_of(first, second)),
            Self::Binary(model) => model.has_bigram(first, second),
        }
    }
}

fn key_of(first: &[u8], second: &[u8]) -> u64 {
    u64::from(crc32fast::hash(first)) << 32 | u64::from(crc32fast::hash(second))
}

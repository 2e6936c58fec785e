//! Words as numbers, and a way to ask whether the input holds a phrase.

use arrayvec::ArrayVec;
use foldhash::HashMap;
use rayon::prelude::*;

use super::input::Syntax;
use super::table::is_label;
use crate::text::tokens;

pub type WordId = u32;
const SENTENCE_END: WordId = WordId::MAX;
/// Phrases are told apart by this many words, or a line that repeats itself would sort slowly.
const DEPTH: usize = 24;

#[derive(Clone, Default)]
pub struct Spellings {
    words: Vec<Box<str>>,
    ids: HashMap<Box<[u8]>, WordId>,
}

impl Spellings {
    pub fn add(&mut self, word: &str) -> WordId {
        self.find(word.as_bytes()).unwrap_or_else(|| {
            self.words.push(word.into());
            *self.ids.entry(word.as_bytes().into()).or_insert(self.words.len() as WordId - 1)
        })
    }

    pub fn find(&self, word: &[u8]) -> Option<WordId> {
        self.ids.get(word).copied()
    }

    pub fn get(&self, id: WordId) -> &str {
        &self.words[id as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(AsRef::as_ref)
    }
}

/// The input, with a suffix array over it.
pub struct Corpus {
    pub spellings: Spellings,
    words: Vec<WordId>,
    starts: Vec<usize>,
    suffixes: Vec<usize>,
}

impl Corpus {
    pub fn new(lines: &[impl AsRef<str>], syntax: &Syntax) -> Self {
        let (mut spellings, mut words, mut starts) = (Spellings::default(), Vec::new(), vec![0]);
        for line in lines {
            words.extend(
                syntax
                    .all_words(line.as_ref())
                    .into_iter()
                    .map(|word| spellings.add(word))
                    .chain([SENTENCE_END]),
            );
            starts.push(words.len());
        }
        let mut suffixes: Vec<usize> = (0..words.len()).collect();
        let suffix = |start: usize| {
            words[start..].iter().take(DEPTH).take_while(|&&word| word != SENTENCE_END).chain([&SENTENCE_END])
        };
        suffixes.par_sort_unstable_by(|&a, &b| suffix(a).cmp(suffix(b)));
        Self { spellings, words, starts, suffixes }
    }

    pub fn sentences(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn sentence(&self, line: usize) -> &[WordId] {
        &self.words[self.starts[line]..self.starts[line + 1] - 1]
    }

    /// Whether the input could use an entry with this source. A rule's gaps match anything.
    pub fn can_use(&self, source: &str, syntax: &Syntax) -> bool {
        let mut run = ArrayVec::<WordId, DEPTH>::new();
        for word in tokens(source) {
            if is_label(word.as_bytes()) {
                if !self.contains(&run.take()) {
                    return false;
                }
            } else if let Some(id) =
                self.spellings.find(syntax.factors(word, syntax.source_factors).as_bytes())
            {
                _ = run.try_push(id);
            } else {
                return false;
            }
        }
        self.contains(&run)
    }

    pub fn contains(&self, phrase: &[WordId]) -> bool {
        if phrase.len() < 2 {
            return true;
        }
        let phrase = &phrase[..phrase.len().min(DEPTH)];
        let first = self.suffixes.partition_point(|&start| &self.words[start..] < phrase);
        self.suffixes.get(first).is_some_and(|&start| self.words[start..].starts_with(phrase))
    }
}

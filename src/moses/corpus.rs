//! The input text as word ids, indexed so that we can ask whether it contains a phrase.
//!
//! The index is a suffix array: all positions of the text, sorted by the words that start there. The
//! filtering of tables and the embedded decoder use it to skip the entries whose source never occurs in the
//! input.

use arrayvec::ArrayVec;
use foldhash::HashMap;
use rayon::prelude::*;

use super::input::InputSyntax;
use super::table::is_label;
use crate::text::tokens;

/// A word's number in a [`WordIndex`].
pub type WordId = u32;
/// This id follows each sentence, so that no phrase matches across two.
const SENTENCE_END: WordId = WordId::MAX;
/// Phrases are compared by at most this many words. Otherwise a line that repeats itself would sort slowly.
const COMPARED_WORDS: usize = 24;

/// Gives each distinct word an id, in the order of their first appearance.
#[derive(Clone, Default)]
pub struct WordIndex {
    words: Vec<Box<str>>,
    /// The keys are bytes, so that a table's words can be looked up without decoding them.
    ids: HashMap<Box<[u8]>, WordId>,
}

impl WordIndex {
    /// Returns the word's id, which is the next free one if the word is new.
    pub fn add(&mut self, word: &str) -> WordId {
        if let Some(id) = self.find(word.as_bytes()) {
            return id;
        }
        let id = self.words.len() as WordId;
        self.words.push(word.into());
        self.ids.insert(word.as_bytes().into(), id);
        id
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

/// The input's sentences, with a suffix array over them.
pub struct Corpus {
    pub word_index: WordIndex,
    /// All sentences in a row, each followed by [`SENTENCE_END`].
    words: Vec<WordId>,
    /// Where each sentence starts in `words`, and finally the length of `words`.
    starts: Vec<usize>,
    /// Every position in `words`, sorted by the ids that start there, up to the sentence's end or to
    /// [`COMPARED_WORDS`] of them.
    suffixes: Vec<usize>,
}

impl Corpus {
    /// Indexes the words that Moses looks up: without markup, and with only the factors that the table uses.
    pub fn new(lines: &[impl AsRef<str>], syntax: &InputSyntax) -> Self {
        let mut word_index = WordIndex::default();
        let mut words = Vec::new();
        let mut starts = vec![0];
        for line in lines {
            for word in syntax.all_words(line.as_ref()) {
                words.push(word_index.add(word));
            }
            words.push(SENTENCE_END);
            starts.push(words.len());
        }
        Self { word_index, suffixes: suffix_array(&words), words, starts }
    }

    /// The number of sentences.
    pub fn sentences(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn sentence(&self, line: usize) -> &[WordId] {
        &self.words[self.starts[line]..self.starts[line + 1] - 1]
    }

    /// Whether the input could use an entry with this source. It may say yes wrongly, but never no. In a
    /// hierarchical rule, a non-terminal such as `[X][X]` matches anything, so each run of words between
    /// non-terminals is looked up by itself, in any sentence. Of a long run, the words after the first
    /// [`COMPARED_WORDS`] need only occur somewhere.
    pub fn can_use(&self, source: &str, syntax: &InputSyntax) -> bool {
        let mut run = ArrayVec::<WordId, COMPARED_WORDS>::new();
        for token in tokens(source) {
            // A label is a token in square brackets: a non-terminal, or the rule's left-hand side.
            if is_label(token.as_bytes()) {
                if !self.contains(&run.take()) {
                    return false;
                }
                continue;
            }
            // The index has each token with only the factors that the table looks at.
            let word = syntax.factors(token, syntax.source_factors);
            let Some(id) = self.word_index.find(word.as_bytes()) else { return false };
            if !run.is_full() {
                run.push(id);
            }
        }
        self.contains(&run)
    }

    /// Whether one sentence contains the phrase, going by its first [`COMPARED_WORDS`] words. An empty phrase
    /// always counts as contained, and so does a single word, since its id came from the input.
    pub fn contains(&self, phrase: &[WordId]) -> bool {
        if phrase.len() < 2 {
            return true;
        }
        let phrase = &phrase[..phrase.len().min(COMPARED_WORDS)];
        let first = self.suffixes.partition_point(|&start| &self.words[start..] < phrase);
        self.suffixes.get(first).is_some_and(|&start| self.words[start..].starts_with(phrase))
    }
}

fn suffix_array(words: &[WordId]) -> Vec<usize> {
    let suffix = |start: usize| {
        let compared = words[start..].iter().take(COMPARED_WORDS);
        compared.take_while(|&&word| word != SENTENCE_END).chain([&SENTENCE_END])
    };
    let mut suffixes: Vec<usize> = (0..words.len()).collect();
    suffixes.par_sort_unstable_by(|&a, &b| suffix(a).cmp(suffix(b)));
    suffixes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_run_of_words_in_a_source_must_occur_within_one_sentence() {
        let syntax = InputSyntax::default();
        let corpus = Corpus::new(&["a b c", "d a"], &syntax);
        for source in ["c", "b c", "d a", "a b [X][X] d [X]"] {
            assert!(corpus.can_use(source, &syntax), "{source}");
        }
        for source in ["e", "c d", "b a", "a c [X][X] d [X]"] {
            assert!(!corpus.can_use(source, &syntax), "{source}");
        }
    }
}

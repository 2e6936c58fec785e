//! A back-off language model in memory, which can be built up and written as an ARPA file.
//!
//! Each n-gram has a number within its order. It knows its *context*, the n-gram without its last word, and
//! its *suffix*, the n-gram without its first word. Both are always in the model. Estimating and mixing then
//! need only follow these links.

use std::io::{self, Write};

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::target_words::MIN_LOG10_PROBABILITY;
use crate::parallel;

/// The numbers of `<unk>`, `<s>` and `</s>`, with which every vocabulary starts.
pub const UNKNOWN: u32 = 0;
pub const START: u32 = 1;
pub const END: u32 = 2;
/// A parallel task formats this many n-grams.
const NGRAMS_PER_TASK: usize = 4096;
/// The lines of this many n-grams are in memory at once.
const NGRAMS_PER_BATCH: usize = 64 * NGRAMS_PER_TASK;

/// An n-gram's place in a [`NgramTree`]. The context and the suffix of a unigram are 0, the empty n-gram.
#[derive(Clone, Copy)]
pub struct Node {
    pub context: u32,
    pub suffix: u32,
    pub word: u32,
}

/// An n-gram's probability and back-off weight, not as logarithms.
#[derive(Clone, Copy)]
pub struct Weights {
    pub probability: f32,
    pub backoff: f32,
}

/// A set of n-grams. *Level* 0 holds the unigrams, whose numbers are those of their words.
#[derive(Clone)]
pub struct NgramTree {
    words: IndexSet<Box<[u8]>, RandomState>,
    pub levels: Vec<Vec<Node>>,
    /// For each level, the numbers of its n-grams by their context and last word. It is empty for unigrams.
    numbers: Vec<HashMap<(u32, u32), u32>>,
}

impl NgramTree {
    pub fn new() -> Self {
        let mut tree =
            Self { words: IndexSet::default(), levels: vec![Vec::new()], numbers: vec![HashMap::default()] };
        for word in ["<unk>", "<s>", "</s>"] {
            tree.add_word(word.as_bytes());
        }
        tree
    }

    /// Returns a word's number, and adds the word if it is new.
    pub fn add_word(&mut self, word: &[u8]) -> u32 {
        if let Some(number) = self.words.get_index_of(word) {
            return number as u32;
        }
        let number = self.words.insert_full(word.into()).0 as u32;
        self.levels[0].push(Node { context: 0, suffix: 0, word: number });
        number
    }

    /// Returns the number on `level` of the n-gram that is made of a `context` on the level below and a
    /// `word`. If it is new, it is added with all its suffixes.
    pub fn add(&mut self, level: usize, context: u32, word: u32) -> u32 {
        if level == 0 {
            return word;
        }
        if level == self.levels.len() {
            self.levels.push(Vec::new());
            self.numbers.push(HashMap::default());
        }
        if let Some(&number) = self.numbers[level].get(&(context, word)) {
            return number;
        }
        let suffix = self.add(level - 1, self.levels[level - 1][context as usize].suffix, word);
        let number = self.levels[level].len() as u32;
        self.levels[level].push(Node { context, suffix, word });
        self.numbers[level].insert((context, word), number);
        number
    }

    /// Appends an n-gram's words, with spaces between them.
    fn push_words(&self, level: usize, number: u32, line: &mut Vec<u8>) {
        let node = self.levels[level][number as usize];
        if level > 0 {
            self.push_words(level - 1, node.context, line);
            line.push(b' ');
        }
        line.extend_from_slice(&self.words[node.word as usize]);
    }
}

/// A language model.
pub struct BackoffModel {
    pub(super) tree: NgramTree,
    /// The weights of each n-gram of the tree, by its level and number.
    pub(super) weights: Vec<Vec<Weights>>,
}

impl BackoffModel {
    pub fn order(&self) -> usize {
        self.weights.len()
    }

    pub fn write_arpa(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "\\data\\")?;
        for (order, weights) in (1..).zip(&self.weights) {
            writeln!(out, "ngram {order}={}", weights.len())?;
        }
        for (level, weights) in self.weights.iter().enumerate() {
            writeln!(out, "\n\\{}-grams:", level + 1)?;
            for start in (0..weights.len()).step_by(NGRAMS_PER_BATCH) {
                let tasks = (start..weights.len().min(start + NGRAMS_PER_BATCH)).step_by(NGRAMS_PER_TASK);
                for lines in parallel::map(tasks, |first| self.format_lines(level, first)) {
                    out.write_all(&lines)?;
                }
            }
        }
        writeln!(out, "\n\\end\\")
    }

    /// Formats a task's n-grams, starting with the number `first`.
    fn format_lines(&self, level: usize, first: usize) -> Vec<u8> {
        let mut lines = Vec::new();
        for (number, weights) in self.weights[level].iter().enumerate().skip(first).take(NGRAMS_PER_TASK) {
            push_log10(weights.probability.min(1.0), &mut lines);
            lines.push(b'\t');
            self.tree.push_words(level, number as u32, &mut lines);
            if weights.backoff != 1.0 {
                lines.push(b'\t');
                push_log10(weights.backoff, &mut lines);
            }
            lines.push(b'\n');
        }
        lines
    }
}

/// Appends a number's logarithm with five decimals. Formatting it as a float would take longer than all the
/// rest of estimating a model.
fn push_log10(value: f32, line: &mut Vec<u8>) {
    const DECIMALS: u32 = 5;
    const SCALE: u32 = 10_u32.pow(DECIMALS);
    let logarithm = value.log10().max(MIN_LOG10_PROBABILITY);
    let scaled = (f64::from(logarithm.abs()) * f64::from(SCALE) + 0.5) as u32;
    if logarithm < 0.0 && scaled > 0 {
        line.push(b'-');
    }
    for place in (0..=scaled.max(SCALE).ilog10()).rev() {
        line.push(b'0' + (scaled / 10_u32.pow(place) % 10) as u8);
        if place == DECIMALS {
            line.push(b'.');
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logarithms_have_five_decimals() {
        let formatted = [1.0, 0.5, 1e-12, 0.0, 20.0].map(|value| {
            let mut line = Vec::new();
            push_log10(value, &mut line);
            String::from_utf8(line).unwrap()
        });
        assert_eq!(formatted, ["0.00000", "-0.30103", "-12.00000", "-99.00000", "1.30103"]);
    }
}

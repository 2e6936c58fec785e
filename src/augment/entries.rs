//! A lexicon's options as lines of Moses' tables.

use foldhash::HashSet;

use crate::error::Result;
use crate::io::{Blocks, Input};
use crate::lexicon::{Candidate, Lexicon};
use crate::moses::escape::{Escaping, unescape};
use crate::moses::shape::{Column, Shape};
use crate::moses::system::Reordering;
use crate::moses::table::{Entry, Order};
use crate::progress::Progress;

pub struct Entries<'a> {
    words: Vec<Word<'a>>,
}

struct Word<'a> {
    token: &'a str,
    /// Each with its escaped target.
    options: Vec<(String, &'a Candidate)>,
}

impl<'a> Entries<'a> {
    pub fn new(tokens: &[&'a str], lexicon: &'a Lexicon, escaping: Escaping) -> Self {
        let word = |&token: &&'a str| {
            let candidates = lexicon
                .entries
                .get(&*unescape(token))?
                .iter()
                .filter(|candidate| candidate.probability > 0.0);
            let target = |candidate: &Candidate| {
                if candidate.is_copy() { token.to_owned() } else { escaping.escape(&candidate.target) }
            };
            let options: Vec<_> = candidates.map(|candidate| (target(candidate), candidate)).collect();
            // Moses would take "[x]" for a rule's label.
            let is_label = token.starts_with('[') && token.ends_with(']');
            (!is_label).then_some(Word { token, options })
        };
        Self { words: tokens.iter().filter_map(word).collect() }
    }

    pub fn most_options(&self) -> usize {
        self.words.iter().map(|word| word.options.len()).max().unwrap_or(0)
    }

    /// Sorted. Under a negative weight a column would favour the worst option, so there all of a
    /// word's options get the best one's score.
    pub fn table_lines(&self, shape: &Shape, weights: Option<&[f32]>) -> Vec<String> {
        let mut lines = Vec::new();
        // Moses copies a word without entries by itself.
        let translated =
            self.words.iter().filter(|word| word.options.iter().any(|(_, option)| !option.is_copy()));
        for Word { token, options } in translated {
            for (target, candidate) in options {
                let score = |(at, column): (usize, &Column)| {
                    let scored = if weights.is_some_and(|weights| weights[at] < 0.0) {
                        options[0].1
                    } else {
                        candidate
                    };
                    match *column {
                        Column::Inverse => scored.inverse,
                        Column::Direct => scored.probability,
                        Column::Constant(constant) => constant,
                    }
                };
                lines.push(shape.line(token, target, shape.columns.iter().enumerate().map(score)));
            }
        }
        lines.sort_unstable();
        lines
    }

    /// Sorted lines for the pairs that the reordering table lacks, and whether that is sorted.
    /// Words left alone get one too: without it, Moses moves them about at no cost.
    pub fn reordering_lines(
        &self,
        reordering: &Reordering,
        progress: &dyn Progress,
    ) -> Result<(Vec<String>, bool)> {
        let pairs = self
            .words
            .iter()
            .flat_map(|word| word.options.iter().map(|(target, _)| reordering.key(word.token, target)));
        let mut keys: HashSet<String> = pairs.collect();
        let mut order = Order::default();
        let path = &reordering.path;
        Blocks::new(Input::open(path)?).for_each(progress, |block| {
            for (number, line) in block.text_lines(path)? {
                let (key, scores) = line.split_at(line.rfind('|').map_or(0, |bar| bar + 1));
                let scores =
                    Entry { source: b"", target: b"", scores: scores.trim_ascii().as_bytes(), rest: None };
                scores.check_score_count(path, number, reordering.scores)?;
                order.see(line.as_bytes());
                keys.remove(key);
            }
            Ok(())
        })?;
        let scores = reordering.scores_of_new_pair();
        let mut lines: Vec<String> = keys.into_iter().map(|key| format!("{key} {scores}")).collect();
        lines.sort_unstable();
        Ok((lines, order.is_sorted()))
    }
}

//! How two words' translations are joined: in which order, and with what between them.

use std::ops::Range;

use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::slots::{Seen, WHOLE, last_word, number, shape, share_out, slot};
use crate::learn::lists::mix;
use crate::learn::sparse::{Rows, add, classify, feature};
use crate::lexicon::entries::AlignedPair;
use crate::linalg::softmax;
use crate::ngrams::TargetWords;
use crate::store::{Json, stored};
use crate::text::{ending, fold, tokens};

const WIDTH: usize = 24;
const MOST_BETWEEN: usize = 2;
const PER_SOURCE: usize = 3;
/// A target word this frequent is a kind of its own.
const OWN_KIND: usize = 200;
const ENDINGS: [usize; 4] = [WHOLE, 2, 3, 4];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Template {
    pub is_swapped: bool,
    pub between: String,
}

pub struct Templates {
    classes: Json<Vec<Template>>,
    rows: Rows,
}

stored!(Templates { classes, rows }, |templates| templates.classes.len() < WIDTH
    && templates.rows.has_width(WIDTH));

/// A word with one of its translations, ready to be paired with many others.
pub struct Role {
    /// What it says for each template as the first word, and as the second.
    scores: [[f32; WIDTH]; 2],
    kinds: [u64; 2],
}

impl Templates {
    pub fn learn<'a>(
        sources: impl Iterator<Item = &'a [AlignedPair]>,
        targets: &TargetWords,
        random: &mut ChaCha8Rng,
    ) -> Self {
        let of_source = |same: &[AlignedPair]| {
            share_out(same.iter().filter_map(|sighting| example(sighting, targets)).collect(), PER_SOURCE)
        };
        let (classes, examples) = number(sources.flat_map(of_source).collect(), WIDTH);
        Self { classes: Json(classes), rows: classify::<WIDTH>(&examples, random) }
    }

    pub fn classes(&self) -> &[Template] {
        &self.classes
    }

    pub fn role(&self, source: &str, core: &str, targets: &TargetWords) -> Role {
        Role {
            scores: [0, 1].map(|side| self.rows.sum(&slot(side, source, &ENDINGS, core))),
            kinds: kinds(source, core, targets),
        }
    }

    /// By the classes' numbers.
    pub fn probabilities(&self, first: &Role, second: &Role) -> [f32; WIDTH] {
        let mut scores = self.rows.sum(&joint(first.kinds, second.kinds));
        add(&mut scores, &first.scores[0], 1.0);
        add(&mut scores, &second.scores[1], 1.0);
        softmax(&mut scores);
        scores
    }
}

/// Rough classes of the source word and of its translation's last.
fn kinds(source: &str, core: &str, targets: &TargetWords) -> [u64; 2] {
    let last = last_word(core);
    let of_target = match shape(last) {
        _ if targets.words().exact(last).is_some_and(|row| row < OWN_KIND) => feature(0, last),
        "a" => feature(1, ending(last, 2)),
        other => feature(2, other),
    };
    [feature(feature(3, shape(source)), ending(&fold(source), 2)), of_target]
}

/// The first is on in every example.
fn joint(first: [u64; 2], second: [u64; 2]) -> [u64; 3] {
    [0, mix(first[0], second[0]), mix(first[1], second[1])]
}

fn example(
    AlignedPair { source, target, links, probability, .. }: &AlignedPair,
    targets: &TargetWords,
) -> Option<Seen<Template>> {
    let sources: [&str; 2] = source.split_once(' ')?.into();
    let words: Vec<&str> = tokens(target).collect();
    let [first, second] =
        links.map(|bits| bits.trailing_zeros() as usize..(u16::BITS - bits.leading_zeros()) as usize);
    let is_swapped = second.start < first.start;
    let (left, right) = if is_swapped { (&second, &first) } else { (&first, &second) };
    let is_tidy =
        !links.contains(&0) && left.start == 0 && left.end <= right.start && right.end == words.len();
    if !is_tidy || !words.iter().all(|word| word.contains(char::is_alphanumeric)) {
        return None;
    }
    let core = |span: &Range<usize>| {
        let mut content = span.clone().filter(|&at| !targets.is_function_word(words[at]));
        content.next().map(|first| first..content.next_back().unwrap_or(first) + 1)
    };
    let between = &words[core(left)?.end..core(right)?.start];
    let is_writable =
        between.len() <= MOST_BETWEEN && between.iter().all(|word| targets.is_function_word(word));
    let cores = [words[core(&first)?].join(" "), words[core(&second)?].join(" ")];
    let [of_first, of_second] = [0, 1].map(|side| kinds(sources[side], &cores[side], targets));
    let slots = [0, 1].into_iter().flat_map(|side| slot(side as u64, sources[side], &ENDINGS, &cores[side]));
    let class = is_writable.then(|| Template { is_swapped, between: between.join(" ") });
    Some((slots.chain(joint(of_first, of_second)).collect(), class, *probability))
}

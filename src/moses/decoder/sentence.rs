//! One sentence's options, laid out for the search.

use arrayvec::ArrayVec;
use foldhash::HashMap;

use super::config::{Config, Kind};
use super::options::{Choice, Options};
use super::reordering::{COLUMNS, Scores, Span};
use crate::moses::corpus::WordId;

/// An option in its place.
pub struct Placed<'a> {
    pub choice: &'a Choice,
    pub span: Span,
    /// Each reordering score times its weight.
    pub reordering: Scores,
    /// Equal for options after which any continuation scores the same, language model aside.
    pub ending: u32,
}

pub struct Slot {
    pub span: Span,
    /// Indices into the sentence's options, the most promising first.
    pub options: std::ops::Range<usize>,
    /// The most that any of the options gets in each reordering column.
    pub best_reordering: Scores,
}

pub struct Sentence<'a> {
    pub config: &'a Config,
    pub options: &'a Options,
    pub words: &'a [WordId],
    pub placed: Vec<Placed<'a>>,
    /// For each position, the spans that start there and have options, shortest first.
    pub slots: Vec<Vec<Slot>>,
    /// The best estimate for each stretch of words, by its first and last position.
    future: Vec<Vec<f32>>,
}

impl<'a> Sentence<'a> {
    pub fn new(config: &'a Config, options: &'a Options, words: &'a [WordId]) -> Self {
        let mut sentence =
            Self { config, options, words, placed: Vec::new(), slots: Vec::new(), future: Vec::new() };
        let mut endings = HashMap::default();
        for first in 0..words.len() {
            let spans = (first..words.len()).take(config.max_phrase_length).map(|last| Span { first, last });
            let slots = spans.filter_map(|span| sentence.place(span, &mut endings)).collect();
            sentence.slots.push(slots);
        }
        sentence.estimate_future();
        sentence
    }

    pub fn future(&self, span: Span) -> f32 {
        self.future[span.first][span.last - span.first]
    }

    /// An option's reordering scores before weighting.
    pub fn reordering_scores(&self, choice: &Choice) -> Scores {
        choice
            .reordering
            .or(self.config.orientations.as_ref().map(|model| model.default_scores))
            .unwrap_or_default()
    }

    fn place(
        &mut self,
        span: Span,
        endings: &mut HashMap<(usize, usize, ArrayVec<u32, COLUMNS>), u32>,
    ) -> Option<Slot> {
        let start = self.placed.len();
        let weights = self.config.weights(Kind::Reordering);
        let mut best_reordering = [f32::NEG_INFINITY; _];
        for choice in self.options.of(&self.words[span.first..=span.last]) {
            let scores = self.reordering_scores(choice);
            let reordering: Scores =
                std::array::from_fn(|column| scores[column] * weights.get(column).unwrap_or(&0.0));
            best_reordering = std::array::from_fn(|column| reordering[column].max(best_reordering[column]));
            let key = match &self.config.orientations {
                Some(model) => (
                    span.first,
                    span.last,
                    model.forward_scores(&scores).iter().map(|score| score.to_bits()).collect(),
                ),
                None => (0, span.last, ArrayVec::new()),
            };
            let next = endings.len() as u32;
            self.placed.push(Placed {
                choice,
                span,
                reordering,
                ending: *endings.entry(key).or_insert(next),
            });
        }
        (self.placed.len() > start).then_some(Slot {
            span,
            options: start..self.placed.len(),
            best_reordering,
        })
    }

    /// The best way to cover a stretch starts with one of the phrases at its first word.
    fn estimate_future(&mut self) {
        self.future = vec![Vec::new(); self.words.len()];
        for first in (0..self.words.len()).rev() {
            let mut best = vec![f32::NEG_INFINITY; self.words.len() - first];
            for Slot { span, options, .. } in &self.slots[first] {
                let estimate = self.placed[options.clone()]
                    .iter()
                    .map(|placed| placed.choice.estimate)
                    .fold(f32::MIN, f32::max);
                let rests = [0.0].iter().chain(self.future.get(span.last + 1).into_iter().flatten());
                best[span.last - first..]
                    .iter_mut()
                    .zip(rests)
                    .for_each(|(best, rest)| *best = best.max(estimate + rest));
            }
            self.future[first] = best;
        }
    }
}

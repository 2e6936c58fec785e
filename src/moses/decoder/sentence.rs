//! Lays out one sentence for the search: the options of each of its spans, and the future cost table.
//!
//! The options of all spans stand in one list, so that a hypothesis can name its last option by an index.

use std::ops::Range;

use arrayvec::ArrayVec;
use foldhash::HashMap;

use super::config::{DecoderConfig, FeatureKind};
use super::options::{OptionTable, TranslationOption};
use super::reordering::{MAX_COLUMNS, ReorderingScores, Span, UsedColumns};
use crate::moses::corpus::WordId;
use crate::ngrams::SentenceScorer;

/// An option for a particular span of the sentence.
pub struct PlacedOption<'a> {
    pub option: &'a TranslationOption,
    pub span: Span,
    /// Each reordering score, which is a log-probability, times its weight, summed over the tables.
    pub reordering: ReorderingScores,
    /// An id of the option's [`ReorderingState`]. Within a sentence, equal states have equal ids.
    pub reordering_state: u32,
}

/// All that the distortion and the reordering scores of the next phrase depend on. Hypotheses can be
/// recombined only if their last options agree in it.
#[derive(PartialEq, Eq, Hash)]
struct ReorderingState {
    /// The span's start matters only to lexicalised reordering, and is 0 without that.
    first: usize,
    /// The span's last position.
    last: usize,
    /// The option's weighted reordering scores towards the next phrase, as bits because floats cannot be
    /// hashed.
    forward_score_bits: ArrayVec<u32, MAX_COLUMNS>,
}

/// A span of the sentence that has options.
pub struct SpanOptions {
    pub span: Span,
    /// The span's part of [`Sentence::placed`], with the most promising option first.
    pub options: Range<usize>,
    /// The highest weighted score that any of the options has in each reordering column. The search uses it
    /// as an upper bound, to skip hopeless options.
    pub best_reordering: ReorderingScores,
}

/// A sentence with all that the search needs to know of it.
pub struct Sentence<'a> {
    pub config: &'a DecoderConfig,
    pub options: &'a OptionTable,
    /// Each language model with its weight.
    pub language_models: Vec<(SentenceScorer<'a>, f32)>,
    pub words: &'a [WordId],
    /// The options of all spans.
    pub placed: Vec<PlacedOption<'a>>,
    /// For each position, the spans that start there and have options, shortest first.
    pub spans_by_start: Vec<Vec<SpanOptions>>,
    /// The future cost table: for each stretch of words, the highest sum of the estimates of options that
    /// cover it. Despite the name it holds scores, so higher is better. It is indexed by the stretch's first
    /// position, and then by its length less one.
    future: Vec<Vec<f32>>,
}

impl<'a> Sentence<'a> {
    pub fn new(config: &'a DecoderConfig, options: &'a OptionTable, words: &'a [WordId]) -> Self {
        let mut sentence = Self {
            config,
            options,
            language_models: options
                .language_models
                .iter()
                .map(|(model, weight)| (model.for_sentence(), *weight))
                .collect(),
            words,
            placed: Vec::new(),
            spans_by_start: Vec::new(),
            future: Vec::new(),
        };
        let mut state_ids = HashMap::default();
        for first in 0..words.len() {
            let mut spans = Vec::new();
            for last in (first..words.len()).take(config.max_phrase_length) {
                spans.extend(sentence.place_options(Span { first, last }, &mut state_ids));
            }
            sentence.spans_by_start.push(spans);
        }
        sentence.estimate_future();
        sentence
    }

    /// The best estimated score for translating a stretch of words, in one phrase or several.
    pub fn future(&self, span: Span) -> f32 {
        self.future[span.first][span.last - span.first]
    }

    /// An option's scores in the reordering table with this index, before weighting. If the table lacks the
    /// pair, they are its default scores.
    pub fn reordering_scores(&self, option: &TranslationOption, table: usize) -> ReorderingScores {
        *option.reordering[table].as_deref().unwrap_or(&self.config.default_reordering_scores[table])
    }

    fn weighted_reordering_scores(&self, option: &TranslationOption) -> ReorderingScores {
        let mut weighted = ReorderingScores::default();
        for table in 0..self.config.default_reordering_scores.len() {
            let weights = self.config.weights(FeatureKind::Reordering(table));
            for ((sum, score), weight) in
                weighted.iter_mut().zip(self.reordering_scores(option, table)).zip(weights)
            {
                *sum += score * weight;
            }
        }
        weighted
    }

    /// The reordering columns that apply when `span` is translated right after `previous`, which is `None`
    /// for a translation's first phrase. Without a reordering model, none apply.
    #[inline]
    pub fn reordering_columns(&self, previous: Option<Span>, span: Span) -> UsedColumns {
        match &self.config.reordering_model {
            Some(model) => model.columns(previous, span),
            None => UsedColumns::default(),
        }
    }

    /// Adds a span's options to `placed`, and their new reordering states to `state_ids`. Returns `None` if
    /// the span has no options.
    fn place_options(
        &mut self,
        span: Span,
        state_ids: &mut HashMap<ReorderingState, u32>,
    ) -> Option<SpanOptions> {
        let start = self.placed.len();
        let mut best_reordering = [f32::NEG_INFINITY; MAX_COLUMNS];
        for option in self.options.of(&self.words[span.first..=span.last]) {
            let reordering = self.weighted_reordering_scores(option);
            best_reordering = std::array::from_fn(|column| reordering[column].max(best_reordering[column]));

            let mut state =
                ReorderingState { first: 0, last: span.last, forward_score_bits: ArrayVec::new() };
            if let Some(model) = &self.config.reordering_model {
                state.first = span.first;
                state
                    .forward_score_bits
                    .extend(model.forward_scores(&reordering).iter().map(|score| score.to_bits()));
            }
            let next_id = state_ids.len() as u32;
            let reordering_state = *state_ids.entry(state).or_insert(next_id);
            self.placed.push(PlacedOption { option, span, reordering, reordering_state });
        }
        let options = start..self.placed.len();
        (!options.is_empty()).then_some(SpanOptions { span, options, best_reordering })
    }

    /// Fills `future` from right to left. The best way to translate a stretch is one of the phrases at its
    /// first word, followed by the best way to translate the rest.
    fn estimate_future(&mut self) {
        self.future = vec![Vec::new(); self.words.len()];
        for first in (0..self.words.len()).rev() {
            let mut row = vec![f32::NEG_INFINITY; self.words.len() - first];
            for SpanOptions { span, options, .. } in &self.spans_by_start[first] {
                let estimates = self.placed[options.clone()].iter().map(|placed| placed.option.estimate);
                let estimate = estimates.fold(f32::MIN, f32::max);
                // The scores of what may follow the span: nothing, one word, two words, and so on.
                let rests = [0.0].iter().chain(self.future.get(span.last + 1).into_iter().flatten());
                for (best, rest) in row[span.last - first..].iter_mut().zip(rests) {
                    *best = best.max(estimate + rest);
                }
            }
            self.future[first] = row;
        }
    }
}

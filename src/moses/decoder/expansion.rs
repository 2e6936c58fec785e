//! Scores the extension of a hypothesis by one more phrase. This is the decoder's inner loop.
//!
//! An [`Expansion`] holds the scores that all options of a span share: the distortion, and the previous
//! phrase's reordering score. The language model is the costly part, so it is skipped for any option whose
//! ceiling, an upper bound on its score in any context, shows that the stack would discard it. That loses
//! nothing that Moses' search would keep, as long as no back-off weight of a language model is positive.
//!
//! Stacks compare hypotheses by their *outlook*: the score plus `future`, which is the estimate for the
//! untranslated words. A *successor* is a hypothesis extended by one option.

use super::config::FeatureKind;
use super::coverage::Extension;
use super::reordering::Span;
use super::sentence::{PlacedOption, Sentence};
use super::stack::{EMPTY_HYPOTHESIS, Edge, Hypothesis, RecombinationKey, Stack, Successor};

/// Makes the expansions for one sentence. Its methods take a hypothesis and its index in the search graph.
pub struct Expander<'a> {
    sentence: &'a Sentence<'a>,
    distortion_weight: f32,
}

/// A hypothesis and the span that it will translate next, before an option is chosen.
pub struct Expansion<'a> {
    sentence: &'a Sentence<'a>,
    hypothesis: &'a Hypothesis,
    /// The hypothesis' index in the search graph.
    from: u32,
    /// The span with its options, and the coverage (the set of translated words) and the `future` after it.
    extension: &'a Extension<'a>,
    /// Whether the span is the last that is left to translate.
    is_complete: bool,
    /// The hypothesis' score, with the scores that do not depend on the option.
    score: f32,
    /// Which of an option's reordering scores applies to its orientation towards the previous phrase. It is
    /// `None` if the system has no such backward scores.
    reordering_column: Option<usize>,
}

impl<'a> Expander<'a> {
    pub fn new(sentence: &'a Sentence<'a>) -> Self {
        Self { sentence, distortion_weight: sentence.config.weight(FeatureKind::Distortion) }
    }

    /// The option that the hypothesis ends with, or `None` if it has translated nothing yet.
    fn last_option(&self, hypothesis: &Hypothesis, index: u32) -> Option<&'a PlacedOption<'a>> {
        (index != EMPTY_HYPOTHESIS).then(|| &self.sentence.placed[hypothesis.edge.option as usize])
    }

    /// The hypothesis' score with the distortion of jumping to `span`; `None` beyond the distortion limit.
    #[inline]
    pub fn score_after_jump(&self, hypothesis: &Hypothesis, index: u32, span: Span) -> Option<f32> {
        let distance = span.distance_from(self.last_option(hypothesis, index).map(|previous| previous.span));
        let is_allowed = self.sentence.config.distortion_limit.is_none_or(|limit| distance <= limit);
        is_allowed.then_some(hypothesis.edge.score - self.distortion_weight * distance as f32)
    }

    /// Starts to extend a hypothesis by the span of `extension`. `covered` is the number of translated words,
    /// including that span's. Returns `None` beyond the distortion limit.
    #[inline]
    pub fn expansion<'s>(
        &'s self,
        hypothesis: &'s Hypothesis,
        index: u32,
        extension: &'s Extension<'s>,
        covered: usize,
    ) -> Option<Expansion<'s>> {
        let sentence = self.sentence;
        let span = extension.span_options.span;
        let previous = self.last_option(hypothesis, index);
        let score = self.score_after_jump(hypothesis, index, span)?;
        let columns = sentence.reordering_columns(previous.map(|previous| previous.span), span);
        // The previous phrase's reordering score for being followed by this span.
        let forward_score =
            previous.zip(columns.forward).map_or(0.0, |(previous, column)| previous.reordering[column]);
        Some(Expansion {
            sentence,
            hypothesis,
            from: index,
            extension,
            is_complete: covered == sentence.words.len(),
            score: score + forward_score,
            reordering_column: columns.backward,
        })
    }
}

impl Expansion<'_> {
    /// Offers the stack a successor for each of the span's options whose [`Self::ceiling`] reaches the
    /// stack's threshold, the lowest outlook that it admits. This is only for the search without cube
    /// pruning, in which the options are sorted by their own ceilings.
    #[inline]
    pub fn add_successors(&self, stack: &mut Stack) {
        let span_options = self.extension.span_options;
        let best_reordering =
            self.reordering_column.map_or(0.0, |column| span_options.best_reordering[column]);
        let shared_ceiling = self.score + self.extension.future + best_reordering;
        for index in span_options.options.clone() {
            // The options are sorted by their ceilings, so no later one can do better.
            if shared_ceiling + self.sentence.placed[index].option.ceiling < stack.threshold {
                break;
            }
            if self.ceiling(index) >= stack.threshold {
                stack.add(self.successor(index));
            }
        }
    }

    /// An upper bound on the outlook of the successor by one option. The option's own `ceiling` is just one
    /// term of it, and covers its table scores, penalties and language model scores. `index` points into
    /// `sentence.placed`, which has the options of all spans, with their weighted reordering scores.
    #[inline]
    pub fn ceiling(&self, index: usize) -> f32 {
        let placed = &self.sentence.placed[index];
        self.score_with_reordering(placed) + placed.option.ceiling + self.extension.future
    }

    /// Extends the hypothesis by one option, and scores it exactly. `index` is as for [`Self::ceiling`].
    #[inline]
    pub fn successor(&self, index: usize) -> Successor {
        let placed = &self.sentence.placed[index];
        let target = &placed.option.target;
        // `base` is the weighted sum of the option's table scores and penalties.
        let mut score = self.score_with_reordering(placed) + placed.option.base;
        // Each language model has a state, which stands for the last target words. `model.score` moves it
        // past the `target`.
        let mut states = self.hypothesis.key.states;
        for ((model, weight), state) in self.sentence.language_models.iter().zip(&mut states) {
            score += weight * model.score(state, target);
            // Moses does not score the sentence's end after an empty phrase.
            if self.is_complete && !target.is_empty() {
                score += weight * model.score_end(*state);
            }
        }
        // Successors with equal keys are recombined. `reordering_state` stands for all that the next phrase's
        // distortion and reordering scores depend on.
        Successor {
            key: RecombinationKey {
                coverage: self.extension.coverage,
                reordering_state: placed.reordering_state,
                states,
            },
            edge: Edge { from: self.from, option: index as u32, score },
            outlook: score + self.extension.future,
        }
    }

    #[inline]
    fn score_with_reordering(&self, placed: &PlacedOption<'_>) -> f32 {
        self.score + self.reordering_column.map_or(0.0, |column| placed.reordering[column])
    }
}

//! Composes the candidates for a text's frames and spans.
//!
//! The composer works from short to long, like a chart parser. It first chooses the parts of each word (see `parts.rs`),
//! and puts frames around them. For each span of two words, then three, then four, it tries every way to cut the span
//! in two, every pair of the halves' parts, and every likely template. The best results are the span's candidates, and
//! also its parts for longer spans.
//!
//! Each frame and each span is a gap like any other: its candidates have confidences, and must pass the guards.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::model::Phrasing;
use super::parts::WordTranslations;
use super::steps::{FrameStep, JoinStep, Step};
use super::target_phrase::{Combination, ESTIMATE_BEAM, Estimator, TargetPhrase};
use super::templates::JoinProfile;
use crate::language::StopWords;
use crate::lexicon::entries::{EntriesBySource, RelativeWeights};
use crate::lexicon::{Candidate, Class, Gap, GapKind, Origin, PhraseMap, Proposal, Usage};
use crate::propose::proposer::Proposer;
use crate::scoring::{Feature, Weights};
use crate::text::{is_capitalised, tokens};
use crate::{parallel, sort};

const PARTS_PER_WORD: usize = 6;
const PARTS_PER_SPAN: usize = 4;
/// A template that is less likely than this is not tried.
const LEAST_TEMPLATE_PROBABILITY: f32 = 0.02;

/// How many frames are tried for a word or a span, and how many are kept.
struct FrameLimits {
    /// Only this many of the best parts get frames.
    parts: usize,
    /// Each gets at most this many.
    frames_per_part: usize,
    /// A frame's log-odds against no frame must be higher than this.
    least_log_odds: f32,
    /// This many of the results become candidates.
    kept: usize,
}

const WORD_FRAMES: FrameLimits = FrameLimits { parts: 3, frames_per_part: 6, least_log_odds: -5.0, kept: 5 };
const SPAN_FRAMES: FrameLimits = FrameLimits { parts: 2, frames_per_part: 3, least_log_odds: -4.0, kept: 3 };

/// Builds frames and phrases for one system.
pub struct Composer<'a> {
    proposer: &'a Proposer,
    model: &'a Phrasing,
    estimator: Estimator<'a>,
    /// The table's entries for the text's words and spans.
    entries: &'a EntriesBySource,
    /// The words and spans with a forced translation. No phrase is built over them.
    forced: &'a PhraseMap<()>,
    /// The function words of the source language.
    stop_words: &'a StopWords,
    /// For each of the model's frames, its words before and after the translation.
    frame_words: Vec<[Option<TargetPhrase>; 2]>,
    /// For each of the model's templates, its words between the two translations.
    template_words: Vec<Option<TargetPhrase>>,
}

/// The parts of each word and span that has been worked on so far.
type Chart<'s, 'w> = HashMap<&'s [&'w str], Cell<'w>>;

/// The parts of one word or span, best first.
#[derive(Default)]
struct Cell<'w> {
    parts: Vec<Part<'w>>,
    /// How often the table has seen its rarest word. It is zero for an unknown word.
    count: f32,
}

/// A translation that longer ones are built from.
struct Part<'w> {
    phrase: TargetPhrase,
    /// What the template model sees of it. A span is represented by its last word.
    profile: Arc<JoinProfile>,
    /// The source word whose translation comes first. Its ending decides which frames may stand before the part.
    leading_word: &'w str,
}

impl<'a> Composer<'a> {
    /// Returns `None` if the proposer's model has learned no phrases.
    pub fn new(
        proposer: &'a Proposer,
        entries: &'a EntriesBySource,
        forced: &'a PhraseMap<()>,
        stop_words: &'a StopWords,
        weights: &'a Weights,
        relative_weights: RelativeWeights,
    ) -> Option<Self> {
        let candidate_model = proposer.candidate_model()?;
        let model = candidate_model.phrasing.as_ref()?;
        let targets = &candidate_model.vocabulary().targets;
        let estimator = Estimator { targets, agreement: &model.agreement, relative_weights, weights };

        let frames = model.frames.frames().iter();
        let frame_words =
            frames.map(|[before, after]| [estimator.phrase(before), estimator.phrase(after)]).collect();
        let template_words =
            model.templates.templates().iter().map(|template| estimator.phrase(&template.between)).collect();
        Some(Self { proposer, model, estimator, entries, forced, stop_words, frame_words, template_words })
    }

    /// Proposes frames for `words`, and phrases for the spans of `sentences` that have up to `longest_span` of them.
    ///
    /// A text has some hundred thousand such candidates. So each gap that has any goes to `finish` at once with its
    /// proposal, and only the results are collected.
    pub fn compose<T: Send>(
        &self,
        words: &[WordTranslations<'_>],
        sentences: &[Vec<&str>],
        longest_span: usize,
        finish: impl Fn(Gap, Proposal) -> T + Sync,
    ) -> Vec<T> {
        let propose = |source: String, kind: GapKind, phrases: &[&TargetPhrase]| {
            let gap = Gap {
                token: source.clone(),
                word: source,
                kind,
                class: Class::Content,
                usage: Usage::default(),
            };
            (!phrases.is_empty()).then(|| {
                let proposal = self.proposal(&gap, phrases);
                finish(gap, proposal)
            })
        };
        let mut results = Vec::new();
        let mut chart = Chart::default();

        let worked_words = parallel::map(words, |word| {
            let cell = self.cell_of_word(word);
            let framed = self.framed(&cell, None, &|target| !word.has(target));
            (cell, propose(word.source.to_owned(), GapKind::Frame, &Vec::from_iter(&framed)))
        });
        for (word, (cell, result)) in words.iter().zip(worked_words) {
            results.extend(result);
            if !cell.parts.is_empty() {
                chart.insert(std::slice::from_ref(&word.source), cell);
            }
        }

        for length in 2..=longest_span {
            let spans = composable_spans(sentences, length, &chart);
            let worked_spans = parallel::map(&spans, |span| {
                let source = span.join(" ");
                if let Some(cell) = self.cell_without_composing(&source, span, &chart) {
                    return (cell, None);
                }
                let mut cell = self.composed_cell(span, &chart);
                let framed = self.framed(&cell, Some(&chart), &|_| true);
                let phrases: Vec<&TargetPhrase> =
                    cell.parts.iter().map(|part| &part.phrase).chain(&framed).collect();
                let result = propose(source.clone(), GapKind::Span, &phrases);
                // What may not be offered for this span must not come back inside a longer one.
                cell.parts
                    .retain(|part| length < longest_span && self.proposer.allows(&source, &part.phrase.text));
                cell.parts.shrink_to_fit();
                (cell, result)
            });
            for (span, (cell, result)) in spans.into_iter().zip(worked_spans) {
                results.extend(result);
                chart.insert(span, cell);
            }
        }
        results
    }

    /// Makes candidates of a gap's phrases, and lets the guards check them.
    fn proposal(&self, gap: &Gap, phrases: &[&TargetPhrase]) -> Proposal {
        let origin = if gap.kind == GapKind::Frame { Origin::Frame } else { Origin::Phrase };
        let mut candidates = Vec::with_capacity(phrases.len());
        for phrase in phrases {
            let mut features = Box::new(phrase.features.clone());
            features.add(Feature::ComposedBias, 1.0);
            let confidence = self.estimator.weights.confidence(&features);
            candidates.push(Candidate {
                features: Some(features),
                ..Candidate::new(phrase.text.as_str(), confidence, origin.signal())
            });
        }
        sort::best_first(&mut candidates, |candidate| candidate.confidence);

        let mut proposal = Proposal::of_model(gap.class, candidates);
        self.proposer.apply_guards(gap, &mut proposal);
        proposal
    }

    fn cell_of_word<'w>(&self, word: &WordTranslations<'w>) -> Cell<'w> {
        let part = |phrase: TargetPhrase| Part {
            profile: Arc::new(self.model.templates.profile(
                word.source,
                &phrase.text,
                self.estimator.targets,
            )),
            phrase,
            leading_word: word.source,
        };
        let phrases = word.parts(PARTS_PER_WORD, &self.estimator, self.proposer);
        Cell { parts: phrases.into_iter().map(part).collect(), count: word.entries.count }
    }

    /// Returns the cell of a span that is no gap. One with a forced word has no parts, and one that the table has takes its parts from there.
    fn cell_without_composing<'w>(
        &self,
        source: &str,
        span: &[&'w str],
        chart: &Chart<'_, 'w>,
    ) -> Option<Cell<'w>> {
        if !self.forced.occurrences(span).is_empty() {
            return Some(Cell::default());
        }
        let translations = WordTranslations {
            source,
            entries: self.entries.get(source)?,
            options: Vec::new(),
            rejected: &[],
        };
        let phrases = translations.parts(PARTS_PER_SPAN, &self.estimator, self.proposer);
        Some(cell_of_span(span, phrases, chart, &|_| span[0]))
    }

    /// Returns the best ways to translate a span by joining its two halves, wherever it is cut.
    fn composed_cell<'w>(&self, span: &[&'w str], chart: &Chart<'_, 'w>) -> Cell<'w> {
        let halves: Vec<[&Cell<'w>; 2]> =
            (1..span.len()).map(|cut| [&chart[&span[..cut]], &chart[&span[cut..]]]).collect();
        // A determiner or an auxiliary marks the edge of a noun phrase. Across it, another order gives
        // the words other roles: "fight other charges" is not "otros cargos de lucha".
        let may_swap = !span.iter().any(|word| self.stop_words.contains(word));
        let count = count_of_rarest_word(span, chart);

        let mut combinations = Vec::new();
        for [first_half, second_half] in &halves {
            for first in &first_half.parts {
                for second in &second_half.parts {
                    self.join([first, second], may_swap, count, span.len(), &mut combinations);
                }
            }
        }
        let phrases =
            self.estimator.best_combinations(&combinations, PARTS_PER_SPAN, ESTIMATE_BEAM, &|_| true);

        let leading_word = |text: &str| {
            let starts_text = |part: &&Part<'w>| {
                text.strip_prefix(&*part.phrase.text).is_some_and(|rest| rest.starts_with(' '))
            };
            let first_part = halves.iter().flatten().flat_map(|half| &half.parts).find(starts_text);
            first_part.map_or(span[0], |part| part.leading_word)
        };
        cell_of_span(span, phrases, chart, &leading_word)
    }

    /// Adds a combination of two parts for each template that is likely enough. `count` is that of the span's rarest word.
    fn join<'p>(
        &'p self,
        [first, second]: [&'p Part<'_>; 2],
        may_swap: bool,
        count: f32,
        source_words: usize,
        combinations: &mut Vec<Combination<'p>>,
    ) {
        let probabilities = self.model.templates.probabilities(&first.profile, &second.profile);
        let is_of_names = is_capitalised(&first.phrase.text) && is_capitalised(&second.phrase.text);
        for (index, template) in self.model.templates.templates().iter().enumerate() {
            let probability = probabilities[index];
            let is_swapped = template.is_swapped;
            if probability <= LEAST_TEMPLATE_PROBABILITY || (is_swapped && !may_swap) {
                continue;
            }
            let [left, right] = if is_swapped { [second, first] } else { [first, second] };
            let phrases = [Some(&left.phrase), self.template_words[index].as_ref(), Some(&right.phrase)];
            let step = JoinStep { probability, is_swapped, count, source_words, is_of_names };
            combinations.push(self.estimator.combine(phrases, Step::Join(step)));
        }
    }

    /// Returns the best of a cell's parts with frames around them. For a span, `chart` must be given: it has the cells of its words.
    fn framed(
        &self,
        cell: &Cell<'_>,
        chart: Option<&Chart<'_, '_>>,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Vec<TargetPhrase> {
        let is_of_span = chart.is_some();
        let limits = if is_of_span { &SPAN_FRAMES } else { &WORD_FRAMES };
        let mut combinations = Vec::new();
        for Part { phrase, leading_word, .. } in cell.parts.iter().take(limits.parts) {
            if !leading_word.contains(char::is_alphabetic) {
                continue;
            }
            // A span gets the frames of its leading word, and only those that stand before it.
            let core =
                if is_of_span { tokens(&phrase.text).next().unwrap_or_default() } else { &phrase.text };
            let count = chart.map_or(cell.count, |chart| chart[std::slice::from_ref(leading_word)].count);
            let mut frames = self.model.frames.log_odds(leading_word, core);
            frames.retain(|&(index, log_odds)| {
                log_odds > limits.least_log_odds && !(is_of_span && self.frame_words[index][1].is_some())
            });

            for (index, log_odds) in frames.into_iter().take(limits.frames_per_part) {
                let [before, after] = &self.frame_words[index];
                let step = FrameStep {
                    log_odds,
                    follows: after.is_some(),
                    count,
                    is_of_span,
                    is_of_name: is_capitalised(&phrase.text),
                };
                combinations.push(
                    self.estimator
                        .combine([before.as_ref(), Some(phrase), after.as_ref()], Step::Frame(step)),
                );
            }
        }
        self.estimator.best_combinations(&combinations, limits.kept, f32::INFINITY, is_wanted)
    }
}

/// Returns the different spans of this `length` whose words all have parts.
fn composable_spans<'s, 'w>(
    sentences: &'s [Vec<&'w str>],
    length: usize,
    chart: &Chart<'_, 'w>,
) -> Vec<&'s [&'w str]> {
    let spans = sentences.iter().flat_map(|sentence| sentence.windows(length));
    let spans: HashSet<&[&str]> =
        spans.filter(|span| span.chunks(1).all(|word| chart.contains_key(word))).collect();
    spans.into_iter().collect()
}

/// Makes a span's `phrases` its parts. `leading_word` tells the source word that a phrase's text starts with.
fn cell_of_span<'w>(
    span: &[&'w str],
    phrases: Vec<TargetPhrase>,
    chart: &Chart<'_, 'w>,
    leading_word: &dyn Fn(&str) -> &'w str,
) -> Cell<'w> {
    let profile = &chart[&span[span.len() - 1..]].parts[0].profile;
    let part = |phrase: TargetPhrase| Part {
        profile: Arc::clone(profile),
        leading_word: leading_word(&phrase.text),
        phrase,
    };
    Cell { parts: phrases.into_iter().map(part).collect(), count: count_of_rarest_word(span, chart) }
}

fn count_of_rarest_word(span: &[&str], chart: &Chart<'_, '_>) -> f32 {
    span.chunks(1).map(|word| chart[word].count).fold(f32::MAX, f32::min)
}

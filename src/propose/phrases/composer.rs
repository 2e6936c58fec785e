//! Composes the candidates for a text's frames and spans.
//!
//! The composer works from short to long, like a chart parser. Its *chart* keeps the parts of each word or
//! span in a *cell*. The composer first chooses the parts of each word (`parts.rs`), and puts frames around
//! them (`framing.rs`). It then joins the parts of neighbouring words into translations of spans of two
//! words, then three, and so on (`joining.rs`). The best results are a span's candidates, with and without
//! frames, and those without are also its parts for longer spans.
//!
//! A word that gets frames, and a span that the table lacks, is a gap like any other: its candidates have
//! confidences, and must pass the guards.

use std::sync::Arc;

use foldhash::HashSet;

use super::chart::{Cell, Chart, PARTS_PER_SPAN, Part, cell_of_span};
use super::model::PhraseModel;
use super::parts::WordTranslations;
use super::target_phrase::{Estimator, TargetPhrase};
use crate::language::StopWords;
use crate::lexicon::entries::{EntriesBySource, RelativeWeights};
use crate::lexicon::{Candidate, Class, Gap, GapKind, Origin, PhraseMap, Proposal, Usage};
use crate::propose::proposer::Proposer;
use crate::propose::resources::Vectors;
use crate::scoring::{Feature, Weights};
use crate::{parallel, sort};

/// A word keeps up to this many of its translations as parts.
const PARTS_PER_WORD: usize = 6;

/// Builds frames and phrases for one system.
pub struct Composer<'a> {
    proposer: &'a Proposer,
    /// The learned frames, templates and agreement.
    pub(super) model: &'a PhraseModel,
    /// Scores target phrases as the decoder will.
    pub(super) estimator: Estimator<'a>,
    /// The word vectors. A closed compound is taken to exist if they or the language model have it.
    pub(super) vectors: &'a Vectors,
    /// The table's entries for the text's words and spans.
    entries: &'a EntriesBySource,
    /// The words and spans with a forced translation. No phrase is built over them.
    forced: &'a PhraseMap<()>,
    /// The function words of the source language.
    pub(super) stop_words: &'a StopWords,
    /// For each of the model's frames, its words before and after the translation. A side without words is
    /// `None`.
    pub(super) frame_words: Vec<[Option<TargetPhrase>; 2]>,
    /// For each of the model's templates, its words between the two translations, if it has any.
    pub(super) template_words: Vec<Option<TargetPhrase>>,
}

impl<'a> Composer<'a> {
    /// Returns `None` if the proposer has no candidate model, or one that has learned no phrases. `weights`
    /// are lexfill's fitted weights of features. `relative_weights` are the decoder's weights for the
    /// language model and the word and phrase penalties, each divided by the phrase table's total weight.
    pub fn new(
        proposer: &'a Proposer,
        entries: &'a EntriesBySource,
        forced: &'a PhraseMap<()>,
        stop_words: &'a StopWords,
        weights: &'a Weights,
        relative_weights: RelativeWeights,
    ) -> Option<Self> {
        let candidate_model = proposer.candidate_model()?;
        let model = candidate_model.phrase_model.as_ref()?;
        let targets = &candidate_model.vocabulary().targets;
        let estimator = Estimator::new(targets, &model.agreement, relative_weights, weights);

        let frames = model.frames.frames().iter();
        let frame_words =
            frames.map(|[before, after]| [estimator.phrase(before), estimator.phrase(after)]).collect();
        let template_words =
            model.templates.templates().iter().map(|template| estimator.phrase(&template.between)).collect();
        let vectors = &candidate_model.resources().vectors;
        Some(Self {
            proposer,
            model,
            estimator,
            vectors,
            entries,
            forced,
            stop_words,
            frame_words,
            template_words,
        })
    }

    /// Proposes frames for `words`, and phrases for the spans in `sentences` that consist of 2 to
    /// `longest_span` of those words. A span is left out if one of its words has no parts, if it contains a
    /// forced word or phrase, or if the table has it. Spans of one length come in no fixed order.
    ///
    /// A text has some hundred thousand such candidates. To save memory, each gap with candidates is passed
    /// to `finish` at once, together with its proposal, and only what `finish` returns is collected.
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

        let cells_and_results = parallel::map(words, |word| {
            let cell = self.cell_of_word(word);
            // Only a span's frames need the chart. A framed translation that the word already has, as an
            // entry or an option, is not proposed again.
            let framed = self.framed(&cell, None, &|target| !word.has(target));
            (cell, propose(word.source.to_owned(), GapKind::Frame, &Vec::from_iter(&framed)))
        });
        for (word, (cell, result)) in words.iter().zip(cells_and_results) {
            results.extend(result);
            if !cell.parts.is_empty() {
                chart.insert(std::slice::from_ref(&word.source), cell);
            }
        }

        for length in 2..=longest_span {
            let spans = composable_spans(sentences, length, &chart);
            let cells_and_results = parallel::map(&spans, |span| {
                let source = span.join(" ");
                if let Some(cell) = self.cell_without_composing(&source, span, &chart) {
                    return (cell, None);
                }
                let mut cell = self.composed_cell(span, &chart);
                let framed = self.framed(&cell, Some(&chart), &|_| true);
                let mut phrases: Vec<&TargetPhrase> =
                    cell.parts.iter().map(|part| &part.phrase).chain(&framed).collect();
                if let Some(added) = self.entries.get(source.as_str()) {
                    phrases.retain(|phrase| !added.has(&phrase.text));
                }
                let result = propose(source.clone(), GapKind::Span, &phrases);
                // `allows` is false for a target that the user or a dictionary rules out, which must not come
                // back inside a longer phrase. The longest spans need no parts at all.
                cell.parts
                    .retain(|part| length < longest_span && self.proposer.allows(&source, &part.phrase.text));
                cell.parts.shrink_to_fit();
                (cell, result)
            });
            for (span, (cell, result)) in spans.into_iter().zip(cells_and_results) {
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
            // This is the linear model's constant term, which each finished frame or phrase gets once.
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

    /// Chooses a word's parts. Each gets a `profile`, by which the templates judge how to join it to another.
    /// A part's `leading_word` is the source word whose translation comes first, and whose ending decides the
    /// frames. The cell's `count` is how often the table has seen the word.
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

    /// Returns the cell of a span that is no gap, and `None` for a gap. A span that contains a forced word or
    /// phrase gets no parts. A span that the main table has takes its parts from the entries. A few added
    /// entries, such as a domain's, leave a span a gap.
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
            entries: self.entries.get(source).filter(|entries| !entries.is_only_added)?,
            options: Vec::new(),
            rejected: &[],
        };
        let phrases = translations.parts(PARTS_PER_SPAN, &self.estimator, self.proposer);
        // The entries have no alignment here, so the span's first word is taken as each part's leading word.
        Some(cell_of_span(span, phrases, chart, &|_| span[0]))
    }
}

/// Returns the different spans of this `length` whose words all have parts, in no fixed order.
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

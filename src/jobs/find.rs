//! The unknown words of some texts.

use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use foldhash::HashSet;

use super::mismatch::check_model;
use crate::error::Result;
use crate::formats::vectors::is_label;
use crate::induction::VectorModel;
use crate::language::{Languages, StopWords};
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Class, Gap, GapKind, Proposal};
use crate::moses::counts::WordCounts;
use crate::moses::gather::Gathering;
use crate::moses::input::Syntax;
use crate::moses::preparation::{Role, check_preparation};
use crate::moses::survey::{Depth, Survey};
use crate::moses::system::System;
use crate::ngrams::TargetWords;
use crate::progress::Progress;
use crate::propose::{CandidateModel, Model};
use crate::text::{counted, percent, visible};

pub struct Finder<'a> {
    pub system: &'a System,
    pub model: Option<&'a Model>,
    /// Without these or the model's, the text shows its language.
    pub languages: &'a Languages,
    /// How much of the system the caller needs, unless a model needs more.
    pub depth: Depth,
    pub gathering: Gathering<'a>,
    /// Whether a text that seems unprepared is accepted.
    pub as_is: bool,
    pub seed: u64,
    pub progress: &'a dyn Progress,
}

pub struct Findings {
    /// The most frequent first.
    pub gaps: Vec<Gap>,
    /// The length of the texts.
    pub tokens: usize,
    /// The texts' other words.
    pub known: WordCounts,
    pub stop_words: StopWords,
    pub survey: Survey,
    /// With what it has learned from this system, if it was trained without one.
    pub model: Option<Model>,
}

impl Finder<'_> {
    pub fn find(&self, mut counts: WordCounts) -> Result<Findings> {
        let mut unknown: HashSet<String> = counts.0.keys().cloned().collect();
        let must_learn = self.model.is_some_and(|model| model.candidate_model.is_none());
        let survey = Survey::of(
            self.system,
            &mut unknown,
            if must_learn { Depth::Model } else { self.depth },
            self.gathering,
            self.progress,
        )?;
        self.model
            .iter()
            .try_for_each(|model| check_model(model, self.languages, &survey.vocabulary, self.progress))?;
        let (tokens, stop_words) = (counts.tokens(), self.stop_words(&counts));
        let is_cased = tokens == 0 || counts.0.keys().any(|word| word.contains(char::is_uppercase));
        let gaps = take_gaps(unknown, GapKind::Unknown, &mut counts, &self.system.syntax, &stop_words);
        check_preparation(
            Role::Input,
            &gaps,
            &counts,
            tokens,
            &survey.vocabulary,
            self.as_is,
            self.progress,
        )?;
        let mut model = self.model.cloned();
        if let Some(model) = model.as_mut().filter(|_| {
            must_learn && (!gaps.is_empty() || self.gathering.samples || self.gathering.lists_words)
        }) {
            model.candidate_model = Some(Arc::new(self.learn(model, &survey, is_cased)?));
        }
        Ok(Findings { gaps, tokens, known: counts, stop_words, survey, model })
    }

    fn stop_words(&self, text: &WordCounts) -> StopWords {
        let stated =
            self.languages.or(self.model.map_or(self.languages, |model| &model.languages)).source_lang;
        let stop_words = stated
            .clone()
            .or_else(|| text.language())
            .map(|language| language.stop_words())
            .unwrap_or_default();
        if let Some(language) = stated.filter(|_| stop_words.is_empty()) {
            self.progress.note(&format!(
                "there is no list of function words for {language}, so they count as content words"
            ));
        }
        stop_words
    }

    fn learn(
        &self,
        Model { vector_model, .. }: &Model,
        Survey { vocabulary, gathered, .. }: &Survey,
        is_cased: bool,
    ) -> Result<CandidateModel> {
        match vector_model.as_ref().filter(|_| vocabulary.sources.is_empty()) {
            // The vectors have seen the seeds, so no ranker can be fitted on them.
            Some(seeded) => CandidateModel::unfitted(
                Arc::new(from_seeds(seeded, vocabulary, is_cased)),
                vector_model.clone(),
            ),
            None => CandidateModel::learn(
                Arc::clone(vocabulary),
                vector_model.clone(),
                self.gathering.samples.then_some(&gathered.sightings),
                None,
                self.seed,
                self.progress,
            ),
        }
    }
}

/// Takes `tokens` out of `counts`. The most frequent come first.
pub fn take_gaps(
    tokens: impl IntoIterator<Item = String>,
    kind: GapKind,
    counts: &mut WordCounts,
    syntax: &Syntax,
    stop_words: &StopWords,
) -> Vec<Gap> {
    let gap = |token: String| {
        let (word, usage) = (syntax.plain(&token), counts.0.remove(&token).unwrap_or_default());
        let class = Class::by_form(&visible(&word), stop_words).unwrap_or(Class::Content);
        Gap { token, word, kind, class, usage }
    };
    let mut gaps: Vec<Gap> = tokens.into_iter().map(gap).collect();
    gaps.sort_unstable_by(|a, b| (Reverse(a.usage.count), &a.token).cmp(&(Reverse(b.usage.count), &b.token)));
    gaps
}

/// For a binarised system, the model's seeds stand in for the table's words, and its target
/// vectors for those of a language model that cannot be read.
fn from_seeds(vector_model: &VectorModel, known: &SystemVocabulary, is_cased: bool) -> SystemVocabulary {
    let guessed = || {
        let words =
            vector_model.space().target.words.iter().filter(|word| !word.contains('_') && !is_label(word));
        let by_rank: Vec<String> =
            words.map(|word| if is_cased { word.to_owned() } else { word.to_lowercase() }).collect();
        TargetWords::from_counts(
            by_rank.iter().zip(1..).map(|(word, rank)| (word.as_str(), 1e6 / rank as f32)),
        )
    };
    let targets = if known.targets.words().is_empty() { guessed() } else { known.targets.clone() };
    SystemVocabulary { targets, ..SystemVocabulary::default() }
        .with_pairs(vector_model.seed_pairs().map(|(source, target)| (source, target, 1.0)))
}

/// How much of a text is unknown.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Extent {
    /// How many different words are unknown.
    pub words: usize,
    /// How often they occur.
    pub unknown_tokens: usize,
    /// How many of those occurrences are of names.
    pub name_tokens: usize,
    /// The length of the text.
    pub tokens: usize,
}

impl Extent {
    pub(crate) fn of(gaps: &[Gap], proposals: &[Proposal], tokens: usize) -> Self {
        let unknown = || gaps.iter().zip(proposals).filter(|(gap, _)| gap.kind == GapKind::Unknown);
        let names = unknown().filter(|(_, proposal)| proposal.class == Class::Name);
        Self {
            words: unknown().count(),
            unknown_tokens: unknown().map(|(gap, _)| gap.usage.count).sum(),
            name_tokens: names.map(|(gap, _)| gap.usage.count).sum(),
            tokens,
        }
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { words, unknown_tokens, name_tokens, tokens } = *self;
        write!(f, "{}", counted(words, "unknown word"))?;
        if tokens > 0 {
            write!(
                f,
                ": {unknown_tokens} of {} ({:.1}%)",
                counted(tokens, "token"),
                percent(unknown_tokens, tokens)
            )?;
            write!(f, ", of which {:.0}% are names", percent(name_tokens, unknown_tokens))?;
        }
        Ok(())
    }
}

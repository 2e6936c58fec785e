//! The unknown words of some texts, with their classes.

use std::cmp::Reverse;
use std::fmt;

use foldhash::HashSet;

use super::mismatch::check_model;
use super::model::Model;
use crate::induction::Inducer;
use crate::lexicon::vocabulary::{SystemVocabulary, TargetWords};
use crate::lexicon::{Candidate, Lexicon};
use crate::moses::survey::{Depth, Survey};
use crate::moses::system::System;
use crate::propose::gaps::{Class, Names, Unknown, WordCounts, check_preparation};
use crate::propose::{Knowledge, Request, Scope};
use crate::support::error::Result;
use crate::support::language::Languages;
use crate::support::progress::Progress;
use crate::support::text::{counted, percent, visible};

pub struct Findings {
    /// The most frequent first.
    pub unknowns: Vec<Unknown>,
    /// For each, the model's candidates, if there is a model.
    pub proposals: Vec<Vec<Candidate>>,
    /// The length of the texts.
    pub tokens: usize,
    pub survey: Survey,
}

pub struct Finder<'a> {
    pub system: &'a System,
    pub model: Option<&'a Model>,
    /// These override the model's; without either, the text shows its language.
    pub languages: &'a Languages,
    pub scope: Scope<'a>,
    /// How much of the system the caller needs, unless a model needs more.
    pub depth: Depth,
    /// Whether a text that seems unprepared is accepted.
    pub as_is: bool,
    pub seed: u64,
    pub progress: &'a dyn Progress,
}

impl Finder<'_> {
    pub fn find(&self, mut counts: WordCounts) -> Result<Findings> {
        let mut tokens: HashSet<String> = counts.0.keys().cloned().collect();
        let stored = self.model.and_then(|model| model.system.as_ref());
        let depth = if self.model.is_some() && stored.is_none() { Depth::Model } else { self.depth };
        let survey = Survey::of(self.system, &mut tokens, depth, self.progress)?;
        let inducer = self.model.and_then(|model| model.inducer.as_ref());
        let stand_in = inducer
            .filter(|_| stored.is_none() && survey.vocabulary.sources.is_empty())
            .map(|inducer| from_seeds(inducer, &survey.vocabulary, &counts));
        let vocabulary =
            stored.map(|(vocabulary, _)| vocabulary).or(stand_in.as_ref()).unwrap_or(&survey.vocabulary);

        self.model
            .iter()
            .try_for_each(|model| check_model(model, self.languages, &survey.vocabulary, self.progress))?;
        let language =
            self.languages.or(self.model.map_or(self.languages, |model| &model.languages)).source_lang;
        let stop_words = language
            .clone()
            .or_else(|| counts.language())
            .map(|language| language.stop_words())
            .unwrap_or_default();
        if let Some(language) = language.filter(|_| stop_words.is_empty()) {
            self.progress.note(&format!(
                "there is no list of function words for {language}, so they count as content words"
            ));
        }
        let length = counts.tokens();
        let unknown = |token: String| {
            let word = self.system.syntax.plain(&token);
            let class = Class::by_form(&visible(&word), &stop_words).unwrap_or(Class::Content);
            Unknown { usage: counts.0.remove(&token).unwrap_or_default(), token, word, class }
        };
        let mut unknowns: Vec<Unknown> = tokens.into_iter().map(unknown).collect();
        unknowns.sort_unstable_by(|a, b| {
            (Reverse(a.usage.count), &a.token).cmp(&(Reverse(b.usage.count), &b.token))
        });

        check_preparation(&unknowns, &counts, length, &survey.vocabulary, self.as_is, self.progress)?;

        let mut proposals = vec![Vec::new(); unknowns.len()];
        if let Some(model) = self.model.filter(|_| !unknowns.is_empty()) {
            let knowledge = Knowledge::learn(vocabulary, model.inducer.as_ref())?;
            let ranker = match stored {
                Some((_, ranker)) => ranker.clone(),
                // The vectors have seen the seeds, so no ranker can be fitted on them.
                None if stand_in.is_some() => Knowledge::unfitted_ranker(),
                None => knowledge.fit_ranker(None, self.seed, self.progress)?,
            };
            self.progress.begin("proposing options", 0);
            let words: Vec<_> = unknowns.iter().map(|unknown| visible(&unknown.word)).collect();
            let requests: Vec<Request<'_>> = unknowns
                .iter()
                .zip(&words)
                .map(|(unknown, word)| Request { word, usage: Some(&unknown.usage) })
                .collect();
            proposals = knowledge.propose(&ranker, &requests, self.scope)?;
            for (word, candidates) in words.iter().zip(&mut proposals) {
                candidates
                    .retain(|candidate| candidate.is_copy() || !model.forbidden.has(word, &candidate.target));
            }
            mark_names(&mut unknowns, &proposals, knowledge.names());
        } else {
            mark_names(&mut unknowns, &proposals, &Names::learn(vocabulary));
        }
        Ok(Findings { unknowns, proposals, tokens: length, survey })
    }
}

/// For a binarised system, the model's seeds stand in for the table's words, and its target
/// vectors for those of a binary language model.
fn from_seeds(inducer: &Inducer, known: &SystemVocabulary, text: &WordCounts) -> SystemVocabulary {
    let is_cased = text.0.keys().any(|word| word.contains(char::is_uppercase));
    let spelled = |word: &str| if is_cased { word.to_owned() } else { word.to_lowercase() };
    let by_rank: Vec<String> = inducer
        .space()
        .target
        .words
        .iter()
        .filter(|word| !word.contains('_') && !crate::formats::vectors::is_label(word))
        .map(spelled)
        .collect();
    let guessed = || {
        TargetWords::from_counts(
            by_rank.iter().enumerate().map(|(rank, word)| (word.as_str(), 1e6 / (rank + 1) as f32)),
        )
    };
    let targets = if known.targets.words().is_empty() { guessed() } else { known.targets.clone() };
    SystemVocabulary { targets, ..SystemVocabulary::default() }
        .with_pairs(inducer.seed_pairs().map(|(source, target)| (source, target, 1.0)))
}

fn mark_names(unknowns: &mut [Unknown], proposals: &[Vec<Candidate>], names: &Names<'_>) {
    for (unknown, candidates) in unknowns.iter_mut().zip(proposals) {
        if unknown.class == Class::Content && names.is_name(&unknown.word, &unknown.usage, candidates) {
            unknown.class = Class::Name;
        }
    }
}

impl Findings {
    /// How many of the words that got options have one that is right at least one time in three.
    pub fn confident_words(&self, chosen: &Lexicon) -> usize {
        self.unknowns
            .iter()
            .zip(&self.proposals)
            .filter(|(unknown, _)| chosen.entries.get(&unknown.word).is_some_and(|options| options.len() > 1))
            .filter_map(|(_, candidates)| candidates.first())
            .filter(|best| !best.is_copy() && best.probability > 1.0 / 3.0)
            .count()
    }

    pub fn extent(&self) -> Extent {
        let tokens_of = |class: Option<Class>| {
            self.unknowns
                .iter()
                .filter(|unknown| class.is_none_or(|class| unknown.class == class))
                .map(|unknown| unknown.usage.count)
                .sum()
        };
        Extent {
            words: self.unknowns.len(),
            unknown_tokens: tokens_of(None),
            name_tokens: tokens_of(Some(Class::Name)),
            tokens: self.tokens,
        }
    }
}

/// How much of a text is unknown.
pub struct Extent {
    pub words: usize,
    pub unknown_tokens: usize,
    pub name_tokens: usize,
    pub tokens: usize,
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { words, unknown_tokens, name_tokens, tokens } = *self;
        if tokens == 0 {
            return write!(f, "{}", counted(words, "unknown word"));
        }
        write!(
            f,
            "{}: {unknown_tokens} of {} ({:.1}%)",
            counted(words, "unknown word"),
            counted(tokens, "token"),
            percent(unknown_tokens, tokens)
        )?;
        write!(f, ", of which {:.0}% are names", percent(name_tokens, unknown_tokens))
    }
}

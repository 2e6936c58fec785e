//! Builds the lexicon for some sentences: once for a batch, or for each line of a stream.
//!
//! [`LexiconBuilder::new`] does the slow work once: it surveys the system and reads the user's files.
//! [`LexiconBuilder::build`] then collects the sentences' gaps, asks the proposer for their candidates, and
//! turns those into options. The competing options come last (`competing.rs`): those of rare words, and of
//! frames and spans, which are built from the options of single words.

use std::sync::{Arc, OnceLock};

use super::built_lexicon::BuiltLexicon;
use super::choosing::Choosing;
use super::scope::Scope;
use super::settings::Augmentation;
use super::user_spans;
use crate::error::Result;
use crate::formats;
use crate::formats::lexicon::LexiconFiles;
use crate::formats::terms::DroppedTerms;
use crate::jobs::find::{Finder, Findings, take_gaps};
use crate::language::{ExpectedLanguages, Languages, StopWords};
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Authority, Gap, GapKind, Proposal, Scores};
use crate::moses::counts::WordCounts;
use crate::moses::gather::GatherPlan;
use crate::moses::options::{OptionMaker, Scorer};
use crate::moses::survey::{Survey, SurveyDepth};
use crate::moses::system::System;
use crate::moses::word_pairs::WordPairs;
use crate::progress::Progress;
use crate::propose::{Model, Proposer, UserInstructions};
use crate::scoring::Weights;
use crate::terms::{Inflector, SourceLanguage};

/// All that is needed to give sentences their options.
pub struct LexiconBuilder {
    pub system: Arc<System>,
    pub survey: Survey,
    /// The function words of the source language.
    pub stop_words: StopWords,
    /// The model as its file has it. If it lacks a candidate model and the job needs one, the proposer holds
    /// a copy to which one was added, learned from this system.
    pub model: Option<Model>,
    pub proposer: Proposer,
    /// Whether rare words, frames and spans get options beside the unknown words, and whether the model
    /// proposes these competing options (`uses_model`).
    pub scope: Scope,
    /// The user's settings for which options a word gets, such as how many (`k`).
    pub choosing: Choosing,
    /// The weights that candidates are scored with. Only their fitter, `jobs/fit/`, changes them.
    pub weights: Weights,
    /// Whether the options of frames and spans keep their features, which take much memory. Only the fitter
    /// needs them.
    pub keeps_features: bool,
    /// The round of the latest review sheet that the user gave, or zero if there was none.
    pub last_review: usize,
    /// The termbases' entries that are not used.
    dropped_terms: DroppedTerms,
    /// The system's languages, as they were stated or else as they were guessed.
    languages: Languages,
    /// Inflects the targets of terms. It is set up when the first term needs it.
    inflector: OnceLock<Inflector>,
    /// The target bigrams, which show whether the inflected words of a term agree. They are read when first
    /// needed.
    word_pairs: OnceLock<Result<WordPairs>>,
}

/// The words of some sentences, divided by whether the table has them.
pub struct TextWords {
    pub unknown: Vec<Gap>,
    pub known: WordCounts,
}

impl LexiconBuilder {
    /// Surveys the system, and reads the user's files. `counts` are the words of the text, and are empty for
    /// a stream. They are returned beside the builder, divided into unknown and known words. `lexicons` are
    /// the files of `--lexicon`, and `gather_plan` says which of the table's entries the survey must keep.
    pub fn new(
        augmentation: &Augmentation<'_>,
        model: Option<Model>,
        mut scope: Scope,
        counts: WordCounts,
        lexicons: LexiconFiles,
        mut gather_plan: GatherPlan<'_>,
    ) -> Result<(Self, TextWords)> {
        let Augmentation { job, ref system, seed, progress, .. } = *augmentation;
        // `or` takes each language that is still missing from its argument. A language that is stated in the
        // model counts as stated here too.
        let stated = job.languages.or(model.as_ref().map_or(&job.languages, |model| &model.languages));
        let languages_of_model = model.as_ref().map(Model::likeliest_languages).unwrap_or_default();
        let guessed = Languages { source_lang: counts.language(), target_lang: None }.or(&languages_of_model);

        // A model that was trained without a system has no candidate model. If it is to propose options for
        // rare words, frames or spans, it learns about phrases now, from a sample of this system's table.
        gather_plan.samples =
            scope.uses_model && model.as_ref().is_some_and(|model| model.candidate_model.is_none());
        let finder = Finder {
            system,
            model: model.as_ref(),
            languages: &job.languages,
            // The vocabulary keeps all target words and each source word's best translations, but no bigrams.
            depth: SurveyDepth::Words,
            gather_plan,
            as_is: job.system.as_is,
            seed,
            progress,
        };
        // `complete_model` is the model with a candidate model added, if it lacked one and needs one.
        let Findings { gaps, known, mut stop_words, survey, model: complete_model, .. } =
            finder.find(counts)?;
        scope.follow_survey(&survey, progress);
        note_shortcomings(scope, complete_model.as_ref(), &survey, progress);

        let expected = ExpectedLanguages { stated, guessed: guessed.or(&survey.vocabulary.languages()) };
        let languages = expected.likeliest();
        // A stream has no text yet from which the finder could guess the stop words. Only a stream asks the
        // survey to list all of the table's words.
        let is_stream = gather_plan.lists_words;
        if is_stream && let Some(language) = &languages.source_lang {
            stop_words = language.stop_words();
        }

        let lexicons = lexicons.read(&expected, progress)?;
        let termbase = formats::terms::read(&job.terms, &job.columns, &expected, progress)?;
        let keep = job.keep.as_deref().map(formats::keep::read).transpose()?.unwrap_or_default();
        // This holds what is needed to match terms in the text, such as the rules for case and endings.
        let source_language = SourceLanguage::new(&languages, table_words(&survey, model.as_ref()));
        let user = UserInstructions::new(lexicons.instructions, termbase.terms, keep, source_language);
        let policy = job.choosing.policy(&languages)?;

        // `adapt` writes only the senses. The other unknown words are left to `augment`, which sees their
        // sentences.
        let proposing_model = complete_model.filter(|_| augmentation.domain_model.is_none());
        let builder = Self {
            system: Arc::clone(system),
            proposer: Proposer::new(proposing_model, Some(Arc::clone(&survey.vocabulary)), user, policy),
            survey,
            stop_words,
            model,
            scope,
            choosing: job.choosing.clone(),
            weights: Weights::fitted().clone(),
            keeps_features: false,
            last_review: lexicons.last_review,
            dropped_terms: termbase.dropped,
            languages,
            inflector: OnceLock::new(),
            word_pairs: OnceLock::new(),
        };
        Ok((builder, TextWords { unknown: gaps, known }))
    }

    /// Keeps the survey, which writing the tables needs, and the termbases' unused entries. It lets go of the
    /// model, which takes most of a job's memory.
    pub fn into_survey(self) -> (Survey, DroppedTerms) {
        (self.survey, self.dropped_terms)
    }

    /// Builds the lexicon for `lines`, whose words are `words`.
    pub fn build(
        &mut self,
        lines: &[&str],
        words: TextWords,
        progress: &dyn Progress,
    ) -> Result<BuiltLexicon> {
        let syntax = &self.system.syntax;
        let mut built = BuiltLexicon { gaps: words.unknown, ..BuiltLexicon::default() };
        built.tally.has_model = self.model.is_some();
        built.gaps.extend(self.rare_words(words.known));

        // The user's terms and other instructions may be about known words and spans, which then become gaps
        // too. They cannot reach across a word that one of the text's own XML tags translates, so they are
        // sought in the runs of words between such tags. `built.terms` is the report on the terms, which
        // starts with their near matches.
        let mut runs = Vec::new();
        if self.proposer.user().may_overrule_table() {
            runs.extend(lines.iter().flat_map(|line| syntax.runs_of_words(line)));
            built.terms = user_spans::add_gaps(self.proposer.user_mut(), &runs, syntax, &mut built.gaps);
        }

        progress.begin("proposing options", 0);
        built.proposals = self.proposer.propose(&built.gaps)?;
        self.add_options(&mut built);
        let sentences: Vec<Vec<&str>> = lines.iter().map(|line| syntax.words(line)).collect();
        self.check_word_pairs()?;

        // Where forced spans overlap, this decides which of them holds.
        built.settle_overlaps(&runs);
        // These add the terms' uses to `built.terms`, and what became of the gaps to `built.tally`.
        built.count_terms();
        built.count_outcomes();
        self.add_competing(&sentences, &mut built);
        Ok(built)
    }

    /// Sets up now what terms may need, so that no line of a stream has to wait for it: the inflector if any
    /// term is translated, and the bigrams if any such term has a target of several words.
    pub fn prepare_for_terms(&mut self) -> Result<()> {
        let translated_terms = self.proposer.user().terms().iter().filter(|term| !term.leaves_untranslated());
        if translated_terms.clone().next().is_some() {
            self.inflector();
        }
        if translated_terms.flat_map(|term| &term.options).any(|option| option.target.contains(' ')) {
            self.word_pairs();
        }
        self.check_word_pairs()
    }

    /// Returns a gap for each `known` word whose entries rest on few occurrences and leave its translation in
    /// doubt, provided that it has a letter. There are none unless the model is to propose options for rare
    /// words.
    fn rare_words(&self, mut known: WordCounts) -> Vec<Gap> {
        if !self.scope.rare || !self.scope.uses_model {
            return Vec::new();
        }
        let syntax = &self.system.syntax;
        // A word's entries are settled if it was seen a few times and one target is far ahead of the others.
        let is_rare = |token: &&String| {
            let word = syntax.plain(token);
            let entries = self.survey.gathered.entries_by_source.get(word.as_str());
            word.contains(char::is_alphabetic)
                && entries.is_some_and(|entries| {
                    entries.count <= self.scope.highest_rare_count && !entries.is_settled()
                })
        };
        let rare_tokens: Vec<String> = known.0.keys().filter(is_rare).cloned().collect();
        take_gaps(rare_tokens, GapKind::Rare, &mut known, syntax, &self.stop_words)
    }

    /// Returns the stage that scores candidates for this system.
    pub fn scorer(&self) -> Scorer<'_> {
        // The ranker judged how common each target is by the candidate model's word probabilities, so the
        // scores must use those too. A model without a
        // candidate model has none, so the system's own are used then.
        let candidate_model = self.model.as_ref().and_then(|model| model.candidate_model.as_ref());
        let vocabulary = candidate_model.map_or(&self.survey.vocabulary, |model| model.vocabulary());
        Scorer::new(&self.system, &self.survey, &vocabulary.targets, &self.weights)
    }

    /// Gives the unknown words and the user's spans their options, and records the user's rows that could not
    /// be used.
    fn add_options(&self, built: &mut BuiltLexicon) {
        let maker = OptionMaker {
            system: &self.system,
            scorer: self.scorer(),
            vocabulary: &self.survey.vocabulary,
            most_options: self.choosing.k.map(usize::from),
            offers_copy: !self.choosing.no_copy,
            // Moses may be set to drop or mark unknown words, which an entry for the copy would prevent.
            drops_or_marks_copies: self.system.drops_or_marks_copies(),
            casing: self.proposer.user().casing(),
            inflect: &|gap, proposal, target| self.inflect(gap, proposal, target),
        };
        for (gap, proposal) in built.gaps.iter().zip(&built.proposals) {
            // `left_out` are the targets that could not become options, and `overruled` are the user's
            // targets that have no effect, as when a higher authority wins. Each comes with its reason.
            let (options, left_out) = maker.options(gap, proposal);
            for (target, reason) in &proposal.overruled {
                built.unused_rows.add(*reason, &gap.word, target);
            }
            for (reason, target) in &left_out {
                built.with_targets_left_out.insert(gap.word.clone());
                // Every authority above the model is one of the user's files.
                if proposal.authority > Authority::Model {
                    built.unused_rows.add(*reason, &gap.word, target);
                }
            }
            if !options.is_empty() {
                built.lexicon.entries.insert(gap.word.clone(), options);
                built.tokens.insert(gap.token.clone());
            }
        }
    }

    /// Returns a term's `target` and its inflected forms, each with its scores. `proposal.is_plural` says
    /// whether the gap is the plural of the term's source.
    fn inflect(&self, gap: &Gap, proposal: &Proposal, target: &str) -> Vec<(String, Scores)> {
        let is_seen_pair =
            |first: &str, second: &str| self.word_pairs().is_some_and(|pairs| pairs.has(first, second));
        self.inflector().forms(&gap.word, proposal.is_plural, target, &is_seen_pair)
    }

    fn inflector(&self) -> &Inflector {
        self.inflector.get_or_init(|| {
            let table_words = table_words(&self.survey, self.model.as_ref());
            Inflector::new(&self.languages, Arc::clone(&self.survey.vocabulary), table_words)
        })
    }

    /// Returns `None` if the bigrams could not be read. [`Self::check_word_pairs`] then gives the error.
    fn word_pairs(&self) -> Option<&WordPairs> {
        self.word_pairs.get_or_init(|| WordPairs::of(&self.system, &self.survey.gathered)).as_ref().ok()
    }

    /// Fails if the bigrams were needed and could not be read. The error is given once, and the next need for
    /// them tries to read them again.
    fn check_word_pairs(&mut self) -> Result<()> {
        if let Some(pairs) = self.word_pairs.take() {
            self.word_pairs = OnceLock::from(Ok(pairs?));
        }
        Ok(())
    }
}

/// Returns the vocabulary that the survey found. If that has no source words, as when the table is binarised,
/// it returns the candidate model's vocabulary instead, if there is one.
fn table_words(survey: &Survey, model: Option<&Model>) -> Arc<SystemVocabulary> {
    match model.and_then(|model| model.candidate_model.as_ref()) {
        Some(candidate_model) if survey.vocabulary.sources.is_empty() => {
            Arc::clone(candidate_model.vocabulary())
        }
        _ => Arc::clone(&survey.vocabulary),
    }
}

/// If the model is to propose options for rare words or phrases, tells the user when this system's table
/// lacks counts, or when the model has learned no templates to compose spans with.
fn note_shortcomings(scope: Scope, model: Option<&Model>, survey: &Survey, progress: &dyn Progress) {
    if !scope.uses_model {
        return;
    }
    if !survey.gathered.has_counts && !survey.gathered.entries_by_source.is_empty() {
        progress.note("the table has no counts, so rare words are told by their probabilities");
    }
    // `composes` is `None` if the model has learned nothing about phrases, which `Scope::of` has reported.
    let has_no_templates = model.and_then(|model| model.candidate_model.as_ref()?.composes()) == Some(false);
    if scope.phrases && has_no_templates {
        progress
            .note("no spans are composed: the model's table had too few two-word entries with alignments");
    }
}

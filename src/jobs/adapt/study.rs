//! Reads a domain's texts, decides what can be learned from them, and learns it.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashSet;

use super::language_model::{DomainLanguageModel, add_language_model};
use super::settings::Adapting;
use super::suitability::Obstacle;
use super::texts::Sample;
use crate::error::{Error, Result};
use crate::io::ScratchFolder;
use crate::jobs::find::check_prepared;
use crate::jobs::mismatch::check_model;
use crate::jobs::remembered::{open_model_for, remembered_by};
use crate::jobs::train::Trained;
use crate::moses::gather::GatherPlan;
use crate::moses::preparation::TextRole;
use crate::moses::survey::{MAX_BIGRAMS_FOR_MODEL, Survey, SurveyDepth};
use crate::moses::system::System;
use crate::ngrams::TargetWords;
use crate::progress::{Progress, Silent};
use crate::propose::domain::{Domain, DomainLexicon, DomainText, SenseRanker};
use crate::propose::{CandidateModel, Model, Policy, Proposer, UserInstructions};

/// The file name of the domain's language model.
pub const LANGUAGE_MODEL_FILE: &str = "domain-lm.arpa.gz";

/// A system and its model, on their way to being adapted.
pub struct Study {
    pub source: Sample,
    pub target: Sample,
    /// The system, with the domain's language model once that is added.
    pub system: Arc<System>,
    pub model: Model,
    /// The summary of the training, unless the user gave a model.
    pub trained: Option<Trained>,
    /// Why the system is adapted only in part, or not at all.
    pub obstacle: Option<Obstacle>,
    /// The domain's language model, with its file in the scratch folder.
    pub language_model: Option<(DomainLanguageModel, PathBuf)>,
    pub scratch: ScratchFolder,
    source_text: DomainText,
    target_text: DomainText,
    /// The survey of the user's own system, with its entries for the source text's words and pairs.
    survey: Survey,
    /// The user's own system, and the model's target words for it, to go back to.
    general: (Arc<System>, TargetWords),
}

impl Study {
    /// Reads and checks the texts, opens or trains the model, and adds the domain's language model if the
    /// texts suit that.
    pub fn new(job: &Adapting, system: Arc<System>, seed: u64, progress: &dyn Progress) -> Result<Self> {
        let syntax = &system.syntax;
        let source = Sample::read(&job.texts.source_text, syntax, progress)?;
        let target = Sample::read(&job.texts.target_text, syntax, progress)?;
        let given_model =
            job.model.as_deref().map(|path| open_model_for(&system, path, progress)).transpose()?;
        let survey = survey_and_check(job, &system, given_model.as_ref(), [&source, &target], progress)?;

        let (model, trained) = match given_model {
            Some(model) => (model, None),
            None => job.training.fit(seed, progress).map(|(model, trained)| (model, Some(trained)))?,
        };
        let source_text = source.to_domain_text(syntax);
        let target_text = target.to_domain_text(syntax);
        let candidate_model = model.candidate_model.as_deref();
        let general = candidate_model.map_or(&survey.vocabulary, CandidateModel::vocabulary);
        let has_entries =
            candidate_model.is_some() && survey.has_entries && system.why_no_competing_options().is_none();
        let obstacle = Obstacle::before_learning(&source_text, &target_text, general, has_entries);

        let mut study = Self {
            general: (Arc::clone(&system), general.targets.clone()),
            scratch: ScratchFolder::new()?,
            language_model: None,
            source,
            target,
            system,
            model,
            trained,
            obstacle,
            source_text,
            target_text,
            survey,
        };
        if obstacle.is_none_or(Obstacle::allows_language_model) {
            study.add_language_model(progress)?;
        }
        Ok(study)
    }

    /// Learns the senses, and teaches them to the model. If the texts turn out not to match, the language
    /// model is taken out again. The lexicon is empty if there is any obstacle.
    pub fn learn_senses(&mut self, policy: Policy, progress: &dyn Progress) -> Result<DomainLexicon> {
        let Some((domain, candidate_model)) = self.domain(progress)? else {
            return Ok(DomainLexicon::default());
        };
        let senses = domain.learn(SenseRanker::fitted(), progress);
        if let Some(obstacle) = Obstacle::after_learning(domain.share_without_sense(&senses)) {
            self.obstacle = Some(obstacle);
            self.language_model = None;
            let (system, targets) = self.general.clone();
            self.use_system(system, Some(targets));
            return Ok(DomainLexicon::default());
        }

        progress.begin("checking the senses", 0);
        let proposer = Proposer::new(Some(self.model.clone()), None, UserInstructions::default(), policy);
        let learned =
            domain.lexicon(&senses, &self.survey.gathered.entries_by_source, candidate_model, &proposer)?;
        let general = Arc::clone(candidate_model.vocabulary());
        drop((proposer, domain));
        self.model.keep_table_vocabulary(&general);
        if let Some(candidate_model) = self.model.candidate_model.as_mut().and_then(Arc::get_mut) {
            candidate_model.replace_vocabulary(general.with_senses(&learned.lexicon, &learned.counts))?;
        }
        Ok(learned)
    }

    /// Prepares the texts for learning senses. Returns `None` if there is an obstacle.
    pub fn domain(&self, progress: &dyn Progress) -> Result<Option<(Domain<'_>, &CandidateModel)>> {
        let (None, Some(candidate_model)) = (self.obstacle, self.model.candidate_model.as_deref()) else {
            return Ok(None);
        };
        progress.begin("finding the words' possible senses", 0);
        let entries = &self.survey.gathered.entries_by_source;
        let (_, general_targets) = &self.general;
        let domain =
            Domain::new(&self.source_text, &self.target_text, entries, candidate_model, general_targets)?;
        Ok(Some((domain, candidate_model)))
    }

    fn add_language_model(&mut self, progress: &dyn Progress) -> Result<()> {
        let path = self.scratch.join(LANGUAGE_MODEL_FILE);
        let ini =
            self.system.ini.clone().ok_or_else(|| Error::call("the system has no ini", "give --ini"))?;
        let (system, added) = add_language_model(&self.system, ini, &self.target, &path, progress)?;
        // The survey has told of any language model that cannot be read.
        let targets = system.read_target_words(MAX_BIGRAMS_FOR_MODEL, &|_| true, &Silent)?;
        self.use_system(Arc::new(system), targets);
        self.language_model = Some((added, path));
        Ok(())
    }

    /// Goes on with another system, and gives the model the words of its language models, if they are known.
    fn use_system(&mut self, system: Arc<System>, targets: Option<TargetWords>) {
        self.model.language_models = None;
        if let Some(targets) = targets
            && let Some(candidate_model) = self.model.candidate_model.as_mut().and_then(Arc::get_mut)
        {
            candidate_model.replace_targets(targets);
            self.model.language_models = system.language_model_digests();
        }
        self.system = system;
    }
}

/// Surveys the system for the source text's words, and fails if a text was not prepared like the system or if
/// the `model` is for another one.
fn survey_and_check(
    job: &Adapting,
    system: &System,
    model: Option<&Model>,
    [source, target]: [&Sample; 2],
    progress: &dyn Progress,
) -> Result<Survey> {
    let syntax = &system.syntax;
    let source_counts = source.counts(syntax);
    let mut unknown: HashSet<String> = source_counts.0.keys().cloned().collect();
    let pairs: HashSet<&str> = source.lines.iter().flat_map(|line| pairs_of_words(line)).collect();
    let is_in_text = |source: &str| source_counts.0.contains_key(source) || pairs.contains(source);
    let sentences: Vec<Vec<&str>> = pairs.iter().map(|pair| pair.split(' ').collect()).collect();
    let gather_plan =
        GatherPlan { sentences: &sentences, wanted: Some(&is_in_text), ..GatherPlan::default() };
    let survey =
        Survey::of(system, &mut unknown, SurveyDepth::Words, gather_plan, remembered_by(model), progress)?;
    let vocabulary = &survey.vocabulary;
    if let Some(model) = model {
        check_model(model, &job.training.languages, vocabulary, progress)?;
    }

    // Augmenting for the source text gives the milder notes on it later.
    let as_is = job.training.system.as_is;
    check_prepared(TextRole::DomainSource, source_counts, unknown, vocabulary, syntax, as_is, &Silent)?;

    let target_counts = target.counts(syntax);
    let is_unknown = |token: &&String| vocabulary.targets.words().exact(&syntax.plain(token)).is_none();
    let unknown = target_counts.0.keys().filter(is_unknown).cloned().collect();
    check_prepared(TextRole::DomainTarget, target_counts, unknown, vocabulary, syntax, as_is, progress)?;
    Ok(survey)
}

/// Each two neighbouring words of a line that has single spaces.
fn pairs_of_words(line: &str) -> Vec<&str> {
    let ends: Vec<usize> = line.match_indices(' ').map(|(end, _)| end).chain([line.len()]).collect();
    let starts = std::iter::once(0).chain(ends.iter().map(|end| end + 1));
    starts.zip(&ends[1..]).map(|(start, &end)| &line[start..end]).collect()
}

//! From sentences to a lexicon for them: once for a batch, or line by line for a stream.

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::scope::Scope;
use super::summary::{Tally, Unused};
use super::terms::{self, TermReport};
use super::{Augmentation, Choosing};
use crate::error::Result;
use crate::formats;
use crate::formats::lexicon::LexiconFiles;
use crate::formats::terms::Dropped;
use crate::jobs::find::{Finder, Findings, take_gaps};
use crate::language::{Expected, Languages, StopWords};
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Authority, Gap, GapKind, Lexicon, Proposal, Scores};
use crate::moses::counts::WordCounts;
use crate::moses::gather::Gathering;
use crate::moses::options::OptionScorer;
use crate::moses::survey::{Depth, Survey};
use crate::moses::system::System;
use crate::moses::word_pairs::WordPairs;
use crate::progress::Progress;
use crate::propose::{Model, Proposer, UserInstructions};
use crate::terms::{Inflector, SourceLanguage};

pub struct LexiconBuilder {
    pub system: Arc<System>,
    pub survey: Survey,
    pub stop_words: StopWords,
    /// As it was trained.
    pub model: Option<Model>,
    pub(super) proposer: Proposer,
    pub(super) scope: Scope,
    pub(super) choosing: Choosing,
    /// The termbases' entries that are not used.
    pub(super) dropped: Dropped,
    /// The number of the latest review sheet that was given; zero without one.
    pub(super) last_review: usize,
    languages: Languages,
    /// These two take a moment to set up, and many jobs need neither.
    inflector: OnceLock<Inflector>,
    word_pairs: OnceLock<Result<WordPairs>>,
}

/// The words of some sentences.
pub struct Words {
    pub unknown: Vec<Gap>,
    pub known: WordCounts,
}

#[derive(Default)]
pub struct BuiltLexicon {
    /// Unknown words, rare words, and the spans that the user has stated something about.
    pub gaps: Vec<Gap>,
    pub proposals: Vec<Proposal>,
    /// For each gap, how often its options can be used: a longer term may cover it.
    pub uses: Vec<usize>,
    pub(super) terms: TermReport,
    pub lexicon: Lexicon,
    /// The lexicon's sources, as the text spells them.
    pub tokens: HashSet<String>,
    /// The rare words whose best option is now one that the table lacks, each with the table's best.
    pub overturned: HashMap<String, String>,
    /// The words with a target that the system cannot be given.
    pub(super) with_targets_left_out: HashSet<String>,
    pub(super) tally: Tally,
    pub(super) unused: Unused,
}

impl LexiconBuilder {
    /// Surveys the system, and reads the user's files.
    pub(super) fn new(
        augmentation: &Augmentation<'_>,
        model: Option<Model>,
        scope: Scope,
        counts: WordCounts,
        lexicons: LexiconFiles,
        gathering: Gathering<'_>,
    ) -> Result<(Self, Words)> {
        let Augmentation { job, ref system, seed, progress } = *augmentation;
        let stated = job.languages.or(model.as_ref().map_or(&job.languages, |model| &model.languages));
        let guessed = Languages { source_lang: counts.language(), target_lang: None }
            .or(&model.as_ref().map(Model::likeliest_languages).unwrap_or_default());
        let gathering = Gathering {
            samples: scope.is_built && model.as_ref().is_some_and(|model| model.candidate_model.is_none()),
            ..gathering
        };
        let finder = Finder {
            system,
            model: model.as_ref(),
            languages: &job.languages,
            depth: Depth::Words,
            gathering,
            as_is: job.system.as_is,
            seed,
            progress,
        };
        let Findings { gaps, known, stop_words, survey, model: learned, .. } = finder.find(counts)?;
        note_shortcomings(scope, learned.as_ref(), &survey, progress);

        let expected = Expected { stated, guessed: guessed.or(&survey.vocabulary.languages()) };
        let languages = expected.likeliest();
        let lexicons = lexicons.read(&expected, progress)?;
        let termbase = formats::terms::read(&job.terms, &job.columns, &expected, progress)?;
        let keep = job.keep.as_deref().map(formats::keep::read).transpose()?.unwrap_or_default();
        let source_language = SourceLanguage::new(&languages, table_words(&survey, model.as_ref()));
        let user = UserInstructions::new(lexicons.instructions, termbase.terms, keep, source_language);
        let builder = Self {
            system: Arc::clone(system),
            stop_words: languages
                .source_lang
                .as_ref()
                .filter(|_| gathering.lists_words)
                .map_or(stop_words, |language| language.stop_words()),
            model,
            proposer: Proposer::new(
                learned,
                Some(Arc::clone(&survey.vocabulary)),
                user,
                job.choosing.policy(&languages)?,
            ),
            dropped: termbase.dropped,
            last_review: lexicons.last_review,
            languages,
            inflector: OnceLock::new(),
            word_pairs: OnceLock::new(),
            survey,
            scope,
            choosing: job.choosing.clone(),
        };
        Ok((builder, Words { unknown: gaps, known }))
    }

    /// Lets go of the model, whose pages are most of a job's memory.
    pub(super) fn into_survey(self) -> (Survey, Dropped) {
        (self.survey, self.dropped)
    }

    pub fn supply(
        &mut self,
        lines: &[&str],
        Words { unknown: mut gaps, mut known }: Words,
        progress: &dyn Progress,
    ) -> Result<BuiltLexicon> {
        let system = Arc::clone(&self.system);
        let sentences: Vec<Vec<&str>> = lines.iter().map(|line| system.syntax.words(line)).collect();
        gaps.extend(self.take_rare(&mut known));
        // A term cannot reach across a word that one of the text's own tags translates.
        let mut runs = Vec::new();
        let mut report = TermReport::default();
        if self.proposer.user().has_spans() {
            runs.extend(lines.iter().flat_map(|line| system.syntax.runs_of_words(line)));
            report = terms::add_gaps(self.proposer.user_mut(), &runs, &system.syntax, &mut gaps);
        }

        progress.begin("proposing options", 0);
        let proposals = self.proposer.propose(&gaps)?;
        let mut built = BuiltLexicon { terms: report, ..self.choose(gaps, proposals) };
        self.check_word_pairs()?;
        built.settle_overlaps(&runs);
        built.count_terms();
        built.count_outcomes(self.model.is_some());
        self.add_competing(&sentences, &mut built);
        Ok(built)
    }

    fn take_rare(&self, known: &mut WordCounts) -> Vec<Gap> {
        let syntax = &self.system.syntax;
        let is_rare = |token: &&String| {
            let word = syntax.plain(token);
            let is_seldom = self
                .survey
                .gathered
                .holdings
                .get(word.as_str())
                .is_some_and(|held| held.count <= self.scope.rare_count && !held.is_settled());
            is_seldom && word.contains(char::is_alphabetic)
        };
        let rare: Vec<String> = known
            .0
            .keys()
            .filter(|_| self.scope.rare && self.scope.is_built)
            .filter(is_rare)
            .cloned()
            .collect();
        take_gaps(rare, GapKind::Rare, known, syntax, &self.stop_words)
    }

    /// The options of the unknown words, and of all that the user has stated something about.
    fn choose(&self, gaps: Vec<Gap>, proposals: Vec<Proposal>) -> BuiltLexicon {
        let (vocabulary, candidate_model) =
            (&self.survey.vocabulary, self.model.as_ref().and_then(|model| model.candidate_model.as_ref()));
        let scorer = OptionScorer {
            system: &self.system,
            balance: self.system.balance(),
            vocabulary,
            priors: &candidate_model
                .map_or(vocabulary, |candidate_model| candidate_model.vocabulary())
                .targets,
            most_options: self.choosing.k.map(usize::from),
            offers_copy: !self.choosing.no_copy,
            singles_out_copies: self.system.singles_out_copies(),
            casing: self.proposer.user().casing(),
            inflect: &|gap, proposal, target| self.inflect(gap, proposal, target),
        };
        let mut built = BuiltLexicon::default();
        for (gap, proposal) in gaps.iter().zip(&proposals) {
            let (options, left_out) = scorer.options(gap, proposal);
            for (target, reason) in &proposal.overruled {
                built.unused.add(*reason, &gap.word, target);
            }
            if proposal.authority > Authority::Model {
                left_out.iter().for_each(|(reason, target)| built.unused.add(*reason, &gap.word, target));
            }
            if !left_out.is_empty() {
                built.with_targets_left_out.insert(gap.word.clone());
            }
            if !options.is_empty() {
                built.lexicon.entries.insert(gap.word.clone(), options);
                built.tokens.insert(gap.token.clone());
            }
        }
        BuiltLexicon { gaps, proposals, ..built }
    }

    fn inflect(&self, gap: &Gap, proposal: &Proposal, target: &str) -> Vec<(String, Scores)> {
        let is_seen_pair =
            |first: &str, second: &str| self.word_pairs().is_some_and(|pairs| pairs.has(first, second));
        self.inflector().forms(&gap.word, proposal.is_plural, target, &is_seen_pair)
    }

    fn inflector(&self) -> &Inflector {
        let table = || table_words(&self.survey, self.model.as_ref());
        self.inflector
            .get_or_init(|| Inflector::new(&self.languages, Arc::clone(&self.survey.vocabulary), table()))
    }

    /// `None` if they could not be read. [`Self::check_word_pairs`] then gives the error.
    fn word_pairs(&self) -> Option<&WordPairs> {
        self.word_pairs.get_or_init(|| WordPairs::of(&self.system, &self.survey.gathered)).as_ref().ok()
    }

    fn check_word_pairs(&mut self) -> Result<()> {
        if let Some(pairs) = self.word_pairs.take() {
            self.word_pairs = OnceLock::from(Ok(pairs?));
        }
        Ok(())
    }

    /// Sets up now what terms may need, so that no line of a stream has to wait for it.
    pub(super) fn prepare_for_terms(&mut self) -> Result<()> {
        let terms = self.proposer.user().terms().iter().filter(|term| !term.is_kept());
        if terms.clone().next().is_some() {
            self.inflector();
        }
        if terms.flat_map(|term| &term.options).any(|option| option.target.contains(' ')) {
            self.word_pairs();
        }
        self.check_word_pairs()
    }
}

/// The words of the system's text table or, if it has none, those that the model has kept.
fn table_words(survey: &Survey, model: Option<&Model>) -> Arc<SystemVocabulary> {
    let of_model = model
        .and_then(|model| model.candidate_model.as_ref())
        .map(|candidate_model| candidate_model.vocabulary());
    Arc::clone(of_model.filter(|_| survey.vocabulary.sources.is_empty()).unwrap_or(&survey.vocabulary))
}

fn note_shortcomings(
    scope: Scope,
    model: Option<&Model>,
    Survey { gathered, .. }: &Survey,
    progress: &dyn Progress,
) {
    if scope.is_built && !gathered.has_counts && !gathered.holdings.is_empty() {
        progress.note("the table has no counts, so rare words are told by their probabilities");
    }
    if scope.is_built
        && scope.phrases
        && model.and_then(|model| model.candidate_model.as_ref()?.composes()) == Some(false)
    {
        progress
            .note("no spans are composed: the model's table had too few two-word entries with alignments");
    }
}

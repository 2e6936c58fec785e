//! From sentences to a lexicon for them: once for a batch, or line by line for a stream.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::scope::Scope;
use super::summary::{Tally, Unused};
use super::{Augmentation, Choosing, terms};
use crate::formats;
use crate::formats::sheet::Sheet;
use crate::jobs::find::{Finder, Findings, take_gaps};
use crate::lexicon::{Basis, Gap, Lexicon, Proposal, Status, TableOption};
use crate::moses::counts::WordCounts;
use crate::moses::gather::Gathering;
use crate::moses::options::Fitting;
use crate::moses::survey::{Depth, Survey};
use crate::moses::system::System;
use crate::propose::{Model, Proposer, Terms, UserRows};
use crate::support::error::Result;
use crate::support::language::{Casing, Expected, Languages, StopWords};
use crate::support::progress::Progress;

pub struct Supplier {
    pub system: Arc<System>,
    pub survey: Survey,
    pub stop_words: StopWords,
    /// As it was trained.
    pub model: Option<Model>,
    pub(super) proposer: Proposer,
    pub(super) scope: Scope,
    /// The rows of the user's lexicons that compete with the table's entries.
    pub(super) given: Lexicon,
    pub(super) choosing: Choosing,
    pub(super) terms: Terms,
}

/// The words of some sentences.
pub struct Words {
    pub unknown: Vec<Gap>,
    pub known: WordCounts,
}

pub struct Supplied {
    /// Unknown words, terms and rare words.
    pub gaps: Vec<Gap>,
    pub proposals: Vec<Proposal>,
    pub lexicon: Lexicon,
    /// The lexicon's sources, as the text spells them.
    pub tokens: HashSet<String>,
    /// The rare words whose best option is now one that the table lacks, each with the table's best.
    pub overturned: HashMap<String, String>,
    pub(super) tally: Tally,
    pub(super) unused: Unused,
}

impl Supplier {
    /// Surveys the system, and reads the user's files.
    pub(super) fn new(
        augmentation: &Augmentation<'_>,
        model: Option<Model>,
        scope: Scope,
        counts: WordCounts,
        gathering: Gathering<'_>,
    ) -> Result<(Self, Words)> {
        let Augmentation { job, ref system, seed, progress } = *augmentation;
        let stated = job.languages.or(model.as_ref().map_or(&job.languages, |model| &model.languages));
        let guessed = Languages { source_lang: counts.language(), target_lang: None }
            .or(&model.as_ref().map(Model::likeliest_languages).unwrap_or_default());
        let gathering = Gathering {
            samples: scope.is_built && model.as_ref().is_some_and(|model| model.guesser.is_none()),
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
        let (languages, mut lexicon) =
            (expected.likeliest(), Lexicon::read(&job.lexicon, &expected, progress)?);
        let (given, mut termbase) =
            (lexicon.take_competing(), formats::terms::read(&job.terms, &expected, progress)?);
        termbase
            .entries
            .extend(lexicon.entries.extract_if(.., |_, options| options.iter().any(TableOption::is_term)));
        let keep =
            job.keep.as_deref().map(Sheet::open).transpose()?.map(|sheet| sheet.words()).unwrap_or_default();
        let (casing, vocabulary) =
            (Casing::of(languages.source_lang.as_ref()), Arc::clone(&survey.vocabulary));
        let supplier = Self {
            system: Arc::clone(system),
            stop_words: languages
                .source_lang
                .as_ref()
                .filter(|_| gathering.lists_words)
                .map_or(stop_words, |language| language.stop_words()),
            model,
            terms: Terms::new(termbase, Arc::clone(&vocabulary), casing),
            proposer: Proposer::new(
                learned,
                Some(vocabulary),
                UserRows::new(lexicon, &keep, casing),
                job.choosing.policy(&languages)?,
            ),
            survey,
            scope,
            given,
            choosing: job.choosing.clone(),
        };
        Ok((supplier, Words { unknown: gaps, known }))
    }

    /// Lets go of the model, whose pages are most of a job's memory.
    pub(super) fn into_survey(self) -> Survey {
        self.survey
    }

    /// Only the terms' matches are told to `progress`.
    pub fn supply(
        &mut self,
        lines: &[&str],
        Words { unknown: mut gaps, mut known }: Words,
        progress: &dyn Progress,
    ) -> Result<Supplied> {
        let system = Arc::clone(&self.system);
        let sentences: Vec<Vec<&str>> = lines.iter().map(|line| system.syntax.words(line)).collect();
        terms::add_gaps(
            &mut self.terms,
            &sentences,
            &system.syntax,
            &mut gaps,
            self.proposer.user_mut(),
            progress,
        );
        gaps.extend(self.take_rare(&mut known));
        progress.begin("proposing options", 0);
        let proposals = self.proposer.propose(&gaps)?;
        let mut supplied = self.choose(gaps, proposals);
        self.add_competing(&sentences, &mut supplied);
        Ok(supplied)
    }

    fn take_rare(&self, known: &mut WordCounts) -> Vec<Gap> {
        let (syntax, user) = (&self.system.syntax, self.proposer.user());
        let is_rare = |token: &&String| {
            let word = syntax.plain(token);
            let is_seldom = self
                .survey
                .gathered
                .holdings
                .get(word.as_str())
                .is_some_and(|held| held.count <= self.scope.rare_count && !held.is_settled());
            is_seldom && word.contains(char::is_alphabetic) && user.term(&word).is_none()
        };
        let rare: Vec<String> = known
            .0
            .keys()
            .filter(|_| self.scope.rare && self.scope.is_built)
            .filter(is_rare)
            .cloned()
            .collect();
        take_gaps(rare, Status::Rare, known, syntax, &self.stop_words)
    }

    /// The options of the unknown words and of the terms.
    fn choose(&self, mut gaps: Vec<Gap>, proposals: Vec<Proposal>) -> Supplied {
        let (vocabulary, guesser) =
            (&self.survey.vocabulary, self.model.as_ref().and_then(|model| model.guesser.as_ref()));
        let fitting = Fitting {
            system: &self.system,
            balance: self.system.balance(),
            vocabulary,
            priors: &guesser.map_or(vocabulary, |guesser| guesser.vocabulary()).targets,
            most_options: self.choosing.k.map(usize::from),
            offers_copy: !self.choosing.no_copy,
            singles_out_copies: self.system.singles_out_copies(),
            casing: self.proposer.user().casing(),
        };
        let (mut entries, mut tally, mut unused) =
            (BTreeMap::new(), Tally::new(self.model.is_some()), Unused::default());
        for (gap, proposal) in gaps.iter_mut().zip(&proposals) {
            if gap.status == Status::Rare && proposal.basis != Basis::Terms {
                continue;
            }
            gap.status = if gap.status == Status::Rare { Status::Known } else { gap.status };
            let (options, left_out) = fitting.options(gap, proposal);
            tally.add(proposal, &options, !left_out.is_empty());
            entries.insert(gap.word.clone(), options);
            if proposal.basis != Basis::Model {
                left_out.iter().for_each(|(reason, target)| unused.add(*reason, &gap.word, target));
                proposal
                    .rejected
                    .iter()
                    .for_each(|(row, reason)| unused.add(*reason, &gap.word, &row.target));
            }
        }
        let tokens =
            gaps.iter().filter(|gap| gap.status != Status::Rare).map(|gap| gap.token.clone()).collect();
        Supplied {
            gaps,
            proposals,
            lexicon: Lexicon { entries },
            tokens,
            overturned: HashMap::default(),
            tally,
            unused,
        }
    }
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
        && model.and_then(|model| model.guesser.as_ref()?.composes()) == Some(false)
    {
        progress
            .note("no spans are composed: the model's table had too few two-word entries with alignments");
    }
}

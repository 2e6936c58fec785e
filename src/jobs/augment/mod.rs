//! From a system and a text to an augmented system.

mod choosing;
mod summary;
mod texts;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use self::choosing::{Choosing, Selection};
pub use self::summary::Augmented;
use self::summary::{Tally, Unused};
use super::find::{Extent, Finder, Findings};
use super::system_files::SystemFiles;
use crate::formats::sheet::Sheet;
use crate::lexicon::{Basis, Lexicon, Proposal};
use crate::moses::counts::WordCounts;
use crate::moses::options::Fitting;
use crate::moses::survey::Depth;
use crate::moses::system::System;
use crate::moses::write::{Destination, Form, Layout, Writer};
use crate::propose::{Model, Proposer, UserRows};
use crate::support::error::{Error, Result};
use crate::support::io::{Folder, Input};
use crate::support::language::{Casing, Expected, Languages};
use crate::support::progress::Progress;

/// The settings of [`augment`], and the keys of an experiment's `[[system]]`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Augmenting {
    /// A model that `train` wrote.
    pub model: Option<PathBuf>,
    /// Translations of your own, which win over the model's.
    pub lexicon: Option<PathBuf>,
    /// Words never to translate, one a line, in any case.
    pub keep: Option<PathBuf>,
    /// Also serve the model's N most frequent source words, as for a server without a test set.
    pub top_words: Option<usize>,
    /// The files to write.
    #[serde(flatten)]
    pub layout: Layout,
    /// The two languages.
    #[serde(flatten)]
    pub languages: Languages,
    /// How a word's options are chosen.
    #[serde(flatten)]
    pub choosing: Choosing,
    /// The Moses system.
    #[serde(flatten)]
    pub system: SystemFiles,
}

/// Writes to `folder` a copy of a system that has options for the unknown words of `texts`.
pub fn augment(
    job: &Augmenting,
    texts: &[PathBuf],
    folder: &Path,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Augmented> {
    if !job.has_translations() {
        return Err(Error::call("there is nothing to translate with", "give a --model, a --lexicon or both"));
    }
    Augmentation { job, system: &job.system.require()?, seed, progress }.run(texts, folder)
}

impl Augmenting {
    /// Whether there is anything to translate with.
    pub fn has_translations(&self) -> bool {
        self.model.is_some() || self.lexicon.is_some()
    }

    /// Every file that is read, apart from the texts.
    pub(crate) fn inputs(&self) -> Result<Vec<PathBuf>> {
        Ok([self.paths(), self.system.require()?.files()].concat())
    }

    fn paths(&self) -> Vec<PathBuf> {
        self.clone().paths_mut().map(std::mem::take).collect()
    }

    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        [&mut self.model, &mut self.lexicon, &mut self.keep]
            .into_iter()
            .flatten()
            .chain(self.system.paths_mut())
    }
}

/// The job, with its system open.
pub struct Augmentation<'a> {
    pub job: &'a Augmenting,
    pub system: &'a System,
    pub seed: u64,
    pub progress: &'a dyn Progress,
}

impl Augmentation<'_> {
    pub fn run(&self, texts: &[PathBuf], folder: &Path) -> Result<Augmented> {
        let Self { job, system, seed, progress } = *self;
        let needs_lines = job.layout.filter || job.layout.form == Some(Form::Markup);
        if needs_lines && job.top_words.is_some() {
            return Err(Error::call(
                "a filter and markup serve just the input, not the top words",
                "leave out --top-words",
            ));
        }
        let folder = Folder::open(folder, "augment", &[&job.paths(), texts, &system.files()].concat())?;
        let (mut destination, policy) =
            (Destination::new(&folder, &job.layout, system, texts)?, job.choosing.policy()?);
        let model = job.model.as_deref().map(Model::open).transpose()?;
        let (lines, mut counts) = texts::read(texts, needs_lines, system, progress)?;
        let user = self.user_rows(model.as_ref(), &mut counts)?;
        let finder = Finder {
            system,
            model: model.as_ref(),
            languages: &job.languages,
            depth: Depth::Words,
            as_is: job.system.as_is,
            seed,
            progress,
        };
        let findings = finder.find(counts)?;

        progress.begin("proposing options", 0);
        let proposer =
            Proposer::new(findings.model.clone(), Some(findings.survey.vocabulary.clone()), user, policy);
        let proposals = proposer.propose(&findings.gaps)?;
        let (lexicon, tally) = self.choose(&findings, &proposals, proposer.user(), model.as_ref());

        let aliases = texts::marked_gaps(
            if destination.form == Form::Markup { &[] } else { texts },
            &findings.gaps,
            system,
            progress,
        )?;
        let tokens: Vec<&str> =
            findings.gaps.iter().map(|gap| &gap.token).chain(&aliases).map(String::as_str).collect();
        destination.make_room(system, &lexicon);
        let writer = Writer {
            system,
            survey: &findings.survey,
            destination: &destination,
            texts: &lines,
            is_filtered: job.layout.filter,
            progress,
        };
        let (entries, outputs) = writer.write(&tokens, &lexicon)?;
        folder.publish(outputs)?;
        let files = destination.files().cloned().collect();
        Ok(Augmented {
            extent: Extent::of(&findings, &proposals),
            entries,
            files,
            marked: destination.marked,
            tally,
        })
    }

    /// Also adds the top words to `counts`, since the lexicon's are among them.
    fn user_rows(&self, model: Option<&Model>, counts: &mut WordCounts) -> Result<UserRows> {
        let Self { job, system, progress, .. } = *self;
        let stated = job.languages.or(model.map_or(&job.languages, |model| &model.languages));
        let expected =
            Expected { stated, guessed: Languages { source_lang: counts.language(), target_lang: None } };
        let read = |path: &PathBuf| Lexicon::of(Sheet::read(Input::open_text(path)?)?, &expected, progress);
        let lexicon = job.lexicon.as_ref().map(read).transpose()?.unwrap_or_default();
        let keep =
            job.keep.as_deref().map(Sheet::open).transpose()?.map(|sheet| sheet.words()).unwrap_or_default();
        if let Some(count) = job.top_words {
            texts::top_words(count, model, &lexicon, system, progress)?
                .into_iter()
                .for_each(|token| _ = counts.0.entry(token).or_default());
        }
        Ok(UserRows::new(lexicon, &keep, Casing::of(expected.likeliest().source_lang.as_ref())))
    }

    /// A lexicon with every gap in it. Tells of the user's rows that are not.
    fn choose(
        &self,
        findings: &Findings,
        proposals: &[Proposal],
        user: &UserRows,
        trained: Option<&Model>,
    ) -> (Lexicon, Tally) {
        let vocabulary = &findings.survey.vocabulary;
        let fitting = Fitting {
            system: self.system,
            vocabulary,
            priors: &trained
                .and_then(|model| model.guesser.as_ref())
                .map_or(vocabulary, |guesser| guesser.vocabulary())
                .targets,
            most_options: self.job.choosing.k.map(usize::from),
            offers_copy: !self.job.choosing.no_copy,
            singles_out_copies: self.system.singles_out_copies(),
            casing: user.casing(),
        };
        let (mut lexicon, mut tally, mut unused) =
            (Lexicon::default(), Tally::new(trained.is_some()), Unused::default());
        for (gap, proposal) in findings.gaps.iter().zip(proposals) {
            let (options, left_out) = fitting.options(gap, proposal);
            tally.add(proposal, &options, !left_out.is_empty());
            lexicon.entries.insert(gap.word.clone(), options);
            if proposal.basis != Basis::Model {
                left_out.iter().for_each(|(reason, target)| unused.add(*reason, &gap.word, target));
                proposal
                    .rejected
                    .iter()
                    .for_each(|(row, reason)| unused.add(*reason, &gap.word, &row.target));
            }
        }
        user.unmatched(&findings.gaps, vocabulary)
            .into_iter()
            .for_each(|(reason, source, target)| unused.add(reason, source, target));
        unused.report(self.progress);
        if self.job.keep.is_some() && proposals.iter().all(|proposal| proposal.basis != Basis::KeepList) {
            self.progress.note("none of the unknown words is on the list to keep");
        }
        (lexicon, tally)
    }
}

//! From a system and a text to an augmented system.

mod choosing;
mod review;
mod summary;
mod terms;
mod texts;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use self::choosing::{Choosing, Selection};
pub use self::summary::Augmented;
use self::summary::{Tally, Unused};
use super::find::{Extent, Finder, Findings};
use super::system_files::SystemFiles;
use crate::formats;
use crate::formats::sheet::Sheet;
use crate::lexicon::{Basis, Lexicon, Proposal, TableOption};
use crate::moses::counts::WordCounts;
use crate::moses::options::Fitting;
use crate::moses::survey::Depth;
use crate::moses::system::System;
use crate::moses::write::{Destination, Form, Layout, Writer};
use crate::propose::{Model, Proposer, UserRows};
use crate::support::error::{Error, Result};
use crate::support::io::{Folder, Output, protect_inputs, require_files};
use crate::support::language::{Casing, Expected, Languages};
use crate::support::progress::Progress;

/// The settings of [`augment`], and the keys of an experiment's `[[system]]`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Augmenting {
    /// A model that `train` wrote.
    pub model: Option<PathBuf>,
    /// Translations of your own, which win over the model's.
    pub lexicon: Vec<PathBuf>,
    /// Termbases, whose terms are forced on the system: TBX, TMX, MultiTerm XML, xlsx or columns of text.
    pub terms: Vec<PathBuf>,
    /// Where to write a sheet in which the choices can be corrected: an xlsx file, or else one with tabs.
    pub review: Option<PathBuf>,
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
        return Err(Error::call(
            "there is nothing to translate with",
            "give a --model, a --lexicon or --terms",
        ));
    }
    Augmentation { job, system: &job.system.require()?, seed, progress }.run(texts, folder)
}

impl Augmenting {
    /// Whether there is anything to translate with.
    pub fn has_translations(&self) -> bool {
        self.model.is_some() || !self.lexicon.is_empty() || !self.terms.is_empty()
    }

    /// Every file that is read, apart from the texts.
    pub(crate) fn inputs(&self) -> Result<Vec<PathBuf>> {
        Ok([self.paths(), self.system.require()?.files()].concat())
    }

    fn paths(&self) -> Vec<PathBuf> {
        self.clone().paths_mut().map(std::mem::take).collect()
    }

    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let lists =
            [&mut self.lexicon, &mut self.terms, &mut self.choosing.guarding.block].into_iter().flatten();
        self.model.iter_mut().chain(&mut self.keep).chain(lists).chain(self.system.paths_mut())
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
        let Self { job, system, progress, .. } = *self;
        let (folder, mut destination) = self.claim(texts, folder)?;
        let model = job.model.as_deref().map(Model::open).transpose()?;
        let (lines, counts) = texts::read(texts, system, progress)?;
        let (findings, proposer) = self.find(model.as_ref(), &lines, counts)?;

        progress.begin("proposing options", 0);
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
        let rows =
            || review::rows(&findings.gaps, &proposals, &lexicon, lines.iter().flatten(), &system.syntax);
        let sheet = job.review.as_ref().map(|path| formats::review::write(path, &rows())).transpose()?;
        folder.publish(outputs)?;
        sheet.map(Output::commit).transpose()?;
        let files = destination.files().chain(&job.review).cloned().collect();
        Ok(Augmented {
            extent: Extent::of(&findings, &proposals),
            entries,
            files,
            marked: destination.marked,
            tally,
        })
    }

    /// Fails now if the result could not be written.
    fn claim(&self, texts: &[PathBuf], folder: &Path) -> Result<(Folder, Destination)> {
        let Self { job, system, .. } = *self;
        if job.top_words.is_some() && (job.layout.filter || job.layout.form == Some(Form::Markup)) {
            return Err(Error::call(
                "a filter and markup serve just the input, not the top words",
                "leave out --top-words",
            ));
        }
        require_files(job.paths())?;
        let inputs = [&job.paths(), texts, &system.files()].concat();
        let folder = Folder::open(folder, "augment", &inputs)?;
        let destination = Destination::new(&folder, &job.layout, system, texts)?;
        if let Some(path) = &job.review {
            if std::path::absolute(path).is_ok_and(|path| destination.files().any(|file| *file == path)) {
                return Err(Error::call(
                    format!("two files would be written to {}", path.display()),
                    "name another file for --review",
                ));
            }
            protect_inputs(path, &inputs).and_then(|()| formats::review::claim(path))?;
        }
        Ok((folder, destination))
    }

    /// The texts' gaps, terms among them, and the proposer for them.
    fn find(
        &self,
        model: Option<&Model>,
        lines: &[Vec<String>],
        mut counts: WordCounts,
    ) -> Result<(Findings, Proposer)> {
        let Self { job, system, seed, progress } = *self;
        let stated = job.languages.or(model.map_or(&job.languages, |model| &model.languages));
        let guessed = Languages { source_lang: counts.language(), target_lang: None };
        let mut expected = Expected {
            stated,
            guessed: guessed.or(&model.map(Model::likeliest_languages).unwrap_or_default()),
        };
        let read_lexicon = |expected: &Expected| Lexicon::read(&job.lexicon, expected, progress);
        let early = job
            .top_words
            .map(|count| self.add_top_words(count, model, read_lexicon(&expected)?, &mut counts))
            .transpose()?;
        let finder = Finder {
            system,
            model,
            languages: &job.languages,
            depth: Depth::Words,
            as_is: job.system.as_is,
            seed,
            progress,
        };
        let mut findings = finder.find(counts)?;
        let vocabulary = findings.survey.vocabulary.clone();
        expected.guessed = expected.guessed.or(&vocabulary.languages());

        let mut lexicon = early.map_or_else(|| read_lexicon(&expected), Ok)?;
        let mut termbase = formats::terms::read(&job.terms, &expected, progress)?;
        termbase
            .entries
            .extend(lexicon.entries.extract_if(.., |_, options| options.iter().any(TableOption::is_term)));
        let keep =
            job.keep.as_deref().map(Sheet::open).transpose()?.map(|sheet| sheet.words()).unwrap_or_default();
        let mut user = UserRows::new(lexicon, &keep, Casing::of(expected.likeliest().source_lang.as_ref()));
        let escaped = |source: &String| findings.survey.shape.escaping().escape(source);
        let all_terms: Vec<String> =
            termbase.entries.keys().filter(|_| job.top_words.is_some()).map(escaped).collect();
        terms::add_gaps(
            &termbase,
            lines.iter().flatten().chain(&all_terms),
            (&system.syntax, &vocabulary),
            &mut findings.gaps,
            &mut user,
            progress,
        );
        let proposer = Proposer::new(
            findings.model.clone(),
            Some(vocabulary),
            user,
            job.choosing.policy(&expected.likeliest())?,
        );
        Ok((findings, proposer))
    }

    /// The lexicon's words are among them, and it is handed back.
    fn add_top_words(
        &self,
        count: usize,
        model: Option<&Model>,
        lexicon: Lexicon,
        counts: &mut WordCounts,
    ) -> Result<Lexicon> {
        texts::top_words(count, model, &lexicon, self.system, self.progress)?
            .into_iter()
            .for_each(|token| _ = counts.0.entry(token).or_default());
        Ok(lexicon)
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

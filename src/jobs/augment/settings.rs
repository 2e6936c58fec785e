//! The settings of `augment`, as its flags and an experiment's keys give them.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::choosing::Choosing;
use crate::error::{Error, Result};
use crate::formats::review;
use crate::formats::sheet::ColumnNames;
use crate::io::{is_rereadable, protect_inputs};
use crate::jobs::dev::DevFiles;
use crate::jobs::system_files::SystemFiles;
use crate::language::Languages;
use crate::moses::system::System;
use crate::moses::write::{Destination, Layout};
use crate::progress::Progress;
use crate::propose::Model;

/// The settings of [`augment`](crate::augment), and the keys of an experiment's `[[system]]`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Augmenting {
    /// A model that `train` wrote.
    pub model: Option<PathBuf>,
    /// Translations of your own, which win over the model's.
    pub lexicon: Vec<PathBuf>,
    /// Termbases, whose terms are forced on the system: TBX, TMX, MultiTerm XML, PO, xlsx or columns of text.
    pub terms: Vec<PathBuf>,
    /// The columns to read from a termbase, if its header does not show them.
    #[serde(flatten)]
    pub columns: ColumnNames,
    /// Where to write a review sheet, in which the choices can be corrected. It is a workbook if the name
    /// ends in `.xlsx`, and otherwise text with tabs.
    pub review: Option<PathBuf>,
    /// The decoder's translation of the text, made with the result of the same job. The review sheet then
    /// shows the options that the decoder has chosen.
    pub translation: Option<PathBuf>,
    /// A file of words and phrases never to translate, one a line. Their case is ignored.
    pub keep: Option<PathBuf>,
    /// The dev set that the word penalty is refitted on. If it has no reference, the penalty is fitted so
    /// that translations stay as long as those of the system before it was augmented.
    #[serde(flatten)]
    pub dev: DevFiles,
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

/// One run of `augment`: its settings, with the system already opened.
pub struct Augmentation<'a> {
    pub job: &'a Augmenting,
    pub system: Arc<System>,
    /// The model of `adapt`, which takes the place of the job's. It proposes nothing, and only serves with
    /// what it knows of the system.
    pub domain_model: Option<&'a Model>,
    /// The seed for random numbers.
    pub seed: u64,
    pub progress: &'a dyn Progress,
}

impl Augmenting {
    /// Whether there is anything to translate with.
    pub fn has_translations(&self) -> bool {
        self.model.is_some() || !self.lexicon.is_empty() || !self.terms.is_empty() || self.keep.is_some()
    }

    pub(super) fn require_translations(&self) -> Result<()> {
        if self.has_translations() {
            return Ok(());
        }
        Err(Error::call(
            "there is nothing to translate with",
            "give a --model, a --lexicon, --terms or --keep",
        ))
    }

    /// Fails if the dev set is incomplete or could not be read twice, or if the review sheet could not be
    /// written beside the `destination`'s files and the job's `inputs`.
    pub(crate) fn check_dev_set_and_review(
        &self,
        destination: &Destination,
        inputs: &[PathBuf],
    ) -> Result<()> {
        if self.dev.dev_source.is_none() && self.dev.dev_reference.is_some() {
            return Err(Error::call("a dev set's reference needs its source", "give --dev-source too"));
        }
        if self.dev.dev_source.is_some()
            && let Some(pipe) = self.paths().iter().find(|path| !is_rereadable(path))
        {
            return Err(Error::in_file(
                pipe,
                "this is a pipe, but refitting the length reads it twice",
                "name a file",
            ));
        }

        if self.translation.is_some() && self.review.is_none() {
            return Err(Error::call("a translation serves only the review sheet", "give --review too"));
        }
        let Some(review) = &self.review else { return Ok(()) };
        if std::path::absolute(review).is_ok_and(|review| destination.files().any(|file| *file == review)) {
            let problem = format!("two files would be written to {}", review.display());
            return Err(Error::call(problem, "name another file for --review"));
        }
        protect_inputs(review, inputs)?;
        // An older sheet at this path must hold no edits. In a sheet without checksums, an edit shows as a
        // translation that this run would not choose. The closure is asked whether this run chooses a given
        // translation for a given word. That is not known yet, so it accepts any; `Review::publish`
        // checks again with the real choices.
        review::ensure_replaceable(review, &|_, _| true)
    }

    /// Returns every file that the job reads, apart from the texts. The system's tables are among them, so
    /// this fails if no system is given or its ini cannot be read.
    pub(crate) fn inputs(&self) -> Result<Vec<PathBuf>> {
        Ok([self.paths(), self.system.require()?.files()].concat())
    }

    /// Returns the input files that the settings name directly.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        self.clone().paths_mut().map(std::mem::take).collect()
    }

    /// Gives mutable access to [`Self::paths`], so that an experiment can resolve them against its file's
    /// folder.
    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let mut paths: Vec<&mut PathBuf> = Vec::new();
        paths.extend(&mut self.model);
        paths.extend(&mut self.keep);
        paths.extend(&mut self.translation);
        paths.extend(&mut self.lexicon);
        paths.extend(&mut self.terms);
        paths.extend(&mut self.choosing.guarding.block);
        paths.extend(self.dev.paths_mut());
        paths.extend(self.system.paths_mut());
        paths.into_iter()
    }
}

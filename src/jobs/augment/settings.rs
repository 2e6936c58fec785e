//! The settings of `augment`, as its flags and an experiment's keys give them.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::choosing::Choosing;
use crate::error::{Error, Result};
use crate::formats::sheet::ColumnNames;
use crate::jobs::dev::DevFiles;
use crate::jobs::system_files::SystemFiles;
use crate::language::Languages;
use crate::moses::system::System;
use crate::moses::write::Layout;
use crate::progress::Progress;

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

    /// Returns every file that the job reads, apart from the texts. The system's tables are among them, so
    /// this fails if no system is given or its ini cannot be read.
    pub(crate) fn inputs(&self) -> Result<Vec<PathBuf>> {
        Ok([self.paths(), self.system.require()?.files()].concat())
    }

    /// Returns the input files that the settings name directly.
    pub(super) fn paths(&self) -> Vec<PathBuf> {
        self.clone().paths_mut().map(std::mem::take).collect()
    }

    /// Gives mutable access to [`Self::paths`], so that an experiment can resolve them against its file's
    /// folder.
    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let mut paths: Vec<&mut PathBuf> = Vec::new();
        paths.extend(&mut self.model);
        paths.extend(&mut self.keep);
        paths.extend(&mut self.lexicon);
        paths.extend(&mut self.terms);
        paths.extend(&mut self.choosing.guarding.block);
        paths.extend(self.dev.paths_mut());
        paths.extend(self.system.paths_mut());
        paths.into_iter()
    }
}

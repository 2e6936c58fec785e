//! The settings of `adapt`, as its flags give them.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::formats::sheet::ColumnNames;
use crate::jobs::augment::{Augmenting, Choosing};
use crate::jobs::guarding::Guarding;
use crate::jobs::train::Training;

/// A domain's texts. They need not be translations of each other, and must be tokenised, escaped and cased
/// like the system's table.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct DomainTexts {
    /// Texts in the source language. Without any, only the language model is adapted.
    pub source_text: Vec<PathBuf>,
    /// Texts in the target language.
    pub target_text: Vec<PathBuf>,
}

/// The settings of [`adapt`](crate::adapt).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Adapting {
    /// The domain's texts.
    #[serde(flatten)]
    pub texts: DomainTexts,
    /// A model that `train` wrote for the system. It saves training one.
    pub model: Option<PathBuf>,
    /// Translations of your own, or corrected review sheets, which win over what is learned.
    pub lexicon: Vec<PathBuf>,
    /// Termbases, whose terms are forced in all the forms that the source text has.
    pub terms: Vec<PathBuf>,
    /// The columns to read from a termbase, if its header does not show them.
    #[serde(flatten)]
    pub columns: ColumnNames,
    /// A file of words and phrases never to translate, one a line.
    pub keep: Option<PathBuf>,
    /// Where to write a review sheet of the words whose translation has changed.
    pub review: Option<PathBuf>,
    /// What may not be offered: blocked targets, and those below a least confidence.
    #[serde(flatten)]
    pub guarding: Guarding,
    /// The system, and how to train its model. A dev set also serves to refit the word penalty.
    #[serde(flatten)]
    pub training: Training,
}

impl Adapting {
    /// Checks that the settings agree with each other, and returns every file that the job reads.
    pub(crate) fn inputs(&self) -> Result<Vec<PathBuf>> {
        if self.training.system.ini.is_none() {
            return Err(Error::call("adapting writes a whole system, and so needs its ini", "give --ini"));
        }
        if self.texts.target_text.is_empty() {
            return Err(Error::call("adapting needs text in the target language", "give --target-text"));
        }

        let mut inputs = self.named_files();
        if self.model.is_none() {
            inputs.extend(self.training.inputs()?);
        } else if self.training.learns_from_more_than_system() {
            return Err(Error::call(
                "a --model is trained already, so the flags for training have no effect",
                "leave out either --model, or the vectors, dictionaries and method",
            ));
        } else {
            inputs.extend(self.training.system.require()?.files());
        }
        Ok(inputs)
    }

    /// The input files that the settings name directly.
    pub(super) fn named_files(&self) -> Vec<PathBuf> {
        self.clone().paths_mut().map(std::mem::take).collect()
    }

    /// Gives mutable access to [`Self::named_files`], so that an experiment can resolve them.
    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let lists =
            [&mut self.texts.source_text, &mut self.texts.target_text, &mut self.lexicon, &mut self.terms];
        let paths = lists.into_iter().flatten().chain(&mut self.model).chain(&mut self.keep);
        paths.chain(&mut self.guarding.block).chain(self.training.paths_mut())
    }

    /// The settings with which the system is augmented for the domain's source text.
    pub(super) fn augmenting(&self) -> Augmenting {
        Augmenting {
            lexicon: self.lexicon.clone(),
            terms: self.terms.clone(),
            columns: self.columns.clone(),
            review: self.review.clone(),
            keep: self.keep.clone(),
            dev: self.training.dev.clone(),
            languages: self.training.languages.clone(),
            choosing: Choosing { guarding: self.guarding.clone(), ..Choosing::default() },
            system: self.training.system.clone(),
            ..Augmenting::default()
        }
    }
}

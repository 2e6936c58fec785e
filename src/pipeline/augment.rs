//! From a system and a text to an augmented system.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::choose::{Chooser, Outcome, Policy, read_keep_list};
use super::find::{Extent, find};
use super::model::Model;
use super::system_files::SystemFiles;
use crate::augment::{self, Destination, Form};
use crate::error::{Error, Result};
use crate::io::Folder;
use crate::language::Languages;
use crate::lexicon::Lexicon;
use crate::moses::system::System;
use crate::progress::Progress;
use crate::unknowns::Class;

/// The flags of `augment`, and the keys of an experiment's `[[system]]`.
#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Augmenting {
    /// A model that `train` wrote
    #[arg(long)]
    pub model: Option<PathBuf>,
    /// Translations of your own, which win over the model's
    #[arg(long, value_name = "TSV")]
    pub lexicon: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub system: SystemFiles,
    /// Where the new entries go
    #[arg(long, value_enum, default_value_t)]
    pub form: Form,
    #[command(flatten)]
    #[serde(flatten)]
    pub policy: Policy,
    /// Words never to translate, one a line, in any case
    #[arg(long, value_name = "FILE")]
    pub keep: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub languages: Languages,
}

pub struct Summary {
    pub extent: Extent,
    /// How many distinct unknown words met each outcome.
    pub outcomes: BTreeMap<Outcome, usize>,
    pub entries: usize,
    pub destination: Destination,
}

impl Augmenting {
    pub fn has_translations(&self) -> bool {
        self.model.is_some() || self.lexicon.is_some()
    }

    /// Every file that is read, apart from the texts.
    pub fn inputs(&self) -> Result<Vec<PathBuf>> {
        Ok(self.clone().paths_mut().map(std::mem::take).chain(self.system.require()?.files()).collect())
    }

    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        [&mut self.model, &mut self.lexicon, &mut self.keep]
            .into_iter()
            .flatten()
            .chain(self.system.paths_mut())
    }

    pub fn run(&self, texts: &[PathBuf], folder: &Path, progress: &dyn Progress) -> Result<Summary> {
        if !self.has_translations() {
            return Err(Error::call(
                "there is nothing to translate with",
                "give a --model, a --lexicon or both",
            ));
        }
        self.run_on(&self.system.require()?, texts, folder, progress)
    }

    /// Like [`Self::run`], for a system that is open already.
    pub fn run_on(
        &self,
        system: &System,
        texts: &[PathBuf],
        folder: &Path,
        progress: &dyn Progress,
    ) -> Result<Summary> {
        let folder = Folder::create(folder)?;
        let inputs: Vec<PathBuf> =
            self.clone().paths_mut().map(std::mem::take).chain(texts.to_vec()).collect();
        let destination = Destination::new(&folder, self.form, system, &inputs)?;
        let model = self.model.as_deref().map(Model::open).transpose()?;
        let lexicon = self.lexicon.as_deref().map(Lexicon::read).transpose()?;
        let keep = self.keep.as_deref().map(read_keep_list).transpose()?.unwrap_or_default();

        let findings = find(system, texts, model.as_ref(), &self.languages, progress)?;
        progress.begin("choosing options", 0);
        let chooser =
            Chooser { model: model.as_ref(), lexicon: lexicon.as_ref(), keep: &keep, policy: &self.policy };
        let (chosen, outcomes) = chooser.choose(&findings)?;
        let tokens: Vec<&str> = findings.unknowns.iter().map(|unknown| unknown.token.as_str()).collect();
        let entries = augment::write(system, &findings.survey, &tokens, &chosen, &destination, progress)?;
        Ok(Summary { extent: findings.extent(), outcomes, entries, destination })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.extent)?;
        self.outcomes
            .iter()
            .try_for_each(|(&outcome, words)| writeln!(f, "{words:>8} {}", reason(outcome)))?;
        write!(f, "new entries: {}", self.entries)
    }
}

fn reason(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::FromLexicon => "given options from the lexicon",
        Outcome::FromModel => "given options from the model",
        Outcome::Kept => "left alone: on the list to keep",
        Outcome::Passed(Class::Name) => "left alone: names",
        Outcome::Passed(Class::Number) => "left alone: numbers",
        Outcome::Passed(Class::Function) => "left alone: function words",
        Outcome::Passed(_) => "left alone: symbols and addresses",
        Outcome::NoCandidate => "left alone: no translation found",
    }
}

//! From files to a model file.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::model::Model;
use super::system_files::SystemFiles;
use crate::dictionary::Dictionary;
use crate::error::{Error, Result};
use crate::induction::seeds::Seeds;
use crate::induction::{self, Report, Settings};
use crate::io::{Output, protect_inputs};
use crate::language::Languages;
use crate::moses::survey::Survey;
use crate::progress::Progress;
use crate::vectors::Vectors;

const DEFAULT_MAX_TARGETS: usize = 200_000;
/// How many of a table's source words a model remembers.
const VOCABULARY_LIMIT: usize = 1_000_000;

/// The flags of `train`, and the keys of an experiment's `[[model]]`.
#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Training {
    /// The source language's vectors: word2vec text or binary, or GloVe
    #[arg(long, value_name = "FILE")]
    pub source_vectors: PathBuf,
    /// The target language's vectors, most frequent word first
    #[arg(long, value_name = "FILE")]
    pub target_vectors: PathBuf,
    /// How many of the first target words are candidates [default: 200000]
    #[arg(long, value_name = "N")]
    pub max_targets: Option<NonZeroUsize>,
    /// Seed pairs, source first: columns of text or an Apertium .dix; may be repeated
    #[arg(long, value_name = "FILE")]
    pub dictionary: Vec<PathBuf>,
    /// Seed pairs with the target first; may be repeated
    #[arg(long, value_name = "FILE")]
    pub reversed_dictionary: Vec<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub system: SystemFiles,
    #[command(flatten)]
    #[serde(flatten)]
    pub languages: Languages,
    #[command(flatten)]
    #[serde(flatten)]
    pub settings: Settings,
}

impl Training {
    /// Checks all that can be checked at once, and returns every file that training reads.
    pub fn inputs(&self) -> Result<Vec<PathBuf>> {
        self.settings.check()?;
        let system = self.system.open()?;
        if self.dictionary.is_empty() && self.reversed_dictionary.is_empty() && system.is_none() {
            return Err(Error::call(
                "training needs seed pairs",
                "give a --dictionary, or a Moses system with --ini or --table",
            ));
        }
        Ok(self
            .clone()
            .paths_mut()
            .map(std::mem::take)
            .chain(system.iter().flat_map(|system| system.files()))
            .collect())
    }

    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let vectors = [&mut self.source_vectors, &mut self.target_vectors].into_iter();
        vectors
            .chain(&mut self.dictionary)
            .chain(&mut self.reversed_dictionary)
            .chain(self.system.paths_mut())
    }

    pub fn run(&self, output: &Path, seed: u64, progress: &dyn Progress) -> Result<Report> {
        protect_inputs(output, self.inputs()?)?;
        let output = Output::create(output)?;

        // The small files first, so that a mistake in one shows at once.
        let read = |path: &PathBuf| Dictionary::read(path, progress);
        let reversed = self.reversed_dictionary.iter().map(|path| read(path).map(Dictionary::reversed));
        let dictionaries: Vec<Dictionary> =
            self.dictionary.iter().map(read).chain(reversed).collect::<Result<_>>()?;
        let survey = self
            .system
            .open()?
            .map(|system| Survey::of(&system, &mut HashSet::default(), VOCABULARY_LIMIT, progress));
        let vocabulary = survey.transpose()?.map(|survey| survey.vocabulary);
        let source = Vectors::read(&self.source_vectors, usize::MAX, progress)?;
        let target = Vectors::read(
            &self.target_vectors,
            self.max_targets.map_or(DEFAULT_MAX_TARGETS, usize::from),
            progress,
        )?;

        let mut seeds = Seeds::default();
        for dictionary in &dictionaries {
            seeds.add_dictionary(dictionary, &source.words, &target.words, progress)?;
        }
        if let Some(vocabulary) = &vocabulary {
            seeds.add_table(vocabulary, &source.words, &target.words, progress);
        }
        let (space, report) = induction::train(source, target, &seeds, &self.settings, seed, progress)?;
        let model = Model { languages: self.languages.clone(), space, vocabulary };
        progress.begin("writing the model", 0);
        model.save(output)?;
        Ok(report)
    }
}

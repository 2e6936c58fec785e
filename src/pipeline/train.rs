//! From files to a model file.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::dev::DevFiles;
use super::links::LinkFiles;
use super::model::Model;
use super::system_files::SystemFiles;
use crate::dictionary::Dictionary;
use crate::error::{Error, Result};
use crate::induction::seeds::Seeds;
use crate::induction::{self, Both, Inducer, Material, Settings};
use crate::io::{Output, protect_inputs};
use crate::language::Languages;
use crate::moses::survey::{Depth, Survey};
use crate::progress::Progress;
use crate::propose::Knowledge;
use crate::vectors::Vectors;
use crate::vocabulary::SystemVocabulary;

const DEFAULT_MAX_TARGETS: usize = 200_000;

/// The flags of `train`, and the keys of an experiment's `[[model]]`.
#[derive(Clone, Debug, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Training {
    /// The source language's vectors: word2vec text or binary, GloVe, or a fastText .bin
    #[arg(long, value_name = "FILE")]
    pub source_vectors: Option<PathBuf>,
    /// The target language's vectors, most frequent word first
    #[arg(long, value_name = "FILE")]
    pub target_vectors: Option<PathBuf>,
    /// How many of the first target words are candidates [default: 200000]
    #[arg(long, value_name = "N")]
    pub max_targets: Option<NonZeroUsize>,
    /// Seed pairs, source first: columns of text or an Apertium .dix; may be repeated
    #[arg(long, value_name = "FILE")]
    pub dictionary: Vec<PathBuf>,
    /// Seed pairs with the target first; may be repeated
    #[arg(long, value_name = "FILE")]
    pub reversed_dictionary: Vec<PathBuf>,
    /// Source words' features in a space that both languages share, such as a CNN's for images;
    /// a word may have several rows; may be repeated
    #[arg(long, value_name = "FILE")]
    pub source_features: Vec<PathBuf>,
    /// Target words' features, one file for each of the source's
    #[arg(long, value_name = "FILE")]
    pub target_features: Vec<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub languages: Languages,
    #[command(flatten)]
    #[serde(flatten)]
    pub system: SystemFiles,
    #[command(flatten)]
    #[serde(flatten)]
    pub dev: DevFiles,
    #[command(flatten)]
    #[serde(flatten)]
    pub links: LinkFiles,
    #[command(flatten)]
    #[serde(flatten)]
    pub settings: Settings,
}

pub struct Summary {
    induction: Option<induction::Report>,
    /// The words of the table, and the unknown words of the dev set.
    learned_from: Option<(usize, Option<usize>)>,
}

impl Training {
    /// Checks all that can be checked at once, and returns every file that training reads.
    pub fn inputs(&self) -> Result<Vec<PathBuf>> {
        let system = self.system.open()?;
        let needs_vectors = system.is_none()
            || self.settings != Settings::default()
            || !self.links.is_empty()
            || !self.source_features.is_empty();
        if self.source_vectors.is_some() != self.target_vectors.is_some()
            || (self.source_vectors.is_none() && needs_vectors)
        {
            return Err(Error::call(
                "this training needs both languages' vectors",
                "give --source-vectors and --target-vectors; with just --ini, leave out both",
            ));
        }
        if self.source_features.len() != self.target_features.len() {
            return Err(Error::call(
                "feature files come in pairs",
                "give one --target-features for each --source-features",
            ));
        }
        self.settings.check(self.source_features.len(), !self.links.is_empty())?;
        self.links.check(&self.languages)?;
        self.dev.check(system.is_some())?;
        Ok(self
            .clone()
            .paths_mut()
            .map(std::mem::take)
            .chain(system.iter().flat_map(|system| system.files()))
            .collect())
    }

    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let lists = [
            &mut self.dictionary,
            &mut self.reversed_dictionary,
            &mut self.source_features,
            &mut self.target_features,
        ];
        let own =
            self.source_vectors.iter_mut().chain(&mut self.target_vectors).chain(lists.into_iter().flatten());
        own.chain(self.system.paths_mut()).chain(self.dev.paths_mut()).chain(self.links.paths_mut())
    }

    pub fn run(&self, output: &Path, seed: u64, progress: &dyn Progress) -> Result<Summary> {
        let inputs = self.inputs()?;
        protect_inputs(output, &inputs)?;
        crate::io::require_files(self.clone().paths_mut())?;
        let output = Output::create(output)?;
        let (model, summary) = self.fit(seed, progress)?;
        progress.begin("writing the model", 0);
        model.save(output).map(|()| summary)
    }

    pub fn fit(&self, seed: u64, progress: &dyn Progress) -> Result<(Model, Summary)> {
        // The small files first, so that a mistake in one shows at once.
        let read = |path: &PathBuf| Dictionary::read(path, progress);
        let reversed = self.reversed_dictionary.iter().map(|path| read(path).map(Dictionary::reversed));
        let dictionaries: Vec<Dictionary> =
            self.dictionary.iter().map(read).chain(reversed).collect::<Result<_>>()?;
        let (mut vocabulary, mut dev) = (None, None);
        if let Some(system) = self.system.open()? {
            let mut text = self.dev.read(&system)?;
            let survey = Survey::of(&system, &mut text.unknown, Depth::Model, progress)?;
            vocabulary = Some(survey.vocabulary).filter(|vocabulary| !vocabulary.sources.is_empty());
            dev = text.into_dev_set(&system);
            if vocabulary.is_none() {
                let (table, problem) =
                    (&system.main_table().path, "no one-word entries can be read from this table");
                let advice = "train with the text table that the system was made from, to get compounds, inflections and a fitted choice";
                if self.source_vectors.is_none() || dev.is_some() {
                    return Err(Error::in_file(table, problem, advice));
                }
                progress.note(&format!("{}: {problem}; {advice}", table.display()));
            }
        }

        let (inducer, induction) = self.induce(&dictionaries, vocabulary.as_ref(), seed, progress)?.unzip();
        if inducer.is_none() {
            let pairs = dictionaries
                .iter()
                .flat_map(|dictionary| &dictionary.pairs)
                .map(|pair| (pair.source.as_str(), pair.target.as_str()));
            vocabulary = vocabulary.map(|vocabulary| vocabulary.with_pairs(pairs));
        }
        let fit_ranker = |vocabulary| {
            Knowledge::learn(vocabulary, inducer.as_ref())?.fit_ranker(dev.as_ref(), seed, progress)
        };
        let ranker = vocabulary.as_ref().map(fit_ranker).transpose()?;
        let learned_from = vocabulary
            .as_ref()
            .map(|vocabulary| (vocabulary.sources.len(), dev.map(|dev| dev.unknowns.len())));
        Ok((
            Model { languages: self.languages.clone(), inducer, system: vocabulary.zip(ranker) },
            Summary { induction, learned_from },
        ))
    }

    fn induce(
        &self,
        dictionaries: &[Dictionary],
        vocabulary: Option<&SystemVocabulary>,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Option<(Inducer, induction::Report)>> {
        let (Some(source), Some(target)) = (&self.source_vectors, &self.target_vectors) else {
            return Ok(None);
        };
        let mut target =
            Vectors::read(target, self.max_targets.map_or(DEFAULT_MAX_TARGETS, usize::from), progress)?;
        target.subwords = None;
        let source = Vectors::read(source, usize::MAX, progress)?;
        let mut seeds = Seeds::default();
        dictionaries.iter().try_for_each(|dictionary| {
            seeds.add_dictionary(dictionary, &source.words, &target.words, progress)
        })?;
        vocabulary.inspect(|vocabulary| seeds.add_table(vocabulary, &source.words, &target.words, progress));
        let seeds = (!dictionaries.is_empty() || vocabulary.is_some()).then_some(seeds);

        let bridges = self.links.read(&self.languages, &target.words, progress)?;
        let read_features = |(source, target): (&PathBuf, &PathBuf)| {
            Ok(Both {
                source: Vectors::read_repeated(source, progress)?,
                target: Vectors::read_repeated(target, progress)?,
            })
        };
        let features = self
            .source_features
            .iter()
            .zip(&self.target_features)
            .map(read_features)
            .collect::<Result<_>>()?;
        induction::train(
            Material { vectors: Both { source, target }, seeds, dictionaries, bridges, features },
            &self.settings,
            seed,
            progress,
        )
        .map(Some)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let choice = self.learned_from.map(|(table, dev)| {
            let dev =
                dev.map(|words| format!(" and the dev set's {words} unknown words")).unwrap_or_default();
            format!("the choice of options is learned from {table} known words{dev}")
        });
        write!(
            f,
            "{}",
            self.induction.iter().map(ToString::to_string).chain(choice).collect::<Vec<_>>().join("\n")
        )
    }
}

//! From files to a model file.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::dev::DevFiles;
use super::links::LinkFiles;
use super::system_files::SystemFiles;
use crate::error::{Error, Result};
use crate::formats::dictionary::{Dictionary, Pair, Unread};
use crate::formats::vectors::{Vectors, is_alphabetical};
use crate::induction::seeds::{Seeds, check_column_order};
use crate::induction::{self, Both, Material, Settings, VectorModel, Wordlist};
use crate::io::{Output, is_rereadable, protect_inputs};
use crate::language::{Expected, Languages};
use crate::lexicon::entries::AlignedPair;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::moses::gather::Gathering;
use crate::moses::survey::{Depth, Survey};
use crate::progress::Progress;
use crate::propose::{CandidateModel, DevSet, Model};
use crate::text::tokens;

const DEFAULT_MAX_TARGETS: usize = 200_000;

/// The settings of [`train`], and the keys of an experiment's `[[model]]`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Training {
    /// The source language's vectors: word2vec text or binary, GloVe, or a fastText .bin.
    pub source_vectors: Option<PathBuf>,
    /// The target language's vectors, most frequent word first.
    pub target_vectors: Option<PathBuf>,
    /// How many of the first target words are candidates; by default, 200000.
    pub max_targets: Option<NonZeroUsize>,
    /// Seed pairs, source first: columns of text or an Apertium .dix.
    pub dictionary: Vec<PathBuf>,
    /// Seed pairs with the target first.
    pub reversed_dictionary: Vec<PathBuf>,
    /// Source words' features in a space that both languages share, such as a CNN's for images;
    /// a word may have several rows.
    pub source_features: Vec<PathBuf>,
    /// Target words' features, one file for each of the source's.
    pub target_features: Vec<PathBuf>,
    /// The two languages.
    #[serde(flatten)]
    pub languages: Languages,
    /// The Moses system.
    #[serde(flatten)]
    pub system: SystemFiles,
    /// A dev set.
    #[serde(flatten)]
    pub dev: DevFiles,
    /// Linked titles and third languages.
    #[serde(flatten)]
    pub links: LinkFiles,
    /// The vectors' method.
    #[serde(flatten)]
    pub settings: Settings,
}

/// What [`train`] learned from, and how well. It prints as a summary for the user.
pub struct Trained {
    induction: Option<induction::Report>,
    /// The words of the table, and the unknown words of the dev set.
    learned_from: Option<(usize, Option<usize>)>,
}

/// What a system gives to learn from.
#[derive(Default)]
struct Surveyed {
    vocabulary: Option<Arc<SystemVocabulary>>,
    sightings: Option<Vec<AlignedPair>>,
    dev: Option<DevSet>,
}

/// Learns translations, and writes the model to `output`.
pub fn train(job: &Training, output: &Path, seed: u64, progress: &dyn Progress) -> Result<Trained> {
    protect_inputs(output, job.inputs()?)?;
    crate::io::require_files(job.clone().paths_mut())?;
    let output = Output::create(output)?;
    let (model, summary) = job.fit(seed, progress)?;
    progress.begin("writing the model", 0);
    model.save(output).map(|()| summary)
}

impl Training {
    /// Checks all that can be checked at once, and returns every file that training reads.
    pub(crate) fn inputs(&self) -> Result<Vec<PathBuf>> {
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

    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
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

    pub(crate) fn fit(&self, seed: u64, progress: &dyn Progress) -> Result<(Model, Trained)> {
        // The small files first, so that a mistake in one shows at once.
        let files = self
            .dictionary
            .iter()
            .map(|path| (path, false))
            .chain(self.reversed_dictionary.iter().map(|path| (path, true)));
        let unread =
            files.map(|(path, is_reversed)| Ok((Unread::open(path)?, is_reversed))).collect::<Result<_>>()?;
        let Surveyed { mut vocabulary, sightings, dev } = self.read_system(progress)?;
        let vectors = self.read_vectors(progress)?;
        let (dictionaries, forbidden) =
            self.read_dictionaries(unread, vectors.as_ref(), vocabulary.as_deref(), progress)?;
        let induced =
            vectors.map(|vectors| self.induce(vectors, &dictionaries, vocabulary.as_deref(), seed, progress));
        let (vector_model, induction) =
            induced.transpose()?.map(|(vector_model, report)| (Arc::new(vector_model), report)).unzip();

        if let Some(table) = vocabulary.as_mut().filter(|_| !dictionaries.is_empty()) {
            *table = Arc::new(with_dictionaries(table, &dictionaries, progress)?);
        }
        drop(dictionaries);
        let learned_from = vocabulary
            .as_ref()
            .map(|table| (table.sources.len(), dev.as_ref().map(|dev| dev.unknowns.len())));
        let candidate_model = vocabulary
            .map(|table| {
                CandidateModel::learn(
                    table,
                    vector_model.clone(),
                    sightings.as_deref(),
                    dev.as_ref(),
                    seed,
                    progress,
                )
            })
            .transpose()?;
        let model = Model {
            languages: self.languages.clone(),
            vector_model,
            candidate_model: candidate_model.map(Arc::new),
            forbidden: Arc::new(forbidden),
            is_format_1: false,
        };
        Ok((model, Trained { induction, learned_from }))
    }

    fn read_system(&self, progress: &dyn Progress) -> Result<Surveyed> {
        let Some(system) = self.system.open()? else { return Ok(Surveyed::default()) };
        let syntax = &system.syntax;
        let dev = self.dev.read(syntax, progress)?;
        let mut unknown = dev.as_ref().map(|dev| dev.source.distinct_tokens(syntax)).unwrap_or_default();
        let gathering = Gathering { samples: system.lack_of_phrases().is_none(), ..Gathering::default() };
        let Survey { vocabulary, gathered, .. } =
            Survey::of(&system, &mut unknown, Depth::Model, gathering, progress)?;

        if !vocabulary.sources.is_empty() {
            if let Some(dev) = &dev {
                dev.check_preparation(&unknown, &vocabulary, syntax, self.system.as_is, progress)?;
            }
            let dev = dev.and_then(|dev| dev.into_dev_set(&unknown, &system));
            return Ok(Surveyed {
                vocabulary: Some(vocabulary),
                sightings: gathering.samples.then_some(gathered.sightings),
                dev,
            });
        }
        let (table, problem) = (&system.main_table().path, "no one-word entries can be read from this table");
        let advice = "train with the text table that the system was made from, to get compounds, inflections and a fitted choice";
        if self.source_vectors.is_none() || dev.is_some() {
            return Err(Error::in_file(table, problem, advice));
        }
        progress.note(&format!("{}: {problem}; {advice}", table.display()));
        Ok(Surveyed::default())
    }

    /// In the languages that the vectors or the table seem to have. Also returns the forbidden pairs.
    fn read_dictionaries(
        &self,
        unread: Vec<(Unread, bool)>,
        vectors: Option<&Both<Vectors>>,
        table: Option<&SystemVocabulary>,
        progress: &dyn Progress,
    ) -> Result<(Vec<Dictionary>, Wordlist)> {
        let by_vectors =
            vectors.map(|Both { source, target }| Languages::of_ranked(&source.words, &target.words));
        let guessed =
            by_vectors.unwrap_or_default().or(&table.map(SystemVocabulary::languages).unwrap_or_default());
        let expected = Expected { stated: self.languages.clone(), guessed };
        let read = |(unread, is_reversed): (Unread, bool)| {
            Ok(unread.read(&expected, is_reversed, progress)?.with_alternatives_apart())
        };
        let mut dictionaries: Vec<Dictionary> = unread.into_iter().map(read).collect::<Result<_>>()?;
        let forbidden = Wordlist::new(dictionaries.iter().flat_map(|dictionary| &dictionary.forbidden));
        dictionaries.iter_mut().for_each(|dictionary| {
            dictionary.pairs.retain(|pair| !forbidden.has(&pair.source, &pair.target))
        });
        Ok((dictionaries, forbidden))
    }

    fn read_vectors(&self, progress: &dyn Progress) -> Result<Option<Both<Vectors>>> {
        let (Some(source_path), Some(target_path)) = (&self.source_vectors, &self.target_vectors) else {
            return Ok(None);
        };
        let mut target =
            Vectors::read(target_path, self.max_targets.map_or(DEFAULT_MAX_TARGETS, usize::from), progress)?;
        let is_cut = self.max_targets.is_none() && target.words.len() == DEFAULT_MAX_TARGETS;
        if is_cut && is_alphabetical(&target.words) && is_rereadable(target_path) {
            target = Vectors::read(target_path, usize::MAX, progress)?;
        }
        target.subwords = None;
        let source = Vectors::read(source_path, usize::MAX, progress)?;
        for (path, _) in [(source_path, &source), (target_path, &target)]
            .into_iter()
            .filter(|(_, vectors)| is_alphabetical(&vectors.words))
        {
            let harm =
                "rare words are taken for frequent ones, and --max-targets cuts off the end of the alphabet";
            progress.note(&format!(
                "{}: the words are in alphabetical order, so {harm}; sort them by frequency",
                path.display()
            ));
        }
        Ok(Some(Both { source, target }))
    }

    fn induce(
        &self,
        Both { source, target }: Both<Vectors>,
        dictionaries: &[Dictionary],
        vocabulary: Option<&SystemVocabulary>,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<(VectorModel, induction::Report)> {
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
    }
}

/// The dictionaries' pairs join the table's, so that they reach compounds and inflected forms too.
fn with_dictionaries(
    table: &SystemVocabulary,
    dictionaries: &[Dictionary],
    progress: &dyn Progress,
) -> Result<SystemVocabulary> {
    for dictionary in dictionaries {
        check_column_order(dictionary, &table.sources, table.targets.words())?;
        let count = |test: &dyn Fn(&Pair) -> bool| dictionary.pairs.iter().filter(|pair| test(pair)).count();
        let new = count(&|pair| !pair.source.contains(' ') && table.sources.find(&pair.source).is_none());
        let known =
            count(&|pair| tokens(&pair.target).all(|word| table.targets.words().find(word).is_some()));
        let (path, total) = (dictionary.path.display(), dictionary.pairs.len());
        let doubt = if total >= 20 && 20 * known < total {
            "; the system knows hardly any of their targets, so check the file's languages"
        } else {
            ""
        };
        progress.note(&format!("{path}: {new} of {total} pairs are for words that the table lacks{doubt}"));
    }
    let pairs = dictionaries.iter().flat_map(|dictionary| &dictionary.pairs);
    Ok(table.with_pairs(pairs.map(|pair| (pair.source.as_str(), pair.target.as_str(), pair.weight))))
}

impl fmt::Display for Trained {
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

//! The `train` command: learns a model, and writes it to a file.
//!
//! A model has up to two parts. The candidate model is learned from a system's phrase table: how its
//! words are inflected, compounded and spelled, and a ranker that says how far to trust each
//! candidate. The vector model is learned if word vectors are given: it maps the two languages' vectors
//! into one space, using seed pairs from the table and from dictionaries. This file reads the inputs
//! and calls the two learners, which are in `propose/` and `induction/`.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::dev::DevFiles;
use super::links::LinkFiles;
use super::system_files::SystemFiles;
use crate::error::{Error, Result};
use crate::formats::dictionary::{Dictionary, DictionaryFile, DictionaryPair};
use crate::formats::vectors::{Vectors, is_alphabetical};
use crate::induction::seeds::{Seeds, check_column_order};
use crate::induction::{self, Both, PairList, Settings, TrainingData, VectorModel};
use crate::io::{Digest, Output, is_rereadable, protect_inputs, require_files};
use crate::language::{ExpectedLanguages, Languages};
use crate::lexicon::entries::AlignedPair;
use crate::lexicon::excerpt::TableExcerpt;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::moses::gather::GatherPlan;
use crate::moses::survey::{Remembered, Survey, SurveyDepth};
use crate::progress::Progress;
use crate::propose::{CandidateModel, DevSet, Model};
use crate::text::tokens;

/// Unless the user says otherwise, only this many of the most frequent target vectors are read. A file in
/// alphabetical order is read whole, if it can be read twice.
const DEFAULT_MAX_TARGETS: usize = 200_000;
/// A dictionary with fewer pairs than this is too small to tell whether it has the wrong languages.
const MIN_PAIRS_TO_JUDGE: usize = 20;
/// A dictionary seems to have the wrong languages if the system can write the targets of less than this
/// percentage of its pairs.
const MIN_PERCENT_OF_TARGETS_KNOWN: usize = 5;

/// The settings of [`train`], and the keys of an experiment's `[[model]]`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Training {
    /// The source language's vectors: word2vec text or binary, GloVe, or a fastText .bin.
    pub source_vectors: Option<PathBuf>,
    /// The target language's vectors, most frequent word first.
    pub target_vectors: Option<PathBuf>,
    /// How many of the first target vectors may be proposed as translations; by default, 200000, or all in a
    /// file that is in alphabetical order and is no pipe.
    pub max_targets: Option<NonZeroUsize>,
    /// Dictionaries with the source first: columns of text or an Apertium .dix.
    pub dictionary: Vec<PathBuf>,
    /// Dictionaries with the target first.
    pub reversed_dictionary: Vec<PathBuf>,
    /// Files of further vectors for source words, in a space that both languages share, such as a CNN's
    /// features of images of each word. A word may have several rows.
    pub source_features: Vec<PathBuf>,
    /// The same for target words, with one file for each file of `source_features`.
    pub target_features: Vec<PathBuf>,
    /// The source and target languages.
    #[serde(flatten)]
    pub languages: Languages,
    /// The Moses system whose table to learn from.
    #[serde(flatten)]
    pub system: SystemFiles,
    /// A dev set to fit the ranker on.
    #[serde(flatten)]
    pub dev: DevFiles,
    /// Linked Wikipedia titles, and dictionaries with third languages.
    #[serde(flatten)]
    pub links: LinkFiles,
    /// How the vector model is learned.
    #[serde(flatten)]
    pub settings: Settings,
}

/// What [`train`] learned from, and how well. It prints as a summary for the user.
pub struct Trained {
    /// The report on the vector model, if one was learned.
    induction: Option<induction::TrainingReport>,
    /// The number of source words that the candidate model was learned from, if one was. It includes the
    /// words that dictionaries added to the table's.
    known_words: Option<usize>,
    /// The number of unknown words in the dev set, if there was one.
    dev_words: Option<usize>,
}

/// What training takes from the system and the dev set. All is `None` without a readable table.
#[derive(Default)]
struct SystemData {
    vocabulary: Option<Arc<SystemVocabulary>>,
    /// A sample of the table's phrase pairs with their word alignments, to learn frames and templates from.
    /// Frames and templates give only competing options, so it is `None` if the system cannot take such
    /// options, as a hierarchical or factored one cannot.
    aligned_pairs: Option<Vec<AlignedPair>>,
    /// The excerpt of the table, under the same condition.
    excerpt: Option<TableExcerpt>,
    language_models: Option<Vec<(Digest, f32)>>,
    dev: Option<DevSet>,
}

/// A dictionary file that is open, but whose columns cannot be chosen until the languages are known.
struct OpenDictionary {
    file: DictionaryFile,
    /// Whether the target comes first.
    is_reversed: bool,
}

/// Learns a model from a system's table, from vectors or from both, with the help of any dictionaries, and
/// writes it to `output`. `seed` is the random seed, and has nothing to do with seed pairs.
pub fn train(job: &Training, output: &Path, seed: u64, progress: &dyn Progress) -> Result<Trained> {
    // This refuses an output that would overwrite an input.
    protect_inputs(output, job.inputs()?)?;
    require_files(job.clone().paths_mut())?;
    // The file is created first, so that a wrong path shows before the long work.
    let output = Output::create(output)?;

    let (model, summary) = job.fit(seed, progress)?;
    progress.begin("writing the model", 0);
    model.write(output)?.commit()?;
    Ok(summary)
}

impl Training {
    /// Checks that the settings agree with each other, and returns every file that training reads.
    pub(crate) fn inputs(&self) -> Result<Vec<PathBuf>> {
        let system = self.system.open()?;
        self.check(system.is_some())?;

        let mut inputs: Vec<PathBuf> = self.clone().paths_mut().map(std::mem::take).collect();
        if let Some(system) = system {
            inputs.extend(system.files());
        }
        Ok(inputs)
    }

    /// Whether any setting is given beside the system, its languages and a dev set.
    pub(crate) fn learns_from_more_than_system(&self) -> bool {
        let mut others = Self { system: SystemFiles::default(), dev: DevFiles::default(), ..self.clone() };
        others.paths_mut().next().is_some()
            || self.max_targets.is_some()
            || self.settings != Settings::default()
    }

    /// Fails if a setting lacks another that it needs. Vectors are needed without a system, and also if any
    /// setting for the vector model is given.
    fn check(&self, has_system: bool) -> Result<()> {
        let needs_vectors = !has_system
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
        self.dev.check(has_system)
    }

    /// The paths of all input files that the settings name, without the files that an ini names in turn. They
    /// are mutable so that an experiment can resolve them.
    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let lists = [
            &mut self.dictionary,
            &mut self.reversed_dictionary,
            &mut self.source_features,
            &mut self.target_features,
        ];
        let paths =
            self.source_vectors.iter_mut().chain(&mut self.target_vectors).chain(lists.into_iter().flatten());
        paths.chain(self.system.paths_mut()).chain(self.dev.paths_mut()).chain(self.links.paths_mut())
    }

    /// Learns the model with this random `seed`, without writing it to a file.
    pub(crate) fn fit(&self, seed: u64, progress: &dyn Progress) -> Result<(Model, Trained)> {
        // The dictionaries are opened first, so that a mistake in one shows at once.
        let open_dictionaries = self.open_dictionaries()?;
        let SystemData { mut vocabulary, aligned_pairs, excerpt, language_models, dev } =
            self.read_system(progress)?;
        let vectors = self.read_vectors(progress)?;
        let (dictionaries, forbidden) =
            self.read_dictionaries(open_dictionaries, vectors.as_ref(), vocabulary.as_deref(), progress)?;

        let mut summary = Trained { induction: None, known_words: None, dev_words: None };
        let mut vector_model = None;
        if let Some(vectors) = vectors {
            let (learned, report) =
                self.learn_vector_model(vectors, &dictionaries, vocabulary.as_deref(), seed, progress)?;
            vector_model = Some(Arc::new(learned));
            summary.induction = Some(report);
        }

        if let Some(table) = &mut vocabulary
            && !dictionaries.is_empty()
        {
            *table = Arc::new(with_dictionaries(table, &dictionaries, progress)?);
        }
        // This frees the dictionaries' memory before the candidate model is learned.
        drop(dictionaries);

        let mut candidate_model = None;
        if let Some(table) = vocabulary {
            summary.known_words = Some(table.sources.len());
            summary.dev_words = dev.as_ref().map(|dev| dev.unknowns.len());
            let aligned_pairs = aligned_pairs.as_deref();
            let learned = CandidateModel::learn(
                table,
                vector_model.clone(),
                aligned_pairs,
                dev.as_ref(),
                seed,
                progress,
            )?;
            candidate_model = Some(Arc::new(learned));
        }

        let model = Model {
            languages: self.languages.clone(),
            vector_model,
            candidate_model,
            forbidden: Arc::new(forbidden),
            excerpt: excerpt.map(Arc::new),
            language_models,
            // Only a model that is read from a file can have the oldest file format.
            is_format_1: false,
        };
        Ok((model, summary))
    }

    fn open_dictionaries(&self) -> Result<Vec<OpenDictionary>> {
        let mut opened = Vec::new();
        for (paths, is_reversed) in [(&self.dictionary, false), (&self.reversed_dictionary, true)] {
            for path in paths {
                opened.push(OpenDictionary { file: DictionaryFile::open(path)?, is_reversed });
            }
        }
        Ok(opened)
    }

    /// Surveys the system, if one is named, and reads the dev set.
    fn read_system(&self, progress: &dyn Progress) -> Result<SystemData> {
        let Some(system) = self.system.open()? else { return Ok(SystemData::default()) };
        let syntax = &system.syntax;
        let dev = self.dev.read(syntax, progress)?;

        // The survey removes the known words, and so leaves the dev set's unknown ones.
        let mut unknown = dev.as_ref().map(|dev| dev.source.distinct_tokens(syntax)).unwrap_or_default();
        // Frames and templates are learned from sampled entries, and later built from the excerpt's. Both are
        // needed only if this system can use competing options.
        let competes = system.why_no_competing_options().is_none();
        let gather_plan = GatherPlan { samples: competes, makes_excerpt: competes, ..GatherPlan::default() };
        let Survey { vocabulary, gathered, excerpt, .. } = Survey::of(
            &system,
            &mut unknown,
            SurveyDepth::Model,
            gather_plan,
            Remembered::default(),
            progress,
        )?;

        // A binarised table gives no words. Training can then go on only with vectors, and without a dev set.
        if system.main_table_text().is_none() || vocabulary.sources.is_empty() {
            let table = &system.main_table().path;
            let problem = "no one-word entries can be read from this table";
            let advice = "give the text table that it was made from with --table; without it, rare words and \
                phrases get no options, and compounds, inflections and the ranker cannot be learned from the system";
            if self.source_vectors.is_none() || dev.is_some() {
                return Err(Error::in_file(table, problem, advice));
            }
            progress.note(&format!("{}: {problem}; {advice}", table.display()));
            return Ok(SystemData::default());
        }

        if let Some(dev) = &dev {
            // This checks that the dev set is tokenised, escaped and cased like the table. With `as_is`, a
            // mismatch is no error.
            dev.check_preparation(&unknown, &vocabulary, syntax, self.system.as_is, progress)?;
        }
        Ok(SystemData {
            vocabulary: Some(vocabulary),
            aligned_pairs: gather_plan.samples.then_some(gathered.aligned_pairs),
            excerpt,
            language_models: if system.aids.target_vocabulary.is_none() {
                system.language_model_digests()
            } else {
                None
            },
            // `into_dev_set` gives `None` if the dev set has no reference.
            dev: dev.and_then(|dev| dev.into_dev_set(&unknown, &system)),
        })
    }

    /// Reads the dictionaries, choosing their columns by the stated languages, or else by those that the
    /// vectors or the table seem to have. The pairs that any dictionary forbids are removed from all of
    /// them, and returned as the second value.
    fn read_dictionaries(
        &self,
        opened: Vec<OpenDictionary>,
        vectors: Option<&Both<Vectors>>,
        table: Option<&SystemVocabulary>,
        progress: &dyn Progress,
    ) -> Result<(Vec<Dictionary>, PairList)> {
        let by_vectors =
            vectors.map(|Both { source, target }| Languages::guess_from_ranked(&source.words, &target.words));
        let by_table = table.map(SystemVocabulary::languages);
        let guessed = by_vectors.unwrap_or_default().or(&by_table.unwrap_or_default());
        let expected = ExpectedLanguages { stated: self.languages.clone(), guessed };

        let mut dictionaries = Vec::new();
        for OpenDictionary { file, is_reversed } in opened {
            // A cell with alternatives, such as "boat, ship", gives a pair for each.
            dictionaries.push(file.read(&expected, is_reversed, progress)?.split_alternatives());
        }

        let forbidden = PairList::new(dictionaries.iter().flat_map(|dictionary| &dictionary.forbidden));
        for dictionary in &mut dictionaries {
            dictionary.pairs.retain(|pair| !forbidden.has(&pair.source, &pair.target));
        }
        Ok((dictionaries, forbidden))
    }

    /// Reads all source vectors and the most frequent target vectors, if vectors are given.
    fn read_vectors(&self, progress: &dyn Progress) -> Result<Option<Both<Vectors>>> {
        let (Some(source_path), Some(target_path)) = (&self.source_vectors, &self.target_vectors) else {
            return Ok(None);
        };
        let max_targets = self.max_targets.map_or(DEFAULT_MAX_TARGETS, usize::from);
        let mut target = Vectors::read(target_path, max_targets, progress)?;
        // In an alphabetical file the default limit would cut off the end of the alphabet, so it is lifted.
        let hit_default_limit = self.max_targets.is_none() && target.words.len() == DEFAULT_MAX_TARGETS;
        if hit_default_limit && is_alphabetical(&target.words) && is_rereadable(target_path) {
            target = Vectors::read(target_path, usize::MAX, progress)?;
        }
        // fastText's subword vectors make up vectors for missing words, which only the source side needs.
        target.subwords = None;
        let source = Vectors::read(source_path, usize::MAX, progress)?;

        for (path, vectors) in [(source_path, &source), (target_path, &target)] {
            if is_alphabetical(&vectors.words) {
                let harm = "rare words are taken for frequent ones, and --max-targets cuts off the end of the alphabet";
                progress.note(&format!(
                    "{}: the words are in alphabetical order, so {harm}; sort them by frequency",
                    path.display()
                ));
            }
        }
        Ok(Some(Both { source, target }))
    }

    /// Collects the seed pairs, the bridges and the vectors of `source_features` and `target_features`, and
    /// trains the vector model on them with this random `seed`.
    fn learn_vector_model(
        &self,
        vectors: Both<Vectors>,
        dictionaries: &[Dictionary],
        table: Option<&SystemVocabulary>,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<(VectorModel, induction::TrainingReport)> {
        let Both { source, target } = &vectors;
        let mut seeds = Seeds::default();
        for dictionary in dictionaries {
            seeds.add_dictionary(dictionary, &source.words, &target.words, progress)?;
        }
        if let Some(table) = table {
            seeds.add_table(table, &source.words, &target.words, progress);
        }
        // Without a dictionary or a table, `None` makes the training find seed pairs by itself.
        let seeds = (!dictionaries.is_empty() || table.is_some()).then_some(seeds);

        let bridges = self.links.read(&self.languages, &target.words, progress)?;
        let mut features = Vec::new();
        for (source_path, target_path) in self.source_features.iter().zip(&self.target_features) {
            features.push(Both {
                source: Vectors::read_with_repeated_words(source_path, progress)?,
                target: Vectors::read_with_repeated_words(target_path, progress)?,
            });
        }

        let material = TrainingData { vectors, seeds, dictionaries, bridges, features };
        induction::train(material, &self.settings, seed, progress)
    }
}

/// Returns the table's vocabulary with the dictionaries' pairs for the single words that it lacks, so that
/// these too can translate parts of compounds and inflected forms. Fails if a dictionary seems to have its
/// columns swapped.
fn with_dictionaries(
    table: &SystemVocabulary,
    dictionaries: &[Dictionary],
    progress: &dyn Progress,
) -> Result<SystemVocabulary> {
    for dictionary in dictionaries {
        check_column_order(dictionary, &table.sources, table.targets.words())?;
        note_new_words(dictionary, table, progress);
    }
    let pairs = dictionaries.iter().flat_map(|dictionary| &dictionary.pairs);
    Ok(table.with_pairs(pairs.map(|pair| (pair.source.as_str(), pair.target.as_str(), pair.weight))))
}

/// Tells how much a dictionary adds to the table, and warns if it seems to be for other languages.
fn note_new_words(dictionary: &Dictionary, table: &SystemVocabulary, progress: &dyn Progress) {
    let has_new_source =
        |pair: &&DictionaryPair| !pair.source.contains(' ') && table.sources.find(&pair.source).is_none();
    let has_known_target =
        |pair: &&DictionaryPair| tokens(&pair.target).all(|word| table.targets.words().find(word).is_some());
    let total = dictionary.pairs.len();
    let new = dictionary.pairs.iter().filter(has_new_source).count();
    let known = dictionary.pairs.iter().filter(has_known_target).count();

    let warning = if total >= MIN_PAIRS_TO_JUDGE && 100 * known < MIN_PERCENT_OF_TARGETS_KNOWN * total {
        "; the system knows hardly any of their targets, so check the file's languages"
    } else {
        ""
    };
    let path = dictionary.path.display();
    progress.note(&format!("{path}: {new} of {total} pairs are for words that the table lacks{warning}"));
}

impl fmt::Display for Trained {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        if let Some(report) = &self.induction {
            lines.push(report.to_string());
        }
        if let Some(known_words) = self.known_words {
            let dev = self.dev_words.map(|words| format!(" and the dev set's {words} unknown words"));
            let dev = dev.unwrap_or_default();
            lines.push(format!("the choice of options is learned from {known_words} known words{dev}"));
        }
        f.write_str(&lines.join("\n"))
    }
}

//! Loads the translation options of every phrase in the input, and computes the scores that need no context.
//!
//! The tables are streamed, and only entries whose source occurs in the input are kept. A word without an
//! entry gets its copy, as in Moses. The language models are loaded next, for just the words of those entries
//! and of the input. Only then can the table limit be applied, since it depends on their scores. Reordering
//! scores come last.

use std::path::Path;

use foldhash::HashMap;

use super::config::{DecoderConfig, FeatureKind};
use super::reordering::{MAX_REORDERING_TABLES, ReorderingScores, log_scores};
use crate::error::{Error, Result};
use crate::io::{Blocks, Input};
use crate::moses::corpus::{Corpus, WordId, WordIndex};
use crate::moses::reordering::ReorderingTable;
use crate::moses::table::{Entry, has_negative, log_score};
use crate::ngrams::{LanguageModel, PhraseScorer};
use crate::progress::Progress;
use crate::text::{byte_tokens, tokens};
use crate::{parallel, sort};

/// The value of the unknown-word penalty for each copied word.
pub const COPY_PENALTY: f32 = -100.0;
/// One phrase is too little work for a task of its own.
const PHRASES_PER_TASK: usize = 64;

/// One translation of a source phrase.
#[derive(Default)]
pub struct TranslationOption {
    pub target: Box<[WordId]>,
    /// The index of the table that the option comes from; `None` for the copy of an unknown word.
    pub table: Option<usize>,
    /// The natural logarithms of the entry's scores, floored as in Moses.
    pub table_scores: Box<[f32]>,
    /// The floored logarithms of the pair's scores in each reordering table where it has a line. They are
    /// boxed, since most options are cut off by the table limit before they get any.
    pub reordering: [Option<Box<ReorderingScores>>; MAX_REORDERING_TABLES],
    /// The weighted sum of the table's scores and of the word, phrase and unknown-word penalties.
    pub base: f32,
    /// `base` plus the language models' weighted score of the target without context.
    pub estimate: f32,
    /// `base` plus an upper bound on the language models' weighted score of the target in any context. It is
    /// infinite if a model's weight is negative.
    pub ceiling: f32,
}

/// The options of all phrases in the input, and the language models for their targets.
pub struct OptionTable {
    /// The ids of the target words. The input's words come first, under the ids that they have in the
    /// [`Corpus`], so that they can be copied.
    pub targets: WordIndex,
    /// Each language model with its weight.
    pub language_models: Vec<(PhraseScorer, f32)>,
    by_phrase: HashMap<Box<[WordId]>, Vec<TranslationOption>>,
}

impl OptionTable {
    /// Loads the options for `corpus`, which is the input with an index of its words and phrases.
    pub fn load(config: &DecoderConfig, corpus: &Corpus, progress: &dyn Progress) -> Result<Self> {
        let system = &config.system;
        let mut options = Self {
            targets: corpus.word_index.clone(),
            language_models: Vec::new(),
            by_phrase: HashMap::default(),
        };

        // A back-off table (see `[decoding-graph-backoff]` in the ini) serves only the words that earlier
        // decoding paths leave without an option, so the order matters. A table on no path is not read.
        let mut tables: Vec<usize> = (0..system.tables.len()).collect();
        tables.retain(|&index| system.tables[index].decoding_path.is_some());
        sort::by_key(&mut tables, |&index| system.tables[index].decoding_path);
        for index in tables {
            options.read_table(config, corpus, index, progress)?;
        }
        options.add_copies(config, corpus);

        progress.begin("reading the language model", 0);
        let words: Vec<&str> = options.targets.iter().collect();
        for (index, feature) in system.language_models.iter().enumerate() {
            let model = LanguageModel::open(&feature.path)?.scorer(&words)?;
            options.language_models.push((model, config.weight(FeatureKind::LanguageModel(index))));
        }
        for_each_phrase(&mut options.by_phrase, &|phrase_options| {
            for option in phrase_options.iter_mut() {
                score(option, config, &options.language_models);
            }
            apply_limits(phrase_options, config);
            sort_for_search(phrase_options, config);
        });

        for (index, reordering) in system.reorderings.iter().enumerate() {
            options.read_reordering(corpus, index, reordering, progress)?;
        }
        Ok(options)
    }

    /// Adds `gain` to each option's `base`, `estimate` and `ceiling`, once for each of its target words. This
    /// tries out another word penalty without loading the tables again. The limits on the number of options
    /// are not applied anew.
    pub fn reward_words(&mut self, gain: f32, config: &DecoderConfig) {
        for_each_phrase(&mut self.by_phrase, &|options| {
            for option in options.iter_mut() {
                let reward = gain * option.target.len() as f32;
                option.base += reward;
                option.estimate += reward;
                option.ceiling += reward;
            }
            sort_for_search(options, config);
        });
    }

    /// A source phrase's options, in the order of [`sort_for_search`].
    pub fn of(&self, phrase: &[WordId]) -> &[TranslationOption] {
        self.by_phrase.get(phrase).map_or(&[], Vec::as_slice)
    }

    /// Adds options for the input's phrases from the system's table with this index.
    fn read_table(
        &mut self,
        config: &DecoderConfig,
        corpus: &Corpus,
        index: usize,
        progress: &dyn Progress,
    ) -> Result<()> {
        let table = &config.system.tables[index];
        let syntax = &config.system.syntax;
        let is_backoff = table.decoding_path.and_then(|path| config.is_backoff.get(path)) == Some(&true);
        let score_count = config.weights(FeatureKind::Table(index)).len();
        let mut scores = Vec::new();
        for_each_needed_entry(&table.path, score_count, corpus, progress, &mut |number, entry, phrase| {
            entry.read_scores(&table.path, number, &mut scores)?;
            // Moses never uses an entry with too long a source, or with a negative score.
            if phrase.len() > config.max_phrase_length || has_negative(&scores) {
                return Ok(());
            }
            // A back-off table is consulted only for single words that no earlier table translates.
            let has_earlier_table =
                || self.of(phrase).first().is_some_and(|option| option.table != Some(index));
            if is_backoff && (phrase.len() > 1 || has_earlier_table()) {
                return Ok(());
            }

            // Of each target token, only the first factor is kept.
            let target = String::from_utf8_lossy(entry.target);
            let option = TranslationOption {
                target: tokens(&target).map(|word| self.targets.add(syntax.factors(word, 1))).collect(),
                table: Some(index),
                table_scores: scores.iter().copied().map(log_score).collect(),
                ..TranslationOption::default()
            };
            self.by_phrase.entry(phrase.into()).or_default().push(option);
            Ok(())
        })
    }

    /// Gives each word without an option its copy. As in Moses, `drop-unknown` makes the copy empty, unless
    /// the word has a digit.
    fn add_copies(&mut self, config: &DecoderConfig, corpus: &Corpus) {
        for (id, word) in (0..).zip(corpus.word_index.iter()) {
            let is_dropped =
                config.drop_unknown && !word.contains(|character: char| character.is_ascii_digit());
            let target = if is_dropped { Box::default() } else { Box::from([id]) };
            let copy = TranslationOption { target, ..TranslationOption::default() };
            self.by_phrase.entry(Box::from([id])).or_insert_with(|| vec![copy]);
        }
    }

    /// Gives each option the scores of its line in the reordering table with this index.
    fn read_reordering(
        &mut self,
        corpus: &Corpus,
        index: usize,
        table: &ReorderingTable,
        progress: &dyn Progress,
    ) -> Result<()> {
        let mut scores = Vec::new();
        for_each_needed_entry(
            &table.path,
            table.score_count,
            corpus,
            progress,
            &mut |number, entry, phrase| {
                let target: Option<Vec<WordId>> =
                    byte_tokens(entry.target).map(|word| self.targets.find(word)).collect();
                let Some((target, options)) = target.zip(self.by_phrase.get_mut(phrase)) else {
                    return Ok(());
                };
                for option in options.iter_mut().filter(|option| *option.target == *target) {
                    entry.read_scores(&table.path, number, &mut scores)?;
                    option.reordering[index] = Some(Box::new(log_scores(&scores)));
                }
                Ok(())
            },
        )
    }
}

/// Takes a line's number, its entry, and the entry's source as word ids.
type EntryVisitor<'a> = dyn FnMut(usize, &Entry<'_>, &[WordId]) -> Result<()> + Send + 'a;

/// Visits the lines of a phrase or reordering table whose source is a phrase of the input. It fails if one of
/// those or the first line does not have `score_count` scores, or if the first line is a hierarchical rule.
fn for_each_needed_entry(
    path: &Path,
    score_count: usize,
    corpus: &Corpus,
    progress: &dyn Progress,
    visit: &mut EntryVisitor<'_>,
) -> Result<()> {
    // The lines of one source follow each other, so it is looked up only when it changes.
    let mut source = Vec::new();
    let mut phrase = None;
    Blocks::new(Input::open(path)?).for_each(progress, |block| {
        for (number, line) in block.text_lines(path)? {
            let entry = Entry::parse(path, number, line.as_bytes())?;
            if number == 1 {
                // A hierarchical rule has a label such as `[X]` as its first field (in the layout of the cdec
                // decoder), or at the end of each side.
                if entry.source == b"[X]" || entry.labels().is_some() {
                    let problem = "a hierarchical rule table needs real Moses";
                    return Err(Error::at_line(path, 1, problem, "use Moses' chart decoder"));
                }
                entry.check_score_count(path, number, score_count)?;
            }
            if entry.source != source {
                entry.source.clone_into(&mut source);
                let words: Option<Vec<WordId>> =
                    byte_tokens(&source).map(|word| corpus.word_index.find(word)).collect();
                phrase = words.filter(|words| !words.is_empty() && corpus.contains(words));
            }
            if let Some(phrase) = &phrase {
                entry.check_score_count(path, number, score_count)?;
                visit(number, &entry, phrase)?;
            }
        }
        Ok(())
    })
}

/// Changes each phrase's options, on all threads.
fn for_each_phrase(
    by_phrase: &mut HashMap<Box<[WordId]>, Vec<TranslationOption>>,
    change: &(dyn Fn(&mut Vec<TranslationOption>) + Sync),
) {
    let mut phrases: Vec<_> = by_phrase.values_mut().collect();
    parallel::for_each(phrases.chunks_mut(PHRASES_PER_TASK), |chunk| {
        for options in chunk {
            change(options);
        }
    });
}

/// Sets an option's `base`, `estimate` and `ceiling`.
fn score(option: &mut TranslationOption, config: &DecoderConfig, language_models: &[(PhraseScorer, f32)]) {
    let translation_score = match option.table {
        Some(table) => {
            let weights = config.weights(FeatureKind::Table(table));
            weights.iter().zip(&option.table_scores).map(|(weight, score)| weight * score).sum()
        }
        None => config.weight(FeatureKind::UnknownPenalty) * COPY_PENALTY,
    };
    // Moses' word penalty has the value -1 for each target word, and its phrase penalty 1 for each option.
    let word_penalty = config.weight(FeatureKind::WordPenalty) * option.target.len() as f32;
    option.base = translation_score - word_penalty + config.weight(FeatureKind::PhrasePenalty);

    option.estimate = option.base;
    option.ceiling = option.base;
    for (model, weight) in language_models {
        let alone = model.score_alone(&option.target);
        option.estimate += weight * alone.estimate;
        // A negative weight would turn the model's upper bound into a lower one, so none is known then.
        option.ceiling += if *weight < 0.0 { f32::INFINITY } else { weight * alone.ceiling };
    }
}

/// Keeps a phrase's best options by their estimate, within each table's limit (0 means none) and the overall
/// one.
fn apply_limits(options: &mut Vec<TranslationOption>, config: &DecoderConfig) {
    sort::best_first(options, |option| option.estimate);
    let mut counts = vec![0; config.system.tables.len()];
    options.retain(|option| {
        let Some(table) = option.table else { return true };
        counts[table] += 1;
        let limit = config.system.tables[table].limit;
        limit == 0 || counts[table] <= limit
    });
    options.truncate(config.max_options);
    options.shrink_to_fit();
}

/// Sorts the options for the search in use. Cube pruning wants the highest estimate first, and Moses' normal
/// stack search the highest ceiling.
fn sort_for_search(options: &mut [TranslationOption], config: &DecoderConfig) {
    let is_cube_pruning = config.pop_limit.is_some();
    sort::best_first(options, |option| if is_cube_pruning { option.estimate } else { option.ceiling });
}

//! The translation options of every phrase in the input, with all that can be scored in advance.

use std::path::Path;

use foldhash::HashMap;
use rayon::prelude::*;

use super::config::{Config, Kind};
use super::language_model::{LanguageModel, NO_CONTEXT};
use super::reordering::{Scores, logarithm, logarithms};
use crate::error::{Error, Result};
use crate::io::{Blocks, Input};
use crate::moses::corpus::{Corpus, Spellings, WordId};
use crate::moses::system::Table;
use crate::moses::table::Entry;
use crate::progress::Progress;
use crate::text::{byte_tokens, tokens};

pub const COPY_PENALTY: f32 = -100.0;

#[derive(Default)]
pub struct Choice {
    pub target: Box<[WordId]>,
    /// The table that it comes from; `None` for the copy of an unknown word.
    pub table: Option<usize>,
    pub table_scores: Box<[f32]>,
    pub reordering: Option<Scores>,
    /// The weighted table scores and penalties.
    pub base: f32,
    /// With the language models' score of the words alone.
    pub estimate: f32,
    /// With the best that the language models could make of the words.
    pub ceiling: f32,
}

pub struct Options {
    /// Starts with the source words, under the same numbers.
    pub targets: Spellings,
    pub language_models: Vec<(LanguageModel, f32)>,
    phrases: HashMap<Box<[WordId]>, Vec<Choice>>,
}

impl Options {
    pub fn load(config: &Config, corpus: &Corpus, progress: &dyn Progress) -> Result<Self> {
        let mut options = Self {
            targets: corpus.spellings.clone(),
            language_models: Vec::new(),
            phrases: HashMap::default(),
        };
        let mut tables: Vec<(usize, &Table)> = config
            .system
            .tables
            .iter()
            .enumerate()
            .filter(|(_, table)| table.decoding_path.is_some())
            .collect();
        tables.sort_by_key(|(_, table)| table.decoding_path);
        for (index, table) in tables {
            options.read_table(config, corpus, index, table, progress)?;
        }
        options.add_copies(config, corpus);
        progress.begin("reading the language model", 0);
        for (nth, path) in config.system.language_models.iter().enumerate() {
            options.language_models.push((
                LanguageModel::load(path, &options.targets)?,
                config.weight(Kind::LanguageModel(nth)),
            ));
        }
        options
            .phrases
            .par_iter_mut()
            .for_each(|(_, choices)| score_and_limit(choices, config, &options.language_models));
        if let Some(reordering) = config.system.reorderings.first() {
            options.read_reordering(corpus, &reordering.path, reordering.scores, progress)?;
        }
        Ok(options)
    }

    pub fn reward_words(&mut self, gain: f32, config: &Config) {
        self.phrases.par_iter_mut().for_each(|(_, choices)| {
            for choice in choices.iter_mut() {
                let gain = gain * choice.target.len() as f32;
                (choice.base, choice.estimate, choice.ceiling) =
                    (choice.base + gain, choice.estimate + gain, choice.ceiling + gain);
            }
            order(choices, config);
        });
    }

    pub fn of(&self, phrase: &[WordId]) -> &[Choice] {
        self.phrases.get(phrase).map_or(&[], Vec::as_slice)
    }

    fn read_table(
        &mut self,
        config: &Config,
        corpus: &Corpus,
        index: usize,
        table: &Table,
        progress: &dyn Progress,
    ) -> Result<()> {
        let is_backoff = table.decoding_path.and_then(|path| config.is_backoff.get(path)) == Some(&true);
        let (path, syntax) = (&table.path, &config.system.syntax);
        let mut scores = Vec::new();
        for_each_usable(
            path,
            config.weights(Kind::Table(index)).len(),
            corpus,
            progress,
            |number, entry, phrase| {
                let is_served = self.of(phrase).first().is_some_and(|choice| choice.table != Some(index));
                entry.read_scores(path, number, &mut scores)?;
                if phrase.len() > config.max_phrase_length
                    || (is_backoff && (phrase.len() > 1 || is_served))
                    || scores.iter().any(|&score| score < 0.0)
                {
                    return Ok(());
                }
                let target = String::from_utf8_lossy(entry.target);
                let target = tokens(&target).map(|word| self.targets.add(syntax.factors(word, 1))).collect();
                let table_scores = scores.iter().copied().map(logarithm).collect();
                self.phrases.entry(phrase.into()).or_default().push(Choice {
                    target,
                    table: Some(index),
                    table_scores,
                    ..Choice::default()
                });
                Ok(())
            },
        )
    }

    fn add_copies(&mut self, config: &Config, corpus: &Corpus) {
        for (id, word) in (0..).zip(corpus.spellings.iter()) {
            let is_dropped =
                config.drop_unknown && !word.contains(|character: char| character.is_ascii_digit());
            let target = if is_dropped { Box::default() } else { Box::from([id]) };
            self.phrases
                .entry(Box::from([id]))
                .or_insert_with(|| vec![Choice { target, ..Choice::default() }]);
        }
    }

    fn read_reordering(
        &mut self,
        corpus: &Corpus,
        path: &Path,
        columns: usize,
        progress: &dyn Progress,
    ) -> Result<()> {
        let mut scores = Vec::new();
        for_each_usable(path, columns, corpus, progress, |number, entry, phrase| {
            let target: Option<Vec<WordId>> =
                byte_tokens(entry.target).map(|word| self.targets.find(word)).collect();
            for choice in self
                .phrases
                .get_mut(phrase)
                .into_iter()
                .flatten()
                .filter(|choice| Some(&*choice.target) == target.as_deref())
            {
                entry.read_scores(path, number, &mut scores)?;
                choice.reordering = Some(logarithms(&scores));
            }
            Ok(())
        })
    }
}

/// Visits the lines whose source is a phrase of the input.
fn for_each_usable(
    path: &Path,
    score_count: usize,
    corpus: &Corpus,
    progress: &dyn Progress,
    mut visit: impl FnMut(usize, &Entry<'_>, &[WordId]) -> Result<()> + Send,
) -> Result<()> {
    let (mut source, mut phrase) = (Vec::new(), None);
    Blocks::new(Input::open(path)?).for_each(progress, |block| {
        for (number, line) in block.text_lines(path)? {
            let entry = Entry::parse(path, number, line.as_bytes())?;
            if number == 1 && (entry.source == b"[X]" || entry.labels().is_some()) {
                return Err(Error::at_line(
                    path,
                    1,
                    "a hierarchical rule table needs real Moses",
                    "use Moses' chart decoder",
                ));
            }
            if entry.source != source {
                entry.source.clone_into(&mut source);
                let words: Option<Vec<WordId>> =
                    byte_tokens(&source).map(|word| corpus.spellings.find(word)).collect();
                phrase = words.filter(|words| !words.is_empty() && corpus.contains(words));
            }
            if number == 1 || phrase.is_some() {
                entry.check_score_count(path, number, score_count)?;
            }
            phrase.iter().try_for_each(|phrase| visit(number, &entry, phrase))?;
        }
        Ok(())
    })
}

/// Keeps each table's best options by their estimate.
fn score_and_limit(choices: &mut Vec<Choice>, config: &Config, language_models: &[(LanguageModel, f32)]) {
    for choice in choices.iter_mut() {
        let own = match choice.table {
            Some(table) => config
                .weights(Kind::Table(table))
                .iter()
                .zip(&choice.table_scores)
                .map(|(weight, score)| weight * score)
                .sum(),
            None => config.weight(Kind::UnknownPenalty) * COPY_PENALTY,
        };
        choice.base = own - config.weight(Kind::WordPenalty) * choice.target.len() as f32
            + config.weight(Kind::PhrasePenalty);
        (choice.estimate, choice.ceiling) = (choice.base, choice.base);
        for (model, weight) in language_models {
            choice.estimate += weight * model.score(&mut NO_CONTEXT.clone(), &choice.target);
            choice.ceiling +=
                if *weight < 0.0 { f32::INFINITY } else { weight * model.ceiling(&choice.target) };
        }
    }
    choices.sort_by(|a, b| b.estimate.total_cmp(&a.estimate));
    let mut kept = vec![0; config.system.tables.len()];
    choices.retain(|choice| {
        choice.table.is_none_or(|table| {
            kept[table] += 1;
            let limit = config.system.tables[table].limit;
            limit == 0 || kept[table] <= limit
        })
    });
    choices.truncate(config.max_options);
    choices.shrink_to_fit();
    order(choices, config);
}

/// The full search wants the highest ceiling first, and cube pruning the highest estimate.
fn order(choices: &mut [Choice], config: &Config) {
    let promise = |choice: &Choice| if config.pop_limit.is_some() { choice.estimate } else { choice.ceiling };
    choices.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
}

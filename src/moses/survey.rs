//! The survey: one pass over a system's tables and its language model.
//!
//! It takes the tokens of a text, and leaves those that have no entry of their own in any table. It also
//! gives the system's vocabulary, the format of the main table, and any entries that the caller asked to have
//! gathered. The tables and the language model are read in parallel.

use std::sync::Arc;

use foldhash::HashSet;

use super::binary_tables;
use super::gather::{GatherPlan, GatheredEntries};
use super::scan::Scanner;
use super::shape::TableShape;
use super::system::System;
use crate::error::Result;
use crate::formats::sheet::{Sheet, parse_number};
use crate::lexicon::vocabulary::{SystemVocabulary, VocabularyBuilder};
use crate::ngrams::{TargetWords, arpa, kenlm};
use crate::parallel;
use crate::progress::Progress;
use crate::text::escape::unescape;

/// A survey for training ([`SurveyDepth::Model`]) keeps this many of the most frequent source words.
const MAX_WORDS_FOR_MODEL: usize = 400_000;
/// Any other survey keeps this many source words.
const MAX_WORDS: usize = 100_000;
/// A survey for training keeps this many of the language model's bigrams. Other surveys keep none.
const MAX_BIGRAMS_FOR_MODEL: usize = 3_000_000;

/// What one pass over a system has found.
pub struct Survey {
    /// The one-word entries of the text tables, as opposed to binarised ones, and the target words. Those are
    /// the language model's if it is read, and otherwise come from these entries and `--target-vocabulary`.
    pub vocabulary: Arc<SystemVocabulary>,
    /// The format of the main table.
    pub shape: TableShape,
    /// Whether the main table is in the byte order that Moses' binarisers need. It is false for a table that
    /// is binarised already.
    pub is_sorted: bool,
    pub gathered: GatheredEntries,
}

/// How much of a system's vocabulary a survey keeps. At every depth the number of source words is limited, so
/// that the vocabulary's memory does not grow with the tables.
#[derive(Clone, Copy, PartialEq)]
pub enum SurveyDepth {
    /// Enough to classify the given tokens, as names for example: the target words that equal one of them or
    /// its lower case, and each source word's best translation.
    Classes,
    /// Enough to classify any word, and to case any target as the system does: all target words, and each
    /// source word's few best translations.
    Words,
    /// Enough to train a candidate model: as for `Words`, with more source words and with bigrams.
    Model,
}

impl Survey {
    /// Surveys a system, and removes from `unknown` each token that has a one-word entry. For a binarised
    /// table Moses is asked, unless the user lists the unknown words with `--unknowns`. Then every token that
    /// the list lacks is removed too.
    pub fn of(
        system: &System,
        unknown: &mut HashSet<String>,
        depth: SurveyDepth,
        gather_plan: GatherPlan<'_>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        if let Some(ini) = &system.ini {
            // This warns if a path in the ini names one file in the working directory and another beside the
            // ini.
            ini.note_shadowed_files(progress);
        }
        binary_tables::remove_known_words(system, unknown, progress)?;

        let mut words_to_classify = HashSet::default();
        if depth == SurveyDepth::Classes {
            for token in unknown.iter() {
                let word = system.syntax.plain(token);
                words_to_classify.extend([word.to_lowercase(), word]);
            }
        }
        let is_wanted = |target: &str| depth != SurveyDepth::Classes || words_to_classify.contains(target);
        let max_words = if depth == SurveyDepth::Model { MAX_WORDS_FOR_MODEL } else { MAX_WORDS };
        let max_bigrams = if depth == SurveyDepth::Model { MAX_BIGRAMS_FOR_MODEL } else { 0 };
        // The builder holds only a word's few best translations, so `usize::MAX` keeps just those.
        let max_translations = if depth == SurveyDepth::Classes { 1 } else { usize::MAX };

        let builder = VocabularyBuilder::new(max_words);
        let mut scanner = Scanner { system, unknown, builder, gathered: GatheredEntries::default() };
        let (scanned, lm_words) = parallel::join(
            || scan_tables(&mut scanner, gather_plan, progress),
            || language_model_words(system, max_bigrams, &is_wanted, progress),
        );
        let (mut shape, is_sorted) = scanned?;
        if shape.labels.is_none() && system.is_chart() {
            // A hierarchical rule ends each side with a label. Those of a binarised table cannot be read, so
            // the usual ones are assumed.
            shape.labels = Some(["[X]".to_owned(), "[X]".to_owned()]);
        }

        // The vocabulary's source side is finished with an empty list of target words, while the real list is
        // worked out in parallel.
        let (vocabulary, targets) = parallel::join(
            || scanner.builder.finish_with(max_translations, TargetWords::default()),
            || match lm_words? {
                Some(words) => Ok(words),
                None => table_and_listed_words(system, &scanner.builder, &is_wanted),
            },
        );
        Ok(Self {
            vocabulary: Arc::new(SystemVocabulary { targets: targets?, ..vocabulary }),
            shape,
            is_sorted,
            gathered: scanner.gathered.finish(),
        })
    }
}

/// Scans every text table that Moses consults. Each adds to the vocabulary and, if the plan `lists_words`, to
/// a complete list of the known tokens. Entries are gathered only from the main table. Returns the main
/// table's shape, and whether that table is sorted. A binarised main table gets the shape that Moses'
/// training writes, and counts as unsorted.
fn scan_tables(
    scanner: &mut Scanner<'_>,
    gather_plan: GatherPlan<'_>,
    progress: &dyn Progress,
) -> Result<(TableShape, bool)> {
    let system = scanner.system;
    let main = system.main_table();
    let words_only = GatherPlan { lists_words: gather_plan.lists_words, ..GatherPlan::default() };
    for table in system.used_tables() {
        if table.is_text && !std::ptr::eq(table, main) {
            scanner.scan(table, words_only, progress)?;
        }
    }
    if main.is_text {
        scanner.scan(main, gather_plan, progress)
    } else {
        Ok((TableShape::standard(main), false))
    }
}

/// The wanted words of the first language model that can be read. Returns `None` if each is missing or is a
/// binary without a list of words, or if the user lists the words with `--target-vocabulary`.
fn language_model_words(
    system: &System,
    max_bigrams: usize,
    is_wanted: &(impl Fn(&str) -> bool + Sync),
    progress: &dyn Progress,
) -> Result<Option<TargetWords>> {
    // `aids` holds what the user gave to make up for binarised files.
    if system.aids.target_vocabulary.is_some() {
        return Ok(None);
    }
    for path in &system.language_models {
        if path.is_file() {
            if arpa::is_arpa(path)? {
                return arpa::target_words(path, system.syntax.codec, max_bigrams, is_wanted).map(Some);
            }
            if let Some(words) = kenlm::target_words(path, system.syntax.codec, is_wanted)? {
                return Ok(Some(words));
            }
        }
        let problem = if path.exists() { "is binary and lists no words" } else { "is missing" };
        progress.note(&format!(
            "the language model {} {problem}, so its words are guessed; --target-vocabulary can list them",
            path.display()
        ));
    }
    Ok(None)
}

/// Stands in for a language model's words: the wanted words among the targets of the one-word entries, and
/// among those that `--target-vocabulary` lists. A row of that list has a word and its count in either order,
/// or just words, which count once each.
fn table_and_listed_words(
    system: &System,
    table: &VocabularyBuilder,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Result<TargetWords> {
    let mut listed: Vec<(String, f32)> = Vec::new();
    if let Some(path) = &system.aids.target_vocabulary {
        for row in &Sheet::open(path)?.rows {
            match &row.cells[..] {
                [word, count] | [count, word] if parse_number(count).is_some() => {
                    listed.push((unescape(word).into_owned(), parse_number(count).unwrap_or(1.0)));
                }
                words => listed.extend(words.iter().map(|word| (unescape(word).into_owned(), 1.0))),
            }
        }
    }
    let counts = table.target_counts().chain(listed.iter().map(|(word, count)| (word.as_str(), *count)));
    Ok(TargetWords::from_counts(counts.filter(|(word, _)| is_wanted(word))))
}

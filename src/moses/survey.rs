//! The survey: one pass over a system's tables and its language models.
//!
//! It takes the tokens of a text, and leaves those that have no entry of their own in any table. It also
//! gives the system's vocabulary, the format of the main table, and any entries that the caller asked to have
//! gathered. The tables and the language models are read in parallel. What a model remembers of the system
//! is not read again.

use std::sync::Arc;

use foldhash::HashSet;

use super::binary_tables;
use super::excerpt::{self, StandIn};
use super::gather::{GatherPlan, GatheredEntries};
use super::scan::Scanner;
use super::shape::TableShape;
use super::system::System;
use super::table_feature::PhraseTable;
use crate::error::Result;
use crate::formats::sheet::{Sheet, parse_number};
use crate::lexicon::excerpt::{LinesWriter, TableExcerpt};
use crate::lexicon::vocabulary::{SystemVocabulary, VocabularyBuilder};
use crate::ngrams::TargetWords;
use crate::parallel;
use crate::progress::Progress;
use crate::text::escape::unescape;

/// A survey for training ([`SurveyDepth::Model`]) keeps this many of the most frequent source words.
const MAX_WORDS_FOR_MODEL: usize = 400_000;
/// Any other survey keeps this many source words.
const MAX_WORDS: usize = 100_000;
/// A survey for training keeps this many of the language model's bigrams. Other surveys keep none.
pub const MAX_BIGRAMS_FOR_MODEL: usize = 3_000_000;
/// A binarised table is not the one that a model's excerpt was made from if it has entries for more than this
/// percentage of the words that the excerpt lacks. Filtering and pruning only ever remove entries.
const MAX_PERCENT_UNEXPECTED: usize = 10;

/// What one pass over a system has found.
pub struct Survey {
    /// The one-word entries of the tables that can be read, and the target words. Those are the language
    /// models' if they are read, and otherwise come from these entries and `--target-vocabulary`.
    pub vocabulary: Arc<SystemVocabulary>,
    /// The format of the main table.
    pub shape: TableShape,
    /// Whether the main table is in the byte order that Moses' binarisers need. It is false for a table that
    /// is binarised already.
    pub is_sorted: bool,
    pub gathered: GatheredEntries,
    /// Whether the main table's entries were at hand, from its text or from a model's excerpt.
    pub has_entries: bool,
    /// The model's excerpt, if it was read in place of the main table.
    pub stand_in: Option<StandIn>,
    /// A new excerpt of the main table, if the plan asked for one and the table could be read.
    pub excerpt: Option<TableExcerpt>,
}

/// What a model remembers of the system that it was trained on.
#[derive(Clone, Copy, Default)]
pub struct Remembered<'a> {
    /// The excerpt of the main table, with the table's vocabulary, to which dictionaries may have added words.
    /// The survey checks that the excerpt still fits.
    pub table: Option<(&'a Arc<TableExcerpt>, &'a SystemVocabulary)>,
    /// The model's target words.
    pub trained_targets: Option<&'a TargetWords>,
    /// Whether those are known to be the words of the system's language models.
    pub has_same_language_models: bool,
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
    /// table that cannot be read in another form, Moses is asked, unless the user lists the unknown words
    /// with `--unknowns`. Then every token that the list lacks is removed too.
    pub fn of(
        system: &System,
        unknown: &mut HashSet<String>,
        depth: SurveyDepth,
        gather_plan: GatherPlan<'_>,
        remembered: Remembered<'_>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        if let Some(ini) = &system.ini {
            // This warns if a path in the ini names one file in the working directory and another beside the
            // ini.
            ini.note_shadowed_files(progress);
        }
        let mut gathered = GatheredEntries::default();
        let excerpt = remembered.table.map(|(excerpt, _)| excerpt);
        let stand_in = look_up_words(system, unknown, excerpt, gather_plan, &mut gathered, progress)?;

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
        let mut scanner = Scanner { system, unknown, builder, gathered, excerpt_lines: None };
        let (scanned, lm_words) = parallel::join(
            || scan_tables(&mut scanner, stand_in.as_ref(), gather_plan, progress),
            || match remembered.trained_targets.filter(|_| remembered.has_same_language_models) {
                Some(targets) => Ok(Some(targets.clone())),
                None => system.read_target_words(max_bigrams, &is_wanted, progress),
            },
        );
        let (mut shape, is_sorted) = scanned?;
        let excerpt_lines = scanner.excerpt_lines.take().map(LinesWriter::finish).transpose()?;
        let excerpt = excerpt_lines.map(|lines| excerpt::finish(system, lines, &shape, is_sorted));
        if shape.labels.is_none() && system.is_chart() {
            // A hierarchical rule ends each side with a label. Those of a binarised table cannot be read, so
            // the usual ones are assumed.
            shape.labels = Some(["[X]".to_owned(), "[X]".to_owned()]);
        }

        let vocabulary = match remembered.table.filter(|_| stand_in.is_some()) {
            Some((_, of_table)) => {
                let is_listed = system.aids.target_vocabulary.is_some();
                let targets = match lm_words? {
                    Some(words) => words,
                    None if is_listed => table_and_listed_words(system, &scanner.builder, &is_wanted)?,
                    None => remembered.trained_targets.cloned().unwrap_or_default(),
                };
                SystemVocabulary { targets, ..of_table.without_dictionary_words() }
            }
            None => {
                // The source side is finished with an empty list of target words, while the real list is
                // worked out in parallel.
                let (vocabulary, targets) = parallel::join(
                    || scanner.builder.finish_with(max_translations, TargetWords::default()),
                    || match lm_words? {
                        Some(words) => Ok(words),
                        None => table_and_listed_words(system, &scanner.builder, &is_wanted),
                    },
                );
                SystemVocabulary { targets: targets?, ..vocabulary }
            }
        };
        Ok(Self {
            vocabulary: Arc::new(vocabulary),
            shape,
            is_sorted,
            gathered: scanner.gathered.finish(),
            has_entries: stand_in.is_some() || system.main_table_text().is_some(),
            stand_in,
            excerpt,
        })
    }
}

/// Does the part of a survey that needs no scan. It removes from `unknown` the words that a model's `excerpt`
/// or a binarised table has, and gathers the excerpt's entries. Returns the excerpt if it has stood in for
/// the main table.
fn look_up_words(
    system: &System,
    unknown: &mut HashSet<String>,
    excerpt: Option<&Arc<TableExcerpt>>,
    gather_plan: GatherPlan<'_>,
    gathered: &mut GatheredEntries,
    progress: &dyn Progress,
) -> Result<Option<StandIn>> {
    let Some(stand_in) = excerpt.and_then(|excerpt| StandIn::new(excerpt, system, gather_plan)) else {
        binary_tables::remove_known_words(system, unknown, system.main_table_text().is_some(), progress)?;
        return Ok(None);
    };
    stand_in.gather(
        system,
        unknown.iter().map(String::as_str),
        gather_plan.sentences,
        gather_plan,
        gathered,
    )?;
    let is_in_excerpt = |word: &String| gathered.words.contains(word.as_str());
    if stand_in.is_same_file {
        unknown.retain(|word| !is_in_excerpt(word));
        binary_tables::remove_known_words(system, unknown, true, progress)?;
        return Ok(Some(stand_in));
    }

    // The binarised table itself decides which words are unknown, and so shows whether the excerpt fits it.
    let lacking: Vec<String> = unknown.iter().filter(|word| !is_in_excerpt(word)).cloned().collect();
    binary_tables::remove_known_words(system, unknown, false, progress)?;
    let unexpected = lacking.iter().filter(|word| !unknown.contains(*word)).count();
    // One such word may be a compact table's false hit. Other tables may have any number.
    let is_other_table = unexpected > 1 && 100 * unexpected > MAX_PERCENT_UNEXPECTED * lacking.len();
    if is_other_table && system.used_tables().filter(|table| !table.is_text).count() == 1 {
        *gathered = GatheredEntries::default();
        return Ok(None);
    }
    for word in unknown.iter() {
        gathered.entries_by_source.remove(&*unescape(word));
    }
    Ok(Some(stand_in))
}

/// Scans every text table that Moses consults, except a main table for which there is a `stand_in`. Each adds
/// to the vocabulary and, if the plan `lists_words`, to a complete list of the known tokens. Returns the main
/// table's shape, and whether that table is sorted. A main table that cannot be read gets the shape that
/// Moses' training writes, and counts as unsorted.
fn scan_tables(
    scanner: &mut Scanner<'_>,
    stand_in: Option<&StandIn>,
    gather_plan: GatherPlan<'_>,
    progress: &dyn Progress,
) -> Result<(TableShape, bool)> {
    let system = scanner.system;
    let main = system.main_table();
    for table in system.used_tables() {
        if table.is_text && !std::ptr::eq(table, main) {
            // Under the main table's weights, as in a second table that lexfill wrote, an entry's score can
            // be compared with the main table's.
            let wanted = if table.weights == main.weights { gather_plan.wanted } else { None };
            let plan = GatherPlan {
                wanted,
                lists_words: gather_plan.lists_words,
                is_added_table: true,
                ..GatherPlan::default()
            };
            scanner.scan(table, plan, progress)?;
        }
    }

    if let Some(StandIn { format, .. }) = stand_in {
        return Ok((format.shape.clone(), format.is_sorted));
    }
    let Some(path) = system.main_table_text() else { return Ok((TableShape::standard(main), false)) };
    if gather_plan.makes_excerpt {
        scanner.excerpt_lines = Some(LinesWriter::new()?);
    }
    scanner.scan(&PhraseTable { path: path.to_owned(), ..main.clone() }, gather_plan, progress)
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

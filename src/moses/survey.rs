//! One pass over a system's tables: which words it knows, and what its lines look like.

use std::sync::Arc;

use foldhash::HashSet;

use super::gather::{Gathered, Gathering};
use super::programs;
use super::scan::Scanner;
use super::shape::Shape;
use super::system::System;
use crate::error::{Error, Result};
use crate::formats::sheet::{Row, Sheet, number};
use crate::lexicon::vocabulary::{SystemVocabulary, VocabularyBuilder};
use crate::ngrams::{TargetWords, arpa, kenlm};
use crate::progress::Progress;
use crate::text::escape::unescape;
use crate::text::tokens;

pub struct Survey {
    /// Of the text tables; a binary one gives none.
    pub vocabulary: Arc<SystemVocabulary>,
    /// Of the main table.
    pub shape: Shape,
    pub is_sorted: bool,
    pub gathered: Gathered,
}

/// How much of a system is kept. Each is bounded, so memory does not grow with the tables.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Enough to class the words asked about. Of the target words only those are kept, and of a source's translations the best.
    Classes,
    /// Enough to class and to case any word.
    Words,
    /// Enough to learn from.
    Model,
}

impl Survey {
    /// Removes from `unknown` each word that has an entry of its own.
    pub fn of(
        system: &System,
        unknown: &mut HashSet<String>,
        depth: Depth,
        gathering: Gathering<'_>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (most_words, most_pairs) =
            if depth == Depth::Model { (400_000, 3_000_000) } else { (100_000, 0) };
        system.ini.iter().for_each(|ini| ini.note_shadowed_files(progress));
        ask_about_binary_tables(system, unknown, progress)?;
        let words =
            unknown.iter().filter(|_| depth == Depth::Classes).map(|token| system.syntax.plain(token));
        let asked: HashSet<String> = words.flat_map(|word| [word.to_lowercase(), word]).collect();
        let is_wanted = |word: &str| depth != Depth::Classes || asked.contains(word);
        let mut scanner = Scanner {
            system,
            unknown,
            builder: VocabularyBuilder::new(most_words),
            gathered: Gathered::default(),
        };

        let main = system.main_table();
        let mut scan = || -> Result<_> {
            let mut others =
                system.used_tables().filter(|table| table.is_text && !std::ptr::eq(*table, main));
            others.try_for_each(|table| {
                scanner
                    .scan(
                        table,
                        Gathering { wanted: None, kept_whole: None, samples: false, ..gathering },
                        progress,
                    )
                    .map(drop)
            })?;
            if main.is_text {
                scanner.scan(main, gathering, progress)
            } else {
                Ok((Shape::standard(main), false))
            }
        };
        let (layout, from_model) =
            rayon::join(&mut scan, || language_model_words(system, most_pairs, &is_wanted, progress));
        let (mut shape, is_sorted) = layout?;
        // A binarised rule table shows no labels, and these are the usual ones.
        shape.labels =
            shape.labels.or_else(|| system.is_chart().then(|| ["[X]".to_owned(), "[X]".to_owned()]));
        let translations = if depth == Depth::Classes { 1 } else { usize::MAX };
        let (vocabulary, targets) = rayon::join(
            || scanner.builder.finish_with(translations, TargetWords::default()),
            || from_model?.map_or_else(|| listed_words(system, &scanner.builder, is_wanted), Ok),
        );
        Ok(Self {
            vocabulary: Arc::new(SystemVocabulary { targets: targets?, ..vocabulary }),
            shape,
            is_sorted,
            gathered: scanner.gathered.finish(),
        })
    }
}

fn ask_about_binary_tables(
    system: &System,
    unknown: &mut HashSet<String>,
    progress: &dyn Progress,
) -> Result<()> {
    let binary = system.used_tables().find(|table| !table.is_text).filter(|_| !unknown.is_empty());
    let listed: HashSet<String> = match (&system.help.unknowns, &system.help.moses, binary) {
        (Some(list), ..) => {
            let lines = system.syntax.read_lines(list, progress)?;
            lines
                .iter()
                .flat_map(|line| tokens(line.split('\t').next().unwrap_or_default()))
                .map(str::to_owned)
                .collect()
        }
        (None, _, None) => return Ok(()),
        (None, Some(moses), Some(_)) if !system.is_chart() => {
            progress.begin("asking Moses for the unknown words", 0);
            programs::unknown_to_binary_tables(moses, system, unknown)?
        }
        (None, _, Some(table)) => {
            let help = "name your decoder with --moses (phrase-based systems), or give what its -output-unknowns wrote with --unknowns";
            return Err(Error::in_file(
                &table.path,
                "only Moses can tell which words this binarised table knows",
                help,
            ));
        }
    };
    unknown.retain(|word| listed.contains(word));
    Ok(())
}

/// Of the first language model that can be read, unless the user lists the words.
fn language_model_words(
    system: &System,
    most_pairs: usize,
    is_wanted: &(impl Fn(&str) -> bool + Sync),
    progress: &dyn Progress,
) -> Result<Option<TargetWords>> {
    for path in system.language_models.iter().filter(|_| system.help.target_vocabulary.is_none()) {
        if path.is_file() && arpa::is_arpa(path)? {
            return arpa::target_words(path, system.syntax.codec, most_pairs, is_wanted).map(Some);
        }
        if path.is_file()
            && let Some(words) = kenlm::target_words(path, system.syntax.codec, is_wanted)?
        {
            return Ok(Some(words));
        }
        let what = if path.exists() { "is binary and lists no words" } else { "is missing" };
        progress.note(&format!(
            "the language model {} {what}, so its words are guessed; --target-vocabulary can list them",
            path.display()
        ));
    }
    Ok(None)
}

/// The table's target words, with those of the user's list.
fn listed_words(
    system: &System,
    table: &VocabularyBuilder,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<TargetWords> {
    let rows = system
        .help
        .target_vocabulary
        .as_deref()
        .map(Sheet::open)
        .transpose()?
        .map(|sheet| sheet.rows)
        .unwrap_or_default();
    let counted = |row: &Row| match &row.cells[..] {
        [word, count] | [count, word] if number(count).is_some() => {
            vec![(unescape(word).into_owned(), number(count).unwrap_or(1.0))]
        }
        words => words.iter().map(|word| (unescape(word).into_owned(), 1.0)).collect(),
    };
    let listed: Vec<(String, f32)> = rows.iter().flat_map(counted).collect();
    let words = table.target_counts().chain(listed.iter().map(|(word, count)| (word.as_str(), *count)));
    Ok(TargetWords::from_counts(words.filter(|(word, _)| is_wanted(word))))
}

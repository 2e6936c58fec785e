//! Reads and checks a dev set: held-out source sentences, usually with their reference translations.
//!
//! `train` fits the ranker on it, by seeing which candidates the references contain. `augment` refits
//! the word penalty on it. A faulty dev set would spoil every translation, so this file refuses one that
//! is empty, has several columns, or (without `--as-is`) is not tokenised and cased like the system's table.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::find::check_prepared;
use crate::error::{Error, Result};
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Gap, GapKind};
use crate::metrics::Text;
use crate::moses::counts::WordCounts;
use crate::moses::input::InputSyntax;
use crate::moses::preparation::TextRole;
use crate::moses::system::System;
use crate::progress::{Progress, Silent};
use crate::propose::DevSet;
use crate::sort;
use crate::store::words::Words;
use crate::text::{counted, percent, tokens};

/// A file has columns if at least this percentage of its lines have a separator. If fewer do, the
/// separators are taken for accidents of the text.
const MIN_PERCENT_WITH_COLUMNS: f64 = 2.0;

/// The files of a dev set: sentences with their translations, which must be no part of a test set.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct DevFiles {
    /// The source sentences, tokenised, escaped and cased like the table.
    pub dev_source: Option<PathBuf>,
    /// The reference translation of those sentences.
    pub dev_reference: Option<PathBuf>,
}

/// The sentences of a dev set. Where either file has an empty line, that line is empty in both.
pub struct DevText {
    pub source: DevFile,
    pub reference: Option<DevFile>,
}

/// The source or the reference of a dev set.
pub struct DevFile {
    pub path: PathBuf,
    pub lines: Vec<String>,
}

impl DevFiles {
    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.dev_source.iter_mut().chain(&mut self.dev_reference)
    }

    /// Checks the settings for `train`, which needs both files and a system, or neither file.
    pub(crate) fn check(&self, has_system: bool) -> Result<()> {
        if self.dev_source.is_some() != self.dev_reference.is_some()
            || (self.dev_source.is_some() && !has_system)
        {
            return Err(Error::call(
                "a dev set needs its source, its reference and a system",
                "give --dev-source, --dev-reference and --ini",
            ));
        }
        Ok(())
    }

    /// Reads the dev set, if there is one. Once the system's words are known, call
    /// [`DevText::check_preparation`].
    pub(crate) fn read(&self, syntax: &InputSyntax, progress: &dyn Progress) -> Result<Option<DevText>> {
        let Some(source) = &self.dev_source else { return Ok(None) };
        let mut source = DevFile::read(source, syntax)?;
        let mut reference =
            self.dev_reference.as_ref().map(|path| DevFile::read(path, syntax)).transpose()?;

        if let Some(reference) = &mut reference {
            source.as_text().check_length(&reference.as_text())?;
            source.clear_lines_missing_in(reference, syntax, progress);
            reference.clear_lines_missing_in(&source, syntax, progress);
        }
        Ok(Some(DevText { source, reference }))
    }
}

impl DevFile {
    fn read(path: &Path, syntax: &InputSyntax) -> Result<Self> {
        let file = Self { path: path.to_owned(), lines: syntax.read_lines(path, &Silent)? };
        if file.length(syntax) == 0 {
            let problem = "this file of the dev set has no words";
            return Err(Error::in_file(path, problem, "give some hundred sentences"));
        }
        file.check_columns()?;
        Ok(file)
    }

    /// Counts the words of all lines, including those that an XML tag translates.
    pub fn length(&self, syntax: &InputSyntax) -> usize {
        self.lines.iter().map(|line| syntax.all_words(line).len()).sum()
    }

    fn as_text(&self) -> Text {
        Text { name: self.path.display().to_string(), lines: self.lines.clone() }
    }

    /// Refuses a file with columns, since a second reference or a sentence's id would count as words
    /// of the sentence.
    fn check_columns(&self) -> Result<()> {
        let has_columns = |line: &str| line.trim().contains('\t') || tokens(line).any(|token| token == "|||");
        let line_numbers: Vec<usize> =
            (1..).zip(&self.lines).filter(|(_, line)| has_columns(line)).map(|(number, _)| number).collect();
        if percent(line_numbers.len(), self.lines.len()) < MIN_PERCENT_WITH_COLUMNS {
            return Ok(());
        }
        let problem = format!(
            "the file has columns, parted by a tab or |||, in {} of {}",
            line_numbers.len(),
            counted(self.lines.len(), "line")
        );
        let help = "a dev set's source and reference each need one sentence a line; keep one column, as `cut -f 1` does";
        Err(Error::at_line(&self.path, line_numbers[0], problem, help))
    }

    /// Empties each line whose counterpart in `other` is empty. The lines are not removed, so
    /// that later messages have the file's line numbers.
    fn clear_lines_missing_in(&mut self, other: &Self, syntax: &InputSyntax, progress: &dyn Progress) {
        let is_empty = |line: &str| syntax.all_words(line).is_empty();
        let mut line_numbers = Vec::new();
        for (number, (line, counterpart)) in (1..).zip(self.lines.iter_mut().zip(&other.lines)) {
            if is_empty(counterpart) && !is_empty(line) {
                line.clear();
                line_numbers.push(number);
            }
        }
        if let Some(first) = line_numbers.first() {
            progress.note(&format!(
                "{}:{first}: the line is empty, but that of {} is not; the dev set is used without {}",
                other.path.display(),
                self.path.display(),
                counted(line_numbers.len(), "such pair")
            ));
        }
    }

    /// Returns the distinct tokens that need a translation. Unlike [`Self::length`], it leaves out those that
    /// an XML tag translates, if the decoder obeys tags.
    pub fn distinct_tokens(&self, syntax: &InputSyntax) -> HashSet<String> {
        self.lines.iter().flat_map(|line| syntax.words(line)).map(str::to_owned).collect()
    }

    /// Returns the distinct tokens whose plain words are not among `words`.
    pub fn tokens_outside(&self, words: &Words, syntax: &InputSyntax) -> HashSet<String> {
        let mut tokens = self.distinct_tokens(syntax);
        tokens.retain(|token| words.exact(&syntax.plain(token)).is_none());
        tokens
    }
}

impl DevText {
    /// Checks that both files are tokenised, escaped and cased like the table. With `as_is`, the user
    /// accepts them anyway. `unknown` holds the source's tokens that the table lacks.
    pub(crate) fn check_preparation(
        &self,
        unknown: &HashSet<String>,
        vocabulary: &SystemVocabulary,
        syntax: &InputSyntax,
        as_is: bool,
        progress: &dyn Progress,
    ) -> Result<()> {
        let check = |role: TextRole<'_>, file: &DevFile, unknown: HashSet<String>| {
            let text = WordCounts::of(&file.lines, syntax);
            check_prepared(role, text, unknown, vocabulary, syntax, as_is, progress)
        };
        check(TextRole::DevSource(&self.source.path), &self.source, unknown.clone())?;

        let Some(reference) = &self.reference else { return Ok(()) };
        let unknown = reference.tokens_outside(vocabulary.targets.words(), syntax);
        check(TextRole::DevReference(&reference.path), reference, unknown)
    }

    /// Converts the dev set to what the ranker learns from: sentence pairs of plain words, and a gap for
    /// each `unknown` token. Returns `None` if there is no reference.
    pub(crate) fn into_dev_set(self, unknown: &HashSet<String>, system: &System) -> Option<DevSet> {
        let syntax = &system.syntax;
        let plain = |line: &String| syntax.words(line).into_iter().map(|token| syntax.plain(token)).collect();
        let sentences =
            self.source.lines.iter().map(plain).zip(self.reference?.lines.iter().map(plain)).collect();

        let mut unknowns = Vec::new();
        for (token, usage) in WordCounts::of(&self.source.lines, syntax).0 {
            if unknown.contains(&token) {
                // `Gap::listed` makes a gap without a `usage`, which is the word's count and neighbours.
                unknowns.push(Gap { usage, ..Gap::listed(&syntax.plain(&token), GapKind::Unknown) });
            }
        }
        // The order of the hash map differs between runs, and must not reach the ranker.
        sort::by(&mut unknowns, |a, b| (&a.word, &a.usage.neighbours).cmp(&(&b.word, &b.usage.neighbours)));
        Some(DevSet { sentences, unknowns })
    }
}

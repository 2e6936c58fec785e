//! Reading and checking a dev set. The ranker learns from it which options are right, and the word
//! penalty is refitted on it, so a fault in it would spoil every translation.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::find::take_gaps;
use crate::error::{Error, Result};
use crate::language::StopWords;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Gap, GapKind};
use crate::metrics::Text;
use crate::moses::counts::WordCounts;
use crate::moses::input::Syntax;
use crate::moses::preparation::{Role, check_preparation};
use crate::moses::system::System;
use crate::progress::{Progress, Silent};
use crate::propose::DevSet;
use crate::store::words::Words;
use crate::text::{counted, percent, tokens};

/// In percent of a file's lines. Fewer lines with a tab are taken for accidents of the text.
const LINES_WITH_COLUMNS: f64 = 2.0;

/// A dev set: sentences with their translations, which are no part of a test set.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct DevFiles {
    /// A dev set's source, prepared like the table, to fit the choice among options on.
    pub dev_source: Option<PathBuf>,
    /// Its reference translation.
    pub dev_reference: Option<PathBuf>,
}

/// The sentences of a dev set. A pair that lacks one side is empty on both.
pub struct DevText {
    pub source: Side,
    pub reference: Option<Side>,
}

/// One file of a dev set.
pub struct Side {
    pub path: PathBuf,
    pub lines: Vec<String>,
}

impl DevFiles {
    pub(crate) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.dev_source.iter_mut().chain(&mut self.dev_reference)
    }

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

    /// `None` without a dev set. Once the system's words are known, call [`DevText::check_preparation`].
    pub(crate) fn read(&self, syntax: &Syntax, progress: &dyn Progress) -> Result<Option<DevText>> {
        let Some(source) = &self.dev_source else { return Ok(None) };
        let mut source = Side::read(source, syntax)?;
        let mut reference = self.dev_reference.as_ref().map(|path| Side::read(path, syntax)).transpose()?;

        if let Some(reference) = &mut reference {
            source.as_text().check_length(&reference.as_text())?;
            source.leave_out_lines_missing_in(reference, syntax, progress);
            reference.leave_out_lines_missing_in(&source, syntax, progress);
        }
        Ok(Some(DevText { source, reference }))
    }
}

impl Side {
    fn read(path: &Path, syntax: &Syntax) -> Result<Self> {
        let side = Self { path: path.to_owned(), lines: syntax.read_lines(path, &Silent)? };
        if side.length(syntax) == 0 {
            let problem = "this file of the dev set has no words";
            return Err(Error::in_file(path, problem, "give some hundred sentences"));
        }
        side.check_columns()?;
        Ok(side)
    }

    /// In words.
    pub fn length(&self, syntax: &Syntax) -> usize {
        self.lines.iter().map(|line| syntax.all_words(line).len()).sum()
    }

    fn as_text(&self) -> Text {
        Text { name: self.path.display().to_string(), lines: self.lines.clone() }
    }

    /// A second reference or a sentence's id would count as words of the sentence.
    fn check_columns(&self) -> Result<()> {
        let has_columns = |line: &str| line.trim().contains('\t') || tokens(line).any(|token| token == "|||");
        let numbers: Vec<usize> =
            (1..).zip(&self.lines).filter(|(_, line)| has_columns(line)).map(|(number, _)| number).collect();
        if percent(numbers.len(), self.lines.len()) < LINES_WITH_COLUMNS {
            return Ok(());
        }
        let problem = format!(
            "the file has columns, parted by a tab or |||, in {} of {}",
            numbers.len(),
            counted(self.lines.len(), "line")
        );
        let help = "a dev set's source and reference each need one sentence a line; keep one column, as `cut -f 1` does";
        Err(Error::at_line(&self.path, numbers[0], problem, help))
    }

    /// The lines are emptied and not removed, so that later messages have the file's line numbers.
    fn leave_out_lines_missing_in(&mut self, other: &Self, syntax: &Syntax, progress: &dyn Progress) {
        let is_empty = |line: &str| syntax.all_words(line).is_empty();
        let mut numbers = Vec::new();
        for (number, (line, counterpart)) in (1..).zip(self.lines.iter_mut().zip(&other.lines)) {
            if is_empty(counterpart) && !is_empty(line) {
                line.clear();
                numbers.push(number);
            }
        }
        if let Some(first) = numbers.first() {
            progress.note(&format!(
                "{}:{first}: the line is empty, but that of {} is not; the dev set is used without {}",
                other.path.display(),
                self.path.display(),
                counted(numbers.len(), "such pair")
            ));
        }
    }

    /// Each token, once.
    pub fn distinct_tokens(&self, syntax: &Syntax) -> HashSet<String> {
        self.lines.iter().flat_map(|line| syntax.words(line)).map(str::to_owned).collect()
    }

    /// The tokens whose words are not among these.
    pub fn tokens_outside(&self, words: &Words, syntax: &Syntax) -> HashSet<String> {
        let mut tokens = self.distinct_tokens(syntax);
        tokens.retain(|token| words.exact(&syntax.plain(token)).is_none());
        tokens
    }
}

impl DevText {
    /// Checks both sides as an input is checked. `unknown` are the source's tokens that the table lacks.
    pub(crate) fn check_preparation(
        &self,
        unknown: &HashSet<String>,
        vocabulary: &SystemVocabulary,
        syntax: &Syntax,
        as_is: bool,
        progress: &dyn Progress,
    ) -> Result<()> {
        let check = |role: Role<'_>, side: &Side, unknown: HashSet<String>| {
            let mut counts = WordCounts::of(&side.lines, syntax);
            let length = counts.tokens();
            let gaps = take_gaps(unknown, GapKind::Unknown, &mut counts, syntax, &StopWords::default());
            check_preparation(role, &gaps, &counts, length, vocabulary, as_is, progress)
        };
        check(Role::DevSource(&self.source.path), &self.source, unknown.clone())?;

        let Some(reference) = &self.reference else { return Ok(()) };
        let unknown = reference.tokens_outside(vocabulary.targets.words(), syntax);
        check(Role::DevReference(&reference.path), reference, unknown)
    }

    /// What the ranker learns from; `None` without a reference.
    pub(crate) fn into_dev_set(self, unknown: &HashSet<String>, system: &System) -> Option<DevSet> {
        let syntax = &system.syntax;
        let plain = |line: &String| syntax.words(line).into_iter().map(|token| syntax.plain(token)).collect();
        let sentences =
            self.source.lines.iter().map(plain).zip(self.reference?.lines.iter().map(plain)).collect();

        let counts = WordCounts::of(&self.source.lines, syntax);
        let unknowns = counts.0.into_iter().filter(|(token, _)| unknown.contains(token));
        let gap = |(token, usage): (String, _)| Gap {
            usage,
            ..Gap::listed(&syntax.plain(&token), GapKind::Unknown)
        };
        let mut unknowns: Vec<Gap> = unknowns.map(gap).collect();
        unknowns.sort_by(|a, b| (&a.word, &a.usage.neighbours).cmp(&(&b.word, &b.usage.neighbours)));
        Some(DevSet { sentences, unknowns })
    }
}

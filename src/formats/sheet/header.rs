//! Tells from a sheet's header which columns hold the sources, the targets and their attributes.
//!
//! The header may name them by role ("source", "translation") or by language ("de", "English term"). An
//! attribute is a column that describes terms, such as their status. A header that does not settle the source
//! and the target is an error: a wrong guess would force a description or an id into the translation. The
//! `expected` languages are the system's, as the user stated them or else as they were guessed.

use std::path::Path;

use super::headings::{Heading, SOURCE_NAMES, TARGET_NAMES, is_among};
use super::languages::{LanguageColumn, choose_columns, column_for_region};
use super::row::{ColumnPair, Row};
use crate::error::{Error, Result, quoted};
use crate::language::{ExpectedLanguages, Language};
use crate::progress::Progress;
use crate::text::fold;

/// Only this many cells of a row are parsed as headings, since looking up a language is slow. A longer row is
/// surely no header, but a list of words on one line.
const MAX_HEADINGS: usize = 1024;
/// A cell of up to this many bytes may be a bare language code, such as "de" or "deu".
pub(super) const MAX_CODE_BYTES: usize = 3;
/// These bare codes always count as languages. Others, such as "is", "to" and "no", are more often
/// words, and count only if their language is expected.
const FAMILIAR_CODES: &str = "ar ca cs da de el en es fi fr hi hu it ja ko nl pl pt ro ru sv tr uk zh \
    ara ces deu ger eng fra fre ita jpn nld rus spa zho";

/// A row that is read as the headings of a sheet's columns.
pub struct Header {
    /// The row as the sheet has it.
    pub row: Row,
    pub(super) headings: Vec<Heading>,
    /// The columns that hold the words of a named language, from left to right.
    pub(super) language_columns: Vec<LanguageColumn>,
}

/// A column that describes a term, for example by its status.
pub(super) struct AttributeColumn {
    pub column: usize,
    /// The heading's words run together, without its language or side: "Target status" gives "status".
    /// It is empty in a sheet without a header.
    pub name: String,
}

impl Header {
    /// Parses any row as headings. `header_detection.rs` decides whether the row really is a header.
    pub(super) fn parse(row: &Row, expected: &ExpectedLanguages) -> Self {
        let headings: Vec<Heading> =
            row.cells.iter().take(MAX_HEADINGS).map(|cell| Heading::parse(cell)).collect();

        let mut language_columns = Vec::new();
        for (column, (heading, cell)) in headings.iter().zip(&row.cells).enumerate() {
            let Some(language) = &heading.language else { continue };
            let may_be_word = cell.len() <= MAX_CODE_BYTES && !is_among(&fold(cell), FAMILIAR_CODES);
            if !heading.is_attribute && (!may_be_word || expected.has(language)) {
                language_columns.push(LanguageColumn { column, language: language.clone() });
            }
        }
        Self { row: row.clone(), headings, language_columns }
    }

    /// Returns the number of columns.
    pub fn width(&self) -> usize {
        self.row.cells.len()
    }

    /// Returns the first column whose heading's name is among the space-separated `names`. A heading's name
    /// is folded and simplified: "Source text" is "source", and "Source language" is "source_language".
    pub fn column(&self, names: &str) -> Option<usize> {
        self.headings.iter().position(|heading| heading.is_one_of(names))
    }

    /// Returns the language whose words a column holds, if its heading names one.
    pub(super) fn language_of(&self, column: usize) -> Option<&Language> {
        self.language_columns.iter().find(|named| named.column == column).map(|named| &named.language)
    }

    /// Returns the column of the source words. The heading "Source language" usually stands above language
    /// codes, so it counts only if no heading such as "source" or "term" exists. The last resort is the first
    /// of two columns that are named after languages.
    pub(super) fn source_column(&self) -> Option<usize> {
        self.source_column_by_role()
            .or_else(|| self.column("source_language"))
            .or_else(|| Some(self.first_two_languages()?.source))
    }

    /// Returns the column that is headed "source", or else the first with a heading such as "term" or "word".
    fn source_column_by_role(&self) -> Option<usize> {
        self.column("source").or_else(|| self.column(SOURCE_NAMES))
    }

    /// Returns the source and target columns without regard to the expected languages. If the header has a
    /// heading for a target and there is a [`Self::source_column`], it is those two. Otherwise it is
    /// [`Self::first_two_languages`].
    pub(super) fn pair_columns(&self) -> Option<ColumnPair> {
        let target = self
            .column("target")
            .or_else(|| self.column(TARGET_NAMES))
            .or_else(|| self.column("target_language"));
        match (self.source_column(), target) {
            (Some(source), Some(target)) => Some(ColumnPair { source, target }),
            _ => self.first_two_languages(),
        }
    }

    /// Returns the first two columns that are named after different languages, the left one as the source.
    /// Regions do not count, so en-GB and en-US are one language.
    pub(super) fn first_two_languages(&self) -> Option<ColumnPair> {
        let first = self.language_columns.first()?;
        let second = self.language_columns.iter().find(|other| other.language != first.language)?;
        Some(ColumnPair { source: first.column, target: second.column })
    }

    /// Chooses the source and target columns for the `expected` languages. If the header names two or more
    /// languages, they decide rather than headings such as "target", except in the case of
    /// [`Self::term_and_language_columns`].
    pub(super) fn choose_pair_columns(
        &self,
        path: &Path,
        expected: &ExpectedLanguages,
        progress: &dyn Progress,
    ) -> Result<ColumnPair> {
        if let Some(columns) = self.term_and_language_columns(expected) {
            return Ok(columns);
        }
        if self.first_two_languages().is_some() {
            return choose_columns(path, &self.language_columns, expected, progress);
        }
        self.pair_columns().ok_or_else(|| self.unclear_columns_error(path))
    }

    /// Handles a header such as "term, description, fr, en", which the tools Lokalise, Phrase and Transifex
    /// write. It has a column with a heading such as "term" or "source" that names no language, and no column
    /// of the expected source language. The former is then the source, and the column of the expected target
    /// language is the target.
    ///
    /// Returns `None` for any other header, and if no target is found.
    fn term_and_language_columns(&self, expected: &ExpectedLanguages) -> Option<ColumnPair> {
        let source = self.source_column_by_role()?;
        // These are the stated languages, with a guess for one that is not stated. `is_like` differs from
        // `==` only in that it takes the Norwegian codes "no", "nb" and "nn" for one language.
        let likeliest = expected.likeliest();
        let column_of = |language: Option<&Language>| {
            let language = language?;
            self.language_columns.iter().find(|named| named.language.is_like(language))
        };
        if self.language_of(source).is_some() || column_of(likeliest.source_lang.as_ref()).is_some() {
            return None;
        }

        // Without a column of the expected target language, the header's only language is taken for the
        // target, unless the user has stated a target language or `pair_columns` finds a pair, as it does
        // for any header with two languages.
        let stated_target = expected.stated.target_lang.as_ref();
        let mut target = column_of(likeliest.target_lang.as_ref());
        if target.is_none() && stated_target.is_none() && self.pair_columns().is_none() {
            target = self.language_columns.first();
        }
        // If the target language has several columns, the one with the user's region wins, or else the first.
        let target = column_for_region(&self.language_columns, &target?.language, stated_target);
        Some(ColumnPair { source, target })
    }

    /// Returns the error for a header that does not settle the source and the target. It lists the columns.
    pub(super) fn unclear_columns_error(&self, path: &Path) -> Error {
        let numbered = self.row.cells.iter().zip(1..);
        let columns: Vec<String> =
            numbered.map(|(cell, number)| format!("{number} {}", quoted(cell))).collect();
        let problem = format!(
            "the header does not say which columns are the source and the target; they are {}",
            columns.join(", ")
        );
        let help = "head the two `source` and `target`, or by their languages; for --terms, \
            --source-column and --target-column can also name them, by heading or by number";
        Error::at_line(path, self.row.line, problem, help)
    }

    /// Returns the columns that describe the terms in `term_column`. `pair` is the chosen source and target
    /// columns, and any `term_column` but its source counts as the target side.
    ///
    /// A heading that names a language describes the terms of that language. One that names only a side
    /// (source or target) describes the terms of that side. Any other heading describes the whole row.
    /// However, a repeated heading, as in "de, status, en, status", describes only the nearest column of
    /// terms to its left, unless it names only a side.
    pub(super) fn attributes_of(&self, term_column: usize, pair: ColumnPair) -> Vec<AttributeColumn> {
        let holds_terms = |column: usize| pair.contains(column) || self.language_of(column).is_some();
        let side = if term_column == pair.source { "source" } else { "target" };

        let mut attributes = Vec::new();
        for (column, heading) in self.headings.iter().enumerate() {
            let named_side = heading.words.iter().find(|word| ["source", "target"].contains(&word.as_str()));
            let is_repeated = self.headings.iter().filter(|other| other.name == heading.name).count() > 1;
            let follows_term = (0..column).rfind(|&left| holds_terms(left)) == Some(term_column);
            let position_fits = follows_term || !is_repeated;
            let describes_term = match (&heading.language, named_side) {
                (Some(language), _) => self.language_of(term_column) == Some(language) && position_fits,
                (None, Some(named_side)) => named_side == side,
                (None, None) => position_fits,
            };
            if describes_term && !holds_terms(column) {
                let words = heading.words.iter().filter(|word| Some(*word) != named_side);
                attributes.push(AttributeColumn { column, name: words.map(String::as_str).collect() });
            }
        }
        attributes
    }
}

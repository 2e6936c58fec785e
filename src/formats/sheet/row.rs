//! The plain types that all of a sheet's readers share: a row of cells, and a pair of columns.
//!
//! Columns count from 0, and lines from 1.

use std::path::Path;

use crate::error::quoted;

/// A row of a sheet. A sheet keeps only rows that have at least one cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// In a text file, the number of the line on which the row starts. In a workbook, the row's number.
    pub line: usize,
    /// The cells are trimmed, and the last one is not empty.
    pub cells: Vec<String>,
    /// Whether the line had neither the sheet's separator nor a tab, so that each word became a cell. Such a
    /// row may be a pair ("Haus house"), but also a phrase ("New York") or a title.
    pub is_split_at_spaces: bool,
}

impl Row {
    /// Makes a row, trimming each cell and dropping the empty cells at the end. If no cell is left, the
    /// caller must drop the row.
    pub(super) fn of_cells(line: usize, cells: &[String], is_split_at_spaces: bool) -> Self {
        let mut cells: Vec<String> = cells.iter().map(|cell| cell.trim_ascii().to_owned()).collect();
        while cells.last().is_some_and(String::is_empty) {
            cells.pop();
        }
        Self { line, cells, is_split_at_spaces }
    }

    /// Returns the cell in `column`, or `None` if it is empty or missing.
    pub fn cell(&self, column: usize) -> Option<&str> {
        self.cells.get(column).map(String::as_str).filter(|text| !text.is_empty())
    }

    /// Like [`Self::cell`], for a column that the sheet may lack.
    pub fn optional_cell(&self, column: Option<usize>) -> Option<&str> {
        self.cell(column?)
    }

    /// Whether the row is a comment: its first cell starts with "# ". Most comment lines of a text file never
    /// become rows. One with tabs in it does, because it may be the header, which names the columns. Such
    /// rows are removed after the search for the header.
    pub(super) fn is_comment(&self) -> bool {
        self.cells[0].starts_with("# ")
    }

    /// Returns the row's text in quotes, for a message.
    pub fn quoted(&self) -> String {
        quoted(self.cells.join(if self.is_split_at_spaces { " " } else { " | " }))
    }

    /// Returns a note that this row may be a title, but is read as `read_as`, such as "a pair".
    pub(super) fn possible_title_note(&self, path: &Path, read_as: &str) -> String {
        format!(
            "{}:{}: {} is read as {read_as}; if it is a heading, put \"# \" before it",
            path.display(),
            self.line,
            self.quoted()
        )
    }
}

/// A column for the source language and one for the target language.
#[derive(Clone, Copy, PartialEq)]
pub struct ColumnPair {
    pub source: usize,
    pub target: usize,
}

impl ColumnPair {
    /// Returns the pair whose target column directly follows `source`.
    pub fn starting_at(source: usize) -> Self {
        Self { source, target: source + 1 }
    }

    pub fn contains(self, column: usize) -> bool {
        column == self.source || column == self.target
    }
}

//! Loads a text file or a workbook as a [`Sheet`]: all of its rows, in memory.
//!
//! The header is found in a second step, because what counts as one depends on the languages that
//! the caller expects: "es, it" heads a Spanish-Italian file, but is a pair in a German-English one.

use std::path::{Path, PathBuf};

use super::cell::{parse_number, undo_spreadsheet_escapes};
use super::header::Header;
use super::header_detection::take_header;
use super::row::Row;
use super::rows::{guess_separator, split_or_refuse_bare_crs, split_rows};
use super::workbook::{self, WorkbookNumbers, is_workbook};
use crate::error::Result;
use crate::io::{Blocks, Input};
use crate::language::ExpectedLanguages;
use crate::text::escape::unescape;

/// The rows of a file.
pub struct Sheet {
    pub path: PathBuf,
    /// The text between two cells. For a workbook it is a tab.
    pub(super) separator: &'static str,
    /// It is `None` if the sheet has no header, or if none was looked for yet.
    pub header: Option<Header>,
    /// The column in which a typical row's words start, after any empty cells or a row number. It is the
    /// median over all rows, and is 0 until [`Self::find_header`] has run.
    pub(super) first_column: usize,
    pub rows: Vec<Row>,
    /// The names of a workbook's hidden worksheets, which are not read.
    pub(super) hidden_sheets: Vec<String>,
}

impl Sheet {
    /// Reads a list of words, and takes off its comments and any header, together with the rows above that.
    pub fn open(path: &Path) -> Result<Self> {
        Self::load(path, WorkbookNumbers::AllDigits).map(Self::with_header_detected)
    }

    /// Reads a text file or a workbook, leaving any title and header among the rows. `numbers` says whether a
    /// workbook's numbers are read with all their digits or as they are displayed.
    pub fn load(path: &Path, numbers: WorkbookNumbers) -> Result<Self> {
        // Unlike `Input::open`, this accepts an archive, which a workbook may be.
        let mut input = Input::open_any(path)?;
        if is_workbook(&mut input)? {
            Self::of_workbook(input, numbers)
        } else {
            Self::of_text(input.into_text()?)
        }
    }

    /// Like [`Self::load`], for an input that is known to be a workbook.
    pub fn of_workbook(input: Input, numbers: WorkbookNumbers) -> Result<Self> {
        let empty = Self::of_lines(input.path(), &[], "\t");
        let workbook = workbook::read(input, numbers)?;
        Ok(Self { rows: workbook.rows, hidden_sheets: workbook.hidden_sheets, ..empty })
    }

    /// Like [`Self::load`], for an input that is known to be text.
    pub fn of_text(input: Input) -> Result<Self> {
        let path = &input.path().to_owned();
        // A file that is one line with CRs in it is split at those. In a file of several lines, a CR inside a
        // line is an error. The 1 is the number of the first line.
        let lines = split_or_refuse_bare_crs(path, 1, Blocks::new(input).into_lines()?)?;
        Ok(Self::of_lines(path, &lines, guess_separator(&lines)))
    }

    pub(super) fn of_lines(path: &Path, lines: &[String], separator: &'static str) -> Self {
        Self {
            path: path.to_owned(),
            separator,
            header: None,
            first_column: 0,
            rows: split_rows(lines, separator),
            hidden_sheets: Vec::new(),
        }
    }

    /// Finds the header without expecting any languages, as suits a list of words.
    pub fn with_header_detected(mut self) -> Self {
        self.find_header(&ExpectedLanguages::default());
        self
    }

    /// Looks for a header, unless one is set already, and removes it from the rows with all above it, such as
    /// a title. In any case it then removes the comments, and sets `first_column`.
    pub(super) fn find_header(&mut self, expected: &ExpectedLanguages) {
        if self.header.is_none() {
            self.header = take_header(&mut self.rows, expected);
        }
        self.rows.retain(|row| !row.is_comment());

        let mut starts: Vec<usize> = self.rows.iter().map(first_word_column).collect();
        starts.sort_unstable();
        let median = starts.get(starts.len().saturating_sub(1) / 2);
        self.first_column = median.copied().unwrap_or(0);
    }

    /// Returns the words and phrases of a list of targets, as plain text. With a header they come from the
    /// target column if a source and a target are named, and otherwise from the [`Self::word_column`]; a
    /// row whose cell there is empty gives nothing. Without a header, every cell counts. A line without a
    /// separator, whose row was split at spaces, is always one phrase.
    pub fn listed_targets(&self) -> Vec<String> {
        let column = self
            .header
            .as_ref()
            .map(|header| header.pair_columns().map_or(self.word_column(), |columns| columns.target));

        let mut cells = Vec::new();
        for row in &self.rows {
            if row.is_split_at_spaces {
                cells.push(row.cells.join(" "));
            } else if let Some(column) = column {
                cells.extend(row.cell(column).map(str::to_owned));
            } else {
                cells.extend_from_slice(&row.cells);
            }
        }
        // `unescape` undoes Moses' escapes, such as `&apos;`.
        cells.iter().map(|cell| unescape(&undo_spreadsheet_escapes(cell)).into_owned()).collect()
    }

    /// Returns the column that holds the words of a list: the header's source column, or else `first_column`.
    pub fn word_column(&self) -> usize {
        self.header.as_ref().and_then(Header::source_column).unwrap_or(self.first_column)
    }
}

/// Returns the column, counted from 0, in which a row's words start. That is 1 for both ",Haus" and
/// "17,Haus,house". A whole number is taken for a row number only if the next two cells are no numbers, and
/// the row was not split at spaces.
fn first_word_column(row: &Row) -> usize {
    let is_word = |cell: &str| parse_number(cell).is_none();
    let is_numbered_pair = !row.is_split_at_spaces
        && matches!(&row.cells[..], [id, source, target, ..]
            if id.parse::<usize>().is_ok() && is_word(source) && is_word(target));
    if is_numbered_pair { 1 } else { row.cells.iter().take_while(|cell| cell.is_empty()).count() }
}

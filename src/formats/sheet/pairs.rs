//! Reads a sheet whose rows each pair a source with a target: a dictionary, a lexicon or a termbase.
//!
//! [`Sheet::into_pairs`] chooses the two columns and sets aside the rows of other languages.
//! [`PairSheet::tidy`] then drops the rows that are no pairs and strips remarks, so that "Haus {n} :: house
//! [arch.]" becomes "Haus" and "house". It gives the user a note for each kind of row that was left out or
//! stripped.

use std::path::PathBuf;

use super::cell::{SPREADSHEET_ERROR_VALUES, parse_number};
use super::flags::TermFlags;
use super::header::{AttributeColumn, Header};
use super::languages::{Direction, choose_direction, directions_of_rows, distinct};
use super::load::Sheet;
use super::remarks::without_remarks;
use super::row::{ColumnPair, Row};
use super::status::TermStatus;
use crate::error::{Result, quoted};
use crate::language::ExpectedLanguages;
use crate::progress::Progress;
use crate::text::counted;

/// The spellings of the empty word, with which word aligners pair an untranslated word.
const EMPTY_WORDS: [&str; 4] = ["NULL", "<eps>", "<null>", "<NULL>"];

/// A sheet whose source and target columns have been chosen.
pub struct PairSheet {
    pub path: PathBuf,
    /// The text between two cells. For a workbook it is a tab.
    pub separator: &'static str,
    pub header: Option<Header>,
    pub columns: ColumnPair,
    pub rows: Vec<Row>,
    /// If each row names its languages, the rows of unwanted languages are moved here.
    pub rows_of_other_languages: Vec<Row>,
    /// The columns that describe the target, where its status is looked for.
    target_attributes: Vec<AttributeColumn>,
}

impl Sheet {
    /// Chooses the columns and rows for the `expected` languages, which are the system's. Without a header,
    /// the pair is taken from the first two columns after any empty cells or row numbers, unless those two
    /// name each row's languages. Rows that are no pairs remain until [`PairSheet::tidy`] is called.
    pub fn into_pairs(mut self, expected: &ExpectedLanguages, progress: &dyn Progress) -> Result<PairSheet> {
        self.find_header(expected);
        let columns = match &self.header {
            Some(header) => header.choose_pair_columns(&self.path, expected, progress)?,
            None => ColumnPair::starting_at(self.first_column),
        };
        self.into_pairs_in(columns, expected, progress)
    }

    /// Like [`Self::into_pairs`], with the header already found and the `columns` already chosen.
    pub(super) fn into_pairs_in(
        self,
        columns: ColumnPair,
        expected: &ExpectedLanguages,
        progress: &dyn Progress,
    ) -> Result<PairSheet> {
        let Self { path, separator, header, rows, hidden_sheets, .. } = self;
        for name in hidden_sheets {
            progress.note(&format!(
                "{}: the sheet {} is hidden, and is not read",
                path.display(),
                quoted(name)
            ));
        }

        let mut pairs = PairSheet {
            path,
            separator,
            header,
            columns,
            rows,
            rows_of_other_languages: Vec::new(),
            target_attributes: Vec::new(),
        };
        pairs.keep_one_direction(expected, progress)?;
        pairs.target_attributes = pairs.attributes_of(pairs.columns.target);
        Ok(pairs)
    }
}

impl PairSheet {
    /// Returns the row's source cell, which may be empty.
    pub fn source<'a>(&self, row: &'a Row) -> &'a str {
        row.cell(self.columns.source).unwrap_or_default()
    }

    /// Returns the row's target cell, which may be empty.
    pub fn target<'a>(&self, row: &'a Row) -> &'a str {
        row.cell(self.columns.target).unwrap_or_default()
    }

    /// Returns the column whose heading is one of the space-separated `names`. In a sheet without a
    /// header, it returns the column that lies `offset` places after the target.
    pub fn column_by_heading_or_offset(&self, names: &str, offset: usize) -> Option<usize> {
        match &self.header {
            Some(header) => header.column(names),
            None => Some(self.columns.target + offset),
        }
    }

    /// Returns the status that the row gives its target.
    pub fn status(&self, row: &Row) -> TermStatus {
        flags_in(row, &self.target_attributes).status
    }

    /// Returns the columns that describe the terms in `term_column`, for example by a status. Without a
    /// header, these are all columns but the source and the target.
    pub(super) fn attributes_of(&self, term_column: usize) -> Vec<AttributeColumn> {
        if let Some(header) = &self.header {
            return header.attributes_of(term_column, self.columns);
        }
        let width = self.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let others = (0..width).filter(|&column| !self.columns.contains(column));
        others.map(|column| AttributeColumn { column, name: String::new() }).collect()
    }

    /// Whether a row clearly has one source and one target.
    pub fn is_pair(&self, row: &Row) -> bool {
        let source = self.source(row);
        let target = self.target(row);
        // A line without a separator was split at its spaces. In "helado ice cream", nothing then tells which
        // side the middle word belongs to, unless the header has a column for each word, or the third word is
        // a number such as a score.
        let is_ambiguous = row.is_split_at_spaces
            && self.header.as_ref().is_none_or(|header| header.width() != row.cells.len())
            && row.cells.get(2).is_some_and(|cell| parse_number(cell).is_none());
        // A target such as "#N/A" comes from a failed formula, unless the source is that same text.
        !is_ambiguous
            && [source, target].iter().all(|cell| !cell.is_empty() && !cell.contains('\n'))
            && (source == target || !SPREADSHEET_ERROR_VALUES.contains(&target))
    }

    /// Drops the rows that are no pairs or have an aligner's empty word, strips the remarks from the others,
    /// and reports all that. A row for which `is_exempt` holds, such as one that lexfill wrote, stays as it
    /// is. The notes also tell of the rows of other languages, of any further column in the source's or the
    /// target's language, and of a first row that may be a title.
    pub fn tidy(&mut self, is_exempt: &dyn Fn(&Row) -> bool, progress: &dyn Progress) {
        self.note_unused_language_columns(progress);
        self.note_rows("skipped", &self.rows_of_other_languages, "for other languages", progress);
        self.drop_non_pairs(is_exempt, progress);
        self.note_possible_title(progress);
        self.strip_remarks(is_exempt, progress);
    }

    fn drop_non_pairs(&mut self, is_exempt: &dyn Fn(&Row) -> bool, progress: &dyn Progress) {
        let mut unclear = Vec::new();
        let mut unaligned = Vec::new();
        for row in std::mem::take(&mut self.rows) {
            if is_exempt(&row) {
                self.rows.push(row);
            } else if !self.is_pair(&row) {
                unclear.push(row);
            } else if self.has_empty_word(&row) {
                unaligned.push(row);
            } else {
                self.rows.push(row);
            }
        }
        self.note_rows("skipped", &unclear, "without a clear pair", progress);
        self.note_rows("skipped", &unaligned, "with an aligner's empty word", progress);
    }

    /// Whether a row has an aligner's empty word. Unless the cell after the target holds a number, as an
    /// aligner's score would, "NULL" is a real word.
    fn has_empty_word(&self, row: &Row) -> bool {
        let is_scored = row.cell(self.columns.target + 1).and_then(parse_number).is_some();
        is_scored && (EMPTY_WORDS.contains(&self.source(row)) || EMPTY_WORDS.contains(&self.target(row)))
    }

    fn strip_remarks(&mut self, is_exempt: &dyn Fn(&Row) -> bool, progress: &dyn Progress) {
        let mut rows = std::mem::take(&mut self.rows);
        let mut originals = Vec::new();
        for row in rows.iter_mut().filter(|row| !is_exempt(row)) {
            // `without_remarks` gives `None` for a cell that stays as it is.
            let bare_source = without_remarks(self.source(row));
            let bare_target = without_remarks(self.target(row));
            if bare_source.is_some() || bare_target.is_some() {
                originals.push(row.clone());
            }
            if let Some(source) = bare_source {
                row.cells[self.columns.source] = source;
            }
            if let Some(target) = bare_target {
                row.cells[self.columns.target] = target;
            }
        }
        self.rows = rows;
        self.note_rows("read", &originals, "without the remarks in them", progress);
    }

    /// Warns if only the first row lacks a separator, since it may be a title such as "My glossary".
    fn note_possible_title(&self, progress: &dyn Progress) {
        if let [first, rest @ ..] = &self.rows[..]
            && first.is_split_at_spaces
            && !rest.is_empty()
            && rest.iter().all(|row| !row.is_split_at_spaces)
        {
            progress.note(&first.possible_title_note(&self.path, "a pair"));
        }
    }

    fn note_unused_language_columns(&self, progress: &dyn Progress) {
        let Some(header) = &self.header else { return };
        for used in header.language_columns.iter().filter(|named| self.columns.contains(named.column)) {
            let language = &used.language;
            if header.language_columns.iter().filter(|other| other.language == *language).count() > 1 {
                let path = self.path.display();
                progress.note(&format!("{path}: of several columns for {language}, only one is used"));
            }
        }
    }

    /// Notes what was done with some `rows`, if there are any. With the `verb` "skipped" and the
    /// `detail` "for other languages", it says "skipped 3 lines for other languages, such as line 7: ...".
    pub fn note_rows(&self, verb: &str, rows: &[Row], detail: &str, progress: &dyn Progress) {
        if let Some(first) = rows.first() {
            progress.note(&format!(
                "{}: {verb} {} {detail}, such as line {}: {}",
                self.path.display(),
                counted(rows.len(), "line"),
                first.line,
                first.quoted()
            ));
        }
    }

    /// If each row names its own languages, keeps the rows of the wanted direction, and turns round those of
    /// the opposite direction that have cells for both words. It sets the others aside.
    fn keep_one_direction(&mut self, expected: &ExpectedLanguages, progress: &dyn Progress) -> Result<()> {
        let Some((directions, columns)) = self.labelled_directions() else { return Ok(()) };
        let offered = distinct(directions.iter().cloned());
        let wanted = choose_direction(&self.path, &offered, expected, progress)?;
        let opposite = wanted.reversed();

        self.columns = columns;
        for (mut row, direction) in std::mem::take(&mut self.rows).into_iter().zip(directions) {
            if direction == wanted {
                self.rows.push(row);
            } else if direction == opposite && row.cells.len() > columns.source.max(columns.target) {
                row.cells.swap(columns.source, columns.target);
                self.rows.push(row);
            } else {
                self.rows_of_other_languages.push(row);
            }
        }
        Ok(())
    }

    /// If two columns name a known language in every row, returns the rows' directions (each a source and a
    /// target language) and the columns of the words. Without a header, the languages may follow the words
    /// ("Haus,house,de,en") or precede them.
    fn labelled_directions(&self) -> Option<(Vec<Direction>, ColumnPair)> {
        let with_labels_in = |labels, words| Some((directions_of_rows(&self.rows, labels)?, words));
        if let Some(header) = &self.header {
            let source = header.column("source_language")?;
            let target = header.column("target_language")?;
            // If "Source language" heads the chosen source column, that column holds words and no language
            // codes.
            if source == self.columns.source {
                return None;
            }
            return with_labels_in(ColumnPair { source, target }, self.columns);
        }

        let left = self.columns;
        let right = ColumnPair { source: left.source + 2, target: left.target + 2 };
        let has_four_columns = self.rows.iter().all(|row| row.cells.len() >= left.source + 4);
        if !has_four_columns {
            return None;
        }
        with_labels_in(right, left).or_else(|| with_labels_in(left, right))
    }
}

/// Returns what a row states about a term in the columns of `attributes`: its status, its rule for case, and
/// whether it is never translated.
pub(super) fn flags_in(row: &Row, attributes: &[AttributeColumn]) -> TermFlags {
    TermFlags::of(
        attributes.iter().filter_map(|attribute| Some((&*attribute.name, row.cell(attribute.column)?))),
    )
}

//! Finds the columns of terms in a termbase that is saved as a sheet.
//!
//! The user may name the two columns with `--source-column` and `--target-column`. Otherwise they are found
//! as in a dictionary, but with one more rule, because terms are forced on the system. A first row that
//! resembles a header, but is not recognised as one, is a *doubtful header*. It is never used as a term, and
//! it is an error unless the user names the columns. Each language may have several columns, for synonyms or
//! for regions such as en-US and en-GB.

use serde::{Deserialize, Serialize};

use super::flags::TermFlags;
use super::header::{AttributeColumn, Header};
use super::header_detection::{HEADER_SEARCH_ROWS, resembles_header};
use super::headings::SOURCE_NAMES;
use super::load::Sheet;
use super::pairs::{PairSheet, flags_in};
use super::row::{ColumnPair, Row};
use crate::error::{Error, Result, quoted};
use crate::language::{ExpectedLanguages, Language};
use crate::progress::Progress;
use crate::text::fold;

/// A row that names its own languages, such as "Haus,house,de,en", has at least this many cells.
const LABELLED_PAIR_CELLS: usize = 4;

/// The two columns of a sheet of terms, for a header that does not settle them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct ColumnNames {
    /// The heading of the source terms' column, or its number from 1.
    pub source_column: Option<String>,
    /// The heading of the target terms' column, or its number from 1.
    pub target_column: Option<String>,
}

impl ColumnNames {
    /// Returns the source column's name and the target column's, or `None` if the user gave neither. Giving
    /// only one, or the same name twice, is an error.
    fn both(&self) -> Result<Option<[&str; 2]>> {
        match (&self.source_column, &self.target_column) {
            (None, None) => Ok(None),
            (Some(source), Some(target)) if source != target => Ok(Some([source, target])),
            _ => Err(Error::call(
                "a sheet of terms needs two columns",
                "give --source-column and --target-column, and make them differ",
            )),
        }
    }
}

/// A column that holds terms, with the columns that describe them.
pub struct TermColumn {
    column: usize,
    /// The region of the column's language, such as "us" for en-US. It is often empty.
    pub region: String,
    /// Whether the column counts only in rows where the language's other columns give no term.
    pub is_fallback: bool,
    /// The columns that describe this column's terms, such as one for their status.
    attributes: Vec<AttributeColumn>,
}

impl TermColumn {
    /// Returns the row's cell in this column, unless it is empty.
    pub fn text<'a>(&self, row: &'a Row) -> Option<&'a str> {
        row.cell(self.column)
    }

    /// Returns the flags, such as a status, that the row gives its term in this column.
    pub fn flags(&self, row: &Row) -> TermFlags {
        flags_in(row, &self.attributes)
    }

    /// Returns the row's cells that list forbidden terms for this column, under a heading such as "Do not
    /// use".
    pub fn forbidden_terms<'a>(&self, row: &'a Row) -> impl Iterator<Item = &'a str> {
        self.attribute_values(row, TermFlags::is_forbidden_term)
    }

    /// Returns the row's statuses for this column whose meaning we do not know.
    pub fn unknown_statuses<'a>(&self, row: &'a Row) -> impl Iterator<Item = &'a str> {
        self.attribute_values(row, TermFlags::is_unknown_status)
    }

    /// Returns those of the row's cells in the `attributes` columns that pass `test`, which is given a
    /// column's name and the cell.
    fn attribute_values<'a>(
        &self,
        row: &'a Row,
        test: fn(&str, &str) -> bool,
    ) -> impl Iterator<Item = &'a str> {
        self.attributes.iter().filter_map(move |attribute| {
            row.cell(attribute.column).filter(|value| test(&attribute.name, value))
        })
    }
}

impl Sheet {
    /// Chooses the source and target columns: those that the user named, or else those that the sheet shows
    /// for the `expected` languages. If it lacks a heading that the user named, that is noted and both names
    /// are ignored. A doubtful header is an error unless the user's names settle the columns.
    pub fn into_term_pairs(
        mut self,
        names: &ColumnNames,
        expected: &ExpectedLanguages,
        progress: &dyn Progress,
    ) -> Result<PairSheet> {
        let names = names.both()?;
        if let Some(names) = names {
            self.take_header_with(names, expected);
        }
        // This keeps any header that the user's headings have just found.
        self.find_header(expected);
        let doubtful_header = if self.header.is_none() { self.take_doubtful_header(expected) } else { None };

        if let Some([source_name, target_name]) = names {
            let header = self.header.as_ref().or(doubtful_header.as_ref());
            if let Some(source) = column_named(source_name, header)
                && let Some(target) = column_named(target_name, header)
            {
                let columns = ColumnPair { source, target };
                self.header = self.header.or(doubtful_header);
                // The user chose just these two, so other columns of their languages are no synonyms.
                if let Some(header) = &mut self.header {
                    header.language_columns.retain(|named| columns.contains(named.column));
                }
                return self.into_pairs_in(columns, expected, progress);
            }
            progress.note(&format!(
                "{} has no columns {} and {}, so its own header counts",
                self.path.display(),
                quoted(source_name),
                quoted(target_name)
            ));
        }

        match doubtful_header {
            Some(header) => Err(header.unclear_columns_error(&self.path)),
            // Unlike `into_pairs_in`, this chooses the columns itself.
            None => self.into_pairs(expected, progress),
        }
    }

    /// Looks among the top rows for the first that has all of the user's headings. If there is one, it
    /// becomes the header, and it and the rows above are removed. Column numbers among `names` are ignored.
    fn take_header_with(&mut self, names: [&str; 2], expected: &ExpectedLanguages) {
        let headings: Vec<&str> = names.into_iter().filter(|name| name.parse::<usize>().is_err()).collect();
        if headings.is_empty() {
            return;
        }
        let has_headings = |row: &Row| headings.iter().all(|heading| position_of(heading, row).is_some());
        if let Some(index) = self.rows.iter().take(HEADER_SEARCH_ROWS).position(has_headings) {
            self.header = Some(Header::parse(&self.rows[index], expected));
            self.rows.drain(..=index);
        }
    }

    /// Looks among the top rows for the first that a real separator, and not mere spaces, cuts into several
    /// cells. If it resembles a header, removes it and the rows above, and returns it.
    fn take_doubtful_header(&mut self, expected: &ExpectedLanguages) -> Option<Header> {
        let has_columns = |row: &Row| !row.is_split_at_spaces && row.cells.len() > 1;
        let index = self.rows.iter().take(HEADER_SEARCH_ROWS).position(has_columns)?;
        let header = Header::parse(&self.rows[index], expected);

        // "Haus,house,de,en" is no header, but a pair that names its own two languages. The next row shows
        // that by also naming a language where this one has "de". If there is no next row, the width must
        // tell.
        let is_labelled_pair = match (&header.language_columns[..], self.rows.get(index + 1)) {
            ([first, _], Some(below)) => below.cell(first.column).and_then(Language::named).is_some(),
            ([_, _], None) => header.width() >= LABELLED_PAIR_CELLS,
            _ => false,
        };
        if is_labelled_pair || !resembles_header(&header) {
            return None;
        }
        self.rows.drain(..=index);
        Some(header)
    }
}

/// Returns the index, from 0, of the column that the user means by `name`: a heading, or else a number from
/// 1.
fn column_named(name: &str, header: Option<&Header>) -> Option<usize> {
    let by_heading = header.and_then(|header| position_of(name, &header.row));
    by_heading.or_else(|| name.parse::<usize>().ok()?.checked_sub(1))
}

/// Returns the column in which `row` has `heading`, ignoring case.
fn position_of(heading: &str, row: &Row) -> Option<usize> {
    row.cells.iter().position(|cell| fold(cell) == fold(heading))
}

impl PairSheet {
    /// Returns all columns that hold source terms.
    pub fn source_term_columns(&self) -> Vec<TermColumn> {
        let source = self.columns.source;
        let mut columns = self.columns_of_same_language(source);
        // The translation tool Phrase exports a column `term` beside the source language's column. The latter
        // may be left empty, and then `term` holds the source. `SOURCE_NAMES` lists "term" and similar
        // headings, such as "source" and "word".
        if let Some(header) = &self.header
            && header.language_of(source).is_some()
            && let Some(column) = header.column(SOURCE_NAMES)
            && header.language_of(column).is_none()
        {
            let attributes = self.attributes_of(source);
            columns.push(TermColumn { column, region: String::new(), is_fallback: true, attributes });
        }
        columns
    }

    /// Returns all columns that hold target terms.
    pub fn target_term_columns(&self) -> Vec<TermColumn> {
        self.columns_of_same_language(self.columns.target)
    }

    /// Returns all columns with the language of the `chosen` one, in any region. If no heading gives that
    /// column a language, returns it alone.
    fn columns_of_same_language(&self, chosen: usize) -> Vec<TermColumn> {
        let term_column = |column: usize, region: &str| TermColumn {
            column,
            region: region.to_owned(),
            is_fallback: false,
            attributes: self.attributes_of(column),
        };
        if let Some(header) = &self.header
            && let Some(language) = header.language_of(chosen)
        {
            // Languages are equal even if their regions differ.
            let same = header.language_columns.iter().filter(|named| named.language == *language);
            return same.map(|named| term_column(named.column, named.language.region())).collect();
        }
        vec![term_column(chosen, "")]
    }
}

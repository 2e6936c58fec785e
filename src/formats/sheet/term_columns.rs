//! The columns of a termbase's sheet: those that the user names, or else those that its header settles.

use serde::{Deserialize, Serialize};

use super::header::PREAMBLE_ROWS;
use super::headings::SOURCE;
use super::pairs::flags_in;
use super::{Flags, Header, Pairs, Row, Sheet};
use crate::error::{Error, Result, quoted};
use crate::language::{Expected, Language};
use crate::progress::Progress;
use crate::text::fold;

/// The two columns of a sheet of terms, for a header that does not settle them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct ColumnNames {
    /// The heading of the source terms' column, or its number from 1.
    pub source_column: Option<String>,
    /// The same for the target terms.
    pub target_column: Option<String>,
}

/// A column that holds terms.
pub struct TermColumn {
    column: usize,
    /// Of its language, such as "us"; often empty.
    pub region: String,
    /// Whether it counts only in rows whose earlier columns are empty.
    pub is_fallback: bool,
    fields: Vec<(usize, String)>,
}

impl TermColumn {
    pub fn text<'a>(&self, row: &'a Row) -> Option<&'a str> {
        row.cell(Some(self.column))
    }

    pub fn flags(&self, row: &Row) -> Flags {
        flags_in(row, &self.fields)
    }

    /// The terms in a column such as "Do not use".
    pub fn forbidden_terms<'a>(&self, row: &'a Row) -> impl Iterator<Item = &'a str> {
        self.fields_where(row, Flags::is_forbidden_term)
    }

    pub fn unknown_statuses<'a>(&self, row: &'a Row) -> impl Iterator<Item = &'a str> {
        self.fields_where(row, Flags::is_unknown_status)
    }

    fn fields_where<'a>(&self, row: &'a Row, test: fn(&str, &str) -> bool) -> impl Iterator<Item = &'a str> {
        self.fields
            .iter()
            .filter_map(move |(column, name)| row.cell(Some(*column)).filter(|value| test(name, value)))
    }
}

impl ColumnNames {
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

impl Sheet {
    /// Like [`Self::pairs`], but a term is forced on the system, so a first row that may be a
    /// header is never taken for one.
    pub fn term_pairs(
        mut self,
        names: &ColumnNames,
        expected: &Expected,
        progress: &dyn Progress,
    ) -> Result<Pairs> {
        let names = names.both()?;
        if let Some(names) = names {
            self.take_header_with(names, expected);
        }
        self.find_header(expected);
        let doubtful = if self.header.is_none() { self.take_likely_header(expected) } else { None };

        if let Some(names) = names {
            let header = self.header.as_ref().or(doubtful.as_ref());
            if let [Some(source), Some(target)] =
                names.map(|name| column_named(name, header.map(|header| &header.row)))
            {
                // The languages that other columns name must not bring those columns back.
                self.header = self.header.or(doubtful);
                self.header.iter_mut().for_each(|header| {
                    header.languages.retain(|(column, _)| [source, target].contains(column))
                });
                return self.pairs_in((source, target), expected, progress);
            }
            let [source, target] = names.map(quoted);
            progress.note(&format!(
                "{} has no columns {source} and {target}, so its own header counts",
                self.path.display()
            ));
        }
        match doubtful {
            Some(header) => Err(header.unsettled(&self.path)),
            None => self.pairs(expected, progress),
        }
    }

    fn take_header_with(&mut self, names: [&str; 2], expected: &Expected) {
        let has_heading = |row: &Row, name: &str| row.cells.iter().any(|cell| fold(cell) == fold(name));
        let is_header = |row: &Row| {
            let mut headings = names.iter().filter(|name| name.parse::<usize>().is_err()).peekable();
            headings.peek().is_some() && headings.all(|name| has_heading(row, name))
        };
        if let Some(at) = self.rows.iter().take(PREAMBLE_ROWS).position(is_header) {
            self.header = Some(Header::of(&self.rows[at], expected));
            self.rows.drain(..=at);
        }
    }

    /// The first row with several cells, if it has the looks of a header.
    fn take_likely_header(&mut self, expected: &Expected) -> Option<Header> {
        let at =
            self.rows.iter().take(PREAMBLE_ROWS).position(|row| !row.is_spaced && row.cells.len() > 1)?;
        let header = Header::of(&self.rows[at], expected);
        // In "Haus,house,de,en", each row names its own languages.
        let is_repeated = |(column, _): &(usize, _)| {
            let below = self.rows.get(at + 1).map_or(self.rows[at].cells.len() >= 4, |below| {
                below.cell(Some(*column)).and_then(Language::named).is_some()
            });
            below && header.languages.len() == 2
        };
        if !header.is_likely() || header.languages.first().is_some_and(is_repeated) {
            return None;
        }
        self.rows.drain(..=at);
        Some(header)
    }
}

fn column_named(name: &str, header: Option<&Row>) -> Option<usize> {
    let by_heading = header.and_then(|header| header.cells.iter().position(|cell| fold(cell) == fold(name)));
    by_heading.or_else(|| name.parse::<usize>().ok()?.checked_sub(1))
}

impl Pairs {
    /// The columns of the source terms, and those of the target terms. A language has several if
    /// the sheet lists synonyms or regions.
    pub fn term_columns(&self) -> [Vec<TermColumn>; 2] {
        let mut sources = self.columns_like(self.source);
        // Phrase has a column `term` beside that of the source language, which may be left empty.
        if let Some(header) = &self.header
            && header.language_of(self.source).is_some()
            && let Some(column) = header.column(SOURCE).filter(|&column| header.language_of(column).is_none())
        {
            sources.push(TermColumn {
                column,
                region: String::new(),
                is_fallback: true,
                fields: self.fields_of(self.source),
            });
        }
        [sources, self.columns_like(self.target)]
    }

    fn columns_like(&self, chosen: usize) -> Vec<TermColumn> {
        let term_column = |column: usize, region: &str| TermColumn {
            column,
            region: region.to_owned(),
            is_fallback: false,
            fields: self.fields_of(column),
        };
        let Some((header, language)) =
            self.header.as_ref().and_then(|header| Some((header, header.language_of(chosen)?)))
        else {
            return vec![term_column(chosen, "")];
        };
        let same = header.languages.iter().filter(|(_, other)| other == language);
        same.map(|(column, other)| term_column(*column, other.region())).collect()
    }
}

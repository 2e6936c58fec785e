//! A sheet whose rows pair a source with a target.

use std::path::PathBuf;

use super::remarks::without_remarks;
use super::{Flags, Header, Row, Sheet, Status, languages, maybe_title, number};
use crate::error::{Result, quoted};
use crate::language::Expected;
use crate::progress::Progress;
use crate::text::counted;

/// Stands for a date or a number of which the workbook does not show how it is displayed.
pub const UNKNOWN_FORMAT: &str = "#FORMAT?";
/// What a spreadsheet saves for a formula that failed.
pub const FAILED_FORMULAS: [&str; 9] =
    ["#DIV/0!", "#N/A", "#NV", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", UNKNOWN_FORMAT];
/// What word aligners pair an untranslated word with.
const EMPTY_WORDS: [&str; 4] = ["NULL", "<eps>", "<null>", "<NULL>"];

pub struct Pairs {
    pub path: PathBuf,
    pub separator: &'static str,
    pub header: Option<Header>,
    pub source: usize,
    pub target: usize,
    pub rows: Vec<Row>,
    /// Where each row names its languages, those that name others.
    pub rows_of_other_languages: Vec<Row>,
    /// The columns that describe the target, each with its name.
    target_fields: Vec<(usize, String)>,
}

impl Sheet {
    /// The rows for the `expected` languages, whether they are clear pairs or not.
    pub fn pairs(mut self, expected: &Expected, progress: &dyn Progress) -> Result<Pairs> {
        self.find_header(expected);
        let columns = match &self.header {
            Some(header) => header.choose_pair(&self.path, expected, progress)?,
            None => (self.first_column, self.first_column + 1),
        };
        self.pairs_in(columns, expected, progress)
    }

    pub(super) fn pairs_in(
        self,
        (source, target): (usize, usize),
        expected: &Expected,
        progress: &dyn Progress,
    ) -> Result<Pairs> {
        let Self { path, separator, header, rows, hidden_sheets, .. } = self;
        for name in hidden_sheets {
            progress.note(&format!(
                "{}: the sheet {} is hidden, and is not read",
                path.display(),
                quoted(name)
            ));
        }
        let mut pairs = Pairs {
            path,
            separator,
            header,
            source,
            target,
            rows,
            rows_of_other_languages: Vec::new(),
            target_fields: Vec::new(),
        };
        pairs.keep_direction(expected, progress)?;
        pairs.target_fields = pairs.fields_of(pairs.target);
        Ok(pairs)
    }
}

impl Pairs {
    pub fn sides<'a>(&self, row: &'a Row) -> [&'a str; 2] {
        [self.source, self.target].map(|column| row.cell(Some(column)).unwrap_or_default())
    }

    /// The column with one of these `names` or, without a header, the `nth` after the target.
    pub fn column(&self, names: &str, nth: usize) -> Option<usize> {
        self.header.as_ref().map_or(Some(self.target + nth), |header| header.column(names))
    }

    pub fn status(&self, row: &Row) -> Status {
        flags_in(row, &self.target_fields).status
    }

    /// The columns that describe the term in `column`. Without a header, all others do, and have no names.
    pub(super) fn fields_of(&self, column: usize) -> Vec<(usize, String)> {
        let terms = [self.source, self.target];
        if let Some(header) = &self.header {
            return header.fields_of(column, terms);
        }
        let width = self.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        (0..width).filter(|other| !terms.contains(other)).map(|other| (other, String::new())).collect()
    }

    /// Whether a row has one source and one target.
    pub fn is_pair(&self, row: &Row) -> bool {
        let [source, target] = self.sides(row);
        // Without a separator, nothing tells which side a third word belongs to.
        let is_ambiguous = row.is_spaced
            && self.header.as_ref().is_none_or(|header| header.width() != row.cells.len())
            && row.cells.get(2).is_some_and(|cell| number(cell).is_none());
        !is_ambiguous
            && [source, target].iter().all(|cell| !cell.is_empty() && !cell.contains('\n'))
            && (source == target || !FAILED_FORMULAS.contains(&target))
    }

    /// Leaves the rows that are pairs, without their remarks. The others, such as a title, are
    /// reported. A row that `is_literal` stays as it is.
    pub fn tidy(&mut self, is_literal: impl Fn(&Row) -> bool, progress: &dyn Progress) {
        self.note_further_columns(progress);
        self.report("skipped", &self.rows_of_other_languages, "for other languages", progress);
        let is_scored = |row: &Row| row.cells.get(self.target + 1).is_some_and(|cell| number(cell).is_some());
        let is_unaligned = |row: &Row| {
            !is_literal(row)
                && is_scored(row)
                && self.sides(row).iter().any(|word| EMPTY_WORDS.contains(word))
        };
        let (mut rows, mut unaligned) = (Vec::new(), Vec::new());
        let mut unclear = Vec::new();
        let kinds: Vec<_> =
            self.rows.iter().map(|row| (is_literal(row) || self.is_pair(row), is_unaligned(row))).collect();
        for (row, kind) in self.rows.drain(..).zip(kinds) {
            match kind {
                (false, _) => unclear.push(row),
                (_, true) => unaligned.push(row),
                _ => rows.push(row),
            }
        }
        self.report("skipped", &unclear, "without a clear pair", progress);
        self.report("skipped", &unaligned, "with an aligner's empty word", progress);
        self.note_possible_title(&rows, progress);
        let mut remarked = Vec::new();
        for row in rows.iter_mut().filter(|row| !is_literal(row)) {
            let bare = self.sides(row).map(without_remarks);
            if bare.iter().any(Option::is_some) {
                remarked.push(row.clone());
                let changed = [self.source, self.target].into_iter().zip(bare);
                changed.for_each(|(column, bare)| bare.into_iter().for_each(|bare| row.cells[column] = bare));
            }
        }
        self.report("read", &remarked, "without the remarks in them", progress);
        self.rows = rows;
    }

    fn note_possible_title(&self, rows: &[Row], progress: &dyn Progress) {
        if let [first, rest @ ..] = rows
            && first.is_spaced
            && !rest.is_empty()
            && rest.iter().all(|row| !row.is_spaced)
        {
            progress.note(&maybe_title(&self.path, first, "a pair"));
        }
    }

    fn note_further_columns(&self, progress: &dyn Progress) {
        let named = self.header.as_ref().map_or(&[][..], |header| &header.languages);
        for (_, language) in named.iter().filter(|(column, _)| [self.source, self.target].contains(column)) {
            if named.iter().filter(|(_, other)| other == language).count() > 1 {
                progress.note(&format!(
                    "{}: of several columns for {language}, only one is used",
                    self.path.display()
                ));
            }
        }
    }

    pub fn report(&self, verb: &str, rows: &[Row], how: &str, progress: &dyn Progress) {
        if let Some(first) = rows.first() {
            let (path, lines) = (self.path.display(), counted(rows.len(), "line"));
            progress.note(&format!(
                "{path}: {verb} {lines} {how}, such as line {}: {}",
                first.line,
                first.quoted()
            ));
        }
    }

    /// Where each row names its own languages, in two columns before or after the pair.
    fn keep_direction(&mut self, expected: &Expected, progress: &dyn Progress) -> Result<()> {
        let (source, target) = (self.source, self.target);
        let layouts = match &self.header {
            Some(header) => {
                let named = header.column("source_language").zip(header.column("target_language"));
                Vec::from_iter(named.filter(|named| named.0 != source).map(|named| (named, (source, target))))
            }
            None if self.rows.iter().all(|row| row.cells.len() >= source + 4) => {
                let (first, second) = ((source, target), (source + 2, target + 2));
                vec![(second, first), (first, second)]
            }
            None => Vec::new(),
        };
        let found = layouts
            .into_iter()
            .find_map(|(named, pair)| Some((languages::of_rows(&self.rows, named)?, pair)));
        let Some((directions, (source, target))) = found else { return Ok(()) };
        let mut offered = Vec::new();
        for direction in &directions {
            offered.extend((!offered.contains(direction)).then(|| direction.clone()));
        }
        let wanted = languages::choose(&self.path, &offered, expected, progress)?;
        for (mut row, [from, to]) in std::mem::take(&mut self.rows).into_iter().zip(directions) {
            if [&to, &from] == wanted.each_ref() && from != to && row.cells.len() > source.max(target) {
                row.cells.swap(source, target);
            } else if [from, to] != wanted {
                self.rows_of_other_languages.push(row);
                continue;
            }
            self.rows.push(row);
        }
        (self.source, self.target) = (source, target);
        Ok(())
    }
}

/// What a row's `fields` say.
pub(super) fn flags_in(row: &Row, fields: &[(usize, String)]) -> Flags {
    Flags::of(fields.iter().filter_map(|(column, name)| Some((name.as_str(), row.cell(Some(*column))?))))
}

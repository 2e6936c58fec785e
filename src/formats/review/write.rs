//! Writes a review sheet, in which every cell is text, and never over one that was edited.

use std::io::{self, Write};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};

use super::check::Check;
use super::{COLUMNS, ReviewRow};
use crate::error::{Error, Result};
use crate::formats::sheet::{Numbers, Row, Sheet, cell, unguarded};
use crate::io::Output;

/// A spreadsheet takes no longer text in a cell, and has no more rows below the header.
const LONGEST_CELL: usize = 32_000;
const MOST_ROWS: usize = 1_048_575;
const CORRECTION_COLUMN: usize = 8;
const CHECK_COLUMN: usize = 9;

/// What a spreadsheet turns into a number, a date or a truth value when it opens a text file, and
/// then saves in another spelling. A plain whole number comes back as it was.
static CONVERTIBLE: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"[.($€£]?[0-9][0-9.,:/ -]*(?:e[+-]?[0-9]+|[ap]m)?[%)€$]?";
    let month = "(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*";
    Regex::new(&format!(r"(?i)^'*(?:{number}|{month}[ .-]*[0-9]+|[0-9]+[ .-]*{month}|true|false)$"))
        .expect("a valid pattern")
});
static WHOLE_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("^(?:0|[1-9][0-9]{0,10})$").expect("a valid pattern"));

/// Fails unless `path` is free, or holds a review sheet just as lexfill wrote it.
///
/// A sheet of format 2 has no checks. It passes if it has no corrections, and each of its
/// choices is one that this run makes too: `is_choice` says so of a word and a target.
pub fn claim(path: &Path, is_choice: &dyn Fn(&str, &str) -> bool) -> Result<()> {
    if path.metadata().is_ok_and(|file| file.len() > 0) && !is_replaceable(path, is_choice) {
        let problem =
            "this file holds corrections or other changes, or is no review sheet, and will not be replaced";
        return Err(Error::in_file(
            path,
            problem,
            "name another file for --review; corrections go back in with --lexicon",
        ));
    }
    Ok(())
}

fn is_replaceable(path: &Path, is_choice: &dyn Fn(&str, &str) -> bool) -> bool {
    let (Ok(bytes), Ok(sheet)) = (std::fs::read(path), Sheet::load(path, Numbers::Exact)) else {
        return false;
    };
    let Some((header, body)) = sheet.rows.split_first() else { return false };
    let shown = |row: &Row| {
        let text = |column: usize| row.cell(Some(column)).unwrap_or_default();
        ReviewRow::of_cells(std::array::from_fn(|column| {
            if is_xlsx(path) { text(column).to_owned() } else { without_guard(text(column)) }
        }))
    };
    let rows: Vec<ReviewRow> = body.iter().map(shown).collect();

    if header.cells.iter().eq(COLUMNS[..CHECK_COLUMN].iter().map(|(heading, _)| heading)) {
        let has_corrections = body.iter().any(|row| row.cells.len() > CORRECTION_COLUMN);
        return !has_corrections && rows.iter().all(|row| is_choice(&row.word, &row.choice));
    }
    // Writing the rows again gives the same bytes only if nothing was changed, not even a colour.
    let first_check = body.first().and_then(|row| Check::parse(row.cell(Some(CHECK_COLUMN))?));
    let round = first_check.map_or(1, |(check, _)| check.round);
    rendered(path, &rows, round).is_ok_and(|again| again == bytes)
}

/// As a workbook if the name ends in `.xlsx`, and otherwise with tabs.
pub fn write(path: &Path, rows: &[ReviewRow], round: usize) -> Result<Output> {
    Output::filled(path, |out| out.write_all(&rendered(path, rows, round)?))
}

fn is_xlsx(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xlsx"))
}

fn rendered(path: &Path, rows: &[ReviewRow], round: usize) -> io::Result<Vec<u8>> {
    let most_rows = if is_xlsx(path) { MOST_ROWS } else { usize::MAX };
    let rows: Vec<ReviewRow> =
        rows.iter().take(most_rows).map(|row| ReviewRow::of_cells(row.cells().map(shortened))).collect();
    let checks = Check::of_sheet(&rows, round);
    if is_xlsx(path) {
        return workbook(&rows, &checks).map_err(io::Error::other);
    }

    let mut text = Vec::new();
    writeln!(text, "{}", COLUMNS.map(|(heading, _)| heading).join("\t"))?;
    for (row, check) in rows.iter().zip(checks) {
        let guarded = ReviewRow {
            word: with_guard(&row.word),
            sentence: with_guard(&row.sentence),
            choice: with_guard(&row.choice),
            ..ReviewRow::of_cells(row.cells().map(cell))
        };
        writeln!(text, "{}\t\t{check}", guarded.cells().join("\t"))?;
    }
    Ok(text)
}

/// Excel counts a cell's length in UTF-16.
fn shortened(text: &str) -> String {
    let mut length = 0;
    let fits = |letter: &char| {
        length += letter.len_utf16();
        length <= LONGEST_CELL
    };
    text.chars().take_while(fits).collect::<String>().trim_ascii().to_owned()
}

fn is_convertible(text: &str) -> bool {
    CONVERTIBLE.is_match(text) && !WHOLE_NUMBER.is_match(text)
}

/// A cell of a text file, with an apostrophe before whatever a spreadsheet would not keep as text.
fn with_guard(text: &str) -> String {
    if is_convertible(text) { format!("'{text}") } else { cell(text) }
}

pub(super) fn without_guard(cell: &str) -> String {
    match cell.strip_prefix('\'') {
        Some(text) if is_convertible(text) => text.to_owned(),
        _ => unguarded(cell).into_owned(),
    }
}

fn workbook(rows: &[ReviewRow], checks: &[Check]) -> std::result::Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // The time of writing would make equal sheets differ.
    workbook
        .set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    // With this format, what is typed into a cell stays text too.
    let text = Format::new().set_num_format("@");

    let sheet = workbook.add_worksheet().set_freeze_panes(1, 1)?;
    for (column, (heading, width)) in (0..).zip(COLUMNS) {
        sheet.set_column_width(column, width)?.set_column_format(column, &text)?;
        sheet.write_string_with_format(0, column, heading, &text.clone().set_bold())?;
    }
    sheet.set_column_hidden(CHECK_COLUMN as u16)?;
    for (line, (row, check)) in (1..).zip(rows.iter().zip(checks)) {
        for (column, cell) in (0..).zip(row.cells()) {
            sheet.write_string_with_format(line, column, cell, &text)?;
        }
        sheet.write_string_with_format(line, CHECK_COLUMN as u16, check.to_string(), &text)?;
    }
    workbook.save_to_buffer()
}

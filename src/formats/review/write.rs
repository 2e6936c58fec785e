//! Writes a review sheet as xlsx or as tab-separated text, and protects an edited one from being replaced.
//!
//! A spreadsheet program must not turn a word into a number or a date. So a workbook's cells are formatted as
//! text, and in a text file such a word gets an apostrophe in front. Each row ends in its *check*: the number
//! of the review's round, and checksums of the row's cells, by which edits are found later. The same rows and
//! round always give the same bytes. So an existing sheet is untouched exactly if writing its rows again
//! reproduces it.

use std::io::{self, Write};
use std::path::Path;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};

use super::check::Check;
use super::escape::{escape_review_cell, unescape_review_cell};
use super::row::{ReviewRow, SHOWN_CELLS};
use crate::error::{Error, Result};
use crate::formats::sheet::{Row, Sheet, WorkbookNumbers, escape_for_spreadsheet};
use crate::io::Output;

/// A longer cell is cut, to stay below Excel's limit. Excel counts the length in units of UTF-16.
const MAX_CELL_LENGTH: usize = 32_000;
/// A worksheet has room for this many rows below the header.
const MAX_XLSX_ROWS: usize = 1_048_575;
/// The index in [`COLUMNS`] of the translated sentence, which a sheet has only if there is a translation.
const TRANSLATION_COLUMN: usize = 3;

struct Column {
    heading: &'static str,
    /// The width in a workbook, in characters.
    width: u8,
}

/// The columns from left to right. The cells of a [`ReviewRow`] are followed by an empty one in which the
/// reviewer types, and by the check, which is hidden in a workbook.
const COLUMNS: [Column; SHOWN_CELLS + 2] = [
    Column { heading: "word", width: 26 },
    Column { heading: "count", width: 7 },
    Column { heading: "sentence", width: 70 },
    Column { heading: "translation", width: 70 },
    Column { heading: "choice", width: 26 },
    Column { heading: "confidence", width: 11 },
    Column { heading: "signal", width: 14 },
    Column { heading: "runners-up", width: 40 },
    Column { heading: "rejected", width: 50 },
    Column { heading: "correction", width: 26 },
    Column { heading: "check", width: 40 },
];

/// Writes the sheet of a `round` of review: a workbook if `path` ends in `.xlsx`, and otherwise text with
/// tabs. The file appears when the returned output is committed.
pub fn write(path: &Path, rows: &[ReviewRow], round: usize) -> Result<Output> {
    if is_xlsx(path) && rows.len() > MAX_XLSX_ROWS {
        let problem = format!("a workbook has no room for the review's {} rows", rows.len());
        return Err(Error::in_file(path, problem, "let the name end in .tsv"));
    }
    Output::filled(path, |out| out.write_all(&render(path, rows, round)?))
}

/// Fails unless the file at `path` is missing or empty, or holds a review sheet just as lexfill wrote it.
///
/// A sheet without the column `check` passes if its column `correction` is empty, and this run would choose
/// the same translation for each word. `is_current_choice` tells that, given a word and a translation.
pub fn ensure_replaceable(path: &Path, is_current_choice: &dyn Fn(&str, &str) -> bool) -> Result<()> {
    let has_content = path.metadata().is_ok_and(|file| file.len() > 0);
    if has_content && !is_untouched_sheet(path, is_current_choice) {
        return Err(Error::in_file(
            path,
            "this file holds corrections or other changes, or is no review sheet, and will not be replaced",
            "name another file for --review; corrections go back in with --lexicon",
        ));
    }
    Ok(())
}

/// Whether the file is a review sheet just as lexfill wrote it. See [`ensure_replaceable`].
pub fn is_untouched_sheet(path: &Path, is_current_choice: &dyn Fn(&str, &str) -> bool) -> bool {
    let Ok(bytes) = std::fs::read(path) else { return false };
    let Ok(sheet) = Sheet::load(path, WorkbookNumbers::AllDigits) else { return false };
    let Some((header, body)) = sheet.rows.split_first() else { return false };
    let has_translations = header.cell(TRANSLATION_COLUMN) == Some(COLUMNS[TRANSLATION_COLUMN].heading);
    let rows: Vec<ReviewRow> =
        body.iter().map(|row| parse_row(row, has_translations, is_xlsx(path))).collect();

    let columns = present(&COLUMNS, has_translations);
    let check_column = columns.len() - 1;
    let lacks_checks = header.cells.iter().eq(columns[..check_column].iter().map(|column| column.heading));
    if lacks_checks {
        // A loaded row has no empty cells at its end.
        let has_corrections = body.iter().any(|row| row.cells.len() >= check_column);
        return !has_corrections && rows.iter().all(|row| is_current_choice(&row.word, &row.choice));
    }

    // Comparing the bytes finds every change, even that of a cell's colour.
    let first_check = body.first().and_then(|row| Check::parse(row.cell(check_column)?));
    let round = first_check.map_or(1, |(check, _)| check.round);
    render(path, &rows, round).is_ok_and(|rendered| rendered == bytes)
}

/// Recovers what was written into a row, assuming that its columns have not been moved.
fn parse_row(row: &Row, has_translations: bool, is_xlsx: bool) -> ReviewRow {
    let mut cells = row.cells.iter();
    ReviewRow::of_cells(std::array::from_fn(|column| {
        let is_present = has_translations || column != TRANSLATION_COLUMN;
        let cell = if is_present { cells.next().map_or("", String::as_str) } else { "" };
        if is_xlsx { cell.to_owned() } else { unescape_review_cell(cell) }
    }))
}

/// Takes an item for each of [`COLUMNS`], and returns those whose columns the sheet has.
fn present<T>(items: impl IntoIterator<Item = T>, has_translations: bool) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    if !has_translations {
        items.remove(TRANSLATION_COLUMN);
    }
    items
}

fn is_xlsx(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xlsx"))
}

/// Returns the bytes of the whole file, in the format that `path` asks for.
fn render(path: &Path, rows: &[ReviewRow], round: usize) -> io::Result<Vec<u8>> {
    let rows: Vec<ReviewRow> =
        rows.iter().map(|row| ReviewRow::of_cells(row.cells().map(shortened))).collect();
    let checks = Check::of_rows(&rows, round);
    let has_translations = rows.iter().any(|row| !row.translation.is_empty());

    let columns = present(&COLUMNS, has_translations);
    let lines = rows.iter().zip(checks).map(|(row, check)| {
        let shown = if is_xlsx(path) { row.cells().map(str::to_owned) } else { escaped_cells(row) };
        let correction = String::new();
        present(shown.into_iter().chain([correction, check.to_string()]), has_translations)
    });
    if is_xlsx(path) {
        render_xlsx(&columns, lines).map_err(io::Error::other)
    } else {
        render_text(&columns, lines)
    }
}

/// Cuts a text to [`MAX_CELL_LENGTH`], and trims it as reading it back would.
fn shortened(text: &str) -> String {
    let mut length = 0;
    for (position, letter) in text.char_indices() {
        length += letter.len_utf16();
        if length > MAX_CELL_LENGTH {
            return text[..position].trim_ascii().to_owned();
        }
    }
    text.trim_ascii().to_owned()
}

/// Escapes a row's cells for a text file, so that a spreadsheet program takes none for a formula.
fn escaped_cells(row: &ReviewRow) -> [String; SHOWN_CELLS] {
    // These four may be a single word such as "1.50", which must not be taken for a number or a date either.
    let escaped = ReviewRow {
        word: escape_review_cell(&row.word),
        sentence: escape_review_cell(&row.sentence),
        translation: escape_review_cell(&row.translation),
        choice: escape_review_cell(&row.choice),
        ..ReviewRow::of_cells(row.cells().map(escape_for_spreadsheet))
    };
    escaped.cells().map(str::to_owned)
}

fn render_text(columns: &[&Column], lines: impl Iterator<Item = Vec<String>>) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    writeln!(text, "{}", Vec::from_iter(columns.iter().map(|column| column.heading)).join("\t"))?;
    for cells in lines {
        writeln!(text, "{}", cells.join("\t"))?;
    }
    Ok(text)
}

fn render_xlsx(
    columns: &[&Column],
    lines: impl Iterator<Item = Vec<String>>,
) -> std::result::Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // The real time of writing would make equal sheets differ.
    workbook
        .set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    // With the format "@", whatever the reviewer types into a cell stays text too.
    let text_format = Format::new().set_num_format("@");

    let sheet = workbook.add_worksheet().set_freeze_panes(1, 1)?;
    for (column, &&Column { heading, width }) in (0..).zip(columns) {
        sheet.set_column_width(column, width)?.set_column_format(column, &text_format)?;
        sheet.write_string_with_format(0, column, heading, &text_format.clone().set_bold())?;
    }
    let check_column = columns.len() - 1;
    let correction_column = check_column - 1;
    sheet.set_column_hidden(check_column as u16)?;

    for (line, cells) in (1..).zip(lines) {
        for (column, cell) in cells.iter().enumerate().filter(|&(column, _)| column != correction_column) {
            sheet.write_string_with_format(line, column as u16, cell, &text_format)?;
        }
    }
    workbook.save_to_buffer()
}

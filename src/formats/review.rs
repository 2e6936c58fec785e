//! The review sheet: a row for each word, with an empty cell for a correction. Every cell is text.

use std::io::{self, Write};
use std::path::Path;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};

use super::sheet::{FAILED_FORMULAS, Pairs, Row, Sheet, cell};
use crate::support::error::{Error, Result};
use crate::support::io::Output;
use crate::support::progress::Progress;

/// Each column's heading, and its width in letters.
const COLUMNS: [(&str, u8); 9] = [
    ("word", 26),
    ("count", 7),
    ("sentence", 70),
    ("choice", 26),
    ("confidence", 11),
    ("signal", 14),
    ("runners-up", 40),
    ("rejected", 50),
    ("correction", 26),
];

/// All cells but the correction.
pub type ReviewRow = [String; COLUMNS.len() - 1];

/// Fails unless `path` is free, or a review sheet that nobody has corrected.
pub fn claim(path: &Path) -> Result<()> {
    let is_untouched = |sheet: Sheet| {
        let has_headings = sheet
            .header
            .is_some_and(|header| header.headings().iter().eq(COLUMNS.iter().map(|(heading, _)| heading)));
        has_headings && sheet.rows.iter().all(|row| row.cells.len() < COLUMNS.len())
    };
    if path.metadata().is_ok_and(|file| file.len() > 0) && !Sheet::open(path).is_ok_and(is_untouched) {
        let help = "name another file for --review; corrections go back in with --lexicon";
        return Err(Error::in_file(
            path,
            "this file holds corrections or is no review sheet, and will not be replaced",
            help,
        ));
    }
    Ok(())
}

/// As a workbook if the name ends in `.xlsx`, and otherwise with tabs.
pub fn write(path: &Path, rows: &[ReviewRow]) -> Result<Output> {
    Output::filled(path, |out| {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xlsx")) {
            return out.write_all(&workbook(rows).map_err(io::Error::other)?);
        }
        writeln!(out, "{}", COLUMNS.map(|(heading, _)| heading).join("\t"))?;
        rows.iter()
            .try_for_each(|row| writeln!(out, "{}\t", row.each_ref().map(|text| cell(text)).join("\t")))
    })
}

fn workbook(rows: &[ReviewRow]) -> std::result::Result<Vec<u8>, XlsxError> {
    // With this format, what is typed into a cell stays text too.
    let (text, mut workbook) = (Format::new().set_num_format("@"), Workbook::new());
    // The time of writing would make equal sheets differ.
    workbook
        .set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    let sheet = workbook.add_worksheet().set_freeze_panes(1, 1)?;
    for (column, (heading, width)) in (0..).zip(COLUMNS) {
        sheet.set_column_width(column, width)?.set_column_format(column, &text)?;
        sheet.write_string_with_format(0, column, heading, &text.clone().set_bold())?;
        for (line, row) in (1..).zip(rows) {
            row.get(usize::from(column))
                .map(|cell| sheet.write_string_with_format(line, column, cell, &text).map(drop))
                .transpose()?;
        }
    }
    workbook.save_to_buffer()
}

/// A row as it comes back.
pub(super) struct Reviewed<'a> {
    pub word: &'a str,
    pub choice: &'a str,
    pub signal: &'a str,
    pub correction: Option<&'a str>,
}

/// `None` for a sheet of another kind.
pub(super) fn read<'a>(
    pairs: &'a Pairs,
    progress: &dyn Progress,
) -> Option<impl Iterator<Item = Reviewed<'a>> + use<'a>> {
    let header = pairs.header.as_ref()?;
    let (choice, correction, signal) =
        (header.column("choice")?, header.column("correction")?, header.column("signal"));
    let has_failed =
        move |row: &&Row| row.cell(Some(correction)).is_some_and(|cell| FAILED_FORMULAS.contains(&cell));
    let failed: Vec<Row> = pairs.rows.iter().filter(has_failed).cloned().collect();
    pairs.report("skipped", &failed, "whose correction is a failed formula", progress);
    let rows = pairs.rows.iter().filter(move |row| !has_failed(row)).filter_map(move |row: &Row| {
        let (word, choice) = (row.cell(Some(pairs.source))?, row.cell(Some(choice)).unwrap_or_default());
        Some(Reviewed {
            word,
            choice,
            signal: row.cell(signal).unwrap_or_default(),
            correction: row.cell(Some(correction)),
        })
    });
    Some(rows)
}

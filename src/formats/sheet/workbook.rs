//! A spreadsheet's own formats: xlsx, xls and ods.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use calamine::{Reader, open_workbook_auto_from_rs};

use super::Row;
use crate::support::error::{Error, Result};
use crate::support::io::is_rereadable;

const MAGICS: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];

pub fn is_workbook(path: &Path) -> bool {
    let mut start = [0; 4];
    is_rereadable(path)
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && MAGICS.contains(&&start[..])
}

/// Of every sheet that has the first one's columns, one after the other.
pub(super) fn rows(path: &Path) -> Result<Vec<Row>> {
    let unreadable = |error: calamine::Error| {
        let help =
            "unpack it if it is a zip archive; save a spreadsheet as xlsx, ods or text, without a password";
        Error::in_file(path, format!("this is no spreadsheet that can be read ({error})"), help)
    };
    let bytes = std::fs::read(path).map_err(Error::io(path))?;
    let mut workbook = open_workbook_auto_from_rs(Cursor::new(&bytes[..])).map_err(unreadable)?;
    let mut all: Vec<Row> = Vec::new();
    for name in workbook.sheet_names() {
        let range = workbook.worksheet_range(&name).map_err(unreadable)?;
        let numbered = range.rows().zip(1 + range.start().map_or(0, |(row, _)| row as usize)..);
        let rows =
            numbered.map(|(cells, line)| Row::of_cells(line, cells.iter().map(ToString::to_string), false));
        let rows: Vec<Row> = rows.filter(|row| !row.cells.is_empty()).collect();
        let is_table = |rows: &[Row]| rows.iter().filter(|row| row.cells.len() > 1).count() > 1;
        if !is_table(&all) && (all.is_empty() || is_table(&rows)) {
            all = rows;
        } else if rows.first().map(|row| &row.cells) == all.first().map(|row| &row.cells) {
            all.extend(rows.into_iter().skip(1));
        } else if is_table(&rows) {
            let problem = format!("the sheet {name:?} has other columns than the first");
            return Err(Error::in_file(
                path,
                problem,
                "give all sheets one header, or save each as a file of its own",
            ));
        }
    }
    Ok(all)
}

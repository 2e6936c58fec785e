//! A spreadsheet's own formats: xlsx, xls and ods.
//!
//! Only the cells that hold something are kept, so a stray cell far down costs nothing. A workbook
//! is packed, and a small file can stand for gigabytes: it is refused as soon as it passes a limit.

mod excel;
mod ods;

use std::io::{self, Cursor, Read};
use std::path::Path;

use zip::ZipArchive;

use super::{Flags, Row};
use crate::error::{Error, Result};
use crate::io::Input;

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const XLS_MAGIC: &[u8] = b"\xd0\xcf\x11\xe0";
/// For the file, for all that it unpacks to, and for the text of its cells.
const MOST_BYTES: usize = 256 << 20;
/// Empty cells count too, if they are to the left of a filled one.
const MOST_CELLS: usize = 10_000_000;
const MOST_BYTES_IN_A_CELL: usize = 1 << 20;

/// How a cell that holds a number is read. A date is always read as it is displayed.
#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    /// With all its digits, as a probability needs.
    Exact,
    /// As the sheet shows it, as a term such as "007" or "10%" needs.
    Displayed,
}

pub struct Workbook {
    /// Of every visible sheet that has the first one's columns, one after the other.
    pub rows: Vec<Row>,
    /// The names of the sheets that were passed over because they are hidden.
    pub hidden_sheets: Vec<String>,
}

pub fn is_workbook(input: &mut Input) -> Result<bool> {
    Ok(input.starts_with(ZIP_MAGIC)? || input.starts_with(XLS_MAGIC)?)
}

pub fn read(mut input: Input, numbers: Numbers) -> Result<Workbook> {
    let mut bytes = Vec::new();
    input.append_to(&mut bytes, MOST_BYTES + 1)?;
    let mut grid =
        Grid { path: input.path(), sheets: Vec::new(), hidden_sheets: Vec::new(), cells: 0, bytes: 0 };
    if bytes.len() > MOST_BYTES {
        return Err(grid.too_many_bytes());
    }

    if bytes.starts_with(XLS_MAGIC) {
        excel::read_xls(&bytes, numbers, &mut grid)?;
    } else {
        let mut archive = ZipArchive::new(Cursor::new(&bytes[..])).map_err(|error| grid.unreadable(error))?;
        check_unpacked_size(&mut archive, &grid)?;
        match archive.by_name(ods::CONTENT) {
            Ok(content) => ods::read(content, numbers, &mut grid)?,
            Err(_) => excel::read_xlsx(&bytes, numbers, &mut grid)?,
        }
    }
    grid.finish()
}

/// The sizes that an archive states may be false, so its files are really unpacked.
fn check_unpacked_size(archive: &mut ZipArchive<Cursor<&[u8]>>, grid: &Grid<'_>) -> Result<()> {
    let mut allowed = MOST_BYTES as u64;
    for index in 0..archive.len() {
        let file = archive.by_index(index).map_err(|error| grid.unreadable(error))?;
        if file.size() > allowed {
            return Err(grid.too_many_bytes());
        }
        let size =
            io::copy(&mut file.take(allowed + 1), &mut io::sink()).map_err(|error| grid.unreadable(error))?;
        allowed = allowed.checked_sub(size).ok_or_else(|| grid.too_many_bytes())?;
    }
    Ok(())
}

/// Collects the cells of a workbook, within the limits.
struct Grid<'a> {
    path: &'a Path,
    sheets: Vec<(String, Vec<Row>)>,
    hidden_sheets: Vec<String>,
    cells: usize,
    bytes: usize,
}

impl Grid<'_> {
    /// Returns whether the sheet's cells are wanted.
    fn begin_sheet(&mut self, name: &str, is_visible: bool) -> bool {
        if is_visible {
            self.sheets.push((name.to_owned(), Vec::new()));
        } else {
            self.hidden_sheets.push(name.to_owned());
        }
        is_visible
    }

    /// Rows and columns count from 0, and a row's cells must come together.
    fn put(&mut self, row: usize, column: usize, text: &str) -> Result<()> {
        let text = text.trim_ascii();
        let Some((_, rows)) = self.sheets.last_mut().filter(|_| !text.is_empty()) else { return Ok(()) };
        let line = row.saturating_add(1);
        if rows.last().is_none_or(|last| last.line != line) {
            rows.push(Row { line, cells: Vec::new(), is_spaced: false });
        }
        let last = rows.len() - 1;
        let cells = &mut rows[last].cells;
        let width = cells.len().max(column.saturating_add(1));
        self.cells = self.cells.saturating_add((width - cells.len()).max(1));
        self.bytes += text.len();

        if text.len() > MOST_BYTES_IN_A_CELL {
            let problem = format!("a cell is longer than the limit of {} MiB", MOST_BYTES_IN_A_CELL >> 20);
            return Err(Error::at_line(self.path, line, problem, "shorten it"));
        }
        if self.cells > MOST_CELLS {
            return Err(self.too_large(&format!("{MOST_CELLS} cells")));
        }
        if self.bytes > MOST_BYTES {
            return Err(self.too_many_bytes());
        }
        cells.resize(width, String::new());
        cells[column] = text.to_owned();
        Ok(())
    }

    /// A sheet with a title or a few notes is passed over, wherever it stands.
    fn finish(self) -> Result<Workbook> {
        let is_table = |rows: &[Row]| rows.iter().filter(|row| row.cells.len() > 1).nth(1).is_some();
        let mut all: Vec<Row> = Vec::new();
        for (name, rows) in self.sheets {
            if !is_table(&all) && (all.is_empty() || is_table(&rows)) {
                all = rows;
            } else if rows.first().map(|row| &row.cells) == all.first().map(|row| &row.cells) {
                if Flags::of([("", name.as_str())]) != Flags::default() {
                    let problem = format!("only its name says what the terms of the sheet {name:?} are");
                    let help = "say it in a column such as `status` or `do not translate`, or hide the sheet";
                    return Err(Error::in_file(self.path, problem, help));
                }
                all.extend(rows.into_iter().skip(1));
            } else if is_table(&rows) {
                let problem = format!("the sheet {name:?} has other columns than the first");
                let help = "give all sheets one header, hide this one, or save each as a file of its own";
                return Err(Error::in_file(self.path, problem, help));
            }
        }
        Ok(Workbook { rows: all, hidden_sheets: self.hidden_sheets })
    }

    fn too_many_bytes(&self) -> Error {
        self.too_large(&format!("{} MiB when unpacked", MOST_BYTES >> 20))
    }

    fn too_large(&self, limit: &str) -> Error {
        let problem = format!("the workbook is larger than the limit of {limit}");
        Error::in_file(self.path, problem, "delete what is not needed, or save it as CSV")
    }

    fn unreadable(&self, error: impl std::fmt::Display) -> Error {
        let help =
            "unpack it if it is a zip archive; save a spreadsheet as xlsx, ods or text, without a password";
        Error::in_file(self.path, format!("this is no spreadsheet that can be read ({error})"), help)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use rust_xlsxwriter::Format;
    use zip::write::SimpleFileOptions;

    use super::*;
    use crate::testing::{assert_fails, file, gzipped};

    fn cells(bytes: &[u8], numbers: Numbers) -> Result<Vec<String>> {
        let workbook = read(Input::open_any(file(bytes).path())?, numbers)?;
        Ok(workbook.rows.into_iter().flat_map(|row| row.cells).filter(|cell| !cell.is_empty()).collect())
    }

    fn ods(body: &str) -> Vec<u8> {
        let hidden =
            r#"<style:style style:name="ta2"><style:table-properties table:display="false"/></style:style>"#;
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        archive.start_file(ods::CONTENT, SimpleFileOptions::default()).unwrap();
        write!(archive, "<office:document-content>{hidden}{body}</office:document-content>").unwrap();
        archive.finish().unwrap().into_inner()
    }

    #[test]
    fn an_xlsx_file_is_read_as_it_is_displayed_and_without_its_hidden_sheets() {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        workbook.add_worksheet().set_hidden(true).write(0, 0, "unseen").unwrap();
        let sheet = workbook.add_worksheet().set_active(true);
        // Day 46,082 is 1 March 2026.
        for (column, (value, code)) in
            (0..).zip([(46082.0, "dd.mm.yyyy"), (7.0, "000"), (0.125, "0%"), (1.5, "0.00")])
        {
            sheet.write_with_format(0, column, value, &Format::new().set_num_format(code)).unwrap();
        }
        sheet.write_with_format(0, 4, 46082, &Format::new().set_num_format_index(14)).unwrap();
        sheet.write(1_048_575, 16_383, "stray").unwrap();
        let bytes = workbook.save_to_buffer().unwrap();

        assert_eq!(
            cells(&bytes, Numbers::Displayed).unwrap(),
            ["01.03.2026", "007", "13%", "1.50", "2026-03-01", "stray"]
        );
        assert_eq!(
            cells(&gzipped(&bytes), Numbers::Exact).unwrap()[..4],
            ["01.03.2026", "7", "0.125", "1.5"]
        );
    }

    #[test]
    fn so_is_an_ods_file() {
        let row = |cells: &str| format!("<table:table-row>{cells}</table:table-row>");
        let unseen = row("<table:table-cell><text:p>unseen</text:p></table:table-cell>");
        let seen = row(concat!(
            r#"<table:table-cell office:value-type="percentage" office:value="0.125"><text:p>13 %</text:p></table:table-cell>"#,
            r#"<table:table-cell table:number-columns-repeated="2"><office:annotation><text:p>note</text:p></office:annotation>"#,
            "<text:p>a<text:s/>b</text:p></table:table-cell>"
        ));
        let bytes = ods(&format!(
            r#"<table:table table:name="a" table:style-name="ta2">{unseen}</table:table><table:table table:name="b">{seen}</table:table>"#
        ));
        assert_eq!(cells(&bytes, Numbers::Displayed).unwrap(), ["13 %", "a b", "a b"]);
        assert_eq!(cells(&bytes, Numbers::Exact).unwrap()[0], "0.125");
    }

    #[test]
    fn a_small_file_that_stands_for_too_much_is_refused() {
        let wide = r#"<table:table-cell table:number-columns-repeated="99999999"/><table:table-cell><text:p>x</text:p></table:table-cell>"#;
        let bytes = ods(&format!("<table:table><table:table-row>{wide}</table:table-row></table:table>"));
        assert_fails(cells(&bytes, Numbers::Exact), "the limit of 10000000 cells");
    }
}

//! Reads the rows of a workbook: a spreadsheet program's own file, in the format xlsx, xls or ods.
//!
//! `excel.rs` and `ods.rs` parse the formats, and pass each cell to the collector in `cells.rs`, which joins
//! the visible worksheets into one list of rows. A workbook is compressed, and a small file can unpack to
//! gigabytes, so it is refused as soon as it passes one of the limits in `cells.rs` on its bytes and its
//! cells.

mod cells;
mod excel;
mod ods;

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use self::cells::{CellCollector, MAX_BYTES};
pub use self::cells::{Workbook, WorkbookNumbers};
use crate::error::Result;
use crate::io::Input;

/// The first bytes of a zip archive, which both xlsx and ods are.
const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
/// The first bytes of Excel's old binary format.
const XLS_MAGIC: &[u8] = b"\xd0\xcf\x11\xe0";

/// Whether the input starts like a workbook. Any zip archive passes; [`read`] refuses one that is no
/// workbook.
pub fn is_workbook(input: &mut Input) -> Result<bool> {
    Ok(input.starts_with(ZIP_MAGIC)? || input.starts_with(XLS_MAGIC)?)
}

/// Reads a workbook in any of the three formats. `numbers` says whether a number is read as it is displayed
/// or with all its digits. A date is always read as it is displayed.
pub fn read(mut input: Input, numbers: WorkbookNumbers) -> Result<Workbook> {
    let mut bytes = Vec::new();
    input.append_to(&mut bytes, MAX_BYTES + 1)?;
    let mut collector = CellCollector::new(input.path());
    if bytes.len() > MAX_BYTES {
        return Err(collector.too_many_bytes_error());
    }

    if bytes.starts_with(XLS_MAGIC) {
        excel::read_xls(&bytes, numbers, &mut collector)?;
    } else {
        let mut archive =
            ZipArchive::new(Cursor::new(&bytes[..])).map_err(|error| collector.unreadable_error(error))?;
        check_unpacked_size(&mut archive, &collector)?;
        // An archive with the content file of ods is ods. Any other is tried as xlsx.
        match archive.by_name(ods::CONTENT_FILE) {
            Ok(content) => ods::read(content, numbers, &mut collector)?,
            Err(_) => excel::read_xlsx(&bytes, numbers, &mut collector)?,
        }
    }
    collector.finish()
}

/// Fails if the archive unpacks to more than [`MAX_BYTES`]. The sizes that it states may be false, so its
/// files are really unpacked.
fn check_unpacked_size(archive: &mut ZipArchive<Cursor<&[u8]>>, collector: &CellCollector<'_>) -> Result<()> {
    let mut bytes_left = MAX_BYTES as u64;
    for index in 0..archive.len() {
        let file = archive.by_index(index).map_err(|error| collector.unreadable_error(error))?;
        if file.size() > bytes_left {
            return Err(collector.too_many_bytes_error());
        }
        let size = io::copy(&mut file.take(bytes_left + 1), &mut io::sink())
            .map_err(|error| collector.unreadable_error(error))?;
        bytes_left = bytes_left.checked_sub(size).ok_or_else(|| collector.too_many_bytes_error())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use rust_xlsxwriter::Format;
    use zip::write::SimpleFileOptions;

    use super::*;
    use crate::testing::{assert_fails, file, gzipped};

    /// Reads a workbook, and returns the texts of all its cells that are not empty.
    fn cells(bytes: &[u8], numbers: WorkbookNumbers) -> Result<Vec<String>> {
        let workbook = read(Input::open_any(file(bytes).path())?, numbers)?;
        Ok(workbook.rows.into_iter().flat_map(|row| row.cells).filter(|cell| !cell.is_empty()).collect())
    }

    /// Returns an ods file with the tables in `body`. A table with the style "ta2" is hidden.
    fn ods(body: &str) -> Vec<u8> {
        let hidden =
            r#"<style:style style:name="ta2"><style:table-properties table:display="false"/></style:style>"#;
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        archive.start_file(ods::CONTENT_FILE, SimpleFileOptions::default()).unwrap();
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
        // Excel's built-in format 14 is a date in the viewer's locale, which is read in ISO's order.
        sheet.write_with_format(0, 4, 46082, &Format::new().set_num_format_index(14)).unwrap();
        // This is the last cell that a worksheet can have. The empty rows above it must not count towards the
        // limit on cells.
        sheet.write(1_048_575, 16_383, "stray").unwrap();
        let bytes = workbook.save_to_buffer().unwrap();

        assert_eq!(
            cells(&bytes, WorkbookNumbers::AsDisplayed).unwrap(),
            ["01.03.2026", "007", "13%", "1.50", "2026-03-01", "stray"]
        );
        assert_eq!(
            cells(&gzipped(&bytes), WorkbookNumbers::AllDigits).unwrap()[..4],
            ["01.03.2026", "7", "0.125", "1.5"]
        );
    }

    #[test]
    fn an_ods_file_is_read_as_it_is_displayed_and_without_its_hidden_sheets() {
        let row = |cells: &str| format!("<table:table-row>{cells}</table:table-row>");
        let unseen = row("<table:table-cell><text:p>unseen</text:p></table:table-cell>");
        // The second cell stands for two, and has a comment (an annotation) that must be skipped. `<text:s/>`
        // is a space.
        let seen = row(concat!(
            r#"<table:table-cell office:value-type="percentage" office:value="0.125"><text:p>13 %</text:p></table:table-cell>"#,
            r#"<table:table-cell table:number-columns-repeated="2"><office:annotation><text:p>note</text:p></office:annotation>"#,
            "<text:p>a<text:s/>b</text:p></table:table-cell>"
        ));
        let bytes = ods(&format!(
            r#"<table:table table:name="a" table:style-name="ta2">{unseen}</table:table><table:table table:name="b">{seen}</table:table>"#
        ));
        assert_eq!(cells(&bytes, WorkbookNumbers::AsDisplayed).unwrap(), ["13 %", "a b", "a b"]);
        assert_eq!(cells(&bytes, WorkbookNumbers::AllDigits).unwrap()[0], "0.125");
    }

    #[test]
    fn a_small_file_that_expands_to_too_many_cells_is_refused() {
        // Empty cells count towards the limit if a filled cell follows them in the row.
        let wide = r#"<table:table-cell table:number-columns-repeated="99999999"/><table:table-cell><text:p>x</text:p></table:table-cell>"#;
        let bytes = ods(&format!("<table:table><table:table-row>{wide}</table:table-row></table:table>"));
        assert_fails(cells(&bytes, WorkbookNumbers::AllDigits), "the limit of 10000000 cells");
    }
}

//! Reads the cells of Excel's formats, xlsx and the older xls, with the crate `calamine`.
//!
//! Excel stores a number or a date as a bare number with a format code. The crate `ssfmt` makes the displayed
//! text from the two: the value 7 with the code "000" is "007". Where that text cannot be told, the cell gets
//! [`UNKNOWN_FORMAT`], lexfill's own error value in the style of Excel's "#N/A".

use std::io::Cursor;

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Xls, Xlsx};
use ssfmt::{DateSystem, FormatOptions};

use super::cells::{CellCollector, WorkbookNumbers};
use crate::error::Result;
use crate::formats::sheet::cell::UNKNOWN_FORMAT;

/// The id of Excel's built-in format "General", which shows a number as it is.
const GENERAL_FORMAT: u32 = 0;
/// The id of the built-in format for a date in the viewer's own locale.
const LOCAL_DATE_FORMAT: u32 = 14;
/// The id of the built-in format for a date and time in the viewer's own locale.
const LOCAL_DATE_AND_TIME_FORMAT: u32 = 22;

/// Passes the cells of an xlsx file's visible worksheets to `collector`. `numbers` says whether a number is
/// read as displayed or with all its digits. A date is always read as displayed.
pub(super) fn read_xlsx(
    bytes: &[u8],
    numbers: WorkbookNumbers,
    collector: &mut CellCollector<'_>,
) -> Result<()> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| collector.unreadable_error(error))?;
    let date_system = if workbook.has_1904_epoch() { DateSystem::Date1904 } else { DateSystem::Date1900 };
    let options = FormatOptions { date_system, ..FormatOptions::default() };
    let as_displayed = numbers == WorkbookNumbers::AsDisplayed;

    for sheet in workbook.sheets_metadata().to_vec() {
        if !begin_if_visible(&sheet, collector) {
            continue;
        }
        let mut reader = workbook
            .worksheet_cells_reader(&sheet.name)
            .map_err(|error| collector.unreadable_error(error))?;
        while let Some((cell, style)) =
            reader.next_cell_with_style_id().map_err(|error| collector.unreadable_error(error))?
        {
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let text = match cell.get_value() {
                DataRef::DateTime(date) => displayed(date.as_f64(), format, &options),
                DataRef::Float(value) if as_displayed => displayed(*value, format, &options),
                DataRef::Int(value) if as_displayed => displayed(*value as f64, format, &options),
                other => Data::from(other.clone()).to_string(),
            };
            let (row, column) = cell.get_position();
            collector.add(row as usize, column as usize, &text)?;
        }
    }
    Ok(())
}

/// Announces a worksheet to `collector`, and returns whether it is visible. A hidden one is announced so that
/// the user can be told that it was left out. Any other sheet, such as one of charts or macros, is not
/// announced, and gives `false`.
fn begin_if_visible(sheet: &calamine::Sheet, collector: &mut CellCollector<'_>) -> bool {
    if sheet.typ != SheetType::WorkSheet {
        return false;
    }
    let is_visible = sheet.visible == SheetVisible::Visible;
    collector.begin_sheet(&sheet.name, is_visible);
    is_visible
}

/// Returns the text that Excel shows for a number or a date, or [`UNKNOWN_FORMAT`] if its format code cannot
/// be applied. Unlike in Excel, a value with no format or with "General" keeps all its digits, and a date in
/// the viewer's locale is written in ISO's order.
fn displayed(value: f64, format: Option<&calamine::NumberFormat>, options: &FormatOptions) -> String {
    let Some(format) = format else { return value.to_string() };
    // For a local date, the file does not say whether the day or the month comes first. ISO's order
    // cannot be misread.
    let code = match format.format_id {
        Some(GENERAL_FORMAT) => return value.to_string(),
        Some(LOCAL_DATE_FORMAT) => "yyyy-mm-dd",
        Some(LOCAL_DATE_AND_TIME_FORMAT) => "yyyy-mm-dd hh:mm",
        _ => format.format_code.as_str(),
    };
    ssfmt::format(value, code, options).unwrap_or_else(|_| UNKNOWN_FORMAT.to_owned())
}

/// Passes the cells of an xls file's visible worksheets to `collector`. `calamine` gives no format codes for
/// xls. So a date becomes the error value [`UNKNOWN_FORMAT`], and so does a number with a fractional part if
/// it is wanted as displayed.
pub(super) fn read_xls(
    bytes: &[u8],
    numbers: WorkbookNumbers,
    collector: &mut CellCollector<'_>,
) -> Result<()> {
    let mut workbook = Xls::new(Cursor::new(bytes)).map_err(|error| collector.unreadable_error(error))?;
    let as_displayed = numbers == WorkbookNumbers::AsDisplayed;

    for sheet in workbook.sheets_metadata().to_vec() {
        if !begin_if_visible(&sheet, collector) {
            continue;
        }
        let range =
            workbook.worksheet_range(&sheet.name).map_err(|error| collector.unreadable_error(error))?;
        let (first_row, first_column) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            let text = match value {
                Data::DateTime(_) => UNKNOWN_FORMAT.to_owned(),
                Data::Float(value) if as_displayed && value.fract() != 0.0 => UNKNOWN_FORMAT.to_owned(),
                other => other.to_string(),
            };
            collector.add(first_row as usize + row, first_column as usize + column, &text)?;
        }
    }
    Ok(())
}

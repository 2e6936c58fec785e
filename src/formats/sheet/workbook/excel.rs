//! Excel's formats. A cell holds a number and a format code, from which we make what is displayed.

use std::io::Cursor;

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Xls, Xlsx};
use ssfmt::{DateSystem, FormatOptions};

use super::{Grid, Numbers};
use crate::error::Result;
use crate::formats::sheet::UNKNOWN_FORMAT;

/// Excel displays these two built-in formats in the reader's own locale, so the file does not say
/// whether the day or the month comes first. ISO's order cannot be misread.
const LOCAL_DATE: u32 = 14;
const LOCAL_DATE_AND_TIME: u32 = 22;

pub(super) fn read_xlsx(bytes: &[u8], numbers: Numbers, grid: &mut Grid<'_>) -> Result<()> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| grid.unreadable(error))?;
    let date_system = if workbook.has_1904_epoch() { DateSystem::Date1904 } else { DateSystem::Date1900 };
    let options = FormatOptions { date_system, ..FormatOptions::default() };

    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet
            || !grid.begin_sheet(&sheet.name, sheet.visible == SheetVisible::Visible)
        {
            continue;
        }
        let mut reader =
            workbook.worksheet_cells_reader(&sheet.name).map_err(|error| grid.unreadable(error))?;
        while let Some((cell, style)) =
            reader.next_cell_with_style_id().map_err(|error| grid.unreadable(error))?
        {
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let text = match cell.get_value() {
                DataRef::DateTime(date) => displayed(date.as_f64(), format, &options),
                DataRef::Float(value) if numbers == Numbers::Displayed => displayed(*value, format, &options),
                DataRef::Int(value) if numbers == Numbers::Displayed => {
                    displayed(*value as f64, format, &options)
                }
                other => Data::from(other.clone()).to_string(),
            };
            let (row, column) = cell.get_position();
            grid.put(row as usize, column as usize, &text)?;
        }
    }
    Ok(())
}

fn displayed(value: f64, format: Option<&calamine::NumberFormat>, options: &FormatOptions) -> String {
    let code = match format.map(|format| (format.format_id, format.format_code.as_str())) {
        None | Some((Some(0), _)) => return value.to_string(),
        Some((Some(LOCAL_DATE), _)) => "yyyy-mm-dd",
        Some((Some(LOCAL_DATE_AND_TIME), _)) => "yyyy-mm-dd hh:mm",
        Some((_, code)) => code,
    };
    ssfmt::format(value, code, options).unwrap_or_else(|_| UNKNOWN_FORMAT.to_owned())
}

/// calamine gives no format codes for the old binary format.
pub(super) fn read_xls(bytes: &[u8], numbers: Numbers, grid: &mut Grid<'_>) -> Result<()> {
    let mut workbook = Xls::new(Cursor::new(bytes)).map_err(|error| grid.unreadable(error))?;
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet
            || !grid.begin_sheet(&sheet.name, sheet.visible == SheetVisible::Visible)
        {
            continue;
        }
        let range = workbook.worksheet_range(&sheet.name).map_err(|error| grid.unreadable(error))?;
        let (first_row, first_column) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            let text = match value {
                Data::DateTime(_) => UNKNOWN_FORMAT.to_owned(),
                Data::Float(value) if numbers == Numbers::Displayed && value.fract() != 0.0 => {
                    UNKNOWN_FORMAT.to_owned()
                }
                other => other.to_string(),
            };
            grid.put(first_row as usize + row, first_column as usize + column, &text)?;
        }
    }
    Ok(())
}

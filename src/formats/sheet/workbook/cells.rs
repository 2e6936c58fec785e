//! Collects the cells that a workbook's parser finds, and joins its worksheets into one list of rows.
//!
//! Only rows that hold something are kept, so a stray cell far down costs nothing. The collector also
//! enforces the limits on a workbook's size, and makes the errors that the xlsx, xls and ods parsers share.

use std::path::Path;

use crate::error::{Error, Result};
use crate::formats::sheet::flags::TermFlags;
use crate::formats::sheet::row::Row;

/// The limit for each of three sizes: the file, all that it unpacks to, and the text of its cells.
pub(super) const MAX_BYTES: usize = 256 << 20;
/// The limit for the number of cells. Empty cells count too if they are to the left of a filled one.
const MAX_CELLS: usize = 10_000_000;
/// The limit for the text of a single cell.
const MAX_BYTES_PER_CELL: usize = 1 << 20;

/// How a workbook's cell that holds a number is turned into text. A date is always read as it is displayed.
#[derive(Clone, Copy, PartialEq)]
pub enum WorkbookNumbers {
    /// The number keeps all its digits, as a probability needs.
    AllDigits,
    /// The number is read as the spreadsheet program shows it, as a term such as "007" or "10%" needs.
    AsDisplayed,
}

/// What was read from a workbook.
pub struct Workbook {
    /// The rows of the visible worksheets, joined as [`CellCollector::finish`] describes.
    pub rows: Vec<Row>,
    /// The names of the hidden worksheets, which are not read.
    pub hidden_sheets: Vec<String>,
}

struct Worksheet {
    name: String,
    rows: Vec<Row>,
}

/// The cells of a workbook that have been read so far.
pub(super) struct CellCollector<'a> {
    pub path: &'a Path,
    visible_sheets: Vec<Worksheet>,
    hidden_sheets: Vec<String>,
    cell_count: usize,
    text_bytes: usize,
}

impl<'a> CellCollector<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, visible_sheets: Vec::new(), hidden_sheets: Vec::new(), cell_count: 0, text_bytes: 0 }
    }

    /// Starts the next worksheet. The caller must not add the cells of a hidden one.
    pub fn begin_sheet(&mut self, name: &str, is_visible: bool) {
        if is_visible {
            self.visible_sheets.push(Worksheet { name: name.to_owned(), rows: Vec::new() });
        } else {
            self.hidden_sheets.push(name.to_owned());
        }
    }

    /// Adds a cell to the current worksheet, trimmed, unless it is blank. Rows and columns count from 0, and
    /// a row's cells must come together. It is an error if the cell or the workbook exceeds a limit.
    pub fn add(&mut self, row: usize, column: usize, text: &str) -> Result<()> {
        let text = text.trim_ascii();
        if text.is_empty() {
            return Ok(());
        }
        let Some(Worksheet { rows, .. }) = self.visible_sheets.last_mut() else { return Ok(()) };
        let line = row.saturating_add(1);
        if rows.last().is_none_or(|last| last.line != line) {
            rows.push(Row { line, cells: Vec::new(), is_split_at_spaces: false });
        }
        let cells = &mut rows.last_mut().expect("the row exists or was just added").cells;

        let width = cells.len().max(column.saturating_add(1));
        self.cell_count = self.cell_count.saturating_add((width - cells.len()).max(1));
        self.text_bytes += text.len();
        if text.len() > MAX_BYTES_PER_CELL {
            let problem = format!("a cell is longer than the limit of {} MiB", MAX_BYTES_PER_CELL >> 20);
            return Err(Error::at_line(self.path, line, problem, "shorten it"));
        }
        if self.cell_count > MAX_CELLS {
            return Err(self.too_large_error(&format!("{MAX_CELLS} cells")));
        }
        if self.text_bytes > MAX_BYTES {
            return Err(self.too_many_bytes_error());
        }

        cells.resize(width, String::new());
        cells[column] = text.to_owned();
        Ok(())
    }

    /// Joins the visible worksheets. It starts from the first that has columns or, if none has, from the
    /// first that is not empty. A later worksheet with the same first row is appended without that row, but
    /// is an error if either's name says how its terms are meant, as "Forbidden" does. Any other worksheet is
    /// an error if it has columns, and is passed over as a title or notes if it has none.
    pub fn finish(self) -> Result<Workbook> {
        let mut joined: Vec<Row> = Vec::new();
        let mut first_name = String::new();
        for Worksheet { name, rows } in self.visible_sheets {
            let is_better_start = joined.is_empty() || (!has_columns(&joined) && has_columns(&rows));
            if is_better_start {
                joined = rows;
                first_name = name;
            } else if rows.first().map(|row| &row.cells) == joined.first().map(|row| &row.cells) {
                // A flag name is one such as "Forbidden" or "DNT" (do not translate). Joining would lose what
                // it says.
                if let Some(name) =
                    [&first_name, &name].into_iter().find(|name| TermFlags::is_flag_name(name))
                {
                    let problem = format!("only its name says what the terms of the sheet {name:?} are");
                    let help = "say it in a column such as `status` or `do not translate`, or hide the sheet";
                    return Err(Error::in_file(self.path, problem, help));
                }
                joined.extend(rows.into_iter().skip(1));
            } else if has_columns(&rows) {
                let problem = format!("the sheet {name:?} has other columns than the first");
                let help = "give all sheets one header, hide this one, or save each as a file of its own";
                return Err(Error::in_file(self.path, problem, help));
            }
        }
        Ok(Workbook { rows: joined, hidden_sheets: self.hidden_sheets })
    }

    pub fn too_many_bytes_error(&self) -> Error {
        self.too_large_error(&format!("{} MiB when unpacked", MAX_BYTES >> 20))
    }

    fn too_large_error(&self, limit: &str) -> Error {
        let problem = format!("the workbook is larger than the limit of {limit}");
        Error::in_file(self.path, problem, "delete what is not needed, or save it as CSV")
    }

    /// Wraps the error of a parser or of the zip archive.
    pub fn unreadable_error(&self, error: impl std::fmt::Display) -> Error {
        let help =
            "unpack it if it is a zip archive; save a spreadsheet as xlsx, ods or text, without a password";
        Error::in_file(self.path, format!("this is no spreadsheet that can be read ({error})"), help)
    }
}

/// Whether at least two rows have a cell beyond the first column. That tells a worksheet of data from one of
/// notes.
fn has_columns(rows: &[Row]) -> bool {
    rows.iter().filter(|row| row.cells.len() > 1).nth(1).is_some()
}

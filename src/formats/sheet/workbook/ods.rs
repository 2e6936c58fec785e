//! Reads the cells of an OpenDocument spreadsheet (ods), as LibreOffice saves it.
//!
//! Its XML has a `<table>` for each worksheet, with a `<table-row>` for each row. A cell holds both its
//! value and the text that is displayed, and a row or a cell may say that it is repeated.
//!
//! The crate `calamine` reads this format too, but it drops the displayed text, and it expands every
//! repeated row before a limit can apply.

use std::io::Read;

use foldhash::HashSet;

use super::cells::{CellCollector, WorkbookNumbers};
use crate::error::Result;
use crate::formats::xml::{Document, Element};

/// The file in the zip archive that holds the cells.
pub(super) const CONTENT_FILE: &str = "content.xml";

/// The worksheet whose rows are being read.
struct CurrentSheet {
    name: String,
    is_visible: bool,
    /// The index of the next row, counted from 0.
    next_row: usize,
}

/// Passes the cells of the visible worksheets in `content`, the archive's [`CONTENT_FILE`], to `collector`.
/// Of a hidden worksheet, it passes only the name.
pub(super) fn read(
    content: impl Read,
    numbers: WorkbookNumbers,
    collector: &mut CellCollector<'_>,
) -> Result<()> {
    let text = std::io::read_to_string(content).map_err(|error| collector.unreadable_error(error))?;
    let document = Document::of_text(collector.path, text);
    // A worksheet is hidden by its style. The styles come before the tables.
    let mut hiding_styles = HashSet::<String>::default();
    let mut current_sheet: Option<CurrentSheet> = None;

    // A record is a whole element with one of these names. Its ancestors have only their attributes.
    document.for_each_record_with_ancestors(&["style", "table-row"], &mut |record, ancestors| {
        if record.name == "style" {
            if record.children().any(|properties| properties.attribute("display") == Some("false")) {
                hiding_styles.extend(record.attribute("name").map(str::to_owned));
            }
            return Ok(());
        }

        let Some(table) = ancestors.iter().find(|element| element.name == "table") else { return Ok(()) };
        let name = table.attribute("name").unwrap_or_default();
        let sheet = match &mut current_sheet {
            Some(sheet) if sheet.name == name => sheet,
            previous => {
                let is_visible =
                    table.attribute("style-name").is_none_or(|style| !hiding_styles.contains(style));
                collector.begin_sheet(name, is_visible);
                previous.insert(CurrentSheet { name: name.to_owned(), is_visible, next_row: 0 })
            }
        };
        if sheet.is_visible {
            sheet.next_row = read_row(&record, sheet.next_row, numbers, collector)?;
        }
        Ok(())
    })
}

/// Adds the cells of a row and of its repeats, from `first_row` on. Returns the index of the next row.
fn read_row(
    row: &Element,
    first_row: usize,
    numbers: WorkbookNumbers,
    collector: &mut CellCollector<'_>,
) -> Result<usize> {
    let mut filled_cells = Vec::new();
    let mut next_column = 0_usize;
    for cell in row.children() {
        let columns = next_column..next_column.saturating_add(repeat_count(cell, "number-columns-repeated"));
        next_column = columns.end;
        let text = cell_text(cell, numbers);
        if !columns.is_empty() && !text.trim_ascii().is_empty() {
            filled_cells.push((columns, text));
        }
    }

    let next_row = first_row.saturating_add(repeat_count(row, "number-rows-repeated"));
    // An empty row may be repeated any number of times. It adds no cells, so the collector's limit on cells
    // would not end the loop below.
    if filled_cells.is_empty() {
        return Ok(next_row);
    }
    for row_index in first_row..next_row {
        for (columns, text) in &filled_cells {
            for column in columns.clone() {
                collector.add(row_index, column, text)?;
            }
        }
    }
    Ok(next_row)
}

fn repeat_count(element: &Element, attribute: &str) -> usize {
    element.attribute(attribute).and_then(|count| count.parse().ok()).unwrap_or(1)
}

/// Returns the text that a cell displays. Its stored value is returned instead if it is a number and
/// `numbers` asks for all digits, if it is a truth value, or if nothing is displayed.
fn cell_text(cell: &Element, numbers: WorkbookNumbers) -> String {
    let number = cell.attribute("value");
    if numbers == WorkbookNumbers::AllDigits
        && let Some(number) = number
    {
        return number.to_owned();
    }
    // A truth value is displayed in the language of whoever saved the file, so its value is safer.
    if let Some(truth_value) = cell.attribute("boolean-value") {
        return truth_value.to_owned();
    }

    // ODS writes extra spaces, tabs and line breaks as the elements `<s>`, `<tab>` and `<line-break>`. The
    // first two become one space, even if an `<s>` stands for several.
    let white_space = |name: &str| match name {
        "s" | "tab" => Some(" "),
        "line-break" => Some("\n"),
        _ => None,
    };
    let paragraphs: Vec<String> = cell
        .children()
        .filter(|child| child.name == "p")
        .map(|child| child.text_replacing(&white_space))
        .collect();
    if paragraphs.is_empty() {
        let value = number.or(cell.attribute("string-value")).or(cell.attribute("date-value"));
        return value.unwrap_or_default().to_owned();
    }
    paragraphs.join("\n")
}

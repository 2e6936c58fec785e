//! OpenDocument spreadsheets, whose cells hold the text that is displayed beside their value.
//!
//! calamine reads them too, but drops that text, and expands every repeated row before a limit can apply.

use std::io::Read;

use foldhash::HashSet;

use super::{Grid, Numbers};
use crate::error::Result;
use crate::formats::xml::{Document, Element};

/// The archive's file that holds the cells.
pub(super) const CONTENT: &str = "content.xml";

pub(super) fn read(content: impl Read, numbers: Numbers, grid: &mut Grid<'_>) -> Result<()> {
    let text = std::io::read_to_string(content).map_err(|error| grid.unreadable(error))?;
    let document = Document::of_text(grid.path, text);
    let mut hidden_styles = HashSet::<String>::default();
    let mut sheet: Option<CurrentSheet> = None;

    document.records_within(&["style", "table-row"], |record, ancestors| {
        if record.name == "style" {
            if record.children().any(|properties| properties.attribute("display") == Some("false")) {
                hidden_styles.extend(record.attribute("name").map(str::to_owned));
            }
            return Ok(());
        }
        let Some(table) = ancestors.iter().find(|element| element.name == "table") else { return Ok(()) };
        let name = table.attribute("name").unwrap_or_default();
        let current = match &mut sheet {
            Some(current) if current.name == name => current,
            other => {
                let is_hidden =
                    table.attribute("style-name").is_some_and(|style| hidden_styles.contains(style));
                let is_wanted = grid.begin_sheet(name, !is_hidden);
                other.insert(CurrentSheet { name: name.to_owned(), is_wanted, next_row: 0 })
            }
        };
        if current.is_wanted {
            current.next_row = read_row(&record, current.next_row, numbers, grid)?;
        }
        Ok(())
    })
}

struct CurrentSheet {
    name: String,
    is_wanted: bool,
    next_row: usize,
}

/// Returns the number of the row that follows this one and its repeats.
fn read_row(row: &Element, first_row: usize, numbers: Numbers, grid: &mut Grid<'_>) -> Result<usize> {
    let mut filled = Vec::new();
    let mut column = 0_usize;
    for cell in row.children() {
        let end = column.saturating_add(repeats(cell, "number-columns-repeated"));
        let text = cell_text(cell, numbers);
        if !text.trim_ascii().is_empty() {
            filled.push((column..end, text));
        }
        column = end;
    }

    let end_row = first_row.saturating_add(repeats(row, "number-rows-repeated"));
    if filled.iter().any(|(columns, _)| !columns.is_empty()) {
        for row in first_row..end_row {
            for (columns, text) in &filled {
                columns.clone().try_for_each(|column| grid.put(row, column, text))?;
            }
        }
    }
    Ok(end_row)
}

fn repeats(element: &Element, attribute: &str) -> usize {
    element.attribute(attribute).and_then(|count| count.parse().ok()).unwrap_or(1)
}

fn cell_text(cell: &Element, numbers: Numbers) -> String {
    let value = cell.attribute("value");
    let exact = if numbers == Numbers::Exact { value } else { None };
    // A truth value is displayed in the language of whoever saved the sheet.
    if let Some(text) = exact.or(cell.attribute("boolean-value")) {
        return text.to_owned();
    }
    let blank = |name: &str| match name {
        "s" | "tab" => Some(" "),
        "line-break" => Some("\n"),
        _ => None,
    };
    let paragraphs: Vec<String> =
        cell.children().filter(|child| child.name == "p").map(|child| child.text_with(&blank)).collect();
    if paragraphs.is_empty() {
        return value
            .or(cell.attribute("string-value"))
            .or(cell.attribute("date-value"))
            .unwrap_or_default()
            .to_owned();
    }
    paragraphs.join("\n")
}

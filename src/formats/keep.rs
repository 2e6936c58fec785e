//! Reads the file of `--keep`, which lists the words and phrases that are never translated.
//!
//! The items are separated by line ends, cell borders, commas or semicolons, but not by spaces:
//! "Bank of America" is one item, and is kept as a phrase. If the file has a header, only the
//! column of words is read.
//!
//! Later stages also keep a phrase's single words if the system does not know them. They leave known
//! words alone, since "Bank of America" must not stop every "of" from being translated.

use std::path::Path;

use indexmap::IndexSet;

use super::sheet::{NumberReading, Sheet, is_header_of_remarks, unescape_cell};
use crate::error::Result;
use crate::text::escape::unescape;
use crate::text::tokens;

/// Returns the listed words and phrases as plain text, each once, in the file's order.
pub fn read(path: &Path) -> Result<Vec<String>> {
    let mut items = IndexSet::new();
    for cell in cells_with_items(Sheet::load(path, NumberReading::Displayed)?.with_header()) {
        for line in cell.lines() {
            let line = unescape(&unescape_cell(line)).into_owned();
            for item in split_items(&line) {
                items.insert(tokens(item).collect::<Vec<_>>().join(" "));
            }
        }
    }
    Ok(items.into_iter().filter(|item| !item.is_empty()).collect())
}

/// Returns the cells of the column of words if the sheet has a header, and otherwise all cells.
fn cells_with_items(mut sheet: Sheet) -> Vec<String> {
    let mut has_header = sheet.header.is_some();
    if !has_header && sheet.rows.len() > 1 && is_header_of_remarks(&sheet.rows[0]) {
        sheet.rows.remove(0);
        has_header = true;
    }

    let word_column = sheet.word_column();
    let mut cells = Vec::new();
    for row in sheet.rows {
        if row.is_split_at_spaces {
            cells.push(row.cells.join(" "));
        } else if has_header {
            cells.extend(row.cell(word_column).map(str::to_owned));
        } else {
            cells.extend(row.cells);
        }
    }
    cells
}

/// Splits a line at semicolons and commas, but not at a comma between two digits, as in "1,5".
fn split_items(line: &str) -> impl Iterator<Item = &str> {
    let mut previous = ' ';
    let mut following = line.chars().skip(1);
    line.split(move |character: char| {
        let next = following.next();
        let is_in_number = previous.is_numeric() && next.is_some_and(char::is_numeric);
        previous = character;
        character == ';' || (character == ',' && !is_in_number)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::file;

    #[test]
    fn lines_cells_and_commas_separate_items_and_spaces_do_not() {
        let items = read(file("Bank of America\nHof,Zug\n1,5\nR&amp;D\n").path()).unwrap();
        assert_eq!(items, ["Bank of America", "Hof", "Zug", "1,5", "R&D"]);
        assert_eq!(read(file("Brand,Comment\nMarkt,Haus\n").path()).unwrap(), ["Markt"]);
    }
}

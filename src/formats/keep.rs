//! Reads the file of `--keep`, which lists the words and phrases that are never translated.
//!
//! The items are separated by line ends, cell borders, commas or semicolons, but not by spaces: "Bank of
//! America" is one item, and is kept as a phrase. A comma between two digits does not separate items either.
//! If the file has a header, only the column of words is read.
//!
//! When the list is applied (`propose/user/`), a phrase's single words are kept too if the system does not
//! know them. Its known words are still translated outside the phrase: "Bank of America" must not protect
//! every "of".

use std::path::Path;

use indexmap::IndexSet;

use super::sheet::{
    Sheet, WorkbookNumbers, looks_like_header_with_comment_columns, undo_spreadsheet_escapes,
};
use crate::error::Result;
use crate::text::escape::unescape;
use crate::text::tokens;

/// Returns the listed words and phrases as plain text, each once, in the file's order.
pub fn read(path: &Path) -> Result<Vec<String>> {
    let mut items = IndexSet::new();
    // A workbook's numbers are read as it displays them, so that an item such as "007" stays as it is.
    for cell in cells_with_items(Sheet::load(path, WorkbookNumbers::AsDisplayed)?.with_header_detected()) {
        for line in cell.lines() {
            // This undoes the escapes that keep a spreadsheet from changing a cell, such as an apostrophe
            // before "=", and then Moses' escapes, such as `&amp;`.
            let line = unescape(&undo_spreadsheet_escapes(line)).into_owned();
            for item in split_items(&line) {
                items.insert(tokens(item).collect::<Vec<_>>().join(" "));
            }
        }
    }
    Ok(items.into_iter().filter(|item| !item.is_empty()).collect())
}

/// Returns the cells of the column of words if the sheet has a header, and otherwise all cells. In either
/// case, a line without the sheet's column separator is returned whole, as one cell.
fn cells_with_items(mut sheet: Sheet) -> Vec<String> {
    let mut has_header = sheet.header.is_some();
    // "Brand, Comment" is a header too, although "Brand" is no heading that the sheet's reader knows.
    if !has_header && sheet.rows.len() > 1 && looks_like_header_with_comment_columns(&sheet.rows[0]) {
        sheet.rows.remove(0);
        has_header = true;
    }

    let word_column = sheet.word_column();
    let mut cells = Vec::new();
    for row in sheet.rows {
        // A line without a separator arrives with a cell for each word, and is one phrase.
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
    fn lines_and_commas_separate_items_and_a_comment_column_is_ignored() {
        let items = read(file("Bank of America\nHof,Zug\n1,5\nR&amp;D\n").path()).unwrap();
        assert_eq!(items, ["Bank of America", "Hof", "Zug", "1,5", "R&D"]);
        // Below a header, only the column of words counts.
        assert_eq!(read(file("Brand,Comment\nMarkt,Haus\n").path()).unwrap(), ["Markt"]);
    }
}

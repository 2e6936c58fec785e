//! The list of words that are never translated.
//!
//! An entry is a line or a cell, and commas also part entries. An entry of several words is kept
//! as a phrase. Its single words are kept too where the system does not know them, but a known
//! word is not: "Bank of America" must not stop every "of" from being translated.

use std::path::Path;

use indexmap::IndexSet;

use super::sheet::{Header, Numbers, Row, Sheet, unguarded};
use crate::error::Result;
use crate::text::escape::unescape;
use crate::text::tokens;

/// The entries, each once, as plain text.
pub fn read(path: &Path) -> Result<Vec<String>> {
    let mut sheet = Sheet::load(path, Numbers::Displayed)?.with_header();
    let has_remarks = sheet.header.is_none() && sheet.rows.len() > 1 && Header::is_of_remarks(&sheet.rows[0]);
    if has_remarks {
        sheet.rows.remove(0);
    }
    let cells_of = |row: &Row| {
        if row.is_spaced {
            vec![row.cells.join(" ")]
        } else if sheet.header.is_some() || has_remarks {
            Vec::from_iter(row.cell(Some(sheet.word_column())).map(str::to_owned))
        } else {
            row.cells.clone()
        }
    };

    let mut entries = IndexSet::new();
    for cell in sheet.rows.iter().flat_map(cells_of) {
        for line in cell.lines() {
            let line = unescape(&unguarded(line)).into_owned();
            entries.extend(split_at_commas(&line).map(|entry| tokens(entry).collect::<Vec<_>>().join(" ")));
        }
    }
    Ok(entries.into_iter().filter(|entry| !entry.is_empty()).collect())
}

/// The comma in "1,5" belongs to the number.
fn split_at_commas(line: &str) -> impl Iterator<Item = &str> {
    let mut before = ' ';
    let mut after = line.chars().skip(1);
    line.split(move |character: char| {
        let is_in_number = before.is_numeric() & after.next().is_some_and(char::is_numeric);
        before = character;
        character == ';' || (character == ',' && !is_in_number)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::file;

    #[test]
    fn lines_cells_and_commas_part_entries_and_spaces_do_not() {
        let entries = read(file("Bank of America\nHof,Zug\n1,5\nR&amp;D\n").path()).unwrap();
        assert_eq!(entries, ["Bank of America", "Hof", "Zug", "1,5", "R&D"]);
        assert_eq!(read(file("Brand,Comment\nMarkt,Haus\n").path()).unwrap(), ["Markt"]);
    }
}

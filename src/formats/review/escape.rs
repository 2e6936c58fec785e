//! Escapes the cells of a tab-separated review sheet that a spreadsheet program would respell.
//!
//! Such a program turns "1.50" into the number 1.5 and "Mar-3" into a date, and saves them that way.
//! That would look like a reviewer's edit. An apostrophe in front, as in `'1.50`, keeps the cell as text.

use std::sync::LazyLock;

use regex::Regex;

use crate::formats::sheet::{escape_for_spreadsheet, undo_spreadsheet_escapes};

/// Matches what a spreadsheet program may take for a number, a date, a time or a truth value. The months are
/// the English and the German ones. Leading apostrophes are allowed, so that a text that already has one gets
/// another, and unescaping gives it back unchanged.
static VALUE: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"[.($€£]?[0-9][0-9.,:/ -]*(?:e[+-]?[0-9]+|[ap]m)?[%)€$]?";
    let month = "(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*";
    Regex::new(&format!(r"(?i)^'*(?:{number}|{month}[ .-]*[0-9]+|[0-9]+[ .-]*{month}|true|false)$"))
        .expect("a valid pattern")
});
/// Matches a whole number of up to 11 digits without leading zeros, which a spreadsheet program saves just as
/// it was.
static WHOLE_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("^(?:0|[1-9][0-9]{0,10})$").expect("a valid pattern"));

fn would_be_respelled(text: &str) -> bool {
    VALUE.is_match(text) && !WHOLE_NUMBER.is_match(text)
}

/// Puts an apostrophe before a text that a spreadsheet program would respell. Any other text, a
/// [`WHOLE_NUMBER`] too, gets the usual escapes against formulas and control characters.
pub(super) fn escape_review_cell(text: &str) -> String {
    if would_be_respelled(text) { format!("'{text}") } else { escape_for_spreadsheet(text) }
}

/// Undoes [`escape_review_cell`].
pub(super) fn unescape_review_cell(cell: &str) -> String {
    match cell.strip_prefix('\'') {
        Some(text) if would_be_respelled(text) => text.to_owned(),
        _ => undo_spreadsheet_escapes(cell).into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_would_be_respelled_gets_an_apostrophe() {
        for (text, escaped) in
            [("1.50", "'1.50"), ("007", "'007"), ("Mar-3", "'Mar-3"), ("17", "17"), ("Mai", "Mai")]
        {
            assert_eq!(escape_review_cell(text), escaped);
            assert_eq!(unescape_review_cell(escaped), text);
        }
    }
}

//! Reads and writes the text of a single cell: numbers, error values and escapes.
//!
//! Users open lexfill's tab-separated files in a spreadsheet program, which would take "-ing" for a
//! formula and a CR for the end of a row. [`escape_for_spreadsheet`] writes these as `'-ing` and `&#x000D;`,
//! and [`undo_spreadsheet_escapes`] restores them. These escapes have nothing to do with Moses' own.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// Our own error value. It stands for a date or a number if the workbook does not tell how that is displayed.
pub const UNKNOWN_FORMAT: &str = "#FORMAT?";
/// The texts that a spreadsheet program saves for a formula that failed, and our own error value. "#NV" is
/// the German "#N/A".
pub const SPREADSHEET_ERROR_VALUES: [&str; 9] =
    ["#DIV/0!", "#N/A", "#NV", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", UNKNOWN_FORMAT];
/// A spreadsheet program takes a cell that starts with one of these characters for a formula.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// Matches what must be escaped: a control character below U+0020 (such as a tab), a byte-order mark, or text
/// that looks like an escape.
static NEEDS_ESCAPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\x00-\x1f\u{feff}]|&#x").expect("a valid pattern"));
/// Matches the escapes that [`escape_for_spreadsheet`] writes, and no others.
static ESCAPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"&#x(00[01][0-9A-F]|0026|FEFF);").expect("a valid pattern"));

/// Parses a finite number with a decimal point or a decimal comma, or a percentage: "25%" is 0.25. A comma
/// never separates thousands, so "1,000" is 1.
pub fn parse_number(cell: &str) -> Option<f32> {
    let (digits, divisor) = match cell.strip_suffix('%') {
        Some(digits) => (digits.trim_end(), 100.0),
        None => (cell, 1.0),
    };
    let value = digits.replace(',', ".").parse::<f32>().ok()? / divisor;
    value.is_finite().then_some(value)
}

/// Makes `text` a cell of a tab-separated file that a spreadsheet program will not take for a formula or cut
/// apart. A text that starts with a double quote is quoted as in CSV, or it would lose that quote.
pub fn escape_for_spreadsheet(text: &str) -> String {
    // A match is one character, or "&#x". Of that, only the "&" is escaped, which gives "&#x0026;#x".
    let escape_first_character = |found: &Captures<'_>| {
        let mut characters = found[0].chars();
        let first = characters.next().map_or(0, u32::from);
        format!("&#x{first:04X};{}", characters.as_str())
    };
    let text = NEEDS_ESCAPE.replace_all(text, escape_first_character);

    if looks_like_formula(&text) {
        format!("'{text}")
    } else if text.starts_with('"') {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.into_owned()
    }
}

/// Undoes [`escape_for_spreadsheet`], except for its CSV quoting, which is removed earlier, when a line is
/// cut into cells.
pub fn undo_spreadsheet_escapes(cell: &str) -> Cow<'_, str> {
    let text = cell.strip_prefix('\'').filter(|text| looks_like_formula(text)).unwrap_or(cell);
    ESCAPE.replace_all(text, |found: &Captures<'_>| {
        String::from_iter(u32::from_str_radix(&found[1], 16).ok().and_then(char::from_u32))
    })
}

/// Whether the text starts like a formula. Leading apostrophes are skipped, so that a text such as
/// `'=x` gets one more and keeps its own when it is read back.
fn looks_like_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(FORMULA_STARTS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_may_have_a_decimal_comma_or_a_percent_sign() {
        assert_eq!(["0.25", "0,25", "25 %"].map(parse_number), [Some(0.25); 3]);
        assert_eq!(["inf", "NaN", "", "Haus"].map(parse_number), [None; 4]);
    }

    #[test]
    fn escaped_cells_are_restored() {
        for (text, escaped) in [("-ing", "'-ing"), ("'=x", "''=x"), ("a\rb", "a&#x000D;b"), ("'s", "'s")] {
            assert_eq!(escape_for_spreadsheet(text), escaped);
            assert_eq!(undo_spreadsheet_escapes(escaped), text);
        }
    }
}

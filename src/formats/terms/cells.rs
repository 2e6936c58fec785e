//! Cleans a termbase's cell of what people type that is no part of the term: the source "Schraube(n)" becomes
//! "Schraube", and the target "n/a" is no translation at all.
//!
//! The cleaning also looks at the `opposite` cell, that of the row's other language. What both cells have,
//! such as brackets, probably belongs to the term.

use std::sync::LazyLock;

use regex::Regex;

use crate::formats::sheet::{PairSide, undo_spreadsheet_escapes, without_remarks};
use crate::text::escape::unescape;

/// Matches a remark at the end, as in "Bauer (m.)" and "Schraube(n)". Group 1 is the letter before it. A
/// remark has only small letters, spaces and full stops, since brackets that hold a capital or a digit belong
/// to a name.
static FINAL_REMARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\pL) ?\(\p{Ll}[\p{Ll} .]*\)$").expect("a valid pattern"));
/// Matches what people type where a translation is still missing.
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^([-–—?]+|(?i:n/a)|TBD|TODO|tbd)$").expect("a valid pattern"));

/// Whether a target cell only says that the translation is missing.
pub(super) fn is_placeholder(cell: &str, opposite: &str) -> bool {
    // A placeholder counts only opposite an ordinary word, which has a small letter but no slash or full
    // stop. "n/a" is the right translation of an abbreviation such as the German "k. A.".
    let is_ordinary_word = opposite.contains(char::is_lowercase) && !opposite.contains(['/', '.']);
    is_ordinary_word && PLACEHOLDER.is_match(cell)
}

/// Whether the cell ends in round brackets that may hold a remark, while the opposite cell has no round
/// brackets.
pub(super) fn ends_in_possible_remark(cell: &str, opposite: &str) -> bool {
    cell.ends_with(')') && !opposite.contains('(') && FINAL_REMARK.is_match(cell)
}

/// Returns the cell without its remarks, and without the escapes that protect a text in a spreadsheet, such
/// as an apostrophe before "=". HTML's entities are decoded, unless they are all Moses' escapes.
///
/// A mark of gender or number in either cell, such as "{m}", shows that the row was copied from a dictionary,
/// so all remarks go. Otherwise only a source loses a final remark in round brackets, and only if the
/// opposite cell has no such brackets. A target keeps it, since the user may want it in the translation.
pub(super) fn cleaned(cell: &str, opposite: &str, side: PairSide) -> String {
    let bare = if has_gender_mark(cell) || has_gender_mark(opposite) {
        without_remarks(cell)
    } else if side == PairSide::Source && ends_in_possible_remark(cell, opposite) {
        Some(FINAL_REMARK.replace(cell, "$1").into_owned())
    } else {
        None
    };
    let text = undo_spreadsheet_escapes(bare.as_deref().unwrap_or(cell));

    // `unescape` decodes only Moses' escapes, such as `&apos;`. A cell that has no other entities is taken
    // for tokenised text, and must keep its escapes.
    let has_other_entity = text.contains('&') && html_escape::decode_html_entities(&text) != unescape(&text);
    if has_other_entity { html_escape::decode_html_entities(&text).into_owned() } else { text.into_owned() }
}

fn has_gender_mark(text: &str) -> bool {
    text.contains('{') && ["{m}", "{f}", "{n}", "{pl}"].iter().any(|mark| text.contains(mark))
}

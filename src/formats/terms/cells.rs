//! What people type into a term's cell that is no part of the term.
//!
//! Each function also gets the cell of the `other` language, since what both cells have is meant.

use std::sync::LazyLock;

use regex::Regex;

use super::alternatives::Side;
use crate::formats::sheet::{unguarded, without_remarks};
use crate::text::escape::unescape;

/// "Bauer (m.)" and "Schraube(n)". A capital or a digit in brackets belongs to a name.
static LAST_REMARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\pL) ?\(\p{Ll}[\p{Ll} .]*\)$").expect("a valid pattern"));
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^([-–—?]+|(?i:n/a)|TBD|TODO|tbd)$").expect("a valid pattern"));

/// Whether a cell only says that a translation is missing.
pub(super) fn is_placeholder(cell: &str, other: &str) -> bool {
    // "n/a" is the right translation of an abbreviation such as "k. A.".
    let is_plain_word = other.contains(char::is_lowercase) && !other.contains(['/', '.']);
    is_plain_word && PLACEHOLDER.is_match(cell)
}

/// Whether the cell ends in a bracket that the other lacks, and that may be a remark.
pub(super) fn has_own_bracket(cell: &str, other: &str) -> bool {
    cell.ends_with(')') && !other.contains('(') && LAST_REMARK.is_match(cell)
}

/// The cell without its remarks, and with HTML's entities written out.
///
/// A target keeps its round brackets, since the user may want them in the translation.
pub(super) fn term_in(cell: &str, other: &str, side: Side) -> String {
    let has_gender = |text: &str| {
        text.contains('{') && ["{m}", "{f}", "{n}", "{pl}"].iter().any(|mark| text.contains(mark))
    };
    let bare = if has_gender(cell) || has_gender(other) {
        without_remarks(cell)
    } else {
        (side == Side::Source && has_own_bracket(cell, other))
            .then(|| LAST_REMARK.replace(cell, "$1").into_owned())
    };
    let text = unguarded(bare.as_deref().unwrap_or(cell));
    // Moses' own escapes mark tokenised text, which must stay as it is.
    let has_other_entity = text.contains('&') && html_escape::decode_html_entities(&text) != unescape(&text);
    if has_other_entity { html_escape::decode_html_entities(&text).into_owned() } else { text.into_owned() }
}

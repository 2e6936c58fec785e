//! Splits a cell that lists several terms, such as "knife, blade".
//!
//! A mark may also belong to one term: "Washington, D.C.", "km/h", "input/output". It is taken for
//! a separator only if the cell of the other language lacks it, and the parts look like terms of
//! their own. A comma with a space before it is tokenised text, and a slash is a separator only between spaces.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::{is_capitalised, single_spaced, tokens};

/// These hardly occur inside a term, so they part both languages' cells alike.
static STRONG_SEPARATOR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\n|\||;").expect("a valid pattern"));
/// Moses' escapes end in a semicolon.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"&#?\w+;").expect("a valid pattern"));
/// A longer cell is a sentence.
const MOST_WORDS_IN_A_PART: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Source,
    Target,
}

/// The terms in `cell`. `other` is the cell of the other language.
pub(super) fn split(cell: &str, other: &str, side: Side) -> Vec<String> {
    let whole = || vec![single_spaced(cell)];
    if !cell.contains([';', ',', '/', '|', '\n']) || ESCAPE.is_match(cell) {
        return whole();
    }
    let parts: Vec<&str> =
        STRONG_SEPARATOR.split(cell).map(str::trim).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() || parts.iter().any(|part| tokens(part).count() > MOST_WORDS_IN_A_PART) {
        return whole();
    }
    let terms =
        parts.into_iter().flat_map(|part| by_weak_separator(part, other, side).unwrap_or_else(|| vec![part]));
    terms.map(single_spaced).collect()
}

fn by_weak_separator<'a>(text: &'a str, other: &str, side: Side) -> Option<Vec<&'a str>> {
    let mark = [',', '/'].into_iter().find(|&mark| text.contains(mark) && !other.contains(mark))?;
    let parts: Vec<&str> = text.split(mark).map(str::trim).collect();
    let other_words = other.split([' ', '-']).count();

    let is_term = |part: &&str| {
        let is_word = part.starts_with(char::is_alphabetic) && part.ends_with(char::is_alphanumeric);
        is_word && tokens(part).count() <= other_words + 1
    };
    // The words of "Ministry of Food, Farming" answer to those of the other side only together.
    let shortest = parts.iter().map(|part| tokens(part).count()).min()?;
    // "Schraube, verzinkt" and "screw, galvanised" are one term, with its head first as in an index.
    let is_like_first =
        |part: &&str| is_capitalised(part) == is_capitalised(parts[0]) || !part.contains(char::is_lowercase);
    let is_inverted = !parts.iter().all(is_like_first) || (!is_capitalised(text) && other_words > shortest);
    let is_list = match mark {
        ',' => !text.contains(" ,") && other_words <= shortest + 1 && !(side == Side::Source && is_inverted),
        _ => text.contains(" / "),
    };
    (is_list && parts.iter().all(is_term)).then_some(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_split() {
        for cell in
            ["knife, blade", "knife,blade", "knife; blade", "knife / blade", "knife|blade", "knife\nblade"]
        {
            assert_eq!(split(cell, "Messer", Side::Target), ["knife", "blade"], "{cell:?}");
        }
        assert_eq!(split("hard disk, HDD", "Festplatte", Side::Source), ["hard disk", "HDD"]);
    }

    #[test]
    fn a_mark_inside_one_term_stays() {
        for (cell, other) in [
            ("Washington, D.C.", "Washington"),
            ("Acme, Inc.", "Acme"),
            ("Ministry of Food, Farming", "Ministerium für Ernährung und Landwirtschaft"),
            ("input/output", "Eingabe"),
            ("client/server", "Client-Server"),
            ("km/h", "Stundenkilometer"),
            ("TCP/IP", "TCPIP"),
            ("1,5 l", "anderthalb Liter"),
            ("Smith , John", "Chef"),
            ("dog &apos;s", "Hundes"),
        ] {
            assert_eq!(split(cell, other, Side::Target), [cell]);
        }
    }
}

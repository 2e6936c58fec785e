//! Splits a termbase's cell that lists several terms, such as "knife, blade".
//!
//! A semicolon, a bar or a line break hardly occurs inside a term, and is a strong separator. A comma
//! or a slash is a weak one, since it may belong to the term: "Washington, D.C.", "km/h". A weak
//! separator counts only if the `opposite` cell, that of the other language, lacks it, and the parts
//! look like terms of their own.

use std::sync::LazyLock;

use regex::Regex;

use crate::formats::sheet::PairSide;
use crate::text::{is_capitalised, single_spaced, tokens};

const STRONG_SEPARATORS: [char; 3] = ['\n', '|', ';'];
const WEAK_SEPARATORS: [char; 2] = [',', '/'];
/// If a part between strong separators has more words than this, the cell is running text and is not split.
const MAX_WORDS_PER_PART: usize = 6;

/// Matches an escape such as Moses' `&apos;`, whose semicolon separates nothing.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"&#?\w+;").expect("a valid pattern"));

/// Returns the terms in `cell`, which is on the given `side` of its row, with single spaces between their
/// words. A cell that has an [`ESCAPE`] anywhere is not split.
pub(super) fn split(cell: &str, opposite: &str, side: PairSide) -> Vec<String> {
    let has_separator = cell.contains(STRONG_SEPARATORS) || cell.contains(WEAK_SEPARATORS);
    if !has_separator || ESCAPE.is_match(cell) {
        return vec![single_spaced(cell)];
    }
    let parts: Vec<&str> =
        cell.split(STRONG_SEPARATORS).map(str::trim).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() || parts.iter().any(|part| tokens(part).count() > MAX_WORDS_PER_PART) {
        return vec![single_spaced(cell)];
    }

    let mut terms = Vec::new();
    for part in parts {
        match split_at_weak_separator(part, opposite, side) {
            Some(listed) => terms.extend(listed.into_iter().map(single_spaced)),
            None => terms.push(single_spaced(part)),
        }
    }
    terms
}

/// Splits `text` at its commas or, if it has none or the opposite cell has one too, at its slashes. Returns
/// `None` if it seems to be one term.
fn split_at_weak_separator<'a>(text: &'a str, opposite: &str, side: PairSide) -> Option<Vec<&'a str>> {
    let separator =
        WEAK_SEPARATORS.into_iter().find(|&mark| text.contains(mark) && !opposite.contains(mark))?;
    let parts: Vec<&str> = text.split(separator).map(str::trim).collect();

    // A term is taken to start with a letter, to end with a letter or a digit, and to have at most one word
    // more than its translation. Lengths here count words, and in the opposite cell a hyphen separates words
    // too.
    let opposite_length = opposite.split([' ', '-']).count();
    let looks_like_term = |part: &&str| {
        part.starts_with(char::is_alphabetic)
            && part.ends_with(char::is_alphanumeric)
            && tokens(part).count() <= opposite_length + 1
    };
    if !parts.iter().all(looks_like_term) {
        return None;
    }
    // Slashes separate only if one has spaces around it: "input/output" is one term, and "knife / blade" is
    // two.
    if separator == '/' {
        return text.contains(" / ").then_some(parts);
    }

    // A space before a comma shows tokenised text, in which the comma is a token of the term.
    let is_tokenised = text.contains(" ,");
    // A part that is two or more words shorter than the opposite cell cannot translate it alone, as "Farming"
    // in "Ministry of Food, Farming".
    let shortest_length = parts.iter().map(|part| tokens(part).count()).min()?;
    let has_too_short_part = shortest_length + 1 < opposite_length;
    // "Schraube, verzinkt" and "screw, galvanised" are each one term, with the noun first as in an index. The
    // German one shows it by a later part that is capitalised differently from the first, and is no acronym.
    // The English one shows it by starting without a capital, and by a part with fewer words than the
    // opposite cell, "verzinkte Schraube". Only a source is tested for this.
    let differs_in_case =
        |part: &&str| is_capitalised(part) != is_capitalised(parts[0]) && part.contains(char::is_lowercase);
    let is_inverted_source = side == PairSide::Source
        && (parts.iter().any(differs_in_case)
            || (!is_capitalised(text) && shortest_length < opposite_length));

    let is_one_term = is_tokenised || has_too_short_part || is_inverted_source;
    (!is_one_term).then_some(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_split() {
        for cell in
            ["knife, blade", "knife,blade", "knife; blade", "knife / blade", "knife|blade", "knife\nblade"]
        {
            assert_eq!(split(cell, "Messer", PairSide::Target), ["knife", "blade"], "{cell:?}");
        }
        assert_eq!(split("hard disk, HDD", "Festplatte", PairSide::Source), ["hard disk", "HDD"]);
    }

    #[test]
    fn a_mark_inside_one_term_stays() {
        for (cell, opposite) in [
            // A part ends in a full stop.
            ("Washington, D.C.", "Washington"),
            ("Acme, Inc.", "Acme"),
            // A part is too short.
            ("Ministry of Food, Farming", "Ministerium für Ernährung und Landwirtschaft"),
            // The slash has no spaces around it.
            ("input/output", "Eingabe"),
            ("client/server", "Client-Server"),
            ("km/h", "Stundenkilometer"),
            ("TCP/IP", "TCPIP"),
            // The parts start with a digit, the text is tokenised, and the semicolon ends an escape.
            ("1,5 l", "anderthalb Liter"),
            ("Smith , John", "Chef"),
            ("dog &apos;s", "Hundes"),
        ] {
            assert_eq!(split(cell, opposite, PairSide::Target), [cell]);
        }
    }
}

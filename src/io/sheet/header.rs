//! Telling a header from the rows below it, and what its columns hold.

use super::{Row, number};
use crate::text::{fold, tokens};

/// A title and a header come within this many rows.
const PREAMBLE_ROWS: usize = 6;

const SOURCE: &str = "source src word words term token headword lemma from quelle wort origen palabra mot";
const TARGET: &str =
    "target tgt trg translation translations to ziel übersetzung destino traducción cible traduction";
const OTHER: &str = "probability prob score weight confidence inverse signal count class note comment";
/// Each language's code and names. "Deutsch German" is a pair, and "Deutsch Englisch" a header.
const LANGUAGES: &str = "ar arabic, ca catalan, cs czech, da danish, de german deutsch allemand alemán, el greek, \
    en english englisch anglais inglés, es spanish spanisch espagnol español, fi finnish, \
    fr french französisch français francés, hebrew, hi hindi, hu hungarian, indonesian, \
    it italian italienisch italien italiano, ja japanese, ko korean, nl dutch nederlands, norwegian, pl polish, \
    pt portuguese português, ro romanian, ru russian, sv swedish, tamil, tr turkish, uk ukrainian, zh chinese";

/// A header's cells, in lower case.
pub struct Header(Vec<String>);

impl Header {
    /// Takes the header and all above it off the `rows`.
    pub(super) fn take(rows: &mut Vec<Row>) -> Option<Self> {
        let mut candidates = rows.iter().take(PREAMBLE_ROWS).map(Self::of).enumerate();
        let (at, header) = candidates.find(|(at, header)| header.heads(&rows[*at], &rows[..*at]))?;
        rows.drain(..=at);
        Some(header)
    }

    pub fn headings(&self) -> &[String] {
        &self.0
    }

    /// The first column whose heading is one of the space-separated `names`.
    pub fn column(&self, names: &str) -> Option<usize> {
        self.0.iter().position(|heading| is_among(heading, names))
    }

    /// Whether a `row` that was not taken for a header may still head a list's only column.
    pub(super) fn is_possible(row: &Row) -> bool {
        matches!(Self::of(row).headings(), [only] if is_among(only, SOURCE) || language(only).is_some())
    }

    /// "Source language" holds the words only if no other column does.
    pub(super) fn source(&self) -> Option<usize> {
        self.column(SOURCE).or_else(|| self.column("source_language")).or_else(|| Some(self.languages()?.0))
    }

    pub(super) fn pair(&self) -> Option<(usize, usize)> {
        let target = self.column(TARGET).or_else(|| self.column("target_language"));
        self.source().zip(target).or_else(|| self.languages())
    }

    fn of(row: &Row) -> Self {
        Self(row.cells.iter().map(|cell| heading(cell)).collect())
    }

    fn heads(&self, row: &Row, above: &[Row]) -> bool {
        let is_heading = |heading: &String| {
            [SOURCE, TARGET, OTHER].iter().any(|names| is_among(heading, names))
                || language(heading).is_some()
        };
        let is_title = row.is_spaced && !self.0.iter().all(is_heading);
        let is_scored_pair = row.cells.get(2).and_then(|cell| number(cell)).is_some_and(|value| value <= 1.0);
        // Below other pairs, "es it" or "mot note" is one more.
        let is_like = |other: &Row| (other.cells.len(), other.is_spaced) == (row.cells.len(), row.is_spaced);
        let is_one_more =
            above.iter().any(is_like) && self.column("source").and(self.column("target")).is_none();
        let names_columns =
            self.source().is_some() && (self.pair().is_some() || self.column(OTHER).is_some());
        names_columns && !is_title && !is_scored_pair && !is_one_more
    }

    /// The first two columns, after any that numbers the rows, if they are named after different languages.
    fn languages(&self) -> Option<(usize, usize)> {
        let differ =
            |pair: &[String]| language(&pair[0]).zip(language(&pair[1])).is_some_and(|(a, b)| a != b);
        let first = usize::from(
            self.0.first().is_some_and(|first| is_among(first, "id no nr #") || first.is_empty()),
        );
        self.0.get(first..first + 2).is_some_and(differ).then_some((first, first + 1))
    }
}

/// "Source word" and "source_text" are both "source".
fn heading(cell: &str) -> String {
    let folded = fold(cell);
    let words: Vec<&str> =
        folded.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    match words[..] {
        [word] | [word, "word" | "words" | "term" | "text" | "phrase"] => word.to_owned(),
        [word @ ("source" | "target"), "language"] => format!("{word}_language"),
        [word, "language"] => word.to_owned(),
        _ => folded.into_owned(),
    }
}

fn language(heading: &str) -> Option<usize> {
    LANGUAGES.split(',').position(|names| is_among(heading, names))
}

fn is_among(word: &str, names: &str) -> bool {
    tokens(names).any(|name| name == word)
}

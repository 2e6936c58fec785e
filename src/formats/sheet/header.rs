//! Telling a header from the rows below it, and what its columns hold.

use super::{Row, number};
use crate::support::language::{Expected, Language};
use crate::support::text::{fold, tokens};

/// A title and a header come within this many rows.
const PREAMBLE_ROWS: usize = 6;

/// Looking a language up takes a while, and a longer row is a list of words.
const MOST_HEADINGS: usize = 256;
const SOURCE: &str = "source src word words term token headword lemma from quelle wort origen palabra mot";
const TARGET: &str = "target tgt trg translation translations correction to ziel übersetzung destino traducción cible traduction";
const OTHER: &str = "probability prob score weight confidence inverse signal count class note comment status";
/// What may stand beside a language in the heading of its words.
const FILLERS: &str = "source src target tgt trg word words term terms text phrase language translation";
/// After a language, these head a column about its words.
const ATTRIBUTES: &str = "def definition info example note notes comment status usage pos gender context";
/// Other bare codes, such as "is", "to" and "no", are more often words.
const FAMILIAR_CODES: &str = "ar ca cs da de el en es fi fr hi hu it ja ko nl pl pt ro ru sv tr uk zh \
    ara ces deu ger eng fra fre ita jpn nld rus spa zho";

pub struct Header {
    /// In lower case.
    headings: Vec<String>,
    /// The columns that are named after a language.
    pub languages: Vec<(usize, Language)>,
}

impl Header {
    /// Takes the header and all above it off the `rows`.
    pub(super) fn take(rows: &mut Vec<Row>, expected: &Expected) -> Option<Self> {
        let mut candidates = rows.iter().take(PREAMBLE_ROWS).map(|row| Self::of(row, expected)).enumerate();
        let (at, header) = candidates.find(|(at, header)| header.heads(rows, *at, expected))?;
        rows.drain(..=at);
        Some(header)
    }

    pub fn headings(&self) -> &[String] {
        &self.headings
    }

    /// The first column whose heading is one of the space-separated `names`.
    pub fn column(&self, names: &str) -> Option<usize> {
        self.headings.iter().position(|heading| is_among(heading, names))
    }

    /// Whether a `row` that was not taken for a header may still head a list's only column.
    pub(super) fn is_possible(row: &Row) -> bool {
        let header = Self::of(row, &Expected::default());
        matches!(header.headings(), [only] if is_among(only, SOURCE) || !header.languages.is_empty())
    }

    /// "Source language" holds the words only if no other column does.
    pub(super) fn source(&self) -> Option<usize> {
        self.column(SOURCE)
            .or_else(|| self.column("source_language"))
            .or_else(|| Some(self.two_languages()?.0))
    }

    pub(super) fn pair(&self) -> Option<(usize, usize)> {
        let target = self.column(TARGET).or_else(|| self.column("target_language"));
        self.source().zip(target).or_else(|| self.two_languages())
    }

    /// The first columns that are named after different languages.
    pub(super) fn two_languages(&self) -> Option<(usize, usize)> {
        let (first, language) = self.languages.first()?;
        self.languages.iter().find(|(_, other)| other != language).map(|(second, _)| (*first, *second))
    }

    fn of(row: &Row, expected: &Expected) -> Self {
        let language = |(at, cell): (usize, &String)| {
            let is_bare_code = cell.len() <= 3 && !is_among(&fold(cell), FAMILIAR_CODES);
            language_of(cell)
                .filter(|language| !is_bare_code || expected.has(language))
                .map(|language| (at, language))
        };
        Self {
            headings: row.cells.iter().map(|cell| heading(cell)).collect(),
            languages: row.cells.iter().take(MOST_HEADINGS).enumerate().filter_map(language).collect(),
        }
    }

    fn heads(&self, rows: &[Row], at: usize, expected: &Expected) -> bool {
        let row = &rows[at];
        let is_heading = |(column, heading): (usize, &String)| {
            [SOURCE, TARGET, OTHER].iter().any(|names| is_among(heading, names))
                || self.languages.iter().any(|(named, _)| *named == column)
        };
        let is_title = row.is_spaced && !self.headings.iter().enumerate().all(is_heading);
        let is_scored_pair = row.cells.get(2).and_then(|cell| number(cell)).is_some_and(|value| value <= 1.0);
        let names_columns =
            self.source().is_some() && (self.pair().is_some() || self.column(OTHER).is_some());
        let wanted = self.languages.iter().filter(|(_, language)| expected.has(language)).count();
        let is_certain = self.column("source").and(self.column("target")).is_some() || wanted > 1;
        // Below other pairs, "es it" or "mot note" is one more.
        let is_pair = |above: &Row| {
            let is_like =
                |other: &Row| (other.cells.len(), other.is_spaced) == (above.cells.len(), above.is_spaced);
            let is_scored = above.cells.get(2).is_some_and(|cell| number(cell).is_some());
            !above.is_comment()
                && above.cells.len() > 1
                && (is_scored || rows[at..].iter().take(PREAMBLE_ROWS).any(is_like))
        };
        // So is "es it" at the top of a file for other languages.
        let is_two_words = matches!(&row.cells[..], [a, b] if a.len().max(b.len()) <= 3 && self.two_languages().is_some())
            && wanted == 0
            && expected.likeliest().sides().iter().any(Option::is_some);
        // In "Haus,maison,de,fr", each row names its own languages.
        let names_language =
            |below: &Row, column: usize| below.cell(Some(column)).and_then(Language::named).is_some();
        let is_repeated = self.pair() == self.two_languages()
            && row.cells.len() > self.languages.len()
            && rows
                .get(at + 1)
                .into_iter()
                .chain(rows[..at].last())
                .any(|below| self.languages.iter().all(|&(column, _)| names_language(below, column)));
        let is_other_row = is_title || is_scored_pair || (is_repeated && self.languages.len() == 2);
        names_columns && !is_other_row && (is_certain || !(is_two_words || rows[..at].iter().any(is_pair)))
    }
}

fn words(folded: &str) -> Vec<&str> {
    folded.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).collect()
}

/// "Source word", "source_text" and "Source (de)" are all "source".
fn heading(cell: &str) -> String {
    let folded = fold(cell);
    match words(&folded)[..] {
        [word] | [word, "word" | "words" | "term" | "text" | "phrase"] => word.to_owned(),
        [word @ ("source" | "target"), "language" | "lang" | "locale"] => format!("{word}_language"),
        [word @ ("source" | "target"), ..] if language_of(cell).is_some() => word.to_owned(),
        _ => folded.into_owned(),
    }
}

/// Of "en-US", "English (UK)", "English term" or "target_en".
fn language_of(cell: &str) -> Option<Language> {
    let folded = fold(cell.trim_start_matches("# "));
    let words = words(&folded);

    let own: Vec<&str> = words.iter().copied().filter(|word| !is_among(word, FILLERS)).collect();
    match own[..] {
        _ if words.iter().any(|word| is_among(word, ATTRIBUTES)) => None,
        [name] | [name, _] if words.len() > own.len() => Language::named(name),
        _ => Language::named(&folded),
    }
}

fn is_among(word: &str, names: &str) -> bool {
    tokens(names).any(|name| name == word)
}

//! Tells a header from the rows below it, and finds the columns of the source and the target.
//!
//! A header that does not settle those two is an error: guessing would force a description or an
//! id into the translation.

use std::path::Path;

use super::headings::{Heading, OTHER, SOURCE, TARGET, is_among};
use super::{Flags, Row, languages, number};
use crate::error::{Error, Result, quoted};
use crate::language::{Expected, Language};
use crate::progress::Progress;
use crate::text::fold;

/// A title and a header come within this many rows.
pub(super) const PREAMBLE_ROWS: usize = 6;
/// Looking a language up takes a while, and a longer row is a list of words.
const MOST_HEADINGS: usize = 1024;
/// Other bare codes, such as "is", "to" and "no", are more often words.
const FAMILIAR_CODES: &str = "ar ca cs da de el en es fi fr hi hu it ja ko nl pl pt ro ru sv tr uk zh \
    ara ces deu ger eng fra fre ita jpn nld rus spa zho";

pub struct Header {
    /// As the sheet has it.
    pub row: Row,
    headings: Vec<Heading>,
    /// The columns that hold the words of a language.
    pub languages: Vec<(usize, Language)>,
}

impl Header {
    /// Takes the header and all above it off the `rows`.
    pub(super) fn take(rows: &mut Vec<Row>, expected: &Expected) -> Option<Self> {
        let mut candidates = rows.iter().take(PREAMBLE_ROWS).map(|row| Self::of(row, expected)).enumerate();
        let (at, header) = candidates.find(|(at, header)| header.heads(rows, *at, expected))?;
        rows.drain(..=at);
        let Some(joined) = rows.first().and_then(|below| header.joined_with(below)) else {
            return Some(header);
        };
        rows.remove(0);
        Some(Self::of(&joined, expected))
    }

    /// A header may have two rows: each language in a merged cell, above "Term" and "Status".
    fn joined_with(&self, below: &Row) -> Option<Row> {
        let is_heading = |cell: &String| {
            let heading = Heading::of(cell);
            cell.is_empty() || heading.is_attribute || heading.is(SOURCE) || heading.is(TARGET)
        };
        let has_merged_cell = self.languages.iter().any(|(column, _)| {
            self.row.cell(Some(column + 1)).is_none() && below.cell(Some(column + 1)).is_some()
        });
        if !has_merged_cell || !below.cells.iter().all(is_heading) {
            return None;
        }
        let mut above = "";
        let joined = |(column, cell): (usize, &String)| {
            above = self.row.cell(Some(column)).unwrap_or(above);
            format!("{above} {cell}")
        };
        Some(Row { cells: below.cells.iter().enumerate().map(joined).collect(), ..self.row.clone() })
    }

    pub(super) fn of(row: &Row, expected: &Expected) -> Self {
        let headings: Vec<Heading> =
            row.cells.iter().take(MOST_HEADINGS).map(|cell| Heading::of(cell)).collect();
        let language = |(at, (heading, cell)): (usize, (&Heading, &String))| {
            let language = heading.language.clone().filter(|_| !heading.is_attribute)?;
            let is_bare_code = cell.len() <= 3 && !is_among(&fold(cell), FAMILIAR_CODES);
            (!is_bare_code || expected.has(&language)).then_some((at, language))
        };
        let languages = headings.iter().zip(&row.cells).enumerate().filter_map(language).collect();
        Self { row: row.clone(), headings, languages }
    }

    pub fn width(&self) -> usize {
        self.row.cells.len()
    }

    /// The first column whose heading is one of the space-separated `names`.
    pub fn column(&self, names: &str) -> Option<usize> {
        self.headings.iter().position(|heading| heading.is(names))
    }

    /// The language whose words a column holds.
    pub fn language_of(&self, column: usize) -> Option<&Language> {
        self.languages.iter().find(|(own, _)| *own == column).map(|(_, language)| language)
    }

    /// The column of the words in a list. "Source language" is that only if no other is.
    pub fn source(&self) -> Option<usize> {
        self.column("source")
            .or_else(|| self.column(SOURCE))
            .or_else(|| self.column("source_language"))
            .or_else(|| Some(self.two_languages()?.0))
    }

    pub(super) fn pair(&self) -> Option<(usize, usize)> {
        let target =
            self.column("target").or_else(|| self.column(TARGET)).or_else(|| self.column("target_language"));
        self.source().zip(target).or_else(|| self.two_languages())
    }

    /// The columns of the source and of the target for the `expected` languages.
    pub(super) fn choose_pair(
        &self,
        path: &Path,
        expected: &Expected,
        progress: &dyn Progress,
    ) -> Result<(usize, usize)> {
        if let Some(pair) = self.term_and_language(expected) {
            return Ok(pair);
        }
        if self.two_languages().is_some() {
            return languages::columns(path, &self.languages, expected, progress);
        }
        self.pair().ok_or_else(|| self.unsettled(path))
    }

    /// Lokalise, Phrase and Transifex name no language for their column `term`. It is the source
    /// if the target language has a column and the source language has none.
    fn term_and_language(&self, expected: &Expected) -> Option<(usize, usize)> {
        let term = self.column("source").or_else(|| self.column(SOURCE))?;
        if self.language_of(term).is_some() {
            return None;
        }
        let likeliest = expected.likeliest();
        let column_of = |language: Option<&Language>| {
            let language = language?;
            self.languages.iter().find(|(_, own)| own.is_like(language)).map(|(column, _)| *column)
        };
        if column_of(likeliest.source_lang.as_ref()).is_some() {
            return None;
        }
        let is_open =
            expected.stated.target_lang.is_none() && self.two_languages().is_none() && self.pair().is_none();
        let only = self.languages.first().map(|(column, _)| *column).filter(|_| is_open);
        let target = column_of(likeliest.target_lang.as_ref()).or(only)?;
        let language = self.language_of(target)?;
        Some((term, languages::in_region(&self.languages, language, expected.stated.target_lang.as_ref())))
    }

    pub fn unsettled(&self, path: &Path) -> Error {
        let columns: Vec<String> = self
            .row
            .cells
            .iter()
            .zip(1..)
            .map(|(cell, number)| format!("{number} {}", quoted(cell)))
            .collect();
        let problem = format!(
            "the header does not say which columns are the source and the target; they are {}",
            columns.join(", ")
        );
        let help = "head the two `source` and `target`, or by their languages; for --terms, \
            --source-column and --target-column can also name them, by heading or by number";
        Error::at_line(path, self.row.line, problem, help)
    }

    /// The columns that describe the term in `column`, each with its name. `terms` are the columns
    /// of the pair.
    ///
    /// A heading that names a language or a side belongs to that. A heading that is repeated belongs
    /// to the term before it. Any other describes the whole row.
    pub(super) fn fields_of(&self, column: usize, terms: [usize; 2]) -> Vec<(usize, String)> {
        let holds_terms = |at: usize| terms.contains(&at) || self.language_of(at).is_some();
        let side = if column == terms[0] { "source" } else { "target" };
        let field = |(at, heading): (usize, &Heading)| {
            let named_side = heading.words.iter().find(|word| ["source", "target"].contains(&word.as_str()));
            let is_repeated = self.headings.iter().filter(|other| other.name == heading.name).count() > 1;
            let follows = (0..at).rfind(|&before| holds_terms(before)) == Some(column);
            let is_own = match (&heading.language, named_side) {
                (Some(language), _) => {
                    self.language_of(column) == Some(language) && (follows || !is_repeated)
                }
                (None, Some(named_side)) => named_side == side,
                (None, None) => follows || !is_repeated,
            };
            let name =
                heading.words.iter().filter(|word| Some(*word) != named_side).map(String::as_str).collect();
            (is_own && !holds_terms(at)).then_some((at, name))
        };
        self.headings.iter().enumerate().filter_map(field).collect()
    }

    /// Whether a `row` that was not taken for a header may still head a list's only column.
    pub(super) fn is_possible(row: &Row) -> bool {
        let header = Self::of(row, &Expected::default());
        matches!(&header.headings[..], [only] if only.is(SOURCE) || !header.languages.is_empty())
    }

    /// Whether all cells of a `row` but the first head remarks, as in "Brand, Comment".
    pub fn is_of_remarks(row: &Row) -> bool {
        !row.is_spaced
            && row.cells.len() > 1
            && row.cells[1..].iter().all(|cell| Heading::of(cell).is_attribute)
    }

    /// Whether a first row has so much of a header that it cannot be taken for a term. Two cells of
    /// one kind, such as "Wort" and "word", are a term.
    pub(super) fn is_likely(&self) -> bool {
        let kind = |(at, heading): (usize, &Heading)| match self.language_of(at) {
            Some(language) => Some(language.code()),
            None if heading.is(SOURCE) => Some("source"),
            None if heading.is(TARGET) => Some("target"),
            None if at == 0 && heading.head_word().is_some() => Some("source"),
            // Beside a term, a status or a remark is likelier than a heading for one.
            None if at > 1
                && (heading.words.len() > 2
                    || Flags::of([("", &*self.row.cells[at])]) != Flags::default()) =>
            {
                None
            }
            None => (heading.is_attribute || heading.is(OTHER)).then_some("attribute"),
        };
        let kinds: Vec<Option<&str>> = self.headings.iter().enumerate().map(kind).collect();
        let known: Vec<&str> = kinds.iter().copied().flatten().collect();
        let has_two_kinds = known.iter().any(|kind| *kind != known[0]);
        let is_wide = kinds.len() > 2;
        let has_own_heading = |at: usize| kinds[at].is_some() && (at > 1 || kinds[0] != kinds[1]);
        // "Zielsprache" beside "Ausgangssprache".
        let repeats_head_word = matches!(&self.headings[..], [one, other, ..]
            if one.head_word().is_some() && one.head_word() == other.head_word() && one.name != other.name);
        !self.row.is_spaced
            && (has_two_kinds || repeats_head_word || (is_wide && (0..kinds.len()).any(has_own_heading)))
    }

    /// The first columns that are named after different languages.
    fn two_languages(&self) -> Option<(usize, usize)> {
        let (first, language) = self.languages.first()?;
        self.languages.iter().find(|(_, other)| other != language).map(|(second, _)| (*first, *second))
    }

    /// Whether this is the header of `rows`, among which it has the place `at`.
    fn heads(&self, rows: &[Row], at: usize, expected: &Expected) -> bool {
        let has_other_column =
            self.pair().is_some() || self.column(OTHER).is_some() || !self.languages.is_empty();
        if self.source().is_none() || !has_other_column || self.is_other_row(rows, at) {
            return false;
        }
        let wanted = self.languages.iter().filter(|(_, language)| expected.has(language)).count();
        let is_certain = self.column("source").and(self.column("target")).is_some() || wanted > 1;
        // "es it" is a pair of words at the top of a file for other languages.
        let is_two_words = matches!(&self.row.cells[..], [a, b] if a.len().max(b.len()) <= 3 && self.two_languages().is_some())
            && wanted == 0
            && expected.likeliest().sides().iter().any(Option::is_some);
        // Below other pairs, "es it" or "mot note" is one more.
        let is_pair = |above: &Row| {
            let is_like =
                |other: &Row| (other.cells.len(), other.is_spaced) == (above.cells.len(), above.is_spaced);
            let has_like_below = rows[at..].iter().take(PREAMBLE_ROWS).any(is_like);
            !above.is_comment()
                && above.cells.len() > 1
                && (above.cells.get(2).is_some_and(|cell| number(cell).is_some()) || has_like_below)
        };
        is_certain || !(is_two_words || rows[..at].iter().any(is_pair))
    }

    /// A title, a pair with its score, or a row that names its own languages as "Haus,maison,de,fr" does.
    fn is_other_row(&self, rows: &[Row], at: usize) -> bool {
        let is_heading = |(column, heading): (usize, &Heading)| {
            [SOURCE, TARGET, OTHER].iter().any(|names| heading.is(names))
                || self.language_of(column).is_some()
        };
        let is_title = self.row.is_spaced && !self.headings.iter().enumerate().all(is_heading);
        let is_scored_pair =
            self.row.cells.get(2).and_then(|cell| number(cell)).is_some_and(|value| value <= 1.0);

        let names_languages = |other: &Row| {
            self.languages
                .iter()
                .all(|&(column, _)| other.cell(Some(column)).and_then(Language::named).is_some())
        };
        let mut neighbours = rows.get(at + 1).into_iter().chain(rows[..at].last());
        let names_own_languages = self.languages.len() == 2
            && self.width() > 2
            && self.pair() == self.two_languages()
            && neighbours.any(names_languages);
        is_title || is_scored_pair || names_own_languages
    }
}

//! Decides which row of a sheet, if any, is its header.
//!
//! That is hard in a bilingual list, because headings are words too: "Wort, word" and "es, it" may well be
//! translation pairs. [`take_header`] therefore looks at a row's neighbours and at the `expected` languages,
//! which are the system's. If it finds no header, some readers still ask whether the first row might be one,
//! with the looser tests at the end of this file.
//!
//! Two overlapping kinds of heading stand above neither sources nor targets. An *attribute* describes terms,
//! and its heading contains a word such as "definition" or "status". An *extra column* belongs to a lexicon
//! or a word list, and its whole heading is one of `EXTRA_COLUMN_NAMES`, such as "score" or "note".

use super::cell::parse_number;
use super::flags::TermFlags;
use super::header::{Header, MAX_CODE_BYTES};
use super::headings::{EXTRA_COLUMN_NAMES, Heading, SOURCE_NAMES, TARGET_NAMES};
use super::row::Row;
use crate::language::{ExpectedLanguages, Language};

/// A header, and any title above it, must lie within this many rows from the top.
pub(super) const HEADER_SEARCH_ROWS: usize = 6;
/// The column in which a scored pair, such as "Haus house 0.9", has its score.
const SCORE_COLUMN: usize = 2;
/// After the first two columns, a cell of more words than this is likelier a comment than a heading.
const MAX_WORDS_PER_ATTRIBUTE_HEADING: usize = 2;

/// Finds the header, which may have two rows, and removes it and all rows above it from `rows`. Without a
/// header, `rows` stays as it is.
pub(super) fn take_header(rows: &mut Vec<Row>, expected: &ExpectedLanguages) -> Option<Header> {
    let top_rows = rows.iter().take(HEADER_SEARCH_ROWS);
    let mut candidates = top_rows.map(|row| Header::parse(row, expected)).enumerate();
    let (index, header) = candidates.find(|(index, header)| is_header(header, rows, *index, expected))?;
    rows.drain(..=index);

    let Some(joined) = rows.first().and_then(|below| join_two_row_header(&header, below)) else {
        return Some(header);
    };
    rows.remove(0);
    Some(Header::parse(&joined, expected))
}

/// Whether `candidate`, which was parsed from `rows[index]`, is the header of the rows below it.
fn is_header(candidate: &Header, rows: &[Row], index: usize, expected: &ExpectedLanguages) -> bool {
    // A header names a source column, and also a target column, a language, or an extra column.
    // `pair_columns` gives the source and target columns by headings such as "term" and "translation".
    // Failing that, it gives `first_two_languages`: the first two columns that are named after different
    // languages.
    let has_second_column = candidate.pair_columns().is_some()
        || candidate.column(EXTRA_COLUMN_NAMES).is_some()
        || !candidate.language_columns.is_empty();
    // A number of at most 1 in the third cell is a pair's probability, or its logarithm, so that row is no
    // header.
    if candidate.source_column().is_none()
        || !has_second_column
        || is_title(candidate)
        || score_in(&candidate.row).is_some_and(|score| score <= 1.0)
        || is_pair_with_language_labels(candidate, rows, index)
    {
        return false;
    }

    // The very headings "source" and "target", or two columns in expected languages, leave no doubt.
    let expected_columns =
        candidate.language_columns.iter().filter(|named| expected.has(&named.language)).count();
    let names_both_roles = candidate.column("source").is_some() && candidate.column("target").is_some();
    if names_both_roles || expected_columns > 1 {
        return true;
    }

    // A row of just two language codes, such as "es it", is a pair of words if the system's source or target
    // language is known, and neither code names an expected language.
    let is_two_codes = candidate.width() == 2
        && candidate.row.cells.iter().all(|cell| cell.len() <= MAX_CODE_BYTES)
        && candidate.first_two_languages().is_some();
    let expects_any_language = expected.likeliest().sides().iter().any(Option::is_some);
    if is_two_codes && expected_columns == 0 && expects_any_language {
        return false;
    }

    // Below other pairs, "es it" or "mot note" is one more pair.
    !rows[..index].iter().any(|above| looks_like_pair(above, &rows[index..]))
}

fn score_in(row: &Row) -> Option<f32> {
    parse_number(row.cells.get(SCORE_COLUMN)?)
}

/// Whether `row` is a pair and no title. It must have several cells, and not start with "# " as a comment
/// does. It must also have a score, or have as many cells as one of the first rows `below` and, like that
/// row, be split at spaces or not.
fn looks_like_pair(row: &Row, below: &[Row]) -> bool {
    let has_same_shape = |other: &Row| {
        other.cells.len() == row.cells.len() && other.is_split_at_spaces == row.is_split_at_spaces
    };
    !row.is_comment()
        && row.cells.len() > 1
        && (score_in(row).is_some() || below.iter().take(HEADER_SEARCH_ROWS).any(has_same_shape))
}

/// Whether the row is a title such as "Words to learn": it has no separator but spaces, and some word is not
/// a known heading.
fn is_title(candidate: &Header) -> bool {
    let is_known_heading = |(column, heading): (usize, &Heading)| {
        [SOURCE_NAMES, TARGET_NAMES, EXTRA_COLUMN_NAMES].iter().any(|names| heading.is_one_of(names))
            || candidate.language_of(column).is_some()
    };
    candidate.row.is_split_at_spaces && !candidate.headings.iter().enumerate().all(is_known_heading)
}

/// Whether the row is a pair that names its own languages, as "Haus,maison,de,fr" does. Such a row has two
/// cells that name languages and at least one more. Read as a header, it would have those two as its source
/// and target columns. What gives it away is that an adjacent row has languages in the same columns.
fn is_pair_with_language_labels(candidate: &Header, rows: &[Row], index: usize) -> bool {
    let has_labels = |row: &Row| {
        candidate
            .language_columns
            .iter()
            .all(|named| row.cell(named.column).and_then(Language::named).is_some())
    };
    let mut adjacent_rows = rows.get(index + 1).into_iter().chain(rows[..index].last());
    candidate.language_columns.len() == 2
        && candidate.width() > 2
        && candidate.pair_columns() == candidate.first_two_languages()
        && adjacent_rows.any(has_labels)
}

/// Joins a header of two rows into one row, or returns `None` if `below` is no part of the header.
///
/// Such a header has a language in a merged cell, which is read as that cell followed by empty ones, and
/// `below` has only known headings or empty cells. "German," above "Term,Status" becomes "German Term,German
/// Status".
fn join_two_row_header(header: &Header, below: &Row) -> Option<Row> {
    // `cell` gives `None` for an empty cell.
    let has_merged_cell = header
        .language_columns
        .iter()
        .any(|named| header.row.cell(named.column + 1).is_none() && below.cell(named.column + 1).is_some());
    let is_heading = |cell: &String| {
        let heading = Heading::parse(cell);
        cell.is_empty()
            || heading.is_attribute
            || heading.is_one_of(SOURCE_NAMES)
            || heading.is_one_of(TARGET_NAMES)
    };
    if !has_merged_cell || !below.cells.iter().all(is_heading) {
        return None;
    }

    let mut cells = Vec::new();
    let mut above = "";
    for (column, cell) in below.cells.iter().enumerate() {
        above = header.row.cell(column).unwrap_or(above);
        cells.push(format!("{above} {cell}"));
    }
    Some(Row { cells, ..header.row.clone() })
}

/// Whether `row` is a single cell, such as "Word" or "German", that may head a list of words.
pub(super) fn may_head_word_list(row: &Row) -> bool {
    let header = Header::parse(row, &ExpectedLanguages::default());
    matches!(&header.headings[..], [only] if only.is_one_of(SOURCE_NAMES) || !header.language_columns.is_empty())
}

/// Whether `row` looks like a header because all its cells but the first are headings such as "Comment",
/// "Note" or "Status". The first may be anything, as in "Brand, Comment".
pub fn looks_like_header_with_comment_columns(row: &Row) -> bool {
    !row.is_split_at_spaces
        && row.cells.len() > 1
        && row.cells[1..].iter().all(|cell| Heading::parse(cell).is_attribute)
}

/// What a recognised heading says that its column holds.
#[derive(Clone, Copy, PartialEq)]
enum ColumnKind<'a> {
    /// Words of the language with this code.
    Language(&'a str),
    Source,
    Target,
    /// An attribute or an extra column.
    Attribute,
}

/// Whether a termbase's first row looks so much like a header that it must not be used as a term. Two
/// headings of the same [`ColumnKind`], such as "Wort" and "word", are mostly no sign of one: they may be a
/// term and its translation.
pub(super) fn resembles_header(candidate: &Header) -> bool {
    if candidate.row.is_split_at_spaces {
        return false;
    }
    let kinds: Vec<_> = (0..candidate.headings.len()).map(|column| column_kind(candidate, column)).collect();

    let recognised: Vec<_> = kinds.iter().flatten().collect();
    let has_two_kinds = recognised.iter().any(|kind| *kind != recognised[0]);
    // In a row of three or more cells, one recognised heading is enough, unless the only ones are the first
    // two cells and these are of one kind.
    let is_wide_with_heading = matches!(&kinds[..], [first, second, further @ ..]
        if !further.is_empty() && (first != second || further.iter().any(Option::is_some)));
    // Two different words that end in the same noun for "term" or "language" are headings, such as
    // "Zielsprache" (target language) beside "Ausgangssprache" (source language).
    let repeats_compound_head = matches!(&candidate.headings[..], [first, second, ..]
        if first.compound_head().is_some()
            && first.compound_head() == second.compound_head()
            && first.name != second.name);
    has_two_kinds || is_wide_with_heading || repeats_compound_head
}

/// Returns what the cell in `column` announces, or `None` if it is not recognised as a heading.
fn column_kind(candidate: &Header, column: usize) -> Option<ColumnKind<'_>> {
    let heading = &candidate.headings[column];
    if let Some(language) = candidate.language_of(column) {
        return Some(ColumnKind::Language(language.code()));
    }
    if heading.is_one_of(SOURCE_NAMES) {
        return Some(ColumnKind::Source);
    }
    if heading.is_one_of(TARGET_NAMES) {
        return Some(ColumnKind::Target);
    }
    // A first cell such as "Fachbegriff" (technical term) ends in a noun for "term" or "language".
    if column == 0 && heading.compound_head().is_some() {
        return Some(ColumnKind::Source);
    }

    // After the first two columns, a flag such as "forbidden" or a long cell such as "see the note" is
    // likelier a value than a heading.
    let is_value = column > 1
        && (heading.words.len() > MAX_WORDS_PER_ATTRIBUTE_HEADING
            || TermFlags::is_flag_name(&candidate.row.cells[column]));
    (!is_value && (heading.is_attribute || heading.is_one_of(EXTRA_COLUMN_NAMES)))
        .then_some(ColumnKind::Attribute)
}

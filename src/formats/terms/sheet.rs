//! Terms in columns: a pair on each row, a concept on each row, or a term on each row.

use indexmap::IndexMap;

use super::{Concept, Pair, Term, paired};
use crate::formats::sheet::{Pairs, Row, Sheet, Status, unguarded};
use crate::support::error::Result;
use crate::support::language::{Expected, Language};
use crate::support::progress::Progress;

/// IATE's headings for a concept, a language and a term.
const TERM_A_ROW: [&str; 3] = ["E_ID", "L_CODE", "T_TERM"];

pub(super) fn read(sheet: Sheet, expected: &Expected, progress: &dyn Progress) -> Result<Vec<Pair>> {
    if let Some(concepts) = by_ids(&sheet.rows) {
        return paired(&sheet.path, &concepts, expected, progress);
    }
    let mut pairs = sheet.pairs(expected, progress)?;
    if let Some(concepts) = with_synonyms(&pairs) {
        return paired(&pairs.path, &concepts, expected, progress);
    }
    // A term may have brackets, so only a row with a dictionary's gender marks has remarks.
    let has_gender = |cell: &str| ["{m}", "{f}", "{n}", "{pl}"].iter().any(|mark| cell.contains(mark));
    let (source, target) = (pairs.source, pairs.target);
    let is_whole = |row: &Row| {
        !row.is_spaced
            && [source, target].iter().all(|&column| {
                row.cell(Some(column))
                    .is_some_and(|cell| !cell.contains('\n') && !has_gender(cell) && !cell.starts_with('#'))
            })
    };
    pairs.tidy(is_whole, progress);
    let pair = |row: &Row| {
        let [source, target] = pairs.sides(row).map(|cell| unguarded(cell).into_owned());
        (source, target, pairs.status(row))
    };
    Ok(pairs.rows.iter().map(pair).collect())
}

fn by_ids(rows: &[Row]) -> Option<Vec<Concept>> {
    let (header, rows) = rows.split_first()?;
    let [id, language, text] =
        TERM_A_ROW.map(|name| header.cells.iter().position(|heading| heading.eq_ignore_ascii_case(name)));
    id.and(language).and(text)?;
    let mut concepts = IndexMap::<&str, Concept>::new();
    for row in rows {
        let others = (0..row.cells.len()).filter(|&column| Some(column) != text);
        let term = || {
            Some(Term {
                language: row.cell(language)?.parse::<Language>().ok()?,
                text: row.cell(text)?.to_owned(),
                status: status(row, &header.cells, others),
            })
        };
        concepts.entry(row.cell(id).unwrap_or_default()).or_default().terms.extend(term());
    }
    Some(concepts.into_values().collect())
}

/// Where a language has several columns, each is a term with its own fields after it.
fn with_synonyms(pairs: &Pairs) -> Option<Vec<Concept>> {
    let header = pairs.header.as_ref()?;
    let columns = &header.languages;
    let ends = || columns.iter().skip(1).map(|(next, _)| *next).chain([header.headings().len()]);
    let concept = |row: &Row| {
        let term = |((column, language), end): (&(usize, Language), usize)| {
            let text = unguarded(row.cell(Some(*column))?).into_owned();
            Some(Term {
                language: language.clone(),
                text,
                status: status(row, header.headings(), column + 1..end),
            })
        };
        Concept { terms: columns.iter().zip(ends()).filter_map(term).collect(), is_kept: false }
    };
    let is_repeated =
        |(_, language): &(usize, Language)| columns.iter().filter(|(_, other)| other == language).count() > 1;
    columns.iter().any(is_repeated).then(|| pairs.rows.iter().map(concept).collect())
}

fn status(row: &Row, headings: &[String], columns: impl Iterator<Item = usize>) -> Status {
    columns
        .filter_map(|column| Some(Status::of_field(headings.get(column)?, row.cell(Some(column))?)))
        .max()
        .unwrap_or_default()
}

//! Terms in columns: a concept on each row, or a single term on each row as IATE exports them.

use indexmap::IndexMap;

use super::{Cause, Entry, Term, alternatives, direction};
use crate::formats::sheet::{ColumnNames, Flags, Pairs, Row, Sheet, TermColumn, unguarded, without_remarks};
use crate::support::error::Result;
use crate::support::language::{Expected, Language};
use crate::support::progress::Progress;

/// IATE's headings for a concept, a language and a term.
const IATE_HEADINGS: [&str; 3] = ["E_ID", "L_CODE", "T_TERM"];

pub(super) fn entries(
    sheet: Sheet,
    names: &ColumnNames,
    expected: &Expected,
    progress: &dyn Progress,
) -> Result<Vec<Entry>> {
    if let Some(columns) = iate_columns(&sheet) {
        return by_concept_ids(&sheet, columns, expected, progress);
    }
    let pairs = sheet.term_pairs(names, expected, progress)?;
    let [sources, targets] = pairs.term_columns();
    let has_separators = 2 * pairs.rows.iter().filter(|row| row.is_spaced).count() < pairs.rows.len();
    let mut splits = Vec::new();

    let mut entries = Vec::new();
    for row in &pairs.rows {
        // In a file with separators, a line such as "hard disk" is one term without a target.
        if row.is_spaced && (has_separators || !pairs.is_pair(row)) {
            entries.push(unusable(row, row.cells.join(" "), Cause::NoSeparator));
            continue;
        }
        let entry = Entry {
            line: row.line,
            sources: terms(row, &sources, &targets),
            targets: terms(row, &targets, &sources),
            fault: None,
        };
        let filled = sources.iter().chain(&targets).filter(|column| column.text(row).is_some()).count();
        if entry.sources.len() + entry.targets.len() > filled {
            splits.push(row.clone());
        }
        entries.push(entry);
    }
    pairs.report("read", &splits, "as lists of alternatives", progress);
    entries.extend(other_languages(&pairs));
    Ok(entries)
}

fn other_languages(pairs: &Pairs) -> impl Iterator<Item = Entry> {
    pairs
        .rows_of_other_languages
        .iter()
        .map(|row| unusable(row, pairs.sides(row)[0].to_owned(), Cause::OtherLanguages))
}

fn unusable(row: &Row, text: String, cause: Cause) -> Entry {
    Entry {
        line: row.line,
        sources: vec![Term { text, ..Term::default() }],
        targets: Vec::new(),
        fault: Some(cause),
    }
}

/// The terms of one language in a row. `others` are the columns of the other language.
fn terms(row: &Row, columns: &[TermColumn], others: &[TermColumn]) -> Vec<Term> {
    let other = others.iter().find_map(|column| column.text(row)).unwrap_or_default();
    let mut terms = Vec::new();
    for column in columns {
        let Some(cell) = column.text(row) else { continue };
        if column.is_fallback && !terms.is_empty() {
            continue;
        }
        // A term may have brackets, so only a row with a dictionary's gender marks has remarks.
        let has_gender = |text: &str| {
            text.contains('{') && ["{m}", "{f}", "{n}", "{pl}"].iter().any(|mark| text.contains(mark))
        };
        let bare = if has_gender(cell) || has_gender(other) { without_remarks(cell) } else { None };
        let flags = column.flags(row);
        for text in alternatives::split(&unguarded(bare.as_deref().unwrap_or(cell)), other) {
            terms.push(Term { text, region: column.region.clone(), flags });
        }
    }
    terms.retain(|term| !term.text.is_empty());
    terms
}

fn iate_columns(sheet: &Sheet) -> Option<[usize; 3]> {
    let header = &sheet.rows.first()?.cells;
    let [id, language, text] =
        IATE_HEADINGS.map(|name| header.iter().position(|heading| heading.eq_ignore_ascii_case(name)));
    Some([id?, language?, text?])
}

fn by_concept_ids(
    sheet: &Sheet,
    [id, language, text]: [usize; 3],
    expected: &Expected,
    progress: &dyn Progress,
) -> Result<Vec<Entry>> {
    let headings = &sheet.rows[0].cells;
    let language_of = |row: &Row| row.cell(Some(language))?.parse::<Language>().ok();
    let rows: Vec<(&Row, Language)> =
        sheet.rows[1..].iter().filter_map(|row| Some((row, language_of(row)?))).collect();
    let [source, target] =
        direction(&sheet.path, rows.iter().map(|(_, language)| language), expected, progress)?;

    let mut entries = IndexMap::<&str, Entry>::new();
    for (row, language) in rows {
        let concept = row.cell(Some(id)).unwrap_or_default();
        let entry = entries.entry(concept).or_insert_with(|| Entry { line: row.line, ..Entry::default() });
        let Some(term) = row.cell(Some(text)) else { continue };
        let fields = headings.iter().zip(&row.cells).enumerate().filter(|(column, _)| *column != text);
        let flags = Flags::of(fields.map(|(_, (name, value))| (name.as_str(), value.as_str())));
        let term = Term { text: term.to_owned(), region: language.region().to_owned(), flags };
        if language == source {
            entry.sources.push(term);
        } else if language == target {
            entry.targets.push(term);
        }
    }
    Ok(entries.into_values().collect())
}

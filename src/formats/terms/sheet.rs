//! Terms in columns: a concept on each row, or a single term on each row as IATE exports them.

use indexmap::{IndexMap, IndexSet};

use super::alternatives::{self, Side};
use super::{Cause, Entry, Term, cells, direction};
use crate::error::{Result, quoted};
use crate::formats::sheet::{ColumnNames, Flags, Pairs, Row, Sheet, Status, TermColumn};
use crate::language::{Expected, Language};
use crate::progress::Progress;
use crate::text::listed;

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
    let concept_column = pairs.header.as_ref().and_then(|header| header.column("cid"));
    let mut sources_by_concept = IndexMap::<&str, Vec<Term>>::new();
    let mut splits = Vec::new();
    let mut bracketed = Vec::new();
    let mut unknown_statuses = IndexSet::new();

    let mut entries = Vec::new();
    for row in &pairs.rows {
        // In a file with separators, a line such as "hard disk" is one term without a target.
        if row.is_spaced && (has_separators || !pairs.is_pair(row)) {
            entries.push(unusable(row, row.cells.join(" "), Cause::NoSeparator));
            continue;
        }
        let mut entry = Entry {
            line: row.line,
            sources: terms(row, &sources, &targets, Side::Source),
            targets: terms(row, &targets, &sources, Side::Target),
            fault: None,
        };
        // Phrase writes a concept's further targets on rows of their own, with the same id.
        if let Some(concept) = row.cell(concept_column) {
            let known = sources_by_concept.entry(concept).or_insert_with(|| entry.sources.clone());
            if entry.sources.is_empty() {
                entry.sources.clone_from(known);
            }
        }
        let is_split = |terms: &[Term], columns: &[TermColumn]| {
            terms.len() > columns.iter().filter(|column| column.text(row).is_some()).count().max(1)
        };
        if is_split(&entry.sources, &sources) || is_split(&entry.targets, &targets) {
            splits.push(row.clone());
        }
        let [source, target] = pairs.sides(row);
        if cells::has_own_bracket(target, source) {
            bracketed.push(row.clone());
        }
        entry.targets.extend(forbidden_terms(row, &targets));
        unknown_statuses.extend(targets.iter().flat_map(|column| column.unknown_statuses(row)));
        entries.push(entry);
    }
    pairs.report("read", &splits, "as lists of alternatives", progress);
    pairs.report("read", &bracketed, "with brackets as a part of the target", progress);
    if !unknown_statuses.is_empty() {
        progress.note(&format!(
            "{}: terms with these statuses are used; write `forbidden` for any that must not be: {}",
            pairs.path.display(),
            listed(unknown_statuses.into_iter().map(quoted))
        ));
    }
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
fn terms(row: &Row, columns: &[TermColumn], others: &[TermColumn], side: Side) -> Vec<Term> {
    let other = others.iter().find_map(|column| column.text(row)).unwrap_or_default();
    let mut terms = Vec::new();
    for column in columns {
        let Some(cell) = column.text(row) else { continue };
        if column.is_fallback && !terms.is_empty() {
            continue;
        }
        if side == Side::Target && cells::is_placeholder(cell, other) {
            continue;
        }
        let flags = column.flags(row);
        for text in alternatives::split(&cells::term_in(cell, other, side), other, side) {
            terms.push(Term { text, region: column.region.clone(), flags });
        }
    }
    terms.retain(|term| !term.text.is_empty());
    terms
}

fn forbidden_terms(row: &Row, columns: &[TermColumn]) -> Vec<Term> {
    let flags = Flags { status: Status::Forbidden, ..Flags::default() };
    let mut terms = Vec::new();
    for column in columns {
        for cell in column.forbidden_terms(row) {
            let texts = alternatives::split(&cells::term_in(cell, "", Side::Target), "", Side::Target);
            terms.extend(texts.into_iter().map(|text| Term { text, region: column.region.clone(), flags }));
        }
    }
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

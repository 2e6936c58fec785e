//! Reads the concepts of a sheet that was exported from IATE, the European Union's termbase.
//!
//! Such a sheet has one term on each row, and rows with the same id form a concept:
//!
//! ```text
//! E_ID|L_CODE|T_TERM|T_EVALUATION
//! 7|de|Platte|
//! 7|en|disc|Deprecated
//! ```

use indexmap::IndexMap;

use super::concept::{Concept, Term, choose_direction_among};
use crate::error::Result;
use crate::formats::sheet::{Row, Sheet, TermFlags};
use crate::language::{ExpectedLanguages, Language};
use crate::progress::Progress;

/// The positions of the three columns that every export has.
#[derive(Clone, Copy)]
pub(super) struct IateColumns {
    concept_id: usize,
    language: usize,
    term: usize,
}

impl IateColumns {
    /// Finds the columns in the sheet's first row. Returns `None` if the sheet is not from IATE.
    pub fn of(sheet: &Sheet) -> Option<Self> {
        let headings = &sheet.rows.first()?.cells;
        let column = |name: &str| headings.iter().position(|heading| heading.eq_ignore_ascii_case(name));
        Some(Self { concept_id: column("E_ID")?, language: column("L_CODE")?, term: column("T_TERM")? })
    }
}

/// Groups the sheet's rows into concepts. A source and a target language are chosen among the sheet's
/// languages, following the `expected` ones, and only their terms are kept. A row without a valid language
/// code is passed over.
pub(super) fn concepts(
    sheet: &Sheet,
    columns: IateColumns,
    expected: &ExpectedLanguages,
    progress: &dyn Progress,
) -> Result<Vec<Concept>> {
    let headings = &sheet.rows[0].cells;
    let with_language = |row| Some((row, Row::cell(row, columns.language)?.parse().ok()?));
    let rows: Vec<(&Row, Language)> = sheet.rows[1..].iter().filter_map(with_language).collect();
    let direction =
        choose_direction_among(&sheet.path, rows.iter().map(|(_, language)| language), expected, progress)?;

    let mut by_id = IndexMap::<&str, Concept>::new();
    for (row, language) in rows {
        let id = row.cell(columns.concept_id).unwrap_or_default();
        let concept = by_id.entry(id).or_insert_with(|| Concept { line: row.line, ..Concept::default() });
        let Some(text) = row.cell(columns.term) else { continue };

        // Any column but the term's own may state a flag: a status such as "Deprecated", that the term is
        // never translated, or that its case matters.
        let fields =
            headings.iter().zip(&row.cells).enumerate().filter(|(column, _)| *column != columns.term);
        let flags = TermFlags::of(fields.map(|(_, (name, value))| (name.as_str(), value.as_str())));
        let term = Term { text: text.to_owned(), region: language.region().to_owned(), flags };
        // Languages are compared without their regions.
        if language == direction.source {
            concept.sources.push(term);
        } else if language == direction.target {
            concept.targets.push(term);
        }
    }
    Ok(by_id.into_values().collect())
}

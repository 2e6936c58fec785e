//! Parses the rows of one lexicon file into [`LexiconRow`]s.
//!
//! A header may name the columns in any order. Without one they are source, target, probability, inverse,
//! signal and confidence. "Probability" is the score for p(target | source), and "inverse" that for p(source
//! | target).
//!
//! A row with a signal and a probability counts as *generated* by lexfill, and is taken literally, unless it
//! is a copy whose target was changed. Any other row is the user's, and loses remarks such as "{n}". It is
//! skipped unless it is a *pair*, which clearly has one source and one target. Below the first pair, a line
//! that has no separator and is no pair, such as "helado ice cream", is an error.

use crate::error::{Error, Result, quoted};
use crate::formats::sheet::{PairSheet, Row, TermStatus, parse_number, undo_spreadsheet_escapes};
use crate::language::Casing;
use crate::lexicon::{Origin, loose_key};
use crate::progress::Progress;
use crate::text::tokens;

/// The advice in every error about a row.
const ROW_HELP: &str =
    "a row is source, target and optionally probability, inverse and signal, with tabs between them";

/// What a row states about one target, before any defaults are filled in.
#[derive(Clone)]
pub(super) struct LexiconRow {
    pub target: String,
    pub probability: Option<f32>,
    pub inverse: Option<f32>,
    /// The origin that the row's signal names. It is `None` for a row of the user's.
    pub origin: Option<Origin>,
    pub status: TermStatus,
    pub confidence: Option<f32>,
}

impl LexiconRow {
    /// Whether the row rules its target out.
    pub fn is_withheld(&self) -> bool {
        self.probability == Some(0.0) || self.status == TermStatus::Forbidden
    }
}

/// Returns each row's source with the rest of the row. `casing` is that of the source language.
pub(super) fn read(
    mut sheet: PairSheet,
    casing: Casing,
    progress: &dyn Progress,
) -> Result<Vec<(String, LexiconRow)>> {
    // The rows above the first pair may be a title, so the check below leaves them out.
    let first_pair = sheet.rows.iter().position(|row| sheet.is_pair(row)).unwrap_or(0);
    let body = &sheet.rows[first_pair..];
    // A line without a separator is an error unless its words make a pair. A row with a separator and an
    // empty cell is only skipped, since the user may yet fill it in.
    if let Some(row) = body.iter().find(|row| row.is_split_at_spaces && !sheet.is_pair(row)) {
        let problem = format!("{} is not one source and one target", row.quoted());
        return Err(Error::at_line(&sheet.path, row.line, problem, ROW_HELP));
    }
    let columns = LexiconColumns::of(&sheet, body);
    columns.note_unused_fractions(&sheet, progress);
    // `tidy` drops the rows that are no pairs, and strips the remarks from the others. The closure exempts
    // the generated rows from both.
    sheet.tidy(&|row| columns.signal_in(row).is_some(), progress);

    let mut rows = Vec::new();
    for row in &sheet.rows {
        let parsed = columns.parse(&sheet, row, casing);
        let parsed = parsed.map_err(|problem| Error::at_line(&sheet.path, row.line, problem, ROW_HELP))?;
        rows.push((undo_spreadsheet_escapes(sheet.source(row)).into_owned(), parsed));
    }
    Ok(rows)
}

/// Where a lexicon file has its optional columns.
struct LexiconColumns {
    probability: Option<usize>,
    inverse: Option<usize>,
    signal: Option<usize>,
    confidence: Option<usize>,
}

impl LexiconColumns {
    /// Finds the columns. `body` is the sheet's rows without any title.
    fn of(sheet: &PairSheet, body: &[Row]) -> Self {
        // Each call gives the accepted headings, and the column's distance from the target if there is no
        // header. A column "confidence" gives the probabilities too, unless another column has them.
        let columns = Self {
            probability: sheet
                .column_by_heading_or_offset("probability prob p score weight", 1)
                .or(sheet.column_by_heading_or_offset("confidence", 1)),
            inverse: sheet.column_by_heading_or_offset("inverse", 2),
            signal: sheet.column_by_heading_or_offset("signal", 3),
            confidence: sheet.column_by_heading_or_offset("confidence", 4),
        };
        // Without a header, the column after the target holds comments if most of its filled cells are no
        // numbers. The file then has no probabilities, inverses or signals.
        let cells = body.iter().filter_map(|row| row.optional_cell(columns.probability));
        if sheet.header.is_none() && 2 * cells.clone().filter_map(parse_number).count() < cells.count() {
            return Self { probability: None, inverse: None, signal: None, ..columns };
        }
        columns
    }

    /// Warns if the header names no probabilities, but a column other than the source, the target and the
    /// inverse has a number between 0 and 1.
    fn note_unused_fractions(&self, sheet: &PairSheet, progress: &dyn Progress) {
        let Some(header) = &sheet.header else { return };
        if self.probability.is_some() {
            return;
        }
        let is_fraction = |cell: &str| parse_number(cell).is_some_and(|value| 0.0 < value && value < 1.0);
        let has_fractions =
            |column: usize| sheet.rows.iter().any(|row| row.cell(column).is_some_and(is_fraction));
        let is_used = |column: usize| sheet.columns.contains(column) || Some(column) == self.inverse;
        if let Some(column) = (0..header.width()).find(|&column| !is_used(column) && has_fractions(column)) {
            let path = sheet.path.display();
            let heading = quoted(&header.row.cells[column]);
            progress
                .note(&format!("{path}: the column {heading} is not used; call it probability if it is one"));
        }
    }

    /// Returns the row's signal, if it has one, its first two cells (where lexfill writes the source and the
    /// target) are filled, and its probability is a number. Such a row counts as generated.
    fn signal_in<'a>(&self, row: &'a Row) -> Option<&'a str> {
        let is_scored = row.optional_cell(self.probability).and_then(parse_number).is_some();
        let has_pair = row.cells.iter().take(2).all(|cell| !cell.is_empty());
        if is_scored && has_pair { row.optional_cell(self.signal) } else { None }
    }

    /// Parses a row. The error says what is wrong with it.
    fn parse(&self, sheet: &PairSheet, row: &Row, casing: Casing) -> std::result::Result<LexiconRow, String> {
        if let Some(digits) = self.digits_after_decimal_comma(sheet, row) {
            return Err(format!("\"0,{digits}\" is two cells, since commas part them; write 0.{digits}"));
        }
        // Every signal gives an origin: one that is not a fixed signal is taken for a model's guess.
        let origin = self.signal_in(row).map(|signal| {
            Origin::of_signal(&undo_spreadsheet_escapes(signal).to_lowercase().replace(char::is_control, " "))
        });
        // A competing option's score is scaled to weigh against the table's entries, and so may be above 1.
        let max_score = if origin.as_ref().is_some_and(Origin::competes) { f32::MAX } else { 1.0 };
        let score_in = |column| parse_score(row.optional_cell(column), max_score, sheet.header.is_some());

        let target = sheet.target(row);
        let parsed = LexiconRow {
            target: undo_spreadsheet_escapes(&tokens(target).collect::<Vec<_>>().join(" ")).into_owned(),
            probability: score_in(self.probability)?,
            inverse: score_in(self.inverse)?,
            status: sheet.status(row),
            // A bad confidence is ignored, since it is no score of the decoder's.
            confidence: score_in(self.confidence).unwrap_or_default(),
            origin,
        };

        // If the target of a copy differs from its source by more than case, escapes or Unicode variants, the
        // user has typed over it. The row is then the user's own, and the copy's scores do not apply to it.
        if parsed.origin == Some(Origin::Copy)
            && loose_key(sheet.source(row), casing) != loose_key(target, casing)
        {
            return Ok(LexiconRow { probability: None, inverse: None, origin: None, ..parsed });
        }
        Ok(parsed)
    }

    /// In a file with commas between its cells, the probability "0,25" falls into two cells. Returns the
    /// second, "25", if that seems to have happened.
    fn digits_after_decimal_comma<'a>(&self, sheet: &PairSheet, row: &'a Row) -> Option<&'a str> {
        let column = self.probability?;
        let digits = row.cell(column + 1)?;
        let is_split = sheet.separator == ","
            && row.cell(column) == Some("0")
            && digits.parse::<u64>().is_ok_and(|number| number > 0)
            && sheet.header.as_ref().is_none_or(|header| row.cells.len() > header.width());
        is_split.then_some(digits)
    }
}

/// Parses a cell as a score from 0 to `max_score`. An empty cell gives `None`, and so does a comment,
/// which only a file without a header may have in such a column.
fn parse_score(
    cell: Option<&str>,
    max_score: f32,
    has_header: bool,
) -> std::result::Result<Option<f32>, String> {
    let Some(text) = cell else { return Ok(None) };
    // A comment starts with a letter. So do "inf" and "NaN", but they must be reported as bad numbers.
    let is_comment = !has_header && text.starts_with(char::is_alphabetic) && text.parse::<f32>().is_err();
    if is_comment {
        return Ok(None);
    }
    match parse_number(text) {
        Some(score) if (0.0..=max_score).contains(&score) => Ok(Some(score)),
        _ => Err(format!("{} is not a probability from 0 to 1", quoted(text))),
    }
}

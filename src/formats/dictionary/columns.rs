//! Reads a dictionary that is a sheet, with a source and a target on each row.
//!
//! A row may also have a word aligner's score. The pair's weight is that score divided by its source's best:
//! with "Honig honey 0.7" in the file, "Honig nectar 0.35" gets the weight 0.5, and "Honig the 0.01" is
//! dropped for having under a tenth of the best score. A row without a score gets the weight 1. The weight is
//! then multiplied by a small factor (`TermStatus::weight_beside`) if another translation of the source has
//! the status "preferred" and this one does not. A row with the status "forbidden" is set apart, whatever its
//! score.

use foldhash::HashMap;

use super::pair::DictionaryPair;
use crate::error::Result;
use crate::formats::sheet::{PairSheet, Row, Sheet, TermStatus, parse_number};
use crate::language::ExpectedLanguages;
use crate::progress::Progress;
use crate::text::counted;

/// A pair with less than this share of its source's best score is taken for an accident of alignment, and is
/// dropped.
const MIN_SHARE_OF_BEST_SCORE: f32 = 0.1;
/// The possible headings of a column of scores, separated by spaces.
const SCORE_HEADINGS: &str = "probability prob p score weight confidence count frequency freq";

/// A sheet's pairs, divided by whether they may be used.
#[derive(Default)]
pub(super) struct PairsByStatus {
    pub usable: Vec<DictionaryPair>,
    pub forbidden: Vec<DictionaryPair>,
}

/// The highest score and the best status among one source's translations that are not forbidden. The two may
/// come from different rows. The default status is `Admitted`, and `Preferred` is better.
#[derive(Clone, Copy, Default)]
struct BestTranslation {
    score: f32,
    status: TermStatus,
}

/// Returns the sheet's weighted pairs for the system's `expected` languages. `is_reversed` says that the
/// sheet has its targets first. If the sheet names its languages and the expected ones are known, those
/// decide the direction instead.
pub(super) fn read(
    sheet: Sheet,
    expected: &ExpectedLanguages,
    is_reversed: bool,
    progress: &dyn Progress,
) -> Result<PairsByStatus> {
    // A reversed sheet is read for the opposite direction, and its two sides are swapped below.
    let expected_in_file = if is_reversed { expected.reversed() } else { expected.clone() };
    let mut sheet = sheet.into_pairs(&expected_in_file, progress)?;
    // Drop the rows that are no pairs and strip remarks such as "{n}", with no row exempt.
    sheet.tidy(&|_| false, progress);
    let source_of = |row| if is_reversed { sheet.target(row) } else { sheet.source(row) };
    let target_of = |row| if is_reversed { sheet.source(row) } else { sheet.target(row) };
    let scores = ScoreColumn::of(&sheet);

    let mut best_by_source = HashMap::<&str, BestTranslation>::default();
    for row in &sheet.rows {
        let score = scores.score(row);
        let status = sheet.status(row);
        // An admitted row without a score would change nothing, and a forbidden row must not count.
        if status == TermStatus::Preferred || (status == TermStatus::Admitted && score.is_some()) {
            let best = best_by_source.entry(source_of(row)).or_default();
            best.score = best.score.max(score.unwrap_or(0.0));
            best.status = best.status.max(status);
        }
    }

    let mut pairs = PairsByStatus::default();
    let mut weak_rows = 0;
    for row in &sheet.rows {
        let best = best_by_source.get(source_of(row)).copied().unwrap_or_default();
        let share = scores.score(row).map_or(1.0, |score| score / best.score.max(f32::MIN_POSITIVE));
        let status = sheet.status(row);
        if status == TermStatus::Forbidden {
            pairs.forbidden.push(DictionaryPair::new(source_of(row), target_of(row)));
        } else if share < MIN_SHARE_OF_BEST_SCORE {
            weak_rows += 1;
        } else {
            let weight = share * status.weight_beside(best.status);
            pairs
                .usable
                .push(DictionaryPair { weight, ..DictionaryPair::new(source_of(row), target_of(row)) });
        }
    }

    if weak_rows > 0 {
        let path = sheet.path.display();
        let lines = counted(weak_rows, "line");
        progress.note(&format!("{path}: skipped {lines} with under a tenth of their word's best score"));
    }
    Ok(pairs)
}

/// Where and how a sheet states its pairs' scores.
struct ScoreColumn {
    /// It is `None` if the sheet has no scores.
    column: Option<usize>,
    /// Whether the scores are natural logarithms of probabilities.
    is_logarithmic: bool,
}

impl ScoreColumn {
    /// Finds the scores: under one of the [`SCORE_HEADINGS`] or, without a header, in the column after the
    /// pair. They are logarithms if some are negative and none is positive. Otherwise one must be positive
    /// and, without a header, none may exceed 1, since such numbers may be years or ranks.
    fn of(sheet: &PairSheet) -> Self {
        let column = sheet.column_by_heading_or_offset(SCORE_HEADINGS, 1);
        let mut lowest = 0.0_f32;
        let mut highest = f32::MIN;
        for value in sheet.rows.iter().filter_map(|row| parse_number(row.optional_cell(column)?)) {
            lowest = lowest.min(value);
            highest = highest.max(value);
        }

        let is_logarithmic = lowest < 0.0 && highest <= 0.0;
        let holds_scores = is_logarithmic || (highest > 0.0 && (highest <= 1.0 || sheet.header.is_some()));
        Self { column: if holds_scores { column } else { None }, is_logarithmic }
    }

    /// The row's score, if it has one. A logarithm is turned back into a probability.
    fn score(&self, row: &Row) -> Option<f32> {
        let value = parse_number(row.optional_cell(self.column)?)?;
        Some(if self.is_logarithmic { value.exp() } else { value })
    }
}

//! Reads a review sheet that comes back, and turns the reviewer's corrections into [`Instruction`]s.
//!
//! A row is a correction if the reviewer typed or deleted a translation in it. `edits.rs` decides that by the
//! row's check, a cell with checksums of what lexfill wrote. Untouched rows change nothing. A row whose check
//! shows another change is skipped with a note. In an old sheet without checks, a row that may have been
//! edited gives an instruction too, which is marked `may_be_untouched`.

use std::path::PathBuf;

use foldhash::HashSet;

use super::edits::{Edit, EditFinder, ReviewHeader, RowChange};
use super::escape::unescape_review_cell;
use crate::error::quoted;
use crate::formats::sheet::{Row, Sheet};
use crate::lexicon::{Authority, Instruction, Origin, TableOption};
use crate::progress::Progress;
use crate::text::{counted, listed};

/// The corrections in one review sheet.
pub struct ReviewSheet {
    path: PathBuf,
    round: usize,
    edits: Vec<Edit>,
    /// The words whose untouched rows have the signal of a correction, which was made in an earlier round.
    corrected_earlier: Vec<String>,
}

impl ReviewSheet {
    /// Finds the corrections in `sheet`. Returns `None` if no row has a review sheet's headings.
    pub fn of(sheet: &Sheet, progress: &dyn Progress) -> Option<Self> {
        // Sorting a text file's lines moves its header too, so the header may be anywhere.
        let header = sheet.rows.iter().find_map(ReviewHeader::of)?;
        // A line without a separator is no row of the sheet, but a title or a note.
        let rows: Vec<&Row> = sheet
            .rows
            .iter()
            .filter(|row| row.cells != header.row.cells && !row.is_split_at_spaces)
            .collect();
        let finder = EditFinder::new(header, &rows);

        let mut edits = Vec::new();
        let mut corrected_earlier = Vec::new();
        for row in rows {
            let word = header.cell(row, "word");
            match finder.change_in(row) {
                RowChange::Edited(edit) => edits.push(edit),
                RowChange::Unusable(reason) => progress.note(&format!(
                    "{}:{}: the row of {} is skipped: {reason}",
                    sheet.path.display(),
                    row.line,
                    quoted(word)
                )),
                RowChange::Untouched if header.origin(row) == Origin::Correction => {
                    corrected_earlier.push(unescape_review_cell(word));
                }
                RowChange::Untouched => {}
            }
        }
        Some(Self { path: sheet.path.clone(), round: finder.round(), edits, corrected_earlier })
    }

    /// Returns the sheet's round of review, counted from 1. It is 0 for an old sheet, which has no checks.
    pub fn round(&self) -> usize {
        self.round
    }

    /// Returns an instruction for each correction. If the reviewer deleted the translation, the instruction
    /// has no options, and withdraws what lexfill offered.
    pub fn instructions(&self, authority: Authority) -> impl Iterator<Item = Instruction> {
        self.edits.iter().map(move |edit| {
            // In a sheet without checks, the target may be lexfill's own untouched choice. It then keeps the
            // origin and the confidence that its row shows. `stated` makes an option whose scores and
            // confidence are 1.
            let option = match &edit.possible_original {
                Some(original) => TableOption {
                    confidence: original.confidence,
                    ..TableOption::stated(&edit.target, original.origin.clone())
                },
                None => TableOption::stated(&edit.target, Origin::Correction),
            };
            let options = if edit.target.is_empty() { Vec::new() } else { vec![option] };
            Instruction {
                may_be_untouched: edit.possible_original.is_some(),
                // `matching` says whether the instruction also holds for an unknown word in another case.
                ..Instruction::new(edit.word.clone(), authority, edit.matching, options)
            }
        })
    }

    /// Warns of the words whose untouched rows show a correction from an earlier round, if the `earlier`
    /// instructions have no correction for them. An untouched row changes nothing, so such a correction is
    /// lost unless the sheet in which it was made is given too.
    pub fn note_missing_rounds(&self, earlier: &[Instruction], progress: &dyn Progress) {
        let corrections =
            earlier.iter().filter(|instruction| matches!(instruction.authority, Authority::Correction(_)));
        let given: HashSet<&String> = corrections.map(|instruction| &instruction.source).collect();
        let missing: Vec<&String> =
            self.corrected_earlier.iter().filter(|word| !given.contains(word)).collect();
        if !missing.is_empty() {
            progress.note(&format!(
                "{} shows {} from an earlier sheet, which must be given with --lexicon too: {}",
                self.path.display(),
                counted(missing.len(), "correction"),
                listed(missing.into_iter().map(quoted))
            ));
        }
    }
}

//! Reads the files of `--lexicon` as [`Instruction`]s, and writes `lexicon.tsv`.
//!
//! A lexicon has a row for each option. lexfill writes these six tab-separated columns, without a header. A
//! user's lexicon needs only the first two, and a header may put them in another order.
//!
//! | Column | Example | Meaning |
//! |---|---|---|
//! | source | Hof | A word or a phrase, as plain text |
//! | target | court | One translation of it |
//! | probability | 0.9 | The decoder's score for p(target \| source); 0 withholds the option |
//! | inverse | 1 | The decoder's score for p(source \| target) |
//! | signal | rare | Where the option comes from; a row with a signal and a probability counts as lexfill's |
//! | confidence | 0.62 | The chance that the translation is right |
//!
//! A file of `--lexicon` may be the user's own lexicon, one that lexfill wrote, or a review sheet. All but
//! the review sheets are read as one: `rows.rs` parses each file, and `merge.rs` combines their rows.
//! Lexicons can hold corrections too, such as the user's own rows in a file that lexfill wrote.

mod merge;
mod rows;
#[cfg(test)]
mod tests;
mod write;

use std::path::Path;

use self::merge::RowsBySource;
use super::review::ReviewSheet;
use super::sheet::{Sheet, WorkbookNumbers};
use crate::error::Result;
use crate::language::{Casing, ExpectedLanguages};
use crate::lexicon::{Authority, Instruction, Origin};
use crate::progress::Progress;
use crate::sort;

/// The column, counted from 0, in which lexfill writes a row's signal.
const SIGNAL_COLUMN: usize = 4;

/// The files of `--lexicon`. They are loaded early, but can be read only once the system's languages are
/// known.
pub struct LexiconFiles(Vec<Sheet>);

/// What all files of `--lexicon` say together.
#[derive(Default)]
pub struct Lexicons {
    pub instructions: Vec<Instruction>,
    /// The number of the latest round among the review sheets. Without a review sheet it is 1 if a lexicon
    /// has corrections, and otherwise 0. The next review sheet gets the round after it.
    pub last_review: usize,
}

impl LexiconFiles {
    pub fn open(paths: &[impl AsRef<Path>]) -> Result<Self> {
        // A workbook may display a probability rounded, so its numbers are read with all their digits.
        let sheets = paths.iter().map(|path| Sheet::load(path.as_ref(), WorkbookNumbers::AllDigits));
        Ok(Self(sheets.collect::<Result<_>>()?))
    }

    /// Whether one of the files is a lexicon that lexfill wrote with a termbase's terms in it.
    pub fn has_terms(&self) -> bool {
        let mut rows = self.0.iter().flat_map(|sheet| &sheet.rows);
        rows.any(|row| row.cell(SIGNAL_COLUMN) == Some(Origin::Term.signal()))
    }

    /// Turns the files into instructions: first those of the lexicons, then those of each review sheet.
    pub fn read(self, expected: &ExpectedLanguages, progress: &dyn Progress) -> Result<Lexicons> {
        let casing = Casing::of(expected.likeliest().source_lang.as_ref());
        let mut rows_by_source = RowsBySource::default();
        let mut reviews = Vec::new();
        let mut review_file_numbers = Vec::new();
        for (file_number, sheet) in (1..).zip(self.0) {
            if let Some(review) = ReviewSheet::of(&sheet, progress) {
                reviews.push(review);
                review_file_numbers.push(file_number);
            } else {
                for (source, row) in rows::read(sheet.into_pairs(expected, progress)?, casing, progress)? {
                    rows_by_source.add(source, row, file_number);
                }
            }
        }
        let mut instructions = rows_by_source.into_instructions(casing);

        // A review sheet's corrections have the sheet's file number as their authority, so a later file wins.
        // But a later round of review must win in whatever order the review sheets are given. So they are
        // sorted by round, and their file numbers are dealt out again in that order: the earliest round gets
        // the lowest.
        sort::by_key(&mut reviews, ReviewSheet::round);
        for (review, file_number) in reviews.iter().zip(review_file_numbers) {
            // Warn if the sheet shows corrections from an earlier sheet that was not given.
            review.note_missing_rounds(&instructions, progress);
            instructions.extend(review.instructions(Authority::Correction(file_number)));
        }

        // Without a review sheet, corrections in a lexicon show that there was at least a first round.
        let has_corrections =
            instructions.iter().any(|instruction| matches!(instruction.authority, Authority::Correction(_)));
        let last_review = reviews.last().map_or(usize::from(has_corrections), ReviewSheet::round);
        Ok(Lexicons { instructions, last_review })
    }
}

//! Works out what a reviewer did to each row of a review sheet, by comparing its cells with its check.
//!
//! A row shows a word, lexfill's best translation (the choice) and the next best ones (the runners-up). Its
//! check, in the last column, holds checksums of the cells as they were written. The reviewer may type a
//! translation into the column `correction`, over the choice, or over the runners-up, in that order of
//! precedence. Rows may be sorted, deleted and added, and columns moved.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use regex::Regex;

use super::check::{Check, checksum};
use super::escape::unescape_review_cell;
use crate::formats::sheet::{Row, SPREADSHEET_ERROR_VALUES, parse_number};
use crate::lexicon::{MatchRule, Origin};
use crate::text::single_spaced;

/// Matches the note after a runner-up or a rejected candidate, which is easily pasted with it: a confidence
/// such as " (0.31)" or the mark " (table)", and any reason for the rejection.
static ANNOTATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r" \((?:[01]\.[0-9]{2}|table)\)(?:;|: .*)?$").expect("a valid pattern"));
/// Reviewers tick off rows with these marks, which are no translations of a word.
const TICK_MARKS: [&str; 8] = ["-", "–", "—", "✓", "✔", "√", "+", "?"];

/// What the reviewer did to a row.
pub(super) enum RowChange {
    Untouched,
    Edited(Edit),
    /// The row was changed in a way that gives no translation. The text tells the user why.
    Unusable(&'static str),
}

/// A translation that the reviewer gave a word.
pub(super) struct Edit {
    pub word: String,
    /// The translation, which is empty if the reviewer deleted the choice.
    pub target: String,
    /// Whether the text must spell the word exactly so, or an unknown word may differ from it in case.
    pub matching: MatchRule,
    /// This is set only for an old sheet without checks, if the target may be lexfill's own untouched choice.
    pub possible_original: Option<OriginalChoice>,
}

/// What a row says about the choice that lexfill made.
pub(super) struct OriginalChoice {
    pub origin: Origin,
    pub confidence: f32,
}

/// A review sheet's header, through which cells are found by their headings.
#[derive(Clone, Copy)]
pub(super) struct ReviewHeader<'a> {
    pub row: &'a Row,
}

impl<'a> ReviewHeader<'a> {
    /// Returns `None` unless `row` has the headings that mark a review sheet.
    pub fn of(row: &'a Row) -> Option<Self> {
        let header = Self { row };
        let is_review_header = row.cells.len() > 2
            && header.has("correction")
            && header.has("word")
            && (header.has("choice") || header.has("check"));
        is_review_header.then_some(header)
    }

    fn column(self, heading: &str) -> Option<usize> {
        self.row.cells.iter().position(|cell| cell.eq_ignore_ascii_case(heading))
    }

    fn has(self, heading: &str) -> bool {
        self.column(heading).is_some()
    }

    /// Returns the row's cell below `heading`, which is empty if the column is missing.
    pub fn cell<'r>(self, row: &'r Row, heading: &str) -> &'r str {
        row.optional_cell(self.column(heading)).unwrap_or_default()
    }

    /// Returns where the row's choice came from, according to its signal.
    pub fn origin(self, row: &Row) -> Origin {
        Origin::of_signal(self.cell(row, "signal"))
    }

    fn check(self, row: &Row) -> Option<Check> {
        Check::parse(self.cell(row, "check")).map(|(check, _)| check)
    }

    /// Returns what stands in the column `correction`. If that is blank, it returns what was typed at the end
    /// of the line instead: in the cell of the check, or in the first cell beyond the header.
    fn correction(self, row: &Row) -> Option<&str> {
        let check_cell = self.cell(row, "check");
        let after_check = Check::parse(check_cell).map_or(check_cell, |(_, rest)| rest);
        // A workbook hides the last column, `check`. A reviewer who types one column too far to the right
        // therefore lands beyond the header.
        let beyond_header = row.cell(self.row.cells.len()).unwrap_or_default();
        [self.cell(row, "correction"), after_check, beyond_header]
            .into_iter()
            .find(|text| !text.trim().is_empty())
    }
}

/// Finds the changes in the rows of one sheet.
pub(super) struct EditFinder<'a> {
    header: ReviewHeader<'a>,
    /// All checks, by the checksums of their words. Sorting only the visible columns leaves each check
    /// in another word's row, so it must be found this way.
    checks_by_word: HashMap<u32, Check>,
    /// The checksums of the cells in the column `word`, as the reviewer left them.
    present_words: HashSet<u32>,
}

impl<'a> EditFinder<'a> {
    pub fn new(header: ReviewHeader<'a>, rows: &[&Row]) -> Self {
        let mut checks_by_word = HashMap::default();
        let mut present_words = HashSet::default();
        for row in rows {
            if let Some(check) = header.check(row) {
                checks_by_word.insert(check.word, check);
            }
            present_words.extend(checksums(header.cell(row, "word")));
        }
        Self { header, checks_by_word, present_words }
    }

    /// Returns the latest round of review that a check names, or 0 if the sheet has no checks.
    pub fn round(&self) -> usize {
        self.checks_by_word.values().map(|check| check.round).max().unwrap_or(0)
    }

    /// Tells what the reviewer did to `row`.
    pub fn change_in(&self, row: &Row) -> RowChange {
        let change = if self.checks_by_word.is_empty() {
            self.change_without_checks(row)
        } else if let Some((word, check)) = self.word_and_check(row) {
            self.change_against_check(row, word, check)
        } else if self.has_overwritten_word(row) && self.header.correction(row).is_none() {
            RowChange::Unusable("its word was changed; type a translation into the column `correction`")
        } else {
            self.read_as_added(row)
        };

        match change {
            RowChange::Edited(edit) if SPREADSHEET_ERROR_VALUES.contains(&edit.target.as_str()) => {
                RowChange::Unusable("its correction is a failed formula")
            }
            RowChange::Edited(edit) if is_tick(&edit) => {
                RowChange::Unusable("its correction is a tick or a dash, and no translation")
            }
            change => change,
        }
    }

    /// Returns the row's word and the check that was written for that word, if any row has one. The row's own
    /// check is preferred.
    fn word_and_check(&self, row: &Row) -> Option<(String, Check)> {
        let check_in_row = self.header.check(row);
        spellings(self.header.cell(row, "word")).into_iter().find_map(|word| {
            let sum = checksum([&*word]);
            let check =
                check_in_row.filter(|check| check.word == sum).or(self.checks_by_word.get(&sum).copied())?;
            Some((word, check))
        })
    }

    /// Whether the row's check belongs to a word that no row holds any more.
    fn has_overwritten_word(&self, row: &Row) -> bool {
        self.header.check(row).is_some_and(|check| !self.present_words.contains(&check.word))
    }

    /// Compares a row that lexfill wrote for `word` with its `check`.
    fn change_against_check(&self, row: &Row, word: String, check: Check) -> RowChange {
        let choice = self.header.cell(row, "choice");
        let is_choice_changed = self.header.has("choice") && !checksums(choice).contains(&check.choice);
        let runners_up = self.header.cell(row, "runners-up");
        // Deleting the runners-up is no change. The check holds only the lower 16 bits of their checksum.
        let are_runners_up_changed =
            !runners_up.is_empty() && checksums(runners_up).iter().all(|&sum| sum as u16 != check.runners_up);

        let typed = if let Some(correction) = self.header.correction(row) {
            correction
        } else if is_choice_changed {
            choice
        } else if are_runners_up_changed && runners_up.contains("; ") {
            return RowChange::Unusable(
                "its runners-up were changed, but are still several; type one into the column `correction`",
            );
        } else if are_runners_up_changed {
            runners_up
        } else if self.is_translation_changed(row, check) {
            return RowChange::Unusable(
                "its translated sentence was edited; type the word's translation into the column `correction`",
            );
        } else if self.is_context_changed(row, check) {
            return RowChange::Unusable(
                "it was changed in a column that holds no translation; type one into the column `correction`",
            );
        } else {
            return RowChange::Untouched;
        };
        RowChange::Edited(Edit {
            word,
            target: target_in(typed),
            matching: MatchRule::Exact,
            possible_original: None,
        })
    }

    /// Whether the translated sentence was changed. Deleting it is no change.
    fn is_translation_changed(&self, row: &Row, check: Check) -> bool {
        let translation = self.header.cell(row, "translation");
        let differs = |written: u16| checksums(translation).iter().all(|&sum| sum as u16 != written);
        !translation.is_empty() && check.translation.is_some_and(differs)
    }

    /// Whether the sentence, the signal or the rejected candidates were changed. They share one checksum, so
    /// the answer is no if one of their columns was deleted.
    fn is_context_changed(&self, row: &Row, check: Check) -> bool {
        let headings = ["sentence", "signal", "rejected"];
        let cells = headings.map(|heading| self.header.cell(row, heading));
        let unescaped = cells.map(unescape_review_cell);
        let sums = [checksum(cells), checksum(unescaped.iter().map(String::as_str))];
        headings.iter().all(|heading| self.header.has(heading))
            && sums.iter().all(|&sum| sum as u16 != check.context)
    }

    /// Reads a row as one that the reviewer added. Its translation is its correction or its choice. Failing
    /// both, it is the second of just two cells, if the row is below the header and that cell is no number. A
    /// row without a translation counts as untouched.
    fn read_as_added(&self, row: &Row) -> RowChange {
        let word = unescape_review_cell(self.header.cell(row, "word"));
        let second_of_two = match &row.cells[..] {
            [_, second] if row.line > self.header.row.line && parse_number(second).is_none() => second,
            _ => "",
        };
        let choice =
            [self.header.cell(row, "choice"), second_of_two].into_iter().find(|text| !text.is_empty());

        match self.header.correction(row).or(choice) {
            Some(_) if word.is_empty() => RowChange::Unusable("it has a translation, but no word"),
            // The reviewer typed this word, perhaps in another case than the text has it.
            Some(typed) => RowChange::Edited(Edit {
                word,
                target: target_in(typed),
                matching: MatchRule::AnyCaseIfUnknown,
                possible_original: None,
            }),
            None => RowChange::Untouched,
        }
    }

    /// Reads a row of an old sheet without checks. A row that lacks a word or a translation counts as
    /// untouched. A row is surely edited if it has a correction, if its choice equals a runner-up, or if it
    /// has no signal and so was added. A row with the signal of the copy is edited exactly if its choice
    /// differs from its word. Any other row gets a `possible_original`, and `propose/user/precedence.rs`
    /// decides later, mainly by whether lexfill would make that choice again.
    fn change_without_checks(&self, row: &Row) -> RowChange {
        let RowChange::Edited(edit) = self.read_as_added(row) else { return RowChange::Untouched };
        let mut runners_up = self.header.cell(row, "runners-up").split("; ");
        let is_runner_up = runners_up.any(|runner_up| target_in(runner_up) == edit.target);
        let is_added = self.header.cell(row, "signal").is_empty();
        if self.header.correction(row).is_some() || is_runner_up || is_added {
            return RowChange::Edited(edit);
        }

        match self.header.origin(row) {
            Origin::Copy if edit.target == edit.word => RowChange::Untouched,
            Origin::Copy => RowChange::Edited(edit),
            origin => {
                let confidence = parse_number(self.header.cell(row, "confidence")).unwrap_or(0.0);
                RowChange::Edited(Edit {
                    possible_original: Some(OriginalChoice { origin, confidence }),
                    ..edit
                })
            }
        }
    }
}

/// Returns a cell as it stands, and unescaped. Only a text file has escapes, but the reviewer may have
/// saved a text file as a workbook or the reverse, so either spelling may be the original.
fn spellings(cell: &str) -> [String; 2] {
    [cell.to_owned(), unescape_review_cell(cell)]
}

/// Returns the checksums of both [`spellings`] of a cell.
fn checksums(cell: &str) -> [u32; 2] {
    spellings(cell).map(|text| checksum([&*text]))
}

/// Whether the typed target only ticks off the row, as "✓" or "OK" does. But a mark may translate a word
/// without letters, and "OK" a word such as "okay".
fn is_tick(Edit { word, target, .. }: &Edit) -> bool {
    let is_mark = TICK_MARKS.contains(&target.as_str()) && word.contains(char::is_alphabetic);
    is_mark || (target.eq_ignore_ascii_case("ok") && !word.to_lowercase().starts_with("ok"))
}

/// Returns the translation in what the reviewer typed or pasted: "chef (0.31)" gives "chef".
fn target_in(typed: &str) -> String {
    let text = unescape_review_cell(&single_spaced(typed));
    ANNOTATION.replace(&text, "").into_owned()
}

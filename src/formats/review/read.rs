//! Finds the corrections in a review sheet that comes back.
//!
//! A row is a correction exactly if its translation was changed. The reviewer may type into the
//! column `correction`, over the choice, or over the runners-up. Rows may be sorted, deleted and
//! added, and columns moved.

use std::path::PathBuf;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use regex::Regex;

use super::check::{Check, checksum};
use super::write::without_guard;
use crate::error::quoted;
use crate::formats::sheet::{FAILED_FORMULAS, Row, Sheet, number};
use crate::lexicon::{Authority, Instruction, Matching, Origin, TableOption};
use crate::progress::Progress;
use crate::text::{counted, listed, single_spaced};

/// What follows a runner-up or a rejected candidate in its cell, and is easily pasted with it.
static ANNOTATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r" \((?:[01]\.[0-9]{2}|table)\)(?:;|: .*)?$").expect("a valid pattern"));

pub struct ReviewSheet {
    path: PathBuf,
    /// Zero for a sheet without checks.
    round: usize,
    edits: Vec<Edit>,
    /// The words whose untouched rows show a correction of an earlier round.
    corrected_earlier: Vec<String>,
}

struct Edit {
    word: String,
    /// Empty if the choice was deleted.
    target: String,
    matching: Matching,
    /// In a sheet without checks, the row's origin if its choice may be just what was shown.
    possibly_shown: Option<PossiblyShown>,
}

struct PossiblyShown {
    origin: Origin,
    /// As the row has it.
    confidence: f32,
}

/// Where a sheet has each of its columns.
struct Layout<'a> {
    header: &'a Row,
}

/// What became of a row.
enum Outcome {
    Untouched,
    Edited(Edit),
    /// It was changed in a way that gives no translation, for this reason.
    Unclear(&'static str),
}

impl ReviewSheet {
    /// `None` for a sheet of another kind.
    pub fn of(sheet: &Sheet, progress: &dyn Progress) -> Option<Self> {
        // Sorting a text file moves its header too.
        let layout = sheet.rows.iter().map(|header| Layout { header }).find(Layout::is_complete)?;
        let rows: Vec<&Row> =
            sheet.rows.iter().filter(|row| row.cells != layout.header.cells && !row.is_spaced).collect();
        // Sorting only the visible columns leaves the checks in other rows, so they are found by their words.
        let checks: HashMap<u32, Check> =
            rows.iter().filter_map(|row| layout.check(row)).map(|check| (check.word, check)).collect();
        let words: HashSet<u32> = rows
            .iter()
            .flat_map(|row| spellings(layout.cell(row, "word")))
            .map(|word| checksum([&*word]))
            .collect();

        let round = checks.values().map(|check| check.round).max().unwrap_or(0);
        let mut review =
            Self { path: sheet.path.clone(), round, edits: Vec::new(), corrected_earlier: Vec::new() };
        for row in rows {
            let outcome = if checks.is_empty() {
                layout.without_checks(row)
            } else {
                layout.outcome(row, &checks, &words)
            };
            let word = layout.cell(row, "word");
            match outcome {
                Outcome::Edited(edit) if FAILED_FORMULAS.contains(&edit.target.as_str()) => {
                    review.note(row, word, "its correction is a failed formula", progress);
                }
                Outcome::Edited(edit) if is_tick(&edit) => {
                    review.note(
                        row,
                        word,
                        "its correction is a tick or a dash, and no translation",
                        progress,
                    );
                }
                Outcome::Edited(edit) => review.edits.push(edit),
                Outcome::Unclear(why) => review.note(row, word, why, progress),
                Outcome::Untouched if layout.origin(row) == Origin::Correction => {
                    review.corrected_earlier.push(without_guard(word))
                }
                Outcome::Untouched => {}
            }
        }
        Some(review)
    }

    fn note(&self, row: &Row, word: &str, why: &str, progress: &dyn Progress) {
        progress.note(&format!(
            "{}:{}: the row of {} is skipped: {why}",
            self.path.display(),
            row.line,
            quoted(word)
        ));
    }

    pub fn round(&self) -> usize {
        self.round
    }

    pub fn instructions(&self, authority: Authority) -> impl Iterator<Item = Instruction> {
        self.edits.iter().map(move |edit| {
            let option = match &edit.possibly_shown {
                Some(PossiblyShown { origin, confidence }) => TableOption {
                    confidence: *confidence,
                    ..TableOption::stated(&edit.target, origin.clone())
                },
                None => TableOption::stated(&edit.target, Origin::Correction),
            };
            let options = if edit.target.is_empty() { Vec::new() } else { vec![option] };
            Instruction {
                may_be_untouched: edit.possibly_shown.is_some(),
                ..Instruction::new(edit.word.clone(), authority, edit.matching, options)
            }
        })
    }

    /// An untouched row changes nothing, so it cannot stand in for the sheet that corrected it.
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

impl Layout<'_> {
    fn column(&self, heading: &str) -> Option<usize> {
        self.header.cells.iter().position(|cell| cell.eq_ignore_ascii_case(heading))
    }

    fn is_complete(&self) -> bool {
        self.header.cells.len() > 2
            && ["correction", "word"].iter().all(|heading| self.column(heading).is_some())
            && ["choice", "check"].iter().any(|heading| self.column(heading).is_some())
    }

    fn cell<'a>(&self, row: &'a Row, heading: &str) -> &'a str {
        row.cell(self.column(heading)).unwrap_or_default()
    }

    fn check(&self, row: &Row) -> Option<Check> {
        Check::parse(self.cell(row, "check")).map(|(check, _)| check)
    }

    fn origin(&self, row: &Row) -> Origin {
        Origin::of_signal(self.cell(row, "signal"))
    }

    /// What stands in the column `correction`, or was typed at the end of the line instead.
    fn correction<'a>(&self, row: &'a Row) -> Option<&'a str> {
        let last_cell = self.cell(row, "check");
        let at_end = Check::parse(last_cell).map_or(last_cell, |(_, rest)| rest);
        // The column `check` is hidden, so the next one that a reviewer sees lies beyond the header.
        let beyond = row.cells.iter().skip(self.header.cells.len()).map(String::as_str).take(1);
        [self.cell(row, "correction"), at_end].into_iter().chain(beyond).find(|text| !text.trim().is_empty())
    }

    /// `words` has the checksums of all words in the sheet.
    fn outcome(&self, row: &Row, checks: &HashMap<u32, Check>, words: &HashSet<u32>) -> Outcome {
        let own_check = self.check(row);
        let shown = spellings(self.cell(row, "word")).into_iter().find_map(|word| {
            let sum = checksum([&*word]);
            let check = own_check.filter(|check| check.word == sum).or(checks.get(&sum).copied())?;
            Some((word, check))
        });
        let Some((word, check)) = shown else {
            let has_lost_word = own_check.is_some_and(|check| !words.contains(&check.word));
            if has_lost_word && self.correction(row).is_none() {
                return Outcome::Unclear(
                    "its word was changed; type a translation into the column `correction`",
                );
            }
            return self.added(row);
        };

        let is_same = |heading: &str, is_sum: &dyn Fn(u32) -> bool| {
            spellings(self.cell(row, heading)).iter().any(|text| is_sum(checksum([text.as_str()])))
        };
        let runners_up = self.cell(row, "runners-up");
        let has_new_runner_up =
            !runners_up.is_empty() && !is_same("runners-up", &|sum| sum as u16 == check.runners_up);
        let typed = match self.correction(row) {
            Some(correction) => correction,
            None if self.column("choice").is_some() && !is_same("choice", &|sum| sum == check.choice) => {
                self.cell(row, "choice")
            }
            None if has_new_runner_up && runners_up.contains("; ") => {
                return Outcome::Unclear(
                    "its runners-up were changed, but are still several; type one into the column `correction`",
                );
            }
            None if has_new_runner_up => runners_up,
            None if self.has_changed_remarks(row, check) => {
                return Outcome::Unclear(
                    "it was changed in a column that holds no translation; type one into the column `correction`",
                );
            }
            None => return Outcome::Untouched,
        };
        Outcome::Edited(Edit { word, target: target(typed), matching: Matching::Exact, possibly_shown: None })
    }

    fn has_changed_remarks(&self, row: &Row, check: Check) -> bool {
        let headings = ["sentence", "signal", "rejected"];
        let cells = headings.map(|heading| self.cell(row, heading));
        let unguarded = cells.map(without_guard);
        let sums = [checksum(cells), checksum(unguarded.iter().map(String::as_str))];
        headings.iter().all(|heading| self.column(heading).is_some())
            && sums.iter().all(|&sum| sum as u16 != check.remarks)
    }

    /// A row that the reviewer added, with a word and a translation.
    fn added(&self, row: &Row) -> Outcome {
        let word = without_guard(self.cell(row, "word"));
        let second_of_two = match &row.cells[..] {
            [_, second] if row.line > self.header.line && number(second).is_none() => second,
            _ => "",
        };
        let choice = [self.cell(row, "choice"), second_of_two].into_iter().find(|text| !text.is_empty());
        match self.correction(row).or(choice) {
            Some(_) if word.is_empty() => Outcome::Unclear("it has a translation, but no word"),
            Some(typed) => Outcome::Edited(Edit {
                word,
                target: target(typed),
                matching: Matching::AnyCaseIfUnknown,
                possibly_shown: None,
            }),
            None => Outcome::Untouched,
        }
    }

    /// A row of a sheet of format 2. Its other cells may show that the choice was typed over. If
    /// they do not, only the model can tell whether it would make that choice again.
    fn without_checks(&self, row: &Row) -> Outcome {
        let Outcome::Edited(edit) = self.added(row) else { return Outcome::Untouched };
        let origin = self.origin(row);
        let is_runner_up =
            self.cell(row, "runners-up").split("; ").any(|listed| target(listed) == edit.target);
        let is_added = self.cell(row, "signal").is_empty();
        if self.correction(row).is_some() || is_runner_up || is_added {
            return Outcome::Edited(edit);
        }
        match origin {
            Origin::Copy if edit.target == edit.word => Outcome::Untouched,
            Origin::Copy => Outcome::Edited(edit),
            origin => {
                let confidence = number(self.cell(row, "confidence")).unwrap_or(0.0);
                Outcome::Edited(Edit { possibly_shown: Some(PossiblyShown { origin, confidence }), ..edit })
            }
        }
    }
}

/// A cell as it stands, and without the guard that a text file gives it. A spreadsheet may have
/// saved either kind of file as the other.
fn spellings(cell: &str) -> [String; 2] {
    [cell.to_owned(), without_guard(cell)]
}

/// Reviewers tick off the rows that need no correction.
fn is_tick(Edit { word, target, .. }: &Edit) -> bool {
    let is_mark = ["-", "–", "—", "✓", "✔", "√", "+", "?"].contains(&target.as_str())
        && word.contains(char::is_alphabetic);
    is_mark || (target.eq_ignore_ascii_case("ok") && !word.to_lowercase().starts_with("ok"))
}

fn target(typed: &str) -> String {
    let text = without_guard(&single_spaced(typed));
    ANNOTATION.replace(&text, "").into_owned()
}

//! Tests that write a review sheet, edit it as a reviewer might, and read it back.

use std::path::Path;

use proptest::prelude::*;

use super::*;
use crate::formats::sheet::{Sheet, WorkbookNumbers};
use crate::lexicon::Authority;
use crate::testing::{Notes, assert_fails};

/// Makes a row whose best translation is `choice`. Its runners-up, the next best, are "chef" and "Koch".
fn row(word: &str, choice: &str) -> ReviewRow {
    let runners_up = "chef (0.31); Koch (0.02)".into();
    ReviewRow {
        word: word.into(),
        choice: choice.into(),
        signal: "neighbour".into(),
        runners_up,
        ..ReviewRow::default()
    }
}

/// Returns each correction in a sheet as "word=target", and the notes that reading it gave to the user. A
/// deleted translation shows as "word=".
fn corrections(path: &Path) -> (Vec<String>, String) {
    let notes = Notes::default();
    let sheet = ReviewSheet::of(&Sheet::load(path, WorkbookNumbers::AllDigits).unwrap(), &notes).unwrap();
    // The authority only ranks the instructions against those of other files, and does not matter here.
    let shown = sheet.instructions(Authority::Correction(1)).map(|instruction| {
        format!("{}={}", instruction.source, instruction.options.first().map_or("", |option| &option.target))
    });
    (shown.collect(), notes.text())
}

/// Writes a sheet of two rows, edits its text, and returns its [`corrections`]. It also asserts that lexfill
/// refuses to overwrite the edited file. A row ends in an empty column for the correction, and then its
/// check: checksums that start with "r1-" in round 1.
fn edited(edit: impl Fn(&str) -> String) -> (Vec<String>, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("review.tsv");
    write(&path, &[row("Koch", "cook"), row("1.50", "1,50")], 1).unwrap().commit().unwrap();
    std::fs::write(&path, edit(&std::fs::read_to_string(&path).unwrap())).unwrap();
    // The closure tells whether this run would give a word the same translation as the sheet does. It is
    // called only for a sheet without the column `check`.
    assert_fails(ensure_replaceable(&path, &|_, _| true), "will not be replaced");
    corrections(&path)
}

#[test]
fn a_translation_may_be_typed_into_any_cell_that_holds_one() {
    // The choice is typed over: in another case, with a pasted runner-up, and with the word itself.
    assert_eq!(edited(|text| text.replace("cook", "Cook")).0, ["Koch=Cook"]);
    assert_eq!(edited(|text| text.replace("cook", "chef (0.31)")).0, ["Koch=chef"]);
    assert_eq!(edited(|text| text.replace("cook", "Koch")).0, ["Koch=Koch"]);
    // All runners-up but one are deleted, which picks that one.
    assert_eq!(edited(|text| text.replacen("; Koch (0.02)", "", 1)).0, ["Koch=chef"]);
    // The column `correction` is filled in.
    assert_eq!(edited(|text| text.replacen("\t\tr1-", "\tbaker\tr1-", 1)).0, ["Koch=baker"]);
    // The translation is typed directly after the last row's check, in the same cell.
    assert_eq!(edited(|text| format!("{}1.5\n", text.trim_end())).0, ["1.50=1.5"]);
    // A row of two cells is added.
    assert_eq!(edited(|text| format!("{text}Tee\tchai\n")).0, ["Tee=chai"]);
    // The choice is deleted.
    assert_eq!(edited(|text| text.replace("cook", "")).0, ["Koch="]);
    // The translation is typed into a new cell beyond the last row's check.
    assert_eq!(edited(|text| format!("{}\t1.5\n", text.trim_end())).0, ["1.50=1.5"]);
    // "OK" in the column `correction` only ticks the row off, and is no translation.
    assert!(edited(|text| text.replacen("\t\tr1-", "\tOK\tr1-", 1)).0.is_empty());
}

#[test]
fn sorting_and_deleting_rows_corrects_nothing() {
    let nothing = (Vec::new(), String::new());
    assert_eq!(edited(|text| text.lines().rev().map(|line| format!("{line}\r\n")).collect()), nothing);
    assert_eq!(edited(|text| text.lines().take(2).map(|line| format!("{line}\n")).collect()), nothing);

    let sort_all_but_the_checks = |text: &str| {
        let rows: Vec<(&str, &str)> = text.lines().map(|line| line.rsplit_once('\t').unwrap()).collect();
        // The two rows below the header swap their cells, while their checks stay in place.
        [(0, 0), (2, 1), (1, 2)]
            .map(|(cells, check)| format!("{}\t{}\n", rows[cells].0, rows[check].1))
            .concat()
    };
    assert_eq!(edited(sort_all_but_the_checks), nothing);
}

#[test]
fn a_change_that_gives_no_translation_is_reported() {
    // The edits hit the first row's word, its signal and its choice. That row is line 2 of the file.
    for (from, to, cause) in [
        ("\nKoch", "\nchef", "its word was changed"),
        ("neighbour", "wrong!", "holds no translation"),
        ("cook", "#N/A", "formula"),
    ] {
        let (found, notes) = edited(|text| text.replacen(from, to, 1));
        assert!(found.is_empty() && notes.contains("review.tsv:2: ") && notes.contains(cause), "{notes}");
    }
}

#[test]
fn a_cell_that_is_too_long_for_a_spreadsheet_is_cut() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("review.xlsx");
    // Excel refuses a cell of more than 32,767 units of UTF-16, so writing succeeds only if it is cut.
    write(&path, &[row(&"𝔞".repeat(40_000), "x")], 1).unwrap().commit().unwrap();
    ensure_replaceable(&path, &|_, _| true).unwrap();
}

/// A pattern for texts made of the pieces that most often trip up escaping and spreadsheet programs.
const ODD_TEXT: &str = "([ä\"'&|,;#=@01.\u{a0}\u{c}-]|&#x000D;|_x0041_|#N/A|true|choice){1,3}";

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn an_untouched_sheet_has_no_corrections_and_may_be_replaced(
        words in prop::collection::btree_map(ODD_TEXT, ODD_TEXT, 0..4),
        name in "review\\.(tsv|xlsx)",
    ) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        let rows: Vec<ReviewRow> = words.iter().map(|(word, choice)| ReviewRow { sentence: word.clone(), ..row(word, choice) }).collect();
        write(&path, &rows, 3).unwrap().commit().unwrap();
        prop_assert_eq!(corrections(&path), (Vec::new(), String::new()));
        prop_assert!(ensure_replaceable(&path, &|_, _| true).is_ok());
    }
}

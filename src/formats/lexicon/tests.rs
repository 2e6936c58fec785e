//! Tests of reading lexicon files, and that a written lexicon reads back unchanged.

use proptest::prelude::*;

use super::*;
use crate::lexicon::{Lexicon, TableOption};
use crate::progress::Silent;
use crate::testing::{Notes, assert_fails, file};

/// Reads a lexicon file, and keeps for each source the options of the highest authority. They are sorted
/// last, and so replace the others in the map.
fn read(content: impl AsRef<[u8]>, progress: &dyn Progress) -> Result<Lexicon> {
    let files = LexiconFiles::open(&[file(content).path()])?;
    let mut instructions = files.read(&ExpectedLanguages::default(), progress)?.instructions;
    crate::sort::by_key(&mut instructions, |instruction| instruction.authority);
    Ok(Lexicon {
        entries: instructions
            .into_iter()
            .map(|instruction| (instruction.source, instruction.options))
            .collect(),
    })
}

/// Shows the options that are not withheld, each as "source=target:score ". The score is that for p(target |
/// source).
fn offered(content: &str) -> Result<String> {
    let entries = read(content, &Silent)?.entries;
    let rows = entries.iter().flat_map(|(source, rows)| rows.iter().map(move |row| (source, row)));
    let shown = rows.filter(|(_, row)| !row.is_withheld());
    Ok(shown.map(|(source, row)| format!("{source}={}:{:.2} ", row.target, row.scores.direct)).collect())
}

#[test]
fn targets_without_probabilities_get_equal_shares() {
    // A repeated row counts once, and the two spaces in "royal  court" become one.
    assert_eq!(
        offered("Hof\tyard\nHof\troyal  court\nHof\tyard\n").unwrap(),
        "Hof=yard:0.50 Hof=royal court:0.50 "
    );
}

#[test]
fn a_header_names_the_columns_and_the_best_comes_first() {
    let found = offered("Probability;Target;Source\n25%;yard;Hof\n0,75;court;Hof\n").unwrap();
    assert_eq!(found, "Hof=court:0.75 Hof=yard:0.25 ");
}

#[test]
fn a_correction_replaces_what_lexfill_wrote() {
    // The columns are source, target, probability, inverse and signal. Only lexfill's rows have a signal.
    let written = "Hof\tcourt\t0.9\t1\tneighbour\nHof\tHof\t0.1\t1\tcopy\n";
    for correction in [
        "Hof\tyard\n",
        // A correction may spell its source in another case.
        "HOF\tyard\n",
        "Hof\tyard\t1\n",
        // A text in the column of probabilities is a comment.
        "Hof\tyard\tsee a note\n",
        // The user has typed over a copy's target. That makes the row the user's, and voids its scores.
        "Hof\tyard\t0.1\t1\tcopy\n",
    ] {
        assert_eq!(offered(&format!("{written}{correction}")).unwrap(), "Hof=yard:1.00 ", "{correction}");
    }
}

#[test]
fn a_preferred_target_comes_first_and_a_forbidden_one_is_withheld() {
    // An admitted target weighs a hundredth of a preferred one. A target without a status is admitted, and
    // "deprecated" and "obsolete" mean forbidden.
    let expected = "Hof=yard:0.99 Hof=farm:0.01 ";
    for saved in [
        "source,target,status\nHof,court,forbidden\nHof,farm,\nHof,yard,preferred\n",
        "Hof\tcourt\tdeprecated\nHof\tfarm\tadmitted\nHof\tyard\tPreferred\n",
        // Only the status after the target counts. The other one describes the source.
        "de,status,en,status\nHof,preferred,court,obsolete\nHof,obsolete,farm,\nHof,,yard,preferred\n",
    ] {
        assert_eq!(offered(saved).unwrap(), expected, "{saved}");
    }
}

#[test]
fn bad_rows_are_errors() {
    assert_fails(offered("a\tb\nc\td\t-3.5\n"), ":2: \"-3.5\" is not a probability");
    assert_fails(offered("a\tb\nc\n"), ":2: \"c\" is not one source and one target");
    assert_fails(offered("source,target,score\na,b,0,25\n"), ":2: \"0,25\" is two cells");
    assert_fails(offered("source,probability\na,0.5\n"), "does not say which columns");
}

#[test]
fn a_column_of_fractions_under_an_unknown_heading_is_reported() {
    let notes = Notes::default();
    read("source;target;p(e|f)\na;b;0,5\n", &notes).unwrap();
    assert!(notes.text().contains("the column \"p(e|f)\" is not used"));
}

#[test]
fn rows_without_a_clear_target_are_reported() {
    let notes = Notes::default();
    // "Hof" has no target, and that of "Boot" has a line break.
    let lexicon = read("Hof,\nHaus,house\nBoot,\"boat\nship\"\n", &notes).unwrap();
    assert_eq!(lexicon.entries.keys().collect::<Vec<_>>(), ["Haus"]);
    assert!(notes.text().contains("skipped 2 lines without a clear pair, such as line 1: \"Hof\""));
}

/// A pattern for words made of the pieces that most often trip up escaping and the guessing of headers.
const ODD_WORD: &str =
    "([ä\"'&|,;#=@1\u{a0}\r\0\u{c}\u{feff}-]|&#x000D;|NULL|#N/A|\\{m\\}|source|de|en){1,3}";

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, ..crate::testing::seeded() })]

    #[test]
    fn a_written_lexicon_reads_back_and_holds_no_formula(
        rows in prop::collection::btree_map(ODD_WORD, (prop::collection::vec(ODD_WORD, 1..3), 0u8..=100), 0..5)
    ) {
        // A row with the signal of a candidate source, here "x", counts as lexfill's own and is read literally.
        let entry = |(source, (target, percent)): (String, (Vec<String>, u8))| {
            (source, vec![TableOption::new(target.join(" "), f32::from(percent) / 100.0, Origin::of_signal("x"))])
        };
        let lexicon = Lexicon { entries: rows.into_iter().map(entry).collect() };
        let mut out = Vec::new();
        lexicon.write(&mut out).unwrap();
        let text = String::from_utf8(out).unwrap();
        // A spreadsheet program takes a cell that starts with one of these characters for a formula.
        prop_assert!(!text.split(['\t', '\r', '\n']).any(|cell| cell.starts_with(['=', '+', '-', '@'])));
        prop_assert_eq!(read(text, &Silent).unwrap(), lexicon);
    }
}

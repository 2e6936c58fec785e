//! What users stored with a release must open in every later one.

use crate::harness::*;

#[test]
fn format_1_files_give_what_they_gave() {
    let sandbox = Sandbox::new();
    sandbox.link("stored", format!("{ROOT}/testdata/format-1"));
    let expected = sandbox.read("stored/lexicon.tsv");
    let found = sandbox
        .shell("cut -f 1 stored/lexicon.tsv | uniq | lexfill translate --model stored/model.gz -k 1", 0)
        .out;
    assert_eq!(columns(&found).len(), columns(&expected).len());
    for (found, expected) in columns(&found).iter().zip(columns(&expected)) {
        assert_eq!((&found[..2], found[4]), (&expected[..2], expected[4]));
    }
    sandbox.ok("augment --lexicon stored/lexicon.tsv --ini demo/moses.ini --input demo/test.de -o out");
    assert_has(&sandbox.read("out/phrase-table.gz"), "Gartentisch ||| garden table |||");
}

/// A copy of the files of format 2, whose ini is pointed at the copy.
fn format_2() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.shell(&format!("cp -r {ROOT}/testdata/format-2/. ."), 0);
    sandbox.shell("sed \"s|/tmp/format-2|$PWD|\" out/moses.ini > moved.ini", 0);
    sandbox
}

fn translation(sandbox: &Sandbox, flags: &str) -> String {
    sandbox.ok(&format!("augment --ini moses.ini --input text.de {flags} -o new"));
    sandbox.ok("decode -f new/moses.ini < text.de").out
}

/// The guards, the scoring weights and the case of a guess are no part of what a model stores. So a word may
/// have another case now, and one or two may be left untranslated or become another of their stored options.
fn assert_same_words(found: &str, stored: &str) {
    let source = include_str!("../../testdata/format-2/text.de");
    let [found, stored] = [found, stored].map(|text| text.split_whitespace().collect::<Vec<_>>());
    assert_eq!(found.len(), stored.len());
    let pairs = found.iter().zip(stored);
    let changed: Vec<_> = pairs.filter(|(found, stored)| !found.eq_ignore_ascii_case(stored)).collect();
    let rows = columns(include_str!("../../testdata/format-2/out/lexicon.tsv"));
    let are_options_of_one_word = |one: &str, other: &str| {
        let mut sources = rows.iter().filter(|row| row[1] == one).map(|row| row[0]);
        sources.any(|source| rows.iter().any(|row| row[..2] == [source, other]))
    };
    let is_allowed = |found: &str, stored: &str| {
        source.split_whitespace().any(|word| word == found) || are_options_of_one_word(found, stored)
    };
    assert!(
        changed.len() <= 2 && changed.iter().all(|(found, stored)| is_allowed(found, stored)),
        "{changed:?}"
    );
}

#[test]
fn a_format_2_model_gives_what_it_gave() {
    let sandbox = format_2();
    let stored = sandbox.read("words.tsv");
    let found = sandbox.shell("cut -f 1 words.tsv | uniq | lexfill translate --model model.gz -k 1", 0).out;
    assert_eq!(columns(&found).len(), columns(&stored).len());
    for (found, stored) in columns(&found).iter().zip(columns(&stored)) {
        assert_eq!(
            (found[0], found[1].to_lowercase(), found[4]),
            (stored[0], stored[1].to_lowercase(), stored[4])
        );
        let has_same_case = found[1] == stored[1];
        let [found, stored] = [found[2], stored[2]].map(|confidence| confidence.parse::<f32>().unwrap());
        assert!(!has_same_case || (found - stored).abs() < 0.01, "{found} was {stored}");
    }
    assert_same_words(
        &translation(&sandbox, "--model model.gz --terms terms.tsv"),
        &sandbox.read("translation.en"),
    );
    assert_has(&sandbox.read("new/lexicon.tsv"), "\tphrase\t");
}

#[test]
fn a_six_column_lexicon_gives_the_same_translation() {
    let sandbox = format_2();
    assert_eq!(translation(&sandbox, "--lexicon out/lexicon.tsv"), sandbox.read("translation.en"));
}

#[test]
fn a_format_2_review_sheet_means_what_it_meant() {
    let sandbox = format_2();
    let sheets = [
        ("review.tsv", "corrected.en"),
        ("review.xlsx", "corrected.en"),
        ("untouched.tsv", "translation.en"),
    ];
    for (sheet, expected) in sheets {
        let found = translation(&sandbox, &format!("--model model.gz --terms terms.tsv --lexicon {sheet}"));
        assert_same_words(&found, &sandbox.read(expected));
    }
}

#[test]
fn a_format_2_folder_still_runs_and_can_be_written_again() {
    let sandbox = format_2();
    assert_eq!(sandbox.ok("decode -f moved.ini < text.de").out, sandbox.read("translation.en"));

    let again = "augment --ini moses.ini --input text.de --model model.gz --terms terms.tsv -o out";
    sandbox.ok(again);
    assert_same_words(&sandbox.ok("decode -f out/moses.ini < text.de").out, &sandbox.read("translation.en"));
    sandbox.fails(&format!("{again} --review review.tsv"), 1, "will not be replaced");
}

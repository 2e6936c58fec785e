//! `train` and `augment` check a dev set as strictly as an input.

use crate::harness::*;

const TRAIN: &str = "train --ini demo/moses.ini -o model";
const AUGMENT: &str = "augment --ini demo/moses.ini --input demo/test.de -o out";

/// With the demo's test set, eight times over, as `source` and `reference`.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("source", sandbox.read("demo/test.de").repeat(8));
    sandbox.write("reference", sandbox.read("demo/test.en").repeat(8));
    sandbox
}

#[test]
fn a_file_that_is_untokenised_blank_or_in_columns_is_refused_by_name() {
    let sandbox = sandbox();
    for (name, original) in [("raw.de", "source"), ("raw.en", "reference")] {
        sandbox.write(name, sandbox.read(original).replace(" .", ".").replace(" ,", ","));
    }
    sandbox.shell("paste reference reference > two; sed 's/.*//' reference > blank", 0);

    for command in [TRAIN, AUGMENT] {
        for (source, reference, cause) in [
            ("source", "raw.en", "the dev reference raw.en is not tokenised"),
            ("raw.de", "reference", "the dev source raw.de is not tokenised"),
            ("source", "two", "two:1: the file has columns"),
            ("source", "blank", "blank: this file of the dev set has no words"),
        ] {
            sandbox.fails(&format!("{command} --dev-source {source} --dev-reference {reference}"), 1, cause);
        }
    }
    let accepted = sandbox.ok(&format!("{AUGMENT} --dev-source source --dev-reference raw.en --as-is"));
    assert_has(&accepted.err, "raw.en is not tokenised");
}

#[test]
fn a_pair_with_an_empty_side_is_left_out() {
    let sandbox = sandbox();
    let refit = |source: &str, reference: &str| {
        let notes = sandbox.ok(&format!("{AUGMENT} --dev-source {source} --dev-reference {reference}")).err;
        (sandbox.read("out/moses.ini"), notes)
    };
    sandbox.shell(
        "sed '3~3s/.*//' reference > gaps; sed 3~3d source > fewer.de; sed 3~3d reference > fewer.en",
        0,
    );

    let (with_gaps, notes) = refit("source", "gaps");
    assert_has(&notes, "gaps:3: the line is empty");
    assert_eq!(with_gaps, refit("fewer.de", "fewer.en").0);
}

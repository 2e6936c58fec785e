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

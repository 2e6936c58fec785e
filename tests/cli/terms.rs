//! The user's terms, and corrections from a review sheet.

use crate::harness::*;

fn translated(sandbox: &Sandbox, flags: &str) -> (String, String) {
    let notes = sandbox.ok(&format!("augment --ini demo/moses.ini --input demo/test.de {flags} -o out")).err;
    (sandbox.shell("lexfill decode -f out/moses.ini < demo/test.de", 0).out, notes)
}

#[test]
fn terms_are_translated_as_told_and_other_sentences_do_not_change() {
    let sandbox = Sandbox::new();
    let source = sandbox.read("demo/test.de");
    let words: Vec<&str> = source.lines().next().unwrap().split(' ').collect();
    let (phrase, known) = (words[1..3].join(" "), "ist");
    sandbox.write(
        "terms",
        format!("{phrase}\tzzz yyy\n{}\tshorter\n{known}\tqqq\nnie gesehen\tabsent\n", words[1]),
    );
    let before = sandbox.shell("lexfill decode -f demo/moses.ini < demo/test.de", 0).out;
    for form in ["merged", "second-table"] {
        let (after, notes) = translated(&sandbox, &format!("--terms terms --form {form}"));
        assert_has(after.lines().next().unwrap(), "zzz yyy");
        assert_has(&notes, " of 4 terms matched");
        for ((source, before), after) in source.lines().zip(before.lines()).zip(after.lines()) {
            let count = |line: &str, wanted: &str| line.split(' ').filter(|word| *word == wanted).count();
            assert!(source.contains(&phrase) || count(source, known) == count(after, "qqq"), "{after}");
            assert!(count(source, known) + count(source, words[1]) > 0 || before == after, "{after}");
        }
        let table = sandbox
            .snapshot("out")
            .into_iter()
            .find(|(path, _)| path.to_string_lossy().ends_with("-table.gz"))
            .unwrap();
        sandbox.shell("cp out/lexicon.tsv again", 0);
        translated(&sandbox, &format!("--lexicon again --form {form}"));
        assert!(sandbox.snapshot("out").contains(&table));
    }
}

#[test]
fn a_forbidden_target_is_taken_out_of_the_table_or_the_form_is_refused() {
    let sandbox = Sandbox::new();
    sandbox
        .write("table", format!("{TABLE}das Haus ||| the house ||| 1 1 1 1 ||| 0-0 1-1 ||| 1 1 1 ||| |||\n"));
    sandbox.write("terms", "source,target,status\nHaus,house,forbidden\n");
    sandbox.write("text", "das Haus\n");
    sandbox.ok("augment --table table --terms terms --input text -o out");
    assert!(!sandbox.read("out/phrase-table.gz").contains("house"));
    sandbox.fails(
        "augment --table table --terms terms --input text --form second-table -o out",
        1,
        "only forbidden targets",
    );
    sandbox.fails("augment --table table --terms terms --stream", 1, "only forbidden targets");
}

#[test]
fn an_untouched_review_changes_nothing_and_every_correction_arrives() {
    let sandbox = Sandbox::with_model();
    let (first, _) = translated(&sandbox, "--model model --review review.xlsx");
    assert_eq!(translated(&sandbox, "--model model --lexicon review.xlsx --review review.tsv").0, first);

    let sheet = sandbox.read("review.tsv");
    let corrected = sheet.lines().enumerate().map(|(nth, row)| {
        if nth == 0 { format!("{row}\n") } else { format!("{row}fixed{}\n", "x".repeat(nth)) }
    });
    sandbox.write("review.tsv", corrected.collect::<String>());
    let (after, _) = translated(&sandbox, "--model model --lexicon review.tsv");
    (1..sheet.lines().count()).for_each(|nth| assert_has(&after, &format!("fixed{} ", "x".repeat(nth))));
    sandbox.fails(
        "augment --model model --ini demo/moses.ini --input demo/test.de --review review.tsv -o out",
        1,
        "holds corrections",
    );
}

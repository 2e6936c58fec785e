//! The user's terms, and the words to keep.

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
        let folder = sandbox.snapshot("out");
        sandbox.shell("cp out/lexicon.tsv again", 0);
        translated(&sandbox, &format!("--lexicon again --form {form}"));
        assert!(sandbox.snapshot("out") == folder);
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
    let notes = sandbox.ok("augment --table table --terms terms --stream < text").err;
    assert_has(&notes, "line 1: \"Haus\" is not enforced");
    assert_has(&notes, "0 of 1 term matched");
}

/// Translates `text` with the demo's system, or with the sandbox's own `ini`.
fn with_terms(sandbox: &Sandbox, ini: &str, terms: &str, text: &str) -> String {
    sandbox.write("terms", terms);
    sandbox.write("text", text);
    sandbox.ok(&format!("augment --ini {ini} --terms terms --input text --as-is -o out"));
    sandbox.ok("decode -f out/moses.ini < text").out
}

/// The demo's ini, with its paths from the sandbox and some text replaced.
fn demo_ini(sandbox: &Sandbox, from: &str, to: &str) {
    sandbox.write("ini", sandbox.read("demo/moses.ini").replace("path=", "path=demo/").replace(from, to));
}

#[test]
fn no_weight_and_no_language_model_undoes_a_term() {
    let sandbox = Sandbox::new();
    let check = || {
        assert_has(
            &with_terms(&sandbox, "ini", "Haus\tzzz yyy xxx www\n", "die Kinder spielen im Haus .\n"),
            "zzz yyy xxx www",
        )
    };
    for weights in ["-0.2 0.2 0.2 0.2", "-1 -1 -1 -1", "0 0 0 0"] {
        demo_ini(&sandbox, "0.2 0.2 0.2 0.2", weights);
        check();
    }
    assert_has(&sandbox.ok("decode -f out/moses.ini -show-weights").out, "Terms0 UNTUNEABLE");

    sandbox.shell("gzip -dc demo/lm.arpa.gz | grep -v '<unk>' > lm", 0);
    demo_ini(&sandbox, "demo/lm.arpa.gz", "lm");
    check();
}

#[test]
fn the_longer_term_wins_though_the_shorter_ones_stand_alone_elsewhere() {
    let terms = "Amt\toffice\nUmwelt\tnature\nAmt für Umwelt\tagency\nneue Amt\tnew body of the state\n";
    let found =
        with_terms(&Sandbox::new(), "demo/moses.ini", terms, "neue Amt für Umwelt\nAmt\nUmwelt\nneue Amt\n");
    assert_eq!(
        found.lines().skip(1).map(str::trim).collect::<Vec<_>>(),
        ["office", "nature", "new body of the state"]
    );
    assert_has(found.lines().next().unwrap(), "agency");
}

#[test]
fn the_decoder_chooses_among_a_terms_forms_and_keeps_the_entries_that_obey_it() {
    let sandbox = Sandbox::new();
    let entries = [
        ("cell", "клетка", 0.9),
        ("cell", "ячейке", 0.001),
        ("cells", "ячейки", 0.1),
        ("in the", "в", 0.9),
        ("in the cell", "в ячейке", 0.5),
        ("in the cell", "в клетке", 0.9),
    ];
    sandbox.write(
        "table",
        entries.map(|(source, target, p)| format!("{source} ||| {target} ||| {p} {p} {p} {p}\n")).concat(),
    );
    sandbox.write("ini", "[feature]\nUnknownWordPenalty\nPhraseDictionaryMemory num-features=4 path=table\n[distortion-limit]\n0\n");
    let found = with_terms(
        &sandbox,
        "ini --source-lang en --target-lang ru",
        "cell\tячейка\n",
        "in the cell\ncell\ncells\n",
    );
    assert_eq!(found, "в ячейке \nячейка \nячейки \n");

    // The lexicon lists the forms, so it gives the same table without the languages.
    sandbox.ok("augment --ini ini --lexicon out/lexicon.tsv --input text --as-is -o again");
    assert_eq!(sandbox.read("again/term-table.gz"), sandbox.read("out/term-table.gz"));
}

#[test]
fn a_term_longer_than_moses_usual_phrases_is_enforced() {
    let sentence =
        "der Mann ist in der Stadt und die Frau ist in dem Haus und das Kind ist in der Schule .\n";
    let terms = format!("{}\teverybody is away .\n", sentence.trim());
    assert_eq!(with_terms(&Sandbox::new(), "demo/moses.ini", &terms, sentence), "everybody is away . \n");
}

#[test]
fn without_an_ini_a_term_is_forced_by_its_scores() {
    let sandbox = Sandbox::new();
    sandbox.write("table", TABLE);
    sandbox.write("terms", "Haus\tvilla\n");
    sandbox.write("text", "das Haus\n");
    assert_has(&sandbox.ok("augment --table table --terms terms --input text -o out").err, "tuning may undo");
    sandbox.write(
        "ini",
        "[feature]\nUnknownWordPenalty\nPhraseDictionaryMemory num-features=4 path=out/phrase-table.gz\n",
    );
    assert_has(&sandbox.ok("decode -f ini < text").out, "villa");
}

#[test]
fn a_known_word_or_a_phrase_is_kept_and_the_words_of_a_phrase_are_not() {
    let sandbox = Sandbox::new();
    sandbox.write("keep", "MARKT\nDach der Kirche\nHaus ist\n");
    let (after, notes) = translated(&sandbox, "--keep keep");
    assert_has(&after, "the Bauer sold Kartoffeln on the Markt .");
    assert_has(&after, "the Dach der Kirche .");
    assert_has(&notes, "so they are translated; give each a line of its own: \"ist\"");
}

#[test]
fn markup_masks_a_term_also_across_the_texts_own_tags() {
    let sandbox = Sandbox::new();
    demo_ini(&sandbox, "[mapping]", "[xml-input]\ninclusive\n[mapping]");
    sandbox.write("terms", "Tee mit Honig\tchai\nHonig\tnectar\n");
    let marked = sandbox
        .shell("echo 'Honig Tee mit <b> Honig </b>' | lexfill augment --stream --ini ini --terms terms", 0);
    let beside = r#"<n span="1-3" translation="chai" prob="1"/>"#;
    let enclosing = r#"<n translation="nectar" prob="1">term__Honig</n>"#;
    assert_eq!(marked.out, format!("{beside} {enclosing} term__Tee term__mit <b> term__Honig </b>\n"));
    assert_has(&marked.err, "2 of 2 terms matched, 2 times in all");
}

#[test]
fn terms_alone_leave_the_reordering_model_as_it_is() {
    let sandbox = Sandbox::new();
    sandbox.write("terms", "Markt\tfair\n");
    sandbox.write("reordering.minlexr", "");
    demo_ini(&sandbox, "demo/reordering-table.txt", "reordering");
    sandbox.ok("augment --ini ini --terms terms --input demo/test.de -o out");
    assert!(!sandbox.read("out/moses.ini").contains("default-scores"));
}

#[test]
fn terms_for_known_words_do_not_count_as_confident_unknown_words() {
    let sandbox = Sandbox::with_model();
    sandbox.write("terms", "Tee\tchai\nMarkt\tbazaar\ntrinkt\tsips\n");
    sandbox.write("text", "Gosling trinkt Tee auf dem Markt .\n");
    let summary =
        sandbox.ok("augment --model model --ini demo/moses.ini --terms terms --input text -o out").err;
    assert_has(&summary, "\n0% of the words have a confident translation");
}

#[test]
fn every_dropped_entry_is_listed_in_the_folder() {
    let sandbox = Sandbox::new();
    let untranslated: String = (0..50).map(|nth| format!("Wort{nth},\n")).collect();
    sandbox.write("terms", format!("de,en\nMarkt,fair\n{untranslated}"));
    assert_has(
        &translated(&sandbox, "--terms terms").1,
        "dropped 50 entries: no term in the target language",
    );
    assert_has(
        &sandbox.read("out/dropped-terms.tsv"),
        "terms\t52\tWort49\t\tno term in the target language\n",
    );
}

#[test]
fn compare_counts_the_uses_that_each_translation_obeys() {
    let sandbox = Sandbox::new();
    sandbox.write("terms", "Markt\tbazaar\nTee\ttea\nist\tis\nKirche\t<b>chapel</b>\n");
    sandbox.shell("lexfill decode -f demo/moses.ini < demo/test.de > before", 0);
    sandbox.write("after", translated(&sandbox, "--terms terms").0);
    let compare = "compare --reference demo/test.en before after --source demo/test.de --terms terms";

    // "ist" occurs twice, and the others once. The baseline says "market" and "church".
    let systems = sandbox.json(&format!("{compare} --html page"))["systems"].clone();
    assert_eq!(
        [&systems[0]["terms"]["uses"], &systems[0]["terms"]["obeyed"], &systems[1]["terms"]["obeyed"]],
        [5, 3, 5]
    );
    assert_eq!(
        systems[0]["terms"]["missed"][0],
        serde_json::json!({"line": 1, "source": "Markt", "expected": ["bazaar"], "forbidden": []})
    );
    assert_has(&sandbox.ok(compare).out, "line 1  Markt   lacks bazaar");
    assert_has(&sandbox.read("page"), "lacks &#60;b&#62;chapel");
}

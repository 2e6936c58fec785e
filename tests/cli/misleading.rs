//! Inputs that would give a wrong result in silence.

use crate::harness::*;

#[test]
fn text_that_is_prepared_otherwise_is_named() {
    let sandbox = Sandbox::new();
    for (line, status, cause) in [
        ("der Ba@@ uer ver@@ kauft Tee .", 1, "subwords"),
        ("▁der ▁Ba uer", 1, "subwords"),
        ("((('der',1.0,1),),(('Tee',1.0,1),),)", 1, "lattice"),
        ("我的祖母每天早上喝茶", 1, "not segmented"),
        ("der Tee @-@ Markt", 0, "@-@"),
        ("der <b> Tee </b>", 0, "tags"),
        ("Der Tee ist gut .", 0, "not truecased"),
        ("der Tee fÃ¼r die Kinder", 0, "Latin-1"),
        ("mbwa na paka wako hapa", 0, "another language"),
    ] {
        sandbox.write("text", format!("{line}\n").repeat(30));
        sandbox.fails("oov --ini demo/moses.ini text", status, cause);
    }
    assert!(!sandbox.ok("oov --ini demo/moses.ini demo/test.de").err.contains("note"));
}

#[test]
fn a_model_of_another_system_is_named() {
    let sandbox = Sandbox::new();
    sandbox.ok("train --ini demo/moses.ini --source-lang deu -o model");
    sandbox.shell("awk -F' [|][|][|] ' '{print $2\" ||| \"$1\" ||| \"$3}' demo/phrase-table.txt > turned", 0);
    let oov = "lexfill oov --model model --table turned demo/test.en";
    assert_has(&sandbox.shell(&format!("{oov} || true"), 0).err, "for another system");
    assert_has(&sandbox.shell(&format!("{oov} --source-lang en"), 1).err, "source language is de, not en");
}

#[test]
fn marks_and_wrappers_are_not_scored() {
    let sandbox = Sandbox::new();
    let segments =
        |id: &str, text: &str| format!("<doc sysid=\"{id}\">\n<seg id=\"1\">{text}</seg>\n</doc>\n");
    sandbox.write(
        "ref.sgm",
        format!("<refset>\n{}{}</refset>\n", segments("a", "x y z"), segments("b", "the farmer sells tea")),
    );
    sandbox.write("ref.tsv", "x y z\tthe farmer sells tea\n");
    sandbox.write("ref.0", "x y z\n");
    sandbox.write("ref.1", "the farmer sells tea\n");
    sandbox.write("out", "the |0-0| far@@ mer sells |1-2| tea|UNK|UNK|UNK |3-3| \n");
    for references in ["ref.sgm", "ref.tsv", "ref.0 ref.1"] {
        let scores = sandbox.json(&format!("compare --reference {references} out"));
        assert_eq!(
            (&scores["systems"][0]["name"], &scores["systems"][0]["chrf"]["score"]),
            (&"out".into(), &100.0.into())
        );
        assert_has(scores["signatures"]["bleu"].as_str().unwrap(), "nrefs:2");
    }
}

#[test]
fn scores_that_mean_little_get_a_note() {
    let sandbox = Sandbox::new();
    for (reference, translation, cause) in [
        ("a dog.", "a dog .", "out is tokenised and ref is not"),
        ("A dog", "a dog", "out is in lower case"),
        ("a dog", "a <b> dog </b>", "out has tags"),
        ("a dog", "0 ||| a dog ||| -3", "n-best"),
        ("ภาษาไทยไม่มีช่องว่าง", "ภาษาไทย", "--tokenize char"),
    ] {
        sandbox.write("ref", reference);
        sandbox.write("out", translation);
        sandbox.fails("compare --reference ref out", 0, cause);
    }
}

#[test]
fn chinese_is_scored_by_its_characters() {
    let sandbox = Sandbox::new();
    sandbox.write("ref", "我的祖母每天早上喝茶。\n农民在市场上卖土豆。\n河上的桥非常窄。\n");
    sandbox.write("out", "我的祖母每天晚上喝茶。\n农民在市场上卖苹果。\n河上的桥非常长。\n");
    // sacreBLEU 2.6, with -l en-zh.
    assert_has(&sandbox.ok("compare --reference ref out --target-lang zh").out, "68.95");
}

#[test]
fn unknown_words_are_counted_alike_for_any_source_and_baseline() {
    let sandbox = Sandbox::with_model();
    let script = r"lexfill augment --model model --ini demo/moses.ini --input demo/test.de -o out
        lexfill decode -f out/moses.ini < demo/test.de > after; lexfill decode -f demo/moses.ini < demo/test.de > before
        sed -E 's/ ([.,?!])/\1/g; s/^./\U&/' demo/test.de > raw; sed -E 's/[^ ]+/&|X/g' demo/test.de > factored";
    sandbox.shell(script, 0);
    let counts = |source: &str, baseline: &str| {
        let scores = sandbox.json(&format!(
            "compare --reference demo/test.en {baseline} after --source {source} --lexicon out/lexicon.tsv"
        ));
        ["tokens", "right"].map(|key| scores["systems"][1]["unknown_words"][key].as_f64().unwrap())
    };
    let usual = counts("demo/test.de", "before");
    assert_eq!(usual[0], 52.0);
    assert_eq!(
        [counts("raw", "before"), counts("factored", "before"), counts("demo/test.de", "demo/test.en")],
        [usual; 3]
    );
}

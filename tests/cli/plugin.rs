//! The plug-in and the script in moses-integration, with the embedded decoder in Moses' place.

use crate::harness::*;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with_model();
    sandbox.write("moses", "#!/bin/sh\nexec lexfill decode \"$@\"\n");
    sandbox.shell("chmod +x moses", 0);
    sandbox
}

#[test]
fn the_plugin_translates_unknown_words_and_shows_only_the_users_features() {
    let sandbox = sandbox();
    for form in ["merged", "second-table"] {
        let plugin = format!(
            "LEXFILL_MOSES=./moses LEXFILL_MODEL=model LEXFILL_FLAGS='--form {form}' lexfill-moses -config demo/moses.ini"
        );
        let piped = sandbox.shell(&format!("{plugin} < demo/test.de"), 0).out;
        assert_has(&piped, "potatoes");
        assert_eq!(sandbox.shell(&format!("{plugin} -weight-overwrite 'LM0= 0.5' -n-best-list nbest 2 distinct -input-file demo/test.de"), 0).out, piped);
        let names = |text: &str| {
            text.split_whitespace().filter(|word| word.ends_with('=')).map(str::to_owned).collect::<Vec<_>>()
        };
        assert_eq!(
            names(sandbox.read("nbest").lines().next().unwrap()),
            names(&sandbox.shell(&format!("{plugin} -show-weights"), 0).out)
        );
    }
}

#[test]
fn the_plugins_flags_may_quote_a_path_but_need_not() {
    let sandbox = sandbox();
    sandbox.write("text", "Zxqw\n");
    for (path, flags) in [
        ("my words.tsv", r#"--lexicon "my words.tsv""#),
        ("my words.tsv", "--lexicon='my words.tsv'"),
        ("o'neil's.tsv", "--lexicon o'neil's.tsv"),
        (r"#a\b.tsv", r"--lexicon #a\b.tsv"),
    ] {
        sandbox.write(path, "Zxqw\thouse\n");
        sandbox.write("flags", format!("{flags} --no-copy"));
        let plugin = r#"LEXFILL_MOSES=./moses LEXFILL_FLAGS="$(cat flags)" lexfill-moses -f demo/moses.ini"#;
        assert_has(&sandbox.shell(&format!("{plugin} < text"), 0).out, "house");
    }
}

#[test]
fn the_plugin_names_what_is_missing_and_passes_a_failure_on() {
    let sandbox = sandbox();
    assert_has(&sandbox.shell("lexfill-moses -f demo/moses.ini", 2).err, "LEXFILL_MOSES");
    assert_has(
        &sandbox.shell("LEXFILL_MOSES=./moses lexfill-moses -f demo/moses.ini", 2).err,
        "LEXFILL_MODEL",
    );
    sandbox.write("moses", "#!/bin/sh\nexit 7\n");
    sandbox.shell("LEXFILL_MOSES=./moses LEXFILL_MODEL=model lexfill-moses -f demo/moses.ini", 7);
}

#[test]
fn the_script_compares_before_and_after() {
    let sandbox = sandbox();
    let ran = sandbox.shell(&format!("{ROOT}/moses-integration/compare-bleu.sh ./moses demo/moses.ini model demo/test.de demo/test.en out -s 50"), 0);
    assert_has(&ran.out, "p=0.001");
    assert_has(&sandbox.read("out/report.html"), "potatoes");
}

/// Without a model, and with `script` in Moses' place.
fn with_lexicon(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("lexicon", "Honig\thoney\t0.9\nHonig\tsugar\t0.001\n");
    sandbox.write("text", "Tee mit Honig .\n");
    sandbox.write("moses", format!("#!/bin/sh\n{script}\n"));
    sandbox.shell("chmod +x moses", 0);
    sandbox
}

const PLUGIN: &str = "LEXFILL_MOSES=./moses LEXFILL_LEXICON=lexicon lexfill-moses -f demo/moses.ini";

#[test]
fn an_n_best_list_counts_a_second_tables_scores_as_the_main_tables() {
    let sandbox = with_lexicon("exec lexfill decode \"$@\"");
    let list = |flags: &str, more: &str| {
        sandbox.shell(&format!("LEXFILL_FLAGS='{flags}' {PLUGIN} -n-best-list {more} < text"), 0)
    };
    let merged = list("--form merged", "- 5").out;
    let second = list("--form second-table", "- 5").out;
    assert_has(&second, "honey");
    assert_eq!(merged.split_whitespace().count(), second.split_whitespace().count());
    for (one, other) in merged.split_whitespace().zip(second.split_whitespace()) {
        match (one.parse::<f32>(), other.parse::<f32>()) {
            (Ok(one), Ok(other)) => assert!((one - other).abs() < 1e-3, "{merged}\n{second}"),
            _ => assert_eq!(one, other),
        }
    }

    assert_has(&list("--form second-table", "'list#1' 5").out, "honey");
    assert_eq!(sandbox.read("list#1"), second);

    sandbox.write("moses", "#!/bin/sh\n");
    assert_has(&list("--form second-table", "list 5 -labeled-n-best-list false").err, "tuning will misjudge");
}

#[test]
fn brackets_that_no_ini_can_hold_reach_moses_as_a_flag() {
    let sandbox = with_lexicon("cp \"$2\" given.ini; echo \"$@\"");
    for flags in ["", "--stream"] {
        let line = format!("LEXFILL_FLAGS='{flags}' {PLUGIN} -xi exclusive -xb '[[ ]]' < text");
        assert_has(&sandbox.shell(&line, 0).out, "-xml-brackets [[ ]]");
        assert!(!sandbox.read("given.ini").contains("[[ ]]"));
    }
}

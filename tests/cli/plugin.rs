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

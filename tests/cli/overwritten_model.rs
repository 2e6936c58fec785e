//! `cp` overwrites a model in place, while a job may be using it.

use crate::harness::*;

/// With a model as `model`, and a copy of it as `live`.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.shell("lexfill train --ini demo/moses.ini -o model && cp model live", 0);
    sandbox
}

#[test]
fn a_stream_goes_on_with_the_model_that_it_opened() {
    let sandbox = sandbox();
    let stream = "lexfill augment --stream --ini demo/moses.ini --model";
    let expected = sandbox.shell(&format!("{{ echo Tee; cat demo/test.de; }} | {stream} model"), 0).out;

    let wait = "timeout 60 sh -c 'until [ -s marked ]; do sleep .05; done'";
    sandbox
        .shell(&format!("{{ echo Tee; {wait}; : > live; cat demo/test.de; }} | {stream} live > marked"), 0);
    assert_eq!(sandbox.read("marked"), expected);
}

#[test]
fn another_command_ends_with_an_error() {
    let sandbox = sandbox();
    sandbox.shell("mkfifo text", 0);
    // The first change makes the file shorter, and the second gives it other bytes.
    for change in [": > live", r"tr '\0-\376' '\1-\377' < model > live"] {
        // The pipe opens once the job reads its text, which is after it has opened its model.
        let script = format!(
            "cp model live; {{ {change}; cat demo/test.de; }} > text &
             lexfill augment --model live --ini demo/moses.ini --input text -o out"
        );
        assert_has(&sandbox.shell(&script, 1).err, "the model was overwritten");
    }
}

#[test]
fn the_plugin_needs_its_model_only_until_moses_starts() {
    let sandbox = sandbox();
    sandbox.write("moses", "#!/bin/sh\n: > live\nexec lexfill decode \"$@\"\n");
    sandbox.shell("chmod +x moses && mkfifo lexicon", 0);
    let plugin = "LEXFILL_MOSES=./moses LEXFILL_MODEL=live lexfill-moses -f demo/moses.ini < demo/test.de";
    assert_eq!(sandbox.shell(plugin, 0).out.lines().count(), sandbox.read("demo/test.de").lines().count());

    // The pipe opens once the job reads its lexicon, which is after it has opened its model.
    let script = format!(
        r"cp -p model live; {{ cp model live; printf 'Zxqw\thouse\n'; }} > lexicon &
          LEXFILL_LEXICON=lexicon {plugin}"
    );
    let failed = sandbox.shell(&script, 1);
    assert_has(&failed.err, "the model was overwritten");
    assert_eq!(failed.out, "");
}

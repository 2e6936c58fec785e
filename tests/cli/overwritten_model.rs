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

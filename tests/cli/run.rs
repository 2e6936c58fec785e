use crate::harness::*;

/// With the demo's file as `demo.toml`, over a copy of its text and short vectors.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with_short_vectors();
    let config = std::fs::read_to_string(format!("{ROOT}/configs/demo.toml")).unwrap();
    let config = config
        .replace("../testdata/demo/de.vec.gz", "short.de.vec")
        .replace("../testdata/demo/en.vec.gz", "short.en.vec");
    sandbox.write(
        "demo.toml",
        config.replace("../testdata/demo/test.de", "test.de").replace("../testdata/", ""),
    );
    sandbox.write("test.de", sandbox.bytes("demo/test.de"));
    sandbox
}

#[test]
fn only_the_steps_whose_inputs_changed_are_done_again() {
    let sandbox = sandbox();
    let first = sandbox.ok("run demo.toml");
    let second = sandbox.ok("run ./demo.toml -o runs/demo");
    assert_eq!(
        (first.out, first.err.matches("reused").count(), second.err.matches("reused").count()),
        (second.out, 0, 5)
    );
    sandbox.shell("sed -i 's/Honig/Zucker/' test.de", 0);
    let third = sandbox.ok("run demo.toml").err;
    assert!(third.contains("train de-en: reused") && third.matches("reused").count() == 1, "{third}");
    sandbox.shell("rm runs/demo/systems/after/test/phrase-table.gz", 0);
    assert_eq!(sandbox.ok("run demo.toml").err.matches("reused").count(), 3);
}

#[test]
fn jobs_at_the_same_time_share_a_folder() {
    let sandbox = sandbox();
    // GNU parallel where it is installed; xargs takes the same flags.
    let spread = "$(command -v parallel || command -v xargs) -P 3 -n 1";
    let jobs = sandbox
        .shell(&format!("lexfill run demo.toml --list | {spread} lexfill run demo.toml --system"), 0)
        .err;
    assert_eq!(jobs.matches("seed words").count(), 1, "{jobs}");
    assert_eq!(sandbox.ok("run demo.toml").err.matches("reused").count(), 5);
}

#[test]
fn a_mistake_fails_before_any_training() {
    let sandbox = sandbox();
    sandbox.write(
        "mbr.ini",
        sandbox.read("demo/moses.ini").replace("path=", "path=demo/") + "[minimum-bayes-risk]\ntrue\n",
    );
    for (addition, cause) in [
        ("modle = 'de-en'", "unknown key `modle`"),
        ("k = 'many'", "`k`"),
        ("keep = 'absent.txt'", "absent.txt"),
        ("keep = '${LEXFILL_ABSENT}/x'", "LEXFILL_ABSENT is not set"),
        ("[[system]]\nname = 'mbr'\nini = 'mbr.ini'", "needs real Moses"),
        ("[[system]]\nname = '../up'", "not plain"),
        ("[[set]]\nname = 'odd'\nsource = 'test.de'\nreference = 'demo/moses.ini'", "but ./test.de has 24"),
    ] {
        sandbox.write("bad.toml", sandbox.read("demo.toml") + addition);
        sandbox.fails("run bad.toml", 1, cause);
        assert!(!sandbox.path("runs").exists());
    }
}

#[test]
fn a_named_decoder_is_started_without_a_shell_and_watched() {
    let sandbox = sandbox();
    sandbox.write("my moses;x", "#!/bin/sh\nexec lexfill decode \"$@\"\n");
    sandbox.write("silent", "#!/bin/sh\necho 'gave up' >&2\n");
    sandbox.shell("chmod +x my* silent", 0);
    assert_eq!(sandbox.ok("run demo.toml --moses './my moses;x'").out, sandbox.ok("run demo.toml").out);
    sandbox.fails(
        "run demo.toml --moses ./silent",
        1,
        "translated 0 of 24 lines\nhelp: its last words were:\ngave up",
    );
}

//! Whatever goes wrong, inputs and earlier outputs stay as they were.

use crate::harness::*;

const AUGMENT: &str = "augment --model model --ini system/moses.ini --input demo/test.de -o out";

/// With a copy of the demo's system in `system`, and an augmented one in `out`.
fn augmented() -> Sandbox {
    let sandbox = Sandbox::with_model();
    sandbox
        .shell("mkdir system && cp demo/{moses.ini,lm.arpa.gz,*-table.txt} system && chmod u+w system/*", 0);
    sandbox.ok(&format!("{AUGMENT} -k 1"));
    sandbox
}

#[test]
fn broken_inputs_leave_the_earlier_output_whole() {
    for (damage, cause) in [
        (
            "gzip < demo/phrase-table.txt | head -c 5000 > system/phrase-table.txt",
            "phrase-table.txt: the gzip data ends too early",
        ),
        (
            "{ gzip < demo/reordering-table.txt | head -c -8; echo 1234567; } > system/reordering-table.txt",
            "reordering-table.txt: the gzip data is damaged",
        ),
        (
            "sed -i '700s/ ||| 0-0/ 0.5&/' system/phrase-table.txt",
            "phrase-table.txt:700: the line has 5 scores, but the table should have 4",
        ),
        ("echo 'z ||| z ||| 1 1' >> system/reordering-table.txt", "2 scores"),
        ("echo >> system/phrase-table.txt", "an empty line"),
        ("truncate -s -100 model", "damaged"),
        ("printf damage | dd of=model bs=1 seek=9000000 conv=notrunc", "damaged"),
        ("cp demo/test.de model", "not a lexfill model"),
    ] {
        let sandbox = augmented();
        sandbox.shell(damage, 0);
        let before = (sandbox.snapshot("system"), sandbox.snapshot("out"));
        sandbox.fails(AUGMENT, 1, cause);
        assert!(before == (sandbox.snapshot("system"), sandbox.snapshot("out")), "{damage}");
    }
}

#[test]
fn cut_vectors_leave_the_earlier_model_whole() {
    let sandbox = Sandbox::with_model();
    sandbox.shell("head -c 900000 demo/en.vec.gz > cut.gz; gzip -dc demo/en.vec.gz > whole.vec; head -c 900000 whole.vec > cut.vec", 0);
    let before = sandbox.snapshot("");
    for vectors in ["cut.gz", "cut.gz --max-targets 500", "cut.vec"] {
        sandbox.fails(&format!("train --source-vectors demo/de.vec.gz --target-vectors {vectors} --ini demo/moses.ini -o model"), 1, "cut short");
    }
    assert!(before == sandbox.snapshot(""));
}

/// Past a limit on file size, a write fails as on a full disk, or by default kills the writer.
#[test]
#[cfg(target_os = "linux")]
fn a_failed_write_or_a_kill_leaves_nothing_half_written() {
    let sandbox = augmented();
    let before = (sandbox.snapshot(""), sandbox.snapshot("out"));
    for job in [AUGMENT, "train --ini demo/moses.ini -o model"] {
        assert_has(
            &sandbox.shell(&format!("trap '' XFSZ; ulimit -f 8; lexfill {job}"), 1).err,
            "free some space",
        );
        sandbox.shell(&format!("ulimit -c 0 -f 8; lexfill {job}; test $? -gt 128"), 0);
        assert!(before == (sandbox.snapshot(""), sandbox.snapshot("out")), "{job}");
    }
}

#[test]
fn an_output_that_is_an_input_is_refused() {
    let sandbox = augmented();
    sandbox.link("alias", sandbox.path("system"));
    for job in [
        "augment --model model --ini system/moses.ini --input demo/test.de -o alias",
        "augment --model model --table out/phrase-table.gz --input demo/test.de -o out",
        "augment --lexicon out/lexicon.tsv --ini demo/moses.ini --input demo/test.de -o out/../out",
        &format!("train {VECTORS} --ini system/moses.ini -o alias/phrase-table.txt"),
    ] {
        sandbox.fails(job, 2, "would replace the input");
    }
}

#[test]
fn what_cannot_work_is_refused_before_a_folder_is_left() {
    let sandbox = Sandbox::with_model();
    sandbox.fails("augment --model model --ini demo/moses.ini --input demo/test.de -o 'my out'", 2, "blank");
    sandbox.fails(
        "augment --model model --table <(cat demo/phrase-table.txt) --input demo/test.de -o out",
        1,
        "pipe",
    );
    assert!(!sandbox.path("my out").exists() && !sandbox.path("out").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn input_past_a_limit_is_refused_under_a_memory_cap() {
    let sandbox = Sandbox::new();
    sandbox.write("vectors", "1 2\na 1 2\n");
    sandbox.write("pairs", "a\ta\n");
    let vectors = "train --source-vectors - --target-vectors vectors --dictionary pairs -o m";
    let dictionary = "train --source-vectors vectors --target-vectors vectors --dictionary - -o m";
    for (input, job, cause) in [
        ("yes | tr -d '\\n'", "oov --table - pairs", "limit of 16 MiB"),
        ("echo 5 99999999", vectors, "1 to 4096"),
        ("echo 19000000 4000; echo a 1", vectors, "4000"),
        ("echo '<dictionary>'; yes '<e>' | head -n 99", dictionary, "limit of 64"),
        ("echo '<dictionary>'; yes '<e>'", dictionary, "limit of 256 MiB"),
    ] {
        let line = format!("ulimit -v 1500000; lexfill {job} --threads 1 < <({input})");
        assert_has(&sandbox.shell(&line, 1).err, cause);
    }
}

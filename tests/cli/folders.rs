//! An output is whole or plainly not, and only lexfill's own files are replaced.

use crate::harness::*;

const AUGMENT: &str = "augment --ini demo/moses.ini --input demo/test.de -o out";

fn with_lexicons() -> Sandbox {
    let sandbox = Sandbox::new();
    ["OLD", "NEW"].iter().for_each(|name| sandbox.write(name, format!("Pferd\t{name}HORSE\n")));
    sandbox
}

#[test]
fn a_foreign_or_corrected_file_is_never_replaced() {
    let sandbox = with_lexicons();
    sandbox.write("out/moses.ini", "# tuned");
    sandbox.fails(&format!("{AUGMENT} --lexicon OLD"), 1, "moses.ini: lexfill has no record");
    sandbox.shell(&format!("mv out/moses.ini out/own.ini && lexfill {AUGMENT} --lexicon OLD && echo Adler eagle >> out/lexicon.tsv"), 0);
    let before = sandbox.snapshot("out");
    sandbox.fails(&format!("{AUGMENT} --lexicon NEW"), 1, "lexicon.tsv: this file was changed");
    assert_eq!(sandbox.snapshot("out"), before);
}

#[test]
fn another_form_leaves_nothing_of_the_last() {
    let sandbox = with_lexicons();
    sandbox.write("out/notes", "mine");
    for form in ["merged", "markup", "second-table"] {
        sandbox.ok(&format!("{AUGMENT} --lexicon OLD --form {form}"));
    }
    assert_eq!(
        sandbox.shell("ls out | xargs", 0).out,
        "lexicon.tsv moses.ini notes oov-reordering-table.gz oov-table.gz\n"
    );
}

#[test]
fn signals_and_races_leave_no_runnable_mix() {
    let is_whole = "[ ! -e out/moses.ini ] || [ $(gzip -dcf out/*.gz out/lexicon.tsv | grep -o '...HORSE' | sort -u | wc -l) = 1 ] || exit 1";
    let run = format!("lexfill {AUGMENT} --lexicon");
    let script = format!(
        "for wait in $(seq 0.002 0.003 0.06); do
           {run} OLD || exit 2; timeout -s KILL $wait {run} NEW; {is_whole}
           {run} OLD & {run} NEW || exit 3; wait $! || exit 3; {is_whole}
         done"
    );
    with_lexicons().shell(&script, 0);
}

#[test]
fn a_linked_output_stays_a_link() {
    let line = "umask 022; echo old > real; ln -s real link; lexfill train --ini demo/moses.ini -o link; [ -L link ] && stat -c '%a' real";
    assert_eq!(Sandbox::new().shell(line, 0).out, "644\n");
}

#[test]
fn an_n_best_list_is_finished_when_the_reader_leaves() {
    let line = "for _ in $(seq 60); do cat demo/test.de; done | lexfill decode -f demo/moses.ini -s 5 -n-best-list best 1 | head -c 0; wc -l < best";
    assert_eq!(Sandbox::new().shell(line, 0).out.trim(), (60 * 24).to_string());
}

#[test]
fn the_plug_in_takes_moses_and_its_files_with_it() {
    let sandbox = with_lexicons();
    sandbox.write("moses", "#!/bin/sh\nstat -c %a tmp/* > mode; echo $$ > pid; exec sleep 60\n");
    let script = "chmod +x moses; mkdir tmp; export TMPDIR=$PWD/tmp LEXFILL_LEXICON=OLD LEXFILL_MOSES=$PWD/moses
        lexfill-moses -f demo/moses.ini < demo/test.de & until [ -s pid ]; do sleep .05; done; kill -KILL $!
        timeout 20 sh -c 'while [ -n \"$(ls tmp)\" ] || grep -qs State:.[RS] /proc/$(cat pid)/status; do sleep .05; done' && cat mode";
    assert_eq!(sandbox.shell(script, 0).out, "700\n");
}

#[test]
fn run_decodes_again_when_moses_or_a_named_file_changes() {
    let sandbox = Sandbox::new();
    sandbox.write("e.toml", "[[set]]\nname='t'\nsource='sys/test.de'\nreference='sys/test.en'\n[[system]]\nname='s'\nini='sys/moses.ini'\n");
    let script = r#"cp -rL demo sys; mkdir bin; printf '[weight-file]\nweights\n' >> sys/moses.ini
        go() { PATH=bin:$PATH lexfill run e.toml --moses moses > /dev/null; head -1 runs/e/systems/s/t/translation.txt; }
        stub() { printf '#!/bin/sh\nsed "s/.*/%s $(cat sys/weights)/"\n' $1 > bin/moses; chmod +x bin/moses; }
        stub a; echo 1 > sys/weights; go; echo 2 > sys/weights; go; stub b; go"#;
    assert_eq!(sandbox.shell(script, 0).out, "a 1\na 2\nb 2\n");
}

#[test]
fn a_copied_or_moved_folder_runs_its_own_tables() {
    for form in ["merged", "second-table"] {
        let sandbox = with_lexicons();
        let translation = |folder: &str| {
            sandbox.shell(&format!("echo Pferd | lexfill decode -f {folder}/moses.ini"), 0).out
        };
        let first = sandbox.ok(&format!("{AUGMENT} --form {form} --lexicon OLD --no-copy"));
        sandbox.shell("cp -r out kept", 0);
        let second = sandbox.ok(&format!("{AUGMENT} --form {form} --lexicon NEW --no-copy"));
        assert_has(&translation("kept"), "OLDHORSE");
        assert!(!first.err.contains("copied"));
        assert_has(&second.err, "copied to another folder");

        sandbox.shell("mv out moved", 0);
        assert_has(&translation("moved"), "NEWHORSE");

        // An ini that the user has edited means what it says.
        sandbox.shell("sed -i 's|/out/|/kept/|' moved/moses.ini", 0);
        assert_has(&translation("moved"), "OLDHORSE");
    }
}

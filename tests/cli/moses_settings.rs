//! Each of Moses' settings is honoured, or refused by its name.

use crate::harness::*;

/// The demo's system in `sys`, its ini edited by `sed` and extended.
fn system(sed: &str, more: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.shell(
        &format!("cp -rL demo sys; sed -i '{sed}' sys/moses.ini; printf '\\n{more}\\n' >> sys/moses.ini"),
        0,
    );
    sandbox.write("rows", "Honig\thoney\nHonig\tnectar\nPferd\tPferd\n");
    sandbox.write("text", "Tee mit Honig Pferd Adler .\n");
    sandbox
}

const AUGMENT: &str = "augment --ini sys/moses.ini --lexicon rows --input text -o out";

#[test]
fn what_cannot_be_served_is_refused_by_name() {
    for (more, flags, status, cause) in [
        (r"[inputtype]\n2", "", 1, "`inputtype` 2 is a word lattice"),
        (
            r"[feature]\nPhraseDictionaryTransliteration num-features=4\n[mapping]\n1 T 1",
            "",
            1,
            "PhraseDictionaryTransliteration",
        ),
        (r"[feature]\nOpSequenceModel num-features=5", "--form markup", 2, "alignment"),
        (r"[alternate-weight-setting]\nid=0", "--form second-table", 1, "alternate-weight-setting"),
    ] {
        system("", more).fails(&format!("{AUGMENT} {flags}"), status, cause);
    }
}

#[test]
fn unknown_words_are_still_dropped_unless_the_user_keeps_them() {
    let sandbox = system("", r"[drop-unknown]\ntrue");
    sandbox.ok(AUGMENT);
    let translation = sandbox.ok("decode -f out/moses.ini < text").out;
    assert!(translation.contains("Pferd") && !translation.contains("Adler"), "{translation}");
    assert!(!sandbox.read("out/phrase-table.gz").contains("||| Honig |||"));
}

#[test]
fn a_section_with_a_short_name_is_ignored() {
    assert_has(&system("", r"[du]\ntrue").ok("decode -f sys/moses.ini < text").out, "Adler");
}

#[test]
fn a_group_knows_its_members_words_and_lends_its_weights() {
    let group = r"[feature]\nPhraseDictionaryMemory name=B num-features=1 path=second\nPhraseDictionaryGroup name=G members=B,TranslationModel0 num-features=5\n[weight]\nG= 9 1 2 3 4";
    let sandbox = system("s/^0 T 0/0 T 2/", group);
    sandbox.write("sys/second", "Adler ||| eagle ||| 1\n");
    assert!(!sandbox.ok("oov --ini sys/moses.ini text").out.contains("Adler"));
    sandbox.ok(&format!("{AUGMENT} --form second-table"));
    assert_has(&sandbox.read("out/moses.ini"), "OOV0= 1 2 3 4");
}

#[test]
fn every_named_file_becomes_absolute_and_a_shadowed_one_is_named() {
    let sandbox = system("", r"[weight-file]\nsparse");
    ["sparse", "sys/sparse"].iter().for_each(|name| sandbox.write(name, ""));
    assert_has(&sandbox.ok(AUGMENT).err, "sparse is read from the working directory");
    assert_has(
        &sandbox.read("out/moses.ini"),
        &format!("[weight-file]\n{}", sandbox.path("sparse").display()),
    );
}

#[test]
fn a_language_model_is_read_however_it_is_packed_or_spelled() {
    let sandbox = system("", "");
    let best = "lexfill decode -f sys/moses.ini -n-best-list - 1 < text";
    let usual = sandbox.shell(best, 0).out;
    let repacked = "gzip -dc demo/lm.arpa.gz | sed 's/<unk>/<UNK>/' | xz > sys/lm.arpa.gz";
    assert_eq!(sandbox.shell(&format!("{repacked}; {best}"), 0).out, usual);
}

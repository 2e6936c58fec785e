//! Adapting the demo's system to a made-up domain, in which two words have senses that the table lacks.

use crate::harness::*;

/// The words of each topic. The table has "Tisch" as "table", and lacks "Zwirbel".
const SOURCE_TOPICS: [&str; 6] = [
    "Tisch Linie Feld Wert",
    "Zwirbel Fenster Farbe Bild",
    "Hund Katze Vogel Fisch",
    "Brot Milch Käse Suppe",
    "Vater Mutter Sohn Tochter",
    "Sommer Winter Regen Sonne",
];
const TARGET_TOPICS: [&str; 6] = [
    "sheet line field value",
    "widget window color picture",
    "dog cat bird fish",
    "bread milk cheese soup",
    "father mother son daughter",
    "summer winter rain sun",
];
const ADAPT: &str = "adapt --ini demo/moses.ini --source-text domain.de --target-text domain.en";

/// Repeats a sentence for each topic, until the text is long enough to learn senses from.
fn text(topics: &[&str], and: &str) -> String {
    let line = |topic: &&str| {
        let words: Vec<&str> = topic.split(' ').collect();
        format!("{} {and} {} , {} {and} {} .\n", words[0], words[1], words[2], words[3])
    };
    topics.iter().cycle().take(3000).map(line).collect()
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("domain.de", text(&SOURCE_TOPICS, "und"));
    sandbox.write("domain.en", text(&TARGET_TOPICS, "and"));
    sandbox.write("input", "Tisch und Zwirbel .\n");
    sandbox
}

fn translation(sandbox: &Sandbox, folder: &str) -> String {
    sandbox.ok(&format!("decode -f {folder}/moses.ini < input")).out.trim().to_owned()
}

#[test]
fn known_and_unknown_words_get_the_domains_senses() {
    let sandbox = sandbox();
    let summary = sandbox.ok(&format!("{ADAPT} -o out --review sheet.tsv")).err;
    assert_has(&summary, "Tisch: table → sheet");
    assert_has(&summary, "Zwirbel: (unknown) → widget");
    assert_has(&sandbox.read("sheet.tsv"), "table (table)");
    assert_eq!(translation(&sandbox, "demo"), "table and Zwirbel .");
    assert_eq!(translation(&sandbox, "out"), "sheet and widget .");

    // The model builds on the senses.
    sandbox.write("input", "Tischfarbe und Zwirbel .\n");
    sandbox.ok("augment --model out/model --ini out/moses.ini --input input -o more");
    assert_has(&sandbox.read("more/lexicon.tsv"), "Tischfarbe\tsheet color\t");

    let first = sandbox.snapshot("out");
    sandbox.ok(&format!("{ADAPT} -o out --threads 1"));
    let without_ledger = |files: Vec<(std::path::PathBuf, Vec<u8>)>| {
        files.into_iter().filter(|(path, _)| !path.ends_with(".lexfill-augment")).collect::<Vec<_>>()
    };
    assert!(without_ledger(first) == without_ledger(sandbox.snapshot("out")));
}

#[test]
fn the_users_terms_win_over_senses() {
    let sandbox = sandbox();
    sandbox.write("terms.tsv", "Tisch\tdesk\n");
    sandbox.write("keep", "Zwirbel\n");
    let summary = sandbox.ok(&format!("{ADAPT} --terms terms.tsv --keep keep -o out")).err;
    assert!(!summary.contains("→ sheet"));
    assert_eq!(translation(&sandbox, "out"), "desk and Zwirbel .");

    sandbox.ok(&format!("{ADAPT} -o plain"));
    sandbox.ok("augment --ini plain/moses.ini --terms terms.tsv --input input -o later");
    assert_eq!(translation(&sandbox, "later"), "desk and widget .");
}

#[test]
fn a_binary_language_model_gets_a_second_feature() {
    let sandbox = sandbox();
    sandbox.link("lm.bin", std::path::Path::new(ROOT).join("testdata/kenlm/layouts/demo-probing.bin"));
    let ini = sandbox.read("demo/moses.ini").replace("path=", "path=demo/");
    sandbox.write("kenlm.ini", ini.replace("demo/lm.arpa.gz", "lm.bin"));
    sandbox.ok(&format!("{} -o out", ADAPT.replace("demo/moses.ini", "kenlm.ini")));
    assert_eq!(sandbox.read("out/moses.ini").matches("KENLM").count(), 2);
    assert_eq!(translation(&sandbox, "out"), "sheet and widget .");
}

#[test]
fn unsuitable_texts_leave_the_translations_as_they_were() {
    let sandbox = sandbox();
    let before = sandbox.ok("decode -f demo/moses.ini < demo/test.de").out;
    let topics = ["king castle tower war", "train station bus driver", "book author novel reader"];
    let line = |number: usize| {
        let words: Vec<&str> = topics[number % 3].split(' ').collect();
        [1, 2, 4, 8, 16, 32, 64].map(|place| words[number / 3 / place % 4]).join(" ") + " .\n"
    };
    let other_domain: String = (0..3000).map(line).collect();
    for (target, reason) in
        [(other_domain, "of different domains"), (sandbox.read("demo/test.en"), "has only 174 words")]
    {
        sandbox.write("domain.en", target);
        assert_has(&sandbox.ok(&format!("{ADAPT} -o out")).err, reason);
        assert_eq!(sandbox.ok("decode -f out/moses.ini < demo/test.de").out, before);
    }
}

#[test]
fn the_target_text_alone_gives_a_language_model_and_raw_text_is_refused() {
    let sandbox = sandbox();
    let summary = sandbox.ok("adapt --ini demo/moses.ini --target-text domain.en -o out").err;
    assert_has(&summary, "need a --source-text");
    assert_has(&sandbox.read("out/domain-lm.arpa.gz"), "\twidget and window");

    sandbox.write("domain.en", sandbox.read("domain.en").replace(" ,", ",").replace(" .", "."));
    sandbox.fails(&format!("{ADAPT} -o raw"), 1, "tokenised");
    assert!(!sandbox.path("raw/moses.ini").exists());
}

#[test]
fn an_experiment_adapts_once_and_reports_the_changed_words() {
    let sandbox = sandbox();
    sandbox.write("reference", "sheet and widget .\n");
    sandbox.write(
        "run.toml",
        "[[set]]\nname = 'test'\nsource = 'input'\nreference = 'reference'\n\
         [[domain]]\nname = 'toy'\nini = 'demo/moses.ini'\nsource-text = 'domain.de'\ntarget-text = 'domain.en'\n\
         [[system]]\nname = 'before'\nini = 'demo/moses.ini'\n\
         [[system]]\nname = 'after'\nini = 'toy'\nmodel = 'toy'\n",
    );
    sandbox.ok("run run.toml -o run");
    assert_eq!(sandbox.read("run/systems/after/test/translation.txt").trim(), "sheet and widget .");
    assert_has(&sandbox.read("run/report.html"), "<del><bdi>table</bdi></del> → <b><bdi>sheet</bdi></b>");
    assert_has(&sandbox.ok("run run.toml -o run").err, "adapt toy: reused");
}

#[test]
fn terms_for_a_text_win_over_those_of_its_domain() {
    let sandbox = sandbox();
    sandbox.write("terms.tsv", "Tisch\ttable\nZwirbel\twidget\n");
    sandbox.ok(&format!("{ADAPT} --terms terms.tsv -o out"));
    // The other models all prefer the domain's term.
    sandbox.write("later.tsv", "Tisch\tqwrtz plank\n");
    sandbox.ok("augment --ini out/moses.ini --terms later.tsv --input input -o later");
    assert_eq!(translation(&sandbox, "later"), "qwrtz plank and widget .");
}

#[test]
fn a_job_obeys_its_domains_terms_also_for_words_that_the_domains_text_lacks() {
    let sandbox = sandbox();
    sandbox.write("terms.tsv", "Markt\tbazaar\n");
    sandbox.write("input", "Zwirbel und Markt .\n");
    let job = r#"
        set = [{ name = "letter", source = "input" }]
        system = [{ name = "adapted", ini = "shop" }]

        [[domain]]
        name = "shop"
        ini = "demo/moses.ini"
        source-text = "domain.de"
        target-text = "domain.en"
        terms = "terms.tsv"
        review = "senses.tsv"
    "#;
    sandbox.write("job.toml", job);
    assert_has(&sandbox.ok("run job.toml").err, "wrote runs/job/domains/shop/senses.tsv");
    assert_has(&sandbox.read("runs/job/systems/adapted/letter/translation.txt"), "widget and bazaar .");
}

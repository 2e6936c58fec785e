//! The sources of options, each on a table that teaches it something no rule in the code knows.

use crate::harness::*;

/// A model from `pairs` alone, and its options for `word`, best first.
fn options(pairs: &str, target_words: &str, word: &str) -> Vec<(String, String)> {
    let sandbox = Sandbox::new();
    let line = |pair: &str| {
        pair.split_once('=')
            .map(|(source, target)| format!("{source} ||| {target} ||| 1 1 1 1 ||| 0-0 ||| 9 9 9\n"))
    };
    sandbox.write("table", pairs.split(';').filter_map(line).collect::<String>());
    sandbox.write("words", target_words.replace(' ', "\n"));
    sandbox.ok("train --table table --target-vocabulary words -o model");
    let rows = sandbox.shell(&format!("echo '{word}' | lexfill translate --model model"), 0).out;
    columns(&rows).iter().map(|row| (row[1].to_owned(), row[4].to_owned())).collect()
}

#[track_caller]
fn assert_first_of_its_source(options: &[(String, String)], target: &str, signal: &str) {
    assert_eq!(
        options.iter().find(|(_, own)| own == signal).map(|(target, _)| target.as_str()),
        Some(target),
        "{options:?}"
    );
}

#[test]
fn compounds_follow_the_tables_links_and_order() {
    let words = "kala=poisson;talo=maison;ovi=porte;katto=toit;keitto=soupe;auto=voiture;avain=clef";
    let compounds =
        "talonovi=porte maison;autonavain=clef voiture;talonkatto=toit maison;kalankeitto=soupe poisson";
    assert_first_of_its_source(
        &options(&format!("{words};{compounds}"), "", "autonkatto"),
        "toit voiture",
        "compound",
    );
}

#[test]
fn an_inflection_changes_the_translation_to_match() {
    let pairs = "kitap=book;kitaplar=books;okul=school;okullar=schools;masa=table;masalar=tables;araba=wagon";
    assert_first_of_its_source(&options(pairs, "wagons", "arabalar"), "wagons", "variant");
}

#[test]
fn a_name_gets_its_usual_form_and_other_scripts_get_transliterations() {
    let pairs = "special=especial;station=estación;style=estilo;stable=estable;Stephen=Esteban;house=casa";
    assert_first_of_its_source(&options(pairs, "Estuardo perro", "Stuart"), "Estuardo", "cognate");
    assert_first_of_its_source(
        &options("Хана=Hana;Хелен=Helen;Холмс=Holms;дом=house", "", "Харрис"),
        "Harris",
        "transliteration",
    );
}

#[test]
fn numbers_change_format_but_never_digits() {
    let found = options("1,5=1.5;22,75=22.75;3.000=3,000;1990er=1990s;Haus=house", "36.2", "23,4");
    assert_first_of_its_source(&found, "23.4", "number");
    assert_eq!(found.len(), 2);
}

#[test]
fn a_table_alone_gains_and_a_dev_set_is_used() {
    let sandbox = Sandbox::new();
    let trained = sandbox
        .ok("train --ini demo/moses.ini --dev-source demo/test.de --dev-reference demo/test.en -o model")
        .err;
    assert_has(&trained, "the dev set's 52 unknown words");
    sandbox.ok("train --ini demo/moses.ini -o model");
    let summary = sandbox.ok("augment --model model --ini demo/moses.ini --input demo/test.de -o out").err;
    assert_has(&summary, "of the words have a confident translation");
    let translated = sandbox.shell("lexfill decode -f out/moses.ini < demo/test.de", 0).out;
    ["garden table", "coffee cup", "hotel key", "Gosling", "4500"]
        .iter()
        .for_each(|phrase| assert_has(&translated, phrase));
    sandbox.ok("augment --model model --ini demo/moses.ini --input demo/test.de --without compound -o out");
    assert!(!sandbox.read("out/lexicon.tsv").contains("compound"));
    sandbox.fails("evaluate --model model demo/dictionary.test.tsv", 1, "without vectors");
}

#[test]
fn a_model_without_a_table_learns_from_the_one_it_augments() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("train {VECTORS} --dictionary demo/dictionary.tsv --method bilinear -o model"));
    sandbox.ok("augment --model model --ini demo/moses.ini --input demo/test.de -o out");
    assert_has(&sandbox.read("out/lexicon.tsv"), "Gartentisch\tgarden table");
    sandbox.ok("augment --model model --ini demo/moses.ini --input demo/test.de --raw --select content --no-copy -k 50 -o out");
    assert_eq!(entries(&sandbox.read("out/phrase-table.gz"), "Honig").len(), 50);
}

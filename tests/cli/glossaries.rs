//! The user's rows win, and dictionaries mean what they say.

use crate::harness::*;

const AUGMENT: &str = "augment --ini demo/moses.ini --input demo/test.de";

#[test]
fn every_correction_reaches_the_translation() {
    let sandbox = Sandbox::with_model();
    sandbox.ok(&format!("{AUGMENT} --model model -o first"));
    let unknown = sandbox.ok("oov --ini demo/moses.ini demo/test.de").out;
    let words: Vec<&str> = columns(&unknown).iter().map(|row| row[0]).collect();
    let corrections: String =
        words.iter().enumerate().map(|(nth, word)| format!("{word}\tmine{nth}x\n")).collect();
    sandbox.write("corrected", sandbox.read("first/lexicon.tsv") + &corrections);
    sandbox.ok(&format!("{AUGMENT} --model model --lexicon corrected -o second"));
    let translation = sandbox.ok("decode -f second/moses.ini < demo/test.de").out;
    (0..words.len()).for_each(|nth| assert_has(&translation, &format!("mine{nth}x")));
}

#[test]
fn every_row_is_used_or_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("rows", "Pferd\thorse\nPferd\tsteed\nAdler\teagle\nder\tthe\nKomet\tcomet\nHonig\t<unk>\n");
    sandbox.write("keep", "adler");
    let notes = sandbox.ok(&format!("{AUGMENT} --lexicon rows --keep keep -k 1 -o out")).err;
    for cause in [
        "\"steed\": -k",
        "\"eagle\": the word is on the list",
        "\"the\": phrases and known",
        "\"comet\": the source is not",
        "\"<unk>\": the target",
    ] {
        assert_has(&notes, cause);
    }
}

#[test]
fn a_word_matches_however_it_is_cased_or_broken() {
    let sandbox = Sandbox::new();
    sandbox.write("table", TABLE);
    sandbox.write("text", "\u{feff}İlaç Işık Ho\u{ad}nig\n");
    sandbox.write("rows", "en,fr,tr\nmedicine,a,ilaç\nlight,b,ışık\nhoney,c,honig\n");
    let notes = sandbox
        .ok("augment --table table --input text --lexicon rows --source-lang tr --target-lang en -o out")
        .err;
    let table = sandbox.read("out/phrase-table.gz");
    ["\u{feff}İlaç ||| medicine", "\nİlaç ||| medicine", "Işık ||| light", "Ho\u{ad}nig ||| honey"]
        .iter()
        .for_each(|line| assert_has(&table, line));
    ["byte-order mark", "invisible"].iter().for_each(|cause| assert_has(&notes, cause));
}

#[test]
fn a_forbidden_pair_is_never_offered_and_a_preferred_one_comes_first() {
    let sandbox = Sandbox::with_short_vectors();
    sandbox.write(
        "terms",
        "de;en;status\nHonig {m};honey;forbidden\nHonig;syrup;\nHonig;nectar [bot.];preferred\n",
    );
    for vectors in ["", SHORT_VECTORS] {
        sandbox.ok(&format!("train --ini demo/moses.ini {vectors} --dictionary demo/dictionary.tsv --dictionary terms -o model"));
        let rows = sandbox.shell("echo Honig | lexfill translate --model model", 0).out;
        assert!(rows.starts_with("Honig\tnectar\t") && !rows.contains("honey"), "{rows}");
    }
}

#[test]
fn a_swapped_dictionary_is_named_without_vectors_too() {
    let sandbox = Sandbox::new();
    sandbox.shell("awk -F'\t' '{print $2 FS $1}' demo/dictionary.tsv > swapped", 0);
    sandbox.fails(
        "train --ini demo/moses.ini --dictionary swapped -o model",
        1,
        "swapped: the columns seem swapped",
    );
}

#[test]
fn labels_among_vectors_are_no_options_and_their_order_is_checked() {
    let sandbox = Sandbox::new();
    let rows = r#"NR > 1 {print} $1=="honey" {$1="ENTITY/Honey"; print; $1="honey|NOUN"; print; $1="raw_honey"; print}"#;
    sandbox.shell(&format!("gzip -dc demo/en.vec.gz | awk '{rows}' | LC_ALL=C sort > en.vec"), 0);
    let notes = sandbox.ok("train --method linear --source-vectors demo/de.vec.gz --target-vectors en.vec --dictionary demo/dictionary.tsv -o model").err;
    assert_has(&notes, "en.vec: the words are in alphabetical order");
    let rows = sandbox.shell("echo Honig | lexfill translate --model model", 0).out;
    assert!(rows.contains("\traw honey\t") && !rows.contains(['_', '/', '|']), "{rows}");
}

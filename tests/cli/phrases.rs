//! Rare words, spans and length, on a made-up language whose adjectives follow their nouns.

use crate::harness::*;

/// Nouns `n0`.. and adjectives `a0`.. become `N0`.. and `A0`.., in lower case with a suffix. Only some pairs have entries.
fn system() -> Sandbox {
    let sandbox = Sandbox::new();
    let name =
        |kind: &str, nth: u8| format!("{kind}{}{}", char::from(b'a' + nth / 20), char::from(b'a' + nth % 20));
    let line = |source: String, target: String, links: &str| {
        format!("{source} ||| {target} ||| 0.5 0.5 0.5 0.5 ||| {links} ||| 500 500 250\n")
    };
    let mut lines = Vec::new();
    for nth in 0..100 {
        lines.extend([
            line(name("red", nth), name("tint", nth), "0-0"),
            line(name("wine", nth), name("vin", nth), "0-0"),
        ]);
        lines.push(line(
            format!("{} {}", name("red", nth), name("wine", nth)),
            format!("{} {}", name("vin", nth), name("tint", nth)),
            "0-1 1-0",
        ));
    }
    lines.sort();
    sandbox.write("table", lines.concat());
    sandbox.write("words", "la 900000\nde 900000\n");
    sandbox.write("text", "redaa winebb\nredab wineab\n");
    sandbox.ok("train --table table --target-vocabulary words -o model");
    sandbox
}

const AUGMENT: &str = "augment --table table --input text";

#[test]
fn a_span_takes_the_order_of_the_tables_own_and_the_lexicon_reproduces_it() {
    let sandbox = system();
    assert_has(&sandbox.ok(&format!("{AUGMENT} --model model -o out")).err, "also served: 1 phrase\n");
    let table = sandbox.read("out/phrase-table.gz");
    assert_has(&table, "redaa winebb ||| vinbb tintaa |||");
    assert_eq!((entries(&table, "redaa winebb").len(), entries(&table, "redab wineab").len()), (1, 1));
    assert!(table.lines().is_sorted());

    sandbox.ok(&format!("{AUGMENT} --lexicon out/lexicon.tsv -o again"));
    assert_eq!(sandbox.read("again/phrase-table.gz"), table);
    sandbox.ok(&format!("{AUGMENT} --model model --fill unknown -o again"));
    assert_eq!(sandbox.read("again/phrase-table.gz"), sandbox.read("table"));
    sandbox.ok(&format!("{AUGMENT} --model model --form markup -o again"));
    assert_has(&sandbox.read("again/text"), "<n span=\"0-1\" translation=\"vinbb tintaa\"");
}

#[test]
fn terms_and_blocks_hold_for_spans() {
    let sandbox = system();
    sandbox.ok(&format!("{AUGMENT} --model model -o first"));
    sandbox.write("terms", "winebb\tcaldo\n");
    sandbox.write("blocked", "vinbb\n");
    for flags in [
        "--model model --terms terms",
        "--model model --block blocked",
        "--lexicon first/lexicon.tsv --terms terms",
    ] {
        sandbox.ok(&format!("{AUGMENT} {flags} -o out"));
        assert!(entries(&sandbox.read("out/phrase-table.gz"), "redaa winebb").is_empty(), "{flags}");
    }
}

#[test]
fn a_table_without_counts_or_alignments_says_what_it_lacks() {
    let sandbox = system();
    sandbox.shell("sed -i 's/ ||| 0-.*//' table && lexfill train --table table -o model", 0);
    let notes = sandbox.ok(&format!("{AUGMENT} --model model -o out")).err;
    ["the table has no counts", "no spans are composed"].iter().for_each(|note| assert_has(&notes, note));
}

#[test]
fn a_rare_word_gets_a_better_option_and_no_pair_stands_twice() {
    let sandbox = Sandbox::with_model();
    sandbox.shell("cp -rL demo sys; echo 'Gartentisch ||| and ||| 0.001 0.001 1 0.01 ||| 0-0 ||| 900 1 1' >> sys/phrase-table.txt", 0);
    sandbox.ok("augment --model model --ini sys/moses.ini --input demo/test.de --fill rare -o out");
    assert_has(&sandbox.read("out/lexicon.tsv"), "Gartentisch\tgarden table");
    let translated = sandbox.shell("lexfill decode -f out/moses.ini < demo/test.de", 0).out;
    ["garden table", "Kartoffeln"].iter().for_each(|words| assert_has(&translated, words));
    assert_eq!(sandbox.shell("gzip -dc out/phrase-table.gz | cut -d '|' -f 1-4 | sort | uniq -d", 0).out, "");
}

#[test]
fn a_model_of_format_1_serves_unknown_words_and_says_so() {
    let sandbox = Sandbox::new();
    let notes = sandbox.ok(&format!("augment --model {ROOT}/testdata/format-1/model.gz --ini demo/moses.ini --input demo/test.de -o out")).err;
    assert_has(&notes, "train it again");
    assert!(
        columns(&sandbox.read("out/lexicon.tsv"))
            .iter()
            .all(|row| !["rare", "frame", "phrase"].contains(&row[4]))
    );
}

#[test]
fn the_word_penalty_is_refitted_to_the_references_length() {
    let sandbox = Sandbox::new();
    // Sentence n is translated with two words if the penalty leaves each more than n / 100.
    let lines = (0..100).map(|nth| {
        format!("w{nth} ||| a ||| 1\nw{nth} ||| a a ||| {}\n", (-(nth as f32 + 0.5) / 100.0).exp())
    });
    sandbox.write("table", lines.collect::<String>());
    sandbox.write("ini", "[feature]\nWordPenalty\nPhraseDictionaryMemory name=T num-features=1 path=table\n[weight]\nT= 1\nWordPenalty0= -0.9 # tuned\n");
    sandbox.write("source", (0..100).map(|nth| format!("w{nth}\n")).collect::<String>());
    sandbox.write("reference", "a a\n".repeat(30) + &"a\n".repeat(70));
    let weight = |flags: &str| {
        let notes =
            sandbox.ok(&format!("augment --ini ini --input source --dev-source source {flags} -o out")).err;
        let ini = sandbox.read("out/moses.ini");
        (
            ini.split_once("WordPenalty0= ").unwrap().1.split(' ').next().unwrap().parse::<f32>().unwrap(),
            notes,
        )
    };
    let (refitted, notes) = weight("--dev-reference reference");
    assert!((refitted + 0.3).abs() < 0.02, "{refitted}");
    assert_has(&notes, "the word penalty is refitted");
    assert_eq!(weight("").0, -0.9);
    sandbox.shell("echo '[minimum-bayes-risk]\ntrue' >> ini", 0);
    let (kept, notes) = weight("--dev-reference reference");
    assert_eq!(kept, -0.9);
    assert_has(&notes, "the weights stay as they are");
}

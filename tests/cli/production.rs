//! Systems as production has them: binarised tables, KenLM binaries, and several language models.

use std::path::Path;

use crate::harness::*;

/// The demo's system as `text.ini`, and as `binary.ini` with a KenLM binary and compact tables. Only Moses
/// could read those tables, so any bytes will do for them.
fn with_both_forms() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.link("lm.bin", Path::new(ROOT).join("testdata/kenlm/layouts/demo-probing.bin"));
    sandbox.write("table.minphr", b"\0compact");
    sandbox.write("reordering.minlexr", b"\0compact");
    let ini = sandbox.read("demo/moses.ini").replace("path=", "path=demo/");
    let binary = ini
        .replace("PhraseDictionaryMemory", "PhraseDictionaryCompact")
        .replace("demo/phrase-table.txt", "table")
        .replace("demo/reordering-table.txt", "reordering")
        .replace("demo/lm.arpa.gz", "lm.bin");
    sandbox.write("text.ini", ini);
    sandbox.write("binary.ini", binary);
    sandbox
}

const TRAIN_ON_BINARY: &str = "train --ini binary.ini --table demo/phrase-table.txt -o model";

/// Writes `FOLDER.ini`: the folder's ini with the text tables in place of the compact ones.
fn make_decodable(sandbox: &Sandbox, folder: &str) {
    let ini = sandbox
        .read(&format!("{folder}/moses.ini"))
        .replace("PhraseDictionaryCompact", "PhraseDictionaryMemory")
        .replace("/table ", "/demo/phrase-table.txt ")
        .replace("/reordering\n", "/demo/reordering-table.txt\n");
    sandbox.write(&format!("{folder}.ini"), ini);
}

#[test]
fn a_binarised_system_gets_the_options_and_the_translations_of_its_text() {
    let sandbox = with_both_forms();
    sandbox.ok("train --ini text.ini -o text.model");
    sandbox.ok(TRAIN_ON_BINARY);
    sandbox.ok("augment --model text.model --ini text.ini --input demo/test.de -o text");
    let ran = sandbox.ok("augment --model model --ini binary.ini --input demo/test.de -o binary");
    assert_has(&ran.err, "form: second-table, since the table is binarised");
    assert_has(&sandbox.read("binary/lexicon.tsv"), "\trare\t");
    assert_eq!(sandbox.read("binary/lexicon.tsv"), sandbox.read("text/lexicon.tsv"));

    // The totals show that new pairs get their reordering scores, and that old pairs keep theirs.
    make_decodable(&sandbox, "binary");
    let best = |ini: &str| -> Vec<(String, f32)> {
        let list = sandbox.ok(&format!("decode -f {ini} -n-best-list - 1 < demo/test.de")).out;
        let fields = list.lines().map(|line| line.split(" ||| ").collect::<Vec<_>>());
        fields.map(|fields| (fields[1].to_owned(), fields[3].parse().unwrap())).collect()
    };
    for (merged, beside) in best("text/moses.ini").iter().zip(best("binary.ini")) {
        assert_eq!(merged.0, beside.0);
        assert!((merged.1 - beside.1).abs() < 0.01, "{merged:?} {beside:?}");
    }
    assert!(!sandbox.read("binary/moses.ini").contains("default-scores"));
}

#[test]
fn a_lexicon_reproduces_the_tables_beside_a_binarised_one() {
    let sandbox = with_both_forms();
    sandbox.ok(TRAIN_ON_BINARY);
    sandbox.ok("augment --model model --ini binary.ini --input demo/test.de -o first");
    let system = "--ini binary.ini --table demo/phrase-table.txt";
    sandbox.ok(&format!("augment --lexicon first/lexicon.tsv {system} --input demo/test.de -o again"));
    for table in ["oov-table.gz", "oov-reordering-table.gz"] {
        assert_eq!(sandbox.read(&format!("again/{table}")), sandbox.read(&format!("first/{table}")));
    }

    // No pair of the user's own is in the supplement.
    let own = sandbox.read("demo/reordering-table.txt");
    for line in sandbox.read("first/oov-reordering-table.gz").lines() {
        let (pair, _) = line.rsplit_once("|||").unwrap();
        assert!(!own.lines().any(|own| own.starts_with(&format!("{pair}|||"))), "{line}");
    }
}

#[test]
fn a_stream_is_marked_alike_from_the_excerpt_and_from_the_table() {
    let sandbox = with_both_forms();
    sandbox.ok(TRAIN_ON_BINARY);
    // Compressed, the table is another file than the model's, and so is read.
    sandbox.shell("gzip < demo/phrase-table.txt > table.gz; sed 's|demo/phrase-table.txt|table.gz|' text.ini > read.ini", 0);
    let marked =
        |ini: &str| sandbox.ok(&format!("augment --stream --model model --ini {ini} < demo/test.de")).out;
    assert_has(&marked("binary.ini"), "span=");
    assert_eq!(marked("binary.ini"), marked("read.ini"));
}

#[test]
fn a_model_is_not_trusted_with_another_binarised_table() {
    let sandbox = with_both_forms();
    sandbox.ok(TRAIN_ON_BINARY);
    sandbox.write("table.minphr", b"\0another");
    let augment = "augment --model model --ini binary.ini --input demo/test.de -o out";
    sandbox.fails(augment, 1, "only Moses can tell");

    // This table knows nearly all the words that the model's lacks.
    sandbox.write("unknowns", "Honig\n");
    assert_has(&sandbox.ok(&format!("{augment} --unknowns unknowns")).err, "the model lacks its entries");
    assert!(!sandbox.read("out/lexicon.tsv").contains("\trare\t"));
}

#[test]
fn training_without_the_text_table_says_what_is_lost() {
    let sandbox = with_both_forms();
    sandbox.fails("train --ini binary.ini -o model", 1, "rare words and phrases get no options");
    sandbox.fails("train --ini text.ini --table demo/phrase-table.txt -o model", 2, "is text already");
}

#[test]
fn decoding_and_the_refit_read_a_binary_language_model() {
    let sandbox = with_both_forms();
    sandbox.write("kenlm.ini", sandbox.read("text.ini").replace("demo/lm.arpa.gz", "lm.bin"));
    for search in ["", "-search-algorithm 1"] {
        let decoded = |ini: &str| sandbox.ok(&format!("decode -f {ini} {search} < demo/test.de")).out;
        assert_eq!(decoded("kenlm.ini"), decoded("text.ini"));
    }

    sandbox.shell("gzip < demo/reordering-table.txt > reordering.gz", 0);
    let refitted = |system: &str| {
        let dev = "--dev-source demo/test.de --dev-reference demo/test.en";
        let summary = sandbox.ok(&format!("augment {system} {dev} --input demo/test.de -o out")).err;
        summary.lines().find(|line| line.contains("is refitted")).unwrap().to_owned()
    };
    assert_eq!(refitted("--ini binary.ini --table demo/phrase-table.txt"), refitted("--ini text.ini"));

    let system = "ini = 'binary.ini'\ntable = 'demo/phrase-table.txt'";
    let set = "[[set]]\nname = 'test'\nsource = 'demo/test.de'\nreference = ['demo/test.en']";
    sandbox.write("run.toml", format!("{set}\n[[system]]\nname = 'before'\n{system}\n"));
    sandbox.ok("run run.toml -o run");
    let expected = sandbox.ok("decode -f text.ini < demo/test.de").out;
    assert_eq!(sandbox.read("run/systems/before/test/translation.txt"), expected);
}

#[test]
fn every_language_model_counts_and_a_changed_one_is_used() {
    let sandbox = with_both_forms();
    sandbox.write(
        "domain.arpa",
        "\\data\\\nngram 1=2\n\n\\1-grams:\n-0.3\tparametrisation\n-0.3\tthe\n\n\\end\\\n",
    );
    let ini = sandbox.read("text.ini");
    let feature = "KENLM name=LM1 factor=0 path=domain.arpa order=1\n";
    sandbox.write("first.ini", ini.replace("KENLM", &format!("{feature}KENLM")) + "LM1= 0.5\n");
    sandbox.write("last.ini", format!("{ini}[feature]\n{feature}[weight]\nLM1= 0.5\n"));
    sandbox.write("text", "die Parametrisierung ist gut .\n");
    for name in ["first", "last", "text"] {
        sandbox.ok(&format!("train --ini {name}.ini -o {name}.model"));
    }
    assert_eq!(sandbox.bytes("first.model"), sandbox.bytes("last.model"));

    for (model, is_outdated) in [("last", false), ("text", true)] {
        let ran = sandbox.ok(&format!(
            "augment --model {model}.model --ini last.ini --input text --min-confidence 0 -o out"
        ));
        assert_has(&sandbox.read("out/lexicon.tsv"), "parametrisation");
        assert_eq!(ran.err.contains("not trained with this system's language model"), is_outdated);
    }
    // The same language model in another format is no change.
    sandbox.write("kenlm.ini", ini.replace("demo/lm.arpa.gz", "lm.bin"));
    assert!(
        !sandbox
            .ok("augment --model text.model --ini kenlm.ini --input text -o out")
            .err
            .contains("language model")
    );
}

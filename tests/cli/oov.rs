use crate::harness::*;

#[test]
fn a_word_is_unknown_without_an_entry_of_its_own() {
    let sandbox = Sandbox::new();
    sandbox.write("table", format!("{TABLE}neg ||| x ||| -1 1 1 1\n"));
    sandbox.write("text", "das Zebra läuft\n\ndas haus &apos;s 3,5 Zebra § neg\n");
    let expected = "Zebra\t2\tcontent\n&apos;s\t1\tfunction\n3,5\t1\tnumber\nhaus\t1\tcontent\nläuft\t1\tcontent\nneg\t1\tcontent\n§\t1\tother\n";
    assert_eq!(sandbox.ok("oov --table table text").out, expected);
    assert_eq!(
        sandbox.shell("lexfill oov --table <(gzip < table) --class number - < text", 0).out,
        "3,5\t1\tnumber\n"
    );
}

#[test]
fn the_table_teaches_what_a_capital_means() {
    let sandbox = Sandbox::new();
    sandbox.write("english", "dog ||| perro ||| 1\nthe ||| el ||| 1\n");
    sandbox.write("text", "the Gosling gosling हिन्दी\n");
    assert_eq!(sandbox.ok("oov --table english --class name text").out, "Gosling\t1\tname\n");
    let german = sandbox.ok("oov --ini demo/moses.ini demo/test.de").out;
    for line in ["Gosling\t1\tname", "Kartoffeln\t1\tcontent", "Brücke\t1\tcontent"] {
        assert_has(&german, line);
    }
}

#[test]
fn a_language_chooses_the_stop_words() {
    let sandbox = Sandbox::new();
    sandbox.write("table", TABLE);
    sandbox.write("text", "zwischen between\n");
    assert_eq!(
        sandbox.ok("oov --table table --source-lang DE-at --class function text").out,
        "zwischen\t1\tfunction\n"
    );
    sandbox.fails("oov --table table --source-lang german text", 2, "not a language code");
}

#[test]
fn where_common_words_have_no_capital_a_words_company_decides() {
    let sandbox = Sandbox::new();
    let pairs = ["dog ||| perro", "listed ||| listado", "moon ||| luna", "the ||| el", "Spain ||| España"];
    sandbox.write("table", pairs.map(|pair| format!("{pair} ||| 1\n")).concat());
    sandbox.write("text", "the Dax-listed dog\nthe Ban Ki-moon\n");
    let expected = "Ban\t1\tname\nDax-listed\t1\tcontent\nKi-moon\t1\tname\n";
    assert_eq!(sandbox.ok("oov --table table text").out, expected);
}

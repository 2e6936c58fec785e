//! Tables and inis in the shapes that real systems have.

use crate::harness::*;

const NEW_STYLE: &str = "[feature]\nUnknownWordPenalty\nWordPenalty\nDistortion\n";
const OLD_STYLE: &str = "# by hand\n[ttable-file]\n0 0 0 5 table # main\n[ttable-limit]\n# all\n20\n[weight-d]\n0.3\n\
    [weight-t]\n0.2\n0.2\n0.2\n0.2\n-0.1\n[weight-w]\n-1\n[mapping]\nT 0\n";

/// With a table, a lexicon for "neu" and a text that has that word.
fn sandbox(table: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("table", table);
    sandbox.write("lexicon", "neu\tnew one\t0.8\t0.4\nneu\tit's\t0.2\t0.1\n");
    sandbox.write("text", "alt neu\n");
    sandbox
}

fn augment(sandbox: &Sandbox, flags: &str) -> Ran {
    sandbox.ok(&format!("augment --lexicon lexicon --input text -o out --no-copy {flags}"))
}

#[test]
fn new_entries_have_the_tables_own_shape() {
    for (old, new) in [
        ("alt ||| old ||| 0.5", "neu ||| new one ||| 0.8"),
        ("alt ||| \" ||| 1 1 1 1 2.718", "neu ||| it's ||| 0.1 0.1 0.2 0.2 2.718"),
        (
            "alt ||| &quot; ||| 1 1 1 1 ||| 0-0 ||| 4 3 2 |||",
            "neu ||| it&apos;s ||| 0.1 0.1 0.2 0.2 ||| 0-0 ||| 1 1 1 |||",
        ),
        (
            "alt ||| old ||| 1 1 1 1 2.7 ||| ||| ||| sparse 2",
            "neu ||| new one ||| 0.4 0.4 0.8 0.8 2.7 ||| 0-0 0-1 ||| |||",
        ),
        (
            "alt ||| old|ADJ ||| 1 1 1 1 2.718 2.718\nb ||| c|N ||| 1 1 1 1 2.718 1",
            "neu ||| new|UNK one|UNK ||| 0.4 0.4 0.8 0.8 2.718 1",
        ),
        (
            "alt [X] ||| old [X] ||| 1 1 1 1 ||| 0-0\nneu [X][X] [X] ||| [X][X] [X] ||| 1 1 1 1 ||| 1-0",
            "neu [X] ||| new one [X] ||| 0.4 0.4 0.8 0.8 ||| 0-0 0-1",
        ),
    ] {
        let sandbox = sandbox(old);
        assert_has(&augment(&sandbox, "--table table").err, "1 unknown word");
        assert_has(&sandbox.read("out/phrase-table.gz"), &format!("{new}\n"));
    }
}

#[test]
fn layouts_that_cannot_be_served_are_named() {
    for (table, cause) in [
        ("[X] ||| alt ||| old ||| EgivenF=0.3", "cdec"),
        ("alt ||| old ||| (0) ||| (0) ||| 0.3 0.2", "Phrasal"),
        ("alt ||| old ||| 0.0\r\nb ||| c ||| -0.65\r\n", "logarithms"),
        ("\u{1}\0\0\0 compact", "not a text table"),
    ] {
        sandbox(table).fails("oov --table table text", 1, cause);
    }
    let sandbox = sandbox("");
    sandbox.write(
        "ini",
        format!("{NEW_STYLE}PhraseDictionaryMemory num-features=1 path=table\n[mapping]\nT 0\nG 0\n"),
    );
    sandbox.fails("oov --ini ini text", 1, "generation step");
}

#[test]
fn a_table_keeps_its_one_encoding() {
    let sandbox = sandbox(b"gr\xfcn ||| green ||| 1\n");
    sandbox.write("text", b"gr\xfcn s\xfc\xdf\n");
    sandbox.write("lexicon", "süß\tsucré\nsüß\tсладкий\n");
    sandbox.fails("oov --table table text", 1, "--encoding");
    assert_eq!(sandbox.ok("oov --table table --encoding latin-1 text").out, "süß\t1\tcontent\n");
    augment(&sandbox, "--table table --encoding latin1");
    sandbox.shell("gzip -dc out/phrase-table.gz > merged", 0);
    assert_eq!(sandbox.bytes("merged"), b"gr\xfcn ||| green ||| 1\ns\xfc\xdf ||| sucr\xe9 ||| 0.5\n");
    sandbox.write("text", "süß\n");
    sandbox.fails("oov --table table --encoding latin1 text", 1, "is UTF-8");
}

#[test]
fn an_old_style_ini_stays_old_style() {
    let sandbox = sandbox("alt ||| old ||| 1 1 1 1 2.718\n");
    sandbox.write("ini", OLD_STYLE);
    augment(&sandbox, "--ini ini --form second-table");
    let tables = format!(
        "{} # main\n0 0 0 5 {}\n",
        sandbox.path("table").display(),
        sandbox.path("out/oov-table.gz").display()
    );
    let expected = OLD_STYLE
        .replace("table # main\n", &tables)
        .replace("20\n", "20\n0\n")
        .replace("-0.1\n", "-0.1\n0.2\n0.2\n0.2\n0.2\n-0.1\n");
    assert_eq!(sandbox.read("out/moses.ini"), expected + "1 T 1\n\n[decoding-graph-backoff]\n0\n1\n");
    assert_eq!(sandbox.shell("lexfill decode -f out/moses.ini < text", 0).out, "old new one \n");
}

#[test]
fn a_word_is_known_to_any_of_several_tables() {
    let sandbox = sandbox("b ||| c ||| 1\n");
    sandbox.write("second", "alt ||| old ||| 1 1\n");
    let tables = "PhraseDictionaryMemory num-features=1 path=table\nPhraseDictionaryMemory num-features=2 path=second\n";
    sandbox.write("ini", format!("{NEW_STYLE}{tables}[mapping]\n0 T 0\n1 T 1\n"));
    assert_has(&augment(&sandbox, "--ini ini --form second-table").err, "1 unknown word");
    assert_has(&sandbox.read("out/moses.ini"), "2 T 2\n");
    assert_has(&sandbox.read("out/moses.ini"), "[decoding-graph-backoff]\n0\n0\n1\n");
}

#[test]
fn negative_weights_do_not_reverse_the_ranking() {
    let sandbox = sandbox("alt ||| old ||| 1 1 1 1\n");
    sandbox.write("ini", format!("{NEW_STYLE}PhraseDictionaryMemory name=T num-features=4 path=table\n[weight]\nT= -0.5 0.1 -0.5 0.1\nWordPenalty0= 0\n"));
    augment(&sandbox, "--ini ini");
    assert_eq!(sandbox.shell("lexfill decode -f out/moses.ini < text", 0).out, "old new one \n");
}

#[test]
fn a_binarised_system_gets_a_second_table_for_the_listed_words() {
    let sandbox = sandbox("");
    sandbox.shell("touch table.minphr reordering.minlexr; echo 'neu neu ' > list", 0);
    let reordering = "LexicalReordering num-features=2 type=monotonicity-fe path=reordering\n";
    sandbox.write(
        "ini",
        format!("{NEW_STYLE}PhraseDictionaryCompact num-features=5 path=table.minphr\n{reordering}"),
    );
    sandbox.fails("oov --ini ini text", 1, "--moses");
    augment(&sandbox, "--ini ini --unknowns list");
    assert_has(
        &sandbox.read("out/oov-table.gz"),
        "neu ||| new one ||| 0.4 0.4 0.8 0.8 2.71828 ||| 0-0 0-1\n",
    );
    assert_has(&sandbox.read("out/moses.ini"), "/out/oov-reordering-table.gz");
    assert_has(&sandbox.read("out/oov-reordering-table.gz"), "neu ||| new one ||| 0.75 0.25\n");
    sandbox.fails(
        "augment --lexicon lexicon --ini ini --unknowns list --input text --form merged -o out",
        2,
        "binarised",
    );
}

#[test]
fn markup_scores_as_the_table_would_and_spares_letters_that_look_like_tags() {
    let sandbox = sandbox("alt ||| old ||| 1 1\n");
    sandbox.write("ini", format!("{NEW_STYLE}PhraseDictionaryMemory num-features=2 path=table\n"));
    // Both columns are a quarter of the best option's.
    let attributes = "translation=\"new one||it&apos;s\" prob=\"1||0.0625\"";
    augment(&sandbox, "--ini ini --form markup");
    assert_eq!(sandbox.read("out/text"), format!("alt <n {attributes}>neu</n>\n"));
    assert_has(&sandbox.read("out/moses.ini"), "[xml-input]\ninclusive\n");
    sandbox.ok("augment --lexicon lexicon --ini out/moses.ini --input out/text --form markup -o again");
    assert_eq!(sandbox.read("again/text"), sandbox.read("out/text"));

    sandbox.write("text", "<ly neu|X\n");
    augment(&sandbox, "--ini ini --form markup");
    assert_eq!(sandbox.read("out/text"), ["<ly {{{n ", attributes, "}}} neu|X {{{/n}}}\n"].concat());
    assert_has(&sandbox.read("out/moses.ini"), "[xml-brackets]\n{{{ }}}\n");
}

#[test]
fn a_filter_keeps_just_what_the_input_can_use() {
    let sandbox = Sandbox::with_model();
    for (flag, folder) in [("", "whole"), ("--filter", "filtered")] {
        sandbox.ok(&format!(
            "augment --model model --ini demo/moses.ini --input demo/test.de {flag} -o {folder}"
        ));
    }
    let translated =
        |folder: &str| sandbox.shell(&format!("lexfill decode -f {folder}/moses.ini < demo/test.de"), 0).out;
    assert_eq!(translated("filtered"), translated("whole"));
    for table in ["phrase-table.gz", "reordering-table.gz"] {
        let kept = sandbox.read(&format!("filtered/{table}"));
        assert!(kept.contains("auf dem Markt |||") && !kept.contains("Regierung"));
    }
}

#[test]
fn augmenting_again_or_without_need_changes_no_translation() {
    let sandbox = Sandbox::with_model();
    let translated =
        |ini: &str, text: &str| sandbox.shell(&format!("lexfill decode -f {ini}/moses.ini < {text}"), 0).out;
    sandbox.write("known", "das Haus ist groß .\n");
    for form in ["merged", "second-table"] {
        let job = format!("augment --model model --fill unknown --form {form}");
        sandbox.ok(&format!("{job} --ini demo/moses.ini --input demo/test.de -o once"));
        sandbox.ok(&format!("{job} --ini once/moses.ini --input demo/test.de -o twice"));
        assert_eq!(translated("twice", "demo/test.de"), translated("once", "demo/test.de"));
        let reordered_pairs = |folder: &str| {
            let tables =
                format!("$(sed -n 's/^LexicalReordering .*path=\\([^ ]*\\).*/\\1/p' {folder}/moses.ini)");
            sandbox.shell(&format!("gzip -dcf {tables} | sort"), 0).out
        };
        assert_has(&reordered_pairs("once"), "Honig ||| honey");
        assert_eq!(reordered_pairs("twice"), reordered_pairs("once"));
        sandbox.ok(&format!("{job} --ini demo/moses.ini --input known -o needless"));
        assert_eq!(translated("needless", "known"), translated("demo", "known"));
    }
}

#[test]
fn a_text_that_is_not_prepared_like_the_table_is_named() {
    let sandbox = Sandbox::new();
    sandbox.shell("tr '[:upper:]' '[:lower:]' < demo/phrase-table.txt | grep -v '[ÄÖÜ]' > lower", 0);
    for (table, sentence, cause) in [
        ("demo/phrase-table.txt", "das Haus, das Auto.", "is not tokenised"),
        ("demo/phrase-table.txt", "das \" Haus \"", "is not escaped"),
        ("demo/phrase-table.txt", "das haus", "is in lower case"),
        ("lower", "das Haus", "has capitals"),
    ] {
        sandbox.write("text", format!("{sentence}\n").repeat(30));
        sandbox.fails(&format!("oov --table {table} text"), 1, cause);
        assert_has(&sandbox.ok(&format!("oov --table {table} --as-is text")).err, cause);
    }
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let sandbox = Sandbox::new();
    let completions = sandbox.ok("completions bash").out;
    for command in [
        "train",
        "oov",
        "translate",
        "evaluate",
        "augment",
        "decode",
        "compare",
        "run",
        "export",
        "completions",
    ] {
        assert_has(&sandbox.ok(&format!("{command} --help")).out, &format!("lexfill {command} "));
        assert_has(&sandbox.ok(&format!("{command} --help")).out, "Example:");
        assert_has(&completions, command);
    }
}

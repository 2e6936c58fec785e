use crate::harness::*;

const FROM_MODEL: &str = "augment --model model --ini demo/moses.ini --input demo/test.de";

/// The merged table for `text`, from the small table and a lexicon.
fn merged(text: &str, lexicon: &str, flags: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("table", TABLE);
    sandbox.write("text", text);
    sandbox.write("lexicon", lexicon);
    sandbox.ok(&format!("augment --lexicon lexicon --table table --input text -o out {flags}"));
    sandbox.read("out/phrase-table.gz")
}

#[test]
fn new_entries_have_their_columns_escapes_casing_and_place() {
    let table =
        merged("Haus Zebra O&apos;Hare\n", "Zebra\tDOG 's [x|y]\t0.8\t0.3\nHaus\thome\nO'Hare\t</s>\n", "");
    let new = "\
Zebra ||| Zebra ||| 0.003 0.003 0.008 0.008 ||| 0-0 ||| 1 1 1 ||| |||
Zebra ||| dog &apos;s &#91;x&#124;y&#93; ||| 0.3 0.3 0.8 0.8 ||| 0-0 0-1 0-2 ||| 1 1 1 ||| |||
";
    assert_eq!(table, TABLE.replace("das |||", &format!("{new}das |||")));
}

#[test]
fn a_users_row_holds_for_a_number_too() {
    assert_has(&merged("3te\n", "3te\tthird\n", ""), "3te ||| third |||");
}

#[test]
fn the_copy_does_not_count_towards_k() {
    let lexicon = "Zebra\ta\t0.2\nZebra\tb\t0.5\nZebra\tZebra\t0.3\n";
    let targets = |flags| {
        entries(&merged("Zebra\n", lexicon, flags), "Zebra")
            .iter()
            .map(|line| line.split(" ||| ").nth(1).unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(targets("-k 1"), ["Zebra", "b"]);
    assert_eq!(targets("--no-copy"), ["a", "b"]);
}

#[test]
fn a_merged_system_keeps_its_lines_and_order_and_runs_from_anywhere() {
    let sandbox = Sandbox::with_model();
    let summary = sandbox.ok(&format!("{FROM_MODEL} -o out")).err;
    assert_has(&summary, "left alone: numbers");
    let (table, reordering) = (sandbox.read("out/phrase-table.gz"), sandbox.read("out/reordering-table.gz"));
    assert!([&table, &reordering].iter().all(|new| new.lines().is_sorted_by(|a, b| a < b)));
    assert!(sandbox.read("demo/reordering-table.txt").lines().all(|line| reordering.contains(line)));
    // Only the entry of a rare word may change: it keeps its pair and gets higher scores.
    let lexicon = sandbox.read("out/lexicon.tsv");
    for changed in sandbox.read("demo/phrase-table.txt").lines().filter(|line| !table.contains(line)) {
        let pair: Vec<&str> = changed.split(" ||| ").take(2).collect();
        assert!(
            columns(&lexicon).iter().any(|row| row[..2] == pair && ["rare", "rescored"].contains(&row[4])),
            "{changed}"
        );
        assert_has(&table, &format!("{} ||| {} |||", pair[0], pair[1]));
    }
    let pairs = |text: &str| {
        text.lines().map(|line| line.split(" ||| ").take(2).collect::<Vec<_>>().join("|")).collect::<Vec<_>>()
    };
    let reordered = pairs(&reordering);
    assert!(pairs(&table).iter().all(|pair| reordered.contains(pair)));
    assert_has(&reordering, "4500 ||| 4500 ||| 0.6 0.2 0.2 0.6 0.2 0.2\n");
    assert_has(&table, "Kartoffeln ||| potatoes |||");
    assert_has(&table, "Kartoffeln ||| Kartoffeln |||");

    let at = |name| format!("path={}", sandbox.path(name).display());
    let expected =
        sandbox.read("demo/moses.ini").replace("path=phrase-table.txt", &at("out/phrase-table.gz"));
    let expected = expected
        .replace("path=reordering-table.txt", &at("out/reordering-table.gz"))
        .replace("path=lm.arpa.gz", &at("demo/lm.arpa.gz"));
    assert_eq!(sandbox.read("out/moses.ini"), expected);
}

#[test]
fn a_second_table_holds_the_same_entries_on_a_path_of_its_own() {
    let sandbox = Sandbox::with_model();
    sandbox.ok(&format!("{FROM_MODEL} --fill unknown -o merged"));
    sandbox.ok(&format!("{FROM_MODEL} --fill unknown --form second-table -o second"));
    let both = sandbox.read("demo/phrase-table.txt") + &sandbox.read("second/oov-table.gz");
    let mut lines: Vec<&str> = both.lines().collect();
    lines.sort();
    assert_eq!(lines, sandbox.read("merged/phrase-table.gz").lines().collect::<Vec<_>>());
    for part in [
        "0 T 0\n1 T 1\n",
        "name=OOV0 num-features=4",
        "OOV0= 0.2 0.2 0.2 0.2\n",
        "[decoding-graph-backoff]\n0\n1\n",
    ] {
        assert_has(&sandbox.read("second/moses.ini"), part);
    }
}

#[test]
fn the_written_lexicon_reproduces_the_table() {
    let sandbox = Sandbox::with_model();
    sandbox.write("keep", "honig\n");
    for flags in ["", "--select all -k 50 --no-copy --keep keep"] {
        sandbox.ok(&format!("{FROM_MODEL} {flags} -o first"));
        sandbox.ok("augment --lexicon first/lexicon.tsv --ini demo/moses.ini --input demo/test.de -o second");
        assert!(sandbox.bytes("first/phrase-table.gz") == sandbox.bytes("second/phrase-table.gz"), "{flags}");
    }
}

#[test]
fn the_users_lists_win_over_the_model() {
    let sandbox = Sandbox::with_model();
    sandbox.write("lexicon", "kartoffeln,spuds\nHonig,nectar\n");
    sandbox.write("keep", "Gosling, HONIG\n");
    let summary = sandbox.ok(&format!("{FROM_MODEL} --lexicon lexicon --keep keep -o out")).err;
    let table = sandbox.read("out/phrase-table.gz");
    assert_eq!(entries(&table, "Kartoffeln").len(), 1);
    assert_has(&table, "Kartoffeln ||| spuds");
    assert!(entries(&table, "Honig").iter().all(|line| line.starts_with("Honig ||| Honig |||")));
    assert_has(&summary, "2 left alone: on the list to keep");
}

#[test]
fn table_limit_makes_room_for_the_options_asked_for() {
    let sandbox = Sandbox::new();
    sandbox
        .write("lexicon", (0..30).map(|nth| format!("Honig\t{}\n", "x".repeat(nth + 1))).collect::<String>());
    sandbox.ok("augment --lexicon lexicon --ini demo/moses.ini --input demo/test.de -k 25 -o out");
    assert_eq!(entries(&sandbox.read("out/oov-table.gz"), "Honig").len(), 25);
    let best =
        sandbox.shell("echo Honig | lexfill decode -f out/moses.ini -b 0 -n-best-list - 99 distinct", 0).out;
    assert_eq!((best.lines().count(), sandbox.read("out/moses.ini").matches("table-limit").count()), (25, 1));
}

#[test]
fn an_unsorted_table_is_appended_to() {
    let sandbox = Sandbox::new();
    sandbox.write("table", "z ||| y ||| 1 1 1 1 2.718\r\na ||| b ||| 1 1 1 1 2.718");
    sandbox.write("lexicon", "m n\n");
    sandbox.shell("echo m | lexfill augment --lexicon lexicon --table table --input - --no-copy -o out", 0);
    assert_eq!(
        sandbox.read("out/phrase-table.gz"),
        sandbox.read("table") + "\r\nm ||| n ||| 1 1 1 1 2.718\r\n"
    );
}

#[test]
fn inputs_that_cannot_be_meant_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("table", TABLE);
    sandbox.write("empty", "");
    sandbox.write("text", "das Boot\n");
    sandbox.write("swapped", "boat\tBoot\n");
    assert_has(
        &sandbox.ok("augment --lexicon swapped --table table --input text -o out").err,
        "seem swapped",
    );
    sandbox.fails("oov --table empty text", 1, "the table is empty");
    let twice = sandbox.shell("lexfill augment --lexicon - --table table --input - -o out < swapped", 2);
    assert_has(&twice.err, "only once");
}

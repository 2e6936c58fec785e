use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::harness::*;

#[test]
fn a_lexicon_comes_best_first_with_probabilities() {
    let sandbox = Sandbox::with_model();
    sandbox.write("words", "\u{feff}KARTOFFELN\t3\tcontent\r\n\r\nqqqq\n");
    let ran = sandbox.ok("translate --model model -k 3 --raw words");
    let rows = columns(&ran.out);
    assert_eq!((rows.len(), &rows[0][..2]), (3, &["KARTOFFELN", "potatoes"][..]));
    let probabilities: Vec<f32> = rows.iter().map(|row| row[2].parse().unwrap()).collect();
    assert!(probabilities.is_sorted_by(|a, b| a >= b) && probabilities.iter().sum::<f32>() <= 1.0001);
    assert!(rows.iter().all(|row| (0.0..=1.0).contains(&row[3].parse::<f32>().unwrap())));
    assert_has(&ran.err, "no translation for 1 of 2 words");
}

#[test]
fn a_words_rows_do_not_depend_on_its_batch() {
    let sandbox = Sandbox::with_model();
    let alone = sandbox.shell("echo Wolke | lexfill translate --model model", 0).out;
    assert_has(&sandbox.ok("translate --model model demo/dictionary.test.tsv").out, &alone);
}

#[test]
fn each_line_is_answered_while_the_pipe_stays_open() {
    let sandbox = Sandbox::with_model();
    let mut command = Command::new(LEXFILL);
    command.args(["translate", "-k", "1", "--model"]).arg(sandbox.path("model"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (word, translation) in [("Brücke", "bridge"), ("Honig", "honey")] {
        writeln!(child.stdin.as_ref().unwrap(), "{word}").unwrap();
        assert_has(&answers.next().unwrap().unwrap(), translation);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_is_no_error() {
    let ran = Sandbox::with_model()
        .shell("lexfill translate --model model -k 100 demo/dictionary.tsv | head -n 1", 0);
    assert_eq!((ran.out.lines().count(), ran.err.as_str()), (1, ""));
}

#[test]
fn evaluation_counts_words_with_and_without_vectors() {
    let sandbox = Sandbox::with_model();
    sandbox.write("test.tsv", "haus\tHOUSE\nHaus\tqqqq\nHonig\tplanet\nqqqq\thouse\nBrücke\tqqqq\n");
    let scores = sandbox.json("evaluate --model model test.tsv");
    let found = [
        &scores["words"],
        &scores["scored"],
        &scores["seeds"],
        &scores["coverage"],
        &scores["p10"],
        &scores["all"]["p10"],
    ];
    assert_eq!(found.map(|value| value.as_f64().unwrap()), [4.0, 2.0, 1.0, 50.0, 50.0, 25.0]);
}

#[test]
fn a_word_list_may_have_a_header_and_any_separator() {
    let sandbox = Sandbox::with_model();
    let translated = |list: &str| {
        sandbox.write("words", list);
        sandbox.ok("translate --model model -k 1 words").out
    };
    let clean = translated("Honig\nWolke\n");
    assert_has(&clean, "honey");
    for list in
        ["Honig;honey\nWolke;cloud\n", "Honig\rWolke\r", "My words\n\ntarget,source\nx,\"Honig\"\ny,Wolke\n"]
    {
        assert_eq!(translated(list), clean, "{list}");
    }
    sandbox.write("words", "Honig\rWolke\nHund\n");
    sandbox.fails("translate --model model words", 1, "bare CR");
}

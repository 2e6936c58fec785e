//! `score`, by arithmetic and beside sacreBLEU and multi-bleu.perl.

use crate::harness::*;

#[test]
fn each_format_by_arithmetic() {
    let sandbox = Sandbox::new();
    // 5/5, 3/4, 2/3 and 1/2 for five words against six: 100 × e^-0.2 × 0.25^0.25 = 57.89.
    sandbox.write("ref0", "a b c d e f\n");
    sandbox.write("out", "a b c d f\n");
    assert_eq!(sandbox.ok("score ref0 -b -w 2 < out").out, "57.89\n");
    assert_has(
        &sandbox.ok("score ref0 -i out -f text -tok none -lc -sh").out,
        "BLEU|#:1|c:lc|e:no|tok:none|s:exp|v:",
    );
    let line = "BLEU = 57.89, 100.0/75.0/66.7/50.0 (BP=0.819, ratio=0.833, hyp_len=5, ref_len=6)\n";
    assert_eq!(sandbox.ok("score --format multi-bleu ref < out").out, line);
    let printed: serde_json::Value =
        serde_json::from_str(&sandbox.ok("score ref0 -i out -m ter bleu").out).unwrap();
    assert_eq!((&printed[0]["score"], &printed[1]["score"]), (&57.9.into(), &16.7.into()));
}

#[test]
fn what_needs_a_download_or_mecab_is_refused_by_name() {
    let sandbox = Sandbox::new();
    for (flags, cause) in [
        ("-t wmt14", "-t needs"),
        ("-tok ja-mecab", "MeCab"),
        ("-l en-ko", "ko-mecab"),
        ("--tokenize=flores200", "flores200 needs"),
        ("--paired-bs", "several systems"),
    ] {
        sandbox.fails(&format!("score demo/test.en -i demo/test.en {flags}"), 2, cause);
    }
    sandbox.fails("score demo/test.en -i demo/moses.ini", 1, "lines, but");
}

/// Model-written, with every kind of mark that a tokeniser looks at.
const REFERENCES: &str = "The mayor's \"plan\" (2.5 km) costs $3,000-4,000 &amp; more.\n¿Cuánto cuesta? ¡Él dijo: 1.200,50 €!\n\
    Мэр сказал: «Это стоит 3 000 руб.» — и ушёл.\n市长说：“这条路长2.5公里，要花3000元。”ひらがな\n\nOne\nIt's the dog's, isn't it... e.g. A/B <skipped> 5.\n";
const FLAGS: &str = "-b;-w 4;-w 0;-lc -f text;-tok intl;-tok char -f text -sh;-tok none;-tok zh;-l en-zh -f latex;-m chrf ter bleu;-m ter chrf -f text -w 3;\
    -m bleu chrf -b;-m bleu ter -b -f text;-s none;-s floor -sl -w 3;-s floor -sv 0.3 -sl;-s add-k -sl -sh;-s add-k -sv 2.5;-sl -b -w 5;-sl -tok intl -lc;\
    -m chrf -cw 2 -w 4;-m chrf -cc 9 -cw 3 --chrf-beta 3 -sl -w 4;-m chrf --chrf-whitespace --chrf-lowercase -w 4;-m chrf --chrf-eps-smoothing -sl -w 4;\
    -m ter --ter-case-sensitive -w 4;-m ter --ter-normalized -sl;-m ter --ter-no-punct -sl;-m ter --ter-normalized --ter-asian-support -sl;\
    -m ter --ter-no-punct --ter-asian-support -f text -sh;--sent --score-only -q";

#[test]
#[ignore = "needs LEXFILL_PYTHON"]
fn output_equals_sacrebleus() {
    let sandbox = Sandbox::new();
    sandbox.write("ref", REFERENCES);
    sandbox.shell("sed 's/a/A/; s/ 3/3/; s/路/河/; s/$/ /' ref > out; sed 's/^[^ ]* //; s/, / /' ref > other_é; paste ref out > both; paste out ref | sed 's/^ \t$/a\tb/' > two", 0);
    let singles = FLAGS.split(';').map(|flags| format!("ref other_é -i out {flags}"));
    let others = ["ref < out", "both -nr 2 -i other_é -m bleu chrf ter", "other_é -m bleu ter -f text < two"]
        .map(String::from);
    let tables = ["json", "text -sh", "latex -w 2"]
        .map(|format| format!("ref -i out other_é -m chrf bleu -f {format}"));
    let lines: Vec<String> = singles.chain(others).chain(tables).collect();
    let script = |program: &str| {
        lines.iter().map(|line| format!("echo '{line}'; {program} {line}")).collect::<Vec<_>>().join(" && ")
    };
    let printed = |program: &str| {
        sandbox
            .shell(&format!("({}) | sed -E 's/(version\"?: ?\"?|\\|v:)[a-z0-9.-]+/\\1/'", script(program)), 0)
            .out
    };
    let (found, expected) = (
        printed("lexfill score"),
        printed(&format!("{} -m sacrebleu", path_from("LEXFILL_PYTHON").display())),
    );
    found.lines().zip(expected.lines()).for_each(|(found, expected)| assert_eq!(found, expected));
    assert_eq!(found, expected);
}

#[test]
#[ignore = "needs LEXFILL_PYTHON and LEXFILL_DATA"]
fn real_intervals_and_tests_agree_with_sacrebleus() {
    let sandbox = Sandbox::with_data();
    sandbox.shell("head -n 300 data/de-en/news.en > ref; head -n 300 data/de-en/moses-output/news.moses-biglm.en > one; sed '1~9s/ the / a /' one > two", 0);
    let python = path_from("LEXFILL_PYTHON");
    for (test, key, tolerance) in
        [("--paired-bs", "ci", 0.2), ("--paired-bs", "mean", 0.1), ("--paired-ar", "p_value", 0.02)]
    {
        // sacreBLEU cannot write the bootstrap's figures as JSON, so both programs' tables are read.
        let figure = |program: &str| {
            let table = sandbox
                .shell(&format!("{program} ref -i one two {test} -w 4 -f latex | grep ' two '"), 0)
                .out;
            let numbers: Vec<f64> =
                table.split([' ', '(', ')']).filter_map(|word| word.parse().ok()).collect();
            numbers[if key == "ci" { 2 } else { 1 }]
        };
        let (found, expected) =
            (figure("lexfill score"), figure(&format!("{} -m sacrebleu", python.display())));
        assert!((found - expected).abs() < tolerance, "{key}: {found} against {expected}");
    }
}

#[test]
#[ignore = "needs MOSES"]
fn real_moses_script_prints_the_same_line() {
    let sandbox = Sandbox::new();
    sandbox.write("ref0", REFERENCES.replace("3 000", "3\u{a0}000").repeat(2));
    sandbox.shell("sed 's/a/A/; s/Мэр/мэр/; s/, / /' ref0 > out; sed 's/^[^ ]* //' ref0 > ref1", 0);
    let perl = format!("perl {}", path_from("MOSES").join("scripts/generic/multi-bleu.perl").display());
    for arguments in ["ref", "-lc ref0", "ref1 ref0"] {
        let printed = |program: &str| sandbox.shell(&format!("{program} {arguments} < out"), 0).out;
        assert_eq!(printed("lexfill score --format multi-bleu"), printed(&perl));
    }
}

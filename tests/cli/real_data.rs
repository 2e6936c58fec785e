//! Checks against real systems and what real Moses made of them, in the folder `LEXFILL_DATA`.

use std::collections::BTreeMap;

use crate::harness::*;

#[test]
#[ignore = "needs LEXFILL_DATA"]
fn oov_lists_exactly_what_moses_lists() {
    let sandbox = Sandbox::with_data();
    let lists = sandbox.shell("ls data/*/moses-output/*.unknowns", 0).out;
    assert!(lists.lines().count() >= 10);
    for list in lists.lines() {
        let [_, pair, _, name] = list.split('/').collect::<Vec<_>>()[..] else { panic!("{list}") };
        let [set, ini, ..] = name.split('.').collect::<Vec<_>>()[..] else { panic!("{list}") };
        let listed = sandbox.read(list);
        let mut expected = BTreeMap::new();
        listed
            .split([' ', '\n'])
            .filter(|word| !word.is_empty())
            .for_each(|word| *expected.entry(word).or_insert(0) += 1);
        let found =
            sandbox.ok(&format!("oov --ini data/{pair}/{ini}.ini data/{pair}/{set}.{}", &pair[..2])).out;
        let found: BTreeMap<&str, usize> =
            columns(&found).iter().map(|row| (row[0], row[1].parse().unwrap())).collect();
        assert!(found == expected, "{list}");
    }
}

#[test]
#[ignore = "needs LEXFILL_DATA"]
fn the_decoder_finds_and_scores_what_moses_does() {
    let sandbox = Sandbox::with_data();
    for (pair, set) in [("de-en", "news"), ("en-es", "wiki")] {
        let decode = format!(
            "lexfill decode -f data/{pair}/moses-biglm.ini -n-best-list - 1 -include-segmentation-in-n-best"
        );
        let found = sandbox.shell(&format!("head -n 200 data/{pair}/{set}.{} | {decode}", &pair[..2]), 0).out;
        let expected = sandbox.read(&format!("data/{pair}/moses-output/{set}200.moses-biglm.nbest"));
        let mut as_good = 0;
        for (found, expected) in found.lines().zip(expected.lines()) {
            let [found, expected] = [found, expected].map(|line| line.split(" ||| ").collect::<Vec<_>>());
            let number = |text: &str| text.parse::<f32>().unwrap();
            as_good +=
                usize::from(found[1] == expected[1] || number(found[3]) >= number(expected[3]) - 0.001);
            if (found[1], found[4]) == (expected[1], expected[4]) {
                let agree = |(a, b): (&str, &str)| a == b || (number(a) - number(b)).abs() < 0.002;
                let values = |fields: &[&str]| format!("{} {}", fields[2], fields[3]);
                assert!(
                    values(&found).split(' ').zip(values(&expected).split(' ')).all(agree),
                    "{found:?}\n{expected:?}"
                );
            }
        }
        eprintln!("{pair} {set}: {as_good} of 200 lines are Moses' own or score no worse");
        assert!(as_good >= 194);
    }
}

#[test]
#[ignore = "needs LEXFILL_DATA"]
fn real_files_that_cannot_be_served_are_refused_with_their_cause() {
    let sandbox = Sandbox::with_data();
    for (system, cause) in [
        ("--table data/wild/07*", "cdec"),
        ("--table data/wild/08*", "Phrasal"),
        ("--table data/wild/09*", "logarithms"),
        ("--table data/wild/15*", "--encoding"),
        ("--ini data/wild/14*", "generation step"),
    ] {
        sandbox.fails(&format!("oov {system} demo/test.de"), 1, cause);
    }
}

//! Checks against real systems and what real Moses made of them, in the folder `LEXFILL_DATA`.

use std::collections::BTreeMap;

use crate::harness::*;

#[test]
fn oov_lists_exactly_what_moses_lists() {
    let Some(sandbox) = Sandbox::with_data() else { return };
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
fn a_real_dix_gives_the_pairs_listed_beside_it() {
    use lexfill::dictionary::Dictionary;
    let Some(sandbox) = Sandbox::with_data() else { return };
    let read = |name| {
        let pairs =
            Dictionary::read(&sandbox.path("data/bli/apertium").join(name), &lexfill::progress::Silent)
                .unwrap()
                .pairs;
        pairs.into_iter().map(|pair| (pair.source, pair.target)).collect::<std::collections::BTreeSet<_>>()
    };
    let (found, listed) = (read("apertium-eng-spa.eng-spa.dix"), read("en-es.full.tsv"));
    assert!(found.symmetric_difference(&listed).count() * 100 < listed.len());
}

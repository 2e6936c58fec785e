//! Tests the guard for amounts as a whole, on a small table from English.

use proptest::prelude::*;

use super::*;
use crate::propose::testing::{aligned_pair, vocabulary};

/// The table's pairs, as `source=target` with `_` for a space. Some have lost their unit, as pairs from real
/// alignments do. A suffix such as "bn" may be replaced once two numbers show how.
const FROM_ENGLISH: &str = "10m=10 20m=20_Millionen 30m=30_Millionen 4bn=4 5bn=5_Milliarden 6bn=6_Milliarden \
    4th=4. 5th=5. 1970s=1970er 1980s=1980er 3g=3г 5g=5г km=км m=Meter 2.5=2,5 \
    seconds=Sekunden figure=Abbildung needs=braucht";

/// Builds the guard for a table, with "figure" as the only label word: one that shows the next number to be
/// a section, a version or the like, and no quantity. `[1, 2]` has a bit mask of target positions for each
/// source word, and so aligns the entry's words in their order.
fn amounts(table: &str) -> Amounts {
    Amounts::new(
        vocabulary(table, ""),
        LabelWords::learn(&[aligned_pair("figure 5.2", "Abbildung 5.2", [1, 2])]),
    )
}

/// Builds the usage of a token that occurs once between each of these pairs of words.
fn usage(neighbours: &[[&str; 2]]) -> Usage {
    Usage {
        count: neighbours.len(),
        neighbours: neighbours.iter().map(|pair| pair.map(String::from)).collect(),
    }
}

/// Asserts that all `pairs` are allowed, or that all are rejected, without any context. They read
/// `source=target`, with `_` for a space.
fn assert_verdicts(table: &str, pairs: &str, is_allowed: bool) {
    let amounts = amounts(table);
    for (source, target) in pairs.split_whitespace().filter_map(|pair| pair.split_once('=')) {
        let fault = amounts.fault(&source.replace('_', " "), &target.replace('_', " "), &Usage::default());
        assert_eq!(fault.is_none(), is_allowed, "{source} = {target}: {fault:?}");
    }
}

#[test]
fn a_unit_is_kept_or_translated_as_the_table_shows() {
    let right = "11bn=11_Milliarden 89m=89_m 24th=24. 1990s=1990er 12km=12_км 10,000=10_000 10,000=10.000 \
        25-year-old=25-jährige CO2-free=CO2-frei 35-mm-film=35-mm-Film";
    assert_verdicts(FROM_ENGLISH, right, true);
    let wrong = "11bn=11 89m=89 11bn=11_Millionen 24th=24 12km=12 12km=12_Meilen 35-mm-film=35-Film \
        £_89m=£_89 25-year=25";
    assert_verdicts(FROM_ENGLISH, wrong, false);
}

#[test]
fn a_single_letter_is_too_ambiguous_to_translate() {
    // The table shows each of these replacements. The "г" is Cyrillic.
    assert_verdicts(FROM_ENGLISH, "89m=89_Millionen 89m=89_Meter 802.11g=802.11г", false);
}

#[test]
fn a_code_keeps_its_latin_letters() {
    assert_verdicts(
        FROM_ENGLISH,
        // The targets "М16", "Б-29", "ковид-19" and "5Г" are in Cyrillic.
        "M16=М16 M16=16 B-29=Б-29 x86=X86 4x100m=4x100 COVID-19=ковид-19 5G=5Г",
        false,
    );
    // Cyrillic letters, such as the "Т" and "С" of these sources, may become Latin ones. A Russian case
    // ending may be dropped.
    assert_verdicts("дом=house", "Т2=T2 С-500=S-500 18-ти=18", true);
}

#[test]
fn a_number_keeps_its_value() {
    assert_verdicts(
        FROM_ENGLISH,
        // In English "1.250" is a decimal. A version and a time are no quantities, and so keep their marks.
        "1.7=17 1.250=1250 50=50_Millionen -5=5 5%=5 .275=275 1.2.3=1,2,3 10:30=10,30",
        false,
    );
    // This table's source language has a decimal comma, so there "1.250" is a whole number and "1,250" is
    // not. "3.11" can then be no quantity, and four groups with points may be an IP address.
    assert_verdicts("2,5=2.5", "1,250=1250 3.11=3,11 10.100.200.250=10,100,200,250", false);
    assert_verdicts("2,5=2.5", "1,250=1.250 1.250=1,250 1.250=1250", true);
}

#[test]
fn a_decimal_point_changes_only_if_every_use_is_a_quantity() {
    let amounts = amounts(FROM_ENGLISH);
    let fault = |neighbours: &[[&str; 2]]| amounts.fault("3.9", "3,9", &usage(neighbours));
    assert_eq!(fault(&[["needs", "seconds"], ["£", "."], ["by", "%"]]), None);
    // A capitalised word, a label word or "§" before the number speaks against a quantity. A measure after
    // it, such as "seconds", speaks for one, but "UTC" and "." are not in the table and so count as none.
    for label in [["Python", "needs"], ["figure", "needs"], ["at", "UTC"], ["to", "."], ["§", "seconds"]] {
        assert_eq!(fault(&[["needs", "seconds"], label]), Some(Reason::NoQuantity), "{label:?}");
    }
}

#[test]
fn a_minus_is_no_decimal_point_and_decimals_never_become_a_whole_number() {
    assert_verdicts(FROM_ENGLISH, "-5=.5 .275=-275 1'250,5=12505", false);
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_token_may_always_stay_and_never_lose_its_letters(
        number in "[1-9][0-9]{0,2}(\\.[0-9])?",
        letters in "[a-zA-Z]{1,6}",
        is_prefix: bool,
    ) {
        let token = if is_prefix { format!("{letters}{number}") } else { format!("{number}{letters}") };
        let amounts = amounts(FROM_ENGLISH);
        prop_assert_eq!(amounts.fault(&token, &token, &Usage::default()), None);
        prop_assert_eq!(amounts.fault(&token, &number, &Usage::default()), Some(Reason::Code));
    }
}

//! Amounts, codes, times and negated words that a real system has right must stay right.

use regex::Regex;

use crate::harness::*;

const SENTENCES: &str = include_str!("../../testdata/harm/sentences.tsv");
/// A unit, and how its translations start. "m" has none, since it may be a million or a metre.
const UNITS: &str = "bn=Mrd|Milliarde|mil millones|млрд|миллиард Mrd=b Mio=m km=км|kilóm|Kilom kg=кг|kilo|Kilo \
    mg=мг ml=мл mm=мм cm=см ft=Fuß|pies|фут GB=ГБ kW=кВт GHz=ГГц lb=Pfund|libras|фунт mph=Meilen|millas|миль";
const NEGATIONS: &str = "no not non never without nicht kein ohne sin не без";

fn is_right(kind: &str, token: &str, opposites: &str, translation: &str) -> bool {
    let has = |pattern: String| Regex::new(&pattern).unwrap().is_match(&format!(" {translation} "));
    let number = token.trim_end_matches(char::is_alphabetic);
    match kind {
        "code" => has(format!(" {} ", regex::escape(token))),
        "time" => has(format!(" {}", number.replace(['.', ':'], "[.:]"))),
        "amount" => {
            let unit = &token[number.len()..];
            let listed = Regex::new(&format!(r"(?:^| ){unit}=(.*?)(?: \w+=|$)")).unwrap();
            let translations = listed.captures(UNITS).map_or(unit, |found| found.get(1).unwrap().as_str());
            has(format!(" {}[ -]?({unit} |{translations})", number.replace(['.', ','], "[.,]")))
        }
        _ => {
            let words: Vec<&str> = translation.split(' ').collect();
            let is_opposite =
                |word: &&str| opposites.split(' ').any(|start| word.to_lowercase().starts_with(start));
            let is_negated =
                |at: usize| words[..at].iter().any(|word| NEGATIONS.split(' ').any(|no| no == *word));
            words.iter().position(is_opposite).is_none_or(is_negated)
        }
    }
}

#[test]
fn the_judge_knows_a_harm_of_each_kind() {
    for (kind, token, right, wrong) in [
        ("code", "3.11", "Python 3.11 .", "Python 3,11 ."),
        ("time", "15.00", "um 15:00 UTC", "um 15,00 UTC"),
        ("amount", "2.6bn", "2,6 Milliarden", "2,6 Millionen"),
        ("negation", "uninstalled", "no está instalado", "está instalado"),
    ] {
        assert_eq!([right, wrong].map(|text| is_right(kind, token, "instal", text)), [true, false], "{kind}");
    }
}

#[test]
#[ignore = "needs LEXFILL_DATA"]
fn real_systems_lose_at_most_two_in_a_hundred_right_sentences() {
    let sandbox = Sandbox::with_data();
    let rows = &columns(SENTENCES)[1..];
    for (pair, column) in [("en-de", 1), ("en-ru", 1), ("de-en", 2)] {
        let input: String = rows.iter().map(|row| row[column].replace(['[', ']'], "") + "\n").collect();
        sandbox.write("in", input);
        let system = format!("--ini data/{pair}/moses-biglm.ini");
        sandbox.ok(&format!("train {system} -o {pair}.model"));
        sandbox.ok(&format!("augment {system} --model {pair}.model --input in --filter --as-is -o {pair}"));
        let [before, after] = [format!("data/{pair}/moses-biglm.ini"), format!("{pair}/moses.ini")]
            .map(|ini| sandbox.ok(&format!("decode -f {ini} -s 30 < in")).out);

        let mut right_before = 0;
        let mut harmed = Vec::new();
        for (row, (before, after)) in rows.iter().zip(before.lines().zip(after.lines())) {
            let token = row[column].split(['[', ']']).nth(1).unwrap();
            let is_right = |translation| is_right(row[0], token, row.get(3).unwrap_or(&""), translation);
            right_before += usize::from(is_right(before));
            if is_right(before) && !is_right(after) {
                harmed.push(after);
            }
        }
        assert!(right_before >= 80, "{pair}: the baseline has only {right_before} right");
        assert!(50 * harmed.len() <= right_before, "{pair}: {harmed:#?}");
    }
}

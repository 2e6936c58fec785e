//! Holds the gain, the wrong words and the calibration to floors, on real dev sets and with the embedded
//! decoder.
//!
//! The models are trained from the tables alone, so that the test is quick and their rankers have not seen
//! the dev sets.
//! Each floor leaves a small margin below what was measured, since the last digits of floats vary by
//! processor.

use std::collections::HashMap;

use crate::harness::*;

const SENTENCES: usize = 400;
const SEARCH: &str = "-search-algorithm 1 -cube-pruning-pop-limit 100 -s 100";
/// Two words count as the same if they agree in this many first letters, whatever their case.
const STEM_LETTERS: usize = 5;

#[derive(Debug)]
struct Measured {
    bleu_gain: f64,
    /// Of the unknown words that the decoder translated, the share with no word of the translation in the
    /// reference.
    wrong_share: f64,
    /// The calibration error of each unknown word's first translation.
    word_error: f64,
    /// The calibration error of all frames and composed phrases.
    composed_error: f64,
}

/// The rows of a lexicon, by their source.
type Rows<'a> = HashMap<&'a str, Vec<Row<'a>>>;

struct Row<'a> {
    target: &'a str,
    signal: &'a str,
    confidence: f64,
}

fn measure(source: &str, target: &str) -> Measured {
    let sandbox = Sandbox::with_data();
    let system = format!("data/{source}-{target}");
    let script = format!(
        "set -e
        head -n {SENTENCES} {system}/dev.{source} > source
        head -n {SENTENCES} {system}/dev.{target} > reference
        lexfill train --ini {system}/moses-biglm.ini -o model
        lexfill augment --ini {system}/moses-biglm.ini --model model --input source --filter -o out
        lexfill decode -f {system}/moses-biglm.ini {SEARCH} < source > before
        lexfill decode -f out/moses.ini {SEARCH} -t < source > segmented
        sed -E 's/ [|][0-9]+-[0-9]+[|]//g' segmented > after"
    );
    sandbox.shell(&script, 0);
    let bleu = |name: &str| -> f64 {
        sandbox
            .ok(&format!("score reference -i {name} --tokenize none --force -b -w 2"))
            .out
            .trim()
            .parse()
            .unwrap()
    };

    let lexicon = sandbox.read("out/lexicon.tsv");
    let mut rows = Rows::new();
    for row in columns(&lexicon) {
        rows.entry(row[0]).or_default().push(Row {
            target: row[1],
            signal: row[4],
            confidence: row[5].parse().unwrap(),
        });
    }

    let [sources, references, translations] =
        ["source", "reference", "segmented"].map(|name| sandbox.read(name));
    let mut are_right = Vec::new();
    let mut first_choices = Vec::new();
    let mut composed = Vec::new();
    for ((source, reference), translation) in
        sources.lines().zip(references.lines()).zip(translations.lines())
    {
        let words: Vec<&str> = source.split(' ').collect();
        for (word, output) in single_word_segments(&words, translation) {
            if output != word && is_unknown(word, &rows) {
                are_right.push(stems(output).any(|stem| stems(reference).any(|other| other == stem)));
            }
        }
        for word in words.iter().filter(|word| is_unknown(word, &rows)) {
            let first = &rows[word][0];
            if first.signal != "copy" {
                first_choices.push((
                    first.confidence,
                    stems(first.target).all(|stem| stems(reference).any(|other| other == stem)),
                ));
            }
        }
        for span in (1..=4).flat_map(|length| words.windows(length)) {
            let of_span = rows.get(&*span.join(" ")).into_iter().flatten();
            for row in of_span.filter(|row| ["frame", "phrase"].contains(&row.signal)) {
                composed
                    .push((row.confidence, format!(" {reference} ").contains(&format!(" {} ", row.target))));
            }
        }
    }
    assert!(are_right.len() > 30 && composed.len() > 1000);
    Measured {
        bleu_gain: bleu("after") - bleu("before"),
        wrong_share: are_right.iter().filter(|&&is_right| !is_right).count() as f64 / are_right.len() as f64,
        word_error: calibration_error(&first_choices),
        composed_error: calibration_error(&composed),
    }
}

/// Only an unknown word has a row for its copy.
fn is_unknown(word: &str, rows: &Rows<'_>) -> bool {
    rows.get(word).is_some_and(|rows| rows.iter().any(|row| row.signal == "copy"))
}

fn stems(text: &str) -> impl Iterator<Item = String> {
    text.split([' ', '-'])
        .filter(|word| !word.is_empty())
        .map(|word| word.to_lowercase().chars().take(STEM_LETTERS).collect())
}

/// Reads `the house |0-1| stands |2-2|`, and returns each word that was translated by itself, with its
/// translation.
fn single_word_segments<'a>(words: &[&'a str], translation: &'a str) -> Vec<(&'a str, &'a str)> {
    let fields: Vec<&str> = translation.split('|').collect();
    let mut segments = Vec::new();
    for [output, range] in fields.as_chunks().0 {
        let (first, last) = range.split_once('-').unwrap();
        if first == last {
            segments.push((words[first.parse::<usize>().unwrap()], output.trim()));
        }
    }
    segments
}

/// Groups the confidences into five equal ranges, and returns the mean distance of a group's confidence from
/// its share
/// of right answers.
fn calibration_error(outcomes: &[(f64, bool)]) -> f64 {
    let mut excess = [0.0_f64; 5];
    for &(confidence, is_right) in outcomes {
        excess[((5.0 * confidence) as usize).min(4)] += confidence - f64::from(is_right);
    }
    excess.iter().map(|excess| excess.abs()).sum::<f64>() / outcomes.len() as f64
}

#[test]
#[ignore = "needs LEXFILL_DATA"]
fn real_russian_to_english_keeps_its_floors() {
    let measured = measure("ru", "en");
    assert!(measured.bleu_gain >= 2.3 && measured.wrong_share <= 0.47, "{measured:?}");
    assert!(measured.word_error <= 0.09 && measured.composed_error <= 0.02, "{measured:?}");
}

#[test]
#[ignore = "needs LEXFILL_DATA"]
fn real_english_to_russian_keeps_its_floors() {
    let measured = measure("en", "ru");
    assert!(measured.bleu_gain >= 0.7 && measured.wrong_share <= 0.52, "{measured:?}");
    assert!(measured.word_error <= 0.16 && measured.composed_error <= 0.02, "{measured:?}");
}

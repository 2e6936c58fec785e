//! Checks against other programs, run by the Python that `LEXFILL_PYTHON` names.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::harness::*;

#[track_caller]
fn assert_scores_agree(
    sandbox: &Sandbox,
    language: (&str, &str),
    hypothesis: &str,
    references: &[&str],
    meteor_tolerance: f64,
) {
    let python = path_from("LEXFILL_PYTHON");
    let oracle = format!(
        "{} {ROOT}/tests/oracles/scores.py {} synonyms {hypothesis} {}",
        python.display(),
        language.1,
        references.join(" ")
    );
    let expected: serde_json::Value = serde_json::from_str(&sandbox.shell(&oracle, 0).out).unwrap();
    for tokenizer in ["13a", "intl", "none"] {
        let flags = format!(
            "--tokenize {tokenizer} --target-lang {} --synonyms synonyms --reference {}",
            language.0,
            references.join(" --reference ")
        );
        let found = &sandbox.json(&format!("compare {flags} {hypothesis}"))["systems"][0];
        let meteor = (tokenizer == "none").then_some(("meteor", "meteor", meteor_tolerance));
        for (metric, key, tolerance) in
            [("bleu", tokenizer, 1e-6), ("chrf", "chrf", 1e-6), ("ter", "ter", 1e-6)]
                .into_iter()
                .chain(meteor)
        {
            let (found, expected) =
                (found[metric]["score"].as_f64().unwrap(), expected[key].as_f64().unwrap());
            assert!(
                (found - expected).abs() < tolerance,
                "{hypothesis}, {metric}, {tokenizer}: {found} against {expected}"
            );
        }
    }
}

#[test]
#[ignore = "needs LEXFILL_PYTHON"]
fn scores_of_random_text_equal_sacrebleus_and_nltks() {
    let sandbox = Sandbox::new();
    sandbox.write("synonyms", "house homes\ncat dog house\n");
    let pieces: Vec<&str> = "the The cat cats running run dog house home a 1 23 . , - ' &amp; &quot; &amp;lt; <skipped> ( É ß ΟΣ 你 “ € ٣ \u{a0} \u{2028} \u{1c} \t".split(' ').collect();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (lines, longest) in [(150, 25), (12, 130), (6, 3)] {
        let mut texts = [String::new(), String::new(), String::new()];
        for _ in 0..lines {
            let length = random.random_range(0..=longest);
            let words: Vec<String> = (0..length)
                .map(|_| {
                    format!(
                        "{}{}",
                        pieces.choose(&mut random).unwrap(),
                        [" ", " ", " ", ""].choose(&mut random).unwrap()
                    )
                })
                .collect();
            for text in &mut texts {
                let kept = *[0.02, 0.7, 0.9, 0.9, 1.0].choose(&mut random).unwrap();
                let mut line: Vec<&str> =
                    words.iter().filter(|_| random.random_bool(kept)).map(String::as_str).collect();
                for _ in 0..line.len().div_ceil(20) {
                    let (start, turn) =
                        (random.random_range(0..line.len()), random.random_range(0..line.len()));
                    let rest = line.len() - start;
                    line[start..].rotate_left(turn % rest);
                }
                *text += &(line.concat() + "\n");
            }
        }
        ["hypothesis", "first", "second"]
            .iter()
            .zip(&texts)
            .for_each(|(name, text)| sandbox.write(name, text));
        assert_scores_agree(&sandbox, ("en", "english"), "hypothesis", &["first"], 1e-6);
        assert_scores_agree(&sandbox, ("en", "english"), "hypothesis", &["first", "second"], 1e-6);
    }
}

fn check_outputs_of(pair: &str, language: (&str, &str)) {
    let sandbox = Sandbox::with_data();
    sandbox.write("synonyms", "");
    // One system's outputs: sacreBLEU takes 20 seconds for each.
    for output in
        sandbox.shell(&format!("ls data/{pair}/moses-output/*-biglm*.{}", language.0), 0).out.lines()
    {
        let set = output.rsplit('/').next().unwrap().split('.').next().unwrap();
        // NLTK's port of the Snowball stemmers differs from the original on a few words.
        assert_scores_agree(
            &sandbox,
            language,
            output,
            &[&format!("data/{pair}/{set}.{}", language.0)],
            0.05,
        );
    }
}

#[test]
#[ignore = "needs LEXFILL_PYTHON and LEXFILL_DATA"]
fn scores_of_real_english_equal_sacrebleus_and_nltks() {
    check_outputs_of("de-en", ("en", "english"));
}

#[test]
#[ignore = "needs LEXFILL_PYTHON and LEXFILL_DATA"]
fn scores_of_real_spanish_equal_sacrebleus_and_nltks() {
    check_outputs_of("en-es", ("es", "spanish"));
}

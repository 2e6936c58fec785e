//! Checks every layout of a binary model against KenLM's own scores, and against the ARPA file.

use std::f32::consts::LN_10;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use indexmap::IndexSet;

use super::*;
use crate::io::{Codec, read_lines};
use crate::testing::{assert_fails, data, file, gzipped};
use crate::text::tokens;

fn layout(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/kenlm/layouts").join(name)
}

/// For each sentence, the log₁₀ probability of each word and of the sentence's end.
fn word_scores(model: &Path, sentences: &[String]) -> Vec<Vec<f32>> {
    let words: IndexSet<&str> = sentences.iter().flat_map(|sentence| tokens(sentence)).collect();
    let scorer = LanguageModel::open(model).unwrap().scorer(&Vec::from_iter(words.iter().copied())).unwrap();
    let scores_of = |sentence: &String| {
        let in_sentence = scorer.for_sentence();
        let mut state = in_sentence.start;
        let indices = tokens(sentence).map(|word| words.get_index_of(word).unwrap() as u32);
        let mut scores: Vec<f32> =
            indices.map(|word| in_sentence.score(&mut state, &[word]) / LN_10).collect();
        scores.push(in_sentence.score_end(state) / LN_10);
        scores
    };
    sentences.iter().map(scores_of).collect()
}

#[test]
fn every_layout_scores_as_kenlm_does() {
    let sentences = read_lines(&layout("sentences.txt")).unwrap();
    let lines = read_lines(&layout("scores.txt")).unwrap();
    assert_eq!(lines.len(), 8);
    for line in lines {
        let (name, totals) = line.split_once(' ').unwrap();
        let totals: Vec<f32> = tokens(totals).map(|total| total.parse().unwrap()).collect();
        let files = if name == "4-gram-trie.bin" { vec![name, "4-gram.arpa.gz"] } else { vec![name] };
        for name in files {
            let ours = word_scores(&layout(name), &sentences);
            assert_eq!(ours.len(), totals.len());
            for (scores, total) in ours.iter().zip(&totals) {
                assert!((scores.iter().sum::<f32>() - total).abs() < 1e-4, "{name}: {scores:?} and {total}");
            }
        }
    }
}

#[test]
fn a_phrase_never_beats_its_ceiling() {
    let sentences = read_lines(&layout("sentences.txt")).unwrap();
    for name in ["4-gram-probing.bin", "4-gram-compressed.bin"] {
        let model = LanguageModel::open(&layout(name)).unwrap();
        for sentence in &sentences {
            let words: Vec<&str> = tokens(sentence).collect();
            let indices: Vec<u32> = (0..words.len() as u32).collect();
            let scorer = model.scorer(&words).unwrap();
            let in_sentence = scorer.for_sentence();
            let mut state = in_sentence.start;
            for phrase in indices.chunks(3) {
                assert!(in_sentence.score(&mut state, phrase) <= scorer.score_alone(phrase).ceiling + 1e-4);
            }
        }
    }
}

#[test]
fn a_binary_has_the_words_and_bigrams_of_its_text() {
    let read = |name: &str| {
        let model = LanguageModel::open(&layout(name)).unwrap();
        let set = model.bigram_set().unwrap();
        assert!(set.has(b"in", b"the") && !set.has(b"the", b"in") && !set.has(b"zzz", b"the"), "{name}");
        let reading = Reading { codec: Codec::default(), max_bigrams: 10_000, is_wanted: &|_| true };
        let targets = target_words(&[(model, 1.0)], reading).unwrap();
        (
            targets.words().clone(),
            targets.scores().to_vec(),
            targets.pairs().to_vec(),
            targets.pair_scores().to_vec(),
        )
    };
    let expected = read("4-gram.arpa.gz");
    assert!(expected.2.len() > 100);
    for name in ["4-gram-probing.bin", "4-gram-rest.bin", "4-gram-trie.bin", "4-gram-compressed.bin"] {
        assert!(read(name) == expected, "{name}");
    }
}

#[test]
fn a_damaged_or_unknown_binary_is_refused_by_name() {
    for name in ["4-gram-probing.bin", "4-gram-quantised-compressed.bin"] {
        let bytes = fs::read(layout(name)).unwrap();
        let with = |offset: usize, replacement: &[u8]| {
            [&bytes[..offset], replacement, &bytes[offset + replacement.len()..]].concat()
        };
        // The version follows 34 bytes of magic. The data structure is at byte 96, and the counts at 108.
        for (content, fault) in [
            (bytes[..100].to_vec(), "the KenLM binary is cut short"),
            (bytes[..bytes.len() / 2].to_vec(), "the KenLM binary is cut short"),
            (bytes[..bytes.len() - 1].to_vec(), "the KenLM binary is cut short"),
            (with(34, b"format version 4"), "has a format that lexfill does not know"),
            (with(34, b"incomplete\n"), "was never finished"),
            (with(96, &[9]), "has a format that lexfill does not know"),
            (with(116, &[1]), "the KenLM binary is"),
            (gzipped(&bytes), "the KenLM binary is compressed"),
            (with(0, b"blmt"), "neither ARPA text nor a KenLM binary"),
        ] {
            let damaged = file(content);
            assert_fails(LanguageModel::open(damaged.path()), fault);
            assert_fails(LanguageModel::open(damaged.path()), damaged.path().to_str().unwrap());
        }
    }
}

#[test]
#[ignore = "needs MOSES and LEXFILL_DATA"]
fn real_moses_binaries_score_ten_thousand_sentences_as_kenlm_does() {
    let program =
        |name: &str| Command::new(Path::new(&std::env::var_os("MOSES").unwrap()).join("bin").join(name));
    let sentences = &read_lines(&data("domains/news/de-en/mono.en.gz")).unwrap()[..10_000];
    let text = file(sentences.join("\n") + "\n");
    let mut arpa = Vec::new();
    crate::io::Input::open(&data("de-en/lm-big.arpa.gz")).unwrap().append_to(&mut arpa, usize::MAX).unwrap();
    let [arpa, binary] = [file(arpa), file("")];

    for layout in ["probing", "trie", "-q 8 -b 7 trie", "-a 22 trie", "-q 10 -a 64 trie"] {
        let built = program("build_binary").args(tokens(layout)).args([arpa.path(), binary.path()]).output();
        assert!(built.unwrap().status.success());
        let mut query = program("query");
        let printed = query.args(["-v", "word"]).arg(binary.path()).stdin(text.reopen().unwrap()).output();

        // Each word is printed as `word=id order score`, and a tab.
        let printed = String::from_utf8(printed.unwrap().stdout).unwrap();
        let theirs: Vec<f32> =
            printed.split('\t').filter_map(|word| word.rsplit(' ').next()?.parse().ok()).collect();
        let ours = word_scores(binary.path(), sentences).concat();
        assert!(theirs.len() >= ours.len() && ours.len() > 100_000);
        let worst = ours.iter().zip(&theirs).map(|(ours, theirs)| (ours - theirs).abs()).fold(0.0, f32::max);
        eprintln!("{layout}: {} words differ by at most {worst}", ours.len());
        assert!(worst < 1e-4, "{layout}");
    }
}

/// Writes a model's ARPA file, and returns the log₁₀ probabilities in the `sentences`.
fn scores_under(model: &BackoffModel, sentences: &[String]) -> Vec<Vec<f32>> {
    let mut arpa = Vec::new();
    model.write_arpa(&mut arpa).unwrap();
    word_scores(file(arpa).path(), sentences)
}

fn estimated(lines: &[String], order: usize) -> BackoffModel {
    estimate(lines.iter().map(|line| tokens(line).map(str::as_bytes)), order)
}

fn worst_difference(one: &[Vec<f32>], other: &[Vec<f32>]) -> f32 {
    one.concat().iter().zip(other.concat()).map(|(one, other)| (one - other).abs()).fold(0.0, f32::max)
}

#[test]
fn an_estimated_model_is_that_of_lmplz() {
    let model = estimated(&read_lines(&layout("4-gram.txt")).unwrap(), 4);
    let sentences = read_lines(&layout("sentences.txt")).unwrap();
    let of_lmplz = word_scores(&layout("4-gram.arpa.gz"), &sentences);
    assert!(worst_difference(&scores_under(&model, &sentences), &of_lmplz) < 1e-4);
}

#[test]
#[ignore = "needs MOSES and LEXFILL_DATA"]
fn real_moses_lmplz_estimates_the_same_model_from_a_domains_text() {
    let lmplz = Path::new(&std::env::var_os("MOSES").unwrap()).join("bin/lmplz");
    for (domain, language) in [("office/de-en", "en"), ("office/en-ru", "ru"), ("handbook/en-es", "es")] {
        let lines = read_lines(&data(&format!("domains/{domain}/mono.{language}.gz"))).unwrap();
        let text = file(lines.join("\n") + "\n");
        let arpa =
            Command::new(&lmplz).args(["-o", "4", "-S", "200M"]).stdin(text.reopen().unwrap()).output();

        let mut sentences = read_lines(&data(&format!("domains/{domain}/dev.{language}.gz"))).unwrap();
        sentences.extend_from_slice(&lines);
        let of_lmplz = word_scores(file(arpa.unwrap().stdout).path(), &sentences);
        let worst = worst_difference(&scores_under(&estimated(&lines, 4), &sentences), &of_lmplz);
        eprintln!("{domain}: the scores differ by at most {worst}");
        assert!(worst < 1e-4);
    }
}

#[test]
fn a_mixture_has_the_mean_probabilities_and_they_sum_to_one() {
    let lines = ["the new sheet".to_owned(), "in the sheet".to_owned()];
    let general = layout("4-gram.arpa.gz");
    let mixture = interpolate(estimated(&lines, 3), 0.75, &general).unwrap();

    // Both models have the bigram "in the".
    let probe = ["in the".to_owned()];
    let probability = |scores: Vec<Vec<f32>>| 10_f32.powf(scores[0][1]);
    let of_domain = probability(scores_under(&estimated(&lines, 3), &probe));
    let expected = 0.75 * of_domain + 0.25 * probability(word_scores(&general, &probe));
    assert!((probability(scores_under(&mixture, &probe)) - expected).abs() < 1e-4);

    let text = read_lines(&layout("4-gram.txt")).unwrap();
    let words: IndexSet<&str> =
        text.iter().chain(&lines).flat_map(|line| tokens(line)).chain(["</s>", "<unk>"]).collect();
    for context in ["in the", "the new", "sheet sheet"] {
        let sentences: Vec<String> = words.iter().map(|word| format!("{context} {word}")).collect();
        let total: f32 = scores_under(&mixture, &sentences).iter().map(|scores| 10_f32.powf(scores[2])).sum();
        // Only what the domain's model gave to `<unk>` is missing.
        assert!((0.94..1.001).contains(&total), "{context}: {total}");
    }
}

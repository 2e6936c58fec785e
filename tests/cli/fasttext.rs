//! With the `fasttext` program, if it is installed.

use lexfill::formats::vectors::Vectors;
use lexfill::support::progress::Silent;

use crate::harness::*;

#[test]
fn word_and_ngram_vectors_equal_fasttexts_own() {
    let sandbox = Sandbox::new();
    if sandbox.shell("command -v fasttext || true", 0).out.is_empty() {
        return eprintln!("skipped: fasttext is not installed");
    }
    // Hardly trained, the n-grams keep their random vectors, which tell words apart.
    let settings =
        "-dim 40 -bucket 20000 -minCount 1 -minn 1 -maxn 6 -epoch 1 -lr 0.001 -thread 1 -verbose 0";
    sandbox.shell(
        &format!("fasttext skipgram -input demo/dictionary.tsv -output de {settings} && gzip -k de.bin"),
        0,
    );
    let vectors = Vectors::read(&sandbox.path("de.bin.gz"), usize::MAX, &Silent).unwrap();
    let subwords = vectors.subwords.as_ref().unwrap();
    let from_ngrams = |word: &str| {
        let buckets = subwords.hashing.buckets_of(word.as_bytes());
        (0..40)
            .map(|at| {
                buckets.iter().map(|bucket| subwords.values[bucket * 40 + at]).sum::<f32>()
                    / buckets.len() as f32
            })
            .collect()
    };
    let printed = sandbox
        .shell("echo Haus Größe '</s>' Häuserübergröße 日本 x | fasttext print-word-vectors de.bin", 0)
        .out;
    for line in printed.lines() {
        let (word, expected) = line.split_once(' ').unwrap();
        let found: Vec<f32> = vectors
            .words
            .exact(word)
            .map_or_else(|| from_ngrams(word), |row| vectors.matrix.row(row).to_vec());
        let is_close = |(found, expected): (&f32, &str)| {
            (found - expected.parse::<f32>().unwrap()).abs() <= 1e-4 * found.abs() + 1e-7
        };
        assert!(found.iter().zip(expected.split(' ')).all(is_close), "{line}\n{found:?}");
    }

    // Against itself, a word without a row lands beside the word that it shares most n-grams with.
    sandbox.shell("cut -f 1 demo/dictionary.tsv | sed 's/.*/& &/' > same", 0);
    sandbox.ok(
        "train --source-vectors de.bin --target-vectors de.vec --dictionary same --method linear -o model",
    );
    assert_has(
        &sandbox.shell("echo Zusammenarbeiten | lexfill translate --model model", 0).out,
        "\tZusammenarbeit\t",
    );
    sandbox.shell("head -c 100000 de.bin > cut.bin", 0);
    sandbox.fails(
        "train --source-vectors cut.bin --target-vectors de.vec --dictionary same -o model",
        1,
        "ends too early",
    );
}

//! With the `fasttext` program.

use crate::harness::*;

#[test]
#[ignore = "needs the fasttext program"]
fn a_word_without_a_row_is_translated_by_its_ngrams() {
    let sandbox = Sandbox::new();
    // Hardly trained, the n-grams keep their random vectors, which tell words apart.
    let settings =
        "-dim 40 -bucket 20000 -minCount 1 -minn 1 -maxn 6 -epoch 1 -lr 0.001 -thread 1 -verbose 0";
    sandbox.shell(&format!("fasttext skipgram -input demo/dictionary.tsv -output de {settings}"), 0);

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

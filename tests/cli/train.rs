use crate::harness::*;

fn train(sandbox: &Sandbox, flags: &str) -> Ran {
    sandbox.ok(&format!("train {VECTORS} --dictionary demo/dictionary.tsv {flags}"))
}

fn p10(sandbox: &Sandbox, model: &str) -> f64 {
    sandbox.json(&format!("evaluate --model {model} demo/dictionary.test.tsv"))["p10"].as_f64().unwrap()
}

fn number_after(text: &str, label: &str) -> f64 {
    text.rsplit_once(label).unwrap().1.split([' ', '\n']).next().unwrap().parse().unwrap()
}

#[test]
fn a_model_is_the_same_at_any_thread_count() {
    let sandbox = Sandbox::new();
    for method in ["ensemble --ini demo/moses.ini", "bpr"] {
        train(&sandbox, &format!("--method {method} --threads 1 -o one"));
        train(&sandbox, &format!("--method {method} --threads 5 -o five"));
        assert!(sandbox.bytes("one") == sandbox.bytes("five"), "{method}");
    }
}

#[test]
fn a_rank_shrinks_the_model_and_its_exported_vectors() {
    let sandbox = Sandbox::new();
    train(&sandbox, "--method bilinear -o full");
    train(&sandbox, "--method bilinear --rank 60 -o small");
    // A vector takes 64 bytes in place of 210, and the words take the same in both models.
    assert!(sandbox.bytes("small").len() * 2 < sandbox.bytes("full").len());
    assert!(p10(&sandbox, "small") > 70.0);
    sandbox.ok("export --model small -o exported");
    let exported = sandbox.read("exported/target.vec");
    assert_eq!(exported.lines().next().unwrap(), format!("{} 60", exported.lines().count() - 1));
    sandbox.ok("train --source-vectors exported/source.vec --target-vectors exported/target.vec --dictionary demo/dictionary.tsv -o again");
    assert!(p10(&sandbox, "again") > 70.0);
}

#[test]
fn the_nuclear_norm_lowers_the_rank_by_itself() {
    let sandbox = Sandbox::new();
    assert!(number_after(&train(&sandbox, "--method bilinear --lambda 0.003 -o model").err, "rank ") < 100.0);
    assert!(p10(&sandbox, "model") > 50.0);
    sandbox.fails(
        &format!("train {VECTORS} --ini demo/moses.ini --method bilinear --lambda 9 -o none"),
        1,
        "shrinks the model to nothing",
    );
}

#[test]
fn bpr_lowers_its_held_out_loss() {
    let sandbox = Sandbox::new();
    let report = train(&sandbox, "--method bpr --retrieval softmax -o model").err;
    assert!(number_after(&report, "before, ") < number_after(&report, "triples: ") - 0.1, "{report}");
    assert!(p10(&sandbox, "model") > 75.0);
}

#[test]
fn the_table_alone_gives_seeds_and_the_dimensions_may_differ() {
    let sandbox = Sandbox::new();
    sandbox.shell("gzip -dc demo/en.vec.gz | tail -n +2 | cut -d ' ' -f 1-201 > glove.txt", 0);
    sandbox.ok("train --source-vectors demo/de.vec.gz --target-vectors glove.txt --table demo/phrase-table.txt -o model");
    assert!(p10(&sandbox, "model") > 80.0);
}

#[test]
fn only_the_targets_are_capped() {
    let sandbox = Sandbox::with_short_vectors();
    let sources = sandbox.read("demo/de.vec.gz").lines().count() - 1;
    assert_has(
        &sandbox
            .ok(&format!(
                "train {SHORT_VECTORS} --dictionary demo/dictionary.tsv --max-targets 3000 -o model"
            ))
            .err,
        &format!("{sources} source and 3000 target words"),
    );
}

#[test]
fn useless_seeds_fail_with_their_cause() {
    let sandbox = Sandbox::with_short_vectors();
    sandbox.shell(
        "paste <(cut -f 1 demo/dictionary.tsv) <(cut -f 2 demo/dictionary.tsv | sort) > misaligned.tsv",
        0,
    );
    sandbox.shell("paste <(cut -f 2 demo/dictionary.tsv) <(cut -f 1 demo/dictionary.tsv) > swapped.tsv", 0);
    sandbox.write("few.tsv", "Haus\thouse\n");
    for (file, cause) in [
        ("misaligned.tsv", "near chance"),
        ("swapped.tsv", "columns seem swapped"),
        ("few.tsv", "only 1 seed word"),
    ] {
        sandbox.fails(&format!("train {SHORT_VECTORS} --dictionary {file} -o model"), 1, cause);
    }
    sandbox.fails(&format!("train {SHORT_VECTORS} --method bpr --rank 9 -o model"), 2, "belong to");
    assert!(!sandbox.path("model").exists());
    sandbox.ok(&format!("train {SHORT_VECTORS} --reversed-dictionary swapped.tsv -o model"));
}

#[test]
fn aligned_vectors_need_no_seeds() {
    let sandbox = Sandbox::with_model();
    sandbox.ok("export --model model -o aligned");
    // The marks leave no string that both languages have.
    sandbox.shell("sed '2,$s/^/x/' aligned/source.vec > source.vec", 0);
    sandbox.shell("sed 's/^/x/' demo/dictionary.test.tsv > test.tsv", 0);
    let notes =
        sandbox.ok("train --source-vectors source.vec --target-vectors aligned/target.vec -o new").err;
    assert_has(&notes, "the vectors are aligned already");
    let scores = sandbox.json("evaluate --model new test.tsv");
    assert!(scores["p10"].as_f64().unwrap() > 80.0, "{scores}");

    let notes = sandbox.shell(&format!("lexfill train {VECTORS} --method linear -o new || true"), 0).err;
    assert!(!notes.contains("aligned already"), "{notes}");
}

//! The rest of the BPR paper, and the ensemble.

use crate::harness::*;

fn train(sandbox: &Sandbox, flags: &str) -> Ran {
    sandbox.ok(&format!("train {VECTORS} --source-lang de --target-lang en {flags} -o model"))
}

/// The best translation and its signal, or nothing.
fn first(sandbox: &Sandbox, word: &str) -> String {
    let rows = sandbox.shell(&format!("echo {word} | lexfill translate --model model -k 1"), 0).out;
    columns(&rows).first().map(|row| format!("{} {}", row[1], row[4])).unwrap_or_default()
}

fn scores(sandbox: &Sandbox, flags: &str) -> serde_json::Value {
    sandbox.json(&format!("evaluate --model model demo/dictionary.test.tsv {flags}"))
}

#[test]
fn bpr_backs_off_from_titles_to_third_languages_to_vectors() {
    let sandbox = Sandbox::new();
    sandbox.write("titles", "Kategorie:Honig (Stoff)\tPlanet_(thing)\nOhnevektor\tBridge\n");
    sandbox.write("de-fr.tsv", "Wolke\tun\nWolke\tdeux\nSpiegel\ttrois\nHonig\tun\n");
    sandbox.write("french", "guitar\tun\nguitar\tdeux\npiano\ttrois\n");
    let links = "--dictionary demo/dictionary.tsv --method bpr --titles titles --pivot de-fr.tsv --pivot en-fr=french";
    train(&sandbox, links);
    assert_eq!(
        ["Honig", "Ohnevektor", "Wolke", "Spiegel"].map(|word| first(&sandbox, word).to_lowercase()),
        ["planet titles", "bridge titles", "guitar third", "mirror bpr"]
    );
    train(&sandbox, &format!("{links} --alpha 0"));
    assert_eq!(first(&sandbox, "Spiegel"), "");
    train(&sandbox, &format!("{links} --combine sum"));
    assert_eq!(["Spiegel", "Brücke"].map(|word| first(&sandbox, word)), ["piano links", "bridge bpr"]);
}

#[test]
fn a_dump_links_titles_directly_and_through_third_languages() {
    let sandbox = Sandbox::new();
    let dump = |table: &str, columns: &[&str], rows: &str| {
        let columns: String = columns.iter().map(|column| format!("  `{column}` x,\n")).collect();
        format!(
            "-- Host: h  Database: dewiki\nCREATE TABLE `{table}` (\n{columns});\nINSERT INTO `{table}` VALUES {rows};\n"
        )
    };
    sandbox.write(
        "langlinks",
        dump(
            "langlinks",
            &["ll_from", "ll_lang", "ll_title"],
            "(1,'en','Planet'),(2,'fr','Un'),(2,'it','Uno')",
        ),
    );
    sandbox.write(
        "page",
        dump("page", &["page_id", "page_namespace", "page_title"], "(1,0,'Honig'),(2,0,'Wolke')"),
    );
    sandbox.shell("echo un guitar > fr-en; echo uno guitar > it-en", 0);
    train(
        &sandbox,
        "--dictionary demo/dictionary.tsv --method bpr --langlinks langlinks --pages page --pivot fr-en --pivot it-en",
    );
    assert_eq!(["Honig", "Wolke"].map(|word| first(&sandbox, word)), ["planet titles", "guitar third"]);
}

#[test]
fn the_network_and_mutual_neighbours_learn_translations() {
    let sandbox = Sandbox::new();
    for flags in ["--dictionary demo/dictionary.tsv --method bpr --mapping network", "--method bpr"] {
        train(&sandbox, flags);
        assert!(scores(&sandbox, "")["p10"].as_f64().unwrap() > 70.0, "{flags}");
    }
}

#[test]
fn images_rank_by_their_features() {
    let sandbox = Sandbox::new();
    sandbox.write("de", "Honig 1 0 0\nHonig 0.9 0.1 0\nWolke 0 0 1\n");
    sandbox.write("en", "guitar 0 1 0\npiano 1 0.1 0\ncloud 0 0.1 1\npiano 0.9 0 0.1\n");
    let flags = "--dictionary demo/dictionary.tsv --source-features de --target-features en";
    for (method, expected) in
        [("avgmax", "piano avgmax"), ("bpr --alpha 0,1", "piano images"), ("bpr --alpha 1,0", "honey bpr")]
    {
        train(&sandbox, &format!("{flags} --method {method}"));
        assert_eq!(first(&sandbox, "Honig"), expected);
    }
    assert_has(&train(&sandbox, flags).err, "the feature files add nothing");
}

#[test]
fn the_ensemble_puts_the_dictionary_first_learns_to_trust_titles_and_explains() {
    let sandbox = Sandbox::with_short_vectors();
    sandbox.write("mine.tsv", "Honig\tliquid gold\n");
    sandbox.shell("cat demo/dictionary*.tsv > titles", 0);
    let files = "--dictionary demo/dictionary.tsv --dictionary mine.tsv --titles titles";
    sandbox.ok(&format!("train {SHORT_VECTORS} --source-lang de --target-lang en {files} -o model"));
    assert_eq!(first(&sandbox, "honig"), "liquid gold dictionary");
    let scores = scores(&sandbox, "");
    assert!(
        scores["p1"].as_f64().unwrap() > 97.0
            && scores["by_signal"].as_array().unwrap().iter().any(|group| group["name"] == "titles"),
        "{scores}"
    );
    let explained = sandbox.shell("echo Wolke | lexfill translate --model model -k 1 --explain", 0).out;
    ["bilinear:", "frequency:", "spelling:", "titles:+"]
        .iter()
        .for_each(|signal| assert_has(columns(&explained)[0][5], signal));
}

#[test]
fn a_lemma_or_a_stem_counts_as_right() {
    let sandbox = Sandbox::with_model();
    sandbox.write("test", "Brücke\tbridges\nKinder\tchild\n");
    sandbox.write("lemmas", "children\tchild\n");
    let p1 = |flags: &str| {
        sandbox.json(&format!("evaluate --model model test --target-lang en {flags}"))["p1"].as_f64().unwrap()
    };
    assert_eq!(
        [p1(""), p1("--stem"), p1("--lemmas lemmas"), p1("--stem --lemmas lemmas")],
        [0.0, 50.0, 50.0, 100.0]
    );
}

#[test]
fn a_sweep_draws_accuracy_against_seeds() {
    let sandbox = Sandbox::new();
    let files = "source-vectors = 'demo/de.vec.gz'\ntarget-vectors = 'demo/en.vec.gz'\ndictionary = 'demo/dictionary.tsv'\ntest = 'demo/dictionary.test.tsv'";
    sandbox.write(
        "sweep.toml",
        format!("[[model]]\nname = 'm'\nmethod = 'linear'\nsweep = [1000, 150]\n{files}"),
    );
    sandbox.ok("run sweep.toml");
    let results: serde_json::Value = serde_json::from_str(&sandbox.read("runs/sweep/results.json")).unwrap();
    let p10 = |point: usize| results["models"][0]["sweep"][point][1]["p10"].as_f64().unwrap();
    assert!(p10(0) + 10.0 < p10(1), "{results}");
    assert_eq!(sandbox.read("runs/sweep/report.html").matches("<circle").count(), 4);
}

use crate::harness::*;

#[test]
fn the_demo_model_keeps_its_accuracy() {
    let scores = Sandbox::with_model().json("evaluate --model model demo/dictionary.test.tsv");
    assert!(scores["p1"].as_f64().unwrap() >= 65.0 && scores["p10"].as_f64().unwrap() >= 88.0, "{scores}");
    assert_eq!(scores["coverage"], 100.0);
}

#[test]
fn the_readme_command_shows_sensible_translations() {
    let sandbox = Sandbox::new();
    let shown = sandbox.ok(&format!("run {ROOT}/configs/demo.toml")).out;
    for choice in [
        "Kartoffeln → potatoes",
        "Bibliothek → library",
        "Gartentisch → garden table",
        "Gosling → Gosling",
        "4500 → 4500",
    ] {
        assert_has(&shown, choice);
    }
    let results: serde_json::Value = serde_json::from_str(&sandbox.read("runs/demo/results.json")).unwrap();
    let bleu =
        |system: usize| results["comparisons"][0]["systems"][system]["bleu"]["score"].as_f64().unwrap();
    assert!(bleu(1) > bleu(0) + 30.0, "{shown}");
    assert_has(&sandbox.read("runs/demo/report.html"), "<ins>strawberries</ins>");
}

use crate::harness::*;

#[test]
fn the_demo_model_keeps_its_accuracy() {
    let scores = Sandbox::with_model().json("evaluate --model model demo/dictionary.test.tsv");
    assert!(scores["p1"].as_f64().unwrap() >= 65.0 && scores["p10"].as_f64().unwrap() >= 88.0, "{scores}");
    assert_eq!(scores["coverage"], 100.0);
}

#[test]
fn the_readme_command_shows_sensible_translations() {
    let shown = Sandbox::new().ok(&format!("run {ROOT}/configs/demo.toml")).out;
    for translation in ["potatoes", "grandmother", "bridge", "earthquake", "Gosling", "4500"] {
        assert_has(&shown, translation);
    }
}

//! What a model may not offer, each on a table that teaches it.

use crate::harness::*;

/// `pairs` read `Haus=house;Tür=door`.
fn trained(pairs: &str, target_words: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let line = |pair: &str| {
        pair.split_once('=')
            .map(|(source, target)| format!("{source} ||| {target} ||| 1 1 1 1 ||| 0-0 ||| 9 9 9\n"))
    };
    sandbox.write("table", pairs.split(';').filter_map(line).collect::<String>());
    sandbox.write("words", target_words.replace(' ', "\n"));
    sandbox.ok("train --table table --target-vocabulary words -o model");
    sandbox
}

/// The translations that `augment` offers for a sentence's unknown words, however unsure.
fn offered(sandbox: &Sandbox, sentence: &str, flags: &str) -> Vec<String> {
    sandbox.write("text", format!("{sentence}\n"));
    sandbox.ok(&format!("augment --model model --table table --target-vocabulary words --input text --as-is --fill unknown -k 50 --min-confidence 0 --review review.tsv {flags} -o out"));
    columns(&sandbox.read("out/lexicon.tsv"))
        .iter()
        .filter(|row| row[4] != "copy")
        .map(|row| row[1].to_owned())
        .collect()
}

#[test]
fn a_negation_is_translated_or_the_word_is_left() {
    let sandbox = trained(
        "heureux=happy;malheureux=unhappy;sain=healthy;malsain=unhealthy;poli=polite;habile=skilful",
        "unskilful",
    );
    assert_eq!(offered(&sandbox, "malhabile", "").first().map(String::as_str), Some("unskilful"));
    assert!(!offered(&sandbox, "malhabile", "").contains(&"skilful".into()));
    assert!(!offered(&sandbox, "malpoli", "").contains(&"polite".into()));
}

#[test]
fn no_option_drops_a_part_and_the_review_says_so() {
    let sandbox = trained("Apfel=apple;Baum=tree;Garten=garden;Tisch=table;Gartentisch=garden table", "");
    let options = offered(&sandbox, "Apfelbaum", "");
    assert!(options.contains(&"apple tree".into()) && !options.contains(&"tree".into()), "{options:?}");
    assert_has(&sandbox.read("review.tsv"), "it translates only a part of the word");
}

#[test]
fn a_title_keeps_a_name_and_codes_stay_whole() {
    let sandbox = trained(
        "Herr=Mr.;der=the;Apfel=apple;Baum=tree;Wasser=water;Werk=works;1,5=1.5;2,25=2.25;3.000=3,000",
        "",
    );
    assert!(offered(&sandbox, "der Apfelbaum", "").contains(&"apple tree".into()));
    for kept in ["Herr Apfelbaum", "der WASSER-500X", "der wasserwerk.de", "der wasser_werk", "§ 4711.250"] {
        assert_eq!(offered(&sandbox, kept, ""), [""; 0], "{kept}");
    }
    assert_eq!(offered(&sandbox, "der 0,125", ""), ["0.125"]);
}

#[test]
fn blocked_and_obscene_targets_are_never_guessed() {
    let sandbox = trained("Apfel=apple;Baum=tree;Haus=house", "bitches pitches");
    sandbox.write("blocked", "TREE\n");
    assert!(offered(&sandbox, "Apfelbaum", "--block blocked").iter().all(|target| !target.contains("tree")));
    assert_eq!(offered(&sandbox, "witches", "--target-lang en"), ["pitches"]);
}

#[test]
fn the_floor_holds_and_every_command_shows_the_same_confidence() {
    let sandbox = Sandbox::with_model();
    let confidences = |flags: &str| {
        sandbox.ok(&format!(
            "augment --model model --ini demo/moses.ini --input demo/test.de --fill unknown {flags} -o out"
        ));
        columns(&sandbox.read("out/lexicon.tsv"))
            .iter()
            .filter(|row| row[4] != "copy")
            .map(|row| row[5].parse().unwrap())
            .collect::<Vec<f32>>()
    };
    let (all, sure) = (confidences("--min-confidence 0"), confidences("--min-confidence 0.6"));
    assert!(!sure.is_empty() && sure.len() < all.len());
    assert_eq!(sure, all.into_iter().filter(|&confidence| confidence >= 0.6).collect::<Vec<_>>());

    let listed = |flags: &str| {
        sandbox
            .shell(&format!("echo Gartentisch | lexfill translate --model model {flags} | grep -v copy"), 0)
            .out
    };
    let best: f32 = columns(&listed(""))[0][2].parse().unwrap();
    assert_eq!(listed(&format!("--min-confidence {}", 0.999 * best)).lines().count(), 1);
    sandbox.fails("translate --model model --min-confidence 2", 2, "from 0 to 1");
}

#[test]
fn an_amount_keeps_its_unit_though_the_table_drops_it() {
    let table: String = (1..30).map(|number| format!("{number}bn={number};{number}.5={number},5;")).collect();
    let sandbox = trained(&format!("{table}seconds=Sekunden;Python=Python"), "");
    assert_eq!(offered(&sandbox, "77bn Python 3.11 77.7 seconds", ""), ["77,7"]);
}

#[test]
fn a_rare_word_is_copied_only_if_the_table_copies_it() {
    let names: String = ('A'..='Z').map(|first| format!("{first}un={first}un;")).collect();
    let sandbox = trained(&names.replace("Sun=Sun", "Sun=Sonne;Sun=Stern"), "Sun Sonne");
    let notes = sandbox.shell("echo Sun > text; lexfill augment --model model --table table --input text --as-is --fill rare --min-confidence 0 -o out; cat out/lexicon.tsv", 0).out;
    assert!(!notes.contains("Sun\tSun\t"), "{notes}");
}

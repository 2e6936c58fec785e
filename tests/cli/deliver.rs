//! A customer's job: a text without a reference, taken through `run` and rounds of review.

use crate::harness::*;

const FOLDER: &str = "runs/job/systems/after/letter";
const JOB: &str = r#"
prepare = ["sed", "s/[.]$/ ./"]
finish = ["sed", "s/ [.] *$/./"]

[[set]]
name = "letter"
source = "letter.de"

[[system]]
name = "before"
ini = "demo/moses.ini"

[[system]]
name = "after"
ini = "demo/moses.ini"
model = "model"
terms = "terms.json"
review = "review.tsv"
"#;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with_model();
    sandbox.write("letter.de", sandbox.read("demo/test.de").replace(" .\n", ".\n"));
    sandbox.write("terms.json", r#"{"Markt": "bazaar", "Kinder": ["kids", "youngsters"]}"#);
    sandbox.write("job.toml", JOB);
    sandbox
}

/// The cells of a sheet's column, by its heading.
fn column(sheet: &str, heading: &str) -> Vec<String> {
    let rows = columns(sheet);
    let index = rows[0].iter().position(|cell| *cell == heading).unwrap();
    rows[1..].iter().map(|row| row[index].to_owned()).collect()
}

fn correct(sandbox: &Sandbox, sheet: &str, word: &str, correction: &str) {
    let path = format!("{FOLDER}/{sheet}");
    let text = sandbox.read(&path);
    let mut rows = columns(&text);
    let index = rows[0].iter().position(|cell| *cell == "correction").unwrap();
    rows.iter_mut().find(|row| row[0] == word).unwrap()[index] = correction;
    sandbox.write(&path, rows.iter().map(|row| row.join("\t") + "\n").collect::<String>());
}

/// Runs the job, and returns the steps that were reused.
fn reused_steps(sandbox: &Sandbox) -> Vec<String> {
    let notes = sandbox.ok("run job.toml").err;
    notes.lines().filter_map(|line| line.strip_suffix(": reused")).map(str::to_owned).collect()
}

#[test]
fn a_set_without_a_reference_gets_a_translation_a_workbook_and_a_report() {
    let sandbox = sandbox();
    sandbox.write("job.toml", JOB.replace("review = \"review.tsv\"", ""));
    let printed = sandbox.ok("run job.toml").out;
    assert_has(&printed, "after translated 24 sentences, changed 24 against before");
    assert_has(&printed, "obeyed 2 of 2 uses of terms");
    assert_has(&sandbox.read(&format!("{FOLDER}/finished.txt")), "potatoes on the bazaar.\n");
    assert!(sandbox.bytes(&format!("{FOLDER}/review.xlsx")).starts_with(b"PK"));

    let page = sandbox.read("runs/job/report.html");
    for part in ["Words most worth checking", "Words still untranslated", "<ins>strawberries</ins>"] {
        assert_has(&page, part);
    }
    let results: serde_json::Value = serde_json::from_str(&sandbox.read("runs/job/results.json")).unwrap();
    let [before, after] = [0, 1].map(|system| &results["translations"][0]["systems"][system]);
    assert_eq!((&before["terms"]["obeyed"], &after["terms"]["obeyed"]), (&0.into(), &2.into()));
    assert!(after["review"]["copied"].as_array().unwrap().contains(&"4500".into()));
}

#[test]
fn corrections_of_each_round_are_kept_and_only_their_steps_run_again() {
    let sandbox = sandbox();
    assert!(reused_steps(&sandbox).is_empty());
    let all_steps = reused_steps(&sandbox);

    correct(&sandbox, "review.tsv", "Honig", "nectar");
    let corrected = sandbox.bytes(&format!("{FOLDER}/review.tsv"));
    let other_steps: Vec<_> = all_steps.iter().filter(|step| !step.contains(" after ")).cloned().collect();
    assert_eq!((reused_steps(&sandbox), all_steps.len()), (other_steps, 8));

    correct(&sandbox, "review-2.tsv", "Gitarre", "lute");
    sandbox.ok("run job.toml");
    let delivered = sandbox.read(&format!("{FOLDER}/finished.txt"));
    assert_has(&delivered, "tea with nectar.");
    assert_has(&delivered, "plays lute");
    assert_eq!(sandbox.bytes(&format!("{FOLDER}/review.tsv")), corrected);
    assert_eq!(reused_steps(&sandbox), all_steps);
}

#[test]
fn a_renamed_sheet_counts_and_the_one_saved_last_wins() {
    let sandbox = sandbox();
    sandbox.ok("run job.toml");
    for (sheet, correction) in [("review-final.tsv", "syrup"), ("review (1).tsv", "nectar")] {
        sandbox.write(&format!("{FOLDER}/{sheet}"), sandbox.read(&format!("{FOLDER}/review.tsv")));
        correct(&sandbox, sheet, "Honig", correction);
        sandbox.ok("run job.toml");
        assert_has(&sandbox.read(&format!("{FOLDER}/finished.txt")), &format!("tea with {correction}."));
    }
}

#[test]
fn an_outdated_finished_text_is_removed() {
    let sandbox = sandbox();
    sandbox.ok("run job.toml");
    sandbox.write("job.toml", JOB.replace("finish =", "# finish ="));
    sandbox.ok("run job.toml");
    sandbox.shell(&format!("test ! -e {FOLDER}/finished.txt"), 0);
}

#[test]
fn words_that_moses_drops_or_marks_count_as_untranslated() {
    let sandbox = sandbox();
    sandbox.write("letter.de", "der Hund qwrtzt .\n");
    sandbox.write("job.toml", JOB.replace("demo/moses.ini", "own.ini"));
    let ini = sandbox.read("demo/moses.ini").replace("path=", "path=demo/");
    for setting in ["drop-unknown", "mark-unknown"] {
        sandbox.write("own.ini", format!("{ini}\n[{setting}]\n1\n"));
        assert_has(&sandbox.ok("run job.toml").out, "untranslated  qwrtzt");
    }
}

#[test]
fn a_sheet_shows_what_the_decoder_wrote() {
    let sandbox = Sandbox::with_model();
    let augment = "augment --model model --ini demo/moses.ini --input demo/test.de -o out";
    sandbox.ok(&format!("{augment} --review expected.tsv"));
    // The stand-in for the decoder has taken a runner-up for "Großmutter".
    sandbox.shell("lexfill decode -f out/moses.ini -t < demo/test.de > marked.en", 0);
    sandbox.shell("sed -i -E '2s/(grandmother|big mother)/Großmutter/' marked.en", 0);
    sandbox.shell("sed -E 's/ [|][0-9]+-[0-9]+[|]//g' marked.en > plain.en", 0);

    let choice_of = |sheet: &str, word: &str| {
        let row = column(sheet, "word").iter().position(|cell| cell == word).unwrap();
        column(sheet, "choice").swap_remove(row)
    };
    assert_eq!(choice_of(&sandbox.read("expected.tsv"), "Großmutter"), "grandmother");
    for translation in ["marked.en", "plain.en"] {
        sandbox.ok(&format!("{augment} --review written.tsv --translation {translation}"));
        let sheet = sandbox.read("written.tsv");
        assert_eq!(choice_of(&sheet, "Großmutter"), "Großmutter");
        for (choice, sentence) in column(&sheet, "choice").iter().zip(column(&sheet, "translation")) {
            assert_has(&sentence, choice.trim_start_matches('\''));
        }
    }
    sandbox.fails(&format!("{augment} --review written.tsv --translation demo/moses.ini"), 1, "24");
    sandbox.shell("sed -i -E 's/([0-9])[|]/\\1,wa=0-0 ,total=-1|/g' marked.en", 0);
    sandbox.fails(&format!("{augment} --review written.tsv --translation marked.en"), 1, "-tt");
}

#[test]
#[ignore = "needs LEXFILL_PYTHON"]
fn the_tutorial_job_delivers_raw_text() {
    let sandbox = Sandbox::new();
    let programs = path_from("LEXFILL_PYTHON").with_file_name("");
    sandbox.shell(&format!("PATH={}:$PATH lexfill run demo/workshop/job.toml", programs.display()), 0);
    let delivered = sandbox.read("runs/job/systems/lexfill/letter/finished.txt");
    assert_has(&delivered, "Our mechanic loosens the nut with the wrench.\n");
    assert_has(&delivered, "the bike to the service center");
    assert_has(&delivered, "R-2041");
}

//! Review sheets that come back with corrections.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::harness::*;

const AUGMENT: &str =
    "augment --model model --ini demo/moses.ini --input demo/test.de --terms terms --keep keep";
const WORD: usize = 0;
const CHOICE: usize = 3;
const RUNNERS_UP: usize = 6;
const CORRECTION: usize = 8;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with_model();
    sandbox.write("terms", "Markt\tbazaar\nKinder\tkids\n");
    sandbox.write("keep", "Kirche\n");
    sandbox
}

fn translation(sandbox: &Sandbox, flags: &str) -> Vec<String> {
    sandbox.ok(&format!("{AUGMENT} {flags} -o out"));
    sandbox.ok("decode -f out/moses.ini < demo/test.de").out.lines().map(|line| format!(" {line}")).collect()
}

/// Edits some rows of a sheet as a reviewer might, and sorts it. Returns each word with its new translation.
fn edit_at_random(sandbox: &Sandbox, sheet: &str, random: &mut ChaCha8Rng) -> Vec<(String, String)> {
    let text = sandbox.read(sheet);
    let mut rows: Vec<Vec<String>> =
        text.lines().map(|line| line.split('\t').map(String::from).collect()).collect();
    let mut edits = Vec::new();
    for row in &mut rows[1..] {
        let runner_up = row[RUNNERS_UP].split(" (").next().unwrap().to_owned();
        let new_word = format!("new{}", random.random::<u32>());
        let typed = [&runner_up, &row[WORD], &row[CHOICE].to_uppercase(), &new_word]
            .choose(random)
            .unwrap()
            .to_string();
        if random.random_bool(0.25) && !typed.is_empty() && typed != row[CHOICE] {
            row[*[CHOICE, CORRECTION, RUNNERS_UP].choose(random).unwrap()].clone_from(&typed);
            edits.push((row[WORD].clone(), typed));
        }
    }
    rows[1..].shuffle(random);
    sandbox.write(sheet, rows.iter().map(|row| row.join("\t") + "\n").collect::<String>());
    edits
}

/// Two rounds of random edits. `save` gets the name of an edited sheet, and returns that of the file to hand in.
fn check_two_rounds(sandbox: &Sandbox, seed: u64, save: impl Fn(&str) -> String) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let source = sandbox.read("demo/test.de");
    let [first, second] = [1, 2].map(|round| format!("seed{seed}-round{round}.tsv"));

    let mut before = translation(sandbox, &format!("--review {first}"));
    let mut sheets = String::new();
    for (sheet, next) in [(&first, format!("--review {second}")), (&second, String::new())] {
        let edits = edit_at_random(sandbox, sheet, &mut random);
        assert!(!edits.is_empty());
        // The sheets know their rounds, so the later one may come first.
        sheets = format!("--lexicon {} {sheets}", save(sheet));
        let after = translation(sandbox, &format!("{sheets} {next}"));
        for ((source, before), after) in source.lines().zip(&before).zip(&after) {
            let own: Vec<_> =
                edits.iter().filter(|(word, _)| source.split(' ').any(|token| token == word)).collect();
            own.iter().for_each(|(_, typed)| assert_has(after, &format!(" {typed} ")));
            assert!(!own.is_empty() || before == after, "seed {seed}: {before} became {after}");
        }
        before = after;
    }
}

#[test]
fn every_edit_reaches_the_translation_and_nothing_else_changes() {
    let sandbox = sandbox();
    (0..4).for_each(|seed| check_two_rounds(&sandbox, seed, str::to_owned));
}

#[test]
#[ignore = "needs LibreOffice"]
fn edits_survive_libreoffice() {
    let sandbox = sandbox();
    let convert = |file: &str, filter: &str, format: &str| {
        let office = "soffice -env:UserInstallation=file://$PWD/profile --headless";
        sandbox.shell(&format!("{office} {filter} --convert-to {format} --outdir saved {file}"), 0);
        format!("saved/{}.{format}", file.rsplit_once('.').unwrap().0)
    };
    for (seed, format) in [(4, "xlsx"), (5, "ods"), (6, "xls")] {
        // Tabs, quotes and UTF-8.
        check_two_rounds(&sandbox, seed, |sheet| convert(sheet, "--infilter=CSV:9,34,76", format));
    }
    let untouched = translation(&sandbox, "--review review.xlsx");
    for format in ["ods", "xlsx"] {
        assert_eq!(
            translation(&sandbox, &format!("--lexicon {}", convert("review.xlsx", "", format))),
            untouched
        );
    }
}

#[test]
fn an_untouched_sheet_changes_nothing_under_other_settings_or_from_a_pipe() {
    let sandbox = sandbox();
    sandbox.ok(&format!("{AUGMENT} --review review.xlsx -o out"));
    sandbox.write("blocked", "potatoes\n");
    let strict = format!("{AUGMENT} --block blocked --min-confidence 0.6");
    sandbox.ok(&format!("{strict} -o without"));
    sandbox.ok(&format!("{strict} --lexicon <(gzip < review.xlsx) -o with"));
    assert_eq!(sandbox.read("with/lexicon.tsv"), sandbox.read("without/lexicon.tsv"));
}

#[test]
fn a_sheet_is_replaced_until_it_is_edited_even_during_the_job() {
    let sandbox = Sandbox::new();
    sandbox.write("own", "Honig\thoney\n");
    let augment = "lexfill augment --ini demo/moses.ini --lexicon own --review review.tsv -o out --input";
    sandbox.shell(&format!("{augment} demo/test.de && {augment} demo/test.de && mkfifo slow"), 0);
    // The job has checked the sheet by the time that it opens its input.
    let ran = sandbox.shell(
        &format!("{{ sed -i s/honey/nectar/ review.tsv; cat demo/test.de; }} > slow & {augment} slow"),
        1,
    );
    assert_has(&ran.err, "will not be replaced");
    assert_has(&sandbox.read("review.tsv"), "nectar");
}

#[test]
fn a_deleted_choice_leaves_the_word_to_the_system_and_a_missing_round_is_named() {
    let sandbox = sandbox();
    translation(&sandbox, "--review first.tsv");
    sandbox.shell(
        "sed -i 's/\\tbazaar\\t/\\t\\t/; s/\\tpotatoes\\t/\\t\\t/; s/\\tkids\\t/\\ttots\\t/' first.tsv",
        0,
    );
    assert_has(
        &translation(&sandbox, "--lexicon first.tsv --review second.tsv")[0],
        " Kartoffeln at the market ",
    );
    let notes = sandbox.ok(&format!("{AUGMENT} --lexicon second.tsv -o out")).err;
    assert_has(
        &notes,
        "shows 1 correction from an earlier sheet, which must be given with --lexicon too: \"Kinder\"",
    );
}

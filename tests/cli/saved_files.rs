//! Files as people save and type them give the result of a clean one, or a message with the cause.

use crate::harness::*;

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// The ways of saving that change no line.
fn encodings(text: &str) -> [Vec<u8>; 3] {
    let windows = text.replace('\n', "\r\n");
    [format!("\u{feff}{windows}").into(), utf16(&windows), text.trim_end().into()]
}

/// Thirty words, far fewer than any default cut-off, with the same vector in both languages.
fn tiny_vectors(sandbox: &Sandbox) {
    for (file, stem) in [("de.vec", "Grün-"), ("en.vec", "green-")] {
        let row = |word: usize| {
            let numbers =
                (0..6).map(|at| format!(" {:.3}", ((word * word + 1) as f32 * (at + 1) as f32).sin()));
            format!("{stem}{word}{}\n", numbers.collect::<String>())
        };
        sandbox.write(file, (0..30).map(row).collect::<String>() + "zero 0 0 0 0 0 0\n");
    }
}

#[test]
fn a_dictionary_in_any_case_or_accent_form_finds_the_same_pairs_among_a_few_vectors() {
    let sandbox = Sandbox::new();
    tiny_vectors(&sandbox);
    let clean: String = (0..28).map(|word| format!("Grün-{word}\tgreen-{word}\n")).collect();
    let train = |dictionary: &[u8]| {
        sandbox.write("pairs", dictionary);
        let notes = sandbox
            .ok("train --source-vectors de.vec --target-vectors en.vec --dictionary pairs -o model")
            .err;
        (notes, sandbox.shell("printf 'Grün-29\\nzero\\n' | lexfill translate --model model", 0).out)
    };
    let expected = train(clean.as_bytes()).1;
    assert!(expected.starts_with("Grün-29\tgreen-29\t") && !expected.contains("NaN"), "{expected}");
    let typed = [clean.to_lowercase(), clean.to_uppercase(), clean.replace('ü', "u\u{308}")];
    for saved in typed.map(String::into_bytes).into_iter().chain(encodings(&clean)) {
        let (notes, translated) = train(&saved);
        assert_has(&notes, "28 of 28 pairs have vectors (100.0%)");
        assert_eq!(translated, expected);
    }
    let notes = train(format!("{clean}Grün-28,\tgreen-28\n").as_bytes()).0;
    assert_has(&notes, "1 do not, such as \"Grün-28, = green-28\"");
}

#[test]
fn a_typed_lexicon_is_tokenised_and_unescaped_or_its_row_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("table", format!("{TABLE}s ||| &apos;s ||| 0.5 0.4 0.8 0.7 ||| 0-0 ||| 9 9 8 ||| |||\n"));
    sandbox.write("text", "das Hundes Boot O&apos;Hara\n");
    sandbox.write("lexicon", "Hundes\tdog's\nBoot\tboat, ship\nO&apos;Hara\t&quot; cat\nHaus\thome\n");
    let notes = sandbox.ok("augment --lexicon lexicon --table table --input text --no-copy -o out").err;
    let table = sandbox.read("out/phrase-table.gz");
    assert_has(&table, "Hundes ||| dog &apos;s |||");
    assert_has(&table, "O&apos;Hara ||| &quot; cat |||");
    assert!(entries(&table, "Boot").is_empty());
    assert_has(&notes, "\"boat, ship\": a mark is attached");
    assert_has(&notes, "\"Haus\" = \"home\": phrases and known words");
}

#[test]
fn a_test_set_and_a_config_may_come_from_windows() {
    let sandbox = Sandbox::new();
    sandbox.write("lexicon", "Kartoffeln\tpotatoes\n");
    let config = "\
[[set]]\nname = 'test'\nsource = 'de'\nreference = ['en']\n\n\
[[system]]\nname = 'filled'\nini = 'demo/moses.ini'\nlexicon = 'lexicon'\n";
    let files = [("de", "die Kartoffeln\n\nGröße\n"), ("en", "the potatoes\n\nsize\n"), ("run.toml", config)];
    let result = |folder: &str| {
        sandbox.ok(&format!("run run.toml -o {folder}"));
        ["results.json", "systems/filled/test/translation.txt"]
            .map(|name| sandbox.read(&format!("{folder}/{name}")))
    };
    files.iter().for_each(|(name, text)| sandbox.write(name, text));
    let expected = result("clean");
    assert_has(&expected[1], "potatoes");
    for way in 0..3 {
        files.iter().for_each(|(name, text)| sandbox.write(name, &encodings(text)[way]));
        assert_eq!(result(&format!("way{way}")), expected);
    }
}

#[test]
fn a_missing_binariser_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("lexicon", "Honig\thoney\n");
    sandbox.write("bin/moses", "");
    let job = "augment --lexicon lexicon --ini demo/moses.ini --input demo/test.de --binarize compact";
    sandbox.fails(&format!("{job} --moses bin/moses -o out"), 1, "processPhraseTableMin was not found");
}

#[test]
fn a_test_set_in_another_unicode_form_or_with_old_mac_line_ends_is_noticed() {
    let sandbox = Sandbox::new();
    sandbox.write("table", "über ||| over ||| 1\ndas ||| the ||| 1\n");
    for (text, cause) in [("das u\u{308}ber\n", "another Unicode form"), ("das\rüber\r", "a bare CR")] {
        sandbox.write("text", text);
        assert_has(&sandbox.ok("oov --table table text").err, cause);
    }
}

#[test]
fn a_list_to_keep_may_have_empty_cells_comments_and_stray_commas() {
    let sandbox = Sandbox::new();
    sandbox.write("table", TABLE);
    sandbox.write("text", "Boot Hof Zug Tal\n");
    sandbox.write("lexicon", "Boot\tboat\nHof\tyard\nZug\ttrain\nTal\tvalley\n");
    for list in ["word,note\nBoot,\nHof,\nZug,\n", "# all but Tal\nBoot\nx\nHof,Zug\n"] {
        sandbox.write("keep", list);
        let summary =
            sandbox.ok("augment --lexicon lexicon --keep keep --table table --input text -o out").err;
        assert_has(&summary, "3 left alone: on the list to keep");
        assert_has(&sandbox.read("out/phrase-table.gz"), "Tal ||| valley");
    }
}

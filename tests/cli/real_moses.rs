//! Checks with Moses itself, from the folder `MOSES`, which has `bin/` and `scripts/`.

use crate::harness::*;

fn with_moses(sandbox: Sandbox) -> Sandbox {
    sandbox.link("moses", path_from("MOSES"));
    sandbox
}

#[test]
#[ignore = "needs MOSES"]
fn moses_and_the_embedded_decoder_agree_on_an_augmented_system() {
    let sandbox = with_moses(Sandbox::with_model());
    for form in ["merged", "second-table"] {
        sandbox.ok(&format!(
            "augment --model model --ini demo/moses.ini --input demo/test.de --form {form} -o {form}"
        ));
        for flags in ["", "-t -mark-unknown -dl 2", "-drop-unknown", "-show-weights"] {
            let decode = |decoder: &str| {
                sandbox
                    .shell(
                        &format!(
                            "cd demo && {decoder} -f {} {flags} < test.de",
                            sandbox.path(form).join("moses.ini").display()
                        ),
                        0,
                    )
                    .out
            };
            assert_eq!(
                decode(sandbox.path("moses/bin/moses").to_str().unwrap()),
                decode("lexfill decode"),
                "{form} {flags}"
            );
        }
    }
}

#[test]
#[ignore = "needs MOSES"]
fn mert_tunes_through_the_plugin_and_the_tuned_ini_runs() {
    let sandbox = with_moses(Sandbox::with_model());
    sandbox.write(
        "start.ini",
        sandbox.read("demo/moses.ini").replace("path=", &format!("path={}/", sandbox.path("demo").display())),
    );
    let settings = "export LEXFILL_MOSES=$PWD/moses/bin/moses LEXFILL_MODEL=$PWD/model";
    let mert = "moses/scripts/training/mert-moses.pl $PWD/demo/test.de $PWD/demo/test.en $(command -v lexfill-moses) $PWD/start.ini";
    sandbox.shell(&format!("{settings}; {mert} --mertdir $PWD/moses/bin --rootdir $PWD/moses/scripts --maximum-iterations 2 --nbest 20"), 0);
    assert_has(&sandbox.read("mert-work/run2.out"), "potatoes");
    assert_has(
        &sandbox.shell(&format!("{settings}; lexfill-moses -f mert-work/moses.ini < demo/test.de"), 0).out,
        "potatoes",
    );
    assert_has(&sandbox.shell("moses/bin/moses -f mert-work/moses.ini < demo/test.de", 0).out, "Kartoffeln");
}

/// The system in `folder` as Moses translates `text` with it, by fast search.
fn decode(sandbox: &Sandbox, folder: &str, ini: &str, text: &str, output: &str) {
    let root = sandbox.path("");
    let search = "-v 0 -threads 2 -search-algorithm 1 -cube-pruning-pop-limit 100 -s 100";
    sandbox.shell(
        &format!("(cd {folder} && {}/moses/bin/moses -f {ini} {search}) < {text} > {output}", root.display()),
        0,
    );
}

#[test]
#[ignore = "needs MOSES and LEXFILL_DATA"]
fn every_form_gains_and_so_does_a_binarised_system() {
    let sandbox = with_moses(Sandbox::with_data());
    sandbox.shell(
        "head -n 300 data/de-en/wiki.de > text; head -n 300 data/de-en/wiki.en > reference; touch nothing",
        0,
    );
    sandbox.ok("train --ini data/de-en/moses-biglm.ini -o model");
    // Filtered and binarised, without any new entry.
    sandbox.ok("augment --lexicon nothing --ini data/de-en/moses-biglm.ini --input text --filter --binarize compact --moses moses/bin/moses -o binary");
    sandbox.shell("moses/bin/build_binary data/de-en/lm-big.arpa.gz binary/lm && sed -i \"s|path=[^ ]*arpa.gz|path=$PWD/binary/lm|\" binary/moses.ini", 0);
    decode(&sandbox, "binary", "moses.ini", "text", "before");
    for (name, flags, text) in [
        ("merged", "--ini data/de-en/moses-biglm.ini --filter", "text"),
        ("second", "--ini data/de-en/moses-biglm.ini --form second-table", "text"),
        ("markup", "--ini data/de-en/moses-biglm.ini --form markup", "markup/text"),
        ("compact", "--ini binary/moses.ini --moses moses/bin/moses", "text"),
    ] {
        sandbox.ok(&format!("augment --model model --input text {flags} -o {name}"));
        if name != "compact" {
            sandbox.shell(&format!("moses/scripts/training/filter-model-given-input.pl {name}/filtered {name}/moses.ini {text}"), 0);
        }
        decode(
            &sandbox,
            name,
            if name == "compact" { "moses.ini" } else { "filtered/moses.ini" },
            text,
            "after",
        );
        let scores = sandbox.json("compare --reference reference before after --tokenize none");
        let gain = scores["systems"][1]["bleu"]["score"].as_f64().unwrap()
            - scores["systems"][0]["bleu"]["score"].as_f64().unwrap();
        eprintln!("{name}: {gain:+.2} BLEU");
        assert!(gain > 0.5, "{name}");
    }
}

#[test]
#[ignore = "needs MOSES and LEXFILL_DATA"]
fn moses_uses_new_entries_in_real_tables_of_every_shape() {
    let sandbox = with_moses(Sandbox::with_data());
    sandbox.write("lexicon", "zzz\tnew word\n");
    sandbox.write("text", "zzz\n");
    let uses_new_entry = |flags: &str| {
        for form in ["merged", "second-table"] {
            sandbox.ok(&format!(
                "augment --lexicon lexicon --ini ini --input text --no-copy --form {form} {flags} -o out"
            ));
            assert_eq!(
                sandbox.shell("moses/bin/moses -f out/moses.ini < text", 0).out.trim(),
                "new word",
                "{form}\n{}",
                sandbox.read("ini")
            );
        }
    };
    let chart = "[search-algorithm]\n3\n[non-terminals]\nX\n[max-chart-span]\n20\n1000\n[mapping]\n0 T 0\n1 T 1\n\
        [feature]\nPhraseDictionaryMemory num-features=1 path=glue input-factor=0 output-factor=0\n";
    sandbox.write("glue", "<s> [X] ||| <s> [S] ||| 1 |||\n[X][S] </s> [X] ||| [X][S] </s> [S] ||| 1 ||| 0-0\n[X][S] [X][X] [X] ||| [X][S] [X][X] [S] ||| 2.718 ||| 0-0 1-1\n");
    for (number, scores, factors, rest) in [
        ("01", 5, "0", ""),
        ("02", 5, "0", ""),
        ("03", 4, "0", ""),
        ("04", 12, "0,1", ""),
        ("05", 5, "0", ""),
        ("06", 4, "0", chart),
        ("10", 4, "0", ""),
        ("15", 5, "0", ""),
    ] {
        let table = sandbox.shell(&format!("echo data/wild/{number}*.pt"), 0).out;
        let table = format!(
            "PhraseDictionaryMemory num-features={scores} input-factor=0 output-factor={factors} path={table}"
        );
        let reordering = "LexicalReordering num-features=6 type=msd-bidirectional-fe input-factor=0 output-factor=0 path=data/wild/01-five-scores-no-alignment.reordering\n";
        sandbox.write(
            "ini",
            format!(
                "[input-factors]\n0\n[feature]\nUnknownWordPenalty\nWordPenalty\n{table}{}{rest}",
                if number == "01" { reordering } else { "" }
            ),
        );
        uses_new_entry(if number == "15" { "--encoding latin1" } else { "" });
    }

    // The real inis, over stand-ins for the files that they name.
    sandbox.shell("gzip < data/wild/02*.pt > five.gz; gzip < data/wild/03*.pt > phrase-table.gz; gzip -dc demo/lm.arpa.gz > allconversations.lm", 0);
    sandbox.shell("sed 's|${MODEL.*|five.gz|; s|${LM.*|allconversations.lm|' data/wild/11*.ini > ini", 0);
    uses_new_entry("");
    sandbox.shell("cp data/wild/13*.ini ini", 0);
    uses_new_entry("");
    sandbox.shell("moses/bin/processPhraseTableMin -in five.gz -out five -nscores 5", 0);
    sandbox.shell("sed 's|${TEST_PATH}/phrase-table|five|; s|${MODEL.*|allconversations.lm|; s/IRSTLM/KENLM/' data/wild/12*.ini > ini", 0);
    sandbox.write("text", "zzz|a|b|c\n");
    sandbox.ok("augment --lexicon lexicon --ini ini --input text --no-copy --moses moses/bin/moses -o out");
    assert_eq!(sandbox.shell("moses/bin/moses -f out/moses.ini < text", 0).out.trim(), "new word");
}

#[test]
#[ignore = "needs MOSES"]
fn probing_and_on_disk_tables_tell_their_unknown_words_through_moses() {
    let sandbox = with_moses(Sandbox::new());
    let words =
        |system: &str| sandbox.shell(&format!("lexfill oov {system} demo/test.de | cut -f 1,2"), 0).out;
    for (kind, binarise) in [
        (
            "ProbingPT",
            "CreateProbingPT --input-pt demo/phrase-table.txt --output-dir ProbingPT --num-scores 4",
        ),
        ("PhraseDictionaryOnDisk", "CreateOnDiskPt 1 1 4 20 2 demo/phrase-table.txt PhraseDictionaryOnDisk"),
    ] {
        sandbox.shell(&format!("moses/bin/{binarise}"), 0);
        sandbox.write(
            "ini",
            format!("[feature]\n{kind} num-features=4 input-factor=0 output-factor=0 path={kind}\n"),
        );
        assert_eq!(words("--ini ini --moses moses/bin/moses"), words("--ini demo/moses.ini"), "{kind}");
    }
}

#[test]
#[ignore = "needs MOSES"]
fn moses_reads_markup_around_angle_brackets() {
    let sandbox = with_moses(Sandbox::new());
    sandbox.write("lexicon", "<ly\tto\nHonig\thoney\n");
    sandbox.write("text", "<ly >hl Honig\n");
    sandbox.ok("augment --lexicon lexicon --ini demo/moses.ini --input text --form markup -o out");
    assert_eq!(sandbox.shell("moses/bin/moses -f out/moses.ini -dl 0 < out/text", 0).out, "to >hl honey \n");
}

#[test]
#[ignore = "needs MOSES"]
fn a_binary_language_model_gives_the_words_of_its_text() {
    let sandbox = with_moses(Sandbox::new());
    let options = "lexfill train --ini sys/moses.ini -o model && lexfill augment --model model --ini sys/moses.ini --input demo/test.de -o out && cat out/lexicon.tsv";
    sandbox.shell("cp -rL demo sys", 0);
    let expected = sandbox.shell(options, 0).out;
    for kind in ["probing", "trie", "-a 22 trie"] {
        let ran = sandbox
            .shell(&format!("moses/bin/build_binary {kind} demo/lm.arpa.gz sys/lm.arpa.gz && {options}"), 0);
        assert_eq!(ran.out, expected, "{kind}");
    }
}

#[test]
#[ignore = "needs MOSES"]
fn moses_obeys_terms_in_every_form_under_negative_weights() {
    let sandbox = with_moses(Sandbox::new());
    let ini = sandbox
        .read("demo/moses.ini")
        .replace("path=", "path=demo/")
        .replace("0.2 0.2 0.2 0.2", "-0.4 0.1 0.1 -0.1");
    sandbox.write("ini", format!("{ini}[xml-input]\ninclusive\n"));
    let sentence = "der Mann ist in der Stadt und die Frau ist in dem Haus und das Kind ist in der Schule .";
    sandbox.write("terms", format!("Markt\tzzz yyy (xxx)\nTee mit Honig\tchai\n{sentence}\taway\n"));
    sandbox.write("text", format!("auf dem Markt\nTee mit <b> Honig </b>\n{sentence}\n"));
    for (form, text) in [("merged", "text"), ("second-table", "text"), ("markup", "out/text")] {
        sandbox.ok(&format!("augment --ini ini --terms terms --input text --form {form} -o out"));
        let found = sandbox.shell(&format!("moses/bin/moses -f out/moses.ini -dl 0 < {text}"), 0).out;
        assert_has(&found, "zzz yyy ( xxx ) \nchai \naway . \n");
    }
}

#[test]
#[ignore = "needs MOSES"]
fn the_plugin_reads_tags_and_brackets_as_moses_does() {
    let sandbox = with_moses(Sandbox::new());
    sandbox.write("ini", sandbox.read("demo/moses.ini").replace("path=", "path=demo/"));
    sandbox.write("lexicon", "Honig\thoney\n");
    let plugin = "LEXFILL_MOSES=moses/bin/moses LEXFILL_LEXICON=lexicon lexfill-moses -f ini -dl 0";
    for (text, flags, expected) in [
        ("1 < das Haus > 2", "-xi exclusive", "1 < the house > 2"),
        ("das [[zone]]Haus[[/zone]]", "-xi exclusive -xb '[[ ]]'", "the house"),
    ] {
        assert_has(&sandbox.shell(&format!("echo '{text}' | {plugin} {flags}"), 0).out, expected);
    }
    for own_flags in ["--stream", "--form markup"] {
        for flags in ["-xi inclusive -xb '[[ ]]'", "-xb '[[ ]]'", "-xb '{{ }}'"] {
            let line = format!("echo 'mit Honig' | LEXFILL_FLAGS='{own_flags}' {plugin} {flags}");
            assert_eq!(sandbox.shell(&line, 0).out.trim(), "with honey", "{line}");
        }
    }
}

#[test]
#[ignore = "needs MOSES"]
fn the_chart_decoder_runs_markup_with_options_and_terms() {
    let sandbox = with_moses(Sandbox::new());
    sandbox.write("rules", "der [X] ||| the [X] ||| 1 ||| 0-0\nMarkt [X] ||| market [X] ||| 1 ||| 0-0\n");
    sandbox.write(
        "glue",
        "<s> [X] ||| <s> [S] ||| 1 |||\n[X][S] </s> [X] ||| [X][S] </s> [S] ||| 1 ||| 0-0\n\
         [X][S] [X][X] [X] ||| [X][S] [X][X] [S] ||| 2.718 ||| 0-0 1-1\n",
    );
    let table = "PhraseDictionaryMemory num-features=1 input-factor=0 output-factor=0";
    sandbox.write(
        "ini",
        format!(
            "[input-factors]\n0\n[inputtype]\n3\n[search-algorithm]\n3\n[non-terminals]\nX\n\
             [max-chart-span]\n20\n1000\n[mapping]\n0 T 0\n1 T 1\n\
             [feature]\nUnknownWordPenalty\nWordPenalty\n{table} path=rules\n{table} path=glue\n"
        ),
    );
    sandbox.write("lexicon", "Hund\tdog\n");
    sandbox.write("terms", "Markt\tbazaar\n");
    let settings = "LEXFILL_MOSES=moses/bin/moses LEXFILL_LEXICON=lexicon LEXFILL_TERMS=terms";
    for form in ["--stream", "--form markup"] {
        let plugin = format!("{settings} LEXFILL_FLAGS='{form} --no-copy' lexfill-moses -f ini -inputtype 3");
        let translation = sandbox.shell(&format!("echo 'der Hund der Markt' | {plugin}"), 0).out;
        assert_eq!(translation.trim(), "the dog the bazaar");
    }
}

#[test]
#[ignore = "needs MOSES"]
fn the_plugins_features_give_its_totals_in_every_form_and_on_a_binarised_system() {
    let sandbox = with_moses(Sandbox::with_model());
    sandbox.write("text.ini", sandbox.read("demo/moses.ini").replace("path=", "path=demo/"));
    sandbox.write("terms", "Markt\tbazaar\n");
    sandbox.write("nothing", "");
    sandbox.ok("augment --lexicon nothing --ini text.ini --input demo/test.de --binarize compact --moses moses/bin/moses -o binary");
    let ini = sandbox.read("text.ini");
    let weights_of = |name: &str| ini.lines().find_map(|line| line.strip_prefix(name)).expect(name);

    for (ini, form) in [
        ("text.ini", "merged"),
        ("text.ini", "second-table"),
        ("text.ini", "markup"),
        ("binary/moses.ini", "second-table"),
        ("binary/moses.ini", "markup"),
    ] {
        let settings = format!(
            "LEXFILL_MOSES=moses/bin/moses LEXFILL_MODEL=model LEXFILL_TERMS=terms LEXFILL_FLAGS='--form {form}'"
        );
        let list = sandbox
            .shell(&format!("{settings} lexfill-moses -f {ini} -n-best-list - 5 < demo/test.de"), 0)
            .out;
        assert_has(&list, "bazaar");
        for line in list.lines() {
            let fields: Vec<&str> = line.split("|||").collect();
            let mut weights = "".split_whitespace();
            let mut sum = 0.0;
            for word in fields[2].split_whitespace() {
                match word.parse::<f32>() {
                    Ok(value) => sum += value * weights.next().unwrap().parse::<f32>().unwrap(),
                    Err(_) => weights = weights_of(word).split_whitespace(),
                }
            }
            // Moses itself counts −100 for each copied word in the total, and in no listed feature.
            let copies = (sum - fields[3].trim().parse::<f32>().unwrap()) / 100.0;
            assert!(copies > -0.001 && (copies - copies.round()).abs() < 0.001, "{ini} {form}: {line}");
        }
    }
}

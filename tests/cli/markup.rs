//! Markup is written so that the user's Moses reads it, or is refused.

use crate::harness::*;

const BATCH: &str = "augment --ini ini --lexicon lexicon --input text --form markup -o out";
const STREAM: &str = "augment --ini ini --lexicon lexicon --input text --stream";

/// The demo's system, with more sections in its ini.
fn system(sections: &str, text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("ini", sandbox.read("demo/moses.ini").replace("path=", "path=demo/") + sections);
    sandbox.write("lexicon", "Honig\thoney\n");
    sandbox.write("text", text);
    sandbox
}

#[test]
fn the_inis_brackets_are_used_though_it_leaves_xml_input_to_a_flag() {
    let sandbox = system("[xml-brackets]\n{{ }}\n", "Tee mit Honig\n");
    sandbox.ok(BATCH);
    assert_has(&sandbox.read("out/text"), "mit {{n translation=");
    assert_has(&sandbox.read("out/moses.ini"), "[xml-brackets]\n{{ }}\n");
    assert_eq!(sandbox.ok(STREAM).out, sandbox.read("out/text"));
}

#[test]
fn a_stray_bracket_cannot_swallow_a_tag() {
    let sandbox = system("[xml-input]\ninclusive\n", "1 < <b>Tee</b> mit Honig\n");
    sandbox.ok(BATCH);
    assert_has(&sandbox.read("out/text"), "1 &lt; <b>Tee</b> mit <n translation=");
}

#[test]
fn a_hierarchical_system_reads_markup_as_plain_text() {
    let sandbox = system("[inputtype]\n3\n", "Tee mit Honig\n");
    sandbox.ok(BATCH);
    assert_has(&sandbox.read("out/moses.ini"), "[inputtype]\n0\n");
    assert_has(&sandbox.ok(STREAM).err, "-inputtype 0");

    sandbox.write("text", "Tee\n<tree label=\"NN\"> Honig </tree>\n");
    sandbox.fails(BATCH, 1, "text:2: the line is a parse tree");
    assert_has(&sandbox.ok(STREAM).err, "line 2: Moses ignores a parse tree's labels");
}

#[test]
fn a_decoder_that_cannot_read_markup_gets_none() {
    for command in [BATCH, STREAM] {
        system("", "Honig\n").fails(&format!("{command} --moses bin/moses2"), 2, "moses2 cannot read");
        system("[search-algorithm]\n6\n", "Honig\n").fails(command, 2, "`search-algorithm` 6");
    }
}

#[test]
fn a_user_who_asks_for_alignments_is_told_that_markup_has_none() {
    for command in [BATCH, STREAM] {
        assert_has(&system("[print-alignment-info]\ntrue\n", "Honig\n").ok(command).err, "word alignment");
        assert!(!system("", "Honig\n").ok(command).err.contains("word alignment"));
    }
}

#[test]
fn a_stream_names_the_reordering_scores_that_the_ini_lacks() {
    let sandbox = system("", "Honig\n");
    let setting = "default-scores=0.6,0.2,0.2,0.6,0.2,0.2";
    assert_has(&sandbox.ok(STREAM).err, setting);

    sandbox.write("ini", sandbox.read("ini").replace("type=", &format!("{setting} type=")));
    assert!(!sandbox.ok(STREAM).err.contains("default-scores"));
}

use crate::harness::*;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("source", "der Hund von Gosling bellt laut\n\nein Zebra und Müller kommen\nnichts Neues\n");
    sandbox.write(
        "reference",
        "the dog of Gosling barks loudly\n\na zebra and Müller are coming\nnothing new\n",
    );
    sandbox
        .write("before", "the Hund of Gosling barks loudly\n\na Zebra and Müller are coming\nnothing new\n");
    sandbox.write("after", "the dog of Jackman barks loudly\n\na horse and Müller are coming\nnothing new");
    sandbox.write(
        "lexicon",
        "Hund\tdog\nGosling\tJackman\nZebra\thorse\nZebra\tzebra\nMüller\tMüller\t1\t1\tcopy\n",
    );
    sandbox
}

#[test]
fn json_has_every_metric_for_every_system() {
    let scores = sandbox().json("compare --reference reference before reference before");
    let [baseline, perfect, same] = &scores["systems"].as_array().unwrap()[..] else { panic!("{scores}") };
    assert_eq!(
        (&perfect["name"], &perfect["bleu"]["score"], &perfect["ter"]["score"]),
        (&"reference".into(), &100.0.into(), &0.0.into())
    );
    // One substitution in 14 words: TER ignores the case of "Zebra".
    assert!((baseline["ter"]["score"].as_f64().unwrap() - 100.0 / 14.0).abs() < 1e-9);
    for metric in ["bleu", "chrf", "ter", "meteor"] {
        assert!(baseline[metric]["p"].is_null() && same[metric]["p"] == 1.0);
        assert!(baseline[metric]["low"].as_f64() <= baseline[metric]["high"].as_f64());
    }
    assert_has(
        scores["signatures"]["meteor"].as_str().unwrap(),
        "variant:nltk|stages:exact+stem(snowball-en)|",
    );
}

#[test]
fn unknown_words_are_counted_one_by_one() {
    let scores =
        sandbox().json("compare --reference reference before after --source source --lexicon lexicon");
    let words = &scores["systems"][1]["unknown_words"];
    let found = ["tokens", "reachable", "right", "copies_fixed", "copies_broken", "sentences"]
        .map(|key| words[key].as_f64().unwrap());
    assert_eq!(found, [4.0, 100.0, 50.0, 1.0, 1.0, 2.0]);
}

#[test]
fn unequal_line_counts_give_both() {
    let sandbox = sandbox();
    sandbox.write("short", "a\rb\u{2028}c\n\n");
    sandbox.fails("compare --reference reference short", 1, "short has 2 lines, but reference has 4");
}

#[test]
fn the_page_keeps_text_as_text() {
    let sandbox = sandbox();
    sandbox.shell("sed -i 's/Hund/<script>/; s/dog/\\&lt;img\\&gt;/' source reference before after lexicon && cp after '<u>after'", 0);
    sandbox.ok(
        "compare --reference reference before '<u>after' --source source --lexicon lexicon --html page.html",
    );
    let page = sandbox.read("page.html");
    assert!(["<script", "<img", "<u>", "http:", "https:"].iter().all(|markup| !page.contains(markup)));
    for shown in ["<del>&#60;script&#62;</del>", "<ins>&#60;img&#62;</ins>", "copy broken"] {
        assert_has(&page, shown);
    }
    sandbox.fails("compare --reference reference before --html before", 2, "would replace the input");
}

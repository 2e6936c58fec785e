use crate::harness::*;

const INI: &str = "[distortion-limit]\n2\n[feature]\nUnknownWordPenalty\nWordPenalty\nPhrasePenalty\n\
PhraseDictionaryMemory name=TM num-features=1 path=table\n\
LexicalReordering name=R num-features=6 type=wbe-msd-bidirectional-fe path=reordering\nDistortion\nKENLM name=LM path=lm\n\
[weight]\nWordPenalty0= 0\nPhrasePenalty0= 0\nTM= 1\nR= 1 1 1 1 1 1\nDistortion0= 0.1\nLM= 1\n";

/// The language model wants "B A"; everything else wants "A B".
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("ini", INI);
    sandbox.write("table", "a ||| A ||| 0.5\na ||| C ||| 0.25\nb ||| B ||| 1\nq b ||| Q ||| 1\n");
    sandbox.write("reordering", "a ||| A ||| 0.5 0.25 0.25 1 1 1\nb ||| B ||| 1 1 0.125 1 0.5 1\n");
    sandbox.write("lm", "\\data\\\n\\1-grams:\n-9\t<s>\n-3\t</s>\n-3\tA\n-3\tB\n-9\t<unk>\n\\2-grams:\n-1\t<s> B\n-1\tB A\n-1\tA </s>\n\\end\\\n");
    sandbox
}

#[test]
fn scores_are_those_of_arithmetic() {
    let sandbox = sandbox();
    let ran = sandbox.shell(
        "echo a b | lexfill decode -f ini -n-best-list nbest 9 distinct -b 0 -include-segmentation-in-n-best",
        0,
    );
    assert_eq!(ran.out, "B A \n");
    // ln 0.25 for the swap, ln 0.125 for the jump to b, ln 0.5 for what follows b; three bigrams of 0.1.
    let best = "0 ||| B A  ||| R= 0 -1.38629 -2.07944 0 -0.693147 0 Distortion0= -3 LM= -6.90776 WordPenalty0= -2 PhrasePenalty0= 2 TM= -0.693147 ||| -12.0598 ||| 1=0 0=1";
    let nbest = sandbox.read("nbest");
    assert_eq!((nbest.lines().next().unwrap(), nbest.lines().count()), (best, 4));
    assert!(
        nbest
            .lines()
            .map(|line| line.split(" ||| ").nth(3).unwrap().parse::<f32>().unwrap())
            .is_sorted_by(|a, b| a >= b)
    );
}

#[test]
fn flags_override_the_ini() {
    let sandbox = sandbox();
    for (flags, expected) in [
        ("-dl 1", "A B \n"),
        ("-weight-overwrite 'LM= 0 Distortion0= 9'", "A B \n"),
        ("-t --threads 1", "B |1-1| A |0-0| \n"),
    ] {
        assert_eq!(
            sandbox.shell(&format!("echo a b | lexfill decode -f ini {flags}"), 0).out,
            expected,
            "{flags}"
        );
    }
}

#[test]
fn unknown_words_are_copied_and_listed() {
    let sandbox = sandbox();
    let ran =
        sandbox.shell("printf 'z b z\\n\\nq b' | lexfill decode -f ini -dl 0 -output-unknowns unknowns", 0);
    assert_eq!((ran.out.as_str(), sandbox.read("unknowns").as_str()), ("z B z \n\nQ \n", "z z \n\nq \n"));
}

#[test]
fn a_backoff_table_serves_only_single_unknown_words() {
    let sandbox = sandbox();
    sandbox.write("second", "a ||| B ||| 1\nz ||| A ||| 1\nz z ||| B ||| 1\n");
    sandbox.write("ini", format!("{INI}[feature]\nPhraseDictionaryMemory num-features=1 path=second\n[mapping]\n0 T 0\n1 T 1\n[decoding-graph-backoff]\n0\n1\n"));
    assert_eq!(sandbox.shell("printf 'a\\nz z\\n' | lexfill decode -f ini", 0).out, "A \nA A \n");
}

#[test]
fn what_needs_moses_is_refused_by_name() {
    let sandbox = sandbox();
    for (old, new, cause) in [
        (
            "PhraseDictionaryMemory",
            "PhraseDictionaryCompact",
            "other:7: the feature PhraseDictionaryCompact needs real Moses",
        ),
        ("path=table", "path=table output-factor=0,1", "output-factor=0,1"),
        ("wbe-", "hier-", "type of reordering"),
        ("[weight]", "[search-algorithm]\n3\n[weight]", "`search-algorithm` set to `3`"),
        ("path=lm", "path=table", "binary"),
    ] {
        sandbox.write("other", INI.replace(old, new));
        sandbox.fails("decode -f other", 1, cause);
    }
    sandbox.fails("decode -f ini -mbr", 2, "`minimum-bayes-risk`");
    sandbox.write("table", "a [X] ||| A [X] ||| 1\n");
    sandbox.fails("decode -f ini", 1, "rule table");
}

//! Markup a line at a time, from the filter and through the plug-in.

use crate::harness::*;

/// Sends two lines to `command`, each only once the last was answered, and prints the answers.
fn dialogue(command: &str) -> String {
    format!(
        "coproc {{ {command}; }}; for line in 'der Gartentisch' 'die Kartoffeln'; do echo $line >&${{COPROC[1]}}; read -r -t 60 answer <&${{COPROC[0]}} || exit 9; echo \"$answer\"; done"
    )
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let sandbox = Sandbox::with_model();
    sandbox.write("moses", "#!/bin/sh\ngrep -q inclusive \"$2\" && exec cat\n");
    sandbox.shell("chmod +x moses", 0);
    let filtered =
        sandbox.shell(&dialogue("lexfill augment --stream --model model --ini demo/moses.ini"), 0).out;
    ["garden table", "potatoes"]
        .iter()
        .zip(filtered.lines())
        .for_each(|(target, line)| assert_has(line, target));
    let plugin =
        "LEXFILL_MOSES=./moses LEXFILL_MODEL=model LEXFILL_FLAGS=--stream lexfill-moses -f demo/moses.ini";
    assert_eq!(sandbox.shell(&dialogue(plugin), 0).out, filtered);

    // The plug-in ends with Moses, though its own input stays open.
    sandbox.write("moses", "#!/bin/sh\nexit 7\n");
    sandbox.shell(&format!("mkfifo open; exec 3<> open; {plugin} <&3"), 7);
}

#[test]
fn a_sentence_gets_the_same_markup_in_a_stream_as_alone() {
    let sandbox = Sandbox::with_model();
    sandbox.shell("head -n 1 demo/test.de > text", 0);
    let flags = "--model model --ini demo/moses.ini --fill unknown --input text";
    sandbox.ok(&format!("augment {flags} --form markup -o out"));
    assert_eq!(sandbox.ok(&format!("augment {flags} --stream")).out, sandbox.read("out/text"));
}

#[test]
fn no_line_ends_the_stream_or_would_stop_moses() {
    let sandbox = Sandbox::new();
    sandbox.write("lexicon", "Honig\thoney\n");
    sandbox.write(
        "text",
        [b"\xef\xbb\xbfa < b [x] | c\r\n\ngr\xfcn <\n", "x ".repeat(100_000).as_bytes(), b"\nHonig"].concat(),
    );
    let ran = sandbox.ok("augment --stream --lexicon lexicon --ini demo/moses.ini < text");
    let lines: Vec<&str> = ran.out.lines().collect();
    assert_eq!(lines[..3], ["a &lt; b &#91;x&#93; &#124; c", "", "gr\u{fffd}n &lt;"]);
    assert_eq!((lines.len(), lines[3].len()), (5, 200_000));
    assert_has(lines[4], "translation=\"honey");
    ["line 3 is not in the system's encoding", "line 4 is too long"]
        .iter()
        .for_each(|note| assert_has(&ran.err, note));
}

//! Lets `lexfill score` accept sacreBLEU's command line, by rewriting it before clap parses it.
//!
//! sacreBLEU has short flags of several letters, such as `-tok`, which clap cannot parse, and it reads two
//! settings from the environment. Both kinds become ordinary long flags here. Flags and tokenisers that need
//! sacreBLEU's downloads or other software are refused with an explanation.

use std::env;
use std::ffi::OsString;

use lexfill::{Error, Result};

/// sacreBLEU's short flags of several letters, each with its long form.
const LONG_FORMS: &[(&str, &str)] = &[
    ("-tok", "--tokenize"),
    ("-lc", "--lowercase"),
    ("-sv", "--smooth-value"),
    ("-nr", "--num-refs"),
    ("-sl", "--sentence-level"),
    ("-sh", "--short"),
    ("-cc", "--chrf-char-order"),
    ("-cw", "--chrf-word-order"),
    ("-ci", "--confidence"),
    ("-cin", "--confidence-n"),
    ("-pbs", "--paired-bs"),
    ("-pbsn", "--paired-bs-n"),
    ("-par", "--paired-ar"),
    ("-parn", "--paired-ar-n"),
    ("-nc", "--no-color"),
];
/// These flags are about the test sets that sacreBLEU downloads.
const TEST_SET_FLAGS: &[&str] = &[
    "-t",
    "--test-set",
    "--list",
    "--download",
    "--echo",
    "--citation",
    "--cite",
    "-ol",
    "--origlang",
    "--subset",
    "-d",
    "--detail",
];
/// sacreBLEU's default seed.
const DEFAULT_SEED: u64 = 12345;

/// Returns the program's arguments. If the command is `score`, they are rewritten so that clap can parse
/// them.
pub fn rewritten_arguments() -> Result<Vec<OsString>> {
    let mut arguments: Vec<OsString> = env::args_os().collect();
    // Only global flags and their numbers can come before the command, so it is the first argument that
    // starts with a letter.
    let is_word =
        |argument: &OsString| argument.to_str().is_some_and(|text| text.starts_with(char::is_alphabetic));
    if let Some(command) = (1..arguments.len()).find(|&index| is_word(&arguments[index]))
        && arguments[command] == "score"
    {
        lengthen_flags(&mut arguments[command..])?;
        add_flags_from_environment(&mut arguments, command);
    }
    Ok(arguments)
}

/// Replaces the short flags of [`LONG_FORMS`] by their long forms, and refuses what lexfill cannot do. It
/// stops at `--`.
fn lengthen_flags(arguments: &mut [OsString]) -> Result<()> {
    let mut previous_flag = String::new();
    for argument in arguments.iter_mut().take_while(|argument| *argument != "--") {
        let text = argument.to_string_lossy().into_owned();
        let (mut flag, attached_value) = text.split_at(text.find('=').unwrap_or(text.len()));
        if let Some(&(_, long)) = LONG_FORMS.iter().find(|(short, _)| *short == flag) {
            flag = long;
            *argument = format!("{long}{attached_value}").into();
        }

        if TEST_SET_FLAGS.contains(&flag) {
            return Err(Error::call(
                format!("{flag} needs sacreBLEU's test sets, which it downloads"),
                "save the reference with `sacrebleu -t SET -l PAIR --echo ref`, and name that file",
            ));
        }
        if let ("--tokenize", Some(name)) = (flag, attached_value.strip_prefix('=')) {
            check_tokeniser(name)?;
        }
        if previous_flag == "--tokenize" {
            check_tokeniser(&text)?;
        }
        previous_flag = flag.to_owned();
    }
    Ok(())
}

/// Refuses those of sacreBLEU's tokenisers that need other software or a download.
fn check_tokeniser(name: &str) -> Result<()> {
    let requirement = match name {
        "ja-mecab" | "ko-mecab" => "MeCab",
        "spm" | "flores101" | "flores200" | "spBLEU-1K" => "a model to be downloaded",
        _ => return Ok(()),
    };
    Err(Error::call(
        format!("the tokeniser {name} needs {requirement}"),
        "give -tok char, or segment the text and give -tok none",
    ))
}

/// Turns `SACREBLEU_SEED` and `SACREBLEU_FORMAT` into flags. `command` is the index of `score`.
fn add_flags_from_environment(arguments: &mut Vec<OsString>, command: usize) {
    // `--seed` wins over the variable. Without `--seed`, and without a number in the variable, the seed is
    // sacreBLEU's default, and not lexfill's.
    if !arguments.iter().any(|argument| argument.to_string_lossy().starts_with("--seed")) {
        let seed = env::var("SACREBLEU_SEED").ok().and_then(|seed| seed.parse().ok()).unwrap_or(DEFAULT_SEED);
        arguments.insert(command + 1, format!("--seed={seed}").into());
    }

    // As in sacreBLEU, the variable overrides the user's `--format`. The last such flag wins, so the new one
    // goes last. It does not override `--format multi-bleu`, which sacreBLEU does not have.
    let format = env::var("SACREBLEU_FORMAT").unwrap_or_default().to_lowercase();
    let is_multi_bleu = arguments.iter().any(|argument| argument.to_string_lossy().ends_with("multi-bleu"));
    if ["json", "text", "latex"].contains(&format.as_str()) && !is_multi_bleu {
        let end = arguments.iter().position(|argument| argument == "--").unwrap_or(arguments.len());
        arguments.insert(end, format!("--format={format}").into());
    }
}

/// Flags of sacreBLEU that are accepted so that existing scripts run, but that have no effect.
#[derive(clap::Args)]
pub struct IgnoredFlags {
    #[arg(short, long, hide = true)]
    quiet: bool,
    #[arg(long, hide = true)]
    no_color: bool,
    #[arg(short = 'j', long, hide = true)]
    paired_jobs: Option<usize>,
}

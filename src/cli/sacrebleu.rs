//! What sacreBLEU's command line has, and clap does not: short flags of several letters, and
//! settings in the environment.

use std::env;
use std::ffi::OsString;

use lexfill::{Error, Result};

const SHORT: &str = "-tok=--tokenize -lc=--lowercase -sv=--smooth-value -nr=--num-refs -sl=--sentence-level -sh=--short \
    -cc=--chrf-char-order -cw=--chrf-word-order -ci=--confidence -cin=--confidence-n -pbs=--paired-bs -pbsn=--paired-bs-n \
    -par=--paired-ar -parn=--paired-ar-n -nc=--no-color";
const NEED_TEST_SETS: &str =
    "-t --test-set --list --download --echo --citation --cite -ol --origlang --subset -d --detail";
const FOREIGN_TOKENISERS: [(&str, &str); 2] =
    [("ja-mecab ko-mecab", "MeCab"), ("spm flores101 flores200 spBLEU-1K", "a model to be downloaded")];

/// The program's arguments, with those of `score` in clap's terms.
pub fn arguments() -> Result<Vec<OsString>> {
    let mut arguments: Vec<OsString> = env::args_os().collect();
    let is_command =
        |argument: &OsString| argument.to_str().is_some_and(|text| text.starts_with(char::is_alphabetic));
    let Some(start) =
        (1..arguments.len()).find(|&at| is_command(&arguments[at])).filter(|&at| arguments[at] == "score")
    else {
        return Ok(arguments);
    };
    let mut flag_before = String::new();
    for argument in arguments[start..].iter_mut().take_while(|argument| *argument != "--") {
        let text = argument.to_string_lossy().into_owned();
        let (flag, value) = text.split_at(text.find('=').unwrap_or(text.len()));
        let long = SHORT.split_whitespace().find_map(|pair| pair.strip_prefix(flag)?.strip_prefix('='));
        long.inspect(|long| *argument = format!("{long}{value}").into());
        refuse(long.unwrap_or(flag), value.strip_prefix('='))?;
        refuse(&flag_before, Some(&text))?;
        flag_before = long.unwrap_or(flag).to_owned();
    }
    let is_multi_bleu = arguments.iter().any(|argument| argument.to_string_lossy().ends_with("multi-bleu"));
    let format = env::var("SACREBLEU_FORMAT").unwrap_or_default().to_lowercase();
    let seed = env::var("SACREBLEU_SEED").ok().and_then(|seed| seed.parse().ok()).unwrap_or(12345_u64);
    if !arguments.iter().any(|argument| argument.to_string_lossy().starts_with("--seed")) {
        arguments.insert(start + 1, format!("--seed={seed}").into());
    }
    if ["json", "text", "latex"].contains(&format.as_str()) && !is_multi_bleu {
        let end = arguments.iter().position(|argument| argument == "--").unwrap_or(arguments.len());
        arguments.insert(end, format!("--format={format}").into());
    }
    Ok(arguments)
}

fn refuse(flag: &str, value: Option<&str>) -> Result<()> {
    if NEED_TEST_SETS.split(' ').any(|known| known == flag) {
        return Err(Error::call(
            format!("{flag} needs sacreBLEU's test sets, which it downloads"),
            "save the reference with `sacrebleu -t SET -l PAIR --echo ref`, and name that file",
        ));
    }
    let named = value.filter(|_| flag == "--tokenize").unwrap_or_default();
    match FOREIGN_TOKENISERS.iter().find(|(names, _)| names.split(' ').any(|name| name == named)) {
        Some((_, need)) => Err(Error::call(
            format!("the tokeniser {named} needs {need}"),
            "give -tok char, or segment the text and give -tok none",
        )),
        None => Ok(()),
    }
}

/// Flags that change nothing here.
#[derive(clap::Args)]
pub struct Ignored {
    #[arg(short, long, hide = true)]
    quiet: bool,
    #[arg(long, hide = true)]
    no_color: bool,
    #[arg(short = 'j', long, hide = true)]
    paired_jobs: Option<usize>,
}

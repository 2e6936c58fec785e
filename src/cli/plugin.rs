//! Takes Moses' place and Moses' flags. Its own settings come from the environment, because MERT
//! writes a decoder's flags into the tuned ini.

mod flags;
mod mapped_models;

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{ExitCode, ExitStatus};

use clap::Parser;
use lexfill::{Augmenting, Error, Progress, Result, stand_in};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(name = "LEXFILL_FLAGS", no_binary_name = true, disable_help_flag = true)]
struct Settings {
    #[arg(long)]
    stream: bool,
    #[arg(long)]
    threads: Option<std::num::NonZeroU16>,
    #[command(flatten)]
    augmenting: flags::augmenting::Augmenting,
}

struct Log;

impl Progress for Log {
    fn note(&self, message: &str) {
        _ = writeln!(io::stderr(), "lexfill: {message}");
    }
}

fn main() -> ExitCode {
    match run() {
        Ok(status) => {
            ExitCode::from(as_a_shell_gives_it(status).and_then(|code| u8::try_from(code).ok()).unwrap_or(1))
        }
        Err(error) => {
            Log.note(&error.with_help());
            ExitCode::from(error.exit_status())
        }
    }
}

fn as_a_shell_gives_it(status: ExitStatus) -> Option<i32> {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Some(128 + signal);
    }
    status.code()
}

fn run() -> Result<ExitStatus> {
    let path = |name: &str| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let is_itself = |moses: &PathBuf| {
        env::current_exe().is_ok_and(|own| {
            moses.file_name() == own.file_name()
                && (moses.is_relative() || same_file::is_same_file(own, moses).unwrap_or(false))
        })
    };
    let moses = path("LEXFILL_MOSES").filter(|moses| !is_itself(moses));
    let moses = moses.ok_or_else(|| {
        Error::call("LEXFILL_MOSES does not name the real decoder", "export LEXFILL_MOSES=/path/to/bin/moses")
    })?;

    let settings = Settings::parse_from(env::var("LEXFILL_FLAGS").unwrap_or_default().split_whitespace());
    flags::start_threads(settings.threads)?;
    if !settings.stream {
        mapped_models::switch_on();
    }
    let mut augmenting: Augmenting = settings.augmenting.into();
    augmenting.model = path("LEXFILL_MODEL").or(augmenting.model);
    augmenting.lexicon.extend(path("LEXFILL_LEXICON"));
    augmenting.terms.extend(path("LEXFILL_TERMS"));
    augmenting.keep = path("LEXFILL_KEEP").or(augmenting.keep);
    if !augmenting.has_translations() {
        return Err(Error::call(
            "none of LEXFILL_MODEL, LEXFILL_LEXICON, LEXFILL_TERMS and LEXFILL_KEEP is set",
            "export one with an absolute path, since tuning changes directory",
        ));
    }
    let arguments: Vec<String> =
        env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned()).collect();
    stand_in(&moses, &arguments, &augmenting, settings.stream, &Log)
}

//! The `lexfill-moses` program, a plug-in that scripts can call in place of Moses.
//!
//! It takes Moses' own flags, augments the system for its input, and runs the real Moses;
//! `lexfill::stand_in` does that work. The plug-in's own settings come from the environment, because
//! MERT would write any flags of the decoder into the tuned ini:
//!
//! - `LEXFILL_MOSES` names the real Moses program.
//! - `LEXFILL_MODEL`, `LEXFILL_LEXICON`, `LEXFILL_TERMS` and `LEXFILL_KEEP` name the files to augment with.
//! - `LEXFILL_FLAGS` holds other flags of `lexfill augment`, except `--input`, `--output` and `--seed`.
//!   A value with spaces goes in quotes.

mod flags;
mod mapped_models;

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{ExitCode, ExitStatus};

use clap::Parser;
use lexfill::{Augmenting, Error, Progress, Result, stand_in};

// Proposing candidates makes many small strings, for which this allocator is faster than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The flags in `LEXFILL_FLAGS`, which mean what they do for `lexfill augment`.
#[derive(Parser)]
#[command(name = "LEXFILL_FLAGS", no_binary_name = true, disable_help_flag = true)]
struct PluginFlags {
    #[arg(long)]
    stream: bool,
    #[arg(long)]
    threads: Option<std::num::NonZeroU16>,
    #[command(flatten)]
    augmenting: flags::augmenting::Augmenting,
}

/// Writes notes to standard error, with a prefix that tells them from Moses' own messages.
struct Log;

impl Progress for Log {
    fn note(&self, message: &str) {
        _ = writeln!(io::stderr(), "lexfill: {message}");
    }
}

fn main() -> ExitCode {
    match run() {
        Ok(status) => exit_code(status)
            .and_then(|code| u8::try_from(code).ok())
            .map_or(ExitCode::FAILURE, ExitCode::from),
        Err(error) => {
            Log.note(&error.with_help());
            ExitCode::from(error.exit_status())
        }
    }
}

/// Returns Moses' exit code. If a Unix signal ended it, the code is 128 plus the signal's number, as in a
/// shell.
fn exit_code(status: ExitStatus) -> Option<i32> {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Some(128 + signal);
    }
    status.code()
}

fn run() -> Result<ExitStatus> {
    let Some(moses) = path_in("LEXFILL_MOSES").filter(|moses| !is_this_program(moses)) else {
        return Err(Error::call(
            "LEXFILL_MOSES does not name the real decoder",
            "export LEXFILL_MOSES=/path/to/bin/moses",
        ));
    };

    let settings = PluginFlags::parse_from(split_flags(&env::var("LEXFILL_FLAGS").unwrap_or_default()));
    flags::start_threads(settings.threads)?;
    // A memory-mapped model opens at once, but its file must not be overwritten while it is in use. A stream
    // may run for days, so it copies its model into memory instead.
    if !settings.stream {
        mapped_models::enable();
    }
    let augmenting = with_files_from_environment(settings.augmenting.into())?;

    let arguments: Vec<String> =
        env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned()).collect();
    stand_in(&moses, &arguments, &augmenting, settings.stream, &Log)
}

/// Splits `flags` into arguments. If any value starts with a quote, as in `--block "rude words.txt"`, the
/// whole text is split as a shell would. If none does, or if a quote is left open, it is split only at
/// whitespace, so that a path may contain an apostrophe, a backslash or a `#`.
fn split_flags(flags: &str) -> Vec<String> {
    let has_quoted_value = flags.split_whitespace().any(|word| {
        let attached_value = word.strip_prefix("--").and_then(|flag| flag.split_once('='));
        attached_value.map_or(word, |(_, value)| value).starts_with(['"', '\''])
    });
    if has_quoted_value && let Some(words) = shlex::split(flags) {
        return words;
    }
    flags.split_whitespace().map(str::to_owned).collect()
}

/// Adds the files that the environment names to those from `LEXFILL_FLAGS`. There is only one model and one
/// list of words to keep, so for these two the variable replaces the flag. Fails if there is then nothing to
/// augment with.
fn with_files_from_environment(mut augmenting: Augmenting) -> Result<Augmenting> {
    augmenting.model = path_in("LEXFILL_MODEL").or(augmenting.model);
    augmenting.lexicon.extend(path_in("LEXFILL_LEXICON"));
    augmenting.terms.extend(path_in("LEXFILL_TERMS"));
    augmenting.keep = path_in("LEXFILL_KEEP").or(augmenting.keep);
    if !augmenting.has_translations() {
        return Err(Error::call(
            "none of LEXFILL_MODEL, LEXFILL_LEXICON, LEXFILL_TERMS and LEXFILL_KEEP is set",
            "export one with an absolute path, since tuning changes directory",
        ));
    }
    Ok(augmenting)
}

/// Returns the path in an environment variable, unless that is unset or empty.
fn path_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Whether `program` seems to be the plug-in itself, which would then call itself without end. It must have
/// the plug-in's file name. A relative path with that name is enough, while an absolute one must also lead to
/// the same file.
fn is_this_program(program: &Path) -> bool {
    let Ok(plugin) = env::current_exe() else { return false };
    program.file_name() == plugin.file_name()
        && (program.is_relative() || same_file::is_same_file(plugin, program).unwrap_or(false))
}

//! Arguments, printing and exit codes. The work is the library's.

mod commands;
mod console;
mod flags;
mod mapped_models;
mod references;
mod sacrebleu;

use std::io::ErrorKind;
use std::num::NonZeroU16;
use std::process::ExitCode;

use clap::Parser;
use commands::Command;
use console::Console;
use lexfill::{Error, Result};

/// Gives a Moses translation system options for the words it has never seen.
///
/// Any input may be gzipped, and `-` is standard input. Exit status 0 is success, 1 a failed job
/// and 2 a wrong call.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// How many threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N", help_heading = "Global options")]
    threads: Option<NonZeroU16>,
    /// The seed of every random choice
    #[arg(long, global = true, value_name = "N", default_value_t = 1, help_heading = "Global options")]
    seed: u64,
}

pub fn main() -> ExitCode {
    let console = Console::default();
    let result = sacrebleu::arguments().and_then(|arguments| run(Arguments::parse_from(arguments), &console));
    console.clear();
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // As in `lexfill oov ... | head`.
        Err(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            console.say(&error.with_help());
            ExitCode::from(error.exit_status())
        }
    }
}

fn run(Arguments { command, threads, seed }: Arguments, console: &Console) -> Result<()> {
    flags::start_threads(command.threads().or(threads))?;
    if !matches!(command, Command::Augment { stream: true, .. }) {
        mapped_models::switch_on();
    }
    let result = command.run(seed, console);
    // An overwritten model is the cause of any other error, and spoils a result too.
    lexfill::check_mapped_models().and(result)
}

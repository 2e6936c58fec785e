//! The command line: it parses the arguments, calls the library, prints, and chooses the exit status.
//!
//! This folder belongs to the two programs, and sees only what `lib.rs` makes public. `main.rs` calls
//! [`main`] here. `plugin.rs` is the root of the other program, `lexfill-moses`.
//!
//! `sacrebleu.rs` rewrites sacreBLEU's flags for `score`, so that clap can parse them. `references.rs` finds
//! the references that `--reference ref.*` leaves among the translations of `compare`, as that flag takes
//! only one file. `mapped_models.rs` has model files mapped into memory, and reports it if one is overwritten
//! while in use.

mod commands;
mod console;
mod flags;
mod mapped_models;
mod references;
mod sacrebleu;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;
use commands::{Arguments, Command};
use console::Console;
use lexfill::{Error, Result};

pub fn main() -> ExitCode {
    let console = Console::default();
    let result = sacrebleu::rewritten_arguments()
        .and_then(|arguments| run(Arguments::parse_from(arguments), &console));
    // This removes the progress bar.
    console.clear();

    match result {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has seen enough, as in `lexfill oov ... | head`.
        Err(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            console.say(&error.with_help());
            ExitCode::from(error.exit_status())
        }
    }
}

fn run(Arguments { command, threads, seed }: Arguments, console: &Console) -> Result<()> {
    // Moses' own `-threads` among the flags of `decode` wins over lexfill's `--threads`.
    flags::start_threads(command.moses_threads().or(threads))?;
    // Mapping a model's file lets a command start at once. But a stream may run for days, so it copies its
    // model into memory, where overwriting the file does no harm.
    if !matches!(command, Command::Augment { stream: true, .. }) {
        mapped_models::enable();
    }

    let result = command.run(seed, console);
    // If the model was overwritten meanwhile, that explains any other error, and a result cannot be trusted.
    lexfill::check_mapped_models().and(result)
}

//! Arguments, printing and exit codes. The work is the library's.

mod augment;
mod compare;
mod console;
mod decode;
mod evaluate;
mod export;
mod oov;
mod run;
mod train;
mod translate;

use std::io::{ErrorKind, Write};
use std::num::NonZeroU16;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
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

#[derive(Subcommand)]
enum Command {
    Train(Box<train::Train>),
    Oov(oov::Oov),
    Translate(translate::Translate),
    Evaluate(evaluate::Evaluate),
    Augment(augment::Augment),
    Decode(decode::Decode),
    Compare(compare::Compare),
    Run(run::Run),
    Export(export::Export),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  lexfill completions bash > ~/.local/share/bash-completion/completions/lexfill"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let console = Console::default();
    let result = run(&arguments, &console);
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

fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    let threads = if let Command::Decode(decode) = &arguments.command { decode.threads() } else { None };
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.or(arguments.threads).map_or(0, |threads| threads.get().into()));
    let pool = pool.use_current_thread().build_global();
    pool.map_err(|error| {
        Error::job(format!("threads could not be started: {error}"), "ask for fewer with --threads")
    })?;
    match &arguments.command {
        Command::Train(command) => command.run(arguments.seed, console),
        Command::Oov(command) => command.run(arguments.seed, console),
        Command::Translate(command) => command.run(console),
        Command::Evaluate(command) => command.run(console),
        Command::Augment(command) => command.run(arguments.seed, console),
        Command::Decode(command) => command.run(console),
        Command::Compare(command) => command.run(arguments.seed, console),
        Command::Run(command) => command.run(arguments.seed, console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "lexfill", &mut script);
            console.print(|out| out.write_all(&script))
        }
        Command::Export(command) => command.run(console),
    }
}

//! Refits the weights that turn candidates into the decoder's scores, and prints the new
//! `src/scoring/weights.tsv`.
//!
//! ```text
//! cargo run --release --example fit_weights -- ROUNDS INI MODEL DEV_SOURCE DEV_REFERENCE [INI MODEL ...]
//! ```
//!
//! Give four files for each system. `benches/fit-weights.sh` does so for the six systems of the research data.

use std::path::PathBuf;
use std::process::ExitCode;

use lexfill::{DevSystem, Progress, fit_weights};

const USAGE: &str = "usage: fit_weights ROUNDS INI MODEL DEV_SOURCE DEV_REFERENCE [INI MODEL ...]";

/// Prints each round's scores.
struct Rounds;

impl Progress for Rounds {
    fn note(&self, text: &str) {
        eprintln!("{text}");
    }
}

fn main() -> ExitCode {
    let mut arguments = std::env::args_os().skip(1);
    let rounds = arguments.next().and_then(|rounds| rounds.to_str()?.parse().ok());
    let paths: Vec<PathBuf> = arguments.map(PathBuf::from).collect();
    let (Some(rounds), (groups @ [_, ..], [])) = (rounds, paths.as_chunks()) else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };

    let system = |[ini, model, source, reference]: [PathBuf; 4]| DevSystem { ini, model, source, reference };
    let systems: Vec<DevSystem> = groups.iter().cloned().map(system).collect();
    match fit_weights(&systems, rounds, &Rounds) {
        Ok(weights) => {
            print!("{weights}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

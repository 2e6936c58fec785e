//! Refits the ranker of a domain's senses, and prints the new `src/propose/domain/ranker.json`.
//!
//! ```text
//! cargo run --release --example fit_senses -- INI MODEL SOURCE_TEXT TARGET_TEXT DEV_SOURCE DEV_REFERENCE [INI ...]
//! ```
//!
//! Give six files for each domain. `benches/fit-senses.sh` does so for the research data.

use std::path::PathBuf;
use std::process::ExitCode;

use lexfill::{Adapting, DevFiles, DomainTexts, Progress, SystemFiles, Training, fit_sense_ranker};

const USAGE: &str = "usage: fit_senses INI MODEL SOURCE_TEXT TARGET_TEXT DEV_SOURCE DEV_REFERENCE [INI ...]";

/// Prints each pass's loss.
struct Passes;

impl Progress for Passes {
    fn note(&self, text: &str) {
        eprintln!("{text}");
    }
}

fn job([ini, model, source, target, dev_source, dev_reference]: [PathBuf; 6]) -> Adapting {
    let training = Training {
        system: SystemFiles { ini: Some(ini), ..SystemFiles::default() },
        dev: DevFiles { dev_source: Some(dev_source), dev_reference: Some(dev_reference) },
        ..Training::default()
    };
    let texts = DomainTexts { source_text: vec![source], target_text: vec![target] };
    Adapting { texts, model: Some(model), training, ..Adapting::default() }
}

fn main() -> ExitCode {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let (groups @ [_, ..], []) = paths.as_chunks() else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };

    lexfill::map_models();
    let jobs: Vec<Adapting> = groups.iter().cloned().map(job).collect();
    match fit_sense_ranker(&jobs, &Passes) {
        Ok(ranker) => {
            println!("{ranker}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

use std::io::Write;
use std::path::{Path, PathBuf};

use lexfill::Result;
use lexfill::experiment::{self, Config};

use super::Console;

/// Run a whole experiment from one TOML file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexfill run configs/demo.toml")]
pub struct Run {
    config: PathBuf,
    /// The folder to write to [default: runs/NAME, after the file]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Run {
    pub fn run(&self, seed: u64, console: &Console) -> Result<()> {
        let folder = self
            .output
            .clone()
            .unwrap_or_else(|| Path::new("runs").join(self.config.file_stem().unwrap_or_default()));
        let results = experiment::run(&Config::read(&self.config, &folder)?, &folder, seed, console)?;
        for (name, report) in &results.models {
            console.say(&format!("{name}: {}", super::train::describe(report)));
        }
        for (name, summary, lexicon) in &results.systems {
            console.say(&format!("{name}: {}", super::augment::describe(summary)));
            console.print(|out| {
                lexicon
                    .entries
                    .iter()
                    .try_for_each(|(word, options)| writeln!(out, "{word:<18}{}", options[0].target))
            })?;
        }
        Ok(())
    }
}

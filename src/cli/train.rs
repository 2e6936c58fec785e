use std::path::PathBuf;

use lexfill::Result;
use lexfill::jobs::train::Training;

use super::Console;

/// Learn translations from word vectors and seed pairs, and write a model
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lexfill train --source-vectors de.vec --target-vectors en.vec --ini moses.ini -o de-en.model"
)]
pub struct Train {
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    #[command(flatten)]
    training: Training,
}

impl Train {
    pub fn run(&self, seed: u64, console: &Console) -> Result<()> {
        console.say(&self.training.run(&self.output, seed, console)?.to_string());
        console.say(&format!("wrote {}", self.output.display()));
        Ok(())
    }
}

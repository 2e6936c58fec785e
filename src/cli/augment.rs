use std::path::PathBuf;

use lexfill::Result;
use lexfill::jobs::augment::Augmenting;

use super::Console;

/// Write a copy of a system that has options for a text's unknown words
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lexfill augment --model de-en.model --ini moses.ini --input test.de -o augmented"
)]
pub struct Augment {
    /// Text as Moses gets it: tokenised, escaped and cased like the table; may be repeated
    #[arg(long, required_unless_present = "top_words", value_name = "TEXT")]
    input: Vec<PathBuf>,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    augmenting: Augmenting,
}

impl Augment {
    pub fn run(&self, seed: u64, console: &Console) -> Result<()> {
        let summary = self.augmenting.run(&self.input, &self.output, seed, console)?;
        console.say(&summary.to_string());
        summary.destination.files().for_each(|path| console.say(&format!("wrote {}", path.display())));
        Ok(())
    }
}

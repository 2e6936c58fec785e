use std::path::PathBuf;

use lexfill::Result;
use lexfill::formats::vectors::Format;
use lexfill::jobs::export::export;

use super::Console;

/// Write a model's bilingual vectors as two word2vec files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexfill export --model de-en.model -o vectors")]
pub struct Export {
    /// A model that `train` wrote
    #[arg(long)]
    model: PathBuf,
    /// Which of word2vec's formats
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl Export {
    pub fn run(&self, console: &Console) -> Result<()> {
        for path in export(&self.model, self.format, &self.output, console)? {
            console.say(&format!("wrote {}", path.display()));
        }
        Ok(())
    }
}

use std::io::{self, BufWriter, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use lexfill::Result;
use lexfill::jobs::model::Model;
use lexfill::jobs::translate::Translator;
use lexfill::support::progress::Progress;
use lexfill::support::text::counted;

use super::Console;

/// Translate a list of words into a lexicon: source, target, probability, inverse and signal
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lexfill oov --ini moses.ini --class content test.de | lexfill translate --model de-en.model -k 5"
)]
pub struct Translate {
    /// A model that `train` wrote
    #[arg(long)]
    model: PathBuf,
    /// The most translations a word gets, beside the copy
    #[arg(short, default_value = "10")]
    k: NonZeroUsize,
    /// Add a column with what each signal contributed to the score
    #[arg(long)]
    explain: bool,
    /// Use just the vectors' method, not what the model learned from a system's table
    #[arg(long)]
    raw: bool,
    /// A word in the first column of each line
    #[arg(default_value = "-")]
    words: PathBuf,
}

impl Translate {
    pub fn run(&self, console: &Console) -> Result<()> {
        let model = Model::open(&self.model)?;
        // A bar would tear results that go to the same screen.
        if io::stdout().is_terminal() {
            console.hide_bar();
        }
        let tally = Translator::new(&model, self.k.get(), self.raw, self.explain).stream(
            &self.words,
            &mut BufWriter::new(io::stdout()),
            console,
        )?;
        if tally.untranslated > 0 {
            console.note(&format!(
                "no translation for {} of {}",
                tally.untranslated,
                counted(tally.words, "word")
            ));
        }
        Ok(())
    }
}

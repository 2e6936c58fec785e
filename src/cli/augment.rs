use std::path::PathBuf;

use lexfill::Result;
use lexfill::pipeline::augment::{Augmenting, Summary};
use lexfill::pipeline::choose::Outcome;
use lexfill::unknowns::Class;

use super::Console;

/// Write a copy of a system that has options for a text's unknown words
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lexfill augment --model de-en.model --ini moses.ini --input test.de -o augmented"
)]
pub struct Augment {
    #[command(flatten)]
    augmenting: Augmenting,
    /// Text as Moses gets it: tokenised, escaped and cased like the table; may be repeated
    #[arg(long, required = true, value_name = "TEXT")]
    input: Vec<PathBuf>,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl Augment {
    pub fn run(&self, console: &Console) -> Result<()> {
        console.say(&describe(&self.augmenting.run(&self.input, &self.output, console)?));
        Ok(())
    }
}

pub fn describe(summary: &Summary) -> String {
    let mut lines =
        vec![super::oov::describe(summary.outcomes.values().sum(), summary.unknown_tokens, summary.tokens)];
    lines.extend(summary.outcomes.iter().map(|(&outcome, words)| format!("{words:>8} {}", reason(outcome))));
    lines.push(format!("new entries: {}", summary.entries));
    lines.extend(summary.destination.files().map(|path| format!("wrote {}", path.display())));
    lines.join("\n")
}

fn reason(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::FromLexicon => "given options from the lexicon",
        Outcome::FromModel => "given options from the model",
        Outcome::Kept => "left alone: on the list to keep",
        Outcome::Passed(Class::Name) => "left alone: names",
        Outcome::Passed(Class::Number) => "left alone: numbers",
        Outcome::Passed(Class::Function) => "left alone: function words",
        Outcome::Passed(_) => "left alone: symbols and addresses",
        Outcome::NoCandidate => "left alone: no translation found",
    }
}

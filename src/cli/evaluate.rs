use std::io::{self, Write};
use std::path::PathBuf;

use lexfill::Result;
use lexfill::dictionary::Dictionary;
use lexfill::induction::accuracy::{Accuracy, Evaluation, evaluate};
use lexfill::pipeline::model::Model;
use lexfill::progress::Progress;

use super::Console;

/// Measure a model's accuracy on a test dictionary
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexfill evaluate --model de-en.model de-en.test.tsv")]
pub struct Evaluate {
    /// A model that `train` wrote
    #[arg(long)]
    model: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// A dictionary whose words were not seeds
    test: PathBuf,
}

impl Evaluate {
    pub fn run(&self, console: &Console) -> Result<()> {
        let model = Model::open(&self.model)?;
        let test = Dictionary::read(&self.test, console)?;
        console.begin("translating the test words", 0);
        let evaluation = evaluate(&model.space, &test)?;
        if evaluation.seeds > 0 {
            console.note(&format!(
                "{} of the scored words were seeds too, which flatters the model",
                evaluation.seeds
            ));
        }
        console.print(|out| {
            if self.json {
                writeln!(out, "{:#}", serde_json::json!(evaluation))
            } else {
                write_table(out, &evaluation)
            }
        })
    }
}

fn write_table(out: &mut impl Write, evaluation: &Evaluation) -> io::Result<()> {
    writeln!(out, "{:<8}{:>7}{:>7}{:>7}{:>7}{:>7}", "", "words", "P@1", "P@5", "P@10", "MRR")?;
    for (name, words, accuracy) in
        [("scored", evaluation.scored, evaluation.of_scored), ("all", evaluation.words, evaluation.all)]
    {
        let Accuracy { p1, p5, p10, mrr } = accuracy;
        writeln!(out, "{name:<8}{words:>7}{p1:>7.1}{p5:>7.1}{p10:>7.1}{mrr:>7.1}")?;
    }
    writeln!(out, "coverage {:.1}%", evaluation.coverage)
}

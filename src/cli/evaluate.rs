use std::io::{self, Write};
use std::path::PathBuf;

use lexfill::Result;
use lexfill::induction::accuracy::{Accuracy, Evaluation, Group};
use lexfill::jobs::evaluate::Matching;
use lexfill::jobs::model::Model;
use lexfill::support::language::Languages;

use super::Console;

/// Measure a model's accuracy on a test dictionary
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexfill evaluate --model de-en.model de-en.test.tsv")]
pub struct Evaluate {
    /// A model that `train` wrote
    #[arg(long)]
    model: PathBuf,
    #[command(flatten)]
    matching: Matching,
    #[command(flatten)]
    languages: Languages,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// A dictionary whose words were not seeds
    test: PathBuf,
}

impl Evaluate {
    pub fn run(&self, console: &Console) -> Result<()> {
        let evaluation =
            self.matching.evaluate(&Model::open(&self.model)?, &self.test, &self.languages, console)?;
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
    let overall = [
        ("scored".to_owned(), evaluation.scored, evaluation.of_scored),
        ("all".to_owned(), evaluation.words, evaluation.all),
    ];
    let row = |label: &'static str| {
        move |group: &Group| (format!("{label} {}", group.name), group.words, group.accuracy)
    };
    let groups =
        evaluation.by_frequency.iter().map(row("rank")).chain(evaluation.by_signal.iter().map(row("from")));
    writeln!(out, "{:<20}{:>7}{:>7}{:>7}{:>7}{:>7}", "", "words", "P@1", "P@5", "P@10", "MRR")?;
    for (name, words, Accuracy { p1, p5, p10, mrr }) in overall.into_iter().chain(groups) {
        writeln!(out, "{name:<20}{words:>7}{p1:>7.1}{p5:>7.1}{p10:>7.1}{mrr:>7.1}")?;
    }
    writeln!(
        out,
        "coverage {:.1}%, calibration error {:.3}",
        evaluation.coverage, evaluation.calibration_error
    )
}

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lexfill::Result;
use lexfill::induction::accuracy::Accuracy;
use lexfill::jobs::compare::Comparison;
use lexfill::jobs::experiment::{Config, Experiment, Results, Titled};

use super::Console;

/// Up to this many unknown words are shown with what became of them.
const WORDS_SHOWN: usize = 60;

/// Train, augment, decode and compare, as one TOML file says; finished steps are reused
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lexfill run configs/demo.toml")]
pub struct Run {
    /// The experiment's file
    config: PathBuf,
    /// The folder to write to [default: runs/NAME, after the file]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Decode with this Moses program instead of the embedded decoder
    #[arg(long, value_name = "PATH")]
    moses: Option<PathBuf>,
    /// Do only this system or model, as one job of many; a later run compares
    #[arg(long, value_name = "NAME")]
    system: Option<String>,
    /// Print the names that --system takes, and stop
    #[arg(long)]
    list: bool,
}

impl Run {
    pub fn run(&self, seed: u64, console: &Console) -> Result<()> {
        let config = &Config::read(&self.config)?;
        if self.list {
            let mut names = config
                .models
                .iter()
                .map(|model| &model.name)
                .chain(config.systems.iter().map(|system| &system.name));
            return console.print(|out| names.try_for_each(|name| writeln!(out, "{name}")));
        }
        let folder = &self
            .output
            .clone()
            .unwrap_or_else(|| Path::new("runs").join(self.config.file_stem().unwrap_or_default()));
        let results = Experiment {
            config,
            folder,
            moses: self.moses.as_deref(),
            only: self.system.as_deref(),
            seed,
            progress: console,
        }
        .run()?;
        console.print(|out| write_results(out, &results))?;
        results.page.inspect(|page| console.say(&format!("wrote {}", page.display())));
        Ok(())
    }
}

fn write_results(out: &mut impl Write, results: &Results) -> io::Result<()> {
    let width = results.models.iter().map(|model| model.name.len()).fold("model".len(), usize::max);
    for (at, Titled { name, result }) in results.models.iter().enumerate() {
        if at == 0 {
            writeln!(out, "\n{:<width$}{:>7}{:>7}{:>7}{:>7}", "model", "words", "P@1", "P@5", "P@10")?;
        }
        let Accuracy { p1, p5, p10, .. } = result.evaluation.of_scored;
        writeln!(out, "{name:<width$}{:>7}{p1:>7.1}{p5:>7.1}{p10:>7.1}", result.evaluation.scored)?;
        for (seeds, accuracy) in &result.sweep {
            writeln!(out, "  with {seeds} seed words: {accuracy}")?;
        }
    }
    for Titled { name, result } in &results.comparisons {
        writeln!(out, "\n== {name} ==")?;
        write_choices(out, result)?;
        write!(out, "{result}")?;
    }
    Ok(())
}

/// For a set small enough to read: each unknown word, and what the last system made of it.
fn write_choices(out: &mut impl Write, comparison: &Comparison) -> io::Result<()> {
    let occurrences = comparison.systems.last().map_or(&[][..], |system| &system.occurrences);
    if occurrences.is_empty() || occurrences.len() > WORDS_SHOWN {
        return Ok(());
    }
    for pair in occurrences.chunks(2) {
        let shown = pair.iter().map(|word| {
            format!(
                "{:<44}",
                format!("{} → {}", word.word, word.chosen.map_or("?", |at| &word.options[at].0.target))
            )
        });
        writeln!(out, "{}", shown.collect::<String>().trim_end())?;
    }
    writeln!(out)
}

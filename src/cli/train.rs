use std::path::PathBuf;

use lexfill::Result;
use lexfill::induction::Report;
use lexfill::pipeline::train::Training;

use super::Console;

/// Learn translations from word vectors and seed pairs, and write a model
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lexfill train --source-vectors de.vec --target-vectors en.vec --ini moses.ini -o de-en.model"
)]
pub struct Train {
    #[command(flatten)]
    training: Training,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
}

impl Train {
    pub fn run(&self, seed: u64, console: &Console) -> Result<()> {
        let (model, report) = self.training.run(&self.output, seed, console)?;
        console.say(&describe(&report));
        let (sources, targets, rank) =
            (model.space.source.words.len(), model.space.target.words.len(), model.space.dimension());
        console.say(&format!(
            "wrote {}: {sources} source and {targets} target words, rank {rank}",
            self.output.display()
        ));
        Ok(())
    }
}

pub fn describe(report: &Report) -> String {
    let Report { seed_words, held_out_words, held_out_candidates, held_out, triple_loss } = report;
    let mut text = format!(
        "{seed_words} seed words; {held_out_words} held out, among {held_out_candidates} targets: P@1 {:.1}, P@5 {:.1}, P@10 {:.1}",
        held_out.p1, held_out.p5, held_out.p10
    );
    text.extend(
        triple_loss.map(|(before, after)| {
            format!("\nloss on held-out triples: {before:.3} before, {after:.3} after")
        }),
    );
    text
}

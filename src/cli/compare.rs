use std::io::Write;
use std::path::PathBuf;

use lexfill::experiment::report::write_page;
use lexfill::io::protect_inputs;
use lexfill::metrics::PerMetric;
use lexfill::pipeline::compare::{Entrant, Scoring};
use lexfill::progress::Progress;
use lexfill::{Error, Result};

use super::Console;

/// Score translations by BLEU, chrF, TER and METEOR, with intervals and significance
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lexfill compare --reference test.en before.out after.out --tokenize none \\\n    --source test.de --lexicon augmented/lexicon.tsv --html report.html"
)]
pub struct Compare {
    /// A reference translation; may be repeated
    #[arg(long, required = true, value_name = "REF")]
    reference: Vec<PathBuf>,
    /// The translations that the others are tested against
    baseline: PathBuf,
    /// Other systems' translations
    #[arg(value_name = "SYSTEM")]
    systems: Vec<PathBuf>,
    /// The text that was translated, for the report on unknown words and the page
    #[arg(long, value_name = "TEXT")]
    source: Option<PathBuf>,
    /// The lexicon.tsv that `augment` wrote: one for all systems, or one for each
    #[arg(long, value_name = "TSV", requires = "source")]
    lexicon: Vec<PathBuf>,
    #[command(flatten)]
    scoring: Scoring,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also write a self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Compare {
    pub fn run(&self, seed: u64, console: &Console) -> Result<()> {
        let entrants = self.entrants()?;
        let others =
            self.reference.iter().chain(&self.lexicon).chain(&self.source).chain(&self.scoring.synonyms);
        self.html.iter().try_for_each(|page| {
            protect_inputs(page, entrants.iter().map(|entrant| &entrant.translations).chain(others.clone()))
        })?;
        console.begin("scoring", 0);
        let comparison =
            self.scoring.compare(&entrants, &self.reference, self.source.as_deref(), seed, console)?;
        self.html.iter().try_for_each(|page| write_page(page, &[], &[("", &comparison)]))?;
        console.print(|out| {
            if self.json {
                return writeln!(out, "{:#}", serde_json::json!(comparison));
            }
            writeln!(out, "{comparison}")?;
            let mut signatures = PerMetric::<()>::NAMES.into_iter().zip(comparison.signatures.each());
            signatures.try_for_each(|(name, signature)| writeln!(out, "{name:<8}{signature}"))
        })
    }

    fn entrants(&self) -> Result<Vec<Entrant>> {
        if self.lexicon.len() > 1 && self.lexicon.len() != self.systems.len() {
            let problem =
                format!("there are {} lexicons for {} systems", self.lexicon.len(), self.systems.len());
            return Err(Error::call(
                problem,
                "give one lexicon for all systems, or one for each after the baseline",
            ));
        }
        let entrant = |path: &PathBuf, lexicon: Option<&PathBuf>| Entrant {
            name: path.display().to_string(),
            translations: path.clone(),
            lexicon: lexicon.cloned(),
        };
        let systems = self
            .systems
            .iter()
            .enumerate()
            .map(|(at, path)| entrant(path, self.lexicon.get(at).or(self.lexicon.first())));
        let baseline = entrant(&self.baseline, self.lexicon.first().filter(|_| self.systems.is_empty()));
        Ok([baseline].into_iter().chain(systems).collect())
    }
}

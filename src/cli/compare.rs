use std::io::Write;
use std::path::PathBuf;

use lexfill::jobs::compare::{Entrant, Scoring};
use lexfill::jobs::experiment::report;
use lexfill::metrics::PerMetric;
use lexfill::support::io::protect_inputs;
use lexfill::support::progress::Progress;
use lexfill::{Error, Result};

use super::Console;

/// Score translations by BLEU, chrF, TER and METEOR, with intervals and significance
#[derive(Clone, clap::Args)]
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
        self.with_all_references(console).score(seed, console)
    }

    /// In `--reference ref.0 ref.1 before after`, only their names tell where the references end.
    fn with_all_references(&self, console: &Console) -> Self {
        let is_reference =
            |path: &&PathBuf| self.reference.iter().any(|reference| are_numbered_alike(reference, path));
        let given: Vec<PathBuf> = [self.baseline.clone()].into_iter().chain(self.systems.clone()).collect();
        let (more, rest) = given.split_at(given.iter().take_while(is_reference).count());
        let Some((baseline, systems)) = rest.split_first().filter(|_| !more.is_empty()) else {
            if self.baseline.file_name().is_some_and(|name| name.to_string_lossy().contains("ref"))
                && !self.systems.is_empty()
            {
                console.note(&format!(
                    "{} is the baseline; a reference needs a --reference of its own",
                    self.baseline.display()
                ));
            }
            return self.clone();
        };
        console.note(&format!(
            "by its name, {} is one more reference, and {} the baseline",
            more[0].display(),
            baseline.display()
        ));
        Self {
            reference: [&self.reference, more].concat(),
            baseline: baseline.clone(),
            systems: systems.to_vec(),
            ..self.clone()
        }
    }

    fn score(&self, seed: u64, console: &Console) -> Result<()> {
        let entrants = self.entrants()?;
        let others =
            self.reference.iter().chain(&self.lexicon).chain(&self.source).chain(&self.scoring.synonyms);
        self.html.iter().try_for_each(|page| {
            protect_inputs(page, entrants.iter().map(|entrant| &entrant.translations).chain(others.clone()))
        })?;
        console.begin("scoring", 0);
        let comparison =
            self.scoring.compare(&entrants, &self.reference, self.source.as_deref(), seed, console)?;
        self.html.iter().try_for_each(|page| report::page(page, &[], &[("", &comparison)])?.commit())?;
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

/// Whether two names differ, but only in a number or, where they say "ref", in one letter.
fn are_numbered_alike(one: &std::path::Path, other: &std::path::Path) -> bool {
    let [one, other] = [one, other].map(|path| path.to_string_lossy());
    let [bare, other_bare] = [&one, &other]
        .map(|name| name.replace(char::is_numeric, "").trim_end_matches(['.', '-', '_']).to_owned());
    let differing = one.chars().zip(other.chars()).filter(|(a, b)| a != b).count();
    one != other
        && (bare == other_bare || (one.contains("ref") && one.len() == other.len() && differing == 1))
}

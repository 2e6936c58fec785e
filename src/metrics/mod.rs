//! Scoring translations. Each metric gives a few counts for a sentence and a score for any sum
//! of them, so resampling needs no second look at the text.

mod bleu;
mod bootstrap;
mod chrf;
mod meteor;
mod ngrams;
mod ter;
mod tokenize;
pub mod unknown_words;

pub use bootstrap::{Estimate, RESAMPLES};
pub use meteor::Meteor;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
pub use tokenize::Tokenizer;

use crate::support::error::{Error, Result};

/// One value for each metric.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PerMetric<T> {
    /// BLEU (Papineni et al. 2002).
    pub bleu: T,
    /// chrF (Popović 2015).
    pub chrf: T,
    /// TER (Snover et al. 2006); lower is better.
    pub ter: T,
    /// METEOR (Lavie and Agarwal 2007), as NLTK has it.
    pub meteor: T,
}

impl<T> PerMetric<T> {
    pub(crate) const NAMES: [&'static str; 4] = ["BLEU", "chrF", "TER", "METEOR"];

    pub(crate) fn each(&self) -> [&T; 4] {
        [&self.bleu, &self.chrf, &self.ter, &self.meteor]
    }

    fn from_fn(make: impl FnMut(usize) -> T) -> Self {
        let [bleu, chrf, ter, meteor] = std::array::from_fn(make);
        Self { bleu, chrf, ter, meteor }
    }
}

/// What the metrics need to know of one sentence, or of many.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Counts {
    bleu: bleu::Counts,
    chrf: chrf::Counts,
    ter: ter::Counts,
    meteor: meteor::Counts,
}

impl Counts {
    pub fn sum<'a>(sentences: impl IntoIterator<Item = &'a Self>) -> Self {
        type Flat = [f64; size_of::<Counts>() / size_of::<f64>()];
        let mut total = Flat::default();
        for counts in sentences {
            total
                .iter_mut()
                .zip(bytemuck::cast_ref::<_, Flat>(counts))
                .for_each(|(total, count)| *total += count);
        }
        bytemuck::cast(total)
    }

    /// From 0 to 100; TER can be higher.
    pub fn scores(&self) -> PerMetric<f64> {
        PerMetric {
            bleu: self.bleu.score(),
            chrf: self.chrf.score(),
            ter: self.ter.score(),
            meteor: self.meteor.score(),
        }
    }
}

/// A file's lines, with the name to show for it.
#[derive(Clone)]
pub struct Text {
    pub name: String,
    pub lines: Vec<String>,
}

impl Text {
    pub fn read(path: &std::path::Path) -> Result<Self> {
        Ok(Self { name: path.display().to_string(), lines: crate::support::io::read_lines(path)? })
    }

    pub fn check_length(&self, reference: &Self) -> Result<()> {
        if self.lines.len() == reference.lines.len() {
            return Ok(());
        }
        let problem = format!(
            "{} has {} lines, but {} has {}",
            self.name,
            self.lines.len(),
            reference.name,
            reference.lines.len()
        );
        let help = "each file needs one line for each sentence, empty ones included, and each reference a file of its own";
        Err(Error::job(problem, help))
    }
}

pub struct Scorer {
    pub tokenizer: Tokenizer,
    pub meteor: Meteor,
}

impl Scorer {
    /// For each system, each sentence's counts.
    pub fn count(&self, systems: &[Text], references: &[Text]) -> Result<Vec<Vec<Counts>>> {
        let first = references.first().filter(|first| !first.lines.is_empty());
        let first = first.ok_or_else(|| {
            Error::job("there is no reference sentence", "give a reference with at least one line")
        })?;
        systems.iter().chain(references).try_for_each(|text| text.check_length(first))?;
        let of_line = |line: usize| {
            let references: Vec<Sentence> =
                references.iter().map(|text| self.prepare(&text.lines[line])).collect();
            let mut counts: Vec<Counts> = Vec::with_capacity(systems.len());
            for text in systems {
                // Systems that differ only in unknown words share many sentences.
                let is_repeat = !counts.is_empty() && text.lines[line] == systems[0].lines[line];
                counts.push(if is_repeat {
                    counts[0]
                } else {
                    self.count_sentence(&self.prepare(&text.lines[line]), &references)
                });
            }
            counts
        };
        let by_line: Vec<Vec<Counts>> = (0..first.lines.len()).into_par_iter().map(of_line).collect();
        Ok((0..systems.len()).map(|system| by_line.iter().map(|counts| counts[system]).collect()).collect())
    }

    /// Each system's scores with 95% intervals, and the significance of its difference from the first.
    pub fn estimate(&self, counts: &[Vec<Counts>], seed: u64) -> Vec<PerMetric<Estimate>> {
        bootstrap::estimate(counts, seed)
    }

    /// All that a score depends on, in sacreBLEU's notation.
    pub fn signatures(&self, references: usize, seed: u64) -> PerMetric<String> {
        let tokenizer = self.tokenizer.name();
        let details = [
            format!("case:mixed|eff:no|tok:{tokenizer}|smooth:exp"),
            "case:mixed|eff:yes|nc:6|nw:0|space:no".to_owned(),
            "case:lc|tok:tercom|norm:no|punct:yes|asian:no".to_owned(),
            format!("case:lc|tok:{tokenizer}|{}", self.meteor.signature()),
        ];
        PerMetric::from_fn(|at| {
            format!(
                "nrefs:{references}|bs:{RESAMPLES}|seed:{seed}|{}|lexfill:{}",
                details[at],
                env!("CARGO_PKG_VERSION")
            )
        })
    }

    fn prepare(&self, line: &str) -> Sentence {
        let tokenized = self.tokenizer.apply(line);
        Sentence {
            characters: chrf::ngrams(line),
            lower_case: line.to_lowercase(),
            meteor: self.meteor.words(&tokenized),
            tokenized,
        }
    }

    fn count_sentence(&self, hypothesis: &Sentence, references: &[Sentence]) -> Counts {
        Counts {
            bleu: bleu::Counts::of(
                &hypothesis.tokenized,
                references.iter().map(|reference| reference.tokenized.as_str()),
            ),
            chrf: chrf::Counts::of(
                &hypothesis.characters,
                references.iter().map(|reference| &reference.characters),
            ),
            ter: ter::Counts::of(
                &hypothesis.lower_case,
                references.iter().map(|reference| reference.lower_case.as_str()),
            ),
            meteor: self
                .meteor
                .count(&hypothesis.meteor, references.iter().map(|reference| &reference.meteor[..])),
        }
    }
}

/// A line in the form that each metric reads.
struct Sentence {
    tokenized: String,
    characters: ngrams::Ngrams,
    lower_case: String,
    meteor: Vec<meteor::Word>,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::language::Language;

    #[test]
    fn unequal_line_counts_are_an_error_in_the_library_too() {
        let text = |name: &str, lines| Text { name: name.into(), lines: vec![String::new(); lines] };
        let scorer =
            Scorer { tokenizer: Tokenizer::default(), meteor: Meteor::new(Language::english(), &[]) };
        let counts = scorer.count(&[text("out", 2)], &[text("reference", 3)]);
        crate::support::testing::assert_fails(counts, "out has 2 lines, but reference has 3");
    }
}

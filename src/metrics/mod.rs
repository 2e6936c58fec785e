//! Scoring translations. Each metric gives a few counts for a sentence and a score for any sum
//! of them, so resampling needs no second look at the text.

mod bleu;
mod chrf;
mod meteor;
mod ngrams;
pub mod resample;
mod ter;
mod tercom;
mod text;
mod tokenize;
pub mod unknown_words;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::bleu::{Bleu, Smoothing};
pub use self::chrf::Chrf;
pub use self::meteor::Meteor;
pub use self::resample::Estimate;
pub use self::tercom::Ter;
pub use self::text::Text;
pub use self::tokenize::{Tokenizer, is_blank};
use crate::error::{Error, Result};

/// A part of a signature in sacreBLEU's notation: its name, its short name and its value.
pub type Setting = (&'static str, &'static str, String);

pub trait Metric: Sync {
    /// As sacreBLEU prints it.
    fn name(&self) -> String;

    /// All that a score depends on.
    fn settings(&self) -> Vec<Setting>;

    /// How many counts a sentence has.
    fn width(&self) -> usize;

    fn count(&self, hypothesis: &str, references: &[&str], counts: &mut [f64]);

    /// From 0 to 100; TER can be higher.
    fn score(&self, counts: &[f64]) -> f64;

    /// What sacreBLEU prints after the score.
    fn details(&self, _counts: &[f64]) -> Option<String> {
        None
    }
}

/// One system's counts under one metric, a sentence after another.
#[derive(Clone)]
pub struct Counts {
    width: usize,
    values: Vec<f64>,
}

impl Counts {
    /// For each system.
    pub fn of(metric: &dyn Metric, systems: &[Text], references: &[Text]) -> Result<Vec<Self>> {
        let first = references.first().filter(|first| !first.lines.is_empty());
        let first = first.ok_or_else(|| {
            Error::job("there is no reference sentence", "give a reference with at least one line")
        })?;
        systems.iter().chain(references).try_for_each(|text| text.check_length(first))?;
        let (width, mut all) = (metric.width(), Vec::<Self>::new());
        for text in systems {
            let mut values = vec![0.0; width * text.lines.len()];
            values.par_chunks_mut(width).enumerate().for_each_init(Vec::new, |wanted, (line, counts)| {
                // Systems that differ only in unknown words share many sentences.
                if let Some(baseline) = all.first().filter(|_| text.lines[line] == systems[0].lines[line]) {
                    return counts.copy_from_slice(baseline.sentence(line));
                }
                wanted.clear();
                wanted.extend(references.iter().map(|reference| reference.lines[line].as_str()));
                metric.count(&text.lines[line], wanted, counts);
            });
            all.push(Self { width, values });
        }
        Ok(all)
    }

    pub fn sentence(&self, line: usize) -> &[f64] {
        &self.values[line * self.width..][..self.width]
    }

    pub fn sentences(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn sum(&self, lines: impl IntoIterator<Item = usize>) -> Vec<f64> {
        let mut total = vec![0.0; self.width];
        for line in lines {
            total.iter_mut().zip(self.sentence(line)).for_each(|(total, count)| *total += count);
        }
        total
    }

    pub fn total(&self) -> Vec<f64> {
        self.sum(0..self.sentences())
    }
}

fn yes_or_no(is_so: bool) -> String {
    if is_so { "yes" } else { "no" }.into()
}

fn case_setting(is_lower_case: bool) -> Setting {
    ("case", "c", if is_lower_case { "lc" } else { "mixed" }.into())
}

/// `nrefs:1|case:mixed|...`
pub fn signature(settings: &[Setting], is_short: bool) -> String {
    settings
        .iter()
        .map(|(long, short, value)| format!("{}:{value}", if is_short { short } else { long }))
        .collect::<Vec<_>>()
        .join("|")
}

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

    pub(crate) fn from_fn(make: impl FnMut(usize) -> T) -> Self {
        let [bleu, chrf, ter, meteor] = std::array::from_fn(make);
        Self { bleu, chrf, ter, meteor }
    }
}

#[cfg(test)]
fn score_of(metric: &dyn Metric, hypothesis: &str, references: &[&str]) -> f64 {
    let mut counts = vec![0.0; metric.width()];
    metric.count(hypothesis, references, &mut counts);
    metric.score(&counts)
}

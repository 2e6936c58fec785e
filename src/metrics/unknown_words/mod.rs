//! Measures what became of the unknown words themselves, which BLEU hides among all the other words.
//!
//! The [`Judge`] takes a source text, its references, a lexicon and a system's translation. For each
//! occurrence of an unknown word that the lexicon has options for, it finds the option that the translation
//! used, and the options that are right. An option counts as right if one reference of that sentence has all
//! its content words, or all its words if it has only function words. [`WordScores`] sums the results up for
//! the report of `compare`.

mod judge;

use serde::Serialize;

pub use self::judge::Judge;
use super::bleu::Bleu;
use super::counts::Counts;
use super::metric::Metric;
use crate::lexicon::TableOption;
use crate::text::percent;

/// One occurrence of an unknown word in the source text, with what became of it.
pub struct JudgedOccurrence {
    /// The sentence's line, counted from 0.
    pub line: usize,
    pub word: String,
    /// The word's options that are not withheld, including its copy, each with whether it is right.
    pub options: Vec<(TableOption, bool)>,
    /// The index of the option whose target the translation contains; of several, the judge guesses one. It
    /// is `None` if the translation contains none, as when a longer phrase covered the word. An occurrence of
    /// a target is credited only once, so one that an earlier unknown word got does not count.
    pub chosen: Option<usize>,
    /// Whether a reference has the word itself, as it often does for a name.
    pub is_copy_right: bool,
}

impl JudgedOccurrence {
    /// Whether the chosen option is right.
    pub fn is_right(&self) -> bool {
        self.chosen.is_some_and(|chosen| self.options[chosen].1)
    }

    /// Whether copying the word would have been right, but a wrong option was chosen.
    pub fn is_broken(&self) -> bool {
        self.is_copy_right && self.chosen.is_some() && !self.is_right()
    }

    /// Whether copying the word would have been wrong, and a right option was chosen.
    fn is_fixed(&self) -> bool {
        !self.is_copy_right && self.is_right()
    }

    fn has_right_option(&self) -> bool {
        self.options.iter().any(|&(_, is_right)| is_right)
    }
}

/// One system's results over all occurrences of the unknown words that its lexicon lists.
#[derive(Debug, PartialEq, Serialize)]
pub struct WordScores {
    /// The number of occurrences.
    pub tokens: usize,
    /// The percentage of occurrences that have a right option, which may be the copy, whether or not the
    /// decoder chose it.
    pub reachable: f64,
    /// The percentage of occurrences for which the decoder chose a right option.
    pub right: f64,
    /// The number of occurrences where a wrong option replaced a right copy.
    pub copies_broken: usize,
    /// The number of occurrences where a right option replaced a wrong copy.
    pub copies_fixed: usize,
    /// The number of sentences that have such an occurrence.
    pub sentences: usize,
    /// The BLEU, on just those sentences, of the baseline: the system that this one is compared with.
    pub baseline_bleu: f64,
    /// This system's BLEU on just those sentences.
    pub bleu: f64,
}

impl WordScores {
    /// Sums up the `occurrences`, which must be in the order of their lines. `baseline` and `system` are the
    /// two translations' BLEU statistics for each sentence.
    pub fn of(occurrences: &[JudgedOccurrence], baseline: &Counts, system: &Counts) -> Self {
        let count_where = |test: fn(&JudgedOccurrence) -> bool| {
            occurrences.iter().filter(|occurrence| test(occurrence)).count()
        };
        let mut lines: Vec<usize> = occurrences.iter().map(|occurrence| occurrence.line).collect();
        lines.dedup();
        let bleu_on_lines = |counts: &Counts| Bleu::default().score(&counts.sum(lines.iter().copied()));

        Self {
            tokens: occurrences.len(),
            reachable: percent(count_where(JudgedOccurrence::has_right_option), occurrences.len()),
            right: percent(count_where(JudgedOccurrence::is_right), occurrences.len()),
            copies_broken: count_where(JudgedOccurrence::is_broken),
            copies_fixed: count_where(JudgedOccurrence::is_fixed),
            sentences: lines.len(),
            baseline_bleu: bleu_on_lines(baseline),
            bleu: bleu_on_lines(system),
        }
    }
}

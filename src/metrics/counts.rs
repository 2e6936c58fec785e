//! Runs a metric over whole files of translations, and keeps its counts for each sentence.
//!
//! The counts are the metric's sufficient statistics: for BLEU, the numbers of n-grams and of their
//! matches, and the reference's length. Summing them over any set of sentences and passing the sums
//! to [`Metric::score`] gives the score of that set.

use super::metric::Metric;
use super::text::Text;
use crate::error::{Error, Result};
use crate::parallel;

/// The number of sentences that a thread counts in one go.
const SENTENCES_PER_TASK: usize = 32;

/// One system's counts under one metric: a matrix with a row for each sentence.
#[derive(Clone)]
pub struct Counts {
    /// The number of counts in a row.
    width: usize,
    /// The rows, one after another.
    values: Vec<f64>,
}

impl Counts {
    /// Computes the counts of each of the `systems`. It fails unless all texts have the same number
    /// of lines, and at least one.
    pub fn of(metric: &dyn Metric, systems: &[Text], references: &[Text]) -> Result<Vec<Self>> {
        let Some(first_reference) = references.first().filter(|text| !text.lines.is_empty()) else {
            return Err(Error::job(
                "there is no reference sentence",
                "give a reference with at least one line",
            ));
        };
        for text in systems.iter().chain(references) {
            text.check_length(first_reference)?;
        }

        let mut by_system: Vec<Self> = Vec::new();
        for system in systems {
            let baseline = systems.first().zip(by_system.first());
            by_system.push(Self::of_system(metric, system, references, baseline));
        }
        Ok(by_system)
    }

    /// Computes one system's counts. Systems that differ only in unknown words share many sentences, so a
    /// line that is the same in the `baseline` (the first system's text and counts) gets a copy of the
    /// baseline's counts.
    fn of_system(
        metric: &dyn Metric,
        system: &Text,
        references: &[Text],
        baseline: Option<(&Text, &Self)>,
    ) -> Self {
        Self::from_fn(metric.width(), system.lines.len(), &|line, row| match baseline {
            Some((text, counts)) if text.lines[line] == system.lines[line] => {
                row.copy_from_slice(counts.sentence(line));
            }
            _ => {
                let lines: Vec<&str> = references.iter().map(|text| text.lines[line].as_str()).collect();
                metric.count(&system.lines[line], &lines, row);
            }
        })
    }

    /// Calls `count` on all threads, with each sentence's line and its row of zeros to fill in.
    pub fn from_fn(width: usize, sentences: usize, count: &(dyn Fn(usize, &mut [f64]) + Sync)) -> Self {
        let mut values = vec![0.0; width * sentences];
        let count_task = |(task, rows): (usize, &mut [f64])| {
            for (line, row) in (task * SENTENCES_PER_TASK..).zip(rows.chunks_mut(width)) {
                count(line, row);
            }
        };
        // Waking another thread would take longer than counting a few sentences.
        if sentences <= SENTENCES_PER_TASK {
            count_task((0, &mut values));
        } else {
            parallel::for_each(values.chunks_mut(width * SENTENCES_PER_TASK).enumerate(), count_task);
        }
        Self { width, values }
    }

    /// The counts of the sentence on this line, counted from 0.
    pub fn sentence(&self, line: usize) -> &[f64] {
        &self.values[line * self.width..][..self.width]
    }

    /// The number of sentences.
    pub fn sentences(&self) -> usize {
        self.values.len() / self.width
    }

    /// Sums the counts of the sentences on these lines. A line may be given several times.
    pub fn sum(&self, lines: impl IntoIterator<Item = usize>) -> Vec<f64> {
        let mut sums = vec![0.0; self.width];
        for line in lines {
            for (sum, count) in sums.iter_mut().zip(self.sentence(line)) {
                *sum += count;
            }
        }
        sums
    }

    /// Sums the counts of all sentences.
    pub fn total(&self) -> Vec<f64> {
        self.sum(0..self.sentences())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metrics::Ter;

    #[test]
    fn each_line_gets_its_own_counts_whether_or_not_the_baseline_shares_it() {
        let reference =
            Text { name: String::new(), lines: (0..100).map(|line| format!("a {line}")).collect() };
        let mut baseline = reference.clone();
        baseline.lines[40] = "b c".into();
        let mut system = baseline.clone();
        system.lines[99] = "a".into();

        // TER counts edits and reference words, of which there are 100 × 2. "b c" needs two edits in both
        // systems, and "a" needs one more in the second.
        let counts = Counts::of(&Ter::default(), &[baseline, system], &[reference]).unwrap();
        assert_eq!(counts[0].total(), [2.0, 200.0]);
        assert_eq!(counts[1].total(), [3.0, 200.0]);
        assert_eq!(counts[1].sentence(99), [1.0, 2.0]);
    }
}

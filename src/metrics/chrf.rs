//! chrF (Popović 2015): an F-score of character n-grams. chrF++ (2017) adds those of words.

use super::ngrams::{count_all, count_matches, symbol};
use super::tokenize::{is_blank, words};
use super::{Metric, Setting, case_setting, yes_or_no};

/// Stands for a share of nothing under `is_smoothed`.
const EPSILON: f64 = 1e-16;

/// Its counts are each order's matches, then the hypothesis' n-grams, then the reference's.
#[derive(Clone, Copy)]
pub struct Chrf {
    pub char_order: usize,
    pub word_order: usize,
    /// Recall counts so many times as much as precision.
    pub beta: u32,
    pub has_blanks: bool,
    pub is_lower_case: bool,
    /// The mean of every order's own score, as the first implementation has it.
    pub is_smoothed: bool,
}

impl Default for Chrf {
    fn default() -> Self {
        Self {
            char_order: 6,
            word_order: 0,
            beta: 2,
            has_blanks: false,
            is_lower_case: false,
            is_smoothed: false,
        }
    }
}

impl Chrf {
    fn orders(&self) -> usize {
        self.char_order + self.word_order
    }

    /// Of the characters, and of the words.
    fn symbols(&self, line: &str) -> [Vec<u64>; 2] {
        let lower_case = self.is_lower_case.then(|| line.to_lowercase());
        let line = lower_case.as_deref().unwrap_or(line);
        let characters = line.chars().filter(|&character| self.has_blanks || !is_blank(character));
        let parts = words(if self.word_order > 0 { line } else { "" })
            .flat_map(without_mark)
            .filter(|part| !part.is_empty());
        [characters.map(u64::from).collect(), parts.map(symbol).collect()]
    }
}

/// Only one mark is split off, the last if there is one.
fn without_mark(word: &str) -> [&str; 2] {
    let is_mark = |character: char| character.is_ascii_punctuation();
    word.split_at(if word.ends_with(is_mark) {
        word.len() - 1
    } else {
        usize::from(word.starts_with(is_mark))
    })
    .into()
}

impl Metric for Chrf {
    fn name(&self) -> String {
        format!("chrF{}{}", self.beta, "+".repeat(self.word_order))
    }

    fn settings(&self) -> Vec<Setting> {
        let orders = [("nc", "nc", self.char_order.to_string()), ("nw", "nw", self.word_order.to_string())];
        [[case_setting(self.is_lower_case), ("eff", "e", yes_or_no(!self.is_smoothed))], orders]
            .concat()
            .into_iter()
            .chain([("space", "s", yes_or_no(self.has_blanks))])
            .collect()
    }

    fn width(&self) -> usize {
        3 * self.orders()
    }

    /// Against the first of the best-fitting references.
    fn count(&self, hypothesis: &str, references: &[&str], best: &mut [f64]) {
        let (hypothesis, mut counts) = (self.symbols(hypothesis), vec![0.0; best.len()]);
        for (nth, reference) in references.iter().enumerate() {
            let (matches, totals) = counts.split_at_mut(self.orders());
            let (own, wanted) = totals.split_at_mut(self.orders());
            for ((hypothesis, reference), orders) in hypothesis
                .iter()
                .zip(self.symbols(reference))
                .zip([0..self.char_order, self.char_order..self.orders()])
            {
                count_matches(hypothesis, &[&reference], &mut matches[orders.clone()]);
                count_all(hypothesis.len(), &mut own[orders.clone()]);
                count_all(reference.len(), &mut wanted[orders]);
            }
            // sacreBLEU leaves out an order that the reference is too short for.
            own.iter_mut().zip(wanted).for_each(|(own, wanted)| *own *= f64::from(*wanted > 0.0));
            if nth == 0 || self.score(&counts) > self.score(best) {
                best.copy_from_slice(&counts);
            }
        }
    }

    fn score(&self, counts: &[f64]) -> f64 {
        let (orders, factor) = (self.orders(), f64::from(self.beta).powi(2));
        let shares = (0..orders).map(|n| {
            [orders, 2 * orders].map(|start| (counts[start + n] > 0.0).then(|| counts[n] / counts[start + n]))
        });
        let mean = |[precision, recall]: [f64; 2]| {
            (factor * precision + recall > 0.0)
                .then(|| (1.0 + factor) * precision * recall / (factor * precision + recall))
        };
        if self.is_smoothed {
            return 100.0
                * shares
                    .map(|shares| mean(shares.map(|share| share.unwrap_or(EPSILON))).unwrap_or(EPSILON))
                    .sum::<f64>()
                / orders as f64;
        }
        let present = shares.filter_map(|[precision, recall]| precision.zip(recall));
        let (count, sums) = present.fold((0.0_f64, [0.0; 2]), |(count, sums), (precision, recall)| {
            (count + 1.0, [sums[0] + precision, sums[1] + recall])
        });
        100.0 * mean(sums.map(|sum| sum / count.max(1.0))).unwrap_or(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn by_arithmetic() {
        // Precision is 1; recall is the mean of 2/3 and 1/2.
        let score = crate::metrics::score_of(&Chrf::default(), "a ü", &["xyz", "aüc"]);
        assert!((score - 100.0 * 5.0 * (7.0 / 12.0) / (4.0 + 7.0 / 12.0)).abs() < 1e-9);
    }
}

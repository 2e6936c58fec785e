//! Computes chrF (Popović 2015) and chrF++ (Popović 2017) as sacreBLEU does.
//!
//! chrF is an F-score of character n-grams, so it gives credit for a word that is nearly right. By default,
//! precision and recall are each averaged over those of the orders 1 to 6 that both texts are long enough
//! for, and then combined so that recall weighs more. chrF++ adds the unigrams and bigrams of words as two
//! more orders.
//!
//! Against "abc", the hypothesis "ab" has 2 of 3 unigrams and 1 of 2 bigrams, so its recall R is 7/12. Its
//! precision P is 1. With the weight of recall β = 2, the score (1 + β²)PR / (β²P + R) is 63.6 percent.

use super::metric::Metric;
use super::ngrams::{count_matches, count_ngrams, word_symbol};
use super::signature::{SignatureField, case_field, yes_or_no};
use super::tokenizer::{is_blank, split_at_blanks};

/// With epsilon smoothing, this value replaces a ratio whose denominator is zero.
const EPSILON: f64 = 1e-16;

/// The chrF metric, with its settings.
///
/// A sentence's counts are three lists: the matches, the hypothesis' n-grams and the reference's
/// n-grams. Each list has a number for every order of characters, and then for every order of words.
#[derive(Clone, Copy)]
pub struct Chrf {
    /// The length of the longest n-grams of characters.
    pub char_order: usize,
    /// The length of the longest n-grams of words: 0 for chrF, and 2 for chrF++.
    pub word_order: usize,
    /// Recall is β times as important as precision.
    pub beta: u32,
    /// Whether white space counts as characters. Otherwise it is removed.
    pub counts_whitespace: bool,
    /// Whether the texts are lower-cased first.
    pub is_lower_case: bool,
    /// Whether the score is the mean of each order's own F-score, as in Popović's chrF++.py.
    /// sacreBLEU calls this epsilon smoothing.
    pub uses_epsilon_smoothing: bool,
}

impl Default for Chrf {
    fn default() -> Self {
        Self {
            char_order: 6,
            word_order: 0,
            beta: 2,
            counts_whitespace: false,
            is_lower_case: false,
            uses_epsilon_smoothing: false,
        }
    }
}

/// A line as the two sequences whose n-grams are counted: the code points of its characters, and the hashes
/// of its words.
struct Symbols {
    characters: Vec<u64>,
    /// This is empty if no n-grams of words are wanted.
    words: Vec<u64>,
}

impl Chrf {
    /// The number of orders, of characters and words together.
    fn orders(&self) -> usize {
        self.char_order + self.word_order
    }

    fn symbols(&self, line: &str) -> Symbols {
        let line = if self.is_lower_case { &line.to_lowercase() } else { line };
        let characters = line.chars().filter(|&character| self.counts_whitespace || !is_blank(character));

        let mut words = Vec::new();
        if self.word_order > 0 {
            for part in split_at_blanks(line).flat_map(split_off_punctuation) {
                if !part.is_empty() {
                    words.push(word_symbol(part));
                }
            }
        }
        Symbols { characters: characters.map(u64::from).collect(), words }
    }

    /// Writes the counts of a hypothesis against a single reference.
    fn count_against(&self, hypothesis: &Symbols, reference: &Symbols, counts: &mut [f64]) {
        let (matches, rest) = counts.split_at_mut(self.orders());
        let (hypothesis_ngrams, reference_ngrams) = rest.split_at_mut(self.orders());
        for (hypothesis, reference, orders) in [
            (&hypothesis.characters, &reference.characters, 0..self.char_order),
            (&hypothesis.words, &reference.words, self.char_order..self.orders()),
        ] {
            count_matches(hypothesis, std::slice::from_ref(reference), &mut matches[orders.clone()]);
            count_ngrams(hypothesis.len(), &mut hypothesis_ngrams[orders.clone()]);
            count_ngrams(reference.len(), &mut reference_ngrams[orders]);
        }

        // If the reference is too short for an order, sacreBLEU does not count the hypothesis' n-grams of
        // that order either.
        for (in_hypothesis, in_reference) in hypothesis_ngrams.iter_mut().zip(reference_ngrams) {
            if *in_reference == 0.0 {
                *in_hypothesis = 0.0;
            }
        }
    }

    /// The precision of the order with this index, or `None` if the hypothesis has no such n-grams.
    fn precision(&self, counts: &[f64], index: usize) -> Option<f64> {
        ratio(counts[index], counts[self.orders() + index])
    }

    /// The recall of the order with this index, or `None` if the reference has no such n-grams.
    fn recall(&self, counts: &[f64], index: usize) -> Option<f64> {
        ratio(counts[index], counts[2 * self.orders() + index])
    }

    /// The weighted harmonic mean of precision and recall, or `None` if its denominator is zero.
    fn f_score(&self, precision: f64, recall: f64) -> Option<f64> {
        let beta_squared = f64::from(self.beta).powi(2);
        ratio((1.0 + beta_squared) * precision * recall, beta_squared * precision + recall)
    }

    /// The usual score: the F-score of the mean precision and the mean recall. The means leave out
    /// the orders for which either text has no n-grams.
    fn f_score_of_means(&self, counts: &[f64]) -> f64 {
        let mut precision_sum = 0.0;
        let mut recall_sum = 0.0;
        let mut used_orders = 0_u32;
        for index in 0..self.orders() {
            if let Some(precision) = self.precision(counts, index)
                && let Some(recall) = self.recall(counts, index)
            {
                precision_sum += precision;
                recall_sum += recall;
                used_orders += 1;
            }
        }
        let divisor = f64::from(used_orders.max(1));
        100.0 * self.f_score(precision_sum / divisor, recall_sum / divisor).unwrap_or(0.0)
    }

    /// The score with epsilon smoothing: the mean of all orders' F-scores.
    fn mean_of_f_scores(&self, counts: &[f64]) -> f64 {
        let mut sum = 0.0;
        for index in 0..self.orders() {
            let precision = self.precision(counts, index).unwrap_or(EPSILON);
            let recall = self.recall(counts, index).unwrap_or(EPSILON);
            sum += self.f_score(precision, recall).unwrap_or(EPSILON);
        }
        100.0 * sum / self.orders() as f64
    }
}

fn ratio(numerator: f64, denominator: f64) -> Option<f64> {
    (denominator > 0.0).then(|| numerator / denominator)
}

/// Splits one ASCII punctuation mark off a word's end or, failing that, off its start, as chrF++ does. So
/// "(yes)" gives "(yes" and ")". Either part may be empty.
fn split_off_punctuation(word: &str) -> [&str; 2] {
    let is_punctuation = |character: char| character.is_ascii_punctuation();
    let cut = if word.ends_with(is_punctuation) {
        word.len() - 1
    } else if word.starts_with(is_punctuation) {
        1
    } else {
        0
    };
    [&word[..cut], &word[cut..]]
}

impl Metric for Chrf {
    fn name(&self) -> String {
        format!("chrF{}{}", self.beta, "+".repeat(self.word_order))
    }

    /// The fields of the signature, each with sacreBLEU's long name, its short name and the value. "eff"
    /// (effective order) is "yes" for the usual score, which leaves out the orders without n-grams.
    fn settings(&self) -> Vec<SignatureField> {
        vec![
            case_field(self.is_lower_case),
            ("eff", "e", yes_or_no(!self.uses_epsilon_smoothing)),
            ("nc", "nc", self.char_order.to_string()),
            ("nw", "nw", self.word_order.to_string()),
            ("space", "s", yes_or_no(self.counts_whitespace)),
        ]
    }

    /// The number of a sentence's counts: three for each order.
    fn width(&self) -> usize {
        3 * self.orders()
    }

    /// Writes the counts against the reference that gives the best score; in a tie, the first one.
    fn count(&self, hypothesis: &str, references: &[&str], best_counts: &mut [f64]) {
        let hypothesis = self.symbols(hypothesis);
        let mut counts = vec![0.0; best_counts.len()];
        for (index, reference) in references.iter().enumerate() {
            self.count_against(&hypothesis, &self.symbols(reference), &mut counts);
            if index == 0 || self.score(&counts) > self.score(best_counts) {
                best_counts.copy_from_slice(&counts);
            }
        }
    }

    fn score(&self, counts: &[f64]) -> f64 {
        if self.uses_epsilon_smoothing {
            self.mean_of_f_scores(counts)
        } else {
            self.f_score_of_means(counts)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metrics::metric::score_of;

    #[test]
    fn the_score_is_the_f_score_against_the_best_reference() {
        // The space is removed, so "aü" is scored against "aüc". Precision is 1, and recall is 7/12, the mean
        // of 2/3 and 1/2.
        let score = score_of(&Chrf::default(), "a ü", &["xyz", "aüc"]);
        assert!((score - 100.0 * 5.0 * (7.0 / 12.0) / (4.0 + 7.0 / 12.0)).abs() < 1e-9);
    }

    #[test]
    fn epsilon_smoothing_counts_the_orders_that_a_sentence_is_too_short_for() {
        // Three of the six orders have the F-score 1. The other three have no n-grams, and score nearly 0.
        let smoothed = Chrf { uses_epsilon_smoothing: true, ..Chrf::default() };
        assert!((score_of(&smoothed, "abc", &["abc"]) - 50.0).abs() < 1e-9);
    }
}

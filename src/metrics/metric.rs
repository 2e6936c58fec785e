//! The interface that BLEU, chrF, TER and METEOR share.
//!
//! A metric works in two steps. It turns each sentence into a fixed number of counts, which the
//! literature calls sufficient statistics. It then computes a score from the sum of the counts over
//! any set of sentences. TER, for example, counts edits and reference words, and divides their sums.

use super::signature::SignatureField;

/// A way of scoring a system's translations (the hypotheses) against references.
pub trait Metric: Sync {
    /// The metric's name as sacreBLEU prints it, such as `chrF2`.
    fn name(&self) -> String;

    /// The settings that the score depends on, for its signature.
    fn settings(&self) -> Vec<SignatureField>;

    /// The number of counts for one sentence.
    fn width(&self) -> usize;

    /// Writes one sentence's counts into `counts`, which must hold [`Self::width`] zeros.
    fn count(&self, hypothesis: &str, references: &[&str], counts: &mut [f64]);

    /// Computes the score from one sentence's counts, or from their sums over several sentences.
    /// Scores run from 0 to 100, and higher is better. TER is an error rate, so lower is better, and it can
    /// exceed 100.
    fn score(&self, counts: &[f64]) -> f64;

    /// The text that sacreBLEU prints after the score, if there is any.
    fn details(&self, _counts: &[f64]) -> Option<String> {
        None
    }

    /// The values that sacreBLEU's result has beside the score, under the names of its attributes.
    fn parts(&self, _counts: &[f64]) -> Vec<(&'static str, Vec<f64>)> {
        Vec::new()
    }
}

/// Scores a single sentence.
#[cfg(test)]
pub fn score_of(metric: &dyn Metric, hypothesis: &str, references: &[&str]) -> f64 {
    let mut counts = vec![0.0; metric.width()];
    metric.count(hypothesis, references, &mut counts);
    metric.score(&counts)
}

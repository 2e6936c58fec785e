//! Scores sentences that are in memory, as sacreBLEU's functions `corpus_bleu` and the like do.

use super::settings::Measuring;
use crate::error::{Error, Result};
use crate::metrics::Counts;

/// A score, with the counts that it was computed from.
#[derive(Debug)]
pub struct Statistics {
    /// The metric's name in sacreBLEU's style, such as `BLEU`, `chrF2++` or `TER`.
    pub metric: String,
    /// The score, not rounded.
    pub score: f64,
    /// For BLEU, the n-gram precisions, the brevity penalty and the lengths, as sacreBLEU prints them.
    pub details: Option<String>,
    /// The values that the score is computed from, under the names of the attributes of sacreBLEU's results.
    pub parts: Vec<(&'static str, Vec<f64>)>,
}

/// Scores the `hypotheses` together, under the first of the job's metrics. Each item of `references` is one
/// reference translation of all the sentences, with `None` where it lacks one. The job's `sentence_level` only
/// turns on BLEU's effective order.
pub fn score_sentences(
    job: &Measuring,
    hypotheses: &[&str],
    references: &[Vec<Option<&str>>],
) -> Result<Statistics> {
    if let Some(reference) = references.iter().find(|reference| reference.len() != hypotheses.len()) {
        return Err(Error::call(
            format!(
                "there are {} hypotheses, but a reference has {} sentences",
                hypotheses.len(),
                reference.len()
            ),
            "give a list of references, each of which is a list with a sentence for every hypothesis",
        ));
    }
    let has_reference = |line: usize| references.iter().any(|reference| reference[line].is_some());
    if hypotheses.is_empty() || !(0..hypotheses.len()).all(has_reference) {
        return Err(Error::call("a hypothesis or its reference is missing", "give at least one of each"));
    }

    let metrics = job.metrics()?;
    let metric = &*metrics[0];
    let counts = Counts::from_fn(metric.width(), hypotheses.len(), &|line, counts| {
        let lines: Vec<&str> = references.iter().filter_map(|reference| reference[line]).collect();
        metric.count(hypotheses[line], &lines, counts);
    });
    let total = counts.total();
    Ok(Statistics {
        metric: metric.name(),
        score: metric.score(&total),
        details: metric.details(&total),
        parts: metric.parts(&total),
    })
}

//! The fitter's outer loop: decode all dev sets, improve the weights, and repeat.

use super::dev_run::{DevRun, DevSystem};
use super::{expected_bleu, logistic};
use crate::error::Result;
use crate::progress::Progress;
use crate::scoring::Weights;

/// Improves the present weights in so many `rounds`, and returns the new text of `weights.tsv`.
/// Each round's summary gives the BLEU that each system had at its start.
pub fn fit_weights(systems: &[DevSystem], rounds: usize, progress: &dyn Progress) -> Result<String> {
    let mut weights = Weights::fitted().clone();
    for round in 1..=rounds {
        let mut lists_by_system = Vec::new();
        let mut examples = Vec::new();
        for system in systems {
            let run = DevRun::of(system, &weights)?;
            lists_by_system.push(run.lists);
            examples.extend(run.composed_options);
        }
        let scores: Vec<String> = lists_by_system
            .iter()
            .map(|lists| format!("{:.2}", expected_bleu::bleu_of_best(lists)))
            .collect();
        progress.summary(&format!("round {round}: BLEU {}", scores.join(" ")));

        let changes = expected_bleu::best_changes(&lists_by_system);
        for (weight, change) in weights.of_score.iter_mut().zip(changes) {
            *weight += change;
        }
        // The scores do not depend on the confidences, so those are fitted only once.
        if round == rounds {
            weights.of_confidence = logistic::fit(&examples);
        }
    }
    Ok(weights.to_string())
}

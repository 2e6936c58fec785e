//! The fitter's outer loop: decode all dev sets, improve the weights, and repeat.

use super::dev_run::{DevRun, DevSystem};
use super::{expected_bleu, logistic};
use crate::error::Result;
use crate::progress::Progress;
use crate::scoring::Weights;

/// Starts from the weights of the `weights.tsv` that is compiled in, improves them in the given number of
/// `rounds`, and returns the new text of that file. Each round reports to `progress` the BLEU that each
/// system had at the round's start.
pub fn fit_weights(systems: &[DevSystem], rounds: usize, progress: &dyn Progress) -> Result<String> {
    let mut weights = Weights::fitted().clone();
    for round in 1..=rounds {
        let mut lists_by_system = Vec::new();
        let mut examples = Vec::new();
        for system in systems {
            // This augments the system with these weights, and decodes its dev set into n-best `lists`.
            let run = DevRun::of(system, &weights)?;
            lists_by_system.push(run.lists);
            examples.extend(run.composed_options);
        }
        let scores: Vec<String> = lists_by_system
            .iter()
            .map(|lists| format!("{:.2}", expected_bleu::bleu_of_best(lists)))
            .collect();
        progress.summary(&format!("round {round}: BLEU {}", scores.join(" ")));

        // The weights `of_score` give an option the score that the decoder gets. They are moved towards a
        // higher expected BLEU over the lists, averaged over the systems.
        let changes = expected_bleu::best_changes(&lists_by_system);
        for (weight, change) in weights.of_score.iter_mut().zip(changes) {
            *weight += change;
        }
        // The weights `of_confidence` give a frame or a composed phrase its confidence. No score is computed
        // from them, so they are fitted only in the last round. Each example is a frame or a composed phrase,
        // and says whether the reference has it.
        if round == rounds {
            weights.of_confidence = logistic::fit(&examples);
        }
    }
    Ok(weights.to_string())
}

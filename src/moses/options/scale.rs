//! From confidences to scores for a decoder.

use std::f32::consts::LN_10;

use crate::lexicon::{Candidate, Scores, TableOption};
use crate::moses::table_weights::{MAX_LANGUAGE_MODEL_RATIO, MIN_LANGUAGE_MODEL_RATIO};
use crate::ngrams::TargetWords;
use crate::text::{is_capitalised, tokens};

/// A tuned system's language model usually weighs about half as much as its table.
const USUAL_BALANCE: f32 = 0.5;
/// How many times more the ranker's opinion counts than the language model's.
const RANKER_SAY: f32 = 5.0;
/// A translation with under this share of the best option's probability is not worth an entry.
const LEAST_SHARE: f32 = 0.01;
const LEAST_SHARE_OF_COPY: f32 = 0.1;
/// A broken name costs a reader more than a word left untranslated.
const COPY_FAVOUR: f32 = 1.8;
const SMALLEST_SCORE: f32 = 1e-30;

/// Drops the improbable translations. `candidates` are best first. A word that is best copied
/// keeps only serious rivals, and what could be a name's usual form: "Estuardo" for "Stuart".
pub fn prune(candidates: &mut Vec<&Candidate>) {
    let Some((best, is_copied)) = candidates.first().map(|best| (best.confidence, best.is_copy())) else {
        return;
    };
    let mut usual_forms =
        candidates.iter().filter(|candidate| !candidate.is_copy() && is_capitalised(&candidate.target));
    let usual_form = usual_forms.next().map(|candidate| candidate.target.clone());
    candidates.retain(|candidate| {
        let least = if is_copied && usual_form.as_ref() != Some(&candidate.target) {
            LEAST_SHARE_OF_COPY
        } else {
            LEAST_SHARE
        };
        candidate.is_copy() || candidate.confidence >= least * best
    });
}

/// The ranker has weighed how common each target is, and the decoder's language model would do
/// so again, preferring "bacteria" to "gut bacteria". So the inverse score divides by the target's
/// own probability, as Bayes' rule has it, which leaves the language model to judge just the
/// fit to the sentence. `balance` is the language model's weight over the table's.
pub fn scale(candidates: &[&Candidate], balance: Option<f32>, targets: &TargetWords) -> Vec<TableOption> {
    let balance = balance.unwrap_or(USUAL_BALANCE).clamp(MIN_LANGUAGE_MODEL_RATIO, MAX_LANGUAGE_MODEL_RATIO);
    let weight =
        |candidate: &Candidate| candidate.confidence * if candidate.is_copy() { COPY_FAVOUR } else { 1.0 };
    let total: f32 = candidates.iter().map(|candidate| weight(candidate)).sum();
    let unseen = targets.unseen_score();
    let logarithms = |candidate: &&Candidate| {
        let direct = RANKER_SAY * balance * (weight(candidate) / total).ln();
        let prior =
            LN_10 * tokens(&candidate.target).map(|word| targets.score(word).unwrap_or(unseen)).sum::<f32>();
        // Half of the table's columns are inverse, so these carry twice the correction.
        (direct, direct - 2.0 * balance * prior)
    };
    let logarithms: Vec<(f32, f32)> = candidates.iter().map(logarithms).collect();
    let highest = logarithms.iter().map(|&(_, inverse)| inverse).fold(f32::MIN, f32::max);
    let option = |(candidate, (direct, inverse)): (&&Candidate, (f32, f32))| TableOption {
        scores: Scores {
            direct: direct.exp().max(SMALLEST_SCORE),
            inverse: (inverse - highest).exp().max(SMALLEST_SCORE),
        },
        ..candidate.unscaled()
    };
    candidates.iter().zip(logarithms).map(option).collect()
}

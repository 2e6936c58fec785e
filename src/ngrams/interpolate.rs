//! Mixes a domain's language model with a general one into a single back-off model.
//!
//! The mixture has the n-grams of both, each with the weighted mean of its two probabilities. Its back-off
//! weights are chosen so that the probabilities after each context sum to 1 again.

use std::path::Path;

use super::arpa;
use super::tree::{BackoffModel, NgramTree, UNKNOWN, Weights};
use crate::error::Result;

/// Marks an n-gram that a model lacks.
const ABSENT: Weights = Weights { probability: f32::NAN, backoff: 1.0 };
/// The probability that a context's n-grams leave to other words is taken to be at least this. It may come
/// out as zero or less in a file with rounded numbers.
const LEAST_LEFT_OVER: f64 = 1e-6;

/// Mixes the `domain`'s model, which gets this `share`, with the `general` ARPA file.
pub fn interpolate(domain: BackoffModel, share: f32, general: &Path) -> Result<BackoffModel> {
    let BackoffModel { mut tree, weights: mut of_domain } = domain;
    let mut of_general: Vec<Vec<Weights>> = Vec::new();
    arpa::read(general, usize::MAX, &mut |ngram| {
        let mut number = 0;
        for (level, word) in ngram.words.iter().enumerate() {
            let word = tree.add_word(word);
            number = tree.add(level, number, word);
        }
        let level = ngram.words.len() - 1;
        of_general.resize(of_general.len().max(level + 1), Vec::new());
        of_general[level].resize(tree.levels[level].len(), ABSENT);
        let [probability, backoff] =
            [ngram.log10_probability, ngram.log10_backoff].map(|log| 10_f32.powf(log));
        of_general[level][number as usize] = Weights { probability, backoff };
    })?;

    // A small text leaves much to `<unk>`, which would make an absent word likelier than most general ones.
    of_domain[0][UNKNOWN as usize].probability = 0.0;
    fill_by_backing_off(&tree, &mut of_domain);
    fill_by_backing_off(&tree, &mut of_general);
    let parts = [(of_domain, share), (of_general, 1.0 - share)];
    let weights = (0..tree.levels.len()).map(|level| mixed_level(&tree, level, &parts)).collect();
    Ok(BackoffModel { tree, weights })
}

/// Gives each of the tree's n-grams that a model lacks the probability that the model has for it by backing
/// off. A word that it lacks has none.
fn fill_by_backing_off(tree: &NgramTree, weights: &mut Vec<Vec<Weights>>) {
    weights.resize(tree.levels.len(), Vec::new());
    for (level, nodes) in tree.levels.iter().enumerate() {
        let (below, rest) = weights.split_at_mut(level);
        rest[0].resize(nodes.len(), ABSENT);
        for (node, own) in nodes.iter().zip(&mut rest[0]).filter(|(_, own)| own.probability.is_nan()) {
            own.probability = below.last().map_or(0.0, |lower| {
                lower[node.context as usize].backoff * lower[node.suffix as usize].probability
            });
        }
    }
}

/// Mixes the weights on one level. After a context, each model gives the words without an n-gram a certain
/// probability by the lower order. The mixture's back-off weight is the mean of the models', weighted by
/// that.
fn mixed_level(tree: &NgramTree, level: usize, parts: &[(Vec<Vec<Weights>>, f32); 2]) -> Vec<Weights> {
    let mut left_over = vec![[1.0_f64; 2]; tree.levels[level].len()];
    let mut is_context = vec![false; left_over.len()];
    for longer in tree.levels.get(level + 1).into_iter().flatten() {
        is_context[longer.context as usize] = true;
        for (left, (weights, _)) in left_over[longer.context as usize].iter_mut().zip(parts) {
            *left -= f64::from(weights[level][longer.suffix as usize].probability);
        }
    }

    let mixed = |number: usize| {
        let mut probability = 0.0;
        let mut backed_off = 0.0;
        let mut total_left = 0.0;
        for ((weights, share), left) in parts.iter().zip(left_over[number]) {
            let own = weights[level][number];
            let left = share * left.max(LEAST_LEFT_OVER) as f32;
            probability += share * own.probability;
            backed_off += own.backoff * left;
            total_left += left;
        }
        Weights { probability, backoff: if is_context[number] { backed_off / total_left } else { 1.0 } }
    };
    (0..left_over.len()).map(mixed).collect()
}

//! How often a model's best targets hold a test dictionary's translation.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::space::Space;
use crate::dictionary::Dictionary;
use crate::error::Result;
use crate::linalg::Hit;
use crate::text::{fold, percent};

/// A translation ranked lower than this adds nothing to the mean reciprocal rank.
const DEEPEST_RANK: usize = 100;

/// All in percent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Accuracy {
    pub p1: f64,
    pub p5: f64,
    pub p10: f64,
    pub mrr: f64,
}

impl Accuracy {
    /// `ranks` count from 1, and leave out the words whose translation was not found.
    pub fn of(ranks: &[usize], words: usize) -> Self {
        let within = |k: usize| percent(ranks.iter().filter(|&&rank| rank <= k).count(), words);
        let mrr = ranks.iter().fold(0.0, |sum, &rank| sum + percent(1, words) / rank as f64);
        Self { p1: within(1), p5: within(5), p10: within(10), mrr }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Evaluation {
    pub words: usize,
    /// The words that have a vector, as does one of their translations.
    pub scored: usize,
    pub coverage: f64,
    /// Scored words that were seeds too, and so flatter the model.
    pub seeds: usize,
    #[serde(flatten)]
    pub of_scored: Accuracy,
    pub all: Accuracy,
}

/// A test word stands for its most frequent spelling, and answers are compared in any case.
pub fn evaluate(space: &Space, test: &Dictionary) -> Result<Evaluation> {
    super::seeds::check_column_order(test, &space.source.words, &space.target.words)?;
    let mut gold = BTreeMap::<Cow<'_, str>, Vec<Cow<'_, str>>>::new();
    test.pairs.iter().for_each(|pair| gold.entry(fold(&pair.source)).or_default().push(fold(&pair.target)));
    let answerable = gold
        .iter()
        .filter(|(_, targets)| targets.iter().any(|target| space.target.words.commonest(target).is_some()));
    let scored: Vec<_> = answerable
        .filter_map(|(word, targets)| Some((space.source.words.commonest(word)?, targets)))
        .collect();

    let found = space.neighbours(&space.source.select(scored.iter().map(|&(row, _)| row))?, DEEPEST_RANK)?;
    let rank = |hits: &[Hit], targets: &[Cow<'_, str>]| {
        hits.iter().position(|hit| targets.contains(&fold(space.target.words.get(hit.row))))
    };
    let ranks: Vec<usize> =
        found.iter().zip(&scored).filter_map(|(hits, (_, targets))| Some(1 + rank(hits, targets)?)).collect();
    Ok(Evaluation {
        words: gold.len(),
        scored: scored.len(),
        coverage: percent(scored.len(), gold.len()),
        seeds: scored.iter().filter(|&&(row, _)| space.was_seed(row)).count(),
        of_scored: Accuracy::of(&ranks, scored.len()),
        all: Accuracy::of(&ranks, gold.len()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accuracy_by_arithmetic() {
        assert_eq!(Accuracy::of(&[1, 2, 10, 20], 5), Accuracy { p1: 20.0, p5: 40.0, p10: 60.0, mrr: 33.0 });
    }
}

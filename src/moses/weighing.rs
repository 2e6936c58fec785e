//! What a line of the main table weighs in the decoder's sum.

use super::shape::{Column, Shape};
use super::system::System;
use crate::lexicon::entries::RelativeWeights;
use crate::lexicon::{Scores, TableOption};

/// Without an ini, the weights are taken to be those that Moses' training writes.
const UNTUNED: RelativeWeights = RelativeWeights { language_model: 0.625, word: 1.25, phrase: 0.25 };
/// Outside these, tuning has gone astray, and the scores would follow it.
pub const BALANCES: (f32, f32) = (0.25, 1.0);

#[derive(Clone)]
pub struct Weighing {
    pub columns: Vec<(Column, f32)>,
    /// Of the positive weights of probabilities.
    total: f32,
}

impl Weighing {
    /// Without an ini, all columns weigh alike.
    pub fn of(system: &System, shape: &Shape) -> Self {
        let weight = |column: usize| {
            system
                .main_table()
                .weights
                .as_ref()
                .and_then(|weights| weights.get(column))
                .map_or(1.0, |&weight| weight)
        };
        let mut weighing = Self {
            columns: shape.columns.iter().enumerate().map(|(at, &column)| (column, weight(at))).collect(),
            total: 0.0,
        };
        weighing.total = weighing
            .columns
            .iter()
            .filter(|(column, _)| !matches!(column, Column::Constant(_)))
            .map(|(_, weight)| weight.max(0.0))
            .sum();
        weighing
    }

    /// Whether a higher score makes an option likelier at all.
    pub fn is_positive(&self) -> bool {
        self.total > 0.0
    }

    /// In the decoder's own units.
    pub fn sum(&self, scores: &[f32]) -> f32 {
        self.columns.iter().zip(scores).map(|((_, weight), score)| weight * score.ln().max(-100.0)).sum()
    }

    /// As a [`TableEntries`](crate::lexicon::entries::Held) option has it.
    pub fn score(&self, scores: &[f32]) -> f32 {
        let varying =
            self.columns.iter().zip(scores).filter(|((column, _), _)| !matches!(column, Column::Constant(_)));
        varying.map(|((_, weight), score)| weight * score.ln().clamp(-100.0, 100.0)).sum::<f32>() / self.total
    }

    /// An option's columns. One with a negative weight would favour the worst option, so there a
    /// word's options all get the `best` one's score, and those that compete with the table get 1.
    pub fn line(&self, option: &TableOption, best: &TableOption, boost: f32) -> Vec<f32> {
        let score = |&(column, weight): &(Column, f32)| {
            let (Scores { direct, inverse }, boost) = match weight {
                0.0.. => (option.scores, if weight > 0.0 { boost } else { 1.0 }),
                _ if option.competes() => (Scores::both(1.0), 1.0),
                _ => (best.scores, 1.0),
            };
            match column {
                Column::Inverse => boost * inverse,
                Column::Direct => boost * direct,
                Column::Constant(constant) => constant,
            }
        };
        self.columns.iter().map(score).collect()
    }

    pub fn balance(&self, system: &System) -> RelativeWeights {
        let Some(balance) = system.balance().filter(|_| system.ini.is_some()) else { return UNTUNED };
        let constant = |&(column, weight): &(Column, f32)| {
            if let Column::Constant(score) = column { weight * score.ln().max(-100.0) } else { 0.0 }
        };
        RelativeWeights {
            language_model: balance.clamp(BALANCES.0, BALANCES.1),
            word: -system.weight_of("WordPenalty") / self.total,
            phrase: (system.weight_of("PhrasePenalty") + self.columns.iter().map(constant).sum::<f32>())
                / self.total,
        }
    }
}

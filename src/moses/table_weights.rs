//! The main table's weights, and the arithmetic that depends on them.
//!
//! Moses scores an entry as the sum of weight × ln(score) over its columns. [`TableWeights`] computes that
//! sum for the table's entries, and spreads a new option's two probabilities over the table's columns.

use super::shape::{Column, TableShape};
use super::system::System;
use super::table::{LOG_FLOOR, log_score};
use crate::lexicon::entries::RelativeWeights;
use crate::lexicon::{Scores, TableOption};

/// Without an ini, the weights are taken to be those that Moses' training writes: 0.5 for the language model,
/// −1 for the word penalty and 0.2 for the phrase penalty. As in [`TableWeights::relative_weights`], the word
/// penalty's is negated, and each is divided by 0.8, the sum of the table's four weights of 0.2.
const UNTUNED: RelativeWeights = RelativeWeights { language_model: 0.625, word: 1.25, phrase: 0.25 };
/// A lower ratio of the language model's weight to the table's means that tuning has gone astray. It is
/// raised to this, so that it does not distort the options' scores.
pub const MIN_LANGUAGE_MODEL_RATIO: f32 = 0.25;
/// A higher ratio is lowered to this, for the same reason.
pub const MAX_LANGUAGE_MODEL_RATIO: f32 = 1.0;

/// The meaning and the weight of each column of the main table.
#[derive(Clone)]
pub struct TableWeights {
    columns: Vec<(Column, f32)>,
    /// The sum of the positive weights of the columns that are probabilities.
    total: f32,
}

impl TableWeights {
    /// Takes the weights from the system's ini. Without an ini, each is 1.
    pub fn of(system: &System, shape: &TableShape) -> Self {
        let weights = system.main_table().weights.as_deref().unwrap_or_default();
        let mut columns = Vec::new();
        for (index, &column) in shape.columns.iter().enumerate() {
            columns.push((column, weights.get(index).copied().unwrap_or(1.0)));
        }
        let probabilities = columns.iter().filter(|(column, _)| !matches!(column, Column::Constant(_)));
        let total = probabilities.map(|(_, weight)| weight.max(0.0)).sum();
        Self { columns, total }
    }

    /// Whether any probability has a positive weight, so that a higher score can favour an option.
    pub fn is_positive(&self) -> bool {
        self.total > 0.0
    }

    /// What an entry with these scores adds to the decoder's total. As in Moses, no logarithm is below −100.
    pub fn sum(&self, scores: &[f32]) -> f32 {
        self.columns.iter().zip(scores).map(|((_, weight), &score)| weight * log_score(score)).sum()
    }

    /// The weighted mean of the logarithms of an entry's probabilities, each kept within ±100. Unlike
    /// [`Self::sum`], it does not depend on the scale of the weights. Negative weights count in the sum but
    /// not in the divisor, so the result is finite only if [`Self::is_positive`].
    pub fn mean_log_score(&self, scores: &[f32]) -> f32 {
        let probabilities =
            self.columns.iter().zip(scores).filter(|((column, _), _)| !matches!(column, Column::Constant(_)));
        let weighted =
            probabilities.map(|((_, weight), score)| weight * score.ln().clamp(LOG_FLOOR, -LOG_FLOOR));
        weighted.sum::<f32>() / self.total
    }

    /// The scores for an option's line in the table. The probabilities with a positive weight are multiplied
    /// by `boost`. A constant column keeps its value.
    ///
    /// A column with a negative weight would favour the worst option. So in such a column an option gets the
    /// score of its word's `best` option. A competing option gets 1 there instead, whose logarithm adds
    /// nothing to its total.
    pub fn column_scores(&self, option: &TableOption, best: &TableOption, boost: f32) -> Vec<f32> {
        let score = |&(column, weight): &(Column, f32)| {
            let Scores { direct, inverse } = if weight >= 0.0 {
                option.scores
            } else if option.competes() {
                Scores::both(1.0)
            } else {
                best.scores
            };
            let boost = if weight > 0.0 { boost } else { 1.0 };
            match column {
                Column::Inverse => boost * inverse,
                Column::Direct => boost * direct,
                Column::Constant(constant) => constant,
            }
        };
        self.columns.iter().map(score).collect()
    }

    /// The weights of the language model and of the word and phrase penalties, on the scale of
    /// [`Self::mean_log_score`]: each is divided by the sum of the positive weights of the table's
    /// probabilities. The word penalty's is negated, since Moses counts −1 for each word. Constant columns
    /// count as a phrase penalty.
    ///
    /// For the language model the sum covers only the first four columns, which are Moses' standard scores,
    /// and the ratio is kept within its limits. Without an ini, or if none of those four weights is positive,
    /// the result is [`UNTUNED`].
    pub fn relative_weights(&self, system: &System) -> RelativeWeights {
        let Some(ratio) = system.language_model_ratio() else { return UNTUNED };
        let constant_part = |&(column, weight): &(Column, f32)| {
            if let Column::Constant(score) = column { weight * log_score(score) } else { 0.0 }
        };
        let constants: f32 = self.columns.iter().map(constant_part).sum();
        RelativeWeights {
            language_model: ratio.clamp(MIN_LANGUAGE_MODEL_RATIO, MAX_LANGUAGE_MODEL_RATIO),
            word: -system.weight_of("WordPenalty") / self.total,
            phrase: (system.weight_of("PhrasePenalty") + constants) / self.total,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn the_mean_leaves_out_constant_columns() {
        let columns = vec![(Column::Inverse, 0.1), (Column::Direct, 0.3), (Column::Constant(2.7), 0.5)];
        let table_weights = TableWeights { columns, total: 0.4 };
        // The sum is 0.1 · −4 + 0.3 · −2 + 0.5 · 1, and the mean is its first two terms divided by 0.4.
        let scores = [-4.0, -2.0, 1.0].map(f32::exp);
        assert_close(
            &[table_weights.sum(&scores), table_weights.mean_log_score(&scores)],
            &[-0.5, -2.5],
            1e-5,
        );
    }
}

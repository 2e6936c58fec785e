//! The fitted weights of the features, and their text form.
//!
//! `weights.tsv` is compiled into the program. After a header, it has one row for each [`Feature`], in their
//! order: the feature's name, its weight in a score, and its weight in a confidence.

use std::fmt;
use std::sync::LazyLock;

use strum::VariantArray;

use super::features::{FEATURE_COUNT, Feature, Features};
use crate::linalg::{dot, sigmoid};

const HEADER: &str = "feature\tscore\tconfidence";

/// One weight for each feature, in the order of [`Feature`].
pub type WeightVector = [f32; FEATURE_COUNT];

/// The weights of the two linear models over [`Features`].
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    /// The weights of a candidate's score.
    pub of_score: WeightVector,
    /// The weights of the log-odds that a frame or a composed phrase is right.
    pub of_confidence: WeightVector,
}

impl Weights {
    /// Returns the weights of `weights.tsv`.
    pub fn fitted() -> &'static Self {
        static FITTED: LazyLock<Weights> = LazyLock::new(|| Weights::parse(include_str!("weights.tsv")));
        &FITTED
    }

    /// Parses the text of a `weights.tsv`, and skips the rows that name no feature, such as the header. A
    /// feature without a row gets weights of zero, so a new feature changes nothing until it is fitted.
    fn parse(text: &str) -> Self {
        let mut weights = Self { of_score: [0.0; FEATURE_COUNT], of_confidence: [0.0; FEATURE_COUNT] };
        for row in text.lines() {
            if let [name, of_score, of_confidence] = row.split('\t').collect::<Vec<_>>()[..]
                && let Some(index) =
                    Feature::VARIANTS.iter().position(|feature| <&str>::from(feature) == name)
            {
                weights.of_score[index] = of_score.parse().expect("the fitter writes numbers");
                weights.of_confidence[index] = of_confidence.parse().expect("the fitter writes numbers");
            }
        }
        weights
    }

    /// Returns one feature's weight in a score.
    #[inline]
    pub fn of(&self, feature: Feature) -> f32 {
        self.of_score[feature as usize]
    }

    /// Returns the weighted sum of the features, plus their `fixed_score`: an amount that no feature
    /// explains, such as the score that a user gave to a part. The total is a natural logarithm, on the scale
    /// of the weighted mean of a table entry's log scores.
    pub fn score(&self, features: &Features) -> f32 {
        features.fixed_score + dot(&self.of_score, &features.values)
    }

    /// Returns the chance that a frame or a composed phrase is right, in the sense that a reference
    /// translation has its target word for word. The `fixed_score` has no part in it.
    pub fn confidence(&self, features: &Features) -> f32 {
        sigmoid(dot(&self.of_confidence, &features.values))
    }
}

impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}")?;
        for (index, feature) in Feature::VARIANTS.iter().enumerate() {
            let name: &str = feature.into();
            writeln!(f, "{name}\t{:.3}\t{:.3}", self.of_score[index], self.of_confidence[index])?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_has_exactly_one_row_for_each_feature() {
        assert_eq!(Weights::fitted().to_string(), include_str!("weights.tsv"));
    }

    #[test]
    fn a_score_is_a_weighted_sum_and_a_confidence_the_sigmoid_of_another() {
        let weights = Weights::parse("join_bias\t2\t1\njoin_words\t-0.5\t-0.5");
        let mut features =
            Features::of(&[(Feature::JoinBias, 1.0), (Feature::JoinWords, 2.0), (Feature::RareBias, 9.0)]);
        features.fixed_score = 0.25;
        // `RareBias` has no row, so it counts for nothing. The score is 0.25 + 2·1 − 0.5·2, and the
        // confidence is the sigmoid of 1·1 − 0.5·2 = 0.
        assert_eq!(weights.score(&features), 1.25);
        assert_eq!(weights.confidence(&features), 0.5);
    }
}

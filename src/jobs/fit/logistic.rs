//! Fits the confidence of frames and composed phrases, by logistic regression on whether the reference has
//! them.

use super::ascent::ascend;
use crate::linalg::{add_scaled, dot, sigmoid};
use crate::parallel;
use crate::scoring::{FEATURE_COUNT, WeightVector};

/// The number of steps of gradient ascent.
const STEPS: usize = 300;
/// The L2 penalty is this number times half the sum of the squared weights. It is subtracted from the summed
/// log-likelihood of all examples, and keeps the weight of a rare feature near zero.
const PENALTY: f32 = 10.0;
/// The examples are summed in parallel, in chunks of this size.
const EXAMPLES_PER_TASK: usize = 10_000;

/// One option of a frame or a span, at one place in a dev set.
pub struct Example {
    /// The option's value for each feature, in the same order as the weights.
    pub features: WeightVector,
    /// Whether the sentence's reference has the option's target, word for word.
    pub is_right: bool,
}

/// Returns the weights under which the examples are likeliest, allowing for the penalty. An option's
/// confidence is the sigmoid of the dot product of these weights and its features.
pub fn fit(examples: &[Example]) -> WeightVector {
    ascend(STEPS, &|weights| {
        let mut gradient = weights.map(|weight| -PENALTY * weight);
        for of_chunk in
            parallel::map(examples.chunks(EXAMPLES_PER_TASK), |chunk| likelihood_gradient(chunk, weights))
        {
            // gradient = 1 · gradient + 1 · of_chunk
            add_scaled(&mut gradient, 1.0, 1.0, &of_chunk);
        }
        gradient
    })
}

fn likelihood_gradient(examples: &[Example], weights: &WeightVector) -> WeightVector {
    let mut gradient = [0.0; FEATURE_COUNT];
    for example in examples {
        let error = f32::from(example.is_right) - sigmoid(dot(weights, &example.features));
        // gradient = 1 · gradient + error · features
        add_scaled(&mut gradient, 1.0, error, &example.features);
    }
    gradient
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scoring::{Feature, Features};

    #[test]
    fn a_lone_bias_becomes_the_log_odds_of_being_right() {
        let features = Features::of(&[(Feature::ComposedBias, 1.0)]).values;
        let examples: Vec<Example> =
            (0..5000).map(|number| Example { features, is_right: number % 5 == 0 }).collect();
        let confidence = sigmoid(fit(&examples)[Feature::ComposedBias as usize]);
        // One example in five is right.
        assert!((confidence - 0.2).abs() < 0.005, "{confidence}");
    }
}

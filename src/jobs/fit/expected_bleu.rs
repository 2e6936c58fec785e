//! Finds the change of the score weights that gives n-best lists the highest expected BLEU.
//!
//! A translation's total score is linear in the weights, through the features of the new options that it
//! uses. So the lists can be rescored without decoding again. Each translation is given a probability by a
//! softmax over its list, and the objective is the BLEU of the expected n-gram counts (Smith and Eisner
//! 2006), averaged over the systems.
//!
//! Some of what a change gains comes merely from making the output shorter or longer. That suits these dev
//! sets, but other texts need other lengths, so such a gain counts only in part.
//!
//! The lists show only translations near the present best ones. A penalty therefore keeps the change small.

use super::ascent::ascend;
use crate::linalg::{add_scaled, dot, softmax};
use crate::parallel;
use crate::scoring::{FEATURE_COUNT, WeightVector};

/// BLEU counts n-grams of up to this many words.
const ORDER: usize = 4;
/// Scores are multiplied by this before the softmax. A higher value is closer to the decoder's own choice,
/// and noisier.
const SHARPNESS: f32 = 5.0;
/// The penalty, in BLEU points, for a change of one weight that shifts the scores within a typical list by 1.
/// Each weight costs this times its feature's variance times the square of its change.
const PENALTY: f32 = 1.0;
/// This is added to each feature's variance, so that the weight of a feature that is seldom on stays in check
/// too.
const LEAST_VARIANCE: f32 = 0.02;
/// The share of a gain by length alone that is not counted. At 0 the fit favours short options, since the dev
/// sets' output is a little too long. At 1 nothing holds the length, and the output grows.
const LENGTH_DISCOUNT: f32 = 0.5;
/// The number of steps of gradient ascent.
const STEPS: usize = 60;

/// BLEU's counts for a sentence: the matches of each order, the translation's n-grams of each order, and the
/// reference's length.
pub type BleuCounts = [f32; 2 * ORDER + 1];

/// One translation of an n-best list.
pub struct Hypothesis {
    /// The decoder's total score, divided by the sum of the table's weights. That is the unit of an option's
    /// score.
    pub score: f32,
    /// The sum of the features of the new options that it uses, with one value for each weight.
    pub features: WeightVector,
    pub counts: BleuCounts,
}

/// The translations of one sentence, best first.
pub type NbestList = Vec<Hypothesis>;

/// Returns what to add to each score weight. Each item of `systems` holds one system's lists.
pub fn best_changes(systems: &[Vec<NbestList>]) -> WeightVector {
    let variances = variances_within_lists(systems);
    // The closure gives the gradient of the systems' mean expected BLEU less the penalty.
    // `add_scaled(x, a, b, y)` sets x to ax + by.
    ascend(STEPS, &|changes| {
        let mut gradient: WeightVector =
            std::array::from_fn(|index| -2.0 * PENALTY * variances[index] * changes[index]);
        for of_system in parallel::map(systems, |lists| bleu_gradient(lists, changes)) {
            add_scaled(&mut gradient, 1.0, 1.0 / systems.len() as f32, &of_system);
        }
        gradient
    })
}

/// Returns the BLEU of the decoder's own choices, from 0 to 100.
pub fn bleu_of_best(lists: &[NbestList]) -> f32 {
    let mut counts = BleuCounts::default();
    for best in lists.iter().filter_map(|list| list.first()) {
        add_scaled(&mut counts, 1.0, 1.0, &best.counts);
    }
    bleu_and_slopes(&counts).0
}

/// Returns the gradient of one system's expected BLEU, after the weights have had these `changes`.
fn bleu_gradient(lists: &[NbestList], changes: &WeightVector) -> WeightVector {
    let probabilities: Vec<Vec<f32>> = lists.iter().map(|list| probabilities(list, changes)).collect();
    let mut expected_counts = BleuCounts::default();
    for (hypothesis, &probability) in lists.iter().flatten().zip(probabilities.iter().flatten()) {
        add_scaled(&mut expected_counts, 1.0, probability, &hypothesis.counts);
    }
    let (_, slopes) = bleu_and_slopes(&expected_counts);

    let deviations: Vec<Deviation<'_>> = lists
        .iter()
        .zip(&probabilities)
        .flat_map(|(list, probabilities)| deviations(list, probabilities, &slopes))
        .collect();

    // A weight should rise if its feature is higher in the translations that add more to BLEU than their list
    // does on average. What they add merely by their length is discounted.
    let gain_per_word = gain_per_word(&deviations);
    let mut gradient = [0.0; FEATURE_COUNT];
    for deviation in &deviations {
        let gain = deviation.gain - LENGTH_DISCOUNT * gain_per_word * deviation.length;
        add_scaled(&mut gradient, 1.0, SHARPNESS * deviation.probability * gain, deviation.features);
    }
    gradient
}

/// How one translation differs from the expectation over its list.
struct Deviation<'a> {
    features: &'a WeightVector,
    probability: f32,
    /// How much more it adds to the dev set's BLEU.
    gain: f32,
    /// How many more words it has.
    length: f32,
}

/// `slopes` are the derivatives of the dev set's BLEU by each count.
fn deviations<'a>(list: &'a NbestList, probabilities: &[f32], slopes: &BleuCounts) -> Vec<Deviation<'a>> {
    let gains: Vec<f32> = list.iter().map(|hypothesis| dot(slopes, &hypothesis.counts)).collect();
    // A translation's length is its number of unigrams.
    let lengths: Vec<f32> = list.iter().map(|hypothesis| hypothesis.counts[ORDER]).collect();
    let mean_gain = dot(&gains, probabilities);
    let mean_length = dot(&lengths, probabilities);
    let deviation = |index: usize| Deviation {
        features: &list[index].features,
        probability: probabilities[index],
        gain: gains[index] - mean_gain,
        length: lengths[index] - mean_length,
    };
    (0..list.len()).map(deviation).collect()
}

/// Returns what one more word adds to BLEU on average, as the slope of a regression of gains on lengths.
fn gain_per_word(deviations: &[Deviation<'_>]) -> f32 {
    let mut covariance = 0.0;
    let mut variance = 0.0;
    for Deviation { probability, gain, length, .. } in deviations {
        covariance += probability * gain * length;
        variance += probability * length * length;
    }
    if variance > 0.0 { covariance / variance } else { 0.0 }
}

/// Returns the softmax of a list's scores, after the weights have had these `changes`.
fn probabilities(list: &NbestList, changes: &WeightVector) -> Vec<f32> {
    let mut scores: Vec<f32> = list
        .iter()
        .map(|hypothesis| SHARPNESS * (hypothesis.score + dot(changes, &hypothesis.features)))
        .collect();
    softmax(&mut scores);
    scores
}

/// Returns BLEU from 0 to 100, and its derivative by each of the counts. That by the reference's length is
/// left at 0, since all translations of a sentence have the same reference.
fn bleu_and_slopes(counts: &BleuCounts) -> (f32, BleuCounts) {
    let mut log_bleu = 0.0;
    let mut log_slopes = BleuCounts::default();
    for order in 0..ORDER {
        let matches = counts[order].max(1.0);
        let ngrams = counts[ORDER + order].max(1.0);
        log_bleu += (matches / ngrams).ln() / ORDER as f32;
        log_slopes[order] = 1.0 / (ORDER as f32 * matches);
        log_slopes[ORDER + order] = -1.0 / (ORDER as f32 * ngrams);
    }

    // The number of unigrams is the translation's length, on which the brevity penalty depends.
    let length = counts[ORDER].max(1.0);
    let reference_length = counts[2 * ORDER];
    if length < reference_length {
        log_bleu += 1.0 - reference_length / length;
        log_slopes[ORDER] += reference_length / (length * length);
    }
    let bleu = 100.0 * log_bleu.exp();
    (bleu, log_slopes.map(|slope| bleu * slope))
}

/// Returns each feature's mean squared difference between a translation and the best one of its list,
/// plus [`LEAST_VARIANCE`].
fn variances_within_lists(systems: &[Vec<NbestList>]) -> WeightVector {
    let mut sums = [0.0; FEATURE_COUNT];
    let mut hypotheses = 0.0_f32;
    for list in systems.iter().flatten() {
        for hypothesis in list {
            for (index, sum) in sums.iter_mut().enumerate() {
                *sum += (hypothesis.features[index] - list[0].features[index]).powi(2);
            }
            hypotheses += 1.0;
        }
    }
    sums.map(|sum| LEAST_VARIANCE + sum / hypotheses.max(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scoring::{Feature, Features};

    /// Makes a translation with one feature, in which `matches` of the 10 n-grams of each order match.
    fn hypothesis(score: f32, feature: Feature, matches: f32) -> Hypothesis {
        let counts = [matches, matches, matches, matches, 10.0, 10.0, 10.0, 10.0, 10.0];
        Hypothesis { score, features: Features::of(&[(feature, 1.0)]).values, counts }
    }

    #[test]
    fn the_feature_of_the_better_translation_rises_until_that_wins() {
        let lists =
            vec![vec![hypothesis(0.0, Feature::FrameBias, 2.0), hypothesis(-0.2, Feature::JoinBias, 6.0)]];
        // The first translation has 2 matches in 10.
        assert!((bleu_of_best(&lists) - 20.0).abs() < 1e-3);

        let changes = best_changes(&[lists]);
        // The second translation must make up the 0.2 by which its score is behind.
        assert!(changes[Feature::JoinBias as usize] - changes[Feature::FrameBias as usize] > 0.2);
        assert_eq!(changes[Feature::RareBias as usize], 0.0);
    }

    #[test]
    fn the_gain_per_word_is_the_slope_of_gains_on_lengths() {
        let mut longer = hypothesis(0.0, Feature::JoinBias, 2.0);
        longer.counts[ORDER] += 4.0;
        let list = vec![hypothesis(0.0, Feature::FrameBias, 2.0), longer];
        let mut slopes = BleuCounts::default();
        slopes[ORDER] = -0.25;
        assert_eq!(gain_per_word(&deviations(&list, &[0.5, 0.5], &slopes)), -0.25);
    }

    #[test]
    fn the_slopes_are_the_derivatives_of_bleu() {
        let counts = [600.0, 300.0, 200.0, 100.0, 1000.0, 950.0, 900.0, 850.0, 1100.0];
        let (bleu, slopes) = bleu_and_slopes(&counts);
        for index in 0..2 * ORDER {
            let mut moved = counts;
            moved[index] += 1.0;
            assert!((bleu_and_slopes(&moved).0 - bleu - slopes[index]).abs() < 5e-4, "{index}");
        }
    }
}

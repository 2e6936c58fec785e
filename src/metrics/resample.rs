//! Estimates how far chance could move a score, and whether two systems really differ.
//!
//! Both methods take the systems' [`Counts`] for each sentence, and follow sacreBLEU:
//!
//! - Paired bootstrap resampling (Koehn 2004) draws many test sets of the original size from the
//!   sentences, with replacement, and scores every system on each. The middle 95% of a system's
//!   scores are its confidence interval.
//! - Approximate randomisation (Riezler and Maxwell 2005) swaps random sentences between two
//!   systems, and sees how often their scores then differ by as much as they really do.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::counts::Counts;
use super::metric::Metric;
use crate::{parallel, sort};

/// The number of test sets that the bootstrap draws by default.
pub const RESAMPLES: usize = 1000;
/// A 95% interval leaves out one in this many samples at each end.
const SAMPLES_PER_OUTLIER: usize = 40;

/// A score with its confidence interval, and the significance of its difference from the baseline.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The score on the whole test set.
    pub score: f64,
    /// The lower end of the 95% confidence interval.
    pub low: f64,
    /// The upper end of the 95% confidence interval.
    pub high: f64,
    /// The p-value: how likely chance alone is to give a difference from the baseline of at least this size.
    /// The baseline itself has `None`.
    pub p: Option<f64>,
}

/// Runs the paired bootstrap on `resamples` drawn test sets, of which there must be at least one. The first
/// of the `systems` is the baseline. Returns each system's estimate, together with the mean of its scores on
/// the drawn test sets.
pub fn bootstrap(
    metric: &dyn Metric,
    systems: &[Counts],
    resamples: usize,
    seed: u64,
) -> Vec<(Estimate, f64)> {
    let Some(baseline) = systems.first() else { return Vec::new() };
    let baseline_score = metric.score(&baseline.total());
    // Each sample holds the scores of all systems on one drawn test set.
    let samples: Vec<Vec<f64>> = parallel::map(0..resamples, |trial| {
        let lines = draw_lines(baseline.sentences(), &mut random_for_trial(seed, trial));
        systems.iter().map(|counts| metric.score(&counts.sum(lines.iter().copied()))).collect()
    });

    let outliers = resamples / SAMPLES_PER_OUTLIER;
    let mut estimates = Vec::new();
    for (system, counts) in systems.iter().enumerate() {
        let score = metric.score(&counts.total());
        let mut sampled_scores: Vec<f64> = samples.iter().map(|sample| sample[system]).collect();
        sort::by(&mut sampled_scores, f64::total_cmp);
        let estimate = Estimate {
            score,
            low: sampled_scores[outliers],
            high: sampled_scores[resamples - 1 - outliers],
            p: (system > 0).then(|| bootstrap_p_value(&samples, system, (score - baseline_score).abs())),
        };
        estimates.push((estimate, mean(&sampled_scores)));
    }
    estimates
}

/// Draws as many sentence indices as there are `sentences`, with replacement. They are returned in ascending
/// order, so that the counts of a large test set are read straight through.
fn draw_lines(sentences: usize, random: &mut ChaCha8Rng) -> Vec<usize> {
    let mut times_drawn = vec![0_usize; sentences];
    for _ in 0..sentences {
        times_drawn[random.random_range(0..sentences as u32) as usize] += 1;
    }
    let mut lines = Vec::with_capacity(sentences);
    for (line, &times) in times_drawn.iter().enumerate() {
        lines.extend(std::iter::repeat_n(line, times));
    }
    lines
}

/// The p-value of the `observed` absolute difference between the scores of a system and of the baseline.
/// `system` is its index in each sample, where the baseline has index 0.
fn bootstrap_p_value(samples: &[Vec<f64>], system: usize, observed: f64) -> f64 {
    let mut differences: Vec<f64> = samples.iter().map(|sample| (sample[system] - sample[0]).abs()).collect();
    // As in sacreBLEU, the absolute differences less their mean stand for what chance would give between
    // equally good systems.
    let mean_difference = mean(&differences);
    for difference in &mut differences {
        *difference -= mean_difference;
    }
    p_value(&differences, observed)
}

/// Runs approximate randomisation, and returns the p-value of the difference between two systems.
pub fn randomise(metric: &dyn Metric, [baseline, system]: [&Counts; 2], trials: usize, seed: u64) -> f64 {
    let baseline_total = baseline.total();
    let system_total = system.total();
    let difference_after_swapping = |lines: &[usize]| {
        let from_baseline = baseline.sum(lines.iter().copied());
        let from_system = system.sum(lines.iter().copied());
        let baseline_score = metric.score(&exchange(&baseline_total, &from_baseline, &from_system));
        let system_score = metric.score(&exchange(&system_total, &from_system, &from_baseline));
        (baseline_score - system_score).abs()
    };

    // Swapping a sentence that has the same counts in both systems would change nothing.
    let differing_lines: Vec<usize> =
        (0..system.sentences()).filter(|&line| system.sentence(line) != baseline.sentence(line)).collect();
    let differences = parallel::map(0..trials, |trial| {
        let mut random = random_for_trial(seed, trial);
        let swapped: Vec<usize> =
            differing_lines.iter().copied().filter(|_| random.random::<bool>()).collect();
        difference_after_swapping(&swapped)
    });
    p_value(&differences, difference_after_swapping(&[]))
}

/// A system's total counts after it has given some sentences away and received others. `given` and `received`
/// are the summed counts of those sentences.
fn exchange(total: &[f64], given: &[f64], received: &[f64]) -> Vec<f64> {
    (0..total.len()).map(|index| total[index] - given[index] + received[index]).collect()
}

/// Each trial has its own stream of random numbers, so results do not depend on the number of threads.
fn random_for_trial(seed: u64, trial: usize) -> ChaCha8Rng {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    random.set_stream(trial as u64);
    random
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The share of chance `differences` that reach the `observed` one, with 1 added to both numbers as
/// in sacreBLEU. An equal difference counts, so that identical systems do not differ significantly.
fn p_value(differences: &[f64], observed: f64) -> f64 {
    let as_large = differences.iter().filter(|&&difference| difference >= observed).count();
    (as_large + 1) as f64 / (differences.len() + 1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metrics::{Ter, Text};

    /// TER's counts for a test set of one-word sentences, of which the first `wrong` differ from the
    /// reference.
    fn system(sentences: usize, wrong: usize) -> Counts {
        let reference = Text { name: String::new(), lines: vec!["right".into(); sentences] };
        let mut hypothesis = reference.clone();
        hypothesis.lines[..wrong].fill("wrong".into());
        Counts::of(&Ter::default(), &[hypothesis], &[reference]).unwrap().remove(0)
    }

    #[test]
    fn an_interval_is_about_two_standard_errors_each_way() {
        // The baseline's TER is 0 for half of its 400 sentences and 100 for the others, so the standard error
        // is 2.5. The interval reaches 1.96 times as far each way.
        let estimates =
            bootstrap(&Ter::default(), &[200, 200, 100].map(|wrong| system(400, wrong)), RESAMPLES, 1);
        let Estimate { score, low, high, p } = estimates[0].0;
        assert!(score == 50.0 && (low - 45.1).abs() < 0.6 && (high - 54.9).abs() < 0.6 && p.is_none());
        // The second system equals the baseline. The third is so much better that no sample's chance
        // difference reaches the observed one, which gives the least possible p-value.
        assert_eq!((estimates[1].0.p, estimates[2].0.p), (Some(1.0), Some(1.0 / 1001.0)));
    }

    #[test]
    fn three_wins_of_three_come_by_chance_one_time_in_four() {
        // Three sentences differ. Of the eight ways to swap them, only swapping none or all keeps the whole
        // difference.
        assert!((randomise(&Ter::default(), [&system(8, 3), &system(8, 0)], 10_000, 1) - 0.25).abs() < 0.02);
    }
}

//! Paired bootstrap resampling (Koehn 2004) and approximate randomisation (Riezler and Maxwell
//! 2005), with sacreBLEU's form of the p-value.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Counts, Metric};

pub const RESAMPLES: usize = 1000;

/// A score, and how far chance could move it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// On the whole test set.
    pub score: f64,
    /// The lower end of the 95% interval.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
    /// How likely chance is to give such a difference from the baseline; `None` for that itself.
    pub p: Option<f64>,
}

/// For each system, the first being the baseline: its estimate, and the mean of its resampled scores.
pub fn bootstrap(
    metric: &dyn Metric,
    systems: &[Counts],
    resamples: usize,
    seed: u64,
) -> Vec<(Estimate, f64)> {
    let sentences = systems.first().map_or(0, Counts::sentences);
    let samples = trials(resamples, seed, |random| -> Vec<f64> {
        // In order of sentence, so that a large test set is read straight through.
        let mut times = vec![0_usize; sentences];
        (0..sentences).for_each(|_| times[random.random_range(0..sentences as u32) as usize] += 1);
        let drawn: Vec<usize> =
            times.iter().enumerate().flat_map(|(line, &times)| std::iter::repeat_n(line, times)).collect();
        systems.iter().map(|counts| metric.score(&counts.sum(drawn.iter().copied()))).collect()
    });
    let scores: Vec<f64> = systems.iter().map(|counts| metric.score(&counts.total())).collect();
    let estimate = |(system, &score): (usize, &f64)| {
        let mut sorted: Vec<f64> = samples.iter().map(|sample| sample[system]).collect();
        sorted.sort_by(f64::total_cmp);
        // Centring the gaps shows what they would be between equal systems.
        let gaps: Vec<f64> = samples.iter().map(|sample| (sample[system] - sample[0]).abs()).collect();
        let usual = mean(&gaps);
        let p = (system > 0).then(|| p_value(gaps.iter().map(|gap| gap - usual), (score - scores[0]).abs()));
        (
            Estimate { score, low: sorted[resamples / 40], high: sorted[resamples - 1 - resamples / 40], p },
            mean(&sorted),
        )
    };
    scores.iter().enumerate().map(estimate).collect()
}

/// The p-value, by swapping the two systems' sentences at random.
pub fn randomise(metric: &dyn Metric, [baseline, system]: [&Counts; 2], count: usize, seed: u64) -> f64 {
    let differing: Vec<usize> =
        (0..system.sentences()).filter(|&line| system.sentence(line) != baseline.sentence(line)).collect();
    let totals = [baseline.total(), system.total()];
    let gap = |swapped: &[usize]| {
        let parts = [baseline, system].map(|counts| counts.sum(swapped.iter().copied()));
        let score = |own: usize| {
            metric.score(
                &(0..system.width)
                    .map(|at| totals[own][at] - parts[own][at] + parts[1 - own][at])
                    .collect::<Vec<_>>(),
            )
        };
        (score(0) - score(1)).abs()
    };
    let gaps = trials(count, seed, |random| {
        gap(&differing.iter().copied().filter(|_| random.random()).collect::<Vec<_>>())
    });
    p_value(gaps.into_iter(), gap(&[]))
}

fn trials<T: Send>(count: usize, seed: u64, trial: impl Fn(&mut ChaCha8Rng) -> T + Sync) -> Vec<T> {
    let seeded = |stream: usize| {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(stream as u64);
        trial(&mut random)
    };
    (0..count).into_par_iter().map(seeded).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// A gap as large as the observed one counts, so that equal systems do not differ significantly.
fn p_value(gaps: impl ExactSizeIterator<Item = f64>, observed: f64) -> f64 {
    let count = gaps.len();
    (gaps.filter(|&gap| gap >= observed).count() + 1) as f64 / (count + 1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metrics::Ter;

    /// Of sentences with one word, of which so many are wrong.
    fn system(sentences: usize, wrong: usize) -> Counts {
        Counts { width: 2, values: (0..sentences).flat_map(|line| [f64::from(line < wrong), 1.0]).collect() }
    }

    #[test]
    fn an_interval_is_about_two_standard_errors_each_way() {
        // TER is 0 or 100 in equal parts, so over 400 sentences its standard error is 2.5.
        let estimates =
            bootstrap(&Ter::default(), &[200, 200, 100].map(|wrong| system(400, wrong)), RESAMPLES, 1);
        let Estimate { score, low, high, p } = estimates[0].0;
        assert!(score == 50.0 && (low - 45.1).abs() < 0.6 && (high - 54.9).abs() < 0.6 && p.is_none());
        assert_eq!((estimates[1].0.p, estimates[2].0.p), (Some(1.0), Some(1.0 / 1001.0)));
    }

    #[test]
    fn three_wins_of_three_come_by_chance_one_time_in_four() {
        assert!((randomise(&Ter::default(), [&system(8, 3), &system(8, 0)], 10_000, 1) - 0.25).abs() < 0.02);
    }
}

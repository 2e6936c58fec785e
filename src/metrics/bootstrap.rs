//! Paired bootstrap resampling (Koehn 2004), with sacreBLEU's form of the p-value.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Counts, PerMetric};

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

pub(super) fn estimate(systems: &[Vec<Counts>], seed: u64) -> Vec<PerMetric<Estimate>> {
    let sentences = systems.first().map_or(0, Vec::len);
    let resample = |stream: usize| -> Vec<PerMetric<f64>> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(stream as u64);
        // In order of sentence, so that a large test set is read straight through.
        let mut times = vec![0_usize; sentences];
        (0..sentences).for_each(|_| times[random.random_range(0..sentences as u32) as usize] += 1);
        let drawn: Vec<usize> =
            times.iter().enumerate().flat_map(|(line, &times)| std::iter::repeat_n(line, times)).collect();
        systems.iter().map(|counts| Counts::sum(drawn.iter().map(|&line| &counts[line])).scores()).collect()
    };
    let samples: Vec<_> = (0..RESAMPLES).into_par_iter().map(resample).collect();
    let scores: Vec<_> = systems.iter().map(|counts| Counts::sum(counts).scores()).collect();
    let estimate = |system: usize, metric: usize| {
        let resampled = |system: usize| samples.iter().map(move |sample| *sample[system].each()[metric]);
        let mut sorted: Vec<f64> = resampled(system).collect();
        sorted.sort_by(f64::total_cmp);
        let score = *scores[system].each()[metric];
        let gaps: Vec<f64> =
            resampled(system).zip(resampled(0)).map(|(own, baseline)| (own - baseline).abs()).collect();
        let p = (system > 0).then(|| p_value(&gaps, (score - scores[0].each()[metric]).abs()));
        Estimate { score, low: sorted[RESAMPLES / 40], high: sorted[RESAMPLES - 1 - RESAMPLES / 40], p }
    };
    (0..systems.len()).map(|system| PerMetric::from_fn(|metric| estimate(system, metric))).collect()
}

/// Centring the gaps shows what they would be between equal systems.
fn p_value(gaps: &[f64], observed: f64) -> f64 {
    let mean = gaps.iter().sum::<f64>() / gaps.len() as f64;
    let as_large = gaps.iter().filter(|&&gap| gap - mean >= observed).count();
    (as_large + 1) as f64 / (gaps.len() + 1) as f64
}

#[cfg(test)]
mod tests {
    use super::super::ter;
    use super::*;

    #[test]
    fn an_interval_is_about_two_standard_errors_each_way() {
        // TER is 0 or 100 in equal parts, so over 400 sentences its standard error is 2.5.
        let system = |wrong_every: usize| -> Vec<Counts> {
            let sentence = |line: usize| {
                ter::Counts::of(if line.is_multiple_of(wrong_every) { "x" } else { "a" }, ["a"].into_iter())
            };
            (0..400).map(|line| Counts { ter: sentence(line), ..Counts::default() }).collect()
        };
        let estimates = estimate(&[system(2), system(2), system(4)], 1);
        let Estimate { score, low, high, p } = estimates[0].ter;
        assert!(score == 50.0 && (low - 45.1).abs() < 0.6 && (high - 54.9).abs() < 0.6 && p.is_none());
        assert_eq!((estimates[1].ter.p, estimates[2].ter.p), (Some(1.0), Some(1.0 / 1001.0)));
    }
}

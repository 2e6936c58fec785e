//! Lays out the page's chart of one metric in a comparison.
//!
//! Each system gets a horizontal bar for its 95% confidence interval, with a dot at its score. All
//! bars share one axis, and all positions are in percent of that axis, for use in CSS.

use super::results::Comparison;
use super::significance::Verdict;
use crate::metrics::{Estimate, PerMetric};

/// The systems' scores under one metric.
pub struct Chart<'a> {
    /// The name of the metric, such as "BLEU".
    pub metric: &'static str,
    pub is_lower_better: bool,
    /// The score at the left end of the axis.
    pub axis_start: f64,
    /// The score at the right end of the axis.
    pub axis_end: f64,
    /// The position of the vertical line that marks the baseline's score.
    pub baseline_position: f64,
    pub bars: Vec<Bar<'a>>,
}

/// One system's row of a chart.
pub struct Bar<'a> {
    pub name: &'a str,
    /// The score with its confidence interval (`low` to `high`) and its p-value against the baseline.
    pub estimate: Estimate,
    /// The position of the confidence interval's lower end.
    pub left: f64,
    /// The length of the confidence interval.
    pub width: f64,
    pub score_position: f64,
    /// The system's score minus the baseline's.
    pub change: f64,
    /// Whether the system is significantly better or worse than the baseline.
    pub verdict: Verdict,
}

impl<'a> Chart<'a> {
    /// Lays out the metric that has the index `metric` in [`PerMetric::NAMES`]. The comparison's first system
    /// is the baseline.
    pub fn of(comparison: &'a Comparison, metric: usize) -> Self {
        let metric_name = PerMetric::<()>::NAMES[metric];
        let is_lower_better = metric_name == "TER";
        let estimates: Vec<Estimate> =
            comparison.systems.iter().map(|system| *system.scores.each()[metric]).collect();
        let baseline_score = estimates[0].score;

        // The axis runs between whole numbers, and is at least one point long.
        let lower_ends = estimates.iter().map(|estimate| estimate.low.min(estimate.score));
        let upper_ends = estimates.iter().map(|estimate| estimate.high.max(estimate.score));
        let axis_start = lower_ends.fold(f64::MAX, f64::min).floor();
        let axis_end = upper_ends.fold(axis_start + 1.0, f64::max).ceil();
        let position = |score: f64| 100.0 * (score - axis_start) / (axis_end - axis_start);

        let mut bars = Vec::new();
        for (system, &estimate) in comparison.systems.iter().zip(&estimates) {
            bars.push(Bar {
                name: &system.name,
                estimate,
                left: position(estimate.low),
                width: position(estimate.high) - position(estimate.low),
                score_position: position(estimate.score),
                change: estimate.score - baseline_score,
                verdict: Verdict::of(estimate, baseline_score, is_lower_better),
            });
        }
        let baseline_position = position(baseline_score);
        Self { metric: metric_name, is_lower_better, axis_start, axis_end, baseline_position, bars }
    }
}

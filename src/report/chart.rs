//! One metric's scores and intervals, placed on an axis.

use super::overview::Cell;
use crate::jobs::compare::Comparison;
use crate::metrics::{Estimate, PerMetric};

pub struct Chart<'a> {
    pub metric: &'static str,
    pub is_lower_better: bool,
    pub ends: (f64, f64),
    pub baseline: f64,
    pub bars: Vec<Bar<'a>>,
}

/// Positions are in percent of the axis.
pub struct Bar<'a> {
    pub name: &'a str,
    pub estimate: Estimate,
    pub left: f64,
    pub width: f64,
    pub point: f64,
    pub change: f64,
    /// The style's class: `better`, `worse` or `same`.
    pub verdict: &'static str,
}

impl<'a> Chart<'a> {
    pub fn of(comparison: &'a Comparison, metric: usize) -> Self {
        let estimates: Vec<Estimate> =
            comparison.systems.iter().map(|system| *system.scores.each()[metric]).collect();
        let lowest = estimates
            .iter()
            .map(|estimate| estimate.low.min(estimate.score))
            .fold(f64::MAX, f64::min)
            .floor();
        let highest = estimates
            .iter()
            .map(|estimate| estimate.high.max(estimate.score))
            .fold(lowest + 1.0, f64::max)
            .ceil();
        let place = |value: f64| 100.0 * (value - lowest) / (highest - lowest);
        let name = PerMetric::<()>::NAMES[metric];
        let is_lower_better = name == "TER";
        let bars = comparison.systems.iter().zip(&estimates).map(|(system, &estimate)| {
            let change = estimate.score - estimates[0].score;
            let verdict = Cell::of(estimate, estimates[0].score, is_lower_better).verdict;
            let (left, point) = (place(estimate.low), place(estimate.score));
            Bar {
                name: &system.name,
                estimate,
                left,
                width: place(estimate.high) - left,
                point,
                change,
                verdict,
            }
        });
        Self {
            metric: name,
            is_lower_better,
            ends: (lowest, highest),
            baseline: place(estimates[0].score),
            bars: bars.collect(),
        }
    }
}

//! Accuracy against the number of seeds, placed on a field of 100 by 50.

use crate::induction::accuracy::Accuracy;
use crate::jobs::experiment::{Measured, Titled};

pub struct Curve<'a> {
    pub name: &'a str,
    pub lines: [Line; 2],
}

pub struct Line {
    pub metric: &'static str,
    pub style: &'static str,
    pub points: Vec<Point>,
}

pub struct Point {
    pub seeds: usize,
    pub accuracy: f64,
    pub x: f64,
    pub y: f64,
}

impl<'a> Curve<'a> {
    /// `None` for a model without a sweep. The seeds' axis is logarithmic.
    pub fn of(model: &'a Titled<Measured>) -> Option<Self> {
        let sweep = &model.result.sweep;
        let (fewest, most) = ((sweep.first()?.0 as f64).ln(), (sweep.last()?.0 as f64).ln());
        let lowest = sweep.iter().map(|(_, accuracy)| accuracy.p1).fold(99.0, f64::min);
        let highest = sweep.iter().map(|(_, accuracy)| accuracy.p10).fold(lowest + 1.0, f64::max);
        let line = |metric, style, value: fn(&Accuracy) -> f64| {
            let point = |&(seeds, ref accuracy): &(usize, Accuracy)| {
                let x = 100.0 * ((seeds as f64).ln() - fewest) / (most - fewest).max(1e-9);
                Point {
                    seeds,
                    accuracy: value(accuracy),
                    x: x.round(),
                    y: (500.0 * (highest - value(accuracy)) / (highest - lowest)).round() / 10.0,
                }
            };
            Line { metric, style, points: sweep.iter().map(point).collect() }
        };
        Some(Self {
            name: &model.name,
            lines: [
                line("P@1", "better", |accuracy| accuracy.p1),
                line("P@10", "same", |accuracy| accuracy.p10),
            ],
        })
    }
}

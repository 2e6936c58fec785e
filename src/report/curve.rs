//! Lays out a model's learning curve for the page: its accuracy against the number of seed words.
//!
//! The points come from an experiment's sweep, which retrains the model with several numbers of seed words,
//! fewest first. They are placed in SVG coordinates, where y grows downwards, so the highest accuracy is at y
//! = 0. The x axis is logarithmic.

use super::results::{ModelAccuracy, Titled};
use crate::induction::accuracy::Accuracy;

/// The width of the plot in SVG units. The `viewBox` in `page.html` adds margins to it.
const WIDTH: f64 = 100.0;
/// The height of the plot in SVG units.
const HEIGHT: f64 = 50.0;
/// The y axis covers at least this many percentage points, so that a flat curve can be drawn.
const MIN_ACCURACY_RANGE: f64 = 1.0;
/// The x axis spans at least this range of ln(seed words), which avoids a division by zero when the sweep has
/// only one point.
const MIN_LOG_RANGE: f64 = 1e-9;

/// One model's plot.
pub struct Curve<'a> {
    pub name: &'a str,
    /// The lines for precision at 1 and at 10: the share of words that have a right translation as their
    /// first guess, and among their first ten.
    pub lines: [Line; 2],
}

/// The points of one measure of accuracy.
pub struct Line {
    pub metric: &'static str,
    /// The class in `page.css` that gives the line its colour. The classes "better" and "same" are borrowed
    /// for their colours alone.
    pub css_class: &'static str,
    pub points: Vec<Point>,
}

/// The accuracy with one number of seed words, and its place in the plot.
pub struct Point {
    pub seed_words: usize,
    /// The accuracy in percent.
    pub accuracy: f64,
    pub x: f64,
    pub y: f64,
}

impl<'a> Curve<'a> {
    /// Returns `None` for a model without a sweep.
    pub fn of(model: &'a Titled<ModelAccuracy>) -> Option<Self> {
        let sweep = &model.result.sweep;
        let log_fewest = (sweep.first()?.seed_words as f64).ln();
        let log_most = (sweep.last()?.seed_words as f64).ln();
        let log_range = (log_most - log_fewest).max(MIN_LOG_RANGE);
        // The y axis runs from the lowest precision at 1 to the highest precision at 10, in percent. If need
        // be, it is widened to `MIN_ACCURACY_RANGE`, but never beyond 100%.
        let lowest = sweep.iter().map(|point| point.accuracy.p1).fold(100.0 - MIN_ACCURACY_RANGE, f64::min);
        let highest =
            sweep.iter().map(|point| point.accuracy.p10).fold(lowest + MIN_ACCURACY_RANGE, f64::max);

        let line = |metric, css_class, measure: fn(&Accuracy) -> f64| {
            let mut points = Vec::new();
            for point in sweep {
                let seed_words = point.seed_words;
                let accuracy = measure(&point.accuracy);
                let x = WIDTH * ((seed_words as f64).ln() - log_fewest) / log_range;
                // The coordinates are rounded to keep the page short: x to whole units, and y to tenths.
                let y_in_tenths = 10.0 * HEIGHT * (highest - accuracy) / (highest - lowest);
                points.push(Point { seed_words, accuracy, x: x.round(), y: y_in_tenths.round() / 10.0 });
            }
            Line { metric, css_class, points }
        };
        let lines =
            [line("P@1", "better", |accuracy| accuracy.p1), line("P@10", "same", |accuracy| accuracy.p10)];
        Some(Self { name: &model.name, lines })
    }
}

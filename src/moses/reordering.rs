//! The lexicalised reordering table: `source ||| target ||| probabilities`, one probability for
//! each orientation and direction.

use super::system::Reordering;
use crate::text::decimal;

/// What training adds to each orientation's count.
const SMOOTHING: f32 = 0.5;

impl Reordering {
    /// The start of a pair's line. Some models look at only one side.
    pub fn key(&self, source: &str, target: &str) -> String {
        match self.kind.split('-').find(|part| ["f", "e"].contains(part)) {
            Some("f") => format!("{source} |||"),
            Some(_) => format!("{target} |||"),
            None => format!("{source} ||| {target} |||"),
        }
    }

    /// What training gives a pair seen once, in monotone order. Without a line, Moses would
    /// give every orientation probability 1.
    pub fn scores_of_new_pair(&self) -> String {
        let directions = if self.kind.contains("bidirectional") { 2 } else { 1 };
        let orientations = (self.scores / directions).max(1);
        let share = |count: f32| (count + SMOOTHING) / (1.0 + SMOOTHING * orientations as f32);
        let scores = (0..self.scores).map(|column| decimal(share(f32::from(column % orientations == 0))));
        scores.collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_follow_the_models_type() {
        let line = |kind: &str, scores| {
            let model = Reordering { path: "".into(), line: 0, kind: kind.into(), scores };
            format!("{} {}", model.key("a", "b"), model.scores_of_new_pair())
        };
        assert_eq!(line("wbe-msd-bidirectional-fe-allff", 6), "a ||| b ||| 0.6 0.2 0.2 0.6 0.2 0.2");
        assert_eq!(line("monotonicity-f", 2), "a ||| 0.75 0.25");
    }
}

//! The lexicalised reordering table: `source ||| target ||| probabilities`, one probability for
//! each orientation and direction.

use super::system::Reordering;
use crate::text::decimal;

/// What training adds to each orientation's count.
const SMOOTHING: f32 = 0.5;

impl Reordering {
    /// The start of a pair's line. Some models look at only one side.
    pub fn key(&self, source: &str, target: &str) -> String {
        match (self.has_source(), self.is("f")) {
            (true, true) => format!("{source} |||"),
            (true, false) => format!("{source} ||| {target} |||"),
            (false, _) => format!("{target} |||"),
        }
    }

    pub fn has_source(&self) -> bool {
        !self.is("e")
    }

    /// Whether a type such as `wbe-msd-bidirectional-fe` has this part.
    fn is(&self, part: &str) -> bool {
        self.feature.get("type").is_some_and(|kind| kind.split('-').any(|own| own == part))
    }

    /// What training gives a pair seen once, in monotone order. Without a line, Moses would
    /// give every orientation probability 1.
    pub fn scores_of_new_pair(&self) -> Vec<String> {
        let directions = if self.is("bidirectional") { 2 } else { 1 };
        let orientations = (self.scores / directions).max(1);
        let share = |count: f32| (count + SMOOTHING) / (1.0 + SMOOTHING * orientations as f32);
        (0..self.scores).map(|column| decimal(share(f32::from(column % orientations == 0)))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_follow_the_models_type() {
        let line = |kind: &str, scores| {
            let model = Reordering {
                scores,
                feature: crate::moses::ini::Feature {
                    arguments: vec![("type".into(), kind.into())],
                    ..Default::default()
                },
                ..Default::default()
            };
            format!("{} {}", model.key("a", "b"), model.scores_of_new_pair().join(" "))
        };
        assert_eq!(line("wbe-msd-bidirectional-fe-allff", 6), "a ||| b ||| 0.6 0.2 0.2 0.6 0.2 0.2");
        assert_eq!(line("monotonicity-f", 2), "a ||| 0.75 0.25");
    }
}

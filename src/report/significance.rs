//! Decides whether a system's score differs significantly from the baseline's.

use std::fmt;

use crate::metrics::Estimate;

/// A difference is significant if its p-value is below this level.
const SIGNIFICANCE_LEVEL: f64 = 0.05;

/// How a system compares with the baseline. It prints as the name of the CSS class that `page.css` styles it
/// by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Better,
    Worse,
    /// The difference is not significant, or the system is the baseline itself.
    Same,
}

impl Verdict {
    /// Judges a system by its `estimate`, whose p-value is that of its difference from the baseline.
    pub fn of(estimate: Estimate, baseline_score: f64, is_lower_better: bool) -> Self {
        if !estimate.p.is_some_and(|p| p < SIGNIFICANCE_LEVEL) {
            Self::Same
        } else if (estimate.score < baseline_score) == is_lower_better {
            Self::Better
        } else {
            Self::Worse
        }
    }

    pub fn is_significant(self) -> bool {
        self != Self::Same
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Better => "better",
            Self::Worse => "worse",
            Self::Same => "same",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_significant_difference_is_better_or_worse() {
        let estimate = |p| Estimate { score: 30.0, low: 29.0, high: 31.0, p };
        assert_eq!(Verdict::of(estimate(Some(0.01)), 28.0, false), Verdict::Better);
        assert_eq!(Verdict::of(estimate(Some(0.01)), 28.0, true), Verdict::Worse);
        assert_eq!(Verdict::of(estimate(Some(0.05)), 28.0, false), Verdict::Same);
        assert_eq!(Verdict::of(estimate(None), 30.0, false), Verdict::Same);
    }
}

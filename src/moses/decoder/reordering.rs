//! The decoder's lexicalised reordering: which of a phrase pair's scores apply to an order of phrases.
//!
//! Two consecutive target phrases have an orientation, such as monotone or swap, that depends on where their
//! sources stand. The later phrase gets its backward score for that orientation, and the earlier phrase
//! its forward score. The model's type says which orientations and directions have a column.

use crate::moses::ini::Feature;
use crate::moses::table::log_score;
use crate::text::tokens;

/// A line of a reordering table has scores for at most two directions of four orientations.
pub const MAX_COLUMNS: usize = 8;
/// A system may have a reordering table and its supplement.
pub const MAX_REORDERING_TABLES: usize = 2;
/// A pair's log probabilities, padded with zeros.
pub type ReorderingScores = [f32; MAX_COLUMNS];

/// The first and last source position of a phrase.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub first: usize,
    pub last: usize,
}

impl Span {
    pub fn len(self) -> usize {
        self.last + 1 - self.first
    }

    /// How many words are jumped, forwards or backwards, from just after the previous phrase to this one's
    /// first word. Without a previous phrase, the jump is from the sentence's start.
    pub fn distance_from(self, previous: Option<Self>) -> usize {
        previous.map_or(0, |previous| previous.last + 1).abs_diff(self.first)
    }
}

/// The orientations in the order of their columns. A model with fewer orientations uses its last column for
/// all the later ones too.
enum Orientation {
    Monotone,
    Swap,
    JumpLeft,
    JumpRight,
}

/// The columns that score one phrase following another; `None` for a direction that does not apply.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct UsedColumns {
    /// The column among the new phrase's scores.
    pub backward: Option<usize>,
    /// The column among the previous phrase's scores.
    pub forward: Option<usize>,
}

/// The layout of a reordering table's scores.
#[derive(Clone, Copy, PartialEq)]
pub struct ReorderingModel {
    /// The number of orientations: 2 for monotone or not, 3 adds swap, and 4 tells jumps left from jumps
    /// right.
    orientation_count: usize,
    /// The first column of the scores towards the previous phrase, if the model has them.
    backward_start: Option<usize>,
    /// The first column of the scores towards the next phrase, if the model has them.
    forward_start: Option<usize>,
}

impl ReorderingModel {
    /// Reads the feature's type. It must name the orientations (`monotonicity`, `msd` or `mslr`), and the
    /// direction is backward unless it names another. Only models that are word-based (`wbe`) or
    /// phrase-based, and conditioned on both sides of a pair (`fe`), are supported. Returns `None` if the
    /// type has any other part, such as `hier` or `f`, or if `num-features` does not fit the type.
    pub fn of(feature: &Feature) -> Option<Self> {
        let mut orientation_count = None;
        let mut has_backward = true;
        let mut has_forward = false;
        for part in feature.get("type")?.split('-') {
            match part {
                "monotonicity" => orientation_count = Some(2),
                "msd" => orientation_count = Some(3),
                "mslr" => orientation_count = Some(4),
                "forward" | "bidirectional" => {
                    has_backward = part == "bidirectional";
                    has_forward = true;
                }
                "wbe" | "phrase" | "backward" | "unidirectional" | "fe" | "allff" => {}
                _ => return None,
            }
        }
        let orientation_count = orientation_count?;
        let columns = orientation_count * (usize::from(has_backward) + usize::from(has_forward));

        let model = Self {
            orientation_count,
            backward_start: has_backward.then_some(0),
            forward_start: has_forward.then_some(columns - orientation_count),
        };
        (feature.get("num-features")?.parse() == Ok(columns)).then_some(model)
    }

    /// The columns that apply when `span` is translated right after `previous`, which is `None` for a
    /// translation's first phrase.
    pub fn columns(&self, previous: Option<Span>, span: Span) -> UsedColumns {
        let orientation = match previous {
            _ if span.distance_from(previous) == 0 => Orientation::Monotone,
            Some(previous) if span.last + 1 == previous.first => Orientation::Swap,
            Some(previous) if span.first < previous.first => Orientation::JumpLeft,
            _ => Orientation::JumpRight,
        };
        let offset = (orientation as usize).min(self.orientation_count - 1);
        UsedColumns {
            backward: self.backward_start.map(|start| start + offset),
            forward: previous.and(self.forward_start).map(|start| start + offset),
        }
    }

    /// Those of a pair's scores that depend on the next phrase.
    pub fn forward_scores<'a>(&self, scores: &'a ReorderingScores) -> &'a [f32] {
        self.forward_start.map_or(&[], |start| &scores[start..start + self.orientation_count])
    }
}

/// The logarithms of a feature's `default-scores`, or zeros if it has none. Returns `None` if they are not
/// numbers.
pub fn default_scores(feature: &Feature) -> Option<ReorderingScores> {
    let defaults = feature.get("default-scores").unwrap_or_default().replace(',', " ");
    let defaults: Vec<f32> = tokens(&defaults).map(|score| score.parse().ok()).collect::<Option<_>>()?;
    Some(log_scores(&defaults))
}

/// The natural logarithms of a line's probabilities, each at least −100 as in Moses, padded with zeros.
pub fn log_scores(probabilities: &[f32]) -> ReorderingScores {
    std::array::from_fn(|column| probabilities.get(column).copied().map_or(0.0, log_score))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn msd_has_monotone_swap_and_discontinuous_in_each_direction() {
        let arguments =
            vec![("type".into(), "wbe-msd-bidirectional-fe".into()), ("num-features".into(), "6".into())];
        let model = ReorderingModel::of(&Feature { arguments, ..Feature::default() }).unwrap();
        let word = |position| Span { first: position, last: position };
        // After word 3, word 4 is monotone and word 2 a swap, and both jumps are discontinuous. The three
        // forward columns follow the three backward ones.
        for (position, column) in [(4, 0), (2, 1), (0, 2), (6, 2)] {
            let expected = UsedColumns { backward: Some(column), forward: Some(3 + column) };
            assert_eq!(model.columns(Some(word(3)), word(position)), expected);
        }
        assert_eq!(model.columns(None, word(0)), UsedColumns { backward: Some(0), forward: None });
    }
}

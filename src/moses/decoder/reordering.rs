//! Lexicalised reordering: which scores of a phrase pair an order of phrases calls on.

use crate::moses::ini::Feature;
use crate::text::tokens;

/// Two directions of up to four orientations.
pub const COLUMNS: usize = 8;
/// Logarithms of probabilities. A pair without a line has all zeros.
pub type Scores = [f32; COLUMNS];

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
    /// How many words are jumped to get here from the phrase before.
    pub fn distance_from(self, before: Option<Self>) -> usize {
        before.map_or(0, |before| before.last + 1).abs_diff(self.first)
    }
}

pub struct Orientations {
    /// 2 for monotone or not, 3 adds swap, 4 tells jumps left from jumps right.
    count: usize,
    /// Where the scores towards the previous phrase start, and those towards the next.
    backward: Option<usize>,
    forward: Option<usize>,
    pub default_scores: Scores,
}

impl Orientations {
    /// `None` for a type that is not word- or phrase-based over both sides of a pair.
    pub fn of(feature: &Feature) -> Option<Self> {
        let (mut count, mut directions) = (None, (true, false));
        for part in feature.get("type")?.split('-') {
            match part {
                "monotonicity" => count = Some(2),
                "msd" => count = Some(3),
                "mslr" => count = Some(4),
                "forward" => directions = (false, true),
                "bidirectional" => directions = (true, true),
                "wbe" | "phrase" | "backward" | "unidirectional" | "fe" | "allff" => {}
                _ => return None,
            }
        }
        let (count, (has_backward, has_forward)) = (count?, directions);
        let columns = count * (usize::from(has_backward) + usize::from(has_forward));
        let defaults = feature.get("default-scores").unwrap_or_default().replace(',', " ");
        let defaults: Vec<f32> = tokens(&defaults).map(|score| score.parse().ok()).collect::<Option<_>>()?;
        let orientations = Self {
            count,
            backward: has_backward.then_some(0),
            forward: has_forward.then_some(columns - count),
            default_scores: logarithms(&defaults),
        };
        (feature.get("num-features")?.parse() == Ok(columns)).then_some(orientations)
    }

    /// The column of the new phrase's scores, and of the previous phrase's, that this step uses.
    pub fn columns(&self, before: Option<Span>, span: Span) -> (Option<usize>, Option<usize>) {
        let orientation = match before {
            _ if span.distance_from(before) == 0 => 0,
            Some(before) if span.last + 1 == before.first => 1,
            Some(before) if span.first < before.first => 2,
            _ => 3,
        };
        let orientation = orientation.min(self.count - 1);
        (
            self.backward.map(|first| first + orientation),
            before.and(self.forward).map(|first| first + orientation),
        )
    }

    /// The scores that the next phrase may call on.
    pub fn forward_scores<'a>(&self, scores: &'a Scores) -> &'a [f32] {
        self.forward.map_or(&[], |first| &scores[first..first + self.count])
    }
}

/// Moses floors every logarithm of a table's score.
pub fn logarithm(probability: f32) -> f32 {
    probability.ln().max(-100.0)
}

pub fn logarithms(probabilities: &[f32]) -> Scores {
    std::array::from_fn(|column| probabilities.get(column).copied().map_or(0.0, logarithm))
}

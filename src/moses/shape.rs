//! How a phrase table writes its lines, so that new ones can look the same.

use bstr::ByteSlice;

use super::system::Table;
use super::table::Entry;
use crate::lexicon::vocabulary::PairStatistics;
use crate::text::escape::Escaping;
use crate::text::{byte_tokens, decimals, tokens};

/// Training writes p(f|e), lex(f|e), p(e|f) and lex(e|f), f being the source.
const STANDARD_SCORES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Column {
    Inverse,
    Direct,
    /// A phrase penalty, or a feature that lexfill knows nothing of.
    Constant(f32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub columns: Vec<Column>,
    pub target_factors: usize,
    /// What ends each side of a line in a rule table.
    pub labels: Option<[String; 2]>,
    /// How many items each field after the scores holds: alignment, counts and so on.
    later_fields: Vec<usize>,
    has_raw_quotes: bool,
    has_entities: bool,
}

impl Shape {
    /// The shape of a table that starts with `entry`.
    pub fn of(entry: &Entry<'_>, scores: &[f32], target_factors: usize) -> Self {
        let has_penalty = scores.len() > 1 && scores.last().is_some_and(|last| (2.69..2.72).contains(last));
        let probabilities = (scores.len() - usize::from(has_penalty)).min(STANDARD_SCORES);
        let column = |(at, &score)| match at {
            _ if at >= probabilities => Column::Constant(score),
            _ if at < probabilities / 2 => Column::Inverse,
            _ => Column::Direct,
        };
        Self {
            columns: scores.iter().enumerate().map(column).collect(),
            target_factors,
            labels: entry.labels().map(|labels| labels.map(|label| label.to_str_lossy().into_owned())),
            later_fields: entry.later_fields().map(|field| byte_tokens(field).count()).collect(),
            has_raw_quotes: false,
            has_entities: false,
        }
    }

    /// What training would have written, for a table that is empty or binarised.
    pub fn standard(table: &Table) -> Self {
        let mut scores = vec![1.0; table.weights.as_ref().map_or(STANDARD_SCORES, Vec::len)];
        if let [_, _, _, _, penalty] = &mut scores[..] {
            *penalty = std::f32::consts::E;
        }
        let entry = Entry { source: b"", target: b"", scores: b"", rest: Some(b"0-0") };
        Self::of(&entry, &scores, table.feature.as_ref().map_or(1, |feature| feature.factor_counts()[1]))
    }

    pub fn has_alignments(&self) -> bool {
        self.later_fields.first().is_some_and(|&links| links > 0)
    }

    /// An extra column that varies gets 1, whose logarithm leaves a total unchanged.
    pub fn see_scores(&mut self, scores: &[f32]) {
        for (column, &score) in self.columns.iter_mut().zip(scores) {
            if matches!(column, Column::Constant(constant) if *constant != score) {
                *column = Column::Constant(1.0);
            }
        }
    }

    /// Takes in what a copy of this shape has seen.
    pub fn see_columns(&mut self, other: &Self) {
        let differing = self.columns.iter_mut().zip(&other.columns).filter(|(own, other)| *own != *other);
        differing.for_each(|(own, _)| *own = Column::Constant(1.0));
    }

    pub fn see_text(&mut self, text: &[u8]) {
        if !self.has_entities {
            self.has_entities = text.contains_str("&apos;") || text.contains_str("&quot;");
            self.has_raw_quotes |= memchr::memchr2(b'\'', b'"', text).is_some();
        }
    }

    pub fn escaping(&self) -> Escaping {
        if self.has_raw_quotes && !self.has_entities { Escaping::Minimal } else { Escaping::Full }
    }

    /// What an entry says about its pair, and how often its source was seen.
    pub fn evidence(&self, entry: &Entry<'_>, scores: &[f32]) -> (PairStatistics, f32) {
        let of_kind = |kind| {
            self.columns
                .iter()
                .zip(scores)
                .filter(move |(column, _)| **column == kind)
                .map(|(_, score)| score.min(1.0))
        };
        let probability = of_kind(Column::Direct).next().unwrap_or(1.0);
        let inverse = of_kind(Column::Inverse).next().unwrap_or(probability);
        let lexical = (of_kind(Column::Direct).next_back().unwrap_or(1.0)
            * of_kind(Column::Inverse).next_back().unwrap_or(1.0))
        .sqrt();
        let counts = byte_tokens(entry.later_fields().nth(1).unwrap_or_default());
        let mut counts = counts.skip(1).map(|count| {
            fast_float2::parse(count).ok().filter(|count: &f32| (0.0..1e30).contains(count)).unwrap_or(0.0)
        });
        let source_count = counts.next().unwrap_or(0.0);
        let count = counts.next().unwrap_or((source_count * probability).round());
        (PairStatistics { probability, inverse, lexical, count }, source_count)
    }

    /// Both sides are escaped already. Each target word is aligned to the source word at its place.
    pub fn line(&self, source: &str, target: &str, scores: impl Iterator<Item = f32>) -> String {
        self.line_with(source, target, &decimals(scores, " "))
    }

    /// Like [`Self::line`], for scores that are written out already.
    pub fn line_with(&self, source: &str, target: &str, scores: &str) -> String {
        let [source_label, target_label] =
            self.labels.clone().map(|labels| labels.map(|label| format!(" {label}"))).unwrap_or_default();
        let mut line = format!("{source}{source_label} ||| {target}{target_label} ||| {scores}");
        for (field, &items) in self.later_fields.iter().enumerate() {
            line.push_str(" |||");
            match field {
                0 => {
                    let [sources, targets] = [source, target].map(|side| tokens(side).count());
                    line.extend(
                        (0..targets).map(|position| format!(" {}-{position}", position * sources / targets)),
                    );
                }
                1 => line.push_str(&" 1".repeat(items)),
                _ => {}
            }
        }
        line
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::Column::*;
    use super::*;

    fn shape(line: &str) -> Shape {
        let entry = Entry::parse(Path::new(""), 1, line.as_bytes()).unwrap();
        let mut scores = Vec::new();
        entry.read_scores(Path::new(""), 1, &mut scores).unwrap();
        Shape::of(&entry, &scores, 1)
    }

    #[test]
    fn columns_follow_the_score_count() {
        assert_eq!(shape("a ||| b ||| 0.5").columns, [Direct]);
        assert_eq!(shape("a ||| b ||| 0.5 0.5 2.7").columns, [Inverse, Direct, Constant(2.7)]);
        let mut wide = shape("a|||b|||1 1 1 1 2.7 0.3");
        wide.see_scores(&[0.1, 0.1, 0.1, 0.1, 2.7, 0.4]);
        assert_eq!(wide.columns, [Inverse, Inverse, Direct, Direct, Constant(2.7), Constant(1.0)]);
    }

    #[test]
    fn new_lines_have_the_tables_fields() {
        let line = |old| shape(old).line("x", "y z", [0.25].into_iter());
        assert_eq!(line("a ||| b ||| 1"), "x ||| y z ||| 0.25");
        assert_eq!(line("a ||| b ||| 1 ||| 0-0 ||| 4 3"), "x ||| y z ||| 0.25 ||| 0-0 0-1 ||| 1 1");
        assert_eq!(
            line("a ||| b ||| 1 ||| 0-0 ||| 4 3 2 ||| |||"),
            "x ||| y z ||| 0.25 ||| 0-0 0-1 ||| 1 1 1 ||| |||"
        );
    }
}

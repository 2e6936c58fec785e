//! The format of a phrase table's lines, so that its scores can be interpreted and new lines can look the
//! same.
//!
//! Tables differ in their number of scores, in the fields after the scores, and in how they escape quotes.
//! A [`TableShape`] starts from a table's first line, and its `see_` methods refine it during the scan. If
//! the table has `a ||| b ||| 1 ||| 0-0 ||| 4 3`, a new line will be
//! `x ||| y z ||| 0.25 ||| 0-0 0-1 ||| 1 1`.

use std::ops::Range;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::table::{Entry, STANDARD_SCORES};
use super::table_feature::PhraseTable;
use crate::lexicon::vocabulary::PairStatistics;
use crate::text::escape::Escaping;
use crate::text::{byte_tokens, decimals, tokens};

/// The last of several scores is, if it lies in this range, the phrase penalty of older tables. That is 2.718
/// (Euler's number), rounded in some way.
const PHRASE_PENALTIES: Range<f32> = 2.69..2.72;
/// A count outside this range is taken to be missing.
const VALID_COUNTS: Range<f32> = 0.0..1e30;
/// The alignment is the first of the fields after the scores.
const ALIGNMENT_FIELD: usize = 0;
/// The counts come next: those of the target, of the source and of the pair.
const COUNTS_FIELD: usize = 1;

/// What a column of scores means.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Column {
    /// p(source | target), or its lexical weight.
    Inverse,
    /// p(target | source), or its lexical weight.
    Direct,
    /// A phrase penalty, or a feature that lexfill knows nothing of. New lines get this value.
    Constant(f32),
}

/// The format of a table's lines. Model files hold it under the names of its fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableShape {
    pub columns: Vec<Column>,
    /// How many factors each target token has.
    pub target_factors: usize,
    /// In a hierarchical rule table, the labels such as `[X]` that end the source and the target.
    pub labels: Option<[String; 2]>,
    /// How many items each field after the scores holds in the first line: alignment, counts and so on.
    later_fields: Vec<usize>,
    /// Whether the table has `'` or `"`. Once `has_entities` is true, this no longer matters and is not
    /// updated.
    has_raw_quotes: bool,
    /// Whether the table has `&apos;` or `&quot;`.
    has_entities: bool,
}

impl TableShape {
    /// The shape of a table that starts with `entry`, which has these `scores`. Up to four scores, not
    /// counting a phrase penalty at the end, are taken for probabilities, and the first half of those
    /// (rounded down) for inverse ones. Any further scores start out as constant.
    pub fn of(entry: &Entry<'_>, scores: &[f32], target_factors: usize) -> Self {
        let has_penalty =
            scores.len() > 1 && scores.last().is_some_and(|last| PHRASE_PENALTIES.contains(last));
        let probabilities = (scores.len() - usize::from(has_penalty)).min(STANDARD_SCORES);
        let column = |(index, &score)| {
            if index < probabilities / 2 {
                Column::Inverse
            } else if index < probabilities {
                Column::Direct
            } else {
                Column::Constant(score)
            }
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

    /// The shape that Moses' training would have written, for a table that is empty or binarised. It has a
    /// score for each of the table's weights (four without an ini), an alignment, and no counts. Of exactly
    /// five scores, the last is the phrase penalty.
    pub fn standard(table: &PhraseTable) -> Self {
        let mut scores = vec![1.0; table.weights.as_ref().map_or(STANDARD_SCORES, Vec::len)];
        if let [_, _, _, _, penalty] = &mut scores[..] {
            *penalty = std::f32::consts::E;
        }
        // `rest` holds the fields after the scores.
        let entry = Entry { source: b"", target: b"", scores: b"", rest: Some(b"0-0") };
        Self::of(&entry, &scores, table.target_factor_count().unwrap_or(1))
    }

    pub fn has_alignments(&self) -> bool {
        self.later_fields.first().is_some_and(|&links| links > 0)
    }

    /// Takes in a line's scores. A [`Column::Constant`] that turns out to vary gets the value 1 in new lines,
    /// whose logarithm leaves a total unchanged.
    pub fn see_scores(&mut self, scores: &[f32]) {
        for (column, &score) in self.columns.iter_mut().zip(scores) {
            if matches!(column, Column::Constant(constant) if *constant != score) {
                *column = Column::Constant(1.0);
            }
        }
    }

    /// Takes in a `copy` of this shape that has seen other lines on another thread. A column that varied
    /// there gets the value 1 here too.
    pub fn see_columns(&mut self, copy: &Self) {
        for (column, in_copy) in self.columns.iter_mut().zip(&copy.columns) {
            if column != in_copy {
                *column = Column::Constant(1.0);
            }
        }
    }

    /// Looks for raw and escaped quotes in a block of the table.
    pub fn see_text(&mut self, text: &[u8]) {
        if !self.has_entities {
            self.has_entities = text.contains_str("&apos;") || text.contains_str("&quot;");
            self.has_raw_quotes |= memchr::memchr2(b'\'', b'"', text).is_some();
        }
    }

    /// How new lines must be escaped. Quotes and ampersands stay raw only if the table has raw quotes and no
    /// escaped ones.
    pub fn escaping(&self) -> Escaping {
        if self.has_raw_quotes && !self.has_entities { Escaping::Minimal } else { Escaping::Full }
    }

    /// Returns an entry's statistics, and how often its source was seen. The scores are capped at 1, and both
    /// counts are zero if the line has none. If the table has no inverse probability, the direct one stands
    /// in for it.
    pub fn statistics(&self, entry: &Entry<'_>, scores: &[f32]) -> (PairStatistics, f32) {
        let scores_of = |kind| {
            let columns = self.columns.iter().zip(scores);
            columns.filter(move |(column, _)| **column == kind).map(|(_, score)| score.min(1.0))
        };
        // In each direction, the phrase probability comes first and the lexical weight last. A single column
        // serves as both.
        let probability = scores_of(Column::Direct).next().unwrap_or(1.0);
        let inverse = scores_of(Column::Inverse).next().unwrap_or(probability);
        let direct_lexical = scores_of(Column::Direct).next_back().unwrap_or(1.0);
        let inverse_lexical = scores_of(Column::Inverse).next_back().unwrap_or(1.0);
        let lexical = (direct_lexical * inverse_lexical).sqrt();

        let parse_count = |text| {
            fast_float2::parse(text).ok().filter(|count: &f32| VALID_COUNTS.contains(count)).unwrap_or(0.0)
        };
        let counts_field = entry.later_fields().nth(COUNTS_FIELD).unwrap_or_default();
        let mut counts = byte_tokens(counts_field).skip(1).map(parse_count);
        let source_count = counts.next().unwrap_or(0.0);
        // Older tables lack the pair's count.
        let count = counts.next().unwrap_or((source_count * probability).round());
        (PairStatistics { probability, inverse, lexical, count }, source_count)
    }

    /// Formats a new entry from a source and a target that are escaped already. It gets the table's labels
    /// and fields, if any: its alignment is diagonal, its counts are 1, and further fields are empty.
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
                ALIGNMENT_FIELD => {
                    let [sources, targets] = [source, target].map(|side| tokens(side).count());
                    line.extend(
                        (0..targets).map(|position| format!(" {}-{position}", position * sources / targets)),
                    );
                }
                COUNTS_FIELD => line.push_str(&" 1".repeat(items)),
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

    fn shape(line: &str) -> TableShape {
        let entry = Entry::parse(Path::new(""), 1, line.as_bytes()).unwrap();
        let mut scores = Vec::new();
        entry.read_scores(Path::new(""), 1, &mut scores).unwrap();
        TableShape::of(&entry, &scores, 1)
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

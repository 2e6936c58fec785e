//! A system's lexicalised reordering table, and the lines that it needs for new phrase pairs.
//!
//! A line usually reads `source ||| target ||| probabilities`, with one probability for each orientation
//! (such as monotone, swap and discontinuous) in each direction. If a pair has no line, Moses takes all its
//! probabilities to be 1, so it would move new options about at no cost.
//!
//! A table that is binarised or large gets no new lines. They go into its *supplement* instead: a small table
//! under a second feature of the same type and weights. Probability 1 adds nothing to the decoder's total, so
//! each pair scores by the one table that has it, just as if the two were merged.

use std::path::PathBuf;

use super::ini::{Feature, Ini};
use crate::error::Result;
use crate::text::decimal;

/// Moses' training adds this to each orientation's count.
const SMOOTHING: f32 = 0.5;

/// A `LexicalReordering` feature of the ini, and its file.
#[derive(Default)]
pub struct ReorderingTable {
    /// The path is empty if the feature names no file, because its scores are inside the phrase table.
    pub path: PathBuf,
    /// Whether the table is a text file, gzipped or not. It is false for a binarised table, and without a
    /// file.
    pub is_text: bool,
    pub feature: Feature,
    /// How many scores each line has.
    pub score_count: usize,
}

impl ReorderingTable {
    pub(super) fn from_feature(ini: &Ini, feature: Feature) -> Result<Self> {
        let mut table = Self::default();
        if feature.get("path").is_some() {
            // The first of these suffixes with which the file exists is taken. So, as in Moses, a binarised
            // file is preferred to a text file. If none exists, the bare path counts as a text file.
            let (path, suffix) = ini.feature_file(&feature, &[".minlexr", ".binlexr.idx", "", ".gz"])?;
            table.path = path;
            table.is_text = !suffix.contains("lexr");
        }
        ini.required(&feature, "type")?;
        Ok(Self { score_count: ini.score_count(&feature)?, feature, ..table })
    }

    /// The text table that lies beside a binarised one, if there is one. It is named so that the binarised
    /// file does not hide it, which leaves only a gzipped table.
    pub fn text_beside_binary(&self) -> Option<PathBuf> {
        let named = self.path.to_str()?.strip_suffix(".minlexr")?;
        Some(PathBuf::from(format!("{named}.gz"))).filter(|text| text.is_file())
    }

    /// The name of the feature that supplements this one with the scores of new pairs.
    pub fn name_of_supplement(&self) -> String {
        format!("{}New", self.feature.name)
    }

    /// The start of a pair's line, up to its scores. That depends on a part of the model's type, such as the
    /// `fe` of `wbe-msd-bidirectional-fe`. With `e`, the model is conditioned on the target alone, with `f`
    /// on the source alone, and otherwise on both.
    pub fn key(&self, source: &str, target: &str) -> String {
        if !self.has_source() {
            format!("{target} |||")
        } else if self.type_has("f") {
            format!("{source} |||")
        } else {
            format!("{source} ||| {target} |||")
        }
    }

    /// Whether each line starts with a source phrase.
    pub fn has_source(&self) -> bool {
        !self.type_has("e")
    }

    /// Whether each line has both a source phrase and a target phrase.
    pub fn is_conditioned_on_pairs(&self) -> bool {
        self.has_source() && !self.type_has("f")
    }

    /// Whether the model's type, such as `wbe-msd-bidirectional-fe`, has this part.
    fn type_has(&self, wanted: &str) -> bool {
        self.feature.get("type").is_some_and(|kind| kind.split('-').any(|part| part == wanted))
    }

    /// The scores that Moses' training gives a pair that it saw once, in monotone order.
    pub fn scores_of_new_pair(&self) -> Vec<String> {
        let directions = if self.type_has("bidirectional") { 2 } else { 1 };
        let orientations = (self.score_count / directions).max(1);
        let score = |column: usize| {
            // Monotone is the first orientation of each direction.
            let count = if column.is_multiple_of(orientations) { 1.0 } else { 0.0 };
            decimal((count + SMOOTHING) / (1.0 + SMOOTHING * orientations as f32))
        };
        (0..self.score_count).map(score).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_follow_the_models_type() {
        let line = |kind: &str, scores| {
            let model = ReorderingTable {
                score_count: scores,
                feature: Feature { arguments: vec![("type".into(), kind.into())], ..Default::default() },
                ..Default::default()
            };
            format!("{} {}", model.key("a", "b"), model.scores_of_new_pair().join(" "))
        };
        // Of three orientations, monotone gets (1 + 0.5) / 2.5 and each other 0.5 / 2.5. Of two orientations,
        // monotone gets 1.5 / 2 and the other 0.5 / 2.
        assert_eq!(line("wbe-msd-bidirectional-fe-allff", 6), "a ||| b ||| 0.6 0.2 0.2 0.6 0.2 0.2");
        assert_eq!(line("monotonicity-f", 2), "a ||| 0.75 0.25");
    }
}

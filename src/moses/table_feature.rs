//! A phrase table as the ini describes it: its file, its weights and its table limit.
//!
//! The table's contents are not read here. `table.rs` parses its lines.

use std::path::{Path, PathBuf};

use super::ini::{Feature, Ini};
use crate::error::Result;

/// Moses keeps this many options of a phrase unless `table-limit` says otherwise.
pub const DEFAULT_TABLE_LIMIT: usize = 20;
/// A file of more bytes than this is a large table. Gzipped, it has over five million lines.
const LARGE_TABLE_BYTES: u64 = 100_000_000;
/// Features of these kinds read a text file.
const TEXT_KINDS: [&str; 2] = ["PhraseDictionaryMemory", "PhraseDictionaryScope3"];

/// One of a system's phrase tables.
#[derive(Clone, Default)]
pub struct PhraseTable {
    /// The path is empty for a kind of table that has no file.
    pub path: PathBuf,
    /// Whether the table is a text file, whose entries lexfill can read. A binarised table is not.
    pub is_text: bool,
    /// The table's line in the ini's `[feature]` section; `None` without an ini.
    pub feature: Option<Feature>,
    /// The weight of each score; `None` without an ini. A table that is consulted as a member of a group (a
    /// feature that combines tables, such as `PhraseDictionaryGroup`) has the weights that the group gives
    /// its scores, if it gives any.
    pub weights: Option<Vec<f32>>,
    /// How many options of a phrase Moses keeps; zero for all.
    pub limit: usize,
    /// The number of the decoding path of `[mapping]` that consults the table, if any does. A group of tables
    /// has none, since its members take its place.
    pub decoding_path: Option<usize>,
}

impl PhraseTable {
    pub(super) fn from_feature(ini: &Ini, feature: Feature) -> Result<Self> {
        let score_count = ini.score_count(&feature)?;
        let is_text = TEXT_KINDS.contains(&feature.kind.as_str());
        let path = if is_text {
            // A relative path starts at the working directory if the file is there, and else at the ini's
            // folder.
            ini.locate(ini.required(&feature, "path")?)
        } else if feature.get("path").is_some() {
            // The ini may name a binarised table without its suffix. The first of these that exists is taken.
            ini.feature_file(&feature, &["", ".minphr", ".binphr.idx"])?.0
        } else {
            PathBuf::new()
        };
        let weights = ini.weights(&feature, score_count)?;
        let limit = match feature.get("table-limit") {
            Some(limit) => ini.parse(feature.line, limit)?,
            None => DEFAULT_TABLE_LIMIT,
        };
        Ok(Self { path, is_text, weights: Some(weights), limit, feature: Some(feature), decoding_path: None })
    }

    /// The source factors and the target factors, each as a list such as "0,1". Without an ini, both are "0".
    pub(super) fn factors(&self) -> [&str; 2] {
        self.feature.as_ref().map_or(["0"; 2], Feature::factors)
    }

    /// How many factors a target token has; `None` without an ini.
    pub(super) fn target_factor_count(&self) -> Option<usize> {
        let [_, target] = self.feature.as_ref()?.factor_counts();
        Some(target)
    }
}

/// Whether a phrase table or a reordering table is too large to read or to copy for every text.
pub fn is_large(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > LARGE_TABLE_BYTES)
}

/// Whether `[mapping]` counts this feature among the phrase tables.
pub fn is_table(feature: &Feature) -> bool {
    feature.kind.starts_with("PhraseDictionary")
        || ["ProbingPT", "Mmsapt", "RuleTable"].contains(&feature.kind.as_str())
}

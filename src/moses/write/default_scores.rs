//! Gives new phrase pairs reordering scores when no reordering table can get lines for them, as in a stream.
//!
//! A stream's pairs are not known when Moses loads its reordering tables, so Moses would give them
//! probability 1 in every orientation. If the ini's reordering feature has the argument `default-scores`,
//! Moses gives them that argument's scores.

use crate::moses::ini::Ini;
use crate::moses::reordering::ReorderingTable;
use crate::moses::system::System;
use crate::progress::Progress;

/// Sets the feature's `default-scores` to the scores of a pair that was seen once, in monotone order, if they
/// [are needed](are_needed). An old-style ini cannot hold them, and the user gets a note instead.
pub fn add(ini: &mut Ini, system: &System, reordering: &ReorderingTable, progress: &dyn Progress) {
    if !are_needed(system, reordering) {
        return;
    }
    let scores = reordering.scores_of_new_pair().join(",");
    let is_set = ini.set_argument(reordering.feature.line, "default-scores", &scores);
    if !is_set {
        progress.note("an old-style ini cannot give new pairs the scores that its reordering table lacks");
    }
}

/// Whether the feature has a table file and no default scores yet, and the decoder can take them, which
/// moses2 cannot. Of a table and its supplement, only the table takes them.
pub fn are_needed(system: &System, reordering: &ReorderingTable) -> bool {
    let feature = &reordering.feature;
    let is_supplement = system.reorderings.iter().any(|other| other.name_of_supplement() == feature.name);
    feature.get("default-scores").is_none()
        && feature.get("path").is_some()
        && !is_supplement
        && !system.runs_moses2()
}

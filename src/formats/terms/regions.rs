//! Chooses among a concept's targets for several regions, such as "colour" (en-GB) and "color" (en-US).
//!
//! The user names the wanted region in `--target-lang`. An empty region stands for the language as a whole.

use std::collections::BTreeSet;
use std::path::Path;

use super::concept::{Concept, Term};
use crate::error::{Error, Result};

/// Returns the region whose `targets` are used, or `None` if none will do. `wanted` is empty if the user has
/// named no region.
///
/// The `wanted` region wins, and then the language as a whole. The first target's region stands in only if
/// the user wants none in particular, since zh-CN cannot replace zh-TW.
pub(super) fn choose(targets: &[Term], wanted: &str) -> Option<String> {
    let has_region = |region: &str| targets.iter().any(|term| term.region == region);
    if has_region(wanted) {
        Some(wanted.to_owned())
    } else if has_region("") {
        Some(String::new())
    } else if wanted.is_empty() {
        targets.first().map(|term| term.region.clone())
    } else {
        None
    }
}

/// Fails if all of a concept's targets have a region, and some target differs from the first in both region
/// and text. This check is for when the user has named no region, so that [`choose`] would have to pick
/// one arbitrarily.
pub(super) fn ensure_no_choice_is_needed(path: &Path, concepts: &[Concept]) -> Result<()> {
    for Concept { line, targets, .. } in concepts {
        let Some(first) = targets.first() else { continue };
        let are_all_regional = targets.iter().all(|term| !term.region.is_empty());
        let regions_differ =
            targets.iter().any(|term| term.region != first.region && term.text != first.text);
        if are_all_regional && regions_differ {
            let regions: BTreeSet<&str> = targets.iter().map(|term| term.region.as_str()).collect();
            let problem =
                format!("the entry has targets for the regions {}", Vec::from_iter(regions).join(" and "));
            return Err(Error::at_line(path, *line, problem, "name one with --target-lang, as in en-GB"));
        }
    }
    Ok(())
}

//! Reads termbases, and gives one [`Instruction`] for each source term.
//!
//! A termbase may be TBX, TMX or MultiTerm's XML (`xml.rs`), gettext PO (`po.rs`), JSON (`json.rs`), a sheet
//! with a concept on each row (`sheet.rs`), or a sheet from IATE, the European Union's termbase (`iate.rs`).
//! `cells.rs` cleans a cell of what is no part of its term, and `alternatives.rs` splits one that lists several
//! terms.
//!
//! Each reader gives [`Concept`]s: source terms and target terms that mean the same. `regions.rs` then
//! chooses among the target language's regions, such as en-GB, and `targets.rs` gathers each source's targets
//! from all concepts and files. Every concept that is left out on the way is listed in [`DroppedTerms`], with
//! the reason.

mod alternatives;
mod cells;
mod concept;
mod dropped;
mod iate;
mod json;
mod po;
mod regions;
mod sheet;
mod targets;
#[cfg(test)]
mod tests;
mod xml;

use std::path::{Path, PathBuf};

use self::concept::{Concept, DropReason, NO_TERM_PAIRS};
pub use self::dropped::DroppedTerms;
use self::targets::TargetsBySource;
use super::file::FileContent;
use super::sheet::{ColumnNames, WorkbookNumbers};
use crate::error::{Error, Result};
use crate::language::{ExpectedLanguages, Language};
use crate::lexicon::Instruction;
use crate::progress::Progress;

/// The contents of all termbase files together.
pub struct Termbase {
    /// There is one instruction for each source term, in the order of the files.
    pub terms: Vec<Instruction>,
    pub dropped: DroppedTerms,
}

/// Reads the files at `paths` as one termbase, for the system's `expected` languages. `columns` has the names
/// that the user gave for a sheet's source and target columns, if any. A file without any usable concept is
/// an error. So is a concept that has only regional targets, which differ between regions, if the user has
/// stated no region for the target language.
pub fn read(
    paths: &[PathBuf],
    columns: &ColumnNames,
    expected: &ExpectedLanguages,
    progress: &dyn Progress,
) -> Result<Termbase> {
    let wanted_region = expected.stated.target_lang.as_ref().map_or("", Language::region);
    let mut targets = TargetsBySource::default();
    let mut dropped = DroppedTerms::default();

    for path in paths {
        let concepts = read_concepts(path, columns, expected, progress)?;
        if wanted_region.is_empty() {
            regions::ensure_no_choice_is_needed(path, &concepts)?;
        }

        let mut has_usable_concept = false;
        for concept in concepts {
            if let Some(concept) = usable_part(concept, wanted_region, path, &mut dropped) {
                targets.add(concept);
                has_usable_concept = true;
            }
        }
        if !has_usable_concept {
            dropped.report(progress);
            return Err(Error::in_file(path, NO_TERM_PAIRS, "check --source-lang and --target-lang"));
        }
    }

    dropped.report(progress);
    Ok(Termbase { terms: targets.into_instructions(), dropped })
}

fn read_concepts(
    path: &Path,
    columns: &ColumnNames,
    expected: &ExpectedLanguages,
    progress: &dyn Progress,
) -> Result<Vec<Concept>> {
    match FileContent::read(path, WorkbookNumbers::AsDisplayed)? {
        FileContent::Sheet(sheet) => match iate::IateColumns::of(&sheet) {
            Some(iate_columns) => iate::concepts(&sheet, iate_columns, expected, progress),
            None => sheet::concepts(sheet, columns, expected, progress),
        },
        FileContent::Xml(document) => xml::concepts(path, &document, expected, progress),
        FileContent::Po(bytes) => po::concepts(path, &bytes, expected),
        FileContent::Json(bytes) => json::concepts(path, &bytes),
    }
}

/// Returns the concept with only the targets of one region, or `None` if it is of no use; then it is recorded
/// in `dropped`. The `wanted_region` comes first, and then the language as a whole. If none is wanted (""),
/// the first target's region is the last resort.
///
/// A concept that is marked "do not translate" is returned whole. If it has a translation all the same, it is
/// also recorded, since that translation is not used.
fn usable_part(
    mut concept: Concept,
    wanted_region: &str,
    path: &Path,
    dropped: &mut DroppedTerms,
) -> Option<Concept> {
    if let Some(reason) = concept.reason_to_drop() {
        dropped.add(path, &concept, reason);
        return None;
    }
    if concept.is_never_translated() {
        if concept.has_translation() {
            dropped.add(path, &concept, DropReason::TargetOfKeptTerm);
        }
        return Some(concept);
    }

    let Some(region) = regions::choose(&concept.targets, wanted_region) else {
        dropped.add(path, &concept, DropReason::OtherRegion);
        return None;
    };
    concept.targets.retain(|term| term.region == region);
    Some(concept)
}

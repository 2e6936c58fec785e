//! Works out which phrase tables Moses consults, and on which decoding path.
//!
//! `[mapping]` lists the decoding steps: `1 T 2` means that path 1 translates with table 2. A table may also
//! be a group that combines other tables, and then its members take its place. lexfill serves systems
//! with one table on each path, and refuses the others here.

use super::ini::{Ini, is_true};
use super::table_feature::PhraseTable;
use crate::error::{Error, Result};
use crate::text::tokens;

const ONE_STEP_HELP: &str =
    "a new word would need an entry in every step; lexfill serves systems whose paths each have one table";
/// Tables of these kinds combine other tables.
const GROUP_KINDS: [&str; 2] = ["PhraseDictionaryGroup", "PhraseDictionaryMultiModel"];
/// These kinds of binary table have a fixed set of entries, so Moses can be asked which words they lack.
const BINARY_KINDS: [&str; 6] = [
    "PhraseDictionaryCompact",
    "PhraseDictionaryBinary",
    "PhraseDictionaryOnDisk",
    "PhraseDictionaryBitextSampling",
    "ProbingPT",
    "Mmsapt",
];

/// Sets the `decoding_path` of each table that Moses consults. `tables` must be in the order of the ini, by
/// which `[mapping]` numbers them. Without a `[mapping]`, only the first is consulted. The members of a group
/// also get their weights and limit from it.
pub(super) fn assign_decoding_paths(ini: &Ini, tables: &mut [PhraseTable]) -> Result<()> {
    if tables.is_empty() {
        return Err(Error::in_file(
            ini.path(),
            "the ini names no phrase table",
            "check its [feature] section",
        ));
    }
    let mut steps: Vec<(usize, &str)> = ini.values("mapping").collect();
    if steps.is_empty() {
        steps.push((0, "0 T 0"));
    }
    for (line, step) in steps {
        assign_step(ini, line, step, tables)?;
    }

    // A member may itself be a group, and must get its path before it can pass that on. The ini lists a group
    // after its members, so we go backwards.
    for index in (0..tables.len()).rev() {
        replace_group_by_members(ini, tables, index)?;
    }
    for table in tables.iter().filter(|table| table.decoding_path.is_some()) {
        check_kind(ini, table)?;
    }
    Ok(())
}

/// Applies the `step` on this `line` of the ini. It reads `path T table`, or `T table` for path 0.
fn assign_step(ini: &Ini, line: usize, step: &str, tables: &mut [PhraseTable]) -> Result<()> {
    let (path, index) = match tokens(step).collect::<Vec<_>>()[..] {
        [path, "T", index] => (ini.parse::<u8>(line, path)?.into(), index),
        ["T", index] => (0, index),
        [.., "G", _] => {
            let problem = "this factored system translates in several steps, with a generation step";
            return Err(ini.error(line, problem, ONE_STEP_HELP));
        }
        _ => return Err(ini.error(line, "this is not a decoding step", "write it as `0 T 0`")),
    };
    if tables.iter().any(|table| table.decoding_path == Some(path)) {
        let problem = "two tables share a decoding path, so each word must be in both";
        return Err(ini.error(line, problem, ONE_STEP_HELP));
    }
    let Some(table) = tables.get_mut(ini.parse::<usize>(line, index)?) else {
        return Err(ini.error(line, format!("there is no table {index}"), "tables count from 0"));
    };
    table.decoding_path = Some(path);
    Ok(())
}

/// If the table at `index` is a group with a decoding path, its members take over that path, each with the
/// weights that the group gives its scores, if it gives any. So several members may share a path. Of a
/// restricted group, only the first member does this.
fn replace_group_by_members(ini: &Ini, tables: &mut [PhraseTable], index: usize) -> Result<()> {
    let table = &mut tables[index];
    // A table's `feature` is its line in `[feature]`, whose first word is the `kind`.
    let group = table.feature.clone().filter(|feature| GROUP_KINDS.contains(&feature.kind.as_str()));
    let Some(group) = group else { return Ok(()) };
    let Some(path) = table.decoding_path.take() else { return Ok(()) };
    let group_weights = table.weights.clone().unwrap_or_default();
    let group_limit = table.limit;

    // A group either lists its members' scores side by side, or interpolates them into one set of columns.
    let is_side_by_side = group.kind == "PhraseDictionaryGroup"
        || group.get("mode").is_some_and(|mode| mode.starts_with("all"));
    // A restricted group offers only the pairs that its first member has.
    let is_restricted =
        group.get("restrict").is_some_and(is_true) || group.get("mode") == Some("all-restrict");
    let names = group.get("members").or(group.get("components")).unwrap_or_default().split(',');

    let mut first_column = 0;
    for name in names.take(if is_restricted { 1 } else { usize::MAX }) {
        let is_member = |table: &&mut PhraseTable| {
            name != group.name && table.feature.as_ref().is_some_and(|feature| feature.name == name)
        };
        let Some(member) = tables.iter_mut().find(is_member) else {
            let problem = format!("{} has no member named {name:?}", group.name);
            return Err(ini.error(group.line, problem, "correct its list"));
        };
        let columns = member.weights.as_ref().map_or(0, Vec::len);
        if let Some(weights) = group_weights.get(first_column..first_column + columns) {
            member.weights = Some(weights.to_vec());
        }
        // The stricter table limit holds, and zero means no limit.
        member.limit = [member.limit, group_limit].into_iter().filter(|&limit| limit > 0).min().unwrap_or(0);
        member.decoding_path = Some(path);
        if is_side_by_side {
            first_column += columns;
        }
    }
    Ok(())
}

/// Fails for a table of the ini that is neither a text table nor of one of the [`BINARY_KINDS`].
fn check_kind(ini: &Ini, table: &PhraseTable) -> Result<()> {
    let Some(feature) = &table.feature else { return Ok(()) };
    if table.is_text || BINARY_KINDS.contains(&feature.kind.as_str()) {
        return Ok(());
    }
    Err(ini.error(
        feature.line,
        format!("a {} makes its entries as it decodes, so its unknown words cannot be told", feature.kind),
        "augment the system without this table, and add it to the new ini",
    ))
}

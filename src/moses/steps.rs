//! Which tables Moses consults: `[mapping]`, and tables that stand for a group of others.

use super::ini::{Ini, is_true};
use super::system::Table;
use crate::error::{Error, Result};
use crate::text::tokens;

const ONE_STEP: &str =
    "a new word would need an entry in every step; lexfill serves systems whose paths each have one table";
const GROUPS: [&str; 2] = ["PhraseDictionaryGroup", "PhraseDictionaryMultiModel"];
/// These are fixed lists of entries, so Moses can say which words they lack.
const BINARY_TABLES: [&str; 6] = [
    "PhraseDictionaryCompact",
    "PhraseDictionaryBinary",
    "PhraseDictionaryOnDisk",
    "PhraseDictionaryBitextSampling",
    "ProbingPT",
    "Mmsapt",
];

/// Reads `[mapping]`, whose lines are `path T table` or `T table`.
pub(super) fn assign_decoding_paths(ini: &Ini, tables: &mut [Table]) -> Result<()> {
    if tables.is_empty() {
        return Err(Error::in_file(
            ini.path(),
            "the ini names no phrase table",
            "check its [feature] section",
        ));
    }
    let mut steps: Vec<(usize, &str)> = ini.values("mapping").collect();
    steps.extend(steps.is_empty().then_some((0, "0 T 0")));
    for (line, step) in steps {
        let (path, index) = match tokens(step).collect::<Vec<_>>()[..] {
            [path, "T", index] => (ini.parse::<u8>(line, path)?.into(), index),
            ["T", index] => (0, index),
            [.., "G", _] => {
                let problem = "this factored system translates in several steps, with a generation step";
                return Err(ini.error(line, problem, ONE_STEP));
            }
            _ => return Err(ini.error(line, "this is not a decoding step", "write it as `0 T 0`")),
        };
        if tables.iter().any(|table| table.decoding_path == Some(path)) {
            return Err(ini.error(
                line,
                "two tables share a decoding path, so each word must be in both",
                ONE_STEP,
            ));
        }
        let table = tables.get_mut(ini.parse::<usize>(line, index)?);
        let table = table
            .ok_or_else(|| ini.error(line, format!("there is no table {index}"), "tables count from 0"))?;
        table.decoding_path = Some(path);
    }
    (0..tables.len()).rev().try_for_each(|at| dissolve_group(ini, tables, at))?;
    tables.iter().filter(|table| table.decoding_path.is_some()).try_for_each(|table| check_kind(ini, table))
}

/// A group's members take its place, each with the weights that the group gives its scores.
fn dissolve_group(ini: &Ini, tables: &mut [Table], at: usize) -> Result<()> {
    let group = tables[at].feature.clone().filter(|feature| GROUPS.contains(&feature.kind.as_str()));
    let Some((group, path)) = group.zip(tables[at].decoding_path) else { return Ok(()) };
    let (weights, limit) = (tables[at].weights.clone().unwrap_or_default(), tables[at].limit);
    let is_side_by_side =
        group.kind == GROUPS[0] || group.get("mode").is_some_and(|mode| mode.starts_with("all"));
    let is_first_alone =
        group.get("restrict").is_some_and(is_true) || group.get("mode") == Some("all-restrict");
    let names = group.get("members").or(group.get("components")).unwrap_or_default().split(',');
    let mut offset = 0;
    tables[at].decoding_path = None;
    for name in names.take(if is_first_alone { 1 } else { usize::MAX }) {
        let is_it = |table: &&mut Table| table.feature.as_ref().is_some_and(|feature| feature.name == name);
        let member = tables.iter_mut().find(is_it).filter(|_| name != group.name).ok_or_else(|| {
            ini.error(group.line, format!("{} has no member named {name:?}", group.name), "correct its list")
        })?;
        let scores = member.weights.as_ref().map_or(0, Vec::len);
        member.weights = weights.get(offset..offset + scores).map(<[f32]>::to_vec).or(member.weights.take());
        member.limit = [member.limit, limit].into_iter().filter(|&limit| limit > 0).min().unwrap_or(0);
        member.decoding_path = Some(path);
        offset += if is_side_by_side { scores } else { 0 };
    }
    Ok(())
}

fn check_kind(ini: &Ini, table: &Table) -> Result<()> {
    match table
        .feature
        .as_ref()
        .filter(|feature| !table.is_text && !BINARY_TABLES.contains(&feature.kind.as_str()))
    {
        None => Ok(()),
        Some(feature) => Err(ini.error(
            feature.line,
            format!(
                "a {} makes its entries as it decodes, so its unknown words cannot be told",
                feature.kind
            ),
            "augment the system without this table, and add it to the new ini",
        )),
    }
}

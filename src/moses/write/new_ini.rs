//! Makes the augmented system's moses.ini: the user's own, pointed at the new files.
//!
//! A merged table replaces the main table's path. Any other new table becomes a feature on a decoding path of
//! its own, with the main table's weights. The term table has one more weight, for its bonus. For markup,
//! `xml-input` is turned on.

use std::path::Path;

use super::default_scores;
use super::destination::{Destination, Form, NewReordering};
use super::entries::NewEntries;
use super::markup::Markup;
use super::term_table::BONUS_WEIGHT;
use crate::error::Result;
use crate::moses::ini::Ini;
use crate::moses::paths::absolute_for_moses;
use crate::moses::reordering::ReorderingTable;
use crate::moses::system::System;
use crate::moses::table_feature::is_table;
use crate::progress::Progress;

/// Returns the new ini, which names the files of the `destination`. If the system has no ini, this returns
/// `None`, and a note tells the user what to set instead, if anything.
pub fn rewrite(
    system: &System,
    destination: &Destination,
    entries: &NewEntries<'_>,
    markup: &Markup,
    progress: &dyn Progress,
) -> Result<Option<Ini>> {
    let Some((mut ini, main)) = system.ini.clone().zip(system.main_table().feature.as_ref()) else {
        advise_without_ini(system, destination, entries, markup, progress);
        return Ok(None);
    };
    ini.make_paths_absolute()?;
    if let Some([temporary, copy]) = &destination.copied_file {
        let temporary = absolute_for_moses(temporary)?;
        for feature in ini.features().iter().filter(|feature| feature.get("path") == Some(&temporary)) {
            ini.set_argument(feature.line, "path", &absolute_for_moses(copy)?);
        }
    }

    for (reordering, new) in system.reorderings.iter().zip(&destination.reorderings) {
        match new {
            NewReordering::Copy(path) | NewReordering::PlainCopy(path) => {
                // If the new file is binarised, Moses adds its extension ".minlexr" itself.
                let named = if destination.is_binarised { path.with_extension("") } else { path.clone() };
                ini.set_argument(reordering.feature.line, "path", &absolute_for_moses(&named)?);
            }
            NewReordering::Supplement(path) => add_supplement(&mut ini, reordering, path)?,
            NewReordering::DefaultScores => default_scores::add(&mut ini, system, reordering, progress),
            NewReordering::Unchanged => {}
        }
    }

    match &destination.table {
        Some(path) if destination.form == Form::Merged => {
            ini.set_argument(main.line, "path", &absolute_for_moses(path)?);
            if destination.is_binarised {
                // An unnamed feature would change its name with its kind, and lose its weights.
                ini.set_argument(main.line, "name", &main.name);
                ini.set_kind(main.line, "PhraseDictionaryCompact");
            }
            // Options beyond `table-limit` need a table of their own. Raising the limit instead would give
            // known words more options too.
            if let Some(path) = &destination.overflow {
                add_table(&mut ini, system, NewTable::of_options(system, destination, path))?;
            }
        }
        Some(path) => add_table(&mut ini, system, NewTable::of_options(system, destination, path))?,
        // Only the markup form has no table.
        None => markup.switch_on(&mut ini, system, progress),
    }
    if let Some(path) = &destination.term_table {
        add_table(&mut ini, system, NewTable::of_terms(system, path))?;
    }
    Ok(Some(ini))
}

/// Adds the feature of a reordering table's supplement, with that table's type, factors and weights.
fn add_supplement(ini: &mut Ini, reordering: &ReorderingTable, path: &Path) -> Result<()> {
    let feature = &reordering.feature;
    let path = absolute_for_moses(path)?;
    let kind = feature.get("type").unwrap_or_default();
    let [source, target] = feature.factors();
    let count = reordering.score_count;
    let weights: Vec<String> = ini.weights(feature, count)?.iter().map(f32::to_string).collect();
    if ini.is_old_style() {
        ini.append("distortion-file", &format!("{source}-{target} {kind} {count} {path}"));
        for weight in &weights {
            ini.append("weight-d", weight);
        }
        return Ok(());
    }

    let name = reordering.name_of_supplement();
    // Moses rejects `tuneable` on a reordering feature, so only the n-best merger can hide this one.
    let arguments = format!("type={kind} input-factor={source} output-factor={target} path={path}");
    ini.append("feature", &format!("LexicalReordering name={name} num-features={count} {arguments}"));
    ini.append("weight", &format!("{name}= {}", weights.join(" ")));
    Ok(())
}

/// Notes the flags that Moses needs for markup, or the `table-limit` that it needs if a word has more
/// options, apart from competing ones, than the limit lets through. A limit of 0 means none.
fn advise_without_ini(
    system: &System,
    destination: &Destination,
    entries: &NewEntries<'_>,
    markup: &Markup,
    progress: &dyn Progress,
) {
    let limit = system.main_table().limit;
    let most_options = entries.most_options();
    if destination.form == Form::Markup {
        let brackets = markup.unusual_brackets().map(|pair| format!(" -xml-brackets '{pair}'"));
        progress.note(&format!("run Moses with -xml-input inclusive{}", brackets.unwrap_or_default()));
    } else if limit > 0 && most_options > limit {
        progress.note(&format!(
            "Moses keeps {limit} options a word by default; give this table table-limit={most_options}"
        ));
    }
}

/// A table on a decoding path of its own.
struct NewTable<'a> {
    path: &'a Path,
    /// The feature's name is this prefix and the first free number.
    name: &'static str,
    weights: Vec<f32>,
    /// Whether tuning sees the feature. An old-style ini has no way to hide it.
    is_tuneable: bool,
    /// Whether the table is always consulted. Otherwise it serves only words that are left without an
    /// option.
    competes: bool,
}

impl<'a> NewTable<'a> {
    /// The second table, or the overflow table. With the main table's weights, an entry scores just as it
    /// would in a merged table.
    fn of_options(system: &System, destination: &Destination, path: &'a Path) -> Self {
        let weights = system.main_table().weights.clone().unwrap_or_default();
        Self {
            path,
            name: "OOV",
            weights,
            is_tuneable: !destination.is_hidden_from_tuning,
            competes: destination.competes,
        }
    }

    /// The term table, which has one more column for the bonus.
    fn of_terms(system: &System, path: &'a Path) -> Self {
        let mut weights = system.main_table().weights.clone().unwrap_or_default();
        weights.push(BONUS_WEIGHT);
        Self { path, name: "Terms", weights, is_tuneable: false, competes: true }
    }
}

/// Adds a table's feature, its weights and its decoding path. Fails if the ini has
/// `alternate-weight-setting`.
fn add_table(ini: &mut Ini, system: &System, table: NewTable<'_>) -> Result<()> {
    if let Some((line, _)) = ini.values("alternate-weight-setting").next() {
        let help = "use a merged table with at most `table-limit` options a word, or markup";
        return Err(ini.error(line, "`alternate-weight-setting` has no weights for a second table", help));
    }
    // The number of tables that earlier calls have added, each on a decoding path of its own.
    let added_before =
        ini.features().iter().filter(|feature| is_table(feature)).count() - system.tables.len();
    add_feature(ini, system, &table)?;

    // A line of `[mapping]` is "PATH T TABLE", with both numbered from 0. Without the section, the main
    // table's path must be spelled out before another can follow.
    if ini.values("mapping").next().is_none() {
        ini.append("mapping", "0 T 0");
    }
    let last_old_path = system.tables.iter().filter_map(|table| table.decoding_path).max();
    let decoding_path = added_before + last_old_path.map_or(0, |last| last + 1);
    ini.append("mapping", &format!("{decoding_path} T {}", system.tables.len() + added_before));

    // Hierarchical (chart) and phrase-based systems limit a decoding path's use in different sections. Either
    // needs a value for each path, so Moses' default is filled in for earlier paths that lack one. In both
    // sections, 1 confines a table to single words. In `decoding-graph-backoff` it also confines it to words
    // that the earlier paths left without an option.
    let (section, default) =
        if system.is_chart() { ("max-chart-span", "10") } else { ("decoding-graph-backoff", "0") };
    for _ in ini.values(section).count()..decoding_path {
        ini.append(section, default);
    }
    ini.append(section, if table.competes { default } else { "1" });
    Ok(())
}

/// Adds a text table's feature and its weights, with the main table's factors and without a table limit.
fn add_feature(ini: &mut Ini, system: &System, table: &NewTable<'_>) -> Result<()> {
    let path = absolute_for_moses(table.path)?;
    let [source, target] = system.main_table().factors();
    let weights: Vec<String> = table.weights.iter().map(f32::to_string).collect();
    if ini.is_old_style() {
        ini.add_old_style_table([source, target], &path, &weights);
        return Ok(());
    }

    let name = ini.free_name(table.name);
    let hidden = if table.is_tuneable { "" } else { " tuneable=false" };
    let arguments = format!("input-factor={source} output-factor={target} table-limit=0{hidden}");
    let line =
        format!("PhraseDictionaryMemory name={name} num-features={} path={path} {arguments}", weights.len());
    // Moses' filter script dies if filtering empties a table, but skips one with `filterable=false`. moses2
    // would reject that argument, so it stands in a comment, where the script still finds it.
    ini.append("feature", &format!("{line} # filterable=false"));
    ini.append("weight", &format!("{name}= {}", weights.join(" ")));
    Ok(())
}

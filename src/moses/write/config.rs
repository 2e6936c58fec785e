//! The augmented system's moses.ini: the user's own, pointed at the new files.

use std::path::Path;

use super::entries::Entries;
use super::term_table::BONUS_WEIGHT;
use super::{Destination, Form, Markup};
use crate::error::Result;
use crate::moses::ini::{Feature, Ini};
use crate::moses::paths::absolute_for_moses;
use crate::moses::system::{Reordering, System, is_table};
use crate::progress::Progress;

pub fn rewrite(
    system: &System,
    destination: &Destination,
    entries: &Entries<'_>,
    markup: &Markup,
    progress: &dyn Progress,
) -> Result<Option<Ini>> {
    let table = system.main_table();
    let most_options = entries.most_options();
    let is_cut = table.limit > 0 && most_options > table.limit;

    let (Some(mut ini), Some(feature)) = (system.ini.clone(), &table.feature) else {
        if destination.form == Form::Markup {
            progress.note(&format!(
                "run Moses with -xml-input inclusive{}",
                markup.unusual_brackets().map(|pair| format!(" -xml-brackets '{pair}'")).unwrap_or_default()
            ));
        } else if is_cut {
            progress.note(&format!(
                "Moses keeps {} options a word by default; give this table table-limit={most_options}",
                table.limit
            ));
        }
        return Ok(None);
    };
    ini.make_paths_absolute()?;
    for (reordering, path) in system.reorderings.iter().zip(&destination.reorderings) {
        let line = reordering.feature.line;
        match path {
            // Moses adds ".minlexr" itself.
            Some(path) => {
                _ = ini.set_argument(
                    line,
                    "path",
                    &absolute_for_moses(&if destination.is_binarised {
                        path.with_extension("")
                    } else {
                        path.clone()
                    })?,
                )
            }
            None if entries.has_free_options() => default_reordering(&mut ini, system, reordering, progress),
            None => {}
        }
    }
    match (destination.form, destination.table.as_deref()) {
        (Form::Merged, Some(path)) => {
            ini.set_argument(feature.line, "path", &absolute_for_moses(path)?);
            if destination.is_binarised {
                // An unnamed feature would change its name with its kind, and lose its weights.
                ini.set_argument(feature.line, "name", &feature.name);
                ini.set_kind(feature.line, "PhraseDictionaryCompact");
            }
            // A higher limit would give known words more options too.
            destination.overflow.iter().try_for_each(|path| {
                add_table(&mut ini, system, NewTable::of_options(system, destination, path))
            })?;
        }
        (_, Some(path)) => add_table(&mut ini, system, NewTable::of_options(system, destination, path))?,
        (_, None) => markup.switch_on(&mut ini, system, progress),
    }
    if let Some(path) = &destination.term_table {
        add_table(&mut ini, system, NewTable::of_terms(system, path))?;
    }
    Ok(Some(ini))
}

/// Gives the pairs without a line the scores of a new pair.
pub fn default_reordering(ini: &mut Ini, system: &System, reordering: &Reordering, progress: &dyn Progress) {
    let feature = &reordering.feature;
    if lacks_default_scores(system, reordering)
        && !ini.set_argument(feature.line, "default-scores", &reordering.scores_of_new_pair().join(","))
    {
        progress.note("an old-style ini cannot give new pairs the scores that its reordering table lacks");
    }
}

pub fn lacks_default_scores(system: &System, reordering: &Reordering) -> bool {
    let feature = &reordering.feature;
    // moses2 rejects the argument.
    feature.get("default-scores").is_none() && feature.get("path").is_some() && !system.runs_moses2()
}

/// A table on a decoding path of its own.
struct NewTable<'a> {
    path: &'a Path,
    /// A number follows it.
    name: &'static str,
    weights: Vec<f32>,
    is_tuneable: bool,
    /// Otherwise it is consulted only for words that are left without an option.
    competes: bool,
}

impl<'a> NewTable<'a> {
    /// With the main table's weights, an entry scores just as it would in a merged table.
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

    fn of_terms(system: &System, path: &'a Path) -> Self {
        let mut weights = system.main_table().weights.clone().unwrap_or_default();
        weights.push(BONUS_WEIGHT);
        Self { path, name: "Terms", weights, is_tuneable: false, competes: true }
    }
}

fn add_table(ini: &mut Ini, system: &System, table: NewTable<'_>) -> Result<()> {
    if let Some((line, _)) = ini.values("alternate-weight-setting").next() {
        let help = "use a merged table with at most `table-limit` options a word, or markup";
        return Err(ini.error(line, "`alternate-weight-setting` has no weights for a second table", help));
    }
    // An earlier call may have added a table, and a path.
    let added = ini.features().iter().filter(|feature| is_table(feature)).count() - system.tables.len();
    let path = absolute_for_moses(table.path)?;
    let [source, target] = system.main_table().feature.as_ref().map_or(["0"; 2], Feature::factors);
    let weights: Vec<String> = table.weights.iter().map(f32::to_string).collect();
    if ini.is_old_style() {
        ini.add_old_style_table([source, target], &path, &weights);
    } else {
        let taken: Vec<String> = ini.features().into_iter().map(|feature| feature.name).collect();
        let name = (0..)
            .map(|nth| format!("{}{nth}", table.name))
            .find(|name| !taken.contains(name))
            .unwrap_or_default();
        let hidden = if table.is_tuneable { "" } else { " tuneable=false" };
        let arguments = format!("input-factor={source} output-factor={target} table-limit=0{hidden}");
        // Moses' filter script dies on a table that filtering empties. It reads comments too, while
        // moses2 would reject the argument.
        let line = format!(
            "PhraseDictionaryMemory name={name} num-features={} path={path} {arguments}",
            weights.len()
        );
        ini.append("feature", &format!("{line} # filterable=false"));
        ini.append("weight", &format!("{name}= {}", weights.join(" ")));
    }

    if ini.values("mapping").next().is_none() {
        ini.append("mapping", "0 T 0");
    }
    let paths =
        added + system.tables.iter().filter_map(|table| table.decoding_path).max().map_or(0, |last| last + 1);
    ini.append("mapping", &format!("{paths} T {}", system.tables.len() + added));
    // Each of these lists needs a value for each path. A back-off of 1 consults a table only for
    // words that are left without an option.
    let (section, usual) =
        if system.is_chart() { ("max-chart-span", "10") } else { ("decoding-graph-backoff", "0") };
    (ini.values(section).count()..paths).for_each(|_| ini.append(section, usual));
    ini.append(section, if table.competes { usual } else { "1" });
    Ok(())
}

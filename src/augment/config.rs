//! The augmented system's moses.ini: the user's own, pointed at the new files.

use super::{Destination, Form};
use crate::error::Result;
use crate::moses::ini::{Ini, absolute_for_moses};
use crate::moses::system::System;
use crate::progress::Progress;

/// `most_options` is the largest number of options that one word got.
pub fn rewrite(
    system: &System,
    destination: &Destination,
    most_options: usize,
    progress: &dyn Progress,
) -> Result<Option<Ini>> {
    let table = system.main_table();
    let is_cut = table.limit > 0 && most_options > table.limit;
    let Some(mut ini) = system.ini.clone() else {
        if is_cut {
            progress.note(&format!(
                "Moses keeps {} options a word by default; give this table table-limit={most_options}",
                table.limit
            ));
        }
        return Ok(None);
    };
    ini.make_paths_absolute()?;
    for (reordering, path) in system.reorderings.iter().zip(&destination.reorderings) {
        ini.set_argument(reordering.line, "path", &absolute_for_moses(path)?);
    }
    let path = absolute_for_moses(&destination.table)?;
    match destination.form {
        Form::Merged => ini.set_argument(table.line, "path", &path),
        Form::SecondTable => add_table(&mut ini, system, &path),
    }
    if is_cut && destination.form == Form::Merged {
        ini.set_argument(table.line, "table-limit", &most_options.to_string());
        progress.note(&format!(
            "table-limit rises from {} to {most_options} to keep every new option; known words get more options too, which --form second-table avoids",
            table.limit
        ));
    }
    Ok(Some(ini))
}

/// With the main table's weights, an entry scores just as it would in a merged table.
fn add_table(ini: &mut Ini, system: &System, path: &str) {
    let taken: Vec<String> = ini.features().into_iter().map(|feature| feature.name).collect();
    let name = (0..).map(|nth| format!("OOV{nth}")).find(|name| !taken.contains(name)).unwrap_or_default();
    let weights: Vec<String> =
        system.main_table().weights.iter().flatten().map(|weight| weight.to_string()).collect();
    // Moses' filter script dies on a table that filtering empties, and this one is small anyway.
    let arguments = "input-factor=0 output-factor=0 table-limit=0 filterable=false";
    ini.append(
        "feature",
        &format!("PhraseDictionaryMemory name={name} num-features={} path={path} {arguments}", weights.len()),
    );
    ini.append("weight", &format!("{name}= {}", weights.join(" ")));

    if ini.values("mapping").next().is_none() {
        ini.append("mapping", "0 T 0");
    }
    let paths = system.tables.iter().filter_map(|table| table.decoding_path).max().map_or(0, |last| last + 1);
    ini.append("mapping", &format!("{paths} T {}", system.tables.len()));
    // The list needs a value for each path; 1 consults a table only for words left without an option.
    for _ in ini.values("decoding-graph-backoff").count()..paths {
        ini.append("decoding-graph-backoff", "0");
    }
    ini.append("decoding-graph-backoff", "1");
}

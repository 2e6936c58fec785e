//! Finds out which words a system's binarised phrase tables lack.
//!
//! lexfill cannot read binarised tables. Either the user gives the list that Moses' `-output-unknowns` wrote,
//! or we run Moses on the words, one on a line, with an ini whose only tables are the binarised ones.

use std::fs;
use std::path::Path;

use foldhash::HashSet;

use super::flags::Flags;
use super::paths::absolute_for_moses;
use super::programs::decode;
use super::system::System;
use super::table::is_label;
use super::table_feature::PhraseTable;
use crate::error::{Error, Result};
use crate::io::ScratchFolder;
use crate::progress::Progress;
use crate::text::{byte_tokens, tokens};

/// Removes from `unknown` the words that a binarised table knows.
///
/// If the user gave a list with `--unknowns`, every word that it lacks is removed, even if no table is
/// binarised. What follows a tab in a line of that list is ignored. Without a list, Moses is run, provided
/// that `unknown` has words and the system consults a binarised table. That fails unless `--moses` is given
/// and the system is phrase-based. The main table is left out if its entries are read in another form
/// (`is_main_table_read`).
pub fn remove_known_words(
    system: &System,
    unknown: &mut HashSet<String>,
    is_main_table_read: bool,
    progress: &dyn Progress,
) -> Result<()> {
    // `aids` holds the files that the user named with `--unknowns` and `--moses`.
    if let Some(list) = &system.aids.unknowns {
        let lines = system.syntax.read_lines(list, progress)?;
        let first_columns = lines.iter().map(|line| line.split('\t').next().unwrap_or_default());
        let listed: HashSet<&str> = first_columns.flat_map(tokens).collect();
        unknown.retain(|word| listed.contains(word.as_str()));
        return Ok(());
    }

    let is_read = |table: &PhraseTable| {
        table.is_text || (is_main_table_read && std::ptr::eq(table, system.main_table()))
    };
    let tables: Vec<&PhraseTable> = system.used_tables().filter(|table| !is_read(table)).collect();
    let Some(table) = tables.first() else { return Ok(()) };
    if unknown.is_empty() {
        return Ok(());
    }
    match &system.aids.moses {
        Some(moses) if !system.is_chart() => {
            progress.begin("asking Moses for the unknown words", 0);
            let listed = ask_moses(moses, system, &tables, unknown)?;
            unknown.retain(|word| listed.contains(word));
            Ok(())
        }
        _ => {
            let help = "name your decoder with --moses (phrase-based systems), or give what its -output-unknowns wrote with --unknowns; a model that was trained with this --ini and its text --table needs neither";
            Err(Error::in_file(
                &table.path,
                "only Moses can tell which words this binarised table knows",
                help,
            ))
        }
    }
}

/// Returns those of `words` that Moses reports as unknown to the binarised `tables`. A word in square
/// brackets, or one that the system's encoding cannot spell, is not sent to Moses and so is never returned.
fn ask_moses(
    moses: &Path,
    system: &System,
    tables: &[&PhraseTable],
    words: &HashSet<String>,
) -> Result<HashSet<String>> {
    let codec = system.syntax.codec;
    let scratch = ScratchFolder::new()?;
    let ini_path = scratch.join("moses.ini");
    fs::write(&ini_path, ini_of_binary_tables(system, tables)?).map_err(Error::io(&ini_path))?;

    let mut text = Vec::new();
    for word in words {
        // Moses would take a token such as "[x]" for the label of a hierarchical rule, and stop.
        if !is_label(word.as_bytes())
            && let Some(bytes) = codec.encode(word)
        {
            text.extend_from_slice(&bytes);
            text.push(b'\n');
        }
    }
    let list_path = scratch.join("unknowns");
    let flags = Flags(vec![
        ("verbose".into(), vec!["0".into()]),
        ("output-unknowns".into(), vec![absolute_for_moses(&list_path)?]),
    ]);
    decode(moses, &ini_path, &flags, &text)?;

    let list = fs::read(&list_path).map_err(Error::io(&list_path))?;
    let listed = list.split(|&byte| byte == b'\n').flat_map(byte_tokens);
    Ok(listed.map(|word| codec.decode(word).into_owned()).collect())
}

/// The text of the smallest ini that consults each of the binarised `tables`, on a decoding path of its own.
fn ini_of_binary_tables(system: &System, tables: &[&PhraseTable]) -> Result<String> {
    let mut features = String::new();
    let mut mapping = String::new();
    for (index, table) in tables.iter().enumerate() {
        // `feature` is the table's line in the ini, which every binarised table has.
        let Some(feature) = &table.feature else { continue };
        // The path is taken from that line, since `table.path` may have gained a suffix such as ".minphr".
        let path = match (&system.ini, feature.get("path")) {
            (Some(ini), Some(named)) => ini.locate(named),
            _ => table.path.clone(),
        };
        features += &format!("{} path={}", feature.kind, absolute_for_moses(&path)?);
        for (key, value) in feature.arguments.iter().filter(|(key, _)| key != "path") {
            features += &format!(" {key}={value}");
        }
        features.push('\n');
        // A line of `[mapping]` has the number of a path, "T" for translation, and the number of a table.
        mapping += &format!("{index} T {index}\n");
    }

    let [source_factors, _] = system.main_table().factors();
    let factors = source_factors.replace(',', "\n");
    let delimiter = &system.syntax.factor_delimiter;
    let delimiter = if delimiter.is_empty() { "none" } else { delimiter };
    Ok(format!(
        "[input-factors]\n{factors}\n[factor-delimiter]\n{delimiter}\n[mapping]\n{mapping}\
         [feature]\nUnknownWordPenalty\nWordPenalty\nDistortion\n{features}"
    ))
}

//! Writing a lexicon into a Moses system: the new phrase table, reordering table and ini.

mod config;
mod entries;
mod merge;

use std::io::Write;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use self::entries::Entries;
use crate::error::{Error, Result};
use crate::io::{Folder, Output, is_rereadable, protect_inputs};
use crate::lexicon::Lexicon;
use crate::moses::ini::absolute_for_moses;
use crate::moses::survey::Survey;
use crate::moses::system::System;
use crate::progress::Progress;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// The old table with the new entries in it
    #[default]
    Merged,
    /// A small table of the new entries, beside the old one
    SecondTable,
}

/// The files that a run writes.
#[derive(Clone, Debug)]
pub struct Destination {
    pub form: Form,
    pub table: PathBuf,
    /// One for each of the system's.
    pub reorderings: Vec<PathBuf>,
    pub lexicon: PathBuf,
    pub ini: Option<PathBuf>,
}

impl Destination {
    /// Checks, before any work is done, that the files can be written and used.
    pub fn new(folder: &Folder, form: Form, system: &System, other_inputs: &[PathBuf]) -> Result<Self> {
        let reordering = |nth| {
            folder.join(if nth == 0 {
                "reordering-table.gz".into()
            } else {
                format!("reordering-table.{nth}.gz")
            })
        };
        let destination = Self {
            form,
            table: folder.join(if form == Form::Merged { "phrase-table.gz" } else { "oov-table.gz" }),
            reorderings: (0..system.reorderings.len()).map(reordering).collect(),
            lexicon: folder.join("lexicon.tsv"),
            ini: system.ini.as_ref().map(|_| folder.join("moses.ini")),
        };
        let inputs = [&system.files(), other_inputs].concat();
        destination.files().try_for_each(|output| protect_inputs(output, &inputs))?;
        if system.ini.is_some() {
            absolute_for_moses(&destination.table)?;
        }
        let table = &system.main_table().path;
        if form == Form::Merged
            && !is_rereadable(table)
            && (crate::io::is_stdin(table) || table.exists() && !table.is_dir())
        {
            let problem = "the table is a pipe, but merging reads it twice";
            return Err(Error::in_file(
                table,
                problem,
                "name the file itself, gzipped or not, or use --form second-table",
            ));
        }
        Ok(destination)
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.table].into_iter().chain(&self.reorderings).chain([&self.lexicon]).chain(&self.ini)
    }
}

/// Gives each of `tokens` the options that `lexicon` has for it, and returns how many entries
/// that made. No file is replaced until all are complete.
pub fn write(
    system: &System,
    survey: &Survey,
    tokens: &[&str],
    lexicon: &Lexicon,
    destination: &Destination,
    progress: &dyn Progress,
) -> Result<usize> {
    let entries = Entries::new(tokens, lexicon, survey.shape.escaping());
    let table = system.main_table();
    let ini = config::rewrite(system, destination, entries.most_options(), progress)?;

    let lines = entries.table_lines(&survey.shape, table.weights.as_deref());
    let old = (destination.form == Form::Merged).then_some((table.path.as_path(), survey.is_sorted));
    let mut outputs = vec![merge::write(old, &lines, &destination.table, progress)?];
    for (reordering, path) in system.reorderings.iter().zip(&destination.reorderings) {
        let (lines, is_sorted) = entries.reordering_lines(reordering, progress)?;
        outputs.push(merge::write(Some((&reordering.path, is_sorted)), &lines, path, progress)?);
    }
    let mut output = Output::create(&destination.lexicon)?;
    output.fill(|output| lexicon.write(output))?;
    outputs.push(output);
    if let Some((ini, path)) = ini.zip(destination.ini.as_ref()) {
        let mut output = Output::create(path)?;
        output.fill(|output| write!(output, "{ini}"))?;
        outputs.push(output);
    }
    Output::commit_all(outputs)?;
    Ok(lines.len())
}

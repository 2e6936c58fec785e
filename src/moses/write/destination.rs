//! The files that augmenting writes, checked before any work is done.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::io::{Folder, is_rereadable, is_stdin};
use crate::lexicon::{Lexicon, TableOption};
use crate::moses::paths::absolute_for_moses;
use crate::moses::system::System;

/// Where new entries go.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// The old table with the new entries in it
    Merged,
    /// A small table of the new entries, beside the old one
    SecondTable,
    /// Each input, with its unknown words' options as XML markup
    Markup,
}

/// A binary format of Moses.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Binarize {
    /// By processPhraseTableMin and processLexicalTableMin
    Compact,
}

/// The files that an augmented system consists of.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    /// Where the new entries go; by default, merged, or second-table beside a binarised one.
    pub form: Option<Form>,
    /// Copy only the lines that the input can use.
    pub filter: bool,
    /// Binarise a merged result, with the tools beside --moses or on the search path.
    pub binarize: Option<Binarize>,
    /// Keeps a second table out of n-best lists, so that tuning sees only the user's own features.
    #[serde(skip)]
    pub is_hidden_from_tuning: bool,
}

const SECOND_TABLE: &str = "oov-table.gz";
const TERM_TABLE: &str = "term-table.gz";

#[derive(Clone, Debug)]
pub struct Destination {
    pub is_hidden_from_tuning: bool,
    /// Beside a merged table, the words that have more options than its `table-limit` lets through.
    pub overflow: Option<PathBuf>,
    /// `None` if nothing is forced, in markup form, and where the ini cannot take one more table.
    pub term_table: Option<PathBuf>,
    /// Whether a second table has entries that must compete with the first one's.
    pub competes: bool,
    pub form: Form,
    pub is_binarised: bool,
    /// `None` in markup form.
    pub table: Option<PathBuf>,
    /// In markup form, one for each input.
    pub marked: Vec<PathBuf>,
    /// One for each of the system's; `None` for a binarised one.
    pub reorderings: Vec<Option<PathBuf>>,
    pub lexicon: PathBuf,
    pub ini: Option<PathBuf>,
}

impl Destination {
    pub fn new(folder: &Folder, layout: &Layout, system: &System, texts: &[PathBuf]) -> Result<Self> {
        let (form, is_binarised) = (form(layout, system)?, layout.binarize.is_some());
        let table = match form {
            Form::Merged => Some(if is_binarised { "phrase-table.minphr" } else { "phrase-table.gz" }),
            Form::SecondTable => Some(SECOND_TABLE),
            Form::Markup => None,
        };
        let reordering = |nth: usize| {
            let number = if nth == 0 { String::new() } else { format!("-{nth}") };
            folder.join(format!("reordering-table{number}.{}", if is_binarised { "minlexr" } else { "gz" }))
        };
        let destination = Self {
            form,
            is_binarised,
            is_hidden_from_tuning: layout.is_hidden_from_tuning,
            overflow: None,
            term_table: None,
            competes: false,
            table: table.map(|name| folder.join(name)),
            marked: texts
                .iter()
                .filter(|_| form == Form::Markup)
                .map(|text| folder.join(marked_name(text)))
                .collect(),
            reorderings: system
                .reorderings
                .iter()
                .enumerate()
                .map(|(nth, old)| old.is_text.then(|| reordering(nth)))
                .collect(),
            lexicon: folder.join("lexicon.tsv"),
            ini: system.ini.as_ref().map(|_| folder.join("moses.ini")),
        };

        for (at, output) in destination.files().enumerate() {
            folder.claim(output)?;
            if destination.files().take(at).any(|earlier| earlier == output) {
                return Err(Error::call(
                    format!("two files would be written to {}", output.display()),
                    "give the inputs different names",
                ));
            }
        }
        destination.ini.iter().try_for_each(|ini| absolute_for_moses(ini).map(drop))?;
        Ok(destination)
    }

    /// Adds the tables that this lexicon needs beside the first.
    pub fn make_room(&mut self, system: &System, lexicon: &Lexicon) {
        let offered = lexicon.entries.values().map(|options| {
            options
                .iter()
                .filter(|option| option.is_usable() && !option.is_forced() && !option.competes())
                .count()
        });
        let most_options = offered.max().unwrap_or(0);
        let is_cut = (1..most_options).contains(&system.main_table().limit) && self.form == Form::Merged;
        self.overflow = self.ini.as_ref().filter(|_| is_cut).map(|ini| ini.with_file_name(SECOND_TABLE));

        let options = || lexicon.entries.values().flatten();
        let is_forcing = options().any(TableOption::is_forced);
        let takes_table = self.form != Form::Markup
            && system.ini.as_ref().is_some_and(|ini| ini.first("alternate-weight-setting").is_none());
        self.term_table =
            self.ini.as_ref().filter(|_| is_forcing && takes_table).map(|ini| ini.with_file_name(TERM_TABLE));
        self.competes = is_cut || options().any(TableOption::competes);
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.table
            .iter()
            .chain(&self.overflow)
            .chain(&self.term_table)
            .chain(&self.marked)
            .chain(self.reorderings.iter().flatten())
            .chain([&self.lexicon])
            .chain(&self.ini)
    }
}

fn form(layout: &Layout, system: &System) -> Result<Form> {
    let table = system.main_table();
    let form = layout.form.unwrap_or(if table.is_text { Form::Merged } else { Form::SecondTable });
    let is_pipe =
        is_stdin(&table.path) || (table.path.exists() && !table.path.is_dir() && !is_rereadable(&table.path));
    if form == Form::Markup {
        super::Markup::check(system)?;
    }
    if let Some(piped) =
        system.reorderings.iter().find(|old| old.is_text && old.path.exists() && !is_rereadable(&old.path))
    {
        let help = "name the file itself, packed or not";
        return Err(Error::in_file(
            &piped.path,
            "the reordering table is a pipe, but merging reads it twice",
            help,
        ));
    }
    match form {
        Form::Merged if !table.is_text => Err(Error::call(
            "nothing can be merged into a binarised table",
            "use --form second-table or markup",
        )),
        Form::Merged if is_pipe => Err(Error::in_file(
            &table.path,
            "the table is a pipe, but merging reads it twice",
            "name the file itself, gzipped or not, or use --form second-table",
        )),

        Form::SecondTable | Form::Markup if layout.binarize.is_some() => {
            Err(Error::call("only a merged table is binarised", "leave out --binarize"))
        }
        form => Ok(form),
    }
}

/// The marked-up text is not gzipped, since Moses reads it from standard input.
fn marked_name(text: &Path) -> &Path {
    let name = if text
        .extension()
        .is_some_and(|extension| ["gz", "bz2", "xz"].iter().any(|packed| extension == *packed))
    {
        text.file_stem()
    } else {
        text.file_name()
    };
    name.filter(|_| !is_stdin(text)).map_or(Path::new("input"), Path::new)
}

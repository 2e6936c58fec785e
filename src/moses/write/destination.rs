//! Decides which files an augmented system consists of, and what they are called.
//!
//! The user's [`Layout`] and the system give a [`Destination`]. It is made before any work is done, so that
//! an impossible request, such as merging into a binarised table, fails at once.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::markup::Markup;
use crate::error::{Error, Result};
use crate::io::{OutputFolder, is_rereadable, is_stdin};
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
    /// Where the new entries go. The default is a merged table, or a second table if the main table is
    /// binarised.
    pub form: Option<Form>,
    /// Whether to keep only those lines of the system's tables that the input can use.
    pub filter: bool,
    /// The binary format for a merged result. Moses' tools for it are sought beside `--moses` or on the
    /// search path.
    pub binarize: Option<Binarize>,
    /// Keeps a second table out of n-best lists, so that tuning sees only the user's own features.
    #[serde(skip)]
    pub is_hidden_from_tuning: bool,
}

/// The file name of a second table, and also of an overflow table, since a result never has both.
const SECOND_TABLE: &str = "oov-table.gz";
const TERM_TABLE: &str = "term-table.gz";

/// The paths of all files to write, and the settings that decide what goes into them.
#[derive(Clone, Debug)]
pub struct Destination {
    /// Whether a second table is marked `tuneable=false`, which keeps its scores out of n-best lists.
    pub is_hidden_from_tuning: bool,
    /// A table beside a merged one, for the words that have more options than its `table-limit` lets through.
    /// It is `None` if no word has, or if there is no ini.
    pub overflow: Option<PathBuf>,
    /// The table of forced options. It is `None` if nothing is forced, in markup form, and if there is no
    /// ini. It is also `None` if the ini has `alternate-weight-setting`, whose sets of weights have none for
    /// one more table.
    pub term_table: Option<PathBuf>,
    /// Whether Moses must always consult the second or overflow table, and not only as a back-off for unknown
    /// words. That is so if any option is a competing one, or if any word overflows, since the main table may
    /// then translate the same sources.
    pub competes: bool,
    pub form: Form,
    /// Whether the new phrase table and reordering tables are to be binarised.
    pub is_binarised: bool,
    /// The merged table or the second table; `None` in markup form.
    pub table: Option<PathBuf>,
    /// In markup form, the marked-up copy of each input.
    pub marked: Vec<PathBuf>,
    /// For each of the system's reordering tables, its copy with lines for the new entries. It is `None` for
    /// a table that is already binarised, since no lines can be added to that.
    pub reorderings: Vec<Option<PathBuf>>,
    pub lexicon: PathBuf,
    /// The new moses.ini; `None` if the system was given without an ini.
    pub ini: Option<PathBuf>,
}

impl Destination {
    /// Names the files in `folder`, and checks that each may be written. `texts` are the inputs to translate.
    /// `overflow`, `term_table` and `competes` are left for [`Self::plan_extra_tables`] to set.
    pub fn new(folder: &OutputFolder, layout: &Layout, system: &System, texts: &[PathBuf]) -> Result<Self> {
        let form = choose_form(layout, system)?;
        let is_binarised = layout.binarize.is_some();
        let table = match form {
            Form::Merged => Some(if is_binarised { "phrase-table.minphr" } else { "phrase-table.gz" }),
            Form::SecondTable => Some(SECOND_TABLE),
            Form::Markup => None,
        };
        let mut reorderings = Vec::new();
        for (index, old) in system.reorderings.iter().enumerate() {
            let number = if index == 0 { String::new() } else { format!("-{index}") };
            let extension = if is_binarised { "minlexr" } else { "gz" };
            reorderings
                .push(old.is_text.then(|| folder.join(format!("reordering-table{number}.{extension}"))));
        }
        let marked_texts = if form == Form::Markup { texts } else { &[] };

        let destination = Self {
            form,
            is_binarised,
            is_hidden_from_tuning: layout.is_hidden_from_tuning,
            overflow: None,
            term_table: None,
            competes: false,
            table: table.map(|name| folder.join(name)),
            marked: marked_texts.iter().map(|text| folder.join(marked_name(text))).collect(),
            reorderings,
            lexicon: folder.join("lexicon.tsv"),
            ini: system.ini.is_some().then(|| folder.join("moses.ini")),
        };
        destination.check(folder)?;
        Ok(destination)
    }

    /// Fails if a file may not be written, if two have the same name, or if an ini could not name them.
    fn check(&self, folder: &OutputFolder) -> Result<()> {
        for (index, output) in self.files().enumerate() {
            // This fails if, for example, a file of the user's own is in the way.
            folder.claim(output)?;
            if self.files().take(index).any(|earlier| earlier == output) {
                let problem = format!("two files would be written to {}", output.display());
                return Err(Error::call(problem, "give the inputs different names"));
            }
        }
        if let Some(ini) = &self.ini {
            // Moses reads no path with a blank or a "#". The ini's own path stands in for those of the
            // tables, which lie in the same folder.
            absolute_for_moses(ini)?;
        }
        Ok(())
    }

    /// Adds the overflow table and the term table, if the finished lexicon needs them and an ini can name
    /// them. It also sets `competes`.
    pub fn plan_extra_tables(&mut self, system: &System, lexicon: &Lexicon) {
        // Of the options that the decoder gets (`is_usable`), two kinds do not count towards an overflow.
        // Forced ones go into the term table, and competing ones may be cut off by `table-limit` as any entry
        // may.
        let is_counted =
            |option: &&TableOption| option.is_usable() && !option.is_forced() && !option.competes();
        let option_counts = lexicon.entries.values().map(|options| options.iter().filter(is_counted).count());
        let most_options = option_counts.max().unwrap_or(0);
        // This is the table's `table-limit`, where 0 means no limit.
        let limit = system.main_table().limit;
        let overflows = self.form == Form::Merged && limit > 0 && most_options > limit;

        let options = || lexicon.entries.values().flatten();
        let can_add_table = self.form != Form::Markup
            && system.ini.as_ref().is_some_and(|ini| ini.first("alternate-weight-setting").is_none());
        let has_term_table = can_add_table && options().any(TableOption::is_forced);

        self.competes = overflows || options().any(TableOption::competes);
        if let Some(ini) = &self.ini {
            self.overflow = overflows.then(|| ini.with_file_name(SECOND_TABLE));
            self.term_table = has_term_table.then(|| ini.with_file_name(TERM_TABLE));
        }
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

/// The form that the user asked for, or else the default. Fails if the system cannot take it, or if
/// `binarize` is set for another form than a merged table. In any form, it also fails if a reordering table
/// is a pipe.
fn choose_form(layout: &Layout, system: &System) -> Result<Form> {
    let table = system.main_table();
    let form = layout.form.unwrap_or(if table.is_text { Form::Merged } else { Form::SecondTable });
    let is_pipe =
        is_stdin(&table.path) || (table.path.exists() && !table.path.is_dir() && !is_rereadable(&table.path));
    if form == Form::Markup {
        Markup::check(system)?;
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

/// The file name for a text's marked-up copy: the text's own name, or "input" for standard input. The copy is
/// not compressed, since Moses reads it from standard input, so an extension such as `.gz` is dropped.
fn marked_name(text: &Path) -> &Path {
    let is_packed = text
        .extension()
        .is_some_and(|extension| ["gz", "bz2", "xz"].iter().any(|packed| extension == *packed));
    let name = if is_packed { text.file_stem() } else { text.file_name() };
    match name {
        Some(name) if !is_stdin(text) => Path::new(name),
        _ => Path::new("input"),
    }
}

//! Decides which files an augmented system consists of, and what they are called.
//!
//! The user's [`Layout`] and the system give a [`Destination`]. It is made before any work is done, so that
//! an impossible request, such as merging into a binarised table, fails at once.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::markup::Markup;
use crate::error::{Error, Result};
use crate::io::{OutputFolder, is_rereadable, is_stdin};
use crate::lexicon::{Lexicon, Origin, TableOption};
use crate::moses::paths::absolute_for_moses;
use crate::moses::reordering::ReorderingTable;
use crate::moses::system::System;
use crate::moses::table_feature::is_large;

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

/// Why the new entries go where they do, if the user has not said. It prints as a line of the summary.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum FormReason {
    #[strum(to_string = "form: merged, since the table is text and small enough to copy")]
    SmallTable,
    #[strum(to_string = "form: merged, since these settings need a copy of the table")]
    CopyIsNeeded,
    #[strum(to_string = "form: merged, since forbidden terms must be taken out of the table")]
    ForbiddenEntries,
    #[strum(to_string = "form: second-table, since the table is too large to copy for every text")]
    LargeTable,
    #[strum(to_string = "form: second-table, since the table is binarised")]
    BinarisedTable,
}

/// How one of the system's reordering tables comes by the scores of new pairs.
#[derive(Clone, Debug, PartialEq)]
pub enum NewReordering {
    /// It is copied to this file, with their lines merged in.
    Copy(PathBuf),
    /// Its supplement gets them, and it is copied to this file only to be filtered or binarised.
    PlainCopy(PathBuf),
    /// Their lines go into this file, as the table's supplement.
    Supplement(PathBuf),
    /// Its feature gets `default-scores`. That is for a binarised table whose lines have a source alone or a
    /// target alone, since such a line in a supplement would apply to the user's own pairs too.
    DefaultScores,
    /// It needs none, or has a supplement already, which gets them.
    Unchanged,
}

impl NewReordering {
    /// Decides for the system's table `old`, and picks the path for its `copy` or for its `supplement`.
    fn of(
        old: &ReorderingTable,
        system: &System,
        layout: &Layout,
        is_worth_copying: bool,
        [copy, supplement]: [PathBuf; 2],
    ) -> Self {
        let has_supplement =
            system.reorderings.iter().any(|other| other.feature.name == old.name_of_supplement());
        let is_supplement =
            system.reorderings.iter().any(|other| other.name_of_supplement() == old.feature.name);
        if has_supplement {
            let is_converted = old.is_text && (layout.filter || layout.binarize.is_some());
            if is_converted { Self::PlainCopy(copy) } else { Self::Unchanged }
        } else if old.is_text && (is_worth_copying || is_supplement || !old.is_conditioned_on_pairs()) {
            Self::Copy(copy)
        } else if old.feature.get("default-scores").is_some() {
            // Moses gives those to the new pairs, so a supplement's scores would count beside them.
            Self::Unchanged
        } else if old.is_conditioned_on_pairs() {
            Self::Supplement(supplement)
        } else {
            Self::DefaultScores
        }
    }

    fn path(&self) -> Option<&PathBuf> {
        match self {
            Self::Copy(path) | Self::PlainCopy(path) | Self::Supplement(path) => Some(path),
            Self::DefaultScores | Self::Unchanged => None,
        }
    }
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
    /// binarised or has over 100 MB.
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
    /// Why that is the form, unless the user chose it.
    pub form_reason: Option<FormReason>,
    /// Whether the new phrase table and reordering tables are to be binarised.
    pub is_binarised: bool,
    /// The merged table or the second table; `None` in markup form.
    pub table: Option<PathBuf>,
    /// In markup form, the marked-up copy of each input.
    pub marked: Vec<PathBuf>,
    /// What becomes of each of the system's reordering tables.
    pub reorderings: Vec<NewReordering>,
    /// A temporary file that the system's ini names, and the path to which it is copied for the new ini.
    pub copied_file: Option<[PathBuf; 2]>,
    pub lexicon: PathBuf,
    /// The new moses.ini; `None` if the system was given without an ini.
    pub ini: Option<PathBuf>,
}

impl Destination {
    /// Names the files in `folder`, and checks that each may be written. `texts` are the inputs to translate.
    /// `overflow`, `term_table` and `competes` are left for [`Self::plan_extra_tables`] to set.
    pub fn new(folder: &OutputFolder, layout: &Layout, system: &System, texts: &[PathBuf]) -> Result<Self> {
        let destination = Self::unchecked(folder, layout, system, texts, false)?;
        destination.check(folder)?;
        Ok(destination)
    }

    /// Like [`Self::new`], for a system that is adapted to a domain. Its entries go into a table of their
    /// own, and none of the user's tables is copied.
    pub fn of_domain(folder: &OutputFolder, system: &System) -> Result<Self> {
        let layout = Layout { form: Some(Form::SecondTable), ..Layout::default() };
        let destination = Self::unchecked(folder, &layout, system, &[], true)?;
        destination.check(folder)?;
        Ok(destination)
    }

    fn unchecked(
        folder: &OutputFolder,
        layout: &Layout,
        system: &System,
        texts: &[PathBuf],
        is_domain: bool,
    ) -> Result<Self> {
        let (form, form_reason) = choose_form(layout, system)?;
        let is_binarised = layout.binarize.is_some();
        let table = match form {
            Form::Merged => Some(if is_binarised { "phrase-table.minphr" } else { "phrase-table.gz" }),
            Form::SecondTable => Some(if is_domain { "domain-table.gz" } else { SECOND_TABLE }),
            Form::Markup => None,
        };
        let mut reorderings = Vec::new();
        for (index, old) in system.reorderings.iter().enumerate() {
            let number = if index == 0 { String::new() } else { format!("-{index}") };
            let extension = if is_binarised { "minlexr" } else { "gz" };
            let copy = folder.join(format!("reordering-table{number}.{extension}"));
            let prefix = if is_domain { "domain" } else { "oov" };
            let supplement = folder.join(format!("{prefix}-reordering-table{number}.gz"));
            // A table with `default-scores` can have no supplement, so it is copied if it is small.
            let needs_copy =
                old.feature.get("default-scores").is_some() && !is_domain && !is_large(&old.path);
            let is_worth_copying = form == Form::Merged || layout.filter || needs_copy;
            reorderings.push(NewReordering::of(old, system, layout, is_worth_copying, [copy, supplement]));
        }
        let marked_texts = if form == Form::Markup { texts } else { &[] };

        Ok(Self {
            copied_file: None,
            form,
            form_reason,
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
        })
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
    /// them. It also sets `competes`, and drops the reordering tables' supplements if they are not needed.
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

        // If all options are forced or copies, sentences without a forced span must be translated just as
        // before. And a rescored pair has its reordering scores already.
        let is_new_and_free = |option: &TableOption| {
            option.is_usable()
                && !option.is_forced()
                && !matches!(option.origin, Origin::Copy | Origin::Rescored)
        };
        if !options().any(is_new_and_free) {
            for reordering in &mut self.reorderings {
                if !matches!(reordering, NewReordering::Copy(_) | NewReordering::PlainCopy(_)) {
                    *reordering = NewReordering::Unchanged;
                }
            }
        }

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
            .chain(self.reorderings.iter().filter_map(NewReordering::path))
            .chain(self.copied_file.iter().map(|[_, copy]| copy))
            .chain([&self.lexicon])
            .chain(&self.ini)
    }
}

/// The form for a user who asks for none, with the reason for it.
fn default_form(layout: &Layout, system: &System) -> (Form, FormReason) {
    let table = system.main_table();
    let can_add_table =
        system.ini.as_ref().is_some_and(|ini| ini.first("alternate-weight-setting").is_none());
    if !table.is_text {
        (Form::SecondTable, FormReason::BinarisedTable)
    } else if !is_large(&table.path) {
        (Form::Merged, FormReason::SmallTable)
    } else if layout.filter || layout.binarize.is_some() || !can_add_table {
        (Form::Merged, FormReason::CopyIsNeeded)
    } else {
        (Form::SecondTable, FormReason::LargeTable)
    }
}

/// The form that the user asked for, or else the default with its reason. Fails if the system cannot take it,
/// or if `binarize` is set for another form than a merged table. In any form, it also fails if a reordering
/// table is a pipe.
fn choose_form(layout: &Layout, system: &System) -> Result<(Form, Option<FormReason>)> {
    let table = system.main_table();
    let (default, reason) = default_form(layout, system);
    let form = layout.form.unwrap_or(default);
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
        form => Ok((form, layout.form.is_none().then_some(reason))),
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::moses::ini::Ini;
    use crate::testing::file;

    #[test]
    fn by_default_neither_a_large_table_nor_its_reordering_table_is_copied() {
        let table = file("");
        let path = table.path().display();
        let features = format!(
            "[feature]\nPhraseDictionaryMemory num-features=4 path={path}\n\
             LexicalReordering num-features=6 type=msd-bidirectional-fe path={path}\n"
        );
        let system = System::from_ini(Ini::read(file(features).path()).unwrap()).unwrap();
        let scratch = tempfile::tempdir().unwrap();
        let folder = OutputFolder::open(scratch.path(), "augment", &[]).unwrap();
        let plan = |filter: bool| {
            let layout = Layout { filter, ..Layout::default() };
            let destination = Destination::new(&folder, &layout, &system, &[]).unwrap();
            (destination.form, matches!(destination.reorderings[0], NewReordering::Copy(_)))
        };

        assert_eq!(plan(false), (Form::Merged, true));
        table.as_file().set_len(100_000_001).unwrap();
        assert_eq!(plan(false), (Form::SecondTable, false));
        assert_eq!(plan(true), (Form::Merged, true));
    }
}

//! The entries of termbases that are not used, each with its reason.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Entry, Term};
use crate::error::quoted;
use crate::formats::sheet::cell;
use crate::progress::Progress;
use crate::text::listed;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub(super) enum Cause {
    #[strum(to_string = "no term in the source language")]
    NoSource,
    #[strum(to_string = "no term in the target language")]
    NoTarget,
    #[strum(to_string = "a forbidden term without a translation, which rules nothing out")]
    ForbiddenSource,
    #[strum(to_string = "targets only for another region than --target-lang names")]
    OtherRegion,
    #[strum(to_string = "for other languages")]
    OtherLanguages,
    #[strum(to_string = "no separator between a source and a target")]
    NoSeparator,
    #[strum(to_string = "a failed formula")]
    FailedFormula,
    #[strum(
        to_string = "a date or a number whose displayed form is not known; save the sheet as xlsx or ods"
    )]
    UnknownFormat,
    #[strum(to_string = "an XML entity that is not declared")]
    UnknownEntity,
    #[strum(to_string = "marked as fuzzy or obsolete")]
    Unfinished,
    #[strum(to_string = "marked as not to be translated, so the source is kept and the target is not used")]
    TargetOfKeptTerm,
}

#[derive(Default)]
pub struct Dropped(BTreeMap<(PathBuf, Cause), Vec<DroppedEntry>>);

struct DroppedEntry {
    line: usize,
    source: String,
    target: String,
}

impl Dropped {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn add(&mut self, path: &Path, entry: &Entry, cause: Cause) {
        let joined =
            |terms: &[Term]| terms.iter().map(|term| term.text.as_str()).collect::<Vec<_>>().join("; ");
        let dropped =
            DroppedEntry { line: entry.line, source: joined(&entry.sources), target: joined(&entry.targets) };
        self.0.entry((path.to_owned(), cause)).or_default().push(dropped);
    }

    /// One note for each file and reason, with the first entries.
    pub(super) fn report(&self, progress: &dyn Progress) {
        for ((path, cause), entries) in &self.0 {
            let shown = |entry: &DroppedEntry| {
                let text = quoted(if entry.source.is_empty() { &entry.target } else { &entry.source });
                if entry.line == 0 { text } else { format!("{text} (line {})", entry.line) }
            };
            let noun = if entries.len() == 1 { "entry" } else { "entries" };
            let examples = listed(entries.iter().map(shown));
            progress.note(&format!(
                "{}: dropped {} {noun}: {cause}: {examples}",
                path.display(),
                entries.len()
            ));
        }
    }

    /// All of them, as rows with tabs.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "file\tline\tsource\ttarget\treason")?;
        for ((path, cause), entries) in &self.0 {
            let file = cell(&path.to_string_lossy());
            for DroppedEntry { line, source, target } in entries {
                let line = if *line == 0 { String::new() } else { line.to_string() };
                writeln!(out, "{file}\t{line}\t{}\t{}\t{cause}", cell(source), cell(target))?;
            }
        }
        Ok(())
    }
}

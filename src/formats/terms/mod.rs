//! Reads termbases: TBX, TMX, MultiTerm's XML, gettext PO and sheets.
//!
//! Each format's reader gives [`Entry`]s: some source terms, some target terms, and their flags.
//! This file pairs them, chooses among the regions of the target language, and makes an
//! [`Instruction`] for each source. Whatever is left out on the way is listed with its reason.

mod alternatives;
mod cells;
mod dropped;
mod po;
mod sheet;
#[cfg(test)]
mod tests;
mod xml;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use self::dropped::Cause;
pub use self::dropped::Dropped;
use super::file::Content;
use super::sheet::{ColumnNames, FAILED_FORMULAS, Flags, Numbers, Status, UNKNOWN_FORMAT, languages};
use crate::error::{Error, Result};
use crate::language::{Expected, Language};
use crate::lexicon::{Authority, CaseRule, Instruction, Matching, Origin, TableOption, UNUSED_SCORE, rank};
use crate::progress::Progress;

pub struct Termbase {
    /// One for each source.
    pub terms: Vec<Instruction>,
    pub dropped: Dropped,
}

/// A concept of a termbase, in the system's two languages.
#[derive(Default)]
struct Entry {
    /// Zero where the format's reader cannot tell.
    line: usize,
    sources: Vec<Term>,
    targets: Vec<Term>,
    /// Why the whole entry is of no use, if its reader knows that already.
    fault: Option<Cause>,
}

#[derive(Clone, Default)]
struct Term {
    text: String,
    /// What follows the code of its language, such as "us"; often nothing.
    region: String,
    flags: Flags,
}

/// A source's targets from all entries and files.
#[derive(Default)]
struct Targets {
    stated: Vec<(String, Status)>,
    is_kept: bool,
    case: CaseRule,
}

/// Several files are read as one.
pub fn read(
    paths: &[PathBuf],
    columns: &ColumnNames,
    expected: &Expected,
    progress: &dyn Progress,
) -> Result<Termbase> {
    let mut by_source = IndexMap::<String, Targets, RandomState>::default();
    let mut dropped = Dropped::default();
    for path in paths {
        let entries = match Content::of(path, Numbers::Displayed)? {
            Content::Sheet(sheet) => sheet::entries(sheet, columns, expected, progress)?,
            Content::Xml(document) => xml::entries(path, &document, expected, progress)?,
            Content::Po(bytes) => po::entries(path, &bytes, expected)?,
        };
        let region = expected.stated.target_lang.as_ref().map_or("", Language::region);
        check_regions(path, &entries, region)?;

        let mut used = 0;
        for entry in entries {
            let Some(entry) = usable_part(entry, region, &mut |entry, cause| dropped.add(path, entry, cause))
            else {
                continue;
            };
            used += 1;
            entry.add_to(&mut by_source);
        }
        if used == 0 {
            dropped.report(progress);
            let help = "check --source-lang and --target-lang";
            return Err(Error::in_file(path, "the file has no term in both languages", help));
        }
    }
    dropped.report(progress);
    let terms = by_source.into_iter().map(|(source, targets)| targets.into_instruction(source)).collect();
    Ok(Termbase { terms, dropped })
}

/// The source and the target language among those that a file's terms are in.
fn direction<'a>(
    path: &Path,
    of_terms: impl Iterator<Item = &'a Language>,
    expected: &Expected,
    progress: &dyn Progress,
) -> Result<languages::Direction> {
    let mut distinct: Vec<&Language> = Vec::new();
    for language in of_terms {
        if !distinct.contains(&language) {
            distinct.push(language);
        }
    }
    // A file of words that are never translated needs no second language.
    if let [only] = distinct[..] {
        return Ok([only.clone(), "und".parse().expect("the code for an undetermined language")]);
    }
    if distinct.is_empty() {
        return Err(Error::in_file(
            path,
            "the file has no term in both languages",
            "export the termbase again",
        ));
    }
    languages::choose(path, &languages::directions(&distinct), expected, progress)
}

/// Fails if no region is asked for, and an entry has different targets for several and none for all.
fn check_regions(path: &Path, entries: &[Entry], asked: &str) -> Result<()> {
    let is_open = |entry: &&Entry| {
        let first = entry.targets.first();
        let differs =
            |term: &Term| first.is_some_and(|first| first.region != term.region && first.text != term.text);
        entry.targets.iter().all(|term| !term.region.is_empty()) && entry.targets.iter().any(differs)
    };
    match entries.iter().find(is_open) {
        Some(entry) if asked.is_empty() => {
            let regions: BTreeSet<&str> = entry.targets.iter().map(|term| term.region.as_str()).collect();
            let problem =
                format!("the entry has targets for the regions {}", Vec::from_iter(regions).join(" and "));
            Err(Error::at_line(path, entry.line, problem, "name one with --target-lang, as in en-GB"))
        }
        _ => Ok(()),
    }
}

/// The entry with just the targets that are to be used. What is left out goes to `drop`.
fn usable_part(mut entry: Entry, asked_region: &str, drop: &mut dyn FnMut(&Entry, Cause)) -> Option<Entry> {
    let has_region = |region: &str| entry.targets.iter().any(|term| term.region == region);
    // The region that is asked for wins, then the language as a whole. Another region stands in
    // only if none was asked for, since "zh-CN" cannot replace "zh-TW".
    let region = match entry.targets.first() {
        _ if has_region(asked_region) => Some(asked_region.to_owned()),
        _ if has_region("") => Some(String::new()),
        Some(first) if asked_region.is_empty() => Some(first.region.clone()),
        _ => None,
    };
    let is_kept = entry.is_kept();
    let is_forbidden = entry.sources.iter().any(|term| term.flags.status == Status::Forbidden);
    let cause = match entry.fault.or_else(|| entry.unreadable_term()) {
        Some(cause) => Some(cause),
        None if entry.sources.is_empty() => Some(Cause::NoSource),
        None if is_kept => None,
        None if entry.targets.is_empty() && is_forbidden => Some(Cause::ForbiddenSource),
        None if entry.targets.is_empty() => Some(Cause::NoTarget),
        None => region.is_none().then_some(Cause::OtherRegion),
    };
    if let Some(cause) = cause {
        drop(&entry, cause);
        return None;
    }

    let is_translation = |target: &Term| {
        !Flags::says_to_keep(&target.text) && entry.sources.iter().all(|source| source.text != target.text)
    };
    if !is_kept {
        entry.targets.retain(|term| Some(&term.region) == region.as_ref());
    } else if entry.targets.iter().any(is_translation) {
        drop(&entry, Cause::TargetOfKeptTerm);
    }
    Some(entry)
}

impl Entry {
    fn is_kept(&self) -> bool {
        let says_so = |target: &Term| {
            Flags::says_to_keep(&target.text)
                && self.sources.iter().all(|source| !Flags::says_to_keep(&source.text))
        };
        self.sources.iter().chain(&self.targets).any(|term| term.flags.is_kept)
            || self.targets.iter().any(says_so)
    }

    fn unreadable_term(&self) -> Option<Cause> {
        let of_term = |term: &Term| match term.text.as_str() {
            UNKNOWN_FORMAT => Some(Cause::UnknownFormat),
            text if FAILED_FORMULAS.contains(&text) => Some(Cause::FailedFormula),
            _ => None,
        };
        self.sources.iter().chain(&self.targets).find_map(of_term)
    }

    /// Pairs every source term with every target term.
    fn add_to(self, by_source: &mut IndexMap<String, Targets, RandomState>) {
        let is_kept = self.is_kept();
        for source in self.sources {
            let targets = by_source.entry(source.text).or_default();
            targets.case = targets.case.max(source.flags.case);
            targets.is_kept |= is_kept;
            if !is_kept {
                targets.stated.extend(self.targets.iter().map(|term| (term.text.clone(), term.flags.status)));
            }
        }
    }
}

impl Targets {
    /// What one entry prefers and another forbids is still right for the first.
    fn into_instruction(self, source: String) -> Instruction {
        let has_status = |wanted: Status| self.stated.iter().filter(move |(_, status)| *status == wanted);
        if self.is_kept && self.stated.iter().all(|(_, status)| *status == Status::Forbidden) {
            return Instruction::to_keep(source, Authority::Termbase, self.case);
        }

        let has_preferred = has_status(Status::Preferred).next().is_some();
        let forbidden: HashSet<&String> = has_status(Status::Forbidden).map(|(target, _)| target).collect();
        let option = |(target, status): &(String, Status)| {
            let score = match status {
                Status::Preferred => 1.0,
                _ if forbidden.contains(target) => 0.0,
                _ if has_preferred => UNUSED_SCORE,
                _ => 1.0,
            };
            TableOption { confidence: score.ceil(), ..TableOption::new(target, score, Origin::Term) }
        };
        let mut options: Vec<TableOption> = self.stated.iter().map(option).collect();
        // Another entry leaves the same word untranslated, so the decoder may choose between the two.
        if self.is_kept {
            options.push(TableOption::stated(&source, Origin::Term));
        }
        rank(&mut options);
        Instruction::new(source, Authority::Termbase, Matching::Term(self.case), options)
    }
}

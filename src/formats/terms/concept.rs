//! The types that the reader of every termbase format gives.
//!
//! A concept is a termbase's unit: all terms for one thing, such as "Festplatte" and "Platte" with
//! "hard disk". Each of its source terms may be translated by each of its target terms. Messages to
//! the user call a concept an entry.

use std::path::Path;

use crate::error::{Error, Result};
use crate::formats::sheet::languages::{Direction, choose_direction, directions_between, distinct};
use crate::formats::sheet::{SPREADSHEET_ERROR_VALUES, TermFlags, TermStatus, UNKNOWN_FORMAT};
use crate::language::{ExpectedLanguages, Language};
use crate::progress::Progress;

/// The error message for a file that gives nothing to use.
pub(super) const NO_TERM_PAIRS: &str = "the file has no term in both languages";

/// A concept's terms in the system's two languages.
#[derive(Default)]
pub(super) struct Concept {
    /// The line on which the concept starts, or 0 if the format's reader cannot tell.
    pub line: usize,
    pub sources: Vec<Term>,
    pub targets: Vec<Term>,
    /// Why the whole concept is of no use, if the format's reader already knows that.
    pub known_drop_reason: Option<DropReason>,
}

/// A word or a phrase of one language.
#[derive(Clone, Default)]
pub(super) struct Term {
    pub text: String,
    /// The region of the term's language, such as "us" for en-US. It is often empty.
    pub region: String,
    /// The term's status, whether it is never translated, and whether its case matters.
    pub flags: TermFlags,
}

/// Why a concept is not used or, with `TargetOfKeptTerm`, why only its targets are not. Each variant carries
/// the text that the user sees.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub(super) enum DropReason {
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
    /// A message of a gettext PO file has one of these two marks. In a termbase's status column, "obsolete"
    /// makes a term forbidden instead.
    #[strum(to_string = "marked as fuzzy or obsolete")]
    Unfinished,
    #[strum(to_string = "marked as not to be translated, so the source is kept and the target is not used")]
    TargetOfKeptTerm,
}

impl Concept {
    /// Whether the source terms are never translated. A term's flag may say so, or a target such as "DNT" (do
    /// not translate).
    pub fn is_never_translated(&self) -> bool {
        let any_says_so =
            |terms: &[Term]| terms.iter().any(|term| TermFlags::says_do_not_translate(&term.text));
        // If a source says "do not translate" too, that phrase is itself the term, and no marker.
        self.terms().any(|term| term.flags.is_never_translated)
            || (any_says_so(&self.targets) && !any_says_so(&self.sources))
    }

    /// Whether some target is a real translation: neither a copy of a source nor "do not translate".
    pub fn has_translation(&self) -> bool {
        self.targets.iter().any(|target| {
            !TermFlags::says_do_not_translate(&target.text)
                && self.sources.iter().all(|source| source.text != target.text)
        })
    }

    /// Returns why the concept is of no use, if that is so. Regions are not considered here, so a concept
    /// that passes may still be dropped for having no target in the region that the user wants.
    pub fn reason_to_drop(&self) -> Option<DropReason> {
        if let Some(reason) =
            self.known_drop_reason.or_else(|| self.terms().find_map(Term::spreadsheet_error))
        {
            return Some(reason);
        }
        if self.sources.is_empty() {
            return Some(DropReason::NoSource);
        }
        if !self.targets.is_empty() || self.is_never_translated() {
            return None;
        }
        let is_forbidden = self.sources.iter().any(|term| term.flags.status == TermStatus::Forbidden);
        Some(if is_forbidden { DropReason::ForbiddenSource } else { DropReason::NoTarget })
    }

    fn terms(&self) -> impl Iterator<Item = &Term> {
        self.sources.iter().chain(&self.targets)
    }
}

impl Term {
    /// Returns the reason to drop the concept if the text is an error value: a spreadsheet program's, such as
    /// "#N/A", or `UNKNOWN_FORMAT`, which lexfill puts for a workbook's cell that it cannot display.
    fn spreadsheet_error(&self) -> Option<DropReason> {
        match self.text.as_str() {
            UNKNOWN_FORMAT => Some(DropReason::UnknownFormat),
            text if SPREADSHEET_ERROR_VALUES.contains(&text) => Some(DropReason::FailedFormula),
            _ => None,
        }
    }
}

/// Chooses the source and the target language for a file in which each term names its own language. Among two
/// or more, the choice follows the system's `expected` languages. A single language is taken for the source,
/// and a file without any is an error.
pub(super) fn choose_direction_among<'a>(
    path: &Path,
    term_languages: impl Iterator<Item = &'a Language>,
    expected: &ExpectedLanguages,
    progress: &dyn Progress,
) -> Result<Direction> {
    let languages = distinct(term_languages);
    match languages[..] {
        [] => Err(Error::in_file(path, NO_TERM_PAIRS, "export the termbase again")),
        // A file of words that are never translated needs no second language.
        [only] => {
            let target = "und".parse().expect("the code for an undetermined language");
            Ok(Direction { source: only.clone(), target })
        }
        _ => choose_direction(path, &directions_between(&languages), expected, progress),
    }
}

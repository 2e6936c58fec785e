//! Gathers how well each system of a report obeys the terms, whether or not its set has a reference.

use super::results::Comparison;
use super::translations::Translations;
use crate::terms::Obedience;
use crate::text::escape::unescape;

/// One system's translation, checked against a termbase.
pub struct CheckedTerms<'a> {
    pub name: &'a str,
    pub terms: &'a Obedience,
    lines: &'a [String],
}

impl<'a> CheckedTerms<'a> {
    fn of(name: &'a str, terms: Option<&'a Obedience>, lines: &'a [String]) -> Option<Self> {
        Some(Self { name, terms: terms?, lines })
    }

    /// Gives the template a translated sentence without Moses' escapes. Lines count from 1. askama passes
    /// arguments by reference.
    pub fn plain_line(&self, line: &usize) -> String {
        unescape(&self.lines[line - 1]).into_owned()
    }
}

impl Comparison {
    pub(super) fn checked_terms(&self) -> Vec<CheckedTerms<'_>> {
        let systems = self.systems.iter();
        systems
            .filter_map(|system| CheckedTerms::of(&system.name, system.terms.as_ref(), &system.lines))
            .collect()
    }
}

impl Translations {
    pub(super) fn checked_terms(&self) -> Vec<CheckedTerms<'_>> {
        let systems = self.systems.iter();
        systems
            .filter_map(|system| CheckedTerms::of(&system.name, system.terms.as_ref(), &system.lines))
            .collect()
    }
}

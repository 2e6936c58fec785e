//! Every check on what a model offers. A guard removes a candidate, and changes no other's confidence.

use super::Proposer;
use crate::lexicon::{Candidate, Class, Gap, Reason, is_offered};
use crate::support::text::{mixes_scripts, same_digits};

/// The checks that need nothing but the two strings. The sources' drafts pass them before ranking.
pub fn fault_of_form(word: &str, target: &str) -> Option<Reason> {
    match () {
        () if !is_offered(target) => Some(Reason::Reserved),
        () if !same_digits(target, word) => Some(Reason::OtherDigits),
        () if mixes_scripts(target) => Some(Reason::MixedScripts),
        () => None,
    }
}

impl Proposer {
    pub(super) fn objection(&self, gap: &Gap, class: Class, candidate: &Candidate) -> Option<Reason> {
        let (word, target) = (gap.word.as_str(), candidate.target.as_str());
        match () {
            () if self.user.withholds(word, target) => Some(Reason::Withheld),
            () if candidate.is_copy() => None,
            () if self.model.as_ref().is_some_and(|model| model.forbidden.has(word, target)) => {
                Some(Reason::Withheld)
            }
            () if self.policy.passed.contains(&class) => Some(Reason::NotSelected),
            // The papers' systems take any word for any other, but for a number.
            () if candidate.stated.is_some() && class != Class::Number => {
                (!is_offered(target)).then_some(Reason::Reserved)
            }
            () => fault_of_form(word, target),
        }
    }
}

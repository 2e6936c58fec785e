//! Makes the options that the decoder must use, and the records of those that it must not.
//!
//! A forced option is a term with its inflected forms, a word to keep, or a correction. It keeps the scores that it came with,
//! and `moses/write/` sees to it that it wins. A forbidden target is recorded as an option with a score of zero.

use super::maker::{LeftOut, OptionMaker};
use super::tokens::tokenised_term;
use crate::lexicon::{Authority, Candidate, Gap, GapKind, Origin, Proposal, Scores, TableOption, rank};
use crate::text::fold;

impl OptionMaker<'_> {
    /// Returns the options of a gap whose translation the user has fixed.
    pub(super) fn forced(&self, gap: &Gap, proposal: &Proposal) -> (Vec<TableOption>, LeftOut) {
        let mut options = Vec::new();
        let mut left_out = LeftOut::new();
        for stated in proposal.candidates.iter().map(Candidate::unscaled) {
            if stated.is_copy() || stated.is_withheld() {
                continue;
            }
            match self.checked(self.in_tokens(gap, proposal, &stated.target)) {
                Ok(target) if needs_inflecting(proposal, &stated) => {
                    options.extend(self.with_forms(gap, proposal, &target))
                }
                Ok(target) => options.push(TableOption { target, ..stated }),
                Err(reason) => left_out.push((reason, stated.target)),
            }
        }

        // In a lexicon, a row for the copy shows that the word is unknown. A word with a term gets no such row.
        let has_term = options.iter().any(|option| option.origin == Origin::Term);
        if gap.kind == GapKind::Unknown && !has_term {
            let is_kept = options.iter().all(|option| option.origin == Origin::Keep);
            let score = if is_kept { 1.0 } else { 0.0 };
            options
                .push(TableOption { confidence: score, ..TableOption::new(&gap.word, score, Origin::Copy) });
        }
        rank(&mut options);
        (options, left_out)
    }

    /// Adds a withheld option for each forbidden target and each of its forms, unless that is one of the `options` too.
    pub(super) fn add_forbidden(&self, gap: &Gap, proposal: &Proposal, options: &mut Vec<TableOption>) {
        for typed in &proposal.forbidden {
            let target = self.in_tokens(gap, proposal, typed);
            // Without a term, the targets come from an earlier run's lexicon, which lists all forms.
            let forms = match proposal.term {
                Some(_) => (self.inflect)(gap, proposal, &target).into_iter().map(|(form, _)| form).collect(),
                None => vec![target],
            };
            for form in forms {
                if options.iter().all(|option| option.is_copy() || option.target != form) {
                    options.push(TableOption::new(form, 0.0, Origin::Term));
                }
            }
        }
    }

    /// Returns the options for a term's `target` and its inflected forms. Only the termbase's own form has a confidence of 1.
    fn with_forms(&self, gap: &Gap, proposal: &Proposal, target: &str) -> Vec<TableOption> {
        let is_forbidden =
            |form: &str| form != target && proposal.forbidden.iter().any(|other| fold(other) == fold(form));
        let option = |(form, scores): (String, Scores)| TableOption {
            confidence: f32::from(form == target),
            target: form,
            scores,
            origin: Origin::Term,
            features: None,
        };
        (self.inflect)(gap, proposal, target)
            .into_iter()
            .filter(|(form, _)| !is_forbidden(form))
            .map(option)
            .collect()
    }

    /// Tokenises a typed target. It keeps its capitals, unless it comes from a termbase and the whole system is in lower case.
    fn in_tokens(&self, gap: &Gap, proposal: &Proposal, typed: &str) -> String {
        if typed == gap.word {
            return typed.to_owned();
        }
        let target = tokenised_term(typed, self.vocabulary);
        if proposal.term.is_some() && self.vocabulary.targets.is_lower_case() {
            target.to_lowercase()
        } else {
            target
        }
    }
}

/// A termbase has dictionary forms. A correction is meant as it is typed, and an earlier run has listed all forms.
fn needs_inflecting(proposal: &Proposal, option: &TableOption) -> bool {
    proposal.authority == Authority::Termbase && option.origin == Origin::Term && option.is_usable()
}

//! The options that the decoder must use: a term with its forms, a word to keep, or a correction.

use super::tokens::tokenised_term;
use super::{LeftOut, OptionScorer};
use crate::lexicon::{Authority, Candidate, Gap, GapKind, Origin, Proposal, Scores, TableOption, rank};
use crate::text::fold;

impl OptionScorer<'_> {
    pub(super) fn forced(&self, gap: &Gap, proposal: &Proposal) -> (Vec<TableOption>, LeftOut) {
        let mut options = Vec::new();
        let mut left_out = LeftOut::new();
        for stated in proposal.candidates.iter().map(Candidate::unscaled) {
            if stated.is_copy() || stated.is_withheld() {
                continue;
            }
            match self.checked(self.in_tokens(gap, proposal, &stated.target)) {
                Ok(target) if self.inflects(proposal, &stated) => {
                    options.extend(self.with_forms(gap, proposal, &target))
                }
                Ok(target) => options.push(TableOption { target, ..stated }),
                Err(reason) => left_out.push((reason, stated.target)),
            }
        }

        // The copy's row shows that the word is unknown. A term takes the place of that too.
        let is_term = options.iter().any(|option| option.origin == Origin::Term);
        if gap.kind == GapKind::Unknown && !is_term {
            let is_kept = options.iter().all(|option| option.origin == Origin::Keep);
            options.push(TableOption {
                scores: Scores::both(f32::from(is_kept)),
                confidence: f32::from(is_kept),
                ..TableOption::stated(&gap.word, Origin::Copy)
            });
        }
        rank(&mut options);
        (options, left_out)
    }

    /// A termbase has dictionary forms. A correction is meant as it is typed, and an earlier run has listed all forms.
    fn inflects(&self, proposal: &Proposal, option: &TableOption) -> bool {
        proposal.authority == Authority::Termbase && option.origin == Origin::Term && option.is_usable()
    }

    /// Only the termbase's own form is certain.
    fn with_forms(&self, gap: &Gap, proposal: &Proposal, target: &str) -> Vec<TableOption> {
        let is_forbidden =
            |form: &str| form != target && proposal.forbidden.iter().any(|other| fold(other) == fold(form));
        let forms = (self.inflect)(gap, proposal, target).into_iter().filter(|(form, _)| !is_forbidden(form));
        let option = |(form, scores): (String, Scores)| TableOption {
            confidence: f32::from(form == target),
            target: form,
            scores,
            origin: Origin::Term,
        };
        forms.map(option).collect()
    }

    /// Puts the forbidden targets and their forms on record, but for those that are options too.
    pub(super) fn add_forbidden(&self, gap: &Gap, proposal: &Proposal, options: &mut Vec<TableOption>) {
        for typed in &proposal.forbidden {
            let target = self.in_tokens(gap, proposal, typed);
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

    /// A target keeps its capitals, unless it comes from a termbase and the whole system is in lower case.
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

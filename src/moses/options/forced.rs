//! Makes the options that the decoder must use, and the records of those that it must not.
//!
//! A forced option is a term with its inflected forms, a word to keep, or a correction. The forms of a
//! termbase's term are scored when it is inflected, and any other forced option keeps the scores that it came
//! with. Those scores only rank a gap's forced options: `moses/write/` makes them win over the table's
//! entries. A forbidden target is recorded as a withheld option.

use super::maker::{LeftOut, OptionMaker};
use super::tokens::tokenised_term;
use crate::lexicon::{Authority, Gap, GapKind, Origin, Proposal, Scores, TableOption, rank};
use crate::text::fold;

impl OptionMaker<'_> {
    /// Returns the options of a gap whose translation the user has fixed, best first, and the targets that
    /// the system's table cannot hold, each with the reason.
    pub(super) fn forced(&self, gap: &Gap, proposal: &Proposal) -> (Vec<TableOption>, LeftOut) {
        let mut options = Vec::new();
        let mut left_out = LeftOut::new();
        for candidate in &proposal.candidates {
            // The candidate as an option, with the scores that its instruction states.
            let stated = candidate.to_option();
            // An unknown word's copy is made below, and `add_forbidden` records the forbidden targets.
            if stated.is_copy() || stated.is_withheld() {
                continue;
            }
            match self.check_fits_table(self.tokenised_target(gap, proposal, &stated.target)) {
                Ok(target) if needs_inflecting(proposal, &stated) => {
                    options.extend(self.options_for_forms(gap, proposal, &target))
                }
                Ok(target) => options.push(TableOption { target, ..stated }),
                Err(reason) => left_out.push((reason, stated.target)),
            }
        }

        // In a lexicon, a row for the copy shows that the word is unknown. A word with a term gets no such
        // row, so that a term's rows do not depend on whether the table knows the word.
        let has_term = options.iter().any(|option| option.origin == Origin::Term);
        if gap.kind == GapKind::Unknown && !has_term {
            // The copy is usable only if every option keeps the word as it is, or if there is no option at
            // all. Otherwise a score of zero withholds it.
            let is_kept = options.iter().all(|option| option.origin == Origin::Keep);
            let score = if is_kept { 1.0 } else { 0.0 };
            options
                .push(TableOption { confidence: score, ..TableOption::new(&gap.word, score, Origin::Copy) });
        }
        // `rank` also drops repeated targets, but keeps the copy beside a forced option with its target.
        rank(&mut options);
        (options, left_out)
    }

    /// Adds a withheld option for each forbidden target and each of its forms, unless one of the `options`
    /// other than the copy has the same target.
    pub(super) fn add_forbidden(&self, gap: &Gap, proposal: &Proposal, options: &mut Vec<TableOption>) {
        for typed in &proposal.forbidden {
            let target = self.tokenised_target(gap, proposal, typed);
            // `proposal.term` is the termbase's term that matched the gap, unless another file's instruction
            // won. Without it, the targets are not inflected, since an earlier run's lexicon lists all forms
            // already. `inflect` gives the target itself too.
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

    /// Returns an option for a term's `target`, and one for each of its inflected forms that is not
    /// forbidden. `target` itself has a confidence of 1. The other forms have 0, which stands for an unknown
    /// confidence.
    fn options_for_forms(&self, gap: &Gap, proposal: &Proposal, target: &str) -> Vec<TableOption> {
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

    /// Tokenises a target that the user typed. It keeps its capitals, unless the proposal has a termbase's
    /// term and the system writes only lower case. A target that equals the gap's word is tokenised already,
    /// and stays as it is.
    fn tokenised_target(&self, gap: &Gap, proposal: &Proposal, typed: &str) -> String {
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

/// Only usable terms are inflected, and only if a termbase decided the candidates, since it lists dictionary
/// forms. A correction is used as it is typed, and an earlier run's lexicon lists all forms already. A term
/// that is merely admitted beside a preferred one is not usable: the decoder never gets it.
fn needs_inflecting(proposal: &Proposal, option: &TableOption) -> bool {
    proposal.authority == Authority::Termbase && option.origin == Origin::Term && option.is_usable()
}

//! Every check on what a model offers. A guard removes a candidate, and changes no other's confidence.
//!
//! Those that need the table run while a word's drafts are ranked, and leave their objection on
//! the candidate. All objections take effect in [`Proposer::guard`].

mod block;
mod form;
mod meaning;
mod names;
mod numerals;
mod opposites;

pub use self::block::Blocked;
pub use self::form::fault_of_form;
use super::Proposer;
use super::shared::{Query, Shared};
use super::sources::Draft;
use crate::induction::DICTIONARY;
use crate::lexicon::{Candidate, Class, Gap, Proposal, Reason, Status, is_offered};
use crate::support::error::Result;

/// A broken name costs a reader more than a word left untranslated, so a translation must be so
/// many times as likely as the copy. A language model would choose nearly any over a word that it lacks.
const OVER_COPY: f32 = 2.0;

/// A shaky guess must be likelier right than wrong.
const LEAST_IF_SHAKY: f32 = 0.5;

/// What the table has against a draft.
#[derive(Clone, Copy, Default)]
pub struct Verdict {
    pub objection: Option<Reason>,
    is_guess: bool,
    is_shaky: bool,
}

impl Verdict {
    pub fn given(self, confidence: f32) -> Option<Reason> {
        self.objection.or((self.is_shaky && confidence < LEAST_IF_SHAKY).then_some(Reason::Unsupported))
    }
}

/// For each of a word's drafts. A dictionary's entry is no guess.
pub fn verdicts(query: &Query<'_>, drafts: &[Draft], shared: &Shared) -> Result<Vec<Verdict>> {
    let (parts, is_name) =
        (meaning::Parts::of(query, drafts, shared)?, names::is_named_by_context(query, shared));
    let verdict = |draft: &Draft| {
        let target = draft.target.as_str();
        if draft.origin.is_none()
            || shared.inducer.as_ref().is_some_and(|inducer| inducer.lists(&query.word, target))
        {
            return Ok(Verdict::default());
        }
        let by_name = (is_name && !names::keeps_name(query, target, shared)).then_some(Reason::Name);
        let objection = match by_name.or_else(|| form::fault_by_table(query, draft, shared)) {
            None => parts.fault(draft)?,
            fault => fault,
        };
        Ok(Verdict { objection, is_guess: true, is_shaky: parts.is_shaky(draft) })
    };
    let mut verdicts: Vec<Verdict> = drafts.iter().map(verdict).collect::<Result<_>>()?;
    opposites::object(query, drafts, shared, &mut verdicts);
    Ok(verdicts)
}

impl Proposer {
    /// Moves what may not be offered from the proposal's candidates to its rejected ones.
    pub(super) fn guard(&self, gap: &Gap, proposal: &mut Proposal) {
        let Proposal { class, candidates, rejected, .. } = proposal;
        let mut reject = |candidates: &mut Vec<Candidate>,
                          objection: &dyn Fn(&Candidate) -> Option<Reason>| {
            candidates.retain(|candidate| {
                objection(candidate).map(|reason| rejected.push((candidate.clone(), reason))).is_none()
            });
        };
        reject(candidates, &|candidate| self.objection(gap, *class, candidate));
        let best =
            candidates.iter().find(|candidate| !candidate.is_copy()).map_or(0.0, |best| best.confidence);
        let is_doubtful = |candidate: &Candidate| {
            (if self.policy.keeps_runners_up { best } else { candidate.confidence }) < self.policy.floor
        };
        reject(candidates, &|candidate| {
            // A rare word has translations, so its copy is one more guess.
            ((gap.status == Status::Rare || !candidate.is_copy()) && is_doubtful(candidate))
                .then_some(Reason::Doubtful)
        });
        let copy = candidates.iter().find(|candidate| candidate.is_copy()).filter(|_| {
            self.policy.floor > 0.0 && gap.status == Status::Unknown && gap.class != Class::Number
        });
        let least = copy.map_or(0.0, |copy| OVER_COPY * copy.confidence);
        reject(candidates, &|candidate| {
            (!candidate.is_copy() && best < least).then_some(Reason::AsLikelyKept)
        });
        let mut offered = 0;
        candidates.retain(|candidate| {
            let is_wanted = !self.policy.is_cut || offered < self.policy.options;
            let is_offensive = is_wanted && self.is_offensive(gap, candidate);
            rejected.extend(is_offensive.then(|| (candidate.clone(), Reason::Offensive)));
            offered += usize::from(!is_offensive && !candidate.is_copy());
            is_wanted && !is_offensive
        });
    }

    /// For what is built from pieces that have passed the other guards, or are the table's own.
    pub fn allows(&self, source: &str, target: &str) -> bool {
        !self.is_ruled_out(source, target) && !self.policy.blocked.lists(target)
    }

    fn is_ruled_out(&self, source: &str, target: &str) -> bool {
        self.user.withholds(source, target)
            || self
                .model
                .as_ref()
                .is_some_and(|model| !model.forbidden.is_empty() && model.forbidden.has(source, target))
    }

    fn objection(&self, gap: &Gap, class: Class, candidate: &Candidate) -> Option<Reason> {
        let (word, target) = (gap.word.as_str(), candidate.target.as_str());
        match () {
            () if self.user.withholds(word, target) => Some(Reason::Withheld),
            () if candidate.is_copy() => None,
            () if self.is_ruled_out(word, target) => Some(Reason::Withheld),
            () if self.policy.blocked.lists(target) => Some(Reason::Blocked),
            () if self.policy.passed.contains(&class)
                || (self.policy.leaves_unknown && gap.status == Status::Unknown) =>
            {
                Some(if class == Class::Other { Reason::Code } else { Reason::NotSelected })
            }
            // The papers' systems take any word for any other, but for a number.
            () if candidate.stated.is_some() && class != Class::Number => {
                (!is_offered(target)).then_some(Reason::Reserved)
            }
            () => fault_of_form(word, target).or(candidate.objection),
        }
    }

    /// This costs more than the others, so it sees only what they leave.
    fn is_offensive(&self, gap: &Gap, candidate: &Candidate) -> bool {
        let is_guess = !self.policy.is_raw
            && !candidate.is_copy()
            && ![DICTIONARY, "table"].contains(&candidate.signal.as_str());
        let is_listed = || {
            self.model
                .iter()
                .flat_map(|model| &model.inducer)
                .any(|inducer| inducer.lists(&gap.word, &candidate.target))
        };
        is_guess && self.policy.blocked.is_offensive(&candidate.target, &gap.word) && !is_listed()
    }
}

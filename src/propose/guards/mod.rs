//! Every check on what a model offers. A guard removes a candidate, and changes no other's confidence.
//!
//! Those that need the table run while a word's drafts are ranked, and leave their objection on
//! the candidate. All objections take effect in [`Proposer::guard`].

mod amounts;
mod block;
mod form;
mod meaning;
mod names;
mod numerals;
mod opposites;
mod prefixes;

use std::sync::Arc;

pub use self::amounts::{Amounts, LabelWords};
pub use self::block::Blocked;
pub use self::form::fault_of_form;
use super::Proposer;
use super::shared::{Query, Shared};
use super::sources::Draft;
use crate::induction::DICTIONARY;
use crate::lexicon::vocabulary::Evidence;
use crate::lexicon::{Candidate, Class, Gap, Proposal, Reason, Status, Usage, is_offered};
use crate::support::error::Result;
use crate::support::text::tokens;

/// A broken name costs a reader more than a word left untranslated, so a translation must be so
/// many times as likely as the copy. A language model would choose nearly any over a word that it lacks.
const OVER_COPY: f32 = 2.0;

/// A shaky guess must be likelier right than wrong.
const LEAST_IF_SHAKY: f32 = 0.5;

/// A vector is about as close to all things of one kind: "potatoes", "garlic" and "onions". So a guess
/// that rests on it alone needs this confidence, if another word has the share [`RIVAL`] of it.
const LEAST_IF_RIVALLED: f32 = 0.3;
const RIVAL: f32 = 0.5;

/// A name that was seen once is often aligned to some common word, which is no translation of it.
/// An entry is real if it was seen this often, or if its target has few other sources.
const REAL_ENTRY_COUNT: f32 = 2.0;
const REAL_ENTRY_INVERSE: f32 = 0.1;

/// What the table has against a draft.
#[derive(Clone, Copy, Default)]
pub struct Verdict {
    pub objection: Option<Reason>,
    is_guess: bool,
    is_shaky: bool,
    rests_on_vector: bool,
}

impl Verdict {
    /// `rival` is the highest confidence among the drafts that are other words.
    pub fn given(self, confidence: f32, rival: f32) -> Option<Reason> {
        let is_one_of_many =
            self.rests_on_vector && confidence < LEAST_IF_RIVALLED && rival > RIVAL * confidence;
        let is_unsupported = is_one_of_many || (self.is_shaky && confidence < LEAST_IF_SHAKY);
        self.objection.or(is_unsupported.then_some(Reason::Unsupported))
    }
}

/// For each of a word's drafts. A dictionary's entry is no guess.
pub fn verdicts(query: &Query<'_>, drafts: &[Draft], shared: &Shared) -> Result<Vec<Verdict>> {
    let (parts, is_name) =
        (meaning::Parts::of(query, drafts, shared)?, names::is_named_by_context(query, shared));
    let bases = prefixes::Bases::of(query, shared)?;
    let verdict = |draft: &Draft| {
        let target = draft.target.as_str();
        if draft.origin.is_none()
            || shared.inducer.as_ref().is_some_and(|inducer| inducer.lists(&query.word, target))
        {
            return Ok(Verdict::default());
        }
        let by_name = if is_name && !names::keeps_name(query, target, shared) {
            Some(Reason::Name)
        } else {
            names::makes_common_word(query, draft, shared).then_some(Reason::CommonWord)
        };
        let objection = match by_name.or_else(|| form::fault_by_table(query, draft, shared)) {
            None if bases.are_translated_by(draft, query, shared)? => Some(Reason::DropsAffix),
            None => parts.fault(draft)?,
            fault => fault,
        };
        Ok(Verdict {
            objection,
            is_guess: true,
            is_shaky: parts.is_shaky(draft),
            rests_on_vector: parts.rests_on_vector(draft),
        })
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
        // If a rare word's copy is likelier than its guesses, they are mostly other spellings of a name.
        let of_rare_copy =
            candidates.iter().find(|candidate| candidate.is_copy() && gap.status == Status::Rare);
        let of_rare_copy = of_rare_copy.map_or(0.0, |copy| copy.confidence);
        reject(candidates, &|candidate| self.objection(gap, *class, candidate));
        if !candidates.iter().any(Candidate::is_copy) {
            reject(candidates, &|candidate| {
                (candidate.confidence < of_rare_copy).then_some(Reason::AsLikelyKept)
            });
        }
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

    /// What a `target` does wrong with the amounts and codes in its `source`.
    pub(super) fn fault_of_amounts(&self, source: &str, target: &str, usage: &Usage) -> Option<Reason> {
        if !source.contains(char::is_numeric) {
            return None;
        }
        let amounts = self.amounts.get_or_init(|| match self.guesser() {
            Some(guesser) => Amounts::new(Arc::clone(guesser.vocabulary()), guesser.label_words.clone()),
            None => Amounts::new(self.system.clone().unwrap_or_default(), LabelWords::default()),
        });
        amounts.fault(source, target, usage)
    }

    /// Whether the table has a real translation of a word, and none that has the word itself in it.
    fn is_never_copied(&self, word: &str) -> bool {
        let Some(vocabulary) = self.guesser().map(|guesser| guesser.vocabulary()) else { return false };
        let Some(row) = vocabulary.sources.exact(word) else { return false };
        let is_real = |(_, evidence): (&str, Evidence)| {
            evidence.count >= REAL_ENTRY_COUNT
                || evidence.count == 0.0
                || evidence.inverse >= REAL_ENTRY_INVERSE
        };
        let has_word = |(phrase, _): (&str, Evidence)| tokens(phrase).any(|own| own == word);
        vocabulary.translations(row).any(is_real) && !vocabulary.translations(row).any(has_word)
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
            () if candidate.is_copy() => {
                let is_known_word = gap.status == Status::Rare && !word.contains(char::is_numeric);
                (is_known_word && self.is_never_copied(word)).then_some(Reason::NeverCopied)
            }
            () if self.is_ruled_out(word, target) => Some(Reason::Withheld),
            () if self.policy.blocked.lists(target) => Some(Reason::Blocked),
            () if self.policy.passed.contains(&class)
                || (self.policy.leaves_unknown && gap.status == Status::Unknown) =>
            {
                Some(if class == Class::Other { Reason::Code } else { Reason::NotSelected })
            }
            // The papers' systems take any word for any other, but for one with a digit.
            () if candidate.stated.is_some() && !word.contains(char::is_numeric) => {
                (!is_offered(target)).then_some(Reason::Reserved)
            }
            () => fault_of_form(word, target)
                .or_else(|| self.fault_of_amounts(word, target, &gap.usage))
                .or(candidate.objection),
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

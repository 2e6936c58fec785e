//! Applies the guards.

use std::sync::Arc;

use super::Proposer;
use super::guards::{Amounts, LabelWords};
use crate::induction::DICTIONARY;
use crate::lexicon::vocabulary::PairStatistics;
use crate::lexicon::{Candidate, Class, Gap, GapKind, Proposal, Reason, Usage, fault_of_form, is_offered};
use crate::text::tokens;

/// A broken name costs a reader more than a word left untranslated, so a translation must be so
/// many times as likely as the copy. A language model would choose nearly any over a word that it lacks.
const OVER_COPY: f32 = 2.0;

/// A name that was seen once is often aligned to some common word, which is no translation of it.
/// An entry is real if it was seen this often, or if its target has few other sources.
const REAL_ENTRY_COUNT: f32 = 2.0;
const REAL_ENTRY_INVERSE: f32 = 0.1;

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
            candidates.iter().find(|candidate| candidate.is_copy() && gap.kind == GapKind::Rare);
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
            ((gap.kind == GapKind::Rare || !candidate.is_copy()) && is_doubtful(candidate))
                .then_some(Reason::Doubtful)
        });
        let copy = candidates.iter().find(|candidate| candidate.is_copy()).filter(|_| {
            self.policy.floor > 0.0 && gap.kind == GapKind::Unknown && gap.class != Class::Number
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
        let amounts = self.amounts.get_or_init(|| match self.candidate_model() {
            Some(candidate_model) => {
                Amounts::new(Arc::clone(candidate_model.vocabulary()), candidate_model.label_words.clone())
            }
            None => Amounts::new(self.system.clone().unwrap_or_default(), LabelWords::default()),
        });
        amounts.fault(source, target, usage)
    }

    /// Whether the table has a real translation of a word, and none that has the word itself in it.
    fn is_never_copied(&self, word: &str) -> bool {
        let Some(vocabulary) = self.candidate_model().map(|candidate_model| candidate_model.vocabulary())
        else {
            return false;
        };
        let Some(row) = vocabulary.sources.exact(word) else { return false };
        let is_real = |(_, evidence): (&str, PairStatistics)| {
            evidence.count >= REAL_ENTRY_COUNT
                || evidence.count == 0.0
                || evidence.inverse >= REAL_ENTRY_INVERSE
        };
        let has_word = |(phrase, _): (&str, PairStatistics)| tokens(phrase).any(|own| own == word);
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
                let is_known_word = gap.kind == GapKind::Rare && !word.contains(char::is_numeric);
                (is_known_word && self.is_never_copied(word)).then_some(Reason::NeverCopied)
            }
            () if self.is_ruled_out(word, target) => Some(Reason::Withheld),
            () if self.policy.blocked.lists(target) => Some(Reason::Blocked),
            () if self.policy.passed.contains(&class)
                || (self.policy.leaves_unknown && gap.kind == GapKind::Unknown) =>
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
                .flat_map(|model| &model.vector_model)
                .any(|vector_model| vector_model.lists(&gap.word, &candidate.target))
        };
        is_guess && self.policy.blocked.is_offensive(&candidate.target, &gap.word) && !is_listed()
    }
}

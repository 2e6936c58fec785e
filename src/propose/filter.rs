//! Applies the guards: moves the model's candidates that may not be offered to a proposal's rejected ones.
//!
//! The checks run in this order, and each rejection has a [`Reason`]:
//!
//! 1. Each candidate is checked by itself. The user may have ruled it out, the policy may leave its word
//!    untranslated, it may be unfit by its spelling or change an amount, or a guard in `guards/` may have
//!    objected to it while it was ranked.
//! 2. If a rare word has lost its copy in step 1, a translation must be at least as likely as that copy.
//! 3. A candidate's confidence must reach the floor.
//! 4. An unknown word's best translation must be clearly likelier than its copy, or all translations go. This
//!    is skipped for a number, and if the floor is zero.
//! 5. A candidate must not be offensive. This check is slow, so it sees only what the others leave. Frames
//!    and composed phrases skip it.

use std::sync::Arc;

use super::guards::{Amounts, LabelWords};
use super::proposer::Proposer;
use crate::induction::DICTIONARY;
use crate::lexicon::vocabulary::PairStatistics;
use crate::lexicon::{
    Candidate, Class, Gap, GapKind, Proposal, Reason, Usage, is_valid_target, reason_to_reject_by_spelling,
};
use crate::text::{is_numeric, tokens};

/// An unknown word is translated only if its best translation is at least this many times as likely as its
/// copy. A name that is translated by mistake costs a reader more than an untranslated word, and the decoder
/// will not protect the name: its language model prefers nearly any word to one that it lacks.
const LEAST_ODDS_OVER_COPY: f32 = 2.0;

/// A table entry that was seen this often is a real translation. One that was seen once may be an
/// accident: a name is often aligned to some common word.
const REAL_ENTRY_COUNT: f32 = 2.0;
/// An entry with at least this p(source | target) is a real translation too, since its target has few other
/// sources.
const REAL_ENTRY_INVERSE_PROBABILITY: f32 = 0.1;

impl Proposer {
    /// Rejects the candidates of `proposal` that may not be offered. They must be sorted, best first.
    pub(super) fn apply_guards(&self, gap: &Gap, proposal: &mut Proposal) {
        let class = proposal.class;
        let copy_confidence = confidence_of_copy(proposal);
        reject(proposal, &|candidate| self.objection(gap, class, candidate));

        // If a rare word's copy was likelier than a translation, the word is probably a name, and the
        // translation just another spelling of it. That must not win only because the copy has been rejected.
        if gap.kind == GapKind::Rare && !proposal.candidates.iter().any(Candidate::is_copy) {
            reject(proposal, &|candidate| {
                (candidate.confidence < copy_confidence).then_some(Reason::AsLikelyKept)
            });
        }

        let best_translation = proposal.candidates.iter().find(|candidate| !candidate.is_copy());
        let best_confidence = best_translation.map_or(0.0, |best| best.confidence);
        self.apply_floor(gap, best_confidence, proposal);

        let protects_copy =
            self.policy.floor > 0.0 && gap.kind == GapKind::Unknown && gap.class != Class::Number;
        if protects_copy && best_confidence < LEAST_ODDS_OVER_COPY * confidence_of_copy(proposal) {
            reject(proposal, &|candidate| (!candidate.is_copy()).then_some(Reason::AsLikelyKept));
        }

        if !gap.kind.is_composed() {
            self.keep_inoffensive(gap, proposal);
        }
    }

    /// Whether this pair may be offered: neither the user nor a dictionary rules it out, and the target has
    /// nothing from the user's block list.
    pub fn allows(&self, source: &str, target: &str) -> bool {
        !self.is_ruled_out(source, target) && !self.policy.blocked.lists(target)
    }

    /// Returns what `target` does wrong with the amounts and codes in `source`, if anything. `usage` gives
    /// the words beside `source` in the text, which can show that "3.11" is a version and no quantity.
    pub(super) fn fault_of_amounts(&self, source: &str, target: &str, usage: &Usage) -> Option<Reason> {
        if !source.contains(is_numeric) {
            return None;
        }
        let amounts = self.amounts.get_or_init(|| match self.candidate_model() {
            Some(model) => Amounts::new(Arc::clone(model.vocabulary()), model.label_words.clone()),
            None => Amounts::new(self.system.clone().unwrap_or_default(), LabelWords::default()),
        });
        amounts.fault(source, target, usage)
    }

    /// Returns why a candidate may not be offered, whatever its confidence is. `class` is the gap's final
    /// class, which unlike `gap.class` can tell a name from a content word.
    fn objection(&self, gap: &Gap, class: Class, candidate: &Candidate) -> Option<Reason> {
        let word = gap.word.as_str();
        let target = candidate.target.as_str();
        let has_digit = word.contains(is_numeric);

        if candidate.is_copy() {
            if self.user.withholds(word, target) {
                return Some(Reason::Withheld);
            }
            let is_never_copied = gap.kind == GapKind::Rare && !has_digit && self.is_never_copied(word);
            return is_never_copied.then_some(Reason::NeverCopied);
        }
        if self.is_ruled_out(word, target) {
            return Some(Reason::Withheld);
        }
        if self.policy.blocked.lists(target) {
            return Some(Reason::Blocked);
        }
        // The parts of a frame or a composed phrase have passed all other guards, or are the table's own.
        if gap.kind.is_composed() {
            return None;
        }
        let is_skipped = self.policy.skipped_classes.contains(&class)
            || (self.policy.skips_unknown_words && gap.kind == GapKind::Unknown);
        if is_skipped {
            // The class "other" holds symbols, addresses and other codes, and has a reason of its own.
            return Some(if class == Class::Other { Reason::Code } else { Reason::NotSelected });
        }
        // A candidate with `stated` scores has bypassed the ranker: it is the table's own entry, or a vector
        // model's guess with that model's own score. Unless the word has a digit, it need only be fit to
        // stand in a phrase table.
        if candidate.stated.is_some() && !has_digit {
            return (!is_valid_target(target)).then_some(Reason::Reserved);
        }
        // The spelling rules a target out if it is unfit for a table, changes the digits, or mixes scripts.
        reason_to_reject_by_spelling(word, target)
            .or_else(|| self.fault_of_amounts(word, target, &gap.usage))
            .or(candidate.objection)
    }

    /// Rejects the candidates whose confidence is under the floor for the gap's kind. If the policy keeps
    /// runners-up, each is judged by `best_confidence`, that of the best translation, instead of by its own.
    fn apply_floor(&self, gap: &Gap, best_confidence: f32, proposal: &mut Proposal) {
        let floor = match gap.kind {
            // A known word is a gap only because the user has an instruction for it, or asks about it.
            GapKind::Unknown | GapKind::Known => self.policy.floor,
            GapKind::Rare => self.policy.rare_floor,
            GapKind::Frame | GapKind::Span => self.policy.composed_floor,
        };
        reject(proposal, &|candidate| {
            // A copy is exempt, as the word's last resort. A rare word's copy is not exempt, since that word
            // can fall back on the table's entries.
            let is_last_resort = candidate.is_copy() && gap.kind != GapKind::Rare;
            let confidence =
                if self.policy.keeps_runners_up { best_confidence } else { candidate.confidence };
            (!is_last_resort && confidence < floor).then_some(Reason::Doubtful)
        });
    }

    /// Rejects offensive candidates. If the policy cuts the list, this stops once `policy.options`
    /// translations have passed, and drops all later candidates without recording them as rejected.
    fn keep_inoffensive(&self, gap: &Gap, proposal: &mut Proposal) {
        let mut translations = 0;
        for candidate in std::mem::take(&mut proposal.candidates) {
            if self.policy.is_cut && translations >= self.policy.options {
                break;
            }
            if self.is_offensive(gap, &candidate) {
                proposal.rejected.push((candidate, Reason::Offensive));
            } else {
                translations += usize::from(!candidate.is_copy());
                proposal.candidates.push(candidate);
            }
        }
    }

    /// Whether the word's few best translations in the table include a real one (see [`REAL_ENTRY_COUNT`]),
    /// and none that contains the word itself. It is false without a candidate model.
    fn is_never_copied(&self, word: &str) -> bool {
        let Some(vocabulary) = self.candidate_model().map(|model| model.vocabulary()) else { return false };
        let Some(row) = vocabulary.sources.exact(word) else { return false };

        let is_real = |(_, pair): (&str, PairStatistics)| {
            let table_has_no_counts = pair.count == 0.0;
            table_has_no_counts
                || pair.count >= REAL_ENTRY_COUNT
                || pair.inverse >= REAL_ENTRY_INVERSE_PROBABILITY
        };
        let contains_word = |(target, _): (&str, PairStatistics)| tokens(target).any(|token| token == word);
        vocabulary.translations(row).any(is_real) && !vocabulary.translations(row).any(contains_word)
    }

    /// Whether one of the user's files, or a dictionary of the training, forbids this pair.
    fn is_ruled_out(&self, source: &str, target: &str) -> bool {
        let is_forbidden_by_dictionary = self
            .model
            .as_ref()
            .is_some_and(|model| !model.forbidden.is_empty() && model.forbidden.has(source, target));
        is_forbidden_by_dictionary || self.user.withholds(source, target)
    }

    /// Whether the model has guessed a slur or an obscenity. What a dictionary or the table lists is no
    /// guess, and neither is the copy. With `--raw`, which offers the vector model's guesses as they are,
    /// nothing counts as offensive.
    fn is_offensive(&self, gap: &Gap, candidate: &Candidate) -> bool {
        let is_listed = [DICTIONARY, "table"].contains(&candidate.signal.as_str());
        if self.policy.is_raw || candidate.is_copy() || is_listed {
            return false;
        }
        let vector_model = self.model.as_ref().and_then(|model| model.vector_model.as_ref());
        // Unlike `blocked.lists`, this ignores the user's block list and asks a built-in filter for English.
        self.policy.blocked.is_offensive(&candidate.target, &gap.word)
            && !vector_model
                .is_some_and(|vector_model| vector_model.has_dictionary_pair(&gap.word, &candidate.target))
    }
}

/// Moves each candidate that `objection` gives a reason for to the proposal's rejected ones.
fn reject(proposal: &mut Proposal, objection: &dyn Fn(&Candidate) -> Option<Reason>) {
    let Proposal { candidates, rejected, .. } = proposal;
    candidates.retain(|candidate| {
        let Some(reason) = objection(candidate) else { return true };
        rejected.push((candidate.clone(), reason));
        false
    });
}

/// Returns zero if the copy is not among the candidates.
fn confidence_of_copy(proposal: &Proposal) -> f32 {
    proposal.candidates.iter().find(|candidate| candidate.is_copy()).map_or(0.0, |copy| copy.confidence)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::COPY;
    use crate::propose::{BlockList, Policy, UserInstructions};

    /// Returns the targets that are offered for "Wort", and the reasons for the others.
    fn filtered(kind: GapKind, policy: Policy, targets: &[(&str, f32)]) -> (Vec<String>, Vec<Reason>) {
        let candidate = |&(target, confidence): &(&str, f32)| {
            Candidate::new(target, confidence, if target == "Wort" { COPY } else { "neighbour" })
        };
        let mut proposal = Proposal::of_model(Class::Content, targets.iter().map(candidate).collect());
        let proposer = Proposer::new(None, None, UserInstructions::default(), policy);
        proposer.apply_guards(&Gap::listed("Wort", kind), &mut proposal);

        let offered = proposal.candidates.into_iter().map(|candidate| candidate.target).collect();
        (offered, proposal.rejected.into_iter().map(|(_, reason)| reason).collect())
    }

    fn floors() -> Policy {
        Policy { floor: 0.3, rare_floor: 0.1, composed_floor: 0.01, ..Policy::default() }
    }

    #[test]
    fn each_kind_of_gap_has_its_own_floor() {
        let targets = [("a", 0.5), ("b", 0.2), ("c", 0.05), ("d", 0.005)];
        let kinds = [GapKind::Unknown, GapKind::Rare, GapKind::Frame, GapKind::Span];
        assert_eq!(kinds.map(|kind| filtered(kind, floors(), &targets).0.len()), [1, 2, 3, 3]);
    }

    #[test]
    fn an_unknown_word_stays_unless_a_translation_is_twice_as_likely() {
        let with_copy =
            |confidence| filtered(GapKind::Unknown, floors(), &[("a", 0.5), ("Wort", confidence)]);
        assert_eq!(with_copy(0.24).0, ["a", "Wort"]);
        assert_eq!(with_copy(0.26), (vec!["Wort".to_owned()], vec![Reason::AsLikelyKept]));
    }

    #[test]
    fn a_phrase_is_rejected_with_its_reason() {
        let policy = Policy { blocked: BlockList::new(&["bad word".to_owned()], false), ..floors() };
        let targets = [("a bad word", 0.5), ("a good word", 0.4), ("word a", 0.001)];
        let (offered, reasons) = filtered(GapKind::Span, policy, &targets);
        assert_eq!(offered, ["a good word"]);
        assert_eq!(reasons, [Reason::Blocked, Reason::Doubtful]);
    }
}

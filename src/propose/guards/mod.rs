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

pub use self::amounts::{Amounts, LabelWords};
pub use self::block::Blocked;
use super::sources::RawCandidate;
use crate::error::Result;
use crate::lexicon::Reason;
use crate::propose::query::Query;
use crate::propose::resources::Resources;

/// A shaky guess must be likelier right than wrong.
const LEAST_IF_SHAKY: f32 = 0.5;

/// A vector is about as close to all things of one kind: "potatoes", "garlic" and "onions". So a guess
/// that rests on it alone needs this confidence, if another word has the share [`RIVAL`] of it.
const LEAST_IF_RIVALLED: f32 = 0.3;
const RIVAL: f32 = 0.5;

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
pub fn verdicts(query: &Query<'_>, drafts: &[RawCandidate], resources: &Resources) -> Result<Vec<Verdict>> {
    let (parts, is_name) =
        (meaning::Parts::of(query, drafts, resources)?, names::is_named_by_context(query, resources));
    let bases = prefixes::Bases::of(query, resources)?;
    let verdict = |draft: &RawCandidate| {
        let target = draft.target.as_str();
        if draft.origin.is_none()
            || resources
                .vector_model
                .as_ref()
                .is_some_and(|vector_model| vector_model.lists(&query.word, target))
        {
            return Ok(Verdict::default());
        }
        let by_name = if is_name && !names::keeps_name(query, target, resources) {
            Some(Reason::Name)
        } else {
            names::makes_common_word(query, draft, resources).then_some(Reason::CommonWord)
        };
        let objection = match by_name.or_else(|| form::fault_by_table(query, draft, resources)) {
            None if bases.are_translated_by(draft, query, resources)? => Some(Reason::DropsAffix),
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
    opposites::object(query, drafts, resources, &mut verdicts);
    Ok(verdicts)
}

//! Gives each raw candidate its confidence: the chance that it is right.
//!
//! A gap's raw candidates become a [`CandidateList`] (`list.rs`), in which each has features. The candidate
//! sources have set their own already. This folder adds those of the source word (`word.rs`), of the target
//! (`target.rs`), and of how well other candidates and the table support the target's meaning (`support.rs`).
//! The ranker weighs the candidates against each other and against "none of these is right".
//!
//! `examples.rs` builds the lists that the ranker is fitted on, and `rewards.rs` says how well each of their
//! candidates matches the known answer. With the [`INITIAL_WEIGHTS`], which the ranker has before it is
//! fitted, a confidence is proportional to the prior.

mod examples;
mod list;
mod rewards;
mod support;
mod target;
mod word;

pub use self::examples::{DevSet, examples};
use self::list::CandidateList;
pub use self::list::INITIAL_WEIGHTS;
use super::Policy;
use super::sources::Sources;
use crate::error::Result;
use crate::learn::ranker::Ranker;
use crate::lexicon::{Candidate, Gap};

/// Proposes and ranks candidates, and returns a list for each gap, best first. A candidate that the guards
/// object to stays in its list, with the objection noted on it. If `policy.is_explained`, each candidate also
/// comes with the contributions of its features.
pub fn rank_gaps(
    sources: &Sources,
    ranker: &Ranker,
    gaps: &[&Gap],
    policy: &Policy,
) -> Result<Vec<Vec<Candidate>>> {
    sources.propose(gaps, policy, |query, candidates| {
        let list = CandidateList::new(query, candidates, &sources.resources)?;
        Ok(list.rank(ranker, policy.is_explained))
    })
}

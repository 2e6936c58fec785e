//! Gives each raw candidate its confidence: the chance that it is right.
//!
//! A gap's raw candidates become a [`CandidateList`], in which each has features. The sources have set
//! their own already. This folder adds those of the word (`word.rs`), of the target (`target.rs`) and
//! of the support for the target's meaning (`support.rs`). The ranker weighs the candidates against
//! each other and against "none of these is right".
//!
//! `examples.rs` builds the lists that the ranker is fitted on, and `rewards.rs` scores their candidates.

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

/// Proposes and ranks candidates for each gap. Returns them best first, with the guards' objections
/// noted on them.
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

//! The learning half of lexfill: it takes gaps, and gives each a proposal of candidates.
//!
//! The [`Proposer`] leads a word through these stages:
//!
//! 1. The candidate sources (`sources/`) propose raw candidates. For "Apfelbaum", one splits the
//!    compound and offers "apple tree", and another asks the vectors and offers "tree".
//! 2. The ranker (`rank/`) gives each a confidence.
//! 3. If one of the user's instructions (`user/`) decides the word's translation, it replaces the candidates.
//! 4. Otherwise the guards (`guards/`, applied in `filter.rs`) check them. They reject "tree", which drops a
//!    part of the word.
//!
//! Once the words have their options, the [`Composer`] (`phrases/`) builds candidates for frames and spans
//! from them. What training has learned for these stages is in the [`Model`], which has a vector model, a
//! [`CandidateModel`] or both.
//!
//! `resources/` holds what the candidate sources look up, such as the system's vocabulary and the vectors.
//! `query/` works out a gap's spellings, parts and vector once for all sources. `names/` tells names from
//! common words, and `policy.rs` has the proposer's settings.

mod candidate_model;
pub mod domain;
mod filter;
mod guards;
mod model;
mod names;
mod phrases;
mod policy;
mod proposer;
mod query;
mod rank;
pub mod resources;
mod sources;
#[cfg(test)]
pub mod testing;
mod user;

pub use self::candidate_model::CandidateModel;
pub use self::guards::BlockList;
pub use self::model::Model;
pub use self::phrases::{Composer, WordTranslations};
pub use self::policy::Policy;
pub use self::proposer::Proposer;
pub use self::rank::DevSet;
pub use self::sources::source_names;
pub use self::user::UserInstructions;

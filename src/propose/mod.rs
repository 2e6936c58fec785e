//! The learning half of lexfill: it takes gaps, and gives each a proposal of candidates.
//!
//! The [`Proposer`] leads a word through these stages:
//!
//! 1. The candidate sources (`sources/`) propose raw candidates. For "Apfelbaum", one splits the
//!    compound and offers "apple tree", and another asks the vectors and offers "tree".
//! 2. The ranker (`rank/`) gives each a confidence.
//! 3. The user's instructions (`user/`) replace the candidates, if there are any for the word.
//! 4. The guards (`guards/`, applied in `filter.rs`) reject "tree", which drops a part of the word.
//!
//! Once the words have their options, the [`Composer`] (`phrases/`) builds candidates for frames and
//! spans from them. Everything that these stages have learned is in the [`Model`].

mod candidate_model;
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

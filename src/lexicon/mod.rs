//! The plain types in which the learning half of lexfill (`propose/`) and its Moses half (`moses/`) meet.
//!
//! A word or a span that needs translations is a [`Gap`]. The learning half answers it with a
//! [`Proposal`], which holds [`Candidate`]s. The Moses half turns the candidates into
//! [`TableOption`]s, and the options of all gaps make up the [`Lexicon`]. Whatever the user states
//! about a gap, such as a term, is an [`Instruction`].

mod class;
pub mod entries;
mod gap;
mod instruction;
mod option;
mod origin;
mod phrase_map;
mod proposal;
mod reason;
mod spelling;
#[cfg(test)]
pub mod testing;
pub mod vocabulary;

pub use class::Class;
pub use gap::{Gap, GapKind, Usage};
pub use instruction::{Authority, CaseRule, Instruction, MatchRule};
pub use option::{Lexicon, Scores, TableOption, UNUSED_SCORE, rank};
pub use origin::{COPY, Origin};
pub use phrase_map::{Occurrence, PhraseMap, keep_longest, precedence};
pub use proposal::{Candidate, Proposal};
pub use reason::Reason;
pub use spelling::{is_valid_target, loose_key, reason_to_reject_by_spelling};

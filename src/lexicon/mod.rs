//! The plain types in which the learning half of lexfill (`propose/`) and its Moses half (`moses/`) meet.
//!
//! A word or a span that needs translations is a [`Gap`]. The learning half answers it with a
//! [`Proposal`], which holds [`Candidate`]s. The Moses half turns the candidates into
//! [`TableOption`]s, and the options of all gaps make up the [`Lexicon`]. Whatever the user states
//! about a gap, such as a term, is an [`Instruction`].
//!
//! A word's [`Class`] is its kind, such as a name or a number. An option's [`Origin`] says where it comes
//! from, and a [`Reason`] why a translation is not used. The other modules hold these things:
//!
//! - `entries`: what is read from a phrase table for rare words, frames and composed phrases.
//! - `excerpt`: the lines of a phrase table that a model keeps.
//! - `phrase_map`: the search for given phrases in a sentence, and the rule for which of two overlapping
//!   ones wins.
//! - `spelling`: loose keys, and the checks on a translation that need only its characters.
//! - `vocabulary`: a system's source words with their best translations, and the words that it can write.

mod changed_word;
mod class;
pub mod entries;
pub mod excerpt;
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

pub use changed_word::ChangedWord;
pub use class::Class;
pub use gap::{Gap, GapKind, Usage};
pub use instruction::{Authority, CaseRule, Instruction, MatchRule};
pub use option::{Lexicon, Scores, TableOption, UNUSED_SCORE, rank};
pub use origin::{COPY, Origin};
pub use phrase_map::{Occurrence, PhraseMap, keep_longest, precedence};
pub use proposal::{Candidate, Proposal};
pub use reason::Reason;
pub use spelling::{is_valid_target, loose_key, reason_to_reject_by_spelling};

//! Measures and learns how alike a source word and a target word are spelled, in one script or across two.
//!
//! Cognates and names can be translated by their letters alone: "Kausalität" is "causality", and
//! "Харрис" is "Harris".
//!
//! - [`romanise`] spells a word in lower-case ASCII, and [`similarity`] compares two such spellings. Both are
//!   in `letters.rs`, and need no training.
//! - [`Respeller`] learns from word pairs how the target language would spell a source word. `alignment.rs`
//!   aligns the letters of each pair for it.
//! - [`SpellingIndex`] finds the words of a large list that are spelled most like a given one.
//! - [`EndingPairs`] learns which source endings go with which target endings.
//! - [`WordSpellings`] turns the comparison of a word with a candidate into features for a ranker.

mod alignment;
mod endings;
mod features;
mod index;
mod letters;
mod respeller;

pub use endings::EndingPairs;
pub use features::WordSpellings;
pub use index::SpellingIndex;
pub use letters::{LONGEST_WORD, common_prefix, is_latin, romanise, similarity};
pub use respeller::Respeller;

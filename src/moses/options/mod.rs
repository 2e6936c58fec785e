//! Turns candidates into the options that one system is given.
//!
//! The [`Scorer`] gives the model's candidates their scores for the decoder. The [`OptionMaker`] does the
//! rest for an unknown word, and for a known word or a span with an instruction. It tokenises the targets as
//! the system's text is tokenised (`tokens.rs`), makes the forced options with the inflected forms of terms
//! (`forced.rs`), and adds an unknown word's copy.

mod forced;
mod maker;
mod scorer;
mod tokens;

pub use self::maker::{DEFAULT_OPTIONS, OptionMaker};
pub use self::scorer::Scorer;

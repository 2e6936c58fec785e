//! Turns candidates into the options that one system is given.
//!
//! The [`Scorer`] gives every candidate of the model its scores for the decoder. The [`OptionMaker`] does the
//! rest for an unknown word or a span with an instruction: it spells the targets in the system's tokens,
//! inflects terms, and adds the copy.

mod forced;
mod maker;
mod scorer;
mod tokens;

pub use self::maker::{DEFAULT_OPTIONS, OptionMaker};
pub use self::scorer::Scorer;

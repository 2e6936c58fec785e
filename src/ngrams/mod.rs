//! Reads a system's target language models, and estimates new ones.
//!
//! A [`LanguageModel`] answers the same questions whether its file is ARPA text ([`arpa`]) or a KenLM binary
//! ([`kenlm`]): which words and bigrams it has, and how probable a phrase is.
//!
//! - `mixture.rs` combines all of a system's models into [`TargetWords`]: the words that the system can
//!   write, and their most probable bigrams. That is what the learners use, and what a model file holds.
//! - `scorer.rs` scores phrases for the decoder, with the help of `automaton.rs` for an ARPA file.
//! - `estimate.rs` makes a domain's model from text, `interpolate.rs` mixes it with a general one, and
//!   `tree.rs` holds and writes either.

pub mod arpa;
mod automaton;
mod estimate;
mod interpolate;
pub mod kenlm;
mod mixture;
mod model;
mod scorer;
mod target_words;
#[cfg(test)]
mod tests;
mod tree;

pub use automaton::{NO_CONTEXT, State};
pub use estimate::estimate;
pub use interpolate::interpolate;
pub use mixture::{Reading, target_words};
pub use model::{BigramSet, LanguageModel};
pub use scorer::{PhraseScorer, SentenceScorer};
pub use target_words::{TargetWord, TargetWords};
pub use tree::BackoffModel;

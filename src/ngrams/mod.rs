//! Reads what lexfill needs of a system's target language model.
//!
//! [`arpa`] parses the text format, and [`kenlm`] reads the unigrams of KenLM's binary format. Either gives
//! [`TargetWords`]: the words that the system can write, with their unigram probabilities. Only the text
//! format can also give it bigrams.

pub mod arpa;
pub mod kenlm;
mod target_words;

pub use target_words::{TargetWord, TargetWords};

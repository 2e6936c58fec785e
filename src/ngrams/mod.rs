//! The target language model.

pub mod arpa;
pub mod kenlm;
mod target_words;

pub use target_words::{TargetWord, TargetWords};

//! Tells names from common words.

mod classifier;
pub mod cues;
mod letters;
mod prefixes;
mod vectors;

pub use classifier::NameClassifier;
pub use prefixes::NamePrefixes;
pub use vectors::NameVectors;

//! A compact summary of a translation system: its source words with their best translations, and
//! the words that it can write.
//!
//! A survey of the phrase table feeds the entries with one-word sources to a [`VocabularyBuilder`].
//! The resulting [`SystemVocabulary`] is what the candidate sources, the guards and the terms learn
//! from, and a model file holds a copy. All its text is plain, without Moses' escapes.
//!
//! | File | Its job |
//! |---|---|
//! | `system.rs` | The vocabulary and its look-ups |
//! | `statistics.rs` | The table's numbers for one pair of a source and a target |
//! | `builder.rs` | Collects a vocabulary from entries in any order |
//! | `derived.rs` | Copies a vocabulary without some words, or with a dictionary's words added |
//! | `stored.rs` | Saves a vocabulary in a model file, and loads it |

mod builder;
mod derived;
mod statistics;
mod stored;
mod system;

pub use self::builder::{BestTranslations, VocabularyBuilder};
pub use self::statistics::PairStatistics;
pub use self::system::SystemVocabulary;

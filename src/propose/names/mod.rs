//! Tells names, which are copied or transliterated, from common words, which are translated.
//!
//! No list of names is used. All evidence is learned from the system. In its table, a name is mostly a word
//! whose best translation is the word itself. Name cues also need its language model, which shows the words
//! that capitalised words tend to follow.
//!
//! | Evidence | Learned by |
//! |---|---|
//! | The word's letters and its capital | [`NameClassifier`], with the regression in `letters.rs` |
//! | The word's vector | [`NameVectors`] |
//! | A title or a first name before the word | [`learn_name_cues`] |
//! | A start such as "Mc" before a second capital | [`NamePrefixes`] |
//!
//! [`NameClassifier`] decides whether a gap is a name, and also looks at its context and its ranked
//! candidates for that. The other three kinds of evidence serve the copy's prior, the ranker's features or
//! the guards.

mod classifier;
mod cues;
mod letters;
mod prefixes;
mod vectors;

pub use classifier::NameClassifier;
pub use cues::learn_name_cues;
pub use prefixes::NamePrefixes;
pub use vectors::NameVectors;

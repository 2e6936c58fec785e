//! Tells names, which are copied or transliterated, from common words, which are translated.
//!
//! No list of names is used. Each kind of evidence is learned from the system's own table, where a
//! name is mostly a word whose best translation is the word itself.
//!
//! | Evidence | Learned by |
//! |---|---|
//! | The word's letters and its capital | [`NameClassifier`], which also makes the final decision |
//! | The word's vector | [`NameVectors`] |
//! | A title or a first name before the word | [`learn_name_cues`] |
//! | A start such as "Mc" before a second capital | [`NamePrefixes`] |

mod classifier;
mod cues;
mod letters;
mod prefixes;
mod vectors;

pub use classifier::NameClassifier;
pub use cues::learn_name_cues;
pub use prefixes::NamePrefixes;
pub use vectors::NameVectors;

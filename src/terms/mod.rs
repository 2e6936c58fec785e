//! Finds the user's terms in a text, inflects their targets, and checks a translation against them.
//!
//! | File | Its job |
//! |---|---|
//! | `atoms.rs` | Cuts terms and texts into pieces that do not depend on a tokeniser |
//! | `matcher.rs` | Finds the spans of a sentence that are terms, or their plurals |
//! | `likeness.rs` | Decides whether a text's word is a term's word, given its case and its ending |
//! | `inflector.rs` | Lists the forms of a term's target that the system can write |
//! | `endings.rs` | Learns from the phrase table how likely each ending is |
//! | `obedience.rs` | Counts the uses of terms that a translation obeys |

mod atoms;
mod endings;
mod inflector;
mod likeness;
mod matcher;
mod obedience;

pub use self::inflector::Inflector;
pub use self::likeness::{Likeness, SourceLanguage};
pub use self::matcher::{Match, Matcher};
pub use self::obedience::{Obedience, TermUses};

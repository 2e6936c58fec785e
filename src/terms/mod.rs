//! Finds the user's terms in a text, inflects their targets, and checks a translation against them.
//!
//! Take a termbase with "cell" → "ячейка". The [`Matcher`] finds "cell", "Cell" and "cells" in the source.
//! The [`Inflector`] lists "ячейки", "ячейке" and the other forms that the decoder may choose among. After
//! decoding, [`TermUses`] checks, for each sentence in which the term was found, that its translation has one
//! of the forms. docs/terms.md gives the rules as users see them.
//!
//! | File | Its job |
//! |---|---|
//! | `atoms.rs` | Cuts terms and texts into pieces that do not depend on a tokeniser |
//! | `matcher.rs`, `trie.rs` | Find the words of a sentence that spell a term |
//! | `match_kind.rs` | Names the ways in which those words can differ from the term |
//! | `source_language.rs` | Decides whether a word with another ending is still the term's word |
//! | `case.rs` | Decides the same for a word that differs from the term's in its capitals |
//! | `table_evidence.rs` | Compares two words' translations in the phrase table, for both decisions |
//! | `inflector.rs` | Lists and scores the forms of a whole target |
//! | `word_forms.rs` | Chooses the forms of one word of a target |
//! | `attested.rs` | Finds the system's words that are spelled like forms of a word |
//! | `ending_rates.rs` | Learns from the phrase table how likely each ending is |
//! | `obedience.rs` | Counts the uses of terms that a translation obeys |

mod atoms;
mod attested;
mod case;
mod ending_rates;
mod inflector;
mod match_kind;
mod matcher;
mod obedience;
mod source_language;
mod table_evidence;
mod trie;
mod word_forms;

pub use self::inflector::Inflector;
pub use self::match_kind::MatchKind;
pub use self::matcher::{Matcher, TermMatch};
pub use self::obedience::{Obedience, TermUses};
pub use self::source_language::SourceLanguage;

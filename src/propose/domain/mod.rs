//! Learns what a domain's words mean, from a source text and a target text that are not parallel.
//!
//! A word and its translation occur among words that translate each other too. "Tabelle" stands near "Zelle"
//! and "Spalte", and "sheet" near "cell" and "column". So a source word's contexts are translated with what
//! is known so far, and compared with the contexts of the target words. That is one of several signals
//! (`signals.rs`), by which a ranker weighs a word's possible translations, its *senses*. The result improves
//! the translation of the contexts, so this is done in a few rounds (`learner.rs`).
//!
//! | File | Its job |
//! |---|---|
//! | `text.rs` | A text as numbered, folded words |
//! | `sources.rs` | The source words, with what the table and the model say of each |
//! | `targets.rs` | The target words and phrases that may be senses |
//! | `state.rs` | Both sides together, and what a round concludes |
//! | `contexts.rs` | Counts and compares contexts |
//! | `vectors.rs` | Compares sources and targets by their word vectors |
//! | `rivals.rs` | Drops the senses that belong to a word's opposite, or to another word of its kind |
//! | `options.rs` | Passes the senses through the guards, and spells them as options |
//! | `pairs.rs` | Translates pairs of words by phrases that the target text has |
//! | `examples.rs` | Judges senses by a dev set, to fit `ranker.json` on |

mod contexts;
mod examples;
mod learner;
mod options;
mod pairs;
mod rivals;
mod signals;
mod sources;
mod state;
mod targets;
mod text;
mod vectors;

pub use self::learner::{SenseRanker, is_domain_word};
pub use self::options::DomainLexicon;
pub use self::state::Domain;
pub use self::text::DomainText;

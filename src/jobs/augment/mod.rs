//! The `augment` command: it takes a Moses system and a text, and gives the system options for the text's
//! gaps.
//!
//! `batch.rs` does that for whole files and writes a new system into a folder. `stream.rs` does it for
//! one line at a time and writes XML markup. Both use the `LexiconBuilder` of `builder.rs`, which
//! turns sentences into a lexicon.

mod batch;
mod builder;
mod built_lexicon;
mod choosing;
mod competing;
mod length;
mod review;
mod scope;
mod settings;
mod stream;
mod summary;
mod tally;
mod term_report;
mod texts;
mod user_spans;

pub use self::batch::augment;
pub use self::choosing::{Choosing, Fill, Selection};
pub use self::settings::{Augmentation, Augmenting};
pub use self::stream::{Marker, stream};
pub use self::summary::Augmented;

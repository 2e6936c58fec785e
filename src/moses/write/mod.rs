//! Writes a lexicon's options into a Moses system, in one of three forms of output: a merged table, a
//! second table, or markup in the input.
//!
//! A [`Destination`] names and checks the files before any work is done. [`SystemWriter`] then writes the
//! tables or marked texts, the reordering tables and a new ini. Forced options need more than good
//! scores: they get a table of their own (`term_table.rs`), or, in markup, their source words get a prefix
//! that hides them from the table (`tags.rs`).
//!
//! The other files each do one part of the writing:
//!
//! - `entries.rs` turns options into lines of phrase and reordering tables, or into scored targets for
//!   markup.
//! - `merge.rs` writes a table: a copy of an old one, if there is one, with the new lines merged in.
//! - `forbidden.rs` finds the old entries that a merged table must lose, since the user forbids their
//!   targets.
//! - `forced.rs` finds the spans that have forced options, and works out each one's bonus: the extra score
//!   that lets it win, even against other such spans that overlap it.
//! - `markup.rs` checks that the system can read markup, and sets it up for that.
//! - `default_scores.rs` gives new pairs reordering scores through the ini, if no reordering table can get
//!   lines for them, as in a stream.
//! - `new_ini.rs` points the user's ini at the new files.

mod default_scores;
mod destination;
mod entries;
mod forbidden;
mod forced;
mod markup;
mod merge;
mod new_ini;
mod tags;
mod term_table;
mod writer;

pub use self::destination::{Binarize, Destination, Form, FormReason, Layout};
pub use self::markup::Markup;
pub use self::term_table::BONUS_WEIGHT;
pub use self::writer::SystemWriter;

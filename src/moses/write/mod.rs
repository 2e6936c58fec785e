//! Writes a lexicon's options into a Moses system, in one of three forms of output: a merged table, a
//! second table, or markup in the input.
//!
//! A [`Destination`] names and checks the files before any work is done. [`SystemWriter`] then writes the
//! tables or marked texts, the reordering tables and a new ini. Forced options need more than good
//! scores: they get a table of their own (`term_table.rs`), or, in markup, their source words get a prefix
//! that hides them from the table (`tags.rs`).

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

pub use self::destination::{Binarize, Destination, Form, Layout};
pub use self::markup::Markup;
pub use self::writer::SystemWriter;

//! lexfill gives a Moses translation system options for the words that it has never seen.
//!
//! [`pipeline`] is the way in. Modules are listed from the lowest floor up, and each imports only
//! from floors below its own; `docs/architecture.md` has the plan.

pub mod error;
pub mod escape;
pub mod progress;
pub mod text;

pub mod io;
pub mod linalg;
pub mod words;

pub mod language;
pub mod lexicon;
pub mod spelling;
pub mod vocabulary;

pub mod dictionary;
pub mod moses;
pub mod ranker;
pub mod store;
pub mod vectors;

pub mod augment;
pub mod decoder;
pub mod induction;
pub mod metrics;
pub mod unknowns;

pub mod propose;

pub mod pipeline;

pub mod experiment;

#[cfg(test)]
mod testing;

pub use error::{Error, Result};

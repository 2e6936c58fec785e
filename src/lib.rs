//! lexfill gives a Moses translation system options for the words that it has never seen.

pub mod formats;
pub mod induction;
pub mod jobs;
pub mod learn;
pub mod lexicon;
pub mod metrics;
pub mod moses;
pub mod propose;
pub mod support;

pub use support::error::{Error, Result};

//! What every floor uses, and what knows nothing of translation.

pub mod array;
pub mod buckets;
pub mod error;
pub mod escape;
pub mod io;
pub mod language;
pub mod linalg;
pub mod progress;
pub mod store;
#[cfg(test)]
pub mod testing;
pub mod text;
pub mod words;

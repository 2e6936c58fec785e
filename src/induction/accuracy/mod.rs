//! Measures how often a vector model's best targets include a right translation.
//!
//! [`Accuracy`] holds the usual figures, such as P@1. [`evaluate`] measures them on a test dictionary.

mod evaluation;
mod precision;

pub use evaluation::{Evaluation, evaluate};
pub use precision::{Accuracy, HeldOutAccuracy};

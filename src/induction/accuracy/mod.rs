//! Measures how often a vector model's best targets include a right translation.
//!
//! [`Accuracy`] (`precision.rs`) holds the usual figures, such as precision at 1: the share of words whose
//! first guess is right. [`evaluate`] (`evaluation.rs`) measures them on a test dictionary.
//! [`HeldOutAccuracy`] holds them for seed words that were held out from training.

mod evaluation;
mod precision;

pub use evaluation::{Evaluation, evaluate};
pub use precision::{Accuracy, HeldOutAccuracy};

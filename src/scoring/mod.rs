//! The linear model that gives candidates their scores.
//!
//! A confidence says how likely a candidate is right, but the decoder needs more than that. It must weigh the
//! candidate against the table's own entries, and its language model and word penalty have preferences of
//! their own. So each candidate that lexfill proposes is described by [`Features`], which are separate from
//! the ranker's, and its score is their weighted sum. A score is a natural logarithm, on the same scale as
//! the weighted mean of the logarithms in a table entry's columns.
//!
//! The same features, with a second set of [`Weights`], give frames and composed phrases their confidence.
//! All weights are in `weights.tsv`, which `jobs/fit/` writes. `target.rs` has the measures of a target
//! phrase that several features use, such as its commonness.

mod features;
mod target;
mod weights;

pub(crate) use features::{FEATURE_COUNT, Feature, Features};
pub use target::{above_typical, commonness, extra_words};
pub use weights::{WeightVector, Weights};

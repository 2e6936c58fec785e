//! General learners and containers, from which the vector model and the candidate model are built.
//!
//! - [`ranker`] gives each item of a list a probability, from the item's named features.
//! - [`sparse`] learns a small vector for each of many hashed features, as for a linear classifier.
//! - [`adam`] has the running averages of the Adam optimiser.
//! - [`spelling`] compares spellings, and learns how they change from source to target.
//! - [`weighted_texts`] is a list of texts with weights, and [`lists`] stores many such lists.

pub mod adam;
pub mod lists;
pub mod ranker;
pub mod sparse;
pub mod spelling;
pub mod weighted_texts;

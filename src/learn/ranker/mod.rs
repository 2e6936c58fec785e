//! A learned ranker: it takes a list of items with named features, and gives each item a probability.
//!
//! An item is usually one candidate translation of a word, and the list's last item stands for "none
//! of these is right". An item's score is a hand-weighted sum of a few features plus the mean output
//! of some small neural networks. A softmax over the list turns the scores into probabilities.
//! Features are matched by name, so a stored ranker still works when features are added.
//!
//! `features.rs` has the ranker's input, and `network.rs` one network. `model.rs` scores items with a fitted
//! ranker and stores it, and `fit.rs` trains one.

mod features;
mod fit;
mod model;
mod network;

pub use features::{Example, Features};
pub use fit::RankerSettings;
pub use model::Ranker;

//! A learned ranker: it takes a list of items with named features, and gives each item a probability.
//!
//! An item is usually one candidate translation of a word, and the list's last item stands for "none
//! of these is right". An item's score is a hand-weighted sum of a few features plus the mean output
//! of some small neural networks. A softmax over the list turns the scores into probabilities.
//! Features are matched by name, so a stored ranker still works when features are added.

mod features;
mod fit;
mod model;
mod network;

pub use features::{Example, Features};
pub use fit::RankerSettings;
pub use model::Ranker;

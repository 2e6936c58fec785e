//! The ensemble, which is the default method: a learned ranker over the candidates of every signal.
//!
//! The bilinear model finds a word's nearest targets, and spelling, links and images add a few more.
//! Each signal describes all of these by features (`candidates`), and the ranker gives each its
//! probability (`model`). The ranker is fitted on held-out seeds (`fit`).

mod candidates;
mod fit;
mod model;

pub use candidates::SignalData;
pub use fit::EnsembleTrainer;
pub use model::Ensemble;

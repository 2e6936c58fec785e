//! The ensemble, which is the default method: a learned ranker over the candidates of every signal.
//!
//! The bilinear model finds a word's nearest targets. A few more candidates come from similar spelling, from
//! links (Wikipedia's titles and third languages) and from similar images. Each signal describes the
//! candidates by features (`candidates.rs`), and the ranker gives each its probability (`model.rs`). The
//! ranker is fitted on held-out seeds (`fit.rs`).

mod candidates;
mod fit;
mod model;

pub use candidates::SignalData;
pub use fit::EnsembleTrainer;
pub use model::Ensemble;

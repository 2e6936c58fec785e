//! Translation as matrix completion, by Bayesian personalised ranking (BPR), after Wijaya et al. (2017).
//!
//! Known translations are the observed cells of a matrix, and a model x(e,f) scores the cell in row e
//! and column f. Training draws *triples* of a row e, an observed column f and a random column g, the
//! *negative*. It maximises ln σ(x(e,f) − x(e,g)) − λ‖Θ‖², so that observed cells outscore the others.
//!
//! - `factorisation` learns x from links: Wikipedia's titles and third languages.
//! - `auxiliary` learns x from features of the words: their mapped vectors, or their `images`.
//! - `combination` joins these models' scores.

mod auxiliary;
mod combination;
mod factorisation;
mod images;
mod loss;

pub(super) use auxiliary::AuxiliaryModel;
pub(super) use combination::Combination;
#[cfg(feature = "kernels")]
pub use factorisation::{EPOCHS, fit};
pub(super) use images::ImageFeatures;
pub(super) use loss::triple_loss;

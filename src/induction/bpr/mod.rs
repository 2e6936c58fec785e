//! Translation as matrix completion, by Bayesian personalised ranking (BPR), after Wijaya et al. (2017).
//!
//! Picture a matrix with a row for each target word and a column for each source word. Known translations are
//! its observed cells, and a model x(e,f) scores the cell in row e and column f. Training draws *triples* of
//! a row e, a column f that is observed in it, and a random column g. It maximises ln sigmoid(x(e,f) −
//! x(e,g)), less a penalty on the squares of the model's weights, so that observed cells outscore the others.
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
// Only the benchmarks need these.
#[cfg(feature = "kernels")]
pub use factorisation::{EPOCHS, fit};
pub(super) use images::ImageFeatures;
pub(super) use loss::triple_loss;

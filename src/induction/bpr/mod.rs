//! Translation as matrix completion, by Bayesian personalised ranking (BPR), after Wijaya et al. (2017).
//!
//! Picture a matrix with a row for each target word and a column for each source word. Known translations are
//! its observed cells, and a model x(e,f) scores the cell in row e and column f. Training draws *triples* of
//! a row e, a column f that is observed in it, and a random column g. It maximises ln sigmoid(x(e,f) −
//! x(e,g)), less a penalty on the squares of the model's weights, so that observed cells outscore the others.
//!
//! That is the idea, and each of the two models draws its triples in its own way:
//!
//! - `factorisation` learns x from bridges (Wikipedia's pages and third languages' words). Each bridge is a
//!   further row, in which its words are observed, and target words have columns too.
//! - `auxiliary` learns x from features of the words: their mapped vectors, or the vectors of their pictures,
//!   which `images` holds. In the triples of a target e, f is e itself and g a random word of either
//!   language. A translation has features like e's, and so scores high too.
//!
//! `combination` joins these models' scores, and `loss` has the loss of one triple.

mod auxiliary;
mod combination;
mod factorisation;
mod images;
mod loss;

pub(super) use auxiliary::AuxiliaryModel;
pub(super) use combination::Combination;
// Only the benchmarks need these, and they turn on the Cargo feature `kernels`.
#[cfg(feature = "kernels")]
pub use factorisation::{EPOCHS, fit};
pub(super) use images::ImageFeatures;
pub(super) use loss::triple_loss;

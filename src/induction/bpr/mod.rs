//! Bayesian personalised ranking for translation, after Wijaya et al. (2017). For a row e, an
//! observed column f and an unobserved column g, it maximises ln σ(x(e,f) − x(e,g)) − λ‖Θ‖².

mod auxiliary;
mod combination;
mod factorisation;
mod images;

pub(super) use auxiliary::Auxiliary;
pub(super) use combination::{Combination, Scored, Weights};
pub use factorisation::factorise;
#[cfg(feature = "kernels")]
pub use factorisation::{EPOCHS, fit};
pub(super) use images::Gallery;

/// −ln σ(margin), where the margin is x(e,f) − x(e,g).
pub fn loss(margin: f32) -> f32 {
    (-margin.abs()).exp().ln_1p() + (-margin).max(0.0)
}

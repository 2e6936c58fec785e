//! The loss that Bayesian personalised ranking (BPR) minimises.
//!
//! BPR trains on *triples* of a word, something that is known to go with it (such as its translation), and a
//! randomly drawn alternative. The loss is small if the model scores the known pair above the random one.

/// The loss of one triple: −ln sigmoid(margin), where `margin` is the known pair's score less the random
/// pair's. It is computed so that the exponential cannot overflow.
pub fn triple_loss(margin: f32) -> f32 {
    (-margin.abs()).exp().ln_1p() + (-margin).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_loss_is_ln_2_for_a_tie_and_finite_for_huge_margins() {
        crate::testing::assert_close(
            &[0.0, 1000.0, -1000.0].map(triple_loss),
            &[2f32.ln(), 0.0, 1000.0],
            1e-6,
        );
    }
}

//! The loss that BPR minimises, for one triple of a row e, an observed column f and a random column g.

/// −ln σ(margin), where the margin x(e,f) − x(e,g) says by how much the observed column outscores the
/// random one. It is written so that no margin makes the exponential overflow.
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

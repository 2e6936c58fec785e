//! The numbers that a phrase table gives for one pair of a source and a target.
//!
//! Tables differ in their columns. `moses/shape.rs` reduces a line of any table to these four numbers,
//! so that nothing else needs to know the table's layout.

/// A phrase pair's probabilities and count. Model files hold these bytes, so the layout must not change.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct PairStatistics {
    /// The direct phrase probability, p(target | source).
    pub probability: f32,
    /// The inverse phrase probability, p(source | target). If the table has none, the direct one stands in.
    pub inverse: f32,
    /// The geometric mean of the direct and the inverse lexical weight. It is low if the target includes
    /// words that only happened to stand beside the translation. Where the table has a single column for a
    /// direction, that column serves as its lexical weight, and where it has none, 1 does.
    pub lexical: f32,
    /// How often the pair was seen. If the table has only the source's count, this is estimated from that and
    /// the `probability`. If the table has no counts, it is zero.
    pub count: f32,
}

impl PairStatistics {
    /// The score by which a word's translations are ranked: the direct probability, times the square root of
    /// the lexical weight. The root keeps the lexical weight from outweighing the probability.
    pub fn merit(&self) -> f32 {
        self.probability * self.lexical.sqrt()
    }

    /// The statistics of a pair that comes from a dictionary, which gives none but the `probability`. The
    /// inverse probability and the lexical weight get the middling value 0.5. Together with the count of
    /// zero, these exact values also mark the pair as a dictionary's.
    pub(super) fn from_dictionary(probability: f32) -> Self {
        Self { probability, inverse: 0.5, lexical: 0.5, count: 0.0 }
    }

    /// Whether the statistics are those that [`Self::from_dictionary`] makes.
    pub(super) fn is_from_dictionary(&self) -> bool {
        *self == Self::from_dictionary(self.probability)
    }
}

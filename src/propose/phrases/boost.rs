//! What each kind of option gains or loses against the table's own, as a logarithm on all its columns.
//!
//! The weights were fitted together, for the highest expected BLEU of n-best lists on the dev sets of
//! four language pairs. Terms that carry the system's [`RelativeWeights`] let them suit other weights than those.

use super::piece::Chain;
use crate::lexicon::entries::RelativeWeights;

/// As natural logarithms of probability: a content word that is neither common nor rare, and a usual function word.
const USUAL: (f32, f32) = (-11.0, -5.0);

fn sum<const N: usize>(terms: [(f32, f32); N]) -> f32 {
    terms.iter().map(|(weight, value)| weight * value).sum()
}

/// A guess for a rare word.
pub struct Guessed {
    pub confidence: f32,
    pub commonness: f32,
    pub words: f32,
    pub is_held: bool,
    pub is_copy: bool,
}

impl Guessed {
    pub fn score(&self, balance: RelativeWeights) -> f32 {
        -0.6 + sum([
            (1.17, self.confidence.ln()),
            // A common target has many other sources, so its inverse probability is low.
            (-0.48, (self.commonness - USUAL.0).max(-2.0)),
            (0.49, self.is_held.into()),
            (0.52, self.is_copy.into()),
            (0.23 * balance.word - 0.89, self.words - 1.0),
        ])
    }
}

/// Function words around a piece.
pub struct Framed {
    /// Against no frame, as a logarithm.
    pub odds: f32,
    /// Of the source word.
    pub count: f32,
    pub is_span: bool,
    pub is_name: bool,
}

impl Framed {
    pub fn boost(&self, chain: &Chain<'_>, balance: RelativeWeights) -> f32 {
        0.85 + sum([
            (0.82, self.odds.min(0.0)),
            (-0.3 * balance.language_model, chain.added.commonness - USUAL.1),
            (0.79 - 0.77 * balance.word, chain.added.words),
            (1.41 * balance.language_model, chain.fit_of_unseen),
            (-0.11, self.count.clamp(1.0, 50.0).ln()),
            (-0.16, (self.count == 0.0).into()),
            (0.46, self.is_span.into()),
            (0.6, self.is_name.into()),
        ])
    }
}

/// Two pieces under a template.
pub struct Joined {
    pub probability: f32,
    /// Of the span's rarest word.
    pub count: f32,
    pub is_longest: bool,
    pub are_names: bool,
}

impl Joined {
    pub fn boost(&self, chain: &Chain<'_>, balance: RelativeWeights) -> f32 {
        0.17 + sum([
            (1.0, self.probability.ln()),
            (1.38, balance.phrase),
            (-0.2 * balance.language_model, chain.added.commonness),
            (0.33 - 0.38 * balance.word, chain.added.words),
            (0.29 * balance.language_model, chain.fit_of_seen),
            (1.02 * balance.language_model, chain.fit_of_unseen),
            (-0.17, chain.is_all_seen.into()),
            (-0.09, self.count.clamp(1.0, 1000.0).ln()),
            (-0.37, (self.count == 0.0).into()),
            (-0.25, self.is_longest.into()),
            (-0.3, self.are_names.into()),
        ])
    }
}

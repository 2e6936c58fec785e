//! The correction for hubs: target words that are close to a great many source words.
//!
//! By plain cosine, a hub is the nearest neighbour of many words that it does not translate. CSLS
//! (cross-domain similarity local scaling, Conneau et al. 2018) scores a pair by
//! `2 cosine − r(target) − r(source)`, where r is a word's mean cosine with its nearest words in the
//! other language. r(source) is the same for all of a word's targets, so `cosine − r(target) / 2`
//! ranks them alike, and one number for each target is all that a search needs.

use crate::linalg::Hit;

/// r is the mean over this many nearest words.
pub const CSLS_NEIGHBOURS: usize = 10;

/// How close a word is to the other language's words.
#[derive(Clone, Copy, Default)]
pub struct Hubness {
    /// What is added to every cosine with this word, so that it ranks as by CSLS: −r / 2.
    pub bias: f32,
    /// The word's cosine with its nearest neighbour in the other language. It is no part of CSLS, but tells
    /// the ensemble whether another source word is closer to a target than the one being translated.
    pub nearest_cosine: f32,
}

impl Hubness {
    /// `neighbours` are the word's nearest words in the other language, the nearest first, with their cosines
    /// as scores. There must be at least one.
    pub fn of(neighbours: &[Hit]) -> Self {
        Self {
            bias: -0.5 * neighbours.iter().map(|hit| hit.score).sum::<f32>() / neighbours.len() as f32,
            nearest_cosine: neighbours[0].score,
        }
    }
}

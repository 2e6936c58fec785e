//! How alike a word and a candidate are spelled, as features for a ranker.

use compact_str::CompactString;

use super::{common_prefix, plain, similarity};
use crate::learn::ranker::Features;
use crate::learn::weighted_texts::WeightedTexts;
use crate::text::fold;

/// A word, ready to be compared with many candidates.
pub struct Spelled<'a> {
    letters: &'a str,
    respellings: &'a WeightedTexts,
    plain_respellings: Vec<CompactString>,
    longest_prefix: usize,
}

pub struct Likeness {
    pub direct: f32,
    /// By the respelling that fits best.
    pub respelled: f32,
    pub length_ratio: f32,
}

impl<'a> Spelled<'a> {
    /// `letters` are plain. Only the first `compared` respellings are compared letter by letter.
    pub fn new(
        letters: &'a str,
        respellings: &'a WeightedTexts,
        compared: usize,
        longest_prefix: usize,
    ) -> Self {
        let plain_respellings =
            respellings.iter().take(compared).map(|(spelling, _)| plain(spelling)).collect();
        Self { letters, respellings, plain_respellings, longest_prefix }
    }

    /// `letters` are the target's, made plain as the word's were.
    pub fn describe(&self, target: &str, letters: &str, features: &mut Features) -> Likeness {
        let likeness = Likeness {
            direct: similarity(self.letters, letters),
            respelled: self
                .plain_respellings
                .iter()
                .map(|spelling| similarity(spelling, letters))
                .fold(0.0, f32::max),
            length_ratio: ((letters.len() + 1) as f32 / (self.letters.len() + 1) as f32).ln(),
        };
        let folded = fold(target);
        let predicted = self
            .respellings
            .iter()
            .find(|(spelling, _)| *spelling == folded)
            .map_or(0.0, |(_, share)| share.sqrt());
        features.set("spelling.similarity", likeness.direct).set("spelling.respelled", likeness.respelled);
        features.set("spelling.predicted", predicted).set("spelling.length_ratio", likeness.length_ratio);
        features.set("spelling.prefix", common_prefix(self.letters, letters).min(self.longest_prefix) as f32);
        likeness
    }

    /// Near zero unless the spellings are nearly the same.
    pub fn closeness(similarity: f32) -> f32 {
        similarity.powi(6)
    }
}

//! Describes to a ranker how alike a source word and a candidate are spelled.
//!
//! The candidate is compared with the word itself, and with the word's likeliest spellings in the
//! target language, which a [`Respeller`](super::Respeller) gives. The features are named `spelling.*`.

use rapidfuzz::distance::indel::BatchComparator;

use super::letters::{common_prefix, romanise};
use crate::learn::ranker::Features;
use crate::learn::weighted_texts::WeightedTexts;
use crate::text::fold;

/// A similarity to this power is near zero unless the spellings are nearly the same.
const CLOSENESS_POWER: i32 = 6;

/// A source word's spellings, prepared for comparison with many candidates.
pub struct WordSpellings<'a> {
    romanised: &'a str,
    /// The word's respellings with their probabilities, best first.
    respellings: &'a WeightedTexts,
    /// The word, prepared for measuring its [similarity](super::similarity) to many candidates.
    word_comparator: BatchComparator<u8>,
    /// The same for the first few respellings, romanised.
    respelling_comparators: Vec<BatchComparator<u8>>,
    longest_prefix: usize,
}

/// The measures of one comparison, from which callers derive further features.
pub struct SpellingComparison {
    /// The candidate's similarity to the word itself, from 0 to 1.
    pub direct: f32,
    /// The candidate's highest similarity to one of the compared respellings, or 0 if there is none.
    pub respelled: f32,
    /// The natural logarithm of the candidate's romanised length over the word's, with 1 added to both.
    pub length_ratio: f32,
}

impl<'a> WordSpellings<'a> {
    /// Prepares a `romanised` word. Only its first `compared` respellings are compared letter by
    /// letter, and a common prefix counts up to `longest_prefix` letters.
    pub fn new(
        romanised: &'a str,
        respellings: &'a WeightedTexts,
        compared: usize,
        longest_prefix: usize,
    ) -> Self {
        let comparator = |spelling: &str| BatchComparator::new(spelling.bytes());
        let respelling_comparators =
            respellings.iter().take(compared).map(|(spelling, _)| comparator(&romanise(spelling))).collect();
        Self {
            romanised,
            respellings,
            word_comparator: comparator(romanised),
            respelling_comparators,
            longest_prefix,
        }
    }

    /// Sets the features of one candidate. `romanised` is its `target`, romanised in the same way as the
    /// source word: if hyphens were dropped from one, for example, they must be dropped from the other.
    pub fn describe(&self, target: &str, romanised: &str, features: &mut Features) -> SpellingComparison {
        let similarity =
            |comparator: &BatchComparator<u8>| comparator.normalized_similarity(romanised.bytes()) as f32;
        let by_respelling = self.respelling_comparators.iter().map(similarity);
        let comparison = SpellingComparison {
            direct: similarity(&self.word_comparator),
            respelled: by_respelling.fold(0.0, f32::max),
            length_ratio: ((romanised.len() + 1) as f32 / (self.romanised.len() + 1) as f32).ln(),
        };
        // Any respelling counts here, not only the compared ones, but it must equal the folded target.
        let folded = fold(target);
        let predicted = self.respellings.iter().find(|(spelling, _)| *spelling == folded);
        let prefix = common_prefix(self.romanised, romanised).min(self.longest_prefix);

        features.set("spelling.similarity", comparison.direct);
        features.set("spelling.respelled", comparison.respelled);
        features.set("spelling.predicted", predicted.map_or(0.0, |(_, probability)| probability.sqrt()));
        features.set("spelling.length_ratio", comparison.length_ratio);
        features.set("spelling.prefix", prefix as f32);
        comparison
    }

    /// Sharpens a similarity, so that only nearly equal spellings score well.
    pub fn closeness(similarity: f32) -> f32 {
        similarity.powi(CLOSENESS_POWER)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_candidate_is_compared_with_the_word_and_with_its_respellings() {
        let respellings = WeightedTexts(vec![("culture".into(), 0.25)]);
        let mut features = Features::default();
        WordSpellings::new("kultur", &respellings, 1, 8).describe("Culture", "culture", &mut features);

        // The similarity is 2 · 5 / (6 + 7), as the words of 6 and 7 letters share the 5 of "ultur".
        assert_eq!(features.get("spelling.similarity"), Some(10.0 / 13.0));
        assert_eq!(features.get("spelling.respelled"), Some(1.0));
        // This feature is the square root of the matching respelling's probability.
        assert_eq!(features.get("spelling.predicted"), Some(0.5));
        assert_eq!(features.get("spelling.prefix"), Some(0.0));
    }
}

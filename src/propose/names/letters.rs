//! Estimates from a word's letters how likely it is to be copied in translation, as most names are.
//!
//! This is a logistic regression, trained with AdaGrad. A word's features are the n-grams of its folded
//! letters, its *pattern*, and its pattern combined with its length. The pattern tells whether it starts with
//! a capital, has a later capital, and has a hyphen. Each feature is hashed to a *bucket*, which is the index
//! of its weight.

use crate::linalg::sigmoid;
use crate::parallel;
use crate::store::array::Array;
use crate::store::runs::run_range;
use crate::store::stored;
use crate::text::{fold, is_capitalised};

/// The number of weights that features are hashed to.
const BUCKETS: usize = 1 << 18;
/// N-grams have up to this many characters, counting the marks for a word's start and end.
const LONGEST_NGRAM: usize = 5;
/// Lengths are capped at this for the feature of a word's length. They include the marks for its start and
/// end.
const LONGEST_LENGTH: usize = 20;
/// The number of passes over the examples.
const EPOCHS: usize = 2;
/// One parallel task finds the features of this many words.
const WORDS_PER_TASK: usize = 256;
const LEARNING_RATE: f32 = 0.15;
/// An example's error is its label, 1 or 0, minus its predicted probability. If that is within ± this, the
/// example would teach little, and is skipped. That soon holds for most.
const LEAST_ERROR: f32 = 0.02;
/// AdaGrad's sums start from this, which keeps the first steps from being too long.
const INITIAL_SQUARED_GRADIENT: f32 = 0.1;
/// The starting value of the 32-bit FNV-1a hash.
const FNV_OFFSET: u32 = 0x811c_9dc5;
/// The multiplier of the 32-bit FNV-1a hash.
const FNV_PRIME: u32 = 0x0100_0193;

/// The regression's weights, one for each bucket.
pub struct LetterModel {
    weights: Array<f32>,
}

// The closure checks a model as it is loaded.
stored!(LetterModel { weights }, |model| model.weights.len() == BUCKETS);

impl LetterModel {
    /// Learns from words, each with whether it is copied. They are taken in order, so the caller must shuffle
    /// them.
    pub fn learn(examples: &[(&str, bool)]) -> Self {
        let batches = parallel::map(examples.chunks(WORDS_PER_TASK), FeatureBatch::of);

        let mut weights = vec![0.0; BUCKETS];
        // AdaGrad shortens a weight's steps by the root of the sum of its squared gradients.
        let mut squared_gradients = vec![INITIAL_SQUARED_GRADIENT; BUCKETS];
        for _ in 0..EPOCHS {
            for (buckets, &(_, is_copied)) in batches.iter().flat_map(FeatureBatch::words).zip(examples) {
                let error = f32::from(is_copied) - sigmoid(sum_of_weights(&weights, buckets));
                if error.abs() <= LEAST_ERROR {
                    continue;
                }
                for &bucket in buckets {
                    let bucket = bucket as usize;
                    squared_gradients[bucket] += error * error;
                    weights[bucket] += LEARNING_RATE * error / squared_gradients[bucket].sqrt();
                }
            }
        }
        Self { weights: weights.into() }
    }

    /// Returns the log-odds that the word is copied.
    pub fn copy_log_odds(&self, word: &str) -> f32 {
        let mut features = FeatureBatch::with_room_for(word.len() + 1);
        features.push(word);
        sum_of_weights(&self.weights, &features.buckets)
    }
}

fn sum_of_weights(weights: &[f32], buckets: &[u32]) -> f32 {
    buckets.iter().map(|&bucket| weights[bucket as usize]).sum()
}

/// The features of some words, as buckets, laid end to end.
struct FeatureBatch {
    buckets: Vec<u32>,
    /// Where each word's buckets end.
    ends: Vec<u32>,
    /// A buffer for the current word's letters, between marks for its start and its end.
    letters: Vec<char>,
}

impl FeatureBatch {
    /// Makes an empty batch, with roughly enough room for the features of words with so many `letters` in
    /// all.
    fn with_room_for(letters: usize) -> Self {
        Self { buckets: Vec::with_capacity(LONGEST_NGRAM * letters), ends: Vec::new(), letters: Vec::new() }
    }

    fn of(examples: &[(&str, bool)]) -> Self {
        let mut batch = Self::with_room_for(examples.iter().map(|(word, _)| word.len() + 1).sum());
        for (word, _) in examples {
            batch.push(word);
        }
        batch
    }

    /// Appends a word's features. Stored weights depend on these, so they must never change.
    fn push(&mut self, word: &str) {
        let Self { buckets, ends, letters } = self;
        letters.clear();
        letters.extend(['^'].into_iter().chain(fold(word).chars()).chain(['$']));

        let has_inner_capital = word.chars().skip(1).any(char::is_uppercase);
        // The pattern is a leading 1, followed by one bit for each flag.
        let mut pattern = 1;
        for flag in [is_capitalised(word), has_inner_capital, word.contains('-')] {
            pattern = 2 * pattern + u32::from(flag);
        }
        buckets.push(bucket_of(pattern));
        buckets.push(bucket_of(pattern << 8 | letters.len().min(LONGEST_LENGTH) as u32));

        for start in 0..letters.len() {
            let mut hash = FNV_OFFSET;
            for &letter in letters[start..].iter().take(LONGEST_NGRAM) {
                hash = (hash ^ u32::from(letter)).wrapping_mul(FNV_PRIME);
                buckets.push(bucket_of(hash));
            }
        }
        ends.push(buckets.len() as u32);
    }

    /// Lists each word's buckets.
    fn words(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.ends.len()).map(|word| &self.buckets[run_range(&self.ends, word)])
    }
}

/// Spreads features over the buckets by Fibonacci hashing.
fn bucket_of(feature: u32) -> u32 {
    feature.wrapping_mul(0x9e37_79b1) >> (u32::BITS - BUCKETS.ilog2())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ending_of_copied_words_marks_a_new_word() {
        let examples = [("Kowalski", true), ("Wohnung", false), ("Zeitung", false), ("Nowakski", true)];
        let model = LetterModel::learn(&examples);
        assert!(model.copy_log_odds("Lipinski") > 0.0 && model.copy_log_odds("Leitung") < 0.0);
    }
}

//! Predicts from their endings whether two target words can stand side by side: "vino tinto" can, and
//! "vino tinta" cannot. A language model knows that only for the pairs that it has seen.
//!
//! A word has one vector for its use as the first word of a pair, and one for its use as the second. Each is
//! the sum of the vectors of the word's endings and, for a frequent word, of its own. An ending has a vector
//! only if it occurs at least twice among the target words. The dot product of two words' vectors is the
//! log-odds that they are a real bigram, and not the first word of one with the second of another. The
//! vectors are trained like word2vec's, with the language model's bigrams as the positive examples.

use foldhash::HashMap;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::word_features::shape;
use crate::learn::sparse::{AdaGradLearner, FeatureList, FeatureRows, RowIndices, add, feature};
use crate::linalg::{dot_of_arrays, sigmoids, vectorised};
use crate::ngrams::TargetWords;
use crate::store::stored;
use crate::text::ending;

/// The length of each vector.
const DIMENSION: usize = 32;
/// Only this many frequent words have vectors of their own, beside those of their endings.
const WORDS_WITH_OWN_VECTOR: usize = 20_000;
/// A word is described by its endings of one letter up to this many.
const LONGEST_ENDING: usize = 4;
const EPOCHS: usize = 3;
/// An epoch is a random sample of at most this many bigrams.
const BIGRAMS_PER_EPOCH: usize = 1_500_000;
/// Bigrams are trained in batches of this size. A bigram's negative examples are its first word with the
/// second words of the batch's other bigrams.
const BATCH: usize = 16;
const LEARNING_RATE: f32 = 0.06;
/// AdaGrad's sums of squared gradients start at this value, which keeps its first steps short.
const INITIAL_SQUARES: f32 = 0.02;
/// The vectors start with random values no further from zero than this.
const INITIAL_RANGE: f32 = 0.05;
/// The log-odds are cut off at this minimum, since the vectors are surer than they should be.
const LOWEST_AGREEMENT: f32 = -4.0;
/// They are cut off at this maximum for the same reason.
const HIGHEST_AGREEMENT: f32 = 3.0;

type Vector = [f32; DIMENSION];

/// The vectors of endings and of frequent words.
pub struct AgreementModel {
    /// The vectors for the first word of a pair.
    first: FeatureRows,
    /// The vectors for the second word of a pair.
    second: FeatureRows,
}

stored!(AgreementModel { first, second }, |model| {
    model.first.has_width(DIMENSION) && model.second.has_width(DIMENSION)
});

/// The two vectors of one word.
pub struct AgreementVectors {
    as_first: Vector,
    as_second: Vector,
}

impl AgreementVectors {
    /// Returns the log-odds that `next` can follow this word, from [`LOWEST_AGREEMENT`] to
    /// [`HIGHEST_AGREEMENT`]. At zero, `next` fits as well as a random second word does.
    #[inline]
    pub fn agreement_with(&self, next: &Self) -> f32 {
        dot_of_arrays(&self.as_first, &next.as_second).clamp(LOWEST_AGREEMENT, HIGHEST_AGREEMENT)
    }
}

impl AgreementModel {
    /// Without bigrams the model is empty, and all pairs have an agreement of zero.
    pub fn learn(targets: &TargetWords, random: &mut ChaCha8Rng) -> Self {
        let mut bigrams = bigrams_as_word_indices(targets);
        let word_features: Vec<FeatureList> =
            if bigrams.is_empty() { Vec::new() } else { targets.words().iter().map(features).collect() };

        // A learner gives a vector only to the features that occur at least twice in the list that it is
        // built from. A word's first feature is the word itself, which occurs once. So it is listed again for
        // each frequent word.
        let own_features = word_features.iter().take(WORDS_WITH_OWN_VECTOR).map(|features| &features[0]);
        let occurrences = word_features.iter().flatten().chain(own_features).copied();
        let mut new_learner = || {
            AdaGradLearner::new(occurrences.clone(), LEARNING_RATE, INITIAL_SQUARES, || {
                random.random_range(-INITIAL_RANGE..INITIAL_RANGE)
            })
        };
        // One learner is for first words and one for second words. They number their features' vectors alike,
        // so a word's encoding, which lists the numbers of its vectors, serves both.
        let mut learners = [new_learner(), new_learner()];
        let encoded_words: Vec<RowIndices> =
            word_features.iter().map(|features| learners[0].encode(features)).collect();

        for _ in 0..EPOCHS {
            let (sample, _) = bigrams.partial_shuffle(random, BIGRAMS_PER_EPOCH);
            // This compiles the closure for each SIMD instruction set, which needs it to be inlined.
            vectorised(
                #[inline(always)]
                || {
                    for batch in sample.as_chunks().0 {
                        train_on_batch(&mut learners, batch, &encoded_words);
                    }
                },
            );
        }
        let [first, second] = learners.map(AdaGradLearner::finish);
        Self { first, second }
    }

    pub fn vectors(&self, word: &str) -> AgreementVectors {
        let features = features(word);
        AgreementVectors { as_first: self.first.sum(&features), as_second: self.second.sum(&features) }
    }
}

/// Returns those of the language model's bigrams whose two words are among the target words, each as the
/// indices of those words.
fn bigrams_as_word_indices(targets: &TargetWords) -> Vec<[u32; 2]> {
    let index_by_key: HashMap<u32, u32> =
        targets.words().iter().map(TargetWords::word_key).zip(0..).collect();
    // The language model holds a word as a hash, its key. A bigram's key holds the first word's key in its
    // upper half, and the second's in its lower half.
    let indices =
        |&key: &u64| Some([*index_by_key.get(&((key >> 32) as u32))?, *index_by_key.get(&(key as u32))?]);
    targets.pairs().iter().filter_map(indices).collect()
}

/// Returns a word's hashed features: first the word itself, and then each of its endings combined with the
/// word's shape.
fn features(word: &str) -> FeatureList {
    let of_ending = |letters: usize| feature(feature(letters as u64, shape(word)), ending(word, letters));
    [feature(0, word)].into_iter().chain((1..=LONGEST_ENDING).map(of_ending)).collect()
}

/// Takes one gradient step on the logistic loss of all pairings of a batch's first and second words. In every
/// array of two, index 0 is for the first words and index 1 for the second words. `encoded_words` has, for
/// each target word, the numbers of its features' vectors.
#[inline(always)]
fn train_on_batch(
    learners: &mut [AdaGradLearner<DIMENSION>; 2],
    batch: &[[u32; 2]; BATCH],
    encoded_words: &[RowIndices],
) {
    let mut vectors = [[[0.0; DIMENSION]; BATCH]; 2];
    // With the second words' vectors transposed, one first word meets all of them in one SIMD loop.
    let mut transposed_seconds = [[0.0; BATCH]; DIMENSION];
    for bigram in 0..BATCH {
        for position in 0..2 {
            vectors[position][bigram] =
                learners[position].sum(&encoded_words[batch[bigram][position] as usize]);
        }
        for (component, &value) in transposed_seconds.iter_mut().zip(&vectors[1][bigram]) {
            component[bigram] = value;
        }
    }

    let mut gradients = [[[0.0; DIMENSION]; BATCH]; 2];
    for first in 0..BATCH {
        let mut log_odds = [0.0; BATCH];
        for (component, &value) in transposed_seconds.iter().zip(&vectors[0][first]) {
            // `add(sum, vector, factor)` adds factor · vector to the sum.
            add(&mut log_odds, component, value);
        }
        for (second, &probability) in sigmoids(log_odds).iter().enumerate() {
            // The negative examples together weigh as much as the positive one.
            let error = if second == first { probability - 1.0 } else { probability / (BATCH - 1) as f32 };
            add(&mut gradients[0][first], &vectors[1][second], error);
            add(&mut gradients[1][second], &vectors[0][first], error);
        }
    }

    for bigram in 0..BATCH {
        for position in 0..2 {
            learners[position]
                .descend(&encoded_words[batch[bigram][position] as usize], &gradients[position][bigram]);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn endings_agree_in_words_that_were_never_seen() {
        // The words are "w0a", "w1o", "w2a" and so on. Two of them form a bigram if they end in the same
        // letter. Training ignores a bigram's log-probability, here −1.
        let words: Vec<String> =
            (0..120).map(|number| format!("w{number}{}", ["a", "o"][number % 2])).collect();
        let mut bigrams = Vec::new();
        for first in &words {
            for second in words.iter().filter(|second| ending(second, 1) == ending(first, 1)) {
                bigrams.push((TargetWords::pair_key(first, second), -1.0));
            }
        }
        let targets =
            TargetWords::from_counts(words.iter().map(|word| (word.as_str(), 1.0))).with_pairs(bigrams);
        let model = AgreementModel::learn(&targets, &mut ChaCha8Rng::seed_from_u64(1));

        let agreement = |first, second| model.vectors(first).agreement_with(&model.vectors(second));
        assert!(agreement("vino", "tinto") > agreement("vino", "tinta") + 1.0);
        assert!(agreement("casa", "tinta") > agreement("casa", "tinto") + 1.0);
    }
}

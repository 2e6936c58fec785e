//! How likely a word is copied, by its letters: a logistic regression on their n-grams.

use rayon::prelude::*;

use crate::linalg::sigmoid;
use crate::store::array::Array;
use crate::store::stored;
use crate::store::words::run;
use crate::text::{fold, is_capitalised};

const BUCKETS: usize = 1 << 18;
const LONGEST_NGRAM: usize = 5;
const EPOCHS: usize = 2;
const WORDS_PER_TASK: usize = 256;
const STEP: f32 = 0.15;
/// Most words soon have a smaller one, and would teach nothing.
const LEAST_ERROR: f32 = 0.02;
/// Keeps the first steps from being too long.
const FIRST_SQUARES: f32 = 0.1;

pub struct Letters {
    weights: Array<f32>,
}

stored!(Letters { weights }, |letters| letters.weights.len() == BUCKETS);

impl Letters {
    /// From words, and whether each is copied.
    pub fn learn(examples: &[(&str, bool)]) -> Self {
        // AdaGrad shortens a weight's steps by the sum of its squared gradients.
        let (mut weights, mut squares) = (vec![0.0; BUCKETS], vec![FIRST_SQUARES; BUCKETS]);
        let described: Vec<Features> = examples
            .par_chunks(WORDS_PER_TASK)
            .map(|words| Features::of(words.iter().map(|&(word, _)| word)))
            .collect();
        let epoch = described.iter().flat_map(Features::each).zip(examples);
        for (buckets, &(_, is_copied)) in std::iter::repeat_n(epoch, EPOCHS).flatten() {
            let error = f32::from(is_copied) - sigmoid(sum(&weights, buckets));
            for &bucket in if error.abs() > LEAST_ERROR { buckets } else { &[] } {
                squares[bucket as usize] += error * error;
                weights[bucket as usize] += STEP * error / squares[bucket as usize].sqrt();
            }
        }
        Self { weights: weights.into() }
    }

    pub fn logit(&self, word: &str) -> f32 {
        sum(&self.weights, &Features::of([word].into_iter()).buckets)
    }
}

fn sum(weights: &[f32], buckets: &[u32]) -> f32 {
    buckets.iter().map(|&bucket| weights[bucket as usize]).sum()
}

/// For some words, the buckets of their shapes and of their letter n-grams with both ends marked.
struct Features {
    buckets: Vec<u32>,
    ends: Vec<u32>,
}

impl Features {
    fn of<'a>(words: impl Iterator<Item = &'a str> + Clone) -> Self {
        let bucket = |hash: u32| hash.wrapping_mul(0x9e37_79b1) >> (32 - BUCKETS.ilog2());
        let room = words.clone().map(|word| LONGEST_NGRAM * (word.len() + 1)).sum();
        let (mut letters, mut buckets, mut ends) = (Vec::new(), Vec::with_capacity(room), Vec::new());
        for word in words {
            letters.clear();
            letters.extend(['^'].into_iter().chain(fold(word).chars()).chain(['$']));
            let shape =
                [is_capitalised(word), word.chars().skip(1).any(char::is_uppercase), word.contains('-')]
                    .iter()
                    .fold(1, |shape, &bit| 2 * shape + u32::from(bit));
            buckets.extend([bucket(shape), bucket(shape << 8 | letters.len().min(20) as u32)]);
            for start in 0..letters.len() {
                let mut hash = 0x811c_9dc5_u32;
                for &letter in letters[start..].iter().take(LONGEST_NGRAM) {
                    hash = (hash ^ u32::from(letter)).wrapping_mul(0x0100_0193);
                    buckets.push(bucket(hash));
                }
            }
            ends.push(buckets.len() as u32);
        }
        Self { buckets, ends }
    }

    fn each(&self) -> impl Iterator<Item = &[u32]> + Clone {
        (0..self.ends.len()).map(|word| &self.buckets[run(&self.ends, word)])
    }
}

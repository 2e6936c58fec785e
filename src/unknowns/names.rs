//! Which words a translation keeps as they are. A capital does not tell: German gives one to
//! every noun, and many scripts have none. So a classifier learns it from the table's own rare
//! words, by their letters.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::Usage;
use crate::lexicon::Candidate;
use crate::linalg::sigmoid;
use crate::text::{fold, is_capitalised};
use crate::vocabulary::SystemVocabulary;

const BUCKETS: usize = 1 << 18;
const LONGEST_NGRAM: usize = 5;
/// The rarest words are the most like unknown ones.
const EXAMPLES: usize = 40_000;
const EPOCHS: usize = 2;
const STEP: f32 = 0.15;
/// Before any evidence, a capital means a name. A few nouns that show otherwise overturn it.
const CAPITAL_PRIOR: f32 = 3.0;
/// The table cannot teach these two: the language model knows every word that it copies.
const KNOWN_TO_TARGET: f32 = 2.0;
const UNKNOWN_TO_TARGET: f32 = -0.1;

pub struct Names<'a> {
    vocabulary: &'a SystemVocabulary,
    weights: Vec<f32>,
    capital_weight: f32,
    /// Of the words that look like names but are translated, the share that are common words.
    common_share: f32,
    is_cased: bool,
    /// As German does; elsewhere, a capital inside a sentence nearly always marks a name.
    capitalises_common_words: bool,
}

impl<'a> Names<'a> {
    /// Logistic regression by AdaGrad.
    pub fn learn(vocabulary: &'a SystemVocabulary) -> Self {
        let rare = (0..vocabulary.sources.len()).rev().take(EXAMPLES);
        let mut rows: Vec<usize> =
            rare.filter(|&row| vocabulary.sources.get(row).contains(char::is_alphabetic)).collect();
        rows.sort_by_cached_key(|row| FixedState::default().hash_one(row));
        let (mut weights, mut squares) = (vec![0.0_f32; BUCKETS], vec![0.1_f32; BUCKETS]);
        let mut buckets = Vec::new();
        for &row in std::iter::repeat_n(&rows, EPOCHS).flatten() {
            let word = vocabulary.sources.get(row);
            let error = f32::from(vocabulary.is_copied(row)) - sigmoid(logit(&weights, word, &mut buckets));
            for &bucket in &buckets {
                squares[bucket] += error * error;
                weights[bucket] += STEP * error / squares[bucket].sqrt();
            }
        }
        let capitalised = rows.iter().filter(|&&row| is_capitalised(vocabulary.sources.get(row))).count();
        let capital_weight = CAPITAL_PRIOR / (1 + capitalised * capitalised) as f32;
        // A word without a small letter has a capital, or is of a script that has none.
        let translated = rows.iter().filter(|&&row| {
            !vocabulary.is_copied(row) && !vocabulary.sources.get(row).starts_with(char::is_lowercase)
        });
        let is_common: Vec<bool> = translated
            .filter_map(|&row| vocabulary.translations(row).next())
            .map(|(target, _)| !target.contains(char::is_uppercase))
            .collect();
        let common_share = (1.0 + is_common.iter().filter(|&&is_common| is_common).count() as f32)
            / (1.0 + is_common.len() as f32);
        Self {
            capitalises_common_words: capitalised_share_of_common_words(vocabulary, &rows) > 0.25,
            vocabulary,
            weights,
            capital_weight,
            common_share,
            is_cased: !vocabulary.is_source_lower_case(),
        }
    }

    /// The log-odds that a word is copied, from its letters alone.
    pub fn logit(&self, word: &str) -> f32 {
        logit(&self.weights, word, &mut Vec::new())
            + if is_capitalised(word) { self.capital_weight } else { 0.0 }
    }

    pub fn copy_probability(&self, word: &str) -> f32 {
        sigmoid(
            self.logit(word)
                + if self.vocabulary.targets.score(word).is_some() {
                    KNOWN_TO_TARGET
                } else {
                    UNKNOWN_TO_TARGET
                },
        )
    }

    /// A name is copied, or has a translation with a capital. `candidates` are a ranker's, or none.
    pub fn is_name(&self, word: &str, usage: &Usage, candidates: &[Candidate]) -> bool {
        // Where names have capitals, a word without one is a loan word, however often it is copied.
        let lacks_capital = self.is_cased
            && word.starts_with(char::is_lowercase)
            && (word.contains('-') || !word.contains(char::is_uppercase));
        let lower_case = word.to_lowercase();
        if lacks_capital || (usage.is_always_first() && self.vocabulary.sources.exact(&lower_case).is_some())
        {
            return false;
        }
        let mass = |is_counted: fn(&Candidate) -> bool| {
            candidates
                .iter()
                .filter(|candidate| is_counted(candidate))
                .map(|candidate| candidate.probability)
                .sum::<f32>()
        };
        if self.is_cased && !self.capitalises_common_words && is_capitalised(word) {
            // Beside another capital, the word is part of a name or a title, even at a sentence's start.
            if usage.neighbours.iter().flatten().any(|neighbour| is_capitalised(neighbour)) {
                return true;
            }
            // Alone, "Dax-listed" and "Venetian" are common words.
            let has_common_head = word.rsplit_once('-').is_some_and(|(_, head)| {
                head.starts_with(char::is_lowercase) && self.vocabulary.sources.exact(head).is_some()
            });
            if has_common_head || !usage.is_always_first() {
                return !has_common_head
                    && mass(|candidate| candidate.target.starts_with(char::is_lowercase)) <= 0.5;
            }
        }
        let with_rest = |probability: f32| (probability, 1.0 - probability);
        let (named, open) = match candidates {
            [] if usage.is_always_first() => {
                with_rest((self.copy_probability(word) + self.copy_probability(&lower_case)) / 2.0)
            }
            [] => with_rest(self.copy_probability(word)),
            _ => (
                mass(|candidate| candidate.is_copy() || is_capitalised(&candidate.target)),
                1.0 - mass(|_| true),
            ),
        };
        named + if usage.is_always_first() { 0.0 } else { open * (1.0 - self.common_share) } > 0.5
    }
}

/// A common word is one whose translation has no capital. A half where there is no evidence.
fn capitalised_share_of_common_words(vocabulary: &SystemVocabulary, rows: &[usize]) -> f32 {
    let is_common = |&&row: &&usize| {
        vocabulary.translations(row).next().is_some_and(|(target, _)| target.starts_with(char::is_lowercase))
    };
    let common: Vec<&str> = rows.iter().filter(is_common).map(|&row| vocabulary.sources.get(row)).collect();
    (1 + common.iter().filter(|word| is_capitalised(word)).count()) as f32 / (2 + common.len()) as f32
}

/// Leaves the word's features in `buckets`: its shape, and its letter n-grams with both ends marked.
fn logit(weights: &[f32], word: &str, buckets: &mut Vec<usize>) -> f32 {
    let bucket = |hash: u32| hash.wrapping_mul(0x9e37_79b1) as usize >> (32 - BUCKETS.ilog2());
    let letters: Vec<char> = format!("^{}$", fold(word)).chars().collect();
    let shape = [is_capitalised(word), word.chars().skip(1).any(char::is_uppercase), word.contains('-')]
        .iter()
        .fold(1, |shape, &bit| 2 * shape + u32::from(bit));
    buckets.clear();
    buckets.extend([bucket(shape), bucket(shape << 8 | letters.len().min(20) as u32)]);
    for start in 0..letters.len() {
        let mut hash = 0x811c_9dc5_u32;
        for &letter in letters[start..].iter().take(LONGEST_NGRAM) {
            hash = (hash ^ u32::from(letter)).wrapping_mul(0x0100_0193);
            buckets.push(bucket(hash));
        }
    }
    buckets.iter().map(|&bucket| weights[bucket]).sum::<f32>()
}

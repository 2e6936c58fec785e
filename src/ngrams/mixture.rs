//! Reads the target words and bigrams of all of a system's language models, and mixes them into one list.
//!
//! A word's probability is the mean of its probabilities in the models, weighted as the decoder weighs the
//! models. So a word that only a small model of the domain has is a word that the system can write. A
//! bigram's probability is mixed in the same way, with a model that lacks the bigram backing off.

use compact_str::CompactString;
use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::model::LanguageModel;
use super::target_words::{MIN_LOG10_PROBABILITY, TargetWords};
use crate::error::Result;
use crate::io::Codec;
use crate::text::escape::{is_reserved, unescape};

/// At most this many of the most probable words are kept. The rarer words of a very large model are mostly
/// misspellings, and each search among the words would take longer for them.
const MAX_WORDS: usize = 500_000;

/// What to read of the language models.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    /// The character encoding of the models' words.
    pub codec: Codec,
    /// How many of the most probable bigrams to keep. Their words need not be wanted.
    pub max_bigrams: usize,
    /// Tells whether to keep a word, which it is given without Moses' escapes.
    pub is_wanted: &'a (dyn Fn(&str) -> bool + Sync),
}

/// The unigrams and the most probable bigrams of one model, or of a mixture.
#[derive(Default)]
struct ShortNgrams {
    unigrams: IndexMap<CompactString, Unigram, RandomState>,
    bigrams: Vec<Bigram>,
}

#[derive(Clone, Copy)]
struct Unigram {
    log10_probability: f32,
    log10_backoff: f32,
}

struct Bigram {
    /// The [`TargetWords::pair_key`] of the two words.
    key: u64,
    /// log₁₀ p(second | first).
    conditional: f32,
    /// log₁₀ p(first, second), by which the bigrams are chosen. A first word that is not among the kept
    /// unigrams counts with the lowest probability.
    joint: f32,
}

/// Reads the `models`, each of which comes with its share of the weight. The shares must sum to 1.
pub fn target_words(models: &[(LanguageModel, f32)], reading: Reading<'_>) -> Result<TargetWords> {
    let mut parts = Vec::new();
    for (model, share) in models {
        parts.push((ShortNgrams::read(model, reading)?, f64::from(*share)));
    }
    if parts.len() == 1 {
        return Ok(parts.remove(0).0.into_target_words(reading.max_bigrams));
    }

    // A domain's commonest words include nouns such as "file". So the function words come from the model with
    // the most words, which is the general one.
    let general = parts.iter().map(|(part, _)| part).max_by_key(|part| part.unigrams.len());
    let general = general.map(ShortNgrams::words).unwrap_or_default();
    let mixture = ShortNgrams::mix(&parts).into_target_words(reading.max_bigrams);
    Ok(mixture.with_function_words(general.function_words().into_iter()))
}

impl ShortNgrams {
    fn words(&self) -> TargetWords {
        let scored = self.unigrams.iter().map(|(word, unigram)| (word.as_str(), unigram.log10_probability));
        TargetWords::from_most_probable(scored, MAX_WORDS)
    }

    fn into_target_words(mut self, max_bigrams: usize) -> TargetWords {
        keep_most_probable(&mut self.bigrams, max_bigrams);
        self.words().with_pairs(self.bigrams.iter().map(|bigram| (bigram.key, bigram.conditional)).collect())
    }

    fn read(model: &LanguageModel, reading: Reading<'_>) -> Result<Self> {
        let Reading { codec, max_bigrams, is_wanted } = reading;
        let mut ngrams = Self::default();
        model.list(max_bigrams > 0, &mut |ngram| {
            // Markers such as `<s>`, and words that are not valid in the system's encoding, are left out.
            let plain_word = |index: usize| {
                let word = codec.decode(ngram.words[index]);
                if word.is_empty() || is_reserved(&word) || word.contains(char::REPLACEMENT_CHARACTER) {
                    return None;
                }
                Some(if word.contains('&') { unescape(&word).into_owned().into() } else { word })
            };
            // Unlike `clamp`, these two calls also replace a NaN, which a damaged binary may hold.
            #[allow(clippy::manual_clamp)]
            let log10_probability = ngram.log10_probability.max(MIN_LOG10_PROBABILITY).min(0.0);

            if ngram.words.len() == 1 {
                if let Some(word) = plain_word(0).filter(|word| is_wanted(word)) {
                    let unigram = Unigram { log10_probability, log10_backoff: ngram.log10_backoff };
                    ngrams.unigrams.insert(word.into(), unigram);
                }
            } else if let Some((first, second)) = plain_word(0).zip(plain_word(1)) {
                let of_first = ngrams.unigrams.get(&*first).map(|first| first.log10_probability);
                ngrams.bigrams.push(Bigram {
                    key: TargetWords::pair_key(&first, &second),
                    conditional: log10_probability,
                    joint: of_first.unwrap_or(MIN_LOG10_PROBABILITY) + log10_probability,
                });
                // Cutting the list back whenever it has doubled keeps the memory bounded.
                if ngrams.bigrams.len() == 2 * max_bigrams {
                    keep_most_probable(&mut ngrams.bigrams, max_bigrams);
                }
            }
        })?;
        Ok(ngrams)
    }

    /// Mixes models, each with its share. The mixture's back-off weights are not worked out.
    fn mix(parts: &[(Self, f64)]) -> Self {
        let mut probabilities = IndexMap::<&CompactString, f64, RandomState>::default();
        for (part, share) in parts {
            for (word, unigram) in &part.unigrams {
                *probabilities.entry(word).or_default() += share * from_log10(unigram.log10_probability);
            }
        }
        let mut mixture = Self::default();
        for (word, probability) in probabilities {
            let unigram = Unigram { log10_probability: to_log10(probability), log10_backoff: 0.0 };
            mixture.unigrams.insert(word.clone(), unigram);
        }

        let keys = parts.iter().flat_map(|(part, _)| &part.bigrams).map(|bigram| (bigram.key, 0.0));
        let mut conditionals: HashMap<u64, f64> = keys.collect();
        for (part, share) in parts {
            let unigrams = part.unigrams_by_key();
            let listed: HashMap<u64, f32> =
                part.bigrams.iter().map(|bigram| (bigram.key, bigram.conditional)).collect();
            for (key, sum) in &mut conditionals {
                let backed_off = || {
                    let backoff = unigrams.get(&first_key(*key)).map_or(0.0, |first| first.log10_backoff);
                    Some(backoff + unigrams.get(&(*key as u32))?.log10_probability)
                };
                *sum += share * listed.get(key).copied().or_else(backed_off).map_or(0.0, from_log10);
            }
        }

        let unigrams = mixture.unigrams_by_key();
        for (key, probability) in conditionals {
            let conditional = to_log10(probability);
            let of_first = unigrams.get(&first_key(key)).map(|first| first.log10_probability);
            let joint = of_first.unwrap_or(MIN_LOG10_PROBABILITY) + conditional;
            mixture.bigrams.push(Bigram { key, conditional, joint });
        }
        mixture
    }

    fn unigrams_by_key(&self) -> HashMap<u32, Unigram> {
        self.unigrams.iter().map(|(word, unigram)| (TargetWords::word_key(word), *unigram)).collect()
    }
}

/// The hash of a bigram's first word.
fn first_key(pair_key: u64) -> u32 {
    (pair_key >> 32) as u32
}

fn from_log10(score: f32) -> f64 {
    10_f64.powf(score.into())
}

fn to_log10(probability: f64) -> f32 {
    (probability.min(1.0).log10() as f32).max(MIN_LOG10_PROBABILITY)
}

fn keep_most_probable(bigrams: &mut Vec<Bigram>, count: usize) {
    if bigrams.len() > count {
        bigrams.select_nth_unstable_by(count, |a, b| b.joint.total_cmp(&a.joint).then(a.key.cmp(&b.key)));
        bigrams.truncate(count);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, assert_fails, file};

    fn read(models: &[(&str, f32)], max_bigrams: usize) -> Result<TargetWords> {
        let files: Vec<_> = models.iter().map(|(text, share)| (file(text), *share)).collect();
        let open = |path| LanguageModel::open(path).unwrap();
        let models: Vec<_> = files.iter().map(|(file, share)| (open(file.path()), *share)).collect();
        target_words(&models, Reading { codec: Codec::default(), max_bigrams, is_wanted: &|_| true })
    }

    /// The bigram in line 10 lacks its second word, and the file has no `\end\`. Neither matters if only the
    /// unigrams are read. One word has a vertical tab, which is no separator.
    const BROKEN: &str = "\\data\\\r\nngram 1=3\r\n\r\n\\1-grams:\r\n-2\t&apos;s\t-0.5\r\n-1\ta\u{b}b\r\n-99\t<s>\r\n\r\n\\2-grams:\r\n-1\ta\r\n";

    #[test]
    fn unigrams_become_target_words() {
        let targets = read(&[(BROKEN, 1.0)], 0).unwrap();
        // The most probable word comes first, and a word's score is its log₁₀ probability.
        assert_eq!(targets.words().iter().collect::<Vec<_>>(), ["a\u{b}b", "'s"]);
        assert_eq!(targets.score("'s"), Some(-2.0));
    }

    #[test]
    fn broken_models_are_errors() {
        assert_fails(read(&[(BROKEN, 1.0)], 1), ":10: \"-1 a\" is not a probability and 2 words");
        // The first 47 bytes end after the first unigram.
        assert_fails(read(&[(&BROKEN[..47], 1.0)], 0), "ends before");
    }

    #[test]
    fn each_model_counts_by_its_share() {
        let general = "\\data\\\n\\1-grams:\n-1 a -1\n-1 b\n\\2-grams:\n\\end\\\n";
        let domain = "\\data\\\n\\1-grams:\n-2 a\n-2 b\n-1 c\n\\2-grams:\n-1 a b\n\\end\\\n";
        let targets = read(&[(general, 0.75), (domain, 0.25)], 10).unwrap();
        let probability = |score: Option<f32>| 10_f32.powf(score.unwrap());
        // The general model backs off for "a b", to 0.1 · 0.1.
        let pair = targets.pair_score(&targets.word("a"), &targets.word("b"));
        assert_close(
            &[targets.score("a"), targets.score("c"), pair].map(probability),
            &[0.75 * 0.1 + 0.25 * 0.01, 0.25 * 0.1, 0.75 * 0.01 + 0.25 * 0.1],
            1e-6,
        );
    }
}

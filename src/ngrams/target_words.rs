//! The words that a system can write, and how it cases them.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::store::array::Array;
use crate::store::buckets::{Buckets, Filter};
use crate::store::words::Words;
use crate::text::tokens;

/// A handful of words without a capital prove nothing about a system's casing.
const WORDS_TO_TELL_CASING: usize = 5;
/// If nouns have a capital, so have more than a quarter of this many frequent words.
const WORDS_TO_TELL_NOUNS: usize = 2000;
const FUNCTION_WORDS: usize = 40;

#[derive(Clone, Debug, Default)]
pub struct TargetWords {
    words: Words,
    scores: Array<f32>,
    pairs: Array<u64>,
    /// For each pair, log₁₀ p(second | first). A model of format 1 has none.
    pair_scores: Array<f32>,
    pair_buckets: Buckets,
    /// Most pairs that are asked about were never seen, and a search among those of "the" is long.
    pair_filter: OnceLock<Filter>,
    longest_function_word: usize,
    is_lower_case: bool,
    /// As German does.
    capitalises_nouns: bool,
}

/// A word with all that a look-up of its pairs needs.
pub struct TargetWord {
    key: u32,
    /// As [`TargetWords::score`] gives it.
    pub score: Option<f32>,
}

impl TargetWords {
    /// `words` are most probable first, and `scores` their log₁₀ probabilities.
    pub fn new(words: Words, scores: Array<f32>, sorted_pairs: Array<u64>) -> Self {
        let is_lower_case = words.len() >= WORDS_TO_TELL_CASING && words.are_lower_case();
        let capitalised = words
            .iter()
            .take(WORDS_TO_TELL_NOUNS)
            .filter(|word| word.starts_with(char::is_uppercase))
            .count();
        let capitalises_nouns = 4 * capitalised > words.len().min(WORDS_TO_TELL_NOUNS);

        let longest_function_word = words.iter().take(FUNCTION_WORDS).map(str::len).max().unwrap_or(0);
        Self {
            words,
            scores,
            pair_filter: OnceLock::new(),
            pair_buckets: Buckets::new(&sorted_pairs),
            pairs: sorted_pairs,
            pair_scores: Array::default(),
            longest_function_word,
            is_lower_case,
            capitalises_nouns,
        }
    }

    pub fn from_scores<'a>(scored: impl IntoIterator<Item = (&'a str, f32)>) -> Self {
        // Most scores are tied, and a word's first bytes settle that without a look at the word.
        let start =
            |word: &str| u32::from_be_bytes(std::array::from_fn(|at| *word.as_bytes().get(at).unwrap_or(&0)));
        let mut keys: Vec<_> = scored.into_iter().map(|(word, score)| (score, start(word), word)).collect();
        keys.par_sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then_with(|| (a.1, a.2).cmp(&(b.1, b.2))));
        Self::new(
            keys.iter().map(|(.., word)| word).collect(),
            keys.iter().map(|&(score, ..)| score).collect(),
            Array::default(),
        )
    }

    pub fn from_counts<'a>(counts: impl Iterator<Item = (&'a str, f32)>) -> Self {
        // In whole hundredths, so that the sums do not depend on the order of the counts.
        let mut sums = HashMap::<&str, u128>::default();
        counts.for_each(|(word, count)| {
            *sums.entry(word).or_default() += 1 + u128::from((100.0 * count) as u64)
        });
        let total = sums.values().sum::<u128>() as f64;
        Self::from_scores(sums.into_iter().map(|(word, sum)| (word, (sum as f64 / total).log10() as f32)))
    }

    /// `pairs` are the [`Self::pair_key`]s of the bigrams that the language model has, with their scores.
    pub fn with_pairs(self, mut pairs: Vec<(u64, f32)>) -> Self {
        pairs.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        let (keys, scores): (Vec<u64>, Vec<f32>) = pairs.into_iter().unzip();
        Self::new(self.words, self.scores, keys.into()).with_pair_scores(scores.into())
    }

    pub fn with_pair_scores(self, pair_scores: Array<f32>) -> Self {
        Self { pair_scores, ..self }
    }

    pub fn pair_scores(&self) -> &[f32] {
        &self.pair_scores
    }

    pub fn word(&self, word: &str) -> TargetWord {
        TargetWord { key: Self::word_key(word), score: self.score(word) }
    }

    /// log₁₀ p(second | first), if the language model has the pair.
    pub fn pair_score(&self, first: &TargetWord, second: &TargetWord) -> Option<f32> {
        self.pair_scores.get(self.place_of(u64::from(first.key) << 32 | u64::from(second.key))?).copied()
    }

    fn place_of(&self, pair: u64) -> Option<usize> {
        if !self.pair_filter.get_or_init(|| Filter::new(&self.pairs)).may_have(pair) {
            return None;
        }
        let places = self.pair_buckets.places((pair >> 32) as u32);
        Some(places.start + self.pairs[places].binary_search(&pair).ok()?)
    }

    /// In log₁₀: a word that the language model lacks is half as likely as its rarest, which is
    /// taken to be no rarer than 10⁻⁷.
    pub fn unseen_score(&self) -> f32 {
        self.scores.last().map_or(0.0, |rarest| rarest.max(-7.0) - 0.3)
    }

    /// Model files hold these, so the function must never change.
    pub fn pair_key(first: &str, second: &str) -> u64 {
        u64::from(Self::word_key(first)) << 32 | u64::from(Self::word_key(second))
    }

    pub fn word_key(word: &str) -> u32 {
        crc32fast::hash(word.as_bytes())
    }

    /// Of the words that the language model has seen after this one.
    pub fn keys_after(&self, word: &str) -> impl Iterator<Item = u32> {
        let key = Self::word_key(word);
        let pairs = self.pairs[self.pair_buckets.places(key)].iter();
        pairs.filter(move |&pair| (pair >> 32) as u32 == key).map(|&pair| pair as u32)
    }

    /// The share of a phrase's bigrams that the language model has, if both have any.
    pub fn seen_pairs(&self, phrase: &str) -> Option<f32> {
        let keys = || {
            tokens(phrase).zip(tokens(phrase).skip(1)).map(|(first, second)| Self::pair_key(first, second))
        };
        let seen = || keys().filter_map(|key| self.place_of(key)).count();
        (!self.pairs.is_empty() && phrase.contains(' ')).then(|| seen() as f32 / keys().count() as f32)
    }

    /// As if these phrases had each been seen once less. A language model has seen the table's
    /// targets, which would make its rare words look far easier than unknown ones are.
    pub fn without(&self, phrases: &[&str]) -> Self {
        // The last seventh of any vocabulary was seen once.
        let seen_once = self.scores.get(self.scores.len() * 6 / 7).map_or(f32::MIN, |score| score + 0.01);
        let hidden: HashSet<&str> = phrases.iter().flat_map(|phrase| tokens(phrase)).collect();
        let kept = || {
            self.words
                .iter()
                .zip(self.scores.iter())
                .filter(|(word, score)| **score > seen_once || !hidden.contains(word))
        };
        let shares: Vec<f32> = phrases.iter().filter_map(|phrase| self.seen_pairs(phrase)).collect();
        let has_every_pair = shares.iter().sum::<f32>() > 0.9 * shares.len() as f32;
        let pairs = if has_every_pair { Array::default() } else { self.pairs.clone() };
        Self::new(kept().map(|(word, _)| word).collect(), kept().map(|(_, &score)| score).collect(), pairs)
    }

    pub fn is_lower_case(&self) -> bool {
        self.is_lower_case
    }

    pub fn pairs(&self) -> &[u64] {
        &self.pairs
    }

    pub fn words(&self) -> &Words {
        &self.words
    }

    pub fn scores(&self) -> &[f32] {
        &self.scores
    }

    /// The log₁₀ probability of exactly this spelling.
    pub fn score(&self, word: &str) -> Option<f32> {
        self.words.exact(word).map(|row| self.scores[row])
    }

    /// The commonest words are articles, prepositions and punctuation.
    pub fn is_function_word(&self, word: &str) -> bool {
        let frequent = FUNCTION_WORDS.min(self.words.len() / 100);
        !word.contains(char::is_alphanumeric)
            || (word.len() <= self.longest_function_word
                && self.words.exact(word).is_some_and(|row| row < frequent))
    }

    /// A phrase without the function words that alignment left at its edges.
    pub fn core<'a>(&self, phrase: &'a str) -> &'a str {
        if !phrase.contains(' ') {
            return phrase;
        }
        let mut content = tokens(phrase).filter(|word| !self.is_function_word(word));
        let offset = |word: &str| word.as_ptr().addr() - phrase.as_ptr().addr();
        content.next().map_or("", |first| {
            let last = content.next_back().unwrap_or(first);
            &phrase[offset(first)..offset(last) + last.len()]
        })
    }

    /// Each word in the system's most probable spelling of it.
    pub fn likeliest_spelling(&self, phrase: &str) -> String {
        self.respell(phrase, Words::commonest)
    }

    /// Vectors join a phrase's words with `_`. So do a few systems, and they keep it.
    pub fn spelling_of_guess(&self, guess: &str) -> String {
        /// In log₁₀: half as likely.
        const NEARLY: f32 = 0.3;
        // Names and titles can make "Library" a little commoner than "library", which is no less right for that.
        let commonest = self.words.commonest(guess).map(|row| self.scores[row]);
        let lower_case = guess.to_lowercase();
        let is_nearly_as_common =
            self.score(&lower_case).zip(commonest).is_some_and(|(own, best)| own + NEARLY >= best);
        if is_nearly_as_common && !self.capitalises_nouns {
            return lower_case;
        }
        let joined = guess.contains(' ').then(|| guess.replace(' ', "_"));
        self.likeliest_spelling(
            joined.as_deref().filter(|joined| self.words.commonest(joined).is_some()).unwrap_or(guess),
        )
    }

    /// Like [`Self::likeliest_spelling`], but a spelling that the system knows stays.
    pub fn known_spelling(&self, phrase: &str) -> String {
        self.respell(phrase, Words::find)
    }

    fn respell(&self, phrase: &str, find: fn(&Words, &str) -> Option<usize>) -> String {
        let spelling = |word: &str| match find(&self.words, word) {
            Some(row) => self.words.get(row).to_owned(),
            None if self.is_lower_case => word.to_lowercase(),
            None => word.to_owned(),
        };
        tokens(phrase).map(spelling).collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cased_system_picks_its_spelling() {
        let targets = TargetWords::from_scores([("House", -4.0), ("house", -3.0), ("Paris", -4.0)]);
        assert_eq!(targets.likeliest_spelling("House paris Oslo"), "house Paris Oslo");
        assert_eq!(targets.known_spelling("House paris HOUSE"), "House Paris house");
    }

    #[test]
    fn a_lower_case_system_gets_lower_case() {
        let targets = TargetWords::from_counts(tokens("the house in paris is old").map(|word| (word, 1.0)));
        assert_eq!(targets.known_spelling("Paris Oslo"), "paris oslo");
    }
}

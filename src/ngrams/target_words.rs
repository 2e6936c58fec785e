//! The words that a system can write, with their unigram probabilities and the bigrams that it has seen.
//!
//! They come from the language model, or else from the phrase table's targets. Candidate sources and the
//! ranker ask here whether a target exists, how common it is, and how the system cases it: for "paris" it
//! may write "Paris". A bigram, here called a pair, is stored as the hashes of its two words. All scores
//! are log₁₀ probabilities.

use std::sync::{Arc, OnceLock};

use compact_str::CompactString;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::sort;
use crate::store::array::Array;
use crate::store::buckets::Buckets;
use crate::store::filter::KeyFilter;
use crate::store::words::Words;
use crate::text::tokens;

/// ARPA files write a probability of zero as this score. The readers of language models raise any lower score
/// to it.
pub const MIN_LOG10_PROBABILITY: f32 = -99.0;
/// A word that is half as likely as another has a score that is lower by this much.
const LOG10_OF_TWO: f32 = 0.3;
/// Fewer words than this prove nothing about a system's casing, even if none has a capital.
const WORDS_TO_TELL_CASING: usize = 5;
/// A language is taken to capitalise its nouns if more than a quarter of this many frequent words start with
/// a capital.
const WORDS_TO_TELL_NOUNS: usize = 2000;
/// At most this many of the commonest words count as function words.
const MAX_FUNCTION_WORDS: usize = 40;
/// In a small vocabulary, only one word in this many counts as a function word.
const WORDS_PER_FUNCTION_WORD: usize = 100;

/// A system's target vocabulary, as plain words.
#[derive(Clone, Debug, Default)]
pub struct TargetWords {
    /// The words, most probable first.
    words: Words,
    /// Each word's log₁₀ probability.
    scores: Array<f32>,
    /// The sorted [`Self::pair_key`]s of the bigrams.
    pairs: Array<u64>,
    /// For each pair, log₁₀ p(second | first). It is empty until [`Self::with_pair_scores`] sets it, and so
    /// for a model file of format 1, which did not store these scores, and after [`Self::without`].
    pair_scores: Array<f32>,
    /// Narrows a search in `pairs` by the first word's hash.
    pair_buckets: Buckets,
    /// Spares most absent pairs that search, which is long after a common word. It is built when first needed.
    pair_filter: Arc<OnceLock<KeyFilter>>,
    /// The articles, prepositions and the like. They are the commonest words, unless
    /// [`Self::with_function_words`] has replaced them.
    function_words: Arc<HashSet<CompactString>>,
    /// The length in bytes of the longest of them, which saves [`Self::is_function_word`] most look-ups.
    longest_function_word: usize,
    /// Whether the system writes no capitals at all.
    is_lower_case: bool,
    /// Whether the language capitalises its nouns, as German does.
    capitalises_nouns: bool,
}

/// A word that has been hashed and looked up once, for asking about many of its pairs.
pub struct TargetWord {
    /// The word's [`TargetWords::word_key`].
    key: u32,
    /// The word's log₁₀ probability, if the system has this spelling.
    pub score: Option<f32>,
}

/// A word on its way to being sorted by score, and then alphabetically.
struct SortableWord<'a> {
    score: f32,
    /// The first four bytes. Most scores are tied, and these usually settle the order without reading the
    /// text.
    prefix: u32,
    text: &'a str,
}

impl<'a> SortableWord<'a> {
    fn new(text: &'a str, score: f32) -> Self {
        let bytes = std::array::from_fn(|index| *text.as_bytes().get(index).unwrap_or(&0));
        Self { score, prefix: u32::from_be_bytes(bytes), text }
    }
}

impl TargetWords {
    /// `words` are most probable first, and `scores` their log₁₀ probabilities. `sorted_pairs` are the
    /// bigrams' [`Self::pair_key`]s, in ascending order.
    pub fn new(words: Words, scores: Array<f32>, sorted_pairs: Array<u64>) -> Self {
        let is_lower_case = words.len() >= WORDS_TO_TELL_CASING && words.are_lower_case();
        let capitalised = words
            .iter()
            .take(WORDS_TO_TELL_NOUNS)
            .filter(|word| word.starts_with(char::is_uppercase))
            .count();
        let capitalises_nouns = 4 * capitalised > words.len().min(WORDS_TO_TELL_NOUNS);

        let function_word_count = MAX_FUNCTION_WORDS.min(words.len() / WORDS_PER_FUNCTION_WORD);
        let targets = Self {
            words: words.clone(),
            scores,
            pair_buckets: Buckets::new(&sorted_pairs),
            pair_filter: Arc::default(),
            pairs: sorted_pairs,
            pair_scores: Array::default(),
            function_words: Arc::default(),
            longest_function_word: 0,
            is_lower_case,
            capitalises_nouns,
        };
        targets.with_function_words(words.iter().take(function_word_count))
    }

    /// Replaces the function words. A domain's commonest words include nouns such as "file", so its
    /// language model must take over those of general text.
    pub fn with_function_words<'a>(self, words: impl Iterator<Item = &'a str>) -> Self {
        let function_words: HashSet<CompactString> = words.map(Into::into).collect();
        let longest_function_word = function_words.iter().map(CompactString::len).max().unwrap_or(0);
        Self { function_words: Arc::new(function_words), longest_function_word, ..self }
    }

    /// The function words other than punctuation, and any common marks, in alphabetical order.
    pub fn function_words(&self) -> Vec<&str> {
        let mut words: Vec<&str> = self.function_words.iter().map(CompactString::as_str).collect();
        sort::ascending(&mut words);
        words
    }

    /// Makes a vocabulary from words and their log₁₀ probabilities, in any order.
    pub fn from_scores<'a>(scored: impl IntoIterator<Item = (&'a str, f32)>) -> Self {
        Self::from_most_probable(scored, usize::MAX)
    }

    /// Like [`Self::from_scores`], but keeps at most `limit` words.
    pub fn from_most_probable<'a>(scored: impl IntoIterator<Item = (&'a str, f32)>, limit: usize) -> Self {
        let words = scored.into_iter().map(|(word, score)| SortableWord::new(word, score));
        Self::from_unsorted(words.collect(), limit)
    }

    /// This is not generic, so that the parallel sort is compiled only once.
    fn from_unsorted(mut words: Vec<SortableWord<'_>>, limit: usize) -> Self {
        words.par_sort_unstable_by(|a, b| {
            b.score.total_cmp(&a.score).then_with(|| (a.prefix, a.text).cmp(&(b.prefix, b.text)))
        });
        words.truncate(limit);
        let scores = words.iter().map(|word| word.score).collect();
        Self::new(words.iter().map(|word| word.text).collect(), scores, Array::default())
    }

    /// Makes a vocabulary from counts. A word may come several times, and its counts are added.
    pub fn from_counts<'a>(counts: impl Iterator<Item = (&'a str, f32)>) -> Self {
        // Counts are summed as whole hundredths, so that a sum does not depend on their order. Each count
        // gains one hundredth, so that no sum is zero.
        let mut sums = HashMap::<&str, u128>::default();
        for (word, count) in counts {
            *sums.entry(word).or_default() += 1 + u128::from((100.0 * count) as u64);
        }
        let total = sums.values().sum::<u128>() as f64;
        Self::from_scores(sums.into_iter().map(|(word, sum)| (word, (sum as f64 / total).log10() as f32)))
    }

    /// Replaces the bigrams by `pairs`, in any order. Each is given as its [`Self::pair_key`] and log₁₀
    /// p(second | first).
    pub fn with_pairs(self, mut pairs: Vec<(u64, f32)>) -> Self {
        pairs.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        let (keys, scores): (Vec<u64>, Vec<f32>) = pairs.into_iter().unzip();
        Self::new(self.words, self.scores, keys.into()).with_pair_scores(scores.into())
    }

    /// Sets the bigrams' scores, which are in the order of [`Self::pairs`].
    pub fn with_pair_scores(self, pair_scores: Array<f32>) -> Self {
        Self { pair_scores, ..self }
    }

    pub fn pair_scores(&self) -> &[f32] {
        &self.pair_scores
    }

    /// Prepares a word for [`Self::pair_score`]. The system need not have the word.
    pub fn word(&self, word: &str) -> TargetWord {
        TargetWord { key: Self::word_key(word), score: self.score(word) }
    }

    /// log₁₀ p(second | first), if the language model has the pair and the pairs' scores are stored.
    pub fn pair_score(&self, first: &TargetWord, second: &TargetWord) -> Option<f32> {
        self.pair_scores.get(self.index_of_pair(u64::from(first.key) << 32 | u64::from(second.key))?).copied()
    }

    /// The index of a bigram's key in `pairs`.
    fn index_of_pair(&self, pair: u64) -> Option<usize> {
        if !self.pair_filter.get_or_init(|| KeyFilter::new(&self.pairs)).may_have(pair) {
            return None;
        }
        let places = self.pair_buckets.places((pair >> 32) as u32);
        Some(places.start + self.pairs[places].binary_search(&pair).ok()?)
    }

    /// The score of a word that the language model lacks. Such a word is half as likely as the rarest word,
    /// whose score is first raised to at least `MIN_RAREST_SCORE`. In an empty vocabulary, the score is 0.
    pub fn unseen_score(&self) -> f32 {
        /// The rarest word is taken to score at least this.
        const MIN_RAREST_SCORE: f32 = -7.0;
        self.scores.last().map_or(0.0, |rarest| rarest.max(MIN_RAREST_SCORE) - LOG10_OF_TWO)
    }

    /// A bigram's key: the first word's hash in the upper half, and the second's in the lower. Model files
    /// hold these keys, so the function must never change.
    pub fn pair_key(first: &str, second: &str) -> u64 {
        u64::from(Self::word_key(first)) << 32 | u64::from(Self::word_key(second))
    }

    /// The hash of exactly this spelling, which is one half of a [`Self::pair_key`].
    pub fn word_key(word: &str) -> u32 {
        crc32fast::hash(word.as_bytes())
    }

    /// The [`Self::word_key`]s of the words that the language model has seen after this one.
    pub fn keys_after(&self, word: &str) -> impl Iterator<Item = u32> {
        let key = Self::word_key(word);
        let pairs = self.pairs[self.pair_buckets.places(key)].iter();
        pairs.filter(move |&pair| (pair >> 32) as u32 == key).map(|&pair| pair as u32)
    }

    /// The share of a phrase's bigrams that the language model has; `None` if the phrase is one word, or if
    /// the model has no bigrams.
    pub fn seen_pairs(&self, phrase: &str) -> Option<f32> {
        if self.pairs.is_empty() || !phrase.contains(' ') {
            return None;
        }
        let mut keys = tokens(phrase).map(|word| u64::from(Self::word_key(word)));
        let mut previous = keys.next()?;
        let (mut seen, mut all) = (0.0, 0.0);
        for key in keys {
            seen += f32::from(self.index_of_pair(previous << 32 | key).is_some());
            all += 1.0;
            previous = key;
        }
        Some(seen / all)
    }

    /// Approximates the vocabulary of a system that never saw these phrases. The result lacks those of their
    /// words that seem to have been seen only once, and all bigram scores. If the language model has nearly
    /// all of the phrases' bigrams, the result has no bigrams at all.
    ///
    /// The ranker is trained on rare words that pose as unknown. But the language model has seen their
    /// targets, which would make them look far easier than unknown words are.
    pub fn without(&self, phrases: &[&str]) -> Self {
        /// Scores that differ by no more than this stand for the same count.
        const SCORE_TOLERANCE: f32 = 0.01;
        /// A language model that has a larger mean share of the phrases' bigrams would give the phrases away
        /// to the ranker.
        const MAX_SEEN_SHARE: f32 = 0.9;

        // Well over a seventh of a corpus' distinct words occur once, so the word six sevenths down the list
        // has the score of such a word.
        let singleton_score =
            self.scores.get(self.scores.len() * 6 / 7).map_or(f32::MIN, |score| score + SCORE_TOLERANCE);
        let hidden: HashSet<&str> = phrases.iter().flat_map(|phrase| tokens(phrase)).collect();
        let kept = || {
            let scored = self.words.iter().zip(self.scores.iter());
            scored.filter(|(word, score)| **score > singleton_score || !hidden.contains(word))
        };

        let shares: Vec<f32> = phrases.iter().filter_map(|phrase| self.seen_pairs(phrase)).collect();
        let has_seen_phrases = shares.iter().sum::<f32>() > MAX_SEEN_SHARE * shares.len() as f32;
        let pairs = if has_seen_phrases { Array::default() } else { self.pairs.clone() };
        Self::new(kept().map(|(word, _)| word).collect(), kept().map(|(_, &score)| score).collect(), pairs)
            .with_function_words(self.function_words().into_iter())
    }

    /// Whether these words seem to come from the same language model as the `earlier` ones. They may be
    /// fewer, as they are if the model was filtered for a text.
    pub fn agrees_with(&self, earlier: &Self) -> bool {
        /// About this many words are compared.
        const SAMPLE_SIZE: usize = 2000;
        /// Scores that are closer than this count as equal.
        const SCORE_TOLERANCE: f32 = 0.1;
        /// One word in this many may differ.
        const WORDS_PER_DIFFERENCE: usize = 50;

        let sample = (0..self.words.len()).step_by(self.words.len() / SAMPLE_SIZE + 1);
        let differs = |&row: &usize| {
            let earlier_score = earlier.score(self.words.get(row));
            earlier_score.is_none_or(|score| (score - self.scores[row]).abs() > SCORE_TOLERANCE)
        };
        WORDS_PER_DIFFERENCE * sample.clone().filter(differs).count() <= sample.len()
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

    /// Whether a word has neither letters nor digits, or is in exactly this spelling among the
    /// function words.
    pub fn is_function_word(&self, word: &str) -> bool {
        !word.contains(char::is_alphanumeric)
            || (word.len() <= self.longest_function_word && self.function_words.contains(word))
    }

    /// Trims the function words that word alignment left at a phrase's edges: "of the house" gives "house". A
    /// single word is always returned as it is, while several function words alone give an empty text.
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

    /// Cases each word of a phrase as the system most often does.
    pub fn likeliest_spelling(&self, phrase: &str) -> String {
        self.recase(phrase, Words::commonest)
    }

    /// Spells a translation from the vector model as the system would.
    pub fn spelling_of_guess(&self, guess: &str) -> String {
        // Names and titles can make "Library" a little commoner than "library", which is still the right
        // translation. So lower case wins if it is at least half as common, unless nouns have capitals.
        let commonest_score = self.words.commonest(guess).map(|row| self.scores[row]);
        let lower_case = guess.to_lowercase();
        let is_nearly_as_common = self
            .score(&lower_case)
            .zip(commonest_score)
            .is_some_and(|(lower, commonest)| lower + LOG10_OF_TWO >= commonest);
        if is_nearly_as_common && !self.capitalises_nouns {
            return lower_case;
        }

        // A guess has spaces where the vector file joins a phrase's words with `_`. A few systems have the
        // joined form as a word, and then get that form.
        if guess.contains(' ') {
            let joined = guess.replace(' ', "_");
            if self.words.commonest(&joined).is_some() {
                return self.likeliest_spelling(&joined);
            }
        }
        self.likeliest_spelling(guess)
    }

    /// Like [`Self::likeliest_spelling`], but a spelling that the system knows stays.
    pub fn known_spelling(&self, phrase: &str) -> String {
        self.recase(phrase, Words::find)
    }

    /// Replaces each word by the spelling that `find` picks. A word that the system lacks in any spelling is
    /// lower-cased if the system writes no capitals, and otherwise stays.
    fn recase(&self, phrase: &str, find: fn(&Words, &str) -> Option<usize>) -> String {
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

//! The words that a system can write, and how it cases them.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::text::tokens;
use crate::words::Words;

/// A handful of words without a capital prove nothing about a system's casing.
const WORDS_TO_TELL_CASING: usize = 5;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TargetWords {
    words: Words,
    scores: Vec<f32>,
    is_lower_case: bool,
}

impl TargetWords {
    /// `words` are most probable first, and `scores` their log₁₀ probabilities.
    pub fn new(words: Words, scores: Vec<f32>) -> Self {
        // Even lower-cased text has a few placeholders such as NUM.
        let with_capitals = words.iter().filter(|word| word.contains(char::is_uppercase)).count();
        let is_lower_case = words.len() >= WORDS_TO_TELL_CASING && with_capitals * 1000 < words.len();
        Self { words, scores, is_lower_case }
    }

    pub fn from_scores<S: AsRef<str> + Send>(mut scored: Vec<(S, f32)>) -> Self {
        scored.par_sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then_with(|| a.0.as_ref().cmp(b.0.as_ref())));
        Self::new(
            scored.iter().map(|(word, _)| word).collect(),
            scored.iter().map(|&(_, score)| score).collect(),
        )
    }

    pub fn from_counts<'a>(counts: impl Iterator<Item = (&'a str, f32)>) -> Self {
        let mut sums = HashMap::<&str, f64>::default();
        let mut total = 0.0;
        for (word, count) in counts {
            let count = f64::from(count).max(1e-9);
            *sums.entry(word).or_default() += count;
            total += count;
        }
        Self::from_scores(sums.into_iter().map(|(word, sum)| (word, (sum / total).log10() as f32)).collect())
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

    /// Each word in the system's most probable spelling of it.
    pub fn likeliest_spelling(&self, phrase: &str) -> String {
        self.respell(phrase, Words::commonest)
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
        let targets = TargetWords::from_scores(vec![("House", -4.0), ("house", -3.0), ("Paris", -4.0)]);
        assert_eq!(targets.likeliest_spelling("House paris Oslo"), "house Paris Oslo");
        assert_eq!(targets.known_spelling("House paris HOUSE"), "House Paris house");
    }

    #[test]
    fn a_lower_case_system_gets_lower_case() {
        let targets = TargetWords::from_counts(tokens("the house in paris is old").map(|word| (word, 1.0)));
        assert_eq!(targets.known_spelling("Paris Oslo"), "paris oslo");
    }
}

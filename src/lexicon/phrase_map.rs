//! Finds given phrases in sentences, and decides which one wins where several overlap.
//!
//! The phrases are matched word for word, exactly as they are spelled. Given "cell" and "cell range", the
//! sentence "a cell range" has an occurrence of each, and the one with more words wins. Of two with equally
//! many, the first in alphabetical order wins, and not the leftmost. The rule has to be one that scores in a
//! phrase table can express, and a table can prefer one phrase to another but knows nothing of positions in a
//! sentence.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;

use crate::sort;

/// A map from phrases to values that can find its phrases in a sentence. A phrase is one or more
/// words with single spaces between them.
pub struct PhraseMap<T> {
    values: HashMap<String, T>,
    /// For each word that starts a phrase, the number of words in the longest such phrase.
    longest_by_first_word: HashMap<String, usize>,
}

/// One occurrence of a phrase in a sentence.
pub struct Occurrence<'a, T> {
    /// The positions of the phrase's words in the sentence.
    pub span: Range<usize>,
    pub phrase: &'a str,
    /// The value that the map has for the phrase.
    pub value: &'a T,
}

impl<T> Default for PhraseMap<T> {
    fn default() -> Self {
        Self { values: HashMap::default(), longest_by_first_word: HashMap::default() }
    }
}

impl<T> FromIterator<(String, T)> for PhraseMap<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(phrases: I) -> Self {
        let values: HashMap<String, T> = phrases.into_iter().collect();
        let mut longest_by_first_word = HashMap::<String, usize>::default();
        for phrase in values.keys() {
            let first_word = phrase.split(' ').next().unwrap_or_default();
            let longest = longest_by_first_word.entry(first_word.to_owned()).or_default();
            *longest = phrase.split(' ').count().max(*longest);
        }
        Self { values, longest_by_first_word }
    }
}

impl<T> PhraseMap<T> {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn get(&self, phrase: &str) -> Option<&T> {
        self.values.get(phrase)
    }

    pub fn get_mut(&mut self, phrase: &str) -> Option<&mut T> {
        self.values.get_mut(phrase)
    }

    /// The phrases with their values, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.values.iter().map(|(phrase, value)| (phrase.as_str(), value))
    }

    /// Finds all occurrences of the phrases in a sentence, including overlapping ones. They come from left to
    /// right, and the shorter first where two start at the same word.
    pub fn occurrences(&self, words: &[impl AsRef<str>]) -> Vec<Occurrence<'_, T>> {
        let mut occurrences = Vec::new();
        for (start, first_word) in words.iter().enumerate() {
            let Some(&longest) = self.longest_by_first_word.get(first_word.as_ref()) else { continue };
            let mut text = String::new();
            for end in start + 1..=words.len().min(start + longest) {
                text.push_str(words[end - 1].as_ref());
                if let Some((phrase, value)) = self.values.get_key_value(&text) {
                    occurrences.push(Occurrence { span: start..end, phrase, value });
                }
                text.push(' ');
            }
        }
        occurrences
    }

    /// Finds the occurrences in a sentence that remain once [`keep_longest`] has settled all overlaps. They
    /// come in the order of [`precedence`], and not from left to right.
    pub fn winners(&self, words: &[impl AsRef<str>]) -> Vec<Occurrence<'_, T>> {
        keep_longest(self.occurrences(words), words, |occurrence| occurrence.span.clone())
    }
}

/// Selects items that do not overlap, where `span` says which of a sentence's `words` an item covers. It
/// takes the items in the order of [`precedence`], drops each that overlaps one that was kept, and returns
/// the kept ones in that order. Items that spell the same phrase are taken in their given order.
pub fn keep_longest<T>(
    items: Vec<T>,
    words: &[impl AsRef<str>],
    span: impl Fn(&T) -> Range<usize>,
) -> Vec<T> {
    let mut keyed_items = Vec::with_capacity(items.len());
    for item in items {
        keyed_items.push((precedence(words[span(&item)].iter().map(AsRef::as_ref)), item));
    }
    sort::by(&mut keyed_items, |(key, _), (other_key, _)| key.cmp(other_key));

    let mut is_word_taken = vec![false; words.len()];
    let mut kept = Vec::new();
    for (_, item) in keyed_items {
        let covered = &mut is_word_taken[span(&item)];
        if !covered.contains(&true) {
            covered.fill(true);
            kept.push(item);
        }
    }
    kept
}

/// A phrase's sort key, under which the phrase that wins an overlap comes first: the one with more words, and
/// then the first in alphabetical order. That order compares word by word and by code points, so "Z" comes
/// before "a".
pub fn precedence<'a>(words: impl Iterator<Item = &'a str>) -> (Reverse<usize>, Vec<&'a str>) {
    let words: Vec<&str> = words.collect();
    (Reverse(words.len()), words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longer_phrase_wins_and_then_the_first_in_the_alphabet() {
        let phrases: PhraseMap<()> =
            ["a", "c b", "b a", "x y z", "z a"].into_iter().map(|phrase| (phrase.to_owned(), ())).collect();
        let words = ["c", "b", "a", "x", "y", "z", "a"];
        assert_eq!(phrases.occurrences(&words).len(), 6);
        // "x y z" beats "z a" by its length, and "b a" beats "c b" by the alphabet. Only the second "a" is
        // then free.
        let winners: Vec<_> =
            phrases.winners(&words).into_iter().map(|found| (found.phrase, found.span)).collect();
        assert_eq!(winners, [("x y z", 3..6), ("b a", 1..3), ("a", 6..7)]);
    }
}

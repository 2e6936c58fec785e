//! Finds given phrases in sentences, and settles which one holds where several overlap.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;

/// Phrases with a value for each. Their words have single spaces between them.
pub struct Spans<T> {
    values: HashMap<String, T>,
    /// For each first word, the length of the longest phrase that starts with it.
    longest: HashMap<String, usize>,
}

/// A place in a sentence where one of the phrases stands.
pub struct Occurrence<'a, T> {
    pub span: Range<usize>,
    pub phrase: &'a str,
    pub value: &'a T,
}

impl<T> Default for Spans<T> {
    fn default() -> Self {
        Self::from_iter([])
    }
}

impl<T> FromIterator<(String, T)> for Spans<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(phrases: I) -> Self {
        let values: HashMap<String, T> = phrases.into_iter().collect();
        let mut longest = HashMap::<String, usize>::default();
        for phrase in values.keys() {
            let first_word = phrase.split(' ').next().unwrap_or_default();
            let length = longest.entry(first_word.to_owned()).or_default();
            *length = phrase.split(' ').count().max(*length);
        }
        Self { values, longest }
    }
}

impl<T> Spans<T> {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn get(&self, phrase: &str) -> Option<&T> {
        self.values.get(phrase)
    }

    pub fn get_mut(&mut self, phrase: &str) -> Option<&mut T> {
        self.values.get_mut(phrase)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.values.iter().map(|(phrase, value)| (phrase.as_str(), value))
    }

    /// All of them, also those that overlap.
    pub fn occurrences(&self, words: &[impl AsRef<str>]) -> Vec<Occurrence<'_, T>> {
        let mut found = Vec::new();
        for (start, first_word) in words.iter().enumerate() {
            let Some(&longest) = self.longest.get(first_word.as_ref()) else { continue };
            let mut text = String::new();
            for end in start + 1..=words.len().min(start + longest) {
                text.push_str(words[end - 1].as_ref());
                if let Some((phrase, value)) = self.values.get_key_value(&text) {
                    found.push(Occurrence { span: start..end, phrase, value });
                }
                text.push(' ');
            }
        }
        found
    }

    /// The occurrences that [`keep_longest`] keeps.
    pub fn winners(&self, words: &[impl AsRef<str>]) -> Vec<Occurrence<'_, T>> {
        keep_longest(self.occurrences(words), words, |found| found.span.clone())
    }
}

/// Of two spans that overlap, keeps the longer one. Of two that are equally long, it keeps the first
/// in alphabetical order: a phrase table can hold a rule about phrases, but none about places.
/// The result is in this order of precedence.
pub fn keep_longest<T>(
    mut items: Vec<T>,
    words: &[impl AsRef<str>],
    span: impl Fn(&T) -> Range<usize>,
) -> Vec<T> {
    items.sort_by_cached_key(|item| precedence(words[span(item)].iter().map(AsRef::as_ref)));
    let mut is_taken = vec![false; words.len()];
    items.retain(|item| {
        let places = &mut is_taken[span(item)];
        let is_free = !places.contains(&true);
        if is_free {
            places.fill(true);
        }
        is_free
    });
    items
}

/// A key under which the phrase that wins an overlap comes first.
pub fn precedence<'a>(words: impl Iterator<Item = &'a str>) -> (Reverse<usize>, Vec<&'a str>) {
    let words: Vec<&str> = words.collect();
    (Reverse(words.len()), words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longer_phrase_wins_and_then_the_first_in_the_alphabet() {
        let spans: Spans<()> =
            ["a", "c b", "b a", "x y z", "z a"].into_iter().map(|phrase| (phrase.to_owned(), ())).collect();
        let words = ["c", "b", "a", "x", "y", "z", "a"];
        assert_eq!(spans.occurrences(&words).len(), 6);
        let winners: Vec<_> =
            spans.winners(&words).into_iter().map(|found| (found.phrase, found.span)).collect();
        assert_eq!(winners, [("x y z", 3..6), ("b a", 1..3), ("a", 6..7)]);
    }
}

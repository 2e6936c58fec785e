//! Puts a word's translations from the user's dictionary ahead of the ensemble's own guesses.
//!
//! The listed translations share most of the probability. Each one's share is in proportion to its weight in
//! the dictionary times the smoothed probability that the ensemble gave it. The other guesses are all scaled
//! down by one factor, so that none is ahead of the weakest listed translation.

use std::borrow::Cow;

use foldhash::HashMap;

use super::guess::{DICTIONARY, Guess};
use super::pair_list::PairList;
use crate::sort;
use crate::store::words::Words;
use crate::text::fold;

/// The probability that a word's listed translations get together.
const DICTIONARY_SHARE: f32 = 0.9;
/// Added to the ensemble's probability of each listed translation, so that one that the ensemble did not
/// guess gets a share too.
const SMOOTHING: f32 = 0.1;

/// Rewrites the ensemble's `guesses` for `word`, which must come best first. The list grows by the listed
/// translations that it lacked, and is unchanged if the dictionary lacks the word. `target_words` are the
/// words that have target vectors.
pub fn put_dictionary_first(
    dictionary: &PairList,
    target_words: &Words,
    word: &str,
    guesses: &mut Vec<Guess>,
) {
    // Take out the guesses that the dictionary lists, ignoring case. Of several for one translation, the
    // first is the best and is kept.
    let indices: HashMap<Cow<'_, str>, usize> =
        dictionary.translations(word).map(|(translation, _)| fold(translation)).zip(0..).collect();
    let mut guessed: HashMap<usize, Guess> = HashMap::default();
    for guess in guesses.extract_if(.., |guess| indices.contains_key(&fold(&guess.target))) {
        guessed.entry(indices[&fold(&guess.target)]).or_insert(guess);
    }

    // A listed translation is credited to the dictionary (`signal`), but keeps any `contributions`, which
    // explain the score that the ensemble gave it.
    let mut listed = Vec::new();
    for (index, (translation, weight)) in dictionary.translations(word).enumerate() {
        let (probability, contributions) = guessed
            .remove(&index)
            .map_or((0.0, Vec::new()), |guess| (guess.probability, guess.contributions));
        listed.push(Guess {
            target: usual_spelling(translation, word, target_words).to_owned(),
            probability: weight * (probability + SMOOTHING),
            signal: DICTIONARY.into(),
            contributions,
        });
    }
    let total: f32 = listed.iter().map(|guess| guess.probability).sum();
    for guess in &mut listed {
        guess.probability *= DICTIONARY_SHARE / total;
    }
    sort::best_first(&mut listed, |guess| guess.probability);

    if let Some(weakest) = listed.last() {
        // The unlisted guesses add up to at most 1, so this factor is the most that they get together.
        let unlisted_share = weakest.probability.min(1.0 - DICTIONARY_SHARE);
        for guess in guesses.iter_mut() {
            guess.probability *= unlisted_share;
        }
    }
    guesses.splice(0..0, listed);
}

/// Restores the capitals of a listed translation, since most dictionaries are in lower case. A translation
/// that has capitals is kept. Any other takes its most frequent spelling among `target_words`, or failing
/// that, the spelling of the source `word` if it is a copy of that word.
fn usual_spelling<'a>(translation: &'a str, word: &'a str, target_words: &'a Words) -> &'a str {
    if fold(translation) != translation {
        return translation;
    }
    match target_words.commonest(translation) {
        Some(row) => target_words.get(row),
        None if fold(word) == translation => word,
        None => translation,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_translation_in_lower_case_gets_its_usual_capitals() {
        // The most frequent word comes first.
        let target_words: Words = ["Haus", "haus"].into_iter().collect();
        assert_eq!(usual_spelling("haus", "house", &target_words), "Haus");
        assert_eq!(usual_spelling("HAUS", "house", &target_words), "HAUS");
        assert_eq!(usual_spelling("nasa", "NASA", &target_words), "NASA");
        assert_eq!(usual_spelling("baum", "Tree", &target_words), "baum");
    }
}

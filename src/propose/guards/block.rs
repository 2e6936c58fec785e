//! Recognises the targets that a model must never offer: those on the user's list, and slurs and obscenities.
//!
//! The list is matched by whole words in any case, so "cat" blocks "CAT food" but not "cattle". A word is a
//! run of letters and digits, so "apple tree" also blocks "apple-tree". Offensive words are recognised by the
//! rustrict crate, and only if the target language is English.

use std::sync::Arc;

use foldhash::HashSet;
use rustrict::{Censor, Type};

use crate::text::{fold, is_letter};

/// rustrict is told to write this in place of each letter that it censors.
const CENSORED: char = '\u{1}';

/// The user's list of targets to block, together with the check for offensive words.
#[derive(Clone, Default)]
pub struct BlockList {
    /// The listed phrases, each as its folded words with single spaces between them.
    phrases: Arc<HashSet<String>>,
    /// Offensive words are sought only if this is set, because rustrict knows only English, and flags
    /// harmless words of other languages.
    is_target_english: bool,
}

impl BlockList {
    pub fn new(phrases: &[String], is_target_english: bool) -> Self {
        let phrases = phrases.iter().map(|phrase| words(&fold(phrase)).join(" ")).collect();
        Self { phrases: Arc::new(phrases), is_target_english }
    }

    /// Tells whether the target is or contains a listed word or phrase, in any case.
    pub fn lists(&self, target: &str) -> bool {
        if self.phrases.is_empty() {
            return false;
        }
        let folded = fold(target);
        let words = words(&folded);
        (1..=words.len()).any(|length| words.windows(length).any(|run| self.phrases.contains(&run.join(" "))))
    }

    /// Tells whether the target has an offensive word, which is never so unless the target language is
    /// English. A word does not count if it has a digit, or if the source has it too in any case.
    pub fn is_offensive(&self, target: &str, source: &str) -> bool {
        if !self.is_target_english {
            return false;
        }
        let source = fold(source);
        let source_words = words(&source);
        let needs_check = |word: &str| word.chars().all(is_letter) && !source_words.contains(&word);
        words(&fold(target)).into_iter().any(|word| needs_check(word) && is_offensive_word(word))
    }
}

/// Splits a phrase into its runs of letters and digits. `is_letter` accepts combining marks too.
fn words(phrase: &str) -> Vec<&str> {
    let is_separator = |character: char| !is_letter(character) && !character.is_numeric();
    phrase.split(is_separator).filter(|word| !word.is_empty()).collect()
}

/// Asks rustrict about one word. rustrict also flags what lies inside harmless words, such as "Scunthorpe",
/// so its match must cover at least half of the word.
fn is_offensive_word(word: &str) -> bool {
    let kinds =
        ((Type::PROFANE | Type::OFFENSIVE) & Type::MODERATE_OR_HIGHER) | (Type::SEXUAL & Type::SEVERE);
    let censored = Censor::from_str(word)
        .with_censor_threshold(kinds)
        .with_censor_first_character_threshold(kinds)
        .with_censor_replacement(CENSORED)
        .censor();
    let censored_letters = censored.matches(CENSORED).count();
    censored_letters > 0 && 2 * censored_letters >= word.chars().count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listed_phrase_is_found_in_any_case_and_only_whole() {
        let blocked = BlockList::new(&["Apple tree".into(), "cat".into()], false);
        assert_eq!(
            ["old apple-tree", "CAT", "apple", "cattle"].map(|target| blocked.lists(target)),
            [true, true, false, false]
        );
    }

    #[test]
    fn obscenities_are_found_and_harmless_words_are_not() {
        let is_blocked = |target| BlockList::new(&[], true).is_offensive(target, "Wort");
        assert!(["fucking", "holy shit", "faggots"].map(is_blocked).iter().all(|&is| is));
        assert!(
            !["Scunthorpe", "assassin", "cocktail", "classic", "Nigeria"].map(is_blocked).contains(&true)
        );
    }
}

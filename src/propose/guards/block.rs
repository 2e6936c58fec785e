//! Targets that a model must never offer: the user's, and slurs and obscenities.

use std::sync::Arc;

use foldhash::HashSet;
use rustrict::{Censor, Type};

use crate::text::{fold, is_letter};

#[derive(Clone, Default)]
pub struct Blocked {
    /// Each as its folded words with a space between them.
    phrases: Arc<HashSet<String>>,
    /// rustrict knows English, and flags harmless words of other languages.
    is_english: bool,
}

impl Blocked {
    pub fn new(phrases: &[String], is_english: bool) -> Self {
        Self {
            phrases: Arc::new(phrases.iter().map(|phrase| words(&fold(phrase)).join(" ")).collect()),
            is_english,
        }
    }

    /// Whether the target is or holds a listed word or phrase, in any case.
    pub fn lists(&self, target: &str) -> bool {
        if self.phrases.is_empty() {
            return false;
        }
        let folded = fold(target);
        let words = words(&folded);
        (1..=words.len()).any(|length| words.windows(length).any(|run| self.phrases.contains(&run.join(" "))))
    }

    /// A word that the source has itself is no guess.
    pub fn is_offensive(&self, target: &str, source: &str) -> bool {
        let source = fold(source);
        self.is_english
            && words(&fold(target)).into_iter().any(|word| {
                word.chars().all(is_letter) && !words(&source).contains(&word) && is_offensive(word)
            })
    }
}

fn words(phrase: &str) -> Vec<&str> {
    phrase
        .split(|letter: char| !is_letter(letter) && !letter.is_numeric())
        .filter(|word| !word.is_empty())
        .collect()
}

/// rustrict also flags what lies inside harmless words, so its match must be most of the word.
fn is_offensive(word: &str) -> bool {
    const MARK: char = '\u{1}';
    let kinds =
        ((Type::PROFANE | Type::OFFENSIVE) & Type::MODERATE_OR_HIGHER) | (Type::SEXUAL & Type::SEVERE);
    let censored = Censor::from_str(word)
        .with_censor_threshold(kinds)
        .with_censor_first_character_threshold(kinds)
        .with_censor_replacement(MARK)
        .censor();
    let marked = censored.matches(MARK).count();
    marked > 0 && 2 * marked >= word.chars().count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listed_phrase_is_found_in_any_case_and_only_whole() {
        let blocked = Blocked::new(&["Apple tree".into(), "cat".into()], false);
        assert_eq!(
            ["old apple-tree", "CAT", "apple", "cattle"].map(|target| blocked.lists(target)),
            [true, true, false, false]
        );
    }

    #[test]
    fn obscenities_are_found_and_harmless_words_are_not() {
        let is_blocked = |target| Blocked::new(&[], true).is_offensive(target, "Wort");
        assert!(["fucking", "holy shit", "faggots"].map(is_blocked).iter().all(|&is| is));
        assert!(
            !["Scunthorpe", "assassin", "cocktail", "classic", "Nigeria"].map(is_blocked).contains(&true)
        );
    }
}

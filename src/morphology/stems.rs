//! Rough comparisons of words that need no knowledge of their language.
//!
//! Most languages inflect at the end of a word, so words that start alike are taken to belong together.

use crate::learn::spelling::common_prefix;

/// A truncated stem has this many letters.
const STEM_LETTERS: usize = 5;
/// Two forms of one word share at least this many first letters.
const LEAST_SHARED_LETTERS: usize = 4;
/// After their shared letters, two forms of one word go on for at most this many letters each.
const LONGEST_ENDING: usize = 3;

/// Returns a word's first letters, which its forms and derivatives share in most languages.
pub fn truncated_stem(word: &str) -> &str {
    word.char_indices().nth(STEM_LETTERS).map_or(word, |(end, _)| &word[..end])
}

/// Tells whether two words are equal but for a short ending, as "house" and "housing" are. Case counts.
pub fn is_same_word(one: &str, other: &str) -> bool {
    let shared = common_prefix(one, other);
    let is_ending = |rest: &str| rest.chars().count() <= LONGEST_ENDING && !rest.contains([' ', '-']);
    let has_stem = one[..shared].chars().count() >= LEAST_SHARED_LETTERS;
    one == other || (has_stem && is_ending(&one[shared..]) && is_ending(&other[shared..]))
}

/// Lists the byte offsets at which a word can be cut, from 0 to its length. Offset number n follows n
/// letters.
pub fn letter_boundaries(word: &str) -> impl Iterator<Item = usize> {
    word.char_indices().map(|(offset, _)| offset).chain([word.len()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_are_counted_and_not_bytes() {
        assert_eq!(truncated_stem("ячейками"), "ячейк");
        assert!(letter_boundaries("tür").eq([0, 1, 3, 4]));
    }

    #[test]
    fn the_same_word_has_a_long_stem_and_short_endings() {
        assert!(is_same_word("house", "housing"));
        assert!(is_same_word("ox", "ox"));
        assert!(!is_same_word("house", "household"));
        assert!(!is_same_word("house", "house of"));
        assert!(!is_same_word("card", "care"));
    }
}

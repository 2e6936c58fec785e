//! How alike two words are spelled, in one script or across two.

mod endings;
mod features;
mod index;
mod respeller;

use compact_str::CompactString;
pub use endings::Endings;
pub use features::Spelled;
pub use index::SpellingIndex;
use rapidfuzz::distance::indel;
pub use respeller::Respeller;

/// Longer tokens are not words, and comparing them would be slow.
pub const LONGEST_WORD: usize = 64;

/// Lower-case ASCII: without accents, and other scripts romanised.
pub fn plain(word: &str) -> CompactString {
    let mut plain: CompactString =
        if word.is_ascii() { word.into() } else { word.chars().map(any_ascii::any_ascii_char).collect() };
    plain.make_ascii_lowercase();
    plain.truncate(2 * LONGEST_WORD);
    plain
}

/// The share of two plain words' letters that are in their longest common subsequence.
pub fn similarity(one: &str, other: &str) -> f32 {
    indel::normalized_similarity(one.bytes(), other.bytes()) as f32
}

/// How many bytes of whole characters two words start with alike.
pub fn common_prefix(one: &str, other: &str) -> usize {
    one.chars().zip(other.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}

/// A word's first letters, which its forms and derivatives share in most languages.
pub fn stem(word: &str) -> &str {
    word.char_indices().nth(5).map_or(word, |(end, _)| &word[..end])
}

/// Equal but for a short ending.
pub fn is_same_word(one: &str, other: &str) -> bool {
    let shared = common_prefix(one, other);
    let is_ending = |word: &str| word[shared..].chars().count() <= 3 && !word[shared..].contains([' ', '-']);
    one == other || (one[..shared].chars().count() >= 4 && is_ending(one) && is_ending(other))
}

pub fn is_latin(word: &str) -> bool {
    word.chars()
        .filter(|letter| letter.is_alphabetic())
        .all(|letter| matches!(letter, '\0'..='\u{24f}' | '\u{1e00}'..='\u{1eff}'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scripts_and_accents_do_not_hide_a_likeness() {
        assert_eq!([plain("Straße"), plain("Москва"), plain("Émile")], ["strasse", "moskva", "emile"]);
        // "stuar" is common to 6 and 8 letters.
        assert_eq!(similarity("stuart", "estuardo"), 10.0 / 14.0);
    }
}

//! Compares words letter by letter. Romanising them first makes words of different scripts comparable.

use compact_str::CompactString;
use rapidfuzz::distance::indel;
use unicode_script::Script;

use crate::text::script;

/// A token with more letters is not a word, and comparing it would be slow.
pub const LONGEST_WORD: usize = 64;

/// Spells a word in lower-case ASCII: "Straße" as "strasse", "Москва" as "moskva". The result is cut off at
/// twice [`LONGEST_WORD`], which leaves room for letters that become two.
pub fn romanise(word: &str) -> CompactString {
    let mut letters: CompactString =
        if word.is_ascii() { word.into() } else { word.chars().map(any_ascii::any_ascii_char).collect() };
    letters.make_ascii_lowercase();
    letters.truncate(2 * LONGEST_WORD);
    letters
}

/// Returns how alike two romanised words are, from 0 to 1: twice the length of their longest common
/// subsequence, divided by the sum of their lengths.
pub fn similarity(one: &str, other: &str) -> f32 {
    indel::normalized_similarity(one.bytes(), other.bytes()) as f32
}

/// Returns the length in bytes of the whole characters that both words start with.
pub fn common_prefix(one: &str, other: &str) -> usize {
    one.chars().zip(other.chars()).take_while(|(a, b)| a == b).map(|(letter, _)| letter.len_utf8()).sum()
}

/// Tells whether all of a word's letters are Latin. A letter that belongs to no one script, such as Uzbek "ʻ",
/// counts as Latin too. So does a word without letters.
pub fn is_latin(word: &str) -> bool {
    let mut letters = word.chars().filter(|letter| letter.is_alphabetic() && !letter.is_ascii());
    letters.all(|letter| matches!(script(letter), Script::Latin | Script::Common | Script::Inherited))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scripts_and_accents_do_not_hide_a_likeness() {
        assert_eq!(
            [romanise("Straße"), romanise("Москва"), romanise("Émile")],
            ["strasse", "moskva", "emile"]
        );
        // The similarity is 2 · 5 / (6 + 8), as the words of 6 and 8 letters share the 5 of "stuar".
        assert_eq!(similarity("stuart", "estuardo"), 10.0 / 14.0);
    }

    #[test]
    fn every_latin_alphabet_counts_as_latin() {
        assert_eq!(["şəhər", "ɗaya", "oʻzbek", "Việt", "дом"].map(is_latin), [true, true, true, true, false]);
    }
}

//! Compares and changes the spelling of single words: their case, their endings and their digits.
//!
//! Words are mostly looked up in their *folded* form, in which "Café", "CAFÉ" and "cafe" with a combining
//! accent are all "café".

use std::borrow::Cow;

use compact_str::CompactString;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::characters::{fold_by_table, is_numeric};

/// Folds a word: it puts it in lower case and composes its accents (Unicode's NFC).
pub fn fold(word: &str) -> Cow<'_, str> {
    if !word.is_ascii() {
        Cow::Owned(fold_by_table(word).unwrap_or_else(|| fold_by_full_rules(word)))
    } else if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
        Cow::Owned(word.to_ascii_lowercase())
    } else {
        Cow::Borrowed(word)
    }
}

fn fold_by_full_rules(word: &str) -> String {
    let lower_case = word.to_lowercase();
    let is_composed = is_nfc_quick(lower_case.chars()) == IsNormalized::Yes;
    if is_composed { lower_case } else { lower_case.nfc().collect() }
}

/// Joins two pieces of a word, without an allocation if the result is short.
#[inline]
pub fn joined(start: &str, end: &str) -> CompactString {
    let mut word = CompactString::new(start);
    word.push_str(end);
    word
}

/// Like [`fold`], for Turkish and Azerbaijani, where "I" becomes "ı" and "İ" becomes "i".
pub fn fold_turkic(word: &str) -> String {
    fold(&word.nfc().collect::<String>().replace('I', "ı").replace('İ', "i")).into_owned()
}

/// The last `letters` characters of a word, or the whole word if it is shorter. `letters` must not be zero.
pub fn ending(word: &str, letters: usize) -> &str {
    let start = word.char_indices().nth_back(letters - 1).map_or(0, |(offset, _)| offset);
    &word[start..]
}

/// Whether a word begins with a capital letter.
pub fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
}

/// Puts a word's first letter in upper case, and leaves the others as they are.
pub fn capitalise(word: &str) -> String {
    let mut letters = word.chars();
    let Some(first) = letters.next() else { return String::new() };
    let mut capitalised = String::with_capacity(word.len());
    capitalised.extend(first.to_uppercase());
    capitalised.push_str(letters.as_str());
    capitalised
}

/// Whether two strings hold the same digits in the same order, or both hold none. Any numeric character of
/// Unicode counts as a digit, such as "½" or "²".
pub fn same_digits(one: &str, other: &str) -> bool {
    let is_digit = |character: &char| is_numeric(*character);
    one.chars().filter(is_digit).eq(other.chars().filter(is_digit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_joins_cases_and_accent_forms() {
        assert_eq!(fold("CAFE\u{301}"), "caf\u{e9}");
        assert_eq!(fold("Haus"), "haus");
    }

    #[test]
    fn endings_and_capitals_go_by_letters_and_not_bytes() {
        assert_eq!([ending("größe", 3), ending("ja", 3)], ["öße", "ja"]);
        assert_eq!(["über", "iPod", ""].map(capitalise), ["Über", "IPod", ""]);
    }
}

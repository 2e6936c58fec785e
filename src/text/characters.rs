//! Looks up the properties of a character quickly.
//!
//! The standard library is quick for ASCII, but searches compressed tables for any other character. In a
//! language such as Russian, that would take a fifth of `augment`'s time. So the answers for the alphabets
//! are worked out once, and kept in a plain table.

use std::sync::LazyLock;

use unicode_normalization::char::{canonical_combining_class, is_combining_mark};
use unicode_normalization::{IsNormalized, is_nfc_quick};
use unicode_script::{Script, UnicodeScript};

/// The table has the characters of one or two bytes in UTF-8. They include the Latin, Greek, Cyrillic, Hebrew
/// and Arabic alphabets.
const TABLE_END: char = '\u{800}';

static TABLE: LazyLock<Vec<Properties>> = LazyLock::new(|| ('\0'..TABLE_END).map(Properties::of).collect());

struct Properties {
    is_letter: bool,
    is_numeric: bool,
    script: Script,
    folded: Option<char>,
}

impl Properties {
    fn of(character: char) -> Self {
        let mut lower_case = character.to_lowercase();
        // A capital sigma has another lower case at the end of a word.
        let is_simple = lower_case.len() == 1 && character != 'Σ';
        let never_composes = |&letter: &char| {
            canonical_combining_class(letter) == 0 && is_nfc_quick([letter].into_iter()) == IsNormalized::Yes
        };
        Self {
            is_letter: is_letter_or_mark(character),
            is_numeric: character.is_numeric(),
            script: character.script(),
            folded: lower_case.next().filter(|_| is_simple).filter(never_composes),
        }
    }
}

fn is_letter_or_mark(character: char) -> bool {
    character.is_alphabetic() || is_combining_mark(character)
}

/// Whether a character is a letter or a combining mark, such as a decomposed accent or an Indic virama.
#[inline]
pub fn is_letter(character: char) -> bool {
    TABLE.get(character as usize).map_or_else(|| is_letter_or_mark(character), |known| known.is_letter)
}

/// Gives the same as [`char::is_numeric`].
#[inline]
pub fn is_numeric(character: char) -> bool {
    TABLE.get(character as usize).map_or_else(|| character.is_numeric(), |known| known.is_numeric)
}

/// The character's writing system.
#[inline]
pub fn script(character: char) -> Script {
    TABLE.get(character as usize).map_or_else(|| character.script(), |known| known.script)
}

/// Folds a word letter by letter. Returns `None` if the table lacks a character, or if how that is folded may
/// depend on its neighbours.
pub(super) fn fold_by_table(word: &str) -> Option<String> {
    let table = &**TABLE;
    let mut folded = String::with_capacity(word.len());
    for character in word.chars() {
        folded.push(table.get(character as usize)?.folded?);
    }
    Some(folded)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use unicode_normalization::UnicodeNormalization;

    use super::*;

    #[test]
    fn only_words_without_special_cases_are_folded_by_the_table() {
        assert_eq!(fold_by_table("Ёлка-Größe").unwrap(), "ёлка-größe");
        assert_eq!(["ΟΔΟΣ", "İ", "e\u{301}", "木"].map(fold_by_table), [const { None }; 4]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn the_table_folds_as_the_libraries_do(word in "[\0-\u{900}]{1,4}") {
            let expected: String = word.to_lowercase().nfc().collect();
            prop_assert!(fold_by_table(&word).is_none_or(|folded| folded == expected));
        }
    }
}

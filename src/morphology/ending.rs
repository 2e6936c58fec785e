//! The short ending by which a word form differs from its dictionary form, judged by spelling alone.
//!
//! "ячейке" is "ячейка" with "а" removed and "е" added. All words given to this module are in lower case.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::learn::spelling::common_prefix;
use crate::text::is_letter;

/// A form keeps at least this many of its dictionary form's first letters.
pub const SHORTEST_STEM: usize = 3;
/// A form drops at most this many of its dictionary form's last letters.
pub const MOST_REMOVED: usize = 2;
/// A form adds at most this many letters.
pub const MOST_ADDED: usize = 5;

/// The change that turns a dictionary form into another form. Both parts are without accents, so
/// that "Markt" becomes "Märkte" by adding "e".
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ending {
    pub removed: String,
    pub added: String,
}

impl Ending {
    /// The ending that turns the dictionary form `base` into `form`. It is `None` if the words are equal, if
    /// either has anything but letters and hyphens, or if [`differing_ends`] finds no short ending. Both
    /// parts are empty if the words differ only in their accents.
    pub fn between(base: &str, form: &str) -> Option<Self> {
        let is_word = |word: &str| word.chars().all(|letter| is_letter(letter) || letter == '-');
        if base == form || !is_word(base) || !is_word(form) {
            return None;
        }
        let base = without_accents(base);
        let form = without_accents(form);
        let (removed, added) = differing_ends(&base, &form)?;
        Some(Self { removed: removed.to_owned(), added: added.to_owned() })
    }
}

/// Returns what is left of `base` and of `form` after their common start, if that start has at least
/// [`SHORTEST_STEM`] letters and the rests are within [`MOST_REMOVED`] and [`MOST_ADDED`]. Unlike
/// [`Ending::between`], it does not remove accents.
pub fn differing_ends<'a>(base: &'a str, form: &'a str) -> Option<(&'a str, &'a str)> {
    // `common_prefix` gives a length in bytes.
    let (stem, removed) = base.split_at(common_prefix(base, form));
    let added = &form[stem.len()..];
    let is_short = removed.chars().count() <= MOST_REMOVED && added.chars().count() <= MOST_ADDED;
    (is_short && stem.chars().count() >= SHORTEST_STEM).then_some((removed, added))
}

/// Decomposes a word's letters and removes the combining marks, so that "ä" becomes "a" and "й" becomes "и".
/// Unlike romanising, it keeps the script.
pub fn without_accents(word: &str) -> Cow<'_, str> {
    if word.is_ascii() {
        return Cow::Borrowed(word);
    }
    Cow::Owned(word.nfd().filter(|&letter| !is_combining_mark(letter)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ending_ignores_a_change_of_accents() {
        let ending = Ending::between("markt", "märkte").unwrap();
        assert_eq!((ending.removed.as_str(), ending.added.as_str()), ("", "e"));
    }
}

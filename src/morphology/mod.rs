//! Tells whether one word may be an inflected form of another, from their spelling alone.
//!
//! A form differs from its dictionary form by a short [`Ending`], and has the same Snowball stem:
//! "ячейке" may be a form of "ячейка", and "charts" of "chart", but "charity" may not. Spelling
//! cannot tell "puerta" from a form of "puerto", so callers also ask the phrase table.
//!
//! All words given to this module are in lower case.

mod affixes;
mod compound_patterns;
mod index;
mod inflections;
mod negation;
mod plurals;
mod related_words;
pub mod split;
mod word_table;

use std::borrow::Cow;

use frostem::Stemmer;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub use self::affixes::{AffixCut, Affixes, SLOT};
pub use self::compound_patterns::{CompoundPatterns, FIRST, LAST};
pub use self::index::FormIndex;
pub use self::inflections::{Form, Inflections};
pub use self::negation::{NegationAffixes, NegationRate};
use self::plurals::plural_endings;
pub use self::related_words::{RelatedWords, around, prefix_overlap};
pub use self::split::{CompoundPart, Split};
pub use self::word_table::{WordEntry, WordTable};
use crate::language::Language;
use crate::text::is_letter;

/// A form keeps at least this many of its dictionary form's first letters.
const SHORTEST_STEM: usize = 3;
/// It drops at most this many of the last ones.
const MOST_REMOVED: usize = 2;
/// And it adds at most this many.
const MOST_ADDED: usize = 5;

/// What turns a dictionary form into another form. Both parts are without accents, so that
/// "Markt" becomes "Märkte" by adding "e".
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ending {
    pub removed: String,
    pub added: String,
}

impl Ending {
    /// `None` if the words differ by more than a short ending, or not at all.
    pub fn between(base: &str, form: &str) -> Option<Self> {
        if base == form || !base.chars().chain(form.chars()).all(|letter| is_letter(letter) || letter == '-')
        {
            return None;
        }
        let base = without_accents(base);
        let form = without_accents(form);
        let (removed, added) = differing_ends(&base, &form)?;
        Some(Self { removed: removed.to_owned(), added: added.to_owned() })
    }
}

/// What is left of each word after their common start, if both rests are short.
fn differing_ends<'a>(base: &'a str, form: &'a str) -> Option<(&'a str, &'a str)> {
    let common = base.chars().zip(form.chars()).take_while(|(one, other)| one == other);
    let (letters, bytes) =
        common.fold((0, 0), |(letters, bytes), (one, _)| (letters + 1, bytes + one.len_utf8()));
    let removed = &base[bytes..];
    let added = &form[bytes..];
    let is_short = removed.chars().count() <= MOST_REMOVED && added.chars().count() <= MOST_ADDED;
    (letters >= SHORTEST_STEM && is_short).then_some((removed, added))
}

/// What is known of one language's inflection.
pub struct Morphology {
    stemmer: Option<Stemmer>,
    /// What a regular plural removes from the singular, and what it adds.
    plurals: Vec<(&'static str, &'static str)>,
}

impl Morphology {
    pub fn of(language: Option<&Language>) -> Self {
        Self { stemmer: language.and_then(Language::stemmer), plurals: plural_endings(language) }
    }

    pub fn has_stemmer(&self) -> bool {
        self.stemmer.is_some()
    }

    /// The ending that makes `form` of `base`, if it may be a form of it.
    pub fn ending(&self, base: &str, form: &str) -> Option<Ending> {
        let ending = Ending::between(base, form)?;
        self.have_same_stem(base, form).then_some(ending)
    }

    /// The regular plurals that a word would have.
    pub fn plurals(&self, singular: &str) -> impl Iterator<Item = String> {
        let plural = move |(removed, added): &(&str, &str)| {
            Some(format!("{}{added}", singular.strip_suffix(removed)?))
        };
        self.plurals.iter().filter_map(plural)
    }

    /// An accent may come or go with a plural's ending, as in "Märkte" and "canciones".
    pub fn is_plural(&self, singular: &str, word: &str) -> bool {
        let word = without_accents(word);
        let is_it = |(removed, added): &(&str, &str)| {
            let start = word.strip_suffix(&*without_accents(added));
            start.is_some_and(|start| {
                singular.strip_suffix(removed).is_some_and(|own| without_accents(own) == start)
            })
        };
        self.plurals.iter().any(is_it)
    }

    /// For two words with a short [`Ending`] between them. Without a stemmer, that has to suffice.
    pub fn have_same_stem(&self, base: &str, form: &str) -> bool {
        let Some(stemmer) = &self.stemmer else { return true };
        if self.is_plural(base, form) {
            return true;
        }
        let base_stem = stemmer.stem(base);
        let form_stem = stemmer.stem(form);
        // Snowball does not know that a last vowel can drop out, as in "столбец" and "столбца".
        base_stem == form_stem
            || without_last_vowel(base).is_some_and(|short| short == form_stem && short != form)
            || without_last_vowel(form).is_some_and(|short| short == base_stem && short != base)
    }
}

/// The word without the vowel between its last two consonants, if it ends so.
fn without_last_vowel(word: &str) -> Option<String> {
    let is_vowel = |letter: char| any_ascii::any_ascii_char(letter).ends_with(['a', 'e', 'i', 'o', 'u']);
    let mut from_end = word.char_indices().rev();
    let (last_start, last) = from_end.next()?;
    let (vowel_start, vowel) = from_end.next()?;
    let (_, before) = from_end.next()?;
    let has_long_stem = from_end.nth(1).is_some();
    (has_long_stem && is_vowel(vowel) && !is_vowel(before) && !is_vowel(last))
        .then(|| [&word[..vowel_start], &word[last_start..]].concat())
}

pub fn without_accents(word: &str) -> Cow<'_, str> {
    if word.is_ascii() {
        return Cow::Borrowed(word);
    }
    Cow::Owned(word.nfd().filter(|&letter| !is_combining_mark(letter)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn morphology(code: &str) -> Morphology {
        Morphology::of(Some(&code.parse().unwrap()))
    }

    #[test]
    fn a_form_has_a_short_ending_and_the_same_stem() {
        for (code, base, form, is_form) in [
            ("en", "chart", "charts", true),
            ("en", "chart", "charity", false),
            ("en", "chart", "charges", false),
            ("en", "marketing", "market", false),
            ("de", "haus", "häusern", true),
            ("ru", "ячейка", "ячейке", true),
            ("ru", "столбец", "столбца", true),
            ("ru", "папка", "папок", true),
            ("en", "mp3", "mp3s", false),
        ] {
            assert_eq!(morphology(code).ending(base, form).is_some(), is_form, "{base} and {form}");
        }
    }

    #[test]
    fn an_ending_is_told_without_accents() {
        let ending = Ending::between("markt", "märkte").unwrap();
        assert_eq!((ending.removed.as_str(), ending.added.as_str()), ("", "e"));
    }

    #[test]
    fn only_regular_plurals_are_plurals() {
        for (code, singular, word, is_plural) in [
            ("en", "key", "keys", true),
            ("en", "box", "boxes", true),
            ("en", "entry", "entries", true),
            ("en", "plan", "planes", false),
            ("en", "file", "filed", false),
            ("es", "canción", "canciones", true),
            ("de", "markt", "märkte", true),
            ("de", "spiel", "spieler", false),
        ] {
            assert_eq!(morphology(code).is_plural(singular, word), is_plural, "{singular} and {word}");
        }
    }
}

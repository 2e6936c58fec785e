//! Tells whether one word may be an inflected form of another, by fixed rules for their language.
//!
//! A form differs from its dictionary form, here called its *base*, by a short [`Ending`]: accents aside, it
//! keeps at least three of the base's first letters, drops at most two, and adds at most five. It also has
//! the same Snowball stem, with the exceptions in [`LanguageRules::have_same_stem`]. "ячейке" may be a form
//! of "ячейка", and "charts" of "chart", but "charity" may not. Spelling cannot tell "puerta" (door) from a
//! form of "puerto" (port), so callers also ask the phrase table.
//!
//! All words given to this module are in lower case.

use compact_str::CompactString;
use frostem::Stemmer;

use super::ending::{Ending, without_accents};
use super::plurals::{PluralRule, plural_rules};
use crate::language::Language;

/// What is known of one language's inflection without any training: its stemmer and its plurals.
pub struct LanguageRules {
    stemmer: Option<Stemmer>,
    plural_rules: Vec<PluralRule>,
}

impl LanguageRules {
    /// Without a `language`, there is no stemmer, and plurals follow the English rules.
    pub fn of(language: Option<&Language>) -> Self {
        Self { stemmer: language.and_then(Language::stemmer), plural_rules: plural_rules(language) }
    }

    pub fn has_stemmer(&self) -> bool {
        self.stemmer.is_some()
    }

    /// Returns the word's Snowball stem, if the language has a stemmer.
    pub(super) fn stem(&self, word: &str) -> Option<CompactString> {
        Some(CompactString::new(self.stemmer.as_ref()?.stem(word)))
    }

    /// Returns the ending that turns `base` into `form`, if `form` may be an inflected form of `base`.
    pub fn ending(&self, base: &str, form: &str) -> Option<Ending> {
        let ending = Ending::between(base, form)?;
        self.have_same_stem(base, form).then_some(ending)
    }

    /// Generates the word's plural by each rule that applies. Most of the results are not real words.
    pub fn plurals(&self, singular: &str) -> impl Iterator<Item = String> {
        let apply =
            move |rule: &PluralRule| Some([singular.strip_suffix(rule.removed)?, rule.added].concat());
        self.plural_rules.iter().filter_map(apply)
    }

    /// Tells whether `word` is a regular plural of `singular`. An accent may come or go with the
    /// ending, as in "Märkte" and "canciones".
    pub fn is_plural(&self, singular: &str, word: &str) -> bool {
        let word = without_accents(word);
        self.plural_rules.iter().any(|rule| {
            let Some(plural_stem) = word.strip_suffix(&*without_accents(rule.added)) else { return false };
            singular.strip_suffix(rule.removed).is_some_and(|stem| without_accents(stem) == plural_stem)
        })
    }

    /// Tells whether two words have the same Snowball stem. A regular plural passes too, and so does a stem
    /// that has lost its last vowel. The caller must check that the words differ by a short [`Ending`]: in a
    /// language without a stemmer that has to suffice, so the answer is always yes.
    pub fn have_same_stem(&self, base: &str, form: &str) -> bool {
        let Some(stemmer) = &self.stemmer else { return true };
        if self.is_plural(base, form) {
            return true;
        }
        let base_stem = stemmer.stem(base);
        let form_stem = stemmer.stem(form);
        // Snowball does not know that a last vowel can drop out, as in "столбец" and "столбца". So one word
        // without that vowel may be the other's stem. It must not be the whole other word, so that "planet"
        // and "plant" stay apart.
        base_stem == form_stem
            || without_last_vowel(base).is_some_and(|short| short == form_stem && short != form)
            || without_last_vowel(form).is_some_and(|short| short == base_stem && short != base)
    }
}

/// Drops the vowel from a word of five letters or more that ends in consonant, vowel, consonant.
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

#[cfg(test)]
mod tests {
    use super::*;

    fn rules_of(code: &str) -> LanguageRules {
        LanguageRules::of(Some(&code.parse().unwrap()))
    }

    #[test]
    fn a_form_has_a_short_ending_and_the_same_stem() {
        for (code, base, form, is_form) in [
            ("en", "chart", "charts", true),
            ("en", "chart", "charity", false),
            ("en", "chart", "charges", false),
            // A short ending removes at most two of the base's letters.
            ("en", "marketing", "market", false),
            ("de", "haus", "häusern", true),
            ("ru", "ячейка", "ячейке", true),
            ("ru", "столбец", "столбца", true),
            ("ru", "папка", "папок", true),
            // Only words of letters and hyphens have endings.
            ("en", "mp3", "mp3s", false),
        ] {
            assert_eq!(rules_of(code).ending(base, form).is_some(), is_form, "{base} and {form}");
        }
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
            // German "-er" more often derives a new word, so no rule has it.
            ("de", "spiel", "spieler", false),
        ] {
            assert_eq!(rules_of(code).is_plural(singular, word), is_plural, "{singular} and {word}");
        }
    }
}

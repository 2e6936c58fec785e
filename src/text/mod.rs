//! The few facts about spelling and numbers that every floor shares.

pub mod escape;

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};
use unicode_script::{Script, UnicodeScript};

/// The form in which spellings of one word are equal: lower case, accents composed.
pub fn fold(word: &str) -> Cow<'_, str> {
    if !word.is_ascii() {
        let lower_case = word.to_lowercase();
        let is_composed = is_nfc_quick(lower_case.chars()) == IsNormalized::Yes;
        Cow::Owned(if is_composed { lower_case } else { lower_case.nfc().collect() })
    } else if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
        Cow::Owned(word.to_ascii_lowercase())
    } else {
        Cow::Borrowed(word)
    }
}

/// [`fold`] where I and İ are different letters.
pub fn fold_turkic(word: &str) -> String {
    fold(&word.nfc().collect::<String>().replace('I', "ı").replace('İ', "i")).into_owned()
}

/// Soft hyphens, marks of direction and the like. Joiners are none: they are part of Persian and
/// Indic spelling.
pub fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
}

/// A word as a reader sees it.
pub fn visible(word: &str) -> Cow<'_, str> {
    if !word.is_ascii() && word.contains(is_invisible) {
        word.replace(is_invisible, "").into()
    } else {
        word.into()
    }
}

/// Whether a run of letters has two scripts that no language writes together.
pub fn mixes_scripts(text: &str) -> bool {
    let mixes = |run: &str| {
        // Chinese, Japanese and Korean write their scripts side by side, and Latin among them.
        let is_shared = |script: &Script| {
            use Script::*;
            matches!(script, Common | Inherited | Han | Hiragana | Katakana | Hangul | Bopomofo)
        };
        let mut scripts = run.chars().map(|letter| letter.script()).filter(|script| !is_shared(script));
        scripts.next().is_some_and(|first| scripts.any(|script| script != first))
    };
    !text.is_ascii() && text.split(|character| !is_letter(character)).any(mixes)
}

/// Of a script that puts no spaces between words.
pub fn is_unspaced(letter: char) -> bool {
    use Script::*;
    !letter.is_ascii()
        && matches!(letter.script(), Han | Hiragana | Katakana | Thai | Lao | Khmer | Myanmar | Tibetan)
}

/// Combining marks count, so that a virama or a decomposed accent is part of its word.
pub fn is_letter(character: char) -> bool {
    character.is_alphabetic() || unicode_normalization::char::is_combining_mark(character)
}

/// The last letters, or the whole word if it has no more.
pub fn ending(word: &str, letters: usize) -> &str {
    &word[word.char_indices().nth_back(letters - 1).map_or(0, |(at, _)| at)..]
}

pub fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
}

pub fn capitalise(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Whether two strings hold the same digits in the same order, or both hold none.
pub fn same_digits(one: &str, other: &str) -> bool {
    let is_digit = |character: &char| character.is_numeric();
    one.chars().filter(is_digit).eq(other.chars().filter(is_digit))
}

/// The tokens of a line as Moses splits them: at spaces and tabs only.
pub fn tokens(line: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    line.split([' ', '\t']).filter(|token| !token.is_empty())
}

/// What people type, with one plain space between its words and none around them.
pub fn single_spaced(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !spaced.is_empty() {
            spaced.push(' ');
        }
        spaced.push_str(word);
    }
    spaced
}

/// [`tokens`] for text that may not be UTF-8.
pub fn byte_tokens(line: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    line.split(|&byte| byte == b' ' || byte == b'\t').filter(|token| !token.is_empty())
}

/// A number with six significant digits, as Moses prints it. Reading it back and printing it
/// again gives the same text.
pub fn decimal(value: f32) -> String {
    let rounded = rounded(value);
    if rounded != 0.0 && rounded.abs() < 1e-4 { format!("{rounded:e}") } else { rounded.to_string() }
}

/// What a number is once it has been written and read again.
pub fn rounded(value: f32) -> f32 {
    format!("{value:.5e}").parse().unwrap_or(value)
}

/// [`decimal`]s with a separator between them. A line's scores are often equal, and printing one is slow.
pub fn decimals(values: impl IntoIterator<Item = f32>, separator: &str) -> String {
    let (mut all, mut last) = (String::new(), (f32::NAN, String::new()));
    for value in values {
        last = if value == last.0 { last } else { (value, decimal(value)) };
        all.extend([if all.is_empty() { "" } else { separator }, &last.1]);
    }
    all
}

/// "1 word", "2 words".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first items for a note, with how many more there are.
pub fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    const SHOWN: usize = 30;
    let more = items.len().saturating_sub(SHOWN);
    let shown = items.take(SHOWN).collect::<Vec<_>>().join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}

/// `part` of `whole` in percent; zero of nothing.
pub fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn folding_joins_cases_and_accent_forms() {
        assert_eq!(fold("CAFE\u{301}"), "caf\u{e9}");
        assert_eq!(fold("Haus"), "haus");
    }

    #[test]
    fn scripts_may_meet_at_a_hyphen_but_not_inside_a_word() {
        assert_eq!(
            ["Таvуко", "IT-компания", "食べるTシャツ", "Straße"].map(mixes_scripts),
            [true, false, false, false]
        );
    }

    #[test]
    fn only_spaces_and_tabs_separate() {
        let found: Vec<_> = tokens(" a\u{a0}b\tc\u{2028}d  e\rf ").collect();
        assert_eq!(found, ["a\u{a0}b", "c\u{2028}d", "e\rf"]);
    }

    #[test]
    fn decimals_have_six_digits() {
        let printed = [1.0, 0.0, 2.0 / 3.0, 1.234_567_8e-7, -1234.5678].map(decimal);
        assert_eq!(printed, ["1", "0", "0.666667", "1.23457e-7", "-1234.57"]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn decimals_survive_reading(exponent in -80f32..0.0) {
            let text = decimal(exponent.exp());
            prop_assert_eq!(decimal(text.parse().unwrap()), text);
        }
    }
}

//! The tokenisation rules of NIST's scoring script mteval, as sacreBLEU has them.
//!
//! Each `tokenize_` function takes a line and returns it with spaces around the punctuation that becomes a
//! word of its own: "Yes, 3.5!" becomes "Yes , 3.5 !", though often with extra spaces. The originals are
//! chains of regular-expression substitutions. These functions give the same words, quirks included.

use std::sync::LazyLock;

use regex::Regex;

/// The XML entities that mteval expands, in the order in which it does so.
const ENTITIES: [(&str, &str); 4] = [("&quot;", "\""), ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">")];

/// Applies the rules of mteval version 13a, which expand entities and split off ASCII punctuation.
/// Apostrophes stay, and [`split_marks_of_numbers`] decides on full stops, commas and hyphens.
pub fn tokenize_13a(line: &str) -> String {
    // mteval drops this tag, with which NIST's test sets mark untranslated text.
    let line = if line.contains('<') { &line.replace("<skipped>", "") } else { line };
    let text = isolate(&pad_and_expand_entities(line), is_always_split_off);
    split_marks_of_numbers(&text)
}

/// Applies the normalisation of tercom, the original TER program. It is like 13a, but keeps `<skipped>`, and
/// also splits off the English "'s".
pub fn tokenize_for_ter(line: &str) -> String {
    let text = isolate(&pad_and_expand_entities(line), is_always_split_off);
    split_marks_of_numbers(&text.replace("'s ", " 's "))
}

/// Makes a word of each Chinese character, and splits off punctuation as 13a does. Unlike 13a, it neither
/// expands entities nor pads the line, so a line that ends in "5." keeps that as one word.
pub fn tokenize_chinese(line: &str) -> String {
    let text = isolate(line, |character| is_chinese(character) || is_always_split_off(character));
    split_marks_of_numbers(&text)
}

/// Applies the international rules of mteval version 14. They split off all Unicode symbols, and all Unicode
/// punctuation that has a neighbour other than a digit.
pub fn tokenize_international(line: &str) -> String {
    static PUNCTUATION: LazyLock<UnicodeCategory> = LazyLock::new(|| UnicodeCategory::new(r"\pP"));
    static SYMBOLS: LazyLock<UnicodeCategory> = LazyLock::new(|| UnicodeCategory::new(r"\pS"));
    let text =
        split_unless_between_digits(line, |character| PUNCTUATION.contains(character), char::is_numeric);
    isolate(&text, |character| SYMBOLS.contains(character))
}

/// Puts a space on both sides of each character that passes the test `stands_alone`.
pub fn isolate(text: &str, stands_alone: impl Fn(char) -> bool) -> String {
    let mut spaced = String::with_capacity(text.len() * 2);
    for character in text.chars() {
        if stands_alone(character) {
            spaced.extend([' ', character, ' ']);
        } else {
            spaced.push(character);
        }
    }
    spaced
}

/// Expands the line's entities, and adds a space at each end so that every character has two neighbours.
fn pad_and_expand_entities(line: &str) -> String {
    let mut text = [" ", line, " "].concat();
    for (entity, character) in ENTITIES {
        if text.contains(entity) {
            text = text.replace(entity, character);
        }
    }
    text
}

/// Whether 13a splits the character off wherever it stands.
fn is_always_split_off(character: char) -> bool {
    character.is_ascii_punctuation() && !matches!(character, '.' | ',' | '-' | '\'')
}

/// Whether sacreBLEU treats the character as Chinese. The first range here copies a bug: two of sacreBLEU's
/// ranges were meant to lie beyond U+FFFF, but cover general punctuation and symbols instead.
fn is_chinese(character: char) -> bool {
    matches!(
        character,
        '\u{2001}'..='\u{2a6d}'
            | '\u{2e80}'..='\u{2fdf}'
            | '\u{2ff0}'..='\u{303f}'
            | '\u{3100}'..='\u{312f}'
            | '\u{31a0}'..='\u{31ef}'
            | '\u{3200}'..='\u{4db5}'
            | '\u{4e00}'..='\u{9fbb}'
            | '\u{f900}'..='\u{fa2d}'
            | '\u{fa30}'..='\u{fa6a}'
            | '\u{fa70}'..='\u{fad9}'
            | '\u{fe10}'..='\u{fe1f}'
            | '\u{fe30}'..='\u{fe4f}'
            | '\u{ff00}'..='\u{ffef}'
    )
}

/// Applies 13a's rules for the marks that occur in numbers. A full stop or a comma is split off
/// unless it stands between digits, and a hyphen is split off only after a digit.
fn split_marks_of_numbers(text: &str) -> String {
    let is_stop_or_comma = |character: char| matches!(character, '.' | ',');
    let text = split_unless_between_digits(text, is_stop_or_comma, |character| character.is_ascii_digit());
    split_pairs(&text, |first, second| first.is_ascii_digit() && second == '-', SplitOff::Second)
}

/// Splits off each punctuation mark that has a character other than a digit before or after it. The start and
/// the end of the text are no such characters. As in the original, the second of two marks stays on a digit
/// after it if the first has just been split off: "a.,5" gives "a . ,5".
fn split_unless_between_digits(
    text: &str,
    is_mark: impl Fn(char) -> bool,
    is_digit: impl Fn(char) -> bool,
) -> String {
    let text = split_pairs(text, |first, second| is_mark(second) && !is_digit(first), SplitOff::Second);
    split_pairs(&text, |first, second| is_mark(first) && !is_digit(second), SplitOff::First)
}

/// Which of two neighbouring characters gets a space on both sides.
#[derive(Clone, Copy)]
enum SplitOff {
    First,
    Second,
}

/// Splits one character off each pair of neighbours that `matches`. As with a regular expression,
/// matching pairs do not overlap; the original's results depend on that.
fn split_pairs(text: &str, matches: impl Fn(char, char) -> bool, split_off: SplitOff) -> String {
    let mut spaced = String::with_capacity(text.len() * 2);
    let mut characters = text.chars().peekable();
    while let Some(first) = characters.next() {
        let Some(second) = characters.next_if(|&second| matches(first, second)) else {
            spaced.push(first);
            continue;
        };
        match split_off {
            SplitOff::First => spaced.extend([' ', first, ' ', second]),
            SplitOff::Second => spaced.extend([first, ' ', second, ' ']),
        }
    }
    spaced
}

/// One of Unicode's general categories. It must hold no ASCII letter or digit, since `contains` skips those.
struct UnicodeCategory(Regex);

impl UnicodeCategory {
    fn new(pattern: &str) -> Self {
        Self(Regex::new(pattern).expect("a valid pattern"))
    }

    fn contains(&self, character: char) -> bool {
        // The first test spares most characters the slow regular expression.
        !character.is_ascii_alphanumeric() && self.0.is_match(character.encode_utf8(&mut [0; 4]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::single_spaced;

    #[test]
    fn punctuation_is_split_off_except_inside_numbers_and_words() {
        let tokenized = tokenize_13a("It's well-known: 3-4 cost $3.50, R&amp;D.");
        assert_eq!(single_spaced(&tokenized), "It's well-known : 3 - 4 cost $ 3.50 , R & D .");
    }

    #[test]
    fn the_other_rules_split_off_more() {
        assert_eq!(single_spaced(&tokenize_for_ter("John's 3.5")), "John 's 3.5");
        assert_eq!(single_spaced(&tokenize_international("«a» 3,5€")), "« a » 3,5 €");
        assert_eq!(single_spaced(&tokenize_chinese("你好abc!")), "你 好 abc !");
    }
}

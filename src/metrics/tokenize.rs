//! The tokenisers of NIST's mteval, by the names that sacreBLEU gives them.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;
use serde::{Deserialize, Serialize};

/// How a line is split into words to be scored.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
pub enum Tokenizer {
    /// Splits off ASCII punctuation, as WMT does
    #[default]
    #[strum(serialize = "13a")]
    #[serde(rename = "13a")]
    Mteval13a,
    /// Splits off all Unicode punctuation and symbols
    Intl,
    /// For text that is tokenised already
    None,
    /// Every character is a word
    Char,
    /// Every Chinese character is a word, and the rest is split as by 13a
    Zh,
}

impl Tokenizer {
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    #[inline]
    pub(crate) fn for_each_word(self, line: &str, mut visit: impl FnMut(&str)) {
        if !matches!(self, Self::Mteval13a | Self::None) {
            return words(&self.apply(line)).for_each(visit);
        }
        // No rule of these looks past a space, and most words have no mark, or one at their end.
        let (mut start, mut first_odd) = (0, usize::MAX);
        for (at, byte) in
            line.bytes().chain([b' ']).enumerate().filter(|&(_, byte)| !IS_PLAIN[usize::from(byte)])
        {
            if byte != b' ' {
                first_odd = first_odd.min(at);
                continue;
            }
            let word = &line[start..at];
            if first_odd == usize::MAX || (self == Self::None && !word.contains(is_blank)) {
                (!word.is_empty()).then(|| visit(word));
            } else if first_odd + 1 == at
                && self == Self::Mteval13a
                && word.ends_with(['.', ',', '?', '!', ':', ';'])
            {
                <[&str; 2]>::from(word.split_at(word.len() - 1))
                    .into_iter()
                    .filter(|part| !part.is_empty())
                    .for_each(&mut visit);
            } else {
                words(&self.apply(word)).for_each(&mut visit);
            }
            (start, first_odd) = (at + 1, usize::MAX);
        }
    }

    /// The line with blanks between its tokens.
    fn apply(self, line: &str) -> String {
        let line = line.trim_end_matches(is_blank);
        match self {
            Self::Mteval13a => mteval_13a(line),
            Self::Intl => international(line),
            Self::None => line.to_owned(),
            Self::Char => isolate(line, |_| true),
            Self::Zh => split_stops(&isolate(line.trim_start_matches(is_blank), |character| {
                is_chinese(character) || is_split_off(character)
            })),
        }
    }
}

/// The bytes that are neither punctuation, nor a blank or the start of one.
const IS_PLAIN: [bool; 256] = {
    let (mut is_plain, mut byte) = ([true; 256], 0);
    while byte < u8::MAX {
        is_plain[byte as usize] = !(matches!(byte, 0..=b' ' | 0xc2 | 0xe1..=0xe3)
            || (byte.is_ascii_punctuation() && byte != b'\''));
        byte += 1;
    }
    is_plain
};

fn mteval_13a(line: &str) -> String {
    let line = if line.contains('<') { &line.replace("<skipped>", "") } else { line };
    split_stops(&isolate(&padded_without_entities(line), is_split_off))
}

/// As 13a, but with an English genitive split off.
pub(super) fn normalise_for_ter(line: &str) -> String {
    split_stops(&isolate(&padded_without_entities(line), is_split_off).replace("'s ", " 's "))
}

fn padded_without_entities(line: &str) -> String {
    let entities = [("&quot;", "\""), ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">")];
    entities
        .iter()
        .filter(|_| line.contains('&'))
        .fold([" ", line, " "].concat(), |text, (entity, plain)| text.replace(entity, plain))
}

/// sacreBLEU's ranges as they work: two that are meant to lie beyond U+FFFF take in general
/// punctuation and symbols instead.
fn is_chinese(character: char) -> bool {
    matches!(character, '\u{2001}'..='\u{2a6d}' | '\u{2e80}'..='\u{2fdf}' | '\u{2ff0}'..='\u{303f}' | '\u{3100}'..='\u{312f}')
        || matches!(character, '\u{31a0}'..='\u{31ef}' | '\u{3200}'..='\u{4db5}' | '\u{4e00}'..='\u{9fbb}' | '\u{f900}'..='\u{fa2d}')
        || matches!(character, '\u{fa30}'..='\u{fa6a}' | '\u{fa70}'..='\u{fad9}' | '\u{fe10}'..='\u{fe1f}' | '\u{fe30}'..='\u{fe4f}' | '\u{ff00}'..='\u{ffef}')
}

fn is_split_off(character: char) -> bool {
    character.is_ascii_punctuation() && !matches!(character, '.' | ',' | '-' | '\'')
}

fn split_stops(text: &str) -> String {
    let text =
        split_marks(text, |character| matches!(character, '.' | ','), |character| character.is_ascii_digit());
    split_pairs(&text, |first, second| first.is_ascii_digit() && second == '-', Outside::After)
}

fn international(line: &str) -> String {
    static PUNCTUATION: LazyLock<Category> = LazyLock::new(|| Category::new(r"\pP"));
    static SYMBOL: LazyLock<Category> = LazyLock::new(|| Category::new(r"\pS"));
    let text = split_marks(line, |character| PUNCTUATION.has(character), char::is_numeric);
    isolate(&text, |character| SYMBOL.has(character))
}

struct Category(Regex);

impl Category {
    fn new(pattern: &str) -> Self {
        Self(Regex::new(pattern).expect("a valid pattern"))
    }

    fn has(&self, character: char) -> bool {
        !character.is_ascii_alphanumeric() && self.0.is_match(character.encode_utf8(&mut [0; 4]))
    }
}

pub(super) fn isolate(text: &str, is_alone: impl Fn(char) -> bool) -> String {
    let mut spaced = String::with_capacity(text.len() * 2);
    for character in text.chars() {
        if is_alone(character) { spaced.extend([' ', character, ' ']) } else { spaced.push(character) }
    }
    spaced
}

/// Splits off each mark that does not stand between digits.
fn split_marks(text: &str, is_mark: impl Fn(char) -> bool, is_digit: impl Fn(char) -> bool) -> String {
    let text = split_pairs(text, |first, second| is_mark(second) && !is_digit(first), Outside::After);
    split_pairs(&text, |first, second| is_mark(first) && !is_digit(second), Outside::Before)
}

#[derive(Clone, Copy)]
enum Outside {
    Before,
    After,
}

/// Puts a blank inside each matching pair, and one outside. Pairs do not overlap, which the
/// original's results depend on.
fn split_pairs(text: &str, matches: impl Fn(char, char) -> bool, outside: Outside) -> String {
    let mut spaced = String::with_capacity(text.len() * 2);
    let mut characters = text.chars().peekable();
    while let Some(first) = characters.next() {
        match (characters.next_if(|&second| matches(first, second)), outside) {
            (Some(second), Outside::Before) => spaced.extend([' ', first, ' ', second]),
            (Some(second), Outside::After) => spaced.extend([first, ' ', second, ' ']),
            (None, _) => spaced.push(first),
        }
    }
    spaced
}

/// Python's idea of white space, which takes in four more control characters than Unicode's.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || ('\u{1c}'..='\u{1f}').contains(&character)
}

pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_blank).filter(|word| !word.is_empty())
}

/// Gives equal words equal numbers, from 1.
#[derive(Default)]
pub(super) struct Numbering<'a>(HashMap<&'a str, u32>);

impl<'a> Numbering<'a> {
    pub fn of(&mut self, line: &'a str) -> Vec<u32> {
        let number = |word| {
            let next = self.0.len() as u32 + 1;
            *self.0.entry(word).or_insert(next)
        };
        words(line).map(number).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn word_by_word_equals_the_whole_line(line in "([aé1 .,:'\t\u{a0}\u{3000}-]|&amp;|<skipped>){0,24}") {
            for tokenizer in [Tokenizer::Mteval13a, Tokenizer::None] {
                let mut found = Vec::new();
                tokenizer.for_each_word(&line, |word| found.push(word.to_owned()));
                prop_assert_eq!(found, words(&tokenizer.apply(&line)).map(String::from).collect::<Vec<_>>());
            }
        }
    }
}

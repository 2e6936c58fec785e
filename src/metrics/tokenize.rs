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

    /// The line with blanks between its tokens.
    pub(crate) fn apply(self, line: &str) -> String {
        let line = line.trim_end_matches(is_blank);
        match self {
            Self::Mteval13a => mteval_13a(line),
            Self::Intl => international(line),
            Self::None => line.to_owned(),
            Self::Char => isolate(line, |_| true),
            Self::Zh => split_punctuation(&isolate(line.trim_start_matches(is_blank), is_chinese)),
        }
    }
}

fn mteval_13a(line: &str) -> String {
    let entities = [("<skipped>", ""), ("&quot;", "\""), ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">")];
    let plain =
        entities.iter().fold(format!(" {line} "), |text, (entity, plain)| text.replace(entity, plain));
    split_punctuation(&plain)
}

/// sacreBLEU's ranges as they work: two that are meant to lie beyond U+FFFF take in general
/// punctuation and symbols instead.
fn is_chinese(character: char) -> bool {
    matches!(character, '\u{2001}'..='\u{2a6d}' | '\u{2e80}'..='\u{2fdf}' | '\u{2ff0}'..='\u{303f}' | '\u{3100}'..='\u{312f}')
        || matches!(character, '\u{31a0}'..='\u{31ef}' | '\u{3200}'..='\u{4db5}' | '\u{4e00}'..='\u{9fbb}' | '\u{f900}'..='\u{fa2d}')
        || matches!(character, '\u{fa30}'..='\u{fa6a}' | '\u{fa70}'..='\u{fad9}' | '\u{fe10}'..='\u{fe1f}' | '\u{fe30}'..='\u{fe4f}' | '\u{ff00}'..='\u{ffef}')
}

fn split_punctuation(plain: &str) -> String {
    let is_stop = |character| matches!(character, '.' | ',');
    let text = isolate(plain, |character| {
        character.is_ascii_punctuation() && !matches!(character, '.' | ',' | '-' | '\'')
    });
    let text = split_marks(&text, is_stop, |character| character.is_ascii_digit());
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

fn isolate(text: &str, is_alone: impl Fn(char) -> bool) -> String {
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
pub(super) fn is_blank(character: char) -> bool {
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

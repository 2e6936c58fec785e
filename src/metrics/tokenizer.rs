//! Splits a line into the words that BLEU and METEOR count, with sacreBLEU's tokenisers.
//!
//! The default tokeniser, 13a, makes the words `It`, `costs`, `$`, `3.50` and `.` of "It costs $3.50.". The
//! rules themselves are in `mteval.rs`. They copy their input several times, so for 13a this file applies
//! them only to the few words that need them.

use serde::{Deserialize, Serialize};

use super::mteval::{isolate, tokenize_13a, tokenize_chinese, tokenize_international};

/// The punctuation marks that 13a always splits off the end of a word.
const FINAL_MARKS: [char; 6] = ['.', ',', '?', '!', ':', ';'];

/// Says for each byte whether it is special: whether 13a or a split at white space might act on it. The
/// apostrophe is not, since 13a never splits it off.
const IS_SPECIAL: [bool; 256] = {
    let mut is_special = [false; 256];
    let mut byte = 0;
    while byte < u8::MAX {
        // In UTF-8, all white space beyond ASCII starts with one of the bytes C2, E1, E2 and E3.
        let may_start_blank = matches!(byte, 0..=b' ' | 0xc2 | 0xe1..=0xe3);
        is_special[byte as usize] = may_start_blank || (byte.is_ascii_punctuation() && byte != b'\'');
        byte += 1;
    }
    is_special
};

/// How a line is split into words to be scored. The names are sacreBLEU's.
// The variants' comments are the texts of `--help`.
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
    /// Split off ASCII punctuation, as WMT's script mteval-v13a does
    #[default]
    #[strum(serialize = "13a")]
    #[serde(rename = "13a")]
    Mteval13a,
    /// Split off Unicode punctuation and symbols too
    Intl,
    /// Split only at white space, for text that is tokenised already
    None,
    /// Count every character as a word
    Char,
    /// Count every Chinese character as a word, and split the rest as 13a does
    Zh,
}

impl Tokenizer {
    /// The name that flags and signatures use, such as `13a`.
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    /// Calls `visit` with each word of the line, in order.
    #[inline]
    pub(crate) fn for_each_word(self, line: &str, mut visit: impl FnMut(&str)) {
        if !matches!(self, Self::Mteval13a | Self::None) {
            return split_at_blanks(&self.apply(line)).for_each(visit);
        }

        // No rule of `Mteval13a` or `None` looks past a space, so each word can be split by itself.
        let mut word_start = 0;
        let mut first_special = None;
        for (position, byte) in line.bytes().chain([b' ']).enumerate() {
            if !IS_SPECIAL[usize::from(byte)] {
                continue;
            }
            if byte == b' ' {
                self.split_word(&line[word_start..position], first_special, &mut visit);
                word_start = position + 1;
                first_special = None;
            } else if first_special.is_none() && !is_inner_hyphen(line.as_bytes(), position) {
                first_special = Some(position - word_start);
            }
        }
    }

    /// Tokenises the text between two spaces, whose first special byte is at the offset `first_special`. Most
    /// words have no such byte, or only one of the [`FINAL_MARKS`] at their end, and need no copy.
    #[inline]
    fn split_word(self, word: &str, first_special: Option<usize>, visit: &mut impl FnMut(&str)) {
        let stays_whole = first_special.is_none() || (self == Self::None && !word.contains(is_blank));
        if stays_whole {
            if !word.is_empty() {
                visit(word);
            }
            return;
        }

        let last = word.len() - 1;
        if self == Self::Mteval13a && first_special == Some(last) && word.ends_with(FINAL_MARKS) {
            let (rest, mark) = word.split_at(last);
            if !rest.is_empty() {
                visit(rest);
            }
            visit(mark);
        } else {
            split_at_blanks(&self.apply(word)).for_each(visit);
        }
    }

    /// Applies the tokeniser's full rules, and returns the line with white space between its words.
    fn apply(self, line: &str) -> String {
        let line = line.trim_end_matches(is_blank);
        match self {
            Self::Mteval13a => tokenize_13a(line),
            Self::Intl => tokenize_international(line),
            Self::None => line.to_owned(),
            // `isolate` puts spaces around each character that passes the test.
            Self::Char => isolate(line, |_| true),
            Self::Zh => tokenize_chinese(line.trim_start_matches(is_blank)),
        }
    }
}

/// Whether the byte at this position is a hyphen that 13a leaves in its word, because no digit is before it.
fn is_inner_hyphen(line: &[u8], position: usize) -> bool {
    line[position] == b'-' && !line[..position].last().is_some_and(u8::is_ascii_digit)
}

/// Whether Python, and so sacreBLEU, takes the character for white space. Python adds four control
/// characters to Unicode's white space.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || ('\u{1c}'..='\u{1f}').contains(&character)
}

/// Splits a line at white space, as Python's `str.split` does.
pub fn split_at_blanks(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_blank).filter(|word| !word.is_empty())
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
                prop_assert_eq!(found, split_at_blanks(&tokenizer.apply(&line)).map(String::from).collect::<Vec<_>>());
            }
        }
    }
}

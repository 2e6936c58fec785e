//! The classes of unknown words, and those that a word's form alone decides.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use crate::language::StopWords;
use crate::text::is_letter;

/// `'s`, `n't`, `l'`, `dell'`.
static CLITIC: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)^(['’]\pL{1,3}|n['’]t|\pL{1,4}['’])$").expect("a valid pattern"));
/// Web and mail addresses, file names, paths, flags, handles, tags and markup.
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"://|\w\w\.\pL[\pL\d]+(\.|$)|\w/[\w.-]+/|^[#/]|^--?\pL|[@<>\[\]{}=\\_]")
        .expect("a valid pattern")
});

/// The kind of an unknown word.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
    serde::Serialize,
    serde::Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    /// All that are of no other class
    Content,
    /// Likely to be copied, or translated with a capital
    Name,
    /// With a digit, and no run of three letters
    Number,
    /// Stop words and clitics
    Function,
    /// Punctuation, symbols and addresses
    Other,
}

impl Class {
    /// The class of a word that is neither a name nor a content word.
    pub(crate) fn by_form(word: &str, stop_words: &StopWords) -> Option<Self> {
        let longest_run =
            word.split(|character| !is_letter(character)).map(|run| run.chars().count()).max().unwrap_or(0);
        let has_digit = word.contains(|character: char| character.is_numeric() && !character.is_alphabetic());
        match word {
            _ if CODE.is_match(word) => Some(Self::Other),
            // "1990er" and "3rd" are numbers, but "25-jährige" is a word.
            _ if has_digit && longest_run < 3 => Some(Self::Number),
            _ if !word.contains(char::is_alphabetic) => Some(Self::Other),
            _ if CLITIC.is_match(word) || stop_words.contains(word) => Some(Self::Function),
            _ => None,
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.into())
    }
}

#[cfg(test)]
mod tests {
    use super::Class::*;
    use super::*;

    #[test]
    fn classes_by_form() {
        let english = crate::language::Language::english().stop_words();
        for (words, class) in [
            ("23,4 1990er 3rd ½ ٢٠٢٠ 10:30", Some(Number)),
            ("'s n't l' Whom themselves", Some(Function)),
            ("... § | http://a.b/1 me@example.org nord-werk.de a1.txt --help #tag \u{301}", Some(Other)),
            ("25-jährige research WHO O'Neill हिन्दी தமிழ் cafe\u{301} 一起 e-mail", None),
        ] {
            words.split(' ').for_each(|word| assert_eq!(Class::by_form(word, &english), class, "{word}"));
        }
    }
}

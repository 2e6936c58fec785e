//! Sorts unknown words into classes, so that users can choose which kinds of word get translations.
//!
//! Spelling alone shows that "23,4" is a number, "n't" a function word, and "a1.txt" a file name and so of
//! the class "other". Telling a name from a content word takes a model, and is done in `propose/names/`.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use crate::language::StopWords;
use crate::text::is_letter;

/// A token with a digit is still a word if it has this many letters in a row. So "1990er" and "3rd"
/// are numbers, but "25-jährige" is a word.
const LETTERS_OF_A_WORD: usize = 3;

/// Matches the clitics that a tokeniser splits off at an apostrophe: `'s`, `n't`, `l'`, `dell'`.
static CLITIC: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)^(['’]\pL{1,3}|n['’]t|\pL{1,4}['’])$").expect("a valid pattern"));

/// Matches the tokens that are meant for computers, such as addresses and file names.
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    let alternatives = [
        r"://",                     // a URL
        r"\w\w\.\pL[\pL\d]+(\.|$)", // a domain or a file name
        r"\w/[\w.-]+/",             // a path with several folders
        r"^[#/]",                   // a hashtag or an absolute path
        r"^--?\pL",                 // a command-line flag
        r"[@<>\[\]{}=\\_]",         // a mail address, a handle, markup or an identifier
    ];
    Regex::new(&alternatives.join("|")).expect("a valid pattern")
});

/// The class of an unknown word.
// The variants' comments are the texts of `--help`.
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
    /// Ordinary words such as nouns and verbs: all that belong to no other class
    Content,
    /// Names: words that are likely to be copied, or to have a capitalised translation
    Name,
    /// Numbers: words with a digit and without three letters in a row, such as 23,4 or 1990er
    Number,
    /// Function words: stop words, and clitics such as 's
    Function,
    /// Punctuation, symbols, web and mail addresses, file names and other codes
    Other,
}

impl Class {
    /// Finds the class that the word's spelling or the source language's `stop_words` show. Returns `None`
    /// for a name or a content word.
    pub(crate) fn by_spelling(word: &str, stop_words: &StopWords) -> Option<Self> {
        // A numeral that is also a letter, such as the Roman "Ⅻ", does not count as a digit.
        let has_digit = word.contains(|character: char| character.is_numeric() && !character.is_alphabetic());
        // Unlike `is_alphabetic`, `is_letter` accepts all combining marks, so that they do not end a run.
        let mut letter_runs = word.split(|character| !is_letter(character));
        let has_word = letter_runs.any(|run| run.chars().count() >= LETTERS_OF_A_WORD);

        if CODE.is_match(word) {
            Some(Self::Other)
        } else if has_digit && !has_word {
            Some(Self::Number)
        } else if !word.contains(char::is_alphabetic) {
            Some(Self::Other)
        } else if CLITIC.is_match(word) || stop_words.contains(word) {
            Some(Self::Function)
        } else {
            None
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
    fn spelling_and_stop_words_decide_all_classes_but_names_and_content_words() {
        let english = crate::language::Language::english().stop_words();
        for (words, class) in [
            ("23,4 1990er 3rd ½ ٢٠٢٠ 10:30", Some(Number)),
            ("'s n't l' Whom themselves", Some(Function)),
            ("... § | http://a.b/1 me@example.org nord-werk.de a1.txt --help #tag \u{301}", Some(Other)),
            ("25-jährige research WHO O'Neill हिन्दी தமிழ் cafe\u{301} 一起 e-mail", None),
        ] {
            for word in words.split(' ') {
                assert_eq!(Class::by_spelling(word, &english), class, "{word}");
            }
        }
    }
}

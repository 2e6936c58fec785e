//! Telling a header from the rows below it.

use super::Row;
use crate::text::{fold, tokens};

pub(super) const SOURCE_HEADINGS: &str = "source src word words term token headword lemma from";
pub(super) const TARGET_HEADINGS: &str = "target tgt trg translation translations to";
const OTHER_HEADINGS: &str = "probability prob score weight inverse signal count class note comment";
const LANGUAGES: &str = "arabic catalan chinese czech danish dutch english finnish french german greek hebrew \
    hindi hungarian indonesian italian japanese korean norwegian polish portuguese romanian russian spanish \
    swedish tamil turkish ukrainian ar ca cs da de el en es fi fr hi hu it ja ko nl pl pt ro ru sv tr uk zh";

/// "Source word" and "source_text" are both "source".
pub(super) fn heading(cell: &str) -> String {
    let folded = fold(cell);
    let words: Vec<&str> =
        folded.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    match words[..] {
        [word] | [word, "word" | "words" | "term" | "text" | "phrase" | "language"] => word.to_owned(),
        _ => folded.into_owned(),
    }
}

pub(super) fn is_among(word: &str, names: &str) -> bool {
    tokens(names).any(|name| name == word)
}

/// Two different headings: "source source" is a pair of a French dictionary.
pub(super) fn is_header(row: &Row) -> bool {
    let headings: Vec<String> = row.cells.iter().map(|cell| heading(cell)).collect();
    let count = |names: &str| headings.iter().filter(|heading| is_among(heading, names)).count();
    let names_columns = count(SOURCE_HEADINGS) > 0 && count(TARGET_HEADINGS) + count(OTHER_HEADINGS) > 0;
    let names_languages = headings.len() >= 2
        && headings[0] != headings[1]
        && headings[..2].iter().all(|heading| is_among(heading, LANGUAGES));
    let is_title = row.is_spaced
        && count(SOURCE_HEADINGS) + count(TARGET_HEADINGS) + count(OTHER_HEADINGS) + count(LANGUAGES)
            < headings.len();
    (names_columns || names_languages) && !is_title
}

//! The endings of regular plurals.
//!
//! A phrase table shows which words are forms of one another, but only for words that it has seen,
//! and a customer's terms are often new to it. No maintained crate has plurals beyond English, so
//! they are listed here. An ending that more often derives a new word, such as German "-er", is left out.

use crate::language::Language;
use crate::text::tokens;

/// "y>ies" replaces a last "y" by "ies", and "s" alone is added to any word.
const ENGLISH: &str = "s s>ses x>xes z>zes ch>ches sh>shes o>oes y>ies sis>ses";

const BY_LANGUAGE: [(&str, &str); 18] = [
    ("ca", "s os a>es"),
    ("cs", "y e a>y o>a"),
    ("da nb nn no", "r er e"),
    ("de", "e n en s in>innen is>isse"),
    ("el", "ος>οι α>ες η>ες ο>α"),
    ("en", ENGLISH),
    ("es gl", "s es z>ces"),
    ("et", "d"),
    ("fi", "t"),
    ("fr", "s u>ux al>aux"),
    ("hu", "k ok ek ak"),
    ("it", "o>i e>i a>e io>i co>chi ca>che go>ghi ga>ghe"),
    ("nl", "s en"),
    ("pl", "y i e a>y a>i a>e o>a"),
    ("pt", "s es m>ns l>is ão>ões"),
    ("ru uk be bg", "ы и а>ы а>и я>и ь>и й>и о>а е>я"),
    ("sv", "r er ar a>or e>ar"),
    ("tr", "ler lar"),
];

/// What each regular plural removes and adds. A language that is not known gets the English
/// endings, which many others share.
pub fn plural_endings(language: Option<&Language>) -> Vec<(&'static str, &'static str)> {
    let endings = match language {
        None => ENGLISH,
        Some(language) => {
            let has_code = |(codes, _): &&(&str, &str)| tokens(codes).any(|code| code == language.code());
            BY_LANGUAGE.iter().find(has_code).map_or("", |(_, endings)| endings)
        }
    };
    tokens(endings).map(|ending| ending.split_once('>').unwrap_or(("", ending))).collect()
}

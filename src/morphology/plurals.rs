//! Lists the endings of regular plurals for some languages. A rule applies to any word with the right end, so
//! the rules also allow forms that do not exist.
//!
//! A phrase table shows which words are forms of one another, but only for words that it has seen, and a
//! user's terms are often new to it. No maintained crate has plurals beyond English, so they are listed here.
//! An ending is left out if it derives a new word more often than a plural, as German "-er" does in
//! "Spieler".

use crate::language::Language;
use crate::text::tokens;

/// The English rules, with spaces between them. "y>ies" replaces a last "y" by "ies", and a rule without ">",
/// such as "s", is added to any word.
const ENGLISH: &str = "s s>ses x>xes z>zes ch>ches sh>shes o>oes y>ies sis>ses";

/// Each row holds some language codes and their rules, which are written as in [`ENGLISH`].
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

/// One way to form a plural: the singular's end is `removed`, and another is `added`.
#[derive(Debug, PartialEq)]
pub struct PluralRule {
    pub removed: &'static str,
    pub added: &'static str,
}

/// Returns a language's rules, or none if it is not listed. If the language is unknown (`None`), it returns
/// the English rules, whose "s" many other languages share.
pub fn plural_rules(language: Option<&Language>) -> Vec<PluralRule> {
    let rules = match language {
        None => ENGLISH,
        Some(language) => {
            let has_code = |(codes, _): &&(&str, &str)| tokens(codes).any(|code| code == language.code());
            BY_LANGUAGE.iter().find(has_code).map_or("", |(_, rules)| rules)
        }
    };
    let parse = |rule: &'static str| {
        let (removed, added) = rule.split_once('>').unwrap_or(("", rule));
        PluralRule { removed, added }
    };
    tokens(rules).map(parse).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_serves_all_its_languages_and_no_others() {
        let rules = |code: &str| plural_rules(Some(&code.parse().unwrap()));
        assert_eq!(rules("gl")[0], PluralRule { removed: "", added: "s" });
        assert_eq!(rules("es")[2], PluralRule { removed: "z", added: "ces" });
        assert!(rules("ja").is_empty());
    }
}

//! Cuts text into atoms: the pieces that no tokeniser cuts further.
//!
//! An atom is a run of letters and digits, or any other character alone. So the term "E-Mail" has
//! the same three atoms whether a text writes it as "E-Mail", "E - Mail" or "E @-@ Mail".

use unicode_normalization::UnicodeNormalization;
use unicode_script::{Script, UnicodeScript};

use crate::language::Casing;
use crate::lexicon::loose_key;
use crate::text::{is_invisible, is_letter, is_unspaced};

pub fn atoms(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().flat_map(|token| {
        let mut rest = if token == "@-@" { "-" } else { token };
        std::iter::from_fn(move || {
            rest = rest.trim_start_matches(is_invisible);
            let (atom, after) = rest.split_at(atom_length(rest)?);
            rest = after;
            Some(plain_punctuation(atom))
        })
    })
}

fn atom_length(text: &str) -> Option<usize> {
    let is_in_word = |character: char| {
        (is_letter(character) || character.is_numeric() || is_invisible(character)) && !is_unspaced(character)
    };
    let first = text.chars().next()?;
    if is_in_word(first) {
        Some(text.find(|character| !is_in_word(character)).unwrap_or(text.len()))
    } else {
        Some(first.len_utf8())
    }
}

/// As Moses' punctuation normaliser writes it.
fn plain_punctuation(atom: &str) -> &str {
    match atom {
        "’" | "‘" => "'",
        "“" | "”" | "„" | "«" | "»" => "\"",
        "–" | "‑" | "‐" => "-",
        other => other,
    }
}

/// What all spellings of an atom have in common: lower case, without the marks that are optional.
pub fn key(atom: &str, casing: Casing) -> String {
    let folded = loose_key(atom, casing);
    if folded.is_ascii() { folded } else { without_optional_marks(&folded) }
}

/// Dictionaries write some marks that running text leaves out: the dots of "ё" and the stress in
/// Cyrillic, and the vowel points of Arabic and Hebrew.
pub fn without_optional_marks(word: &str) -> String {
    let mut letter = ' ';
    let is_kept = |&character: &char| {
        if !unicode_normalization::char::is_combining_mark(character) {
            letter = character;
            return true;
        }
        match (letter.script(), character) {
            (Script::Cyrillic, '\u{308}') => !matches!(letter, 'е' | 'Е'),
            (Script::Cyrillic, '\u{300}' | '\u{301}') => matches!(letter, 'г' | 'к' | 'Г' | 'К'),
            (Script::Arabic, '\u{64b}'..='\u{652}') | (Script::Hebrew, _) => false,
            _ => true,
        }
    };
    word.nfd().filter(is_kept).nfc().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tokenisation_gives_the_same_atoms() {
        for text in ["E-Mail's", "E - Mail 's", "E @-@ Mail ’ s"] {
            assert_eq!(atoms(text).collect::<Vec<_>>(), ["E", "-", "Mail", "'", "s"], "{text}");
        }
    }

    #[test]
    fn only_optional_marks_are_left_out() {
        let keys = ["Учётная", "за́мок", "йод", "їжа", "كِتَاب", "schön", "Ho\u{ad}nig"]
            .map(|atom| key(atom, Casing::Usual));
        assert_eq!(keys, ["учетная", "замок", "йод", "їжа", "كتاب", "schön", "honig"]);
    }
}

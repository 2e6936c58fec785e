//! Cuts text into atoms: the pieces that no tokeniser cuts further.
//!
//! An atom is a run of letters (with their combining marks) and digits, or any other character alone, apart
//! from white space. In a script without spaces, such as Chinese, each character is an atom. So the term
//! "E-Mail" has the same three atoms whether a text writes it as "E-Mail", "E - Mail" or "E @-@ Mail". Atoms
//! are compared by their [`atom_key`].

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_script::{Script, UnicodeScript};

use crate::language::Casing;
use crate::lexicon::loose_key;
use crate::text::{is_invisible, is_letter, is_unspaced};

/// The token that Moses' tokeniser writes for a hyphen that it has split off.
const SPLIT_HYPHEN: &str = "@-@";
/// The combining grave accent, which marks secondary stress in Cyrillic.
const GRAVE: char = '\u{300}';
/// The combining acute accent, which marks stress in Cyrillic.
const ACUTE: char = '\u{301}';
/// The two combining dots, as in "ё".
const DIAERESIS: char = '\u{308}';

/// Cuts plain text into its atoms. Typographic quotes and dashes become ASCII ones, and the token "@-@"
/// becomes "-". Invisible characters, such as a soft hyphen, stay in a run of letters and digits that they
/// interrupt or end, and are dropped elsewhere.
pub fn atoms(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().flat_map(|token| {
        let mut rest = if token == SPLIT_HYPHEN { "-" } else { token };
        std::iter::from_fn(move || {
            rest = rest.trim_start_matches(is_invisible);
            let (atom, after) = rest.split_at(first_atom_length(rest)?);
            rest = after;
            Some(normalise_punctuation(atom))
        })
    })
}

/// The length in bytes of the text's first atom, or `None` if the text is empty.
fn first_atom_length(text: &str) -> Option<usize> {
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

/// Replaces typographic quotes and dashes by ASCII ones, as Moses' punctuation normaliser does.
fn normalise_punctuation(atom: &str) -> &str {
    match atom {
        "’" | "‘" => "'",
        "“" | "”" | "„" | "«" | "»" => "\"",
        "–" | "‑" | "‐" => "-",
        other => other,
    }
}

/// The key that all spellings of an atom share: its loose key, [`without_optional_marks`]. `casing` is the
/// language's rule for folding case.
pub fn atom_key(atom: &str, casing: Casing) -> String {
    let folded = loose_key(atom, casing);
    if folded.is_ascii() { folded } else { without_optional_marks(&folded) }
}

/// Removes the marks that dictionaries write but running text leaves out: the dots of "ё" and the stress
/// marks in Cyrillic, and the vowel points of Arabic, and all marks on Hebrew letters. The result is in
/// Unicode's composed form (NFC).
pub fn without_optional_marks(word: &str) -> String {
    let mut last_letter = ' ';
    let is_kept = |&character: &char| {
        if is_combining_mark(character) {
            return !is_optional_mark(character, last_letter);
        }
        last_letter = character;
        true
    };
    word.nfd().filter(is_kept).nfc().collect()
}

/// Whether a combining `mark` may be left off the `letter` that carries it.
fn is_optional_mark(mark: char, letter: char) -> bool {
    match (letter.script(), mark) {
        (Script::Cyrillic, DIAERESIS) => matches!(letter, 'е' | 'Е'),
        // The Macedonian "ѓ" and "ќ" are letters of their own.
        (Script::Cyrillic, GRAVE | ACUTE) => !matches!(letter, 'г' | 'к' | 'Г' | 'К'),
        (Script::Arabic, '\u{64b}'..='\u{652}') | (Script::Hebrew, _) => true,
        _ => false,
    }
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
        // The marks of "й", "ї" and "ö" make other letters, so they stay. U+00AD is a soft hyphen, which the
        // loose key drops.
        let keys = ["Учётная", "за́мок", "йод", "їжа", "كِتَاب", "schön", "Ho\u{ad}nig"]
            .map(|atom| atom_key(atom, Casing::Usual));
        assert_eq!(keys, ["учетная", "замок", "йод", "їжа", "كتاب", "schön", "honig"]);
    }
}

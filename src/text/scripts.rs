//! Finds invisible characters, and tells how writing systems (scripts) use spaces and mix with each other.

use std::borrow::Cow;

use unicode_script::Script;

use super::characters::{is_letter, script};

/// Whether a character only steers the layout, as a soft hyphen or a mark of direction does. The zero-width
/// joiner and non-joiner do not count, because they are part of Persian and Indic spelling.
pub fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{ad}' // soft hyphen
        | '\u{34f}' // combining grapheme joiner
        | '\u{200b}' // zero-width space
        | '\u{feff}' // byte-order mark
        | '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' // marks of direction
        | '\u{2060}'..='\u{2069}' // word joiner, invisible operators and isolates of direction
    )
}

/// Removes a word's invisible characters.
pub fn visible(word: &str) -> Cow<'_, str> {
    if !word.is_ascii() && word.contains(is_invisible) {
        word.replace(is_invisible, "").into()
    } else {
        word.into()
    }
}

/// Whether a letter belongs to a script that puts no spaces between words.
pub fn is_unspaced(letter: char) -> bool {
    use Script::*;
    !letter.is_ascii()
        && matches!(script(letter), Han | Hiragana | Katakana | Thai | Lao | Khmer | Myanmar | Tibetan)
}

/// Whether some unbroken sequence of letters has two scripts, such as a Cyrillic word with a Latin letter in
/// it. The scripts that [`may_mix`] are not counted.
pub fn mixes_scripts(text: &str) -> bool {
    let is_mixed = |letters: &str| {
        let mut scripts = letters.chars().map(script).filter(|&script| !may_mix(script));
        scripts.next().is_some_and(|first| scripts.any(|script| script != first))
    };
    !text.is_ascii() && text.split(|character| !is_letter(character)).any(is_mixed)
}

/// Whether a script may stand beside any other in one word. Those of Chinese, Japanese and Korean may, since
/// these languages write them side by side and beside Latin letters. `Common` and `Inherited` are Unicode's
/// values for characters that many scripts share.
fn may_mix(script: Script) -> bool {
    use Script::*;
    matches!(script, Common | Inherited | Han | Hiragana | Katakana | Hangul | Bopomofo)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scripts_may_meet_at_a_hyphen_but_not_inside_a_word() {
        // The first word is Cyrillic but for its Latin "v".
        assert_eq!(
            ["Таvуко", "IT-компания", "食べるTシャツ", "Straße"].map(mixes_scripts),
            [true, false, false, false]
        );
    }
}

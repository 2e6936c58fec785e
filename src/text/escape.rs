//! Converts between plain words and the escaped tokens that Moses' tokeniser writes.
//!
//! Some characters have a meaning in Moses' files: `|` separates fields and factors, `<` starts markup, and
//! `[` starts a non-terminal. So the tokeniser writes them as XML entities, and "R&D" becomes "R&amp;D".

use std::borrow::Cow;

/// Each character that the tokeniser escapes, with its entity.
const ENTITIES: [(char, &str); 8] = [
    ('&', "&amp;"),
    ('|', "&#124;"),
    ('<', "&lt;"),
    ('>', "&gt;"),
    ('[', "&#91;"),
    (']', "&#93;"),
    ('\'', "&apos;"),
    ('"', "&quot;"),
];

/// Which characters a system's tokens have escaped.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Escaping {
    /// All characters in [`ENTITIES`] are escaped, as the tokeniser does by default.
    #[default]
    Full,
    /// Only `|`, `<`, `>`, `[` and `]` are escaped, since they would break a table if they were raw. Quotes
    /// and ampersands stay raw, as they are in older tables.
    Minimal,
}

impl Escaping {
    /// Spells plain text as the system does.
    pub fn escape(self, plain: &str) -> String {
        let mut escaped = String::with_capacity(plain.len());
        for character in plain.chars() {
            let stays_raw = self == Self::Minimal && matches!(character, '&' | '\'' | '"');
            match ENTITIES.iter().find(|(special, _)| *special == character) {
                Some((_, entity)) if !stays_raw => escaped.push_str(entity),
                _ => escaped.push(character),
            }
        }
        escaped
    }
}

/// Replaces the tokeniser's entities by their characters. Other entities, and a lone `&`, stay as they are.
pub fn unescape(escaped: &str) -> Cow<'_, str> {
    if !escaped.bytes().any(|byte| byte == b'&') {
        return Cow::Borrowed(escaped);
    }

    // Each piece but the first follows an ampersand, and so may begin with the rest of an entity.
    let mut pieces = escaped.split('&');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known =
            ENTITIES.iter().find_map(|(special, entity)| Some((*special, piece.strip_prefix(&entity[1..])?)));
        let (character, rest) = known.unwrap_or(('&', piece));
        plain.push(character);
        plain.push_str(rest);
    }
    Cow::Owned(plain)
}

/// Whether a word is, in any case, one of the language model's or the decoder's own tokens, which are never a
/// translation. `*EPS*` is Moses' empty word.
pub fn is_reserved(word: &str) -> bool {
    ["<s>", "</s>", "<unk>", "*EPS*"].iter().any(|reserved| reserved.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn escapes_as_the_tokeniser_does() {
        assert_eq!(Escaping::Full.escape("a|b [x] <'&\">"), "a&#124;b &#91;x&#93; &lt;&apos;&amp;&quot;&gt;");
        assert_eq!(Escaping::Minimal.escape("a|b 's &"), "a&#124;b 's &");
        assert_eq!(unescape("R&D &amp;lt; &nbsp;"), "R&D &lt; &nbsp;");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn unescaping_undoes_escaping(plain in "(&|amp;|lt;|[|<>'\"é\\[\\]]){0,9}") {
            let escaped = Escaping::Full.escape(&plain);
            prop_assert_eq!(unescape(&escaped), plain);
        }
    }
}

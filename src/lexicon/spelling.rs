//! Normalises a word for look-up, and checks a translation, from their characters alone and without a model.

use unicode_normalization::UnicodeNormalization;

use super::Reason;
use crate::language::Casing;
use crate::text::escape::{is_reserved, unescape};
use crate::text::{mixes_scripts, same_digits, tokens, visible};

/// Returns a key that is the same for a word however a user typed or pasted it: in any case, with or without
/// Moses' escapes or invisible characters, and in any Unicode normal form. `casing` is the language's rule
/// for folding case, which differs for the Turkic "I".
pub fn loose_key(word: &str, casing: Casing) -> String {
    let mut plain = unescape(word);
    if !plain.is_ascii() {
        plain = visible(&plain).nfkc().collect();
    }
    casing.fold(&plain).into_owned()
}

/// Whether a phrase may stand in a phrase table at all. It must have a token, and neither a control
/// character nor one of Moses' own tokens, such as `<unk>`.
pub fn is_valid_target(target: &str) -> bool {
    tokens(target).next().is_some() && !tokens(target).any(is_reserved) && !target.contains(char::is_control)
}

/// Returns why `target` cannot be a translation of `word`, if the two strings alone show that. `Reserved`
/// stands for any invalid target, even an empty one. Scripts count as mixed only within an unbroken sequence
/// of letters.
pub fn reason_to_reject_by_spelling(word: &str, target: &str) -> Option<Reason> {
    if !is_valid_target(target) {
        Some(Reason::Reserved)
    } else if !same_digits(target, word) {
        Some(Reason::OtherDigits)
    } else if mixes_scripts(target) {
        Some(Reason::MixedScripts)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_keeps_the_digits_has_one_script_and_is_no_reserved_token() {
        assert_eq!(reason_to_reject_by_spelling("25-jährig", "25-year-old"), None);
        assert_eq!(reason_to_reject_by_spelling("25-jährig", "26-year-old"), Some(Reason::OtherDigits));
        assert_eq!(reason_to_reject_by_spelling("Haus", "<unk>"), Some(Reason::Reserved));
        // The target is Cyrillic, apart from its Latin "x".
        assert_eq!(reason_to_reject_by_spelling("Maxim", "Маxим"), Some(Reason::MixedScripts));
    }
}

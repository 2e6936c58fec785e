//! Rejects candidates that are not well formed, without regard to what they mean.
//!
//! A candidate must keep the word's codes and units ("getValue", "kWh"). It must be wholly in Latin letters
//! if and only if the target language is; a text that fails this test *needs another script*. It must have a
//! content word, unless the word is a function word itself. And its lower-case words must not be invented.
//! Words of the class "number" are not checked here, since tokens with digits have
//! [a guard of their own](super::amounts).

use crate::learn::spelling::romanise;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Class, Reason};
use crate::propose::query::WordQuery;
use crate::propose::resources::Resources;
use crate::text::{fold, is_letter, tokens};

/// A word of up to this many characters after a number is taken for a unit.
const LONGEST_UNIT: usize = 3;

/// Judges whether one word's candidates are well formed.
pub struct WellFormedGuard<'a> {
    query: &'a WordQuery<'a>,
    resources: &'a Resources,
    /// Whether the word is short, and follows a number in one of its first few occurrences in the text.
    is_unit: bool,
}

impl<'a> WellFormedGuard<'a> {
    pub fn new(query: &'a WordQuery<'a>, resources: &'a Resources) -> Self {
        let is_number = |word: &str| word.starts_with(char::is_numeric) && word.ends_with(char::is_numeric);
        let follows_number = query.usage.neighbours.iter().any(|[before, _]| is_number(before));
        Self { query, resources, is_unit: follows_number && query.word.chars().count() <= LONGEST_UNIT }
    }

    /// Returns the first reason to reject the `target`, if there is any. Punctuation counts as a function
    /// word.
    pub fn objection(&self, target: &str) -> Option<Reason> {
        let is_function_word = |word| self.resources.targets().is_function_word(word);
        if self.query.class == Class::Number {
            None
        } else if self.breaks_code(target) {
            Some(Reason::Code)
        } else if self.resources.respeller.needs_other_script(target) {
            Some(Reason::MixedScripts)
        } else if self.query.class != Class::Function && tokens(target).all(is_function_word) {
            Some(Reason::FunctionWord)
        } else if segments(target).any(|segment| self.is_invented(segment)) {
            Some(Reason::Invented)
        } else {
            None
        }
    }

    /// Tells whether the target loses the word as a unit, or a code in the word. Either is kept if the target
    /// contains it as it is or, if it needs another script, once both are romanised. A unit's target must
    /// also have as many segments as the unit. A code need not be kept if the target has one of the table's
    /// translations of it, or if the code is a name that needs another script.
    fn breaks_code(&self, target: &str) -> bool {
        let word = &*self.query.word;
        let needs_other_script = |text: &str| self.resources.respeller.needs_other_script(text);
        let is_kept = |code: &str| {
            if needs_other_script(code) {
                romanise(target).contains(&*romanise(code))
            } else {
                target.contains(code)
            }
        };
        if self.is_unit {
            return !is_kept(word) || segments(target).count() != segments(word).count();
        }

        // "McNulty" looks like a code, but is transliterated as any name is. `name_prefixes` are the learned
        // beginnings of such names, such as "Mc".
        let is_name =
            |code: &str| needs_other_script(code) && self.resources.name_prefixes().marks_as_name(code);
        let mut codes = segments(word).filter(|segment| is_code(segment));
        codes.any(|code| {
            !is_kept(code) && !has_translation_in(code, target, &self.resources.vocabulary) && !is_name(code)
        })
    }

    /// Tells whether a segment of a target is a made-up word. It must consist of letters and start with a
    /// small one. The system's target words must lack it in any case, the target vectors must lack its exact
    /// spelling, and it must be no part of the source word. Names are new by nature, and so are never called
    /// invented. If the system's source text is lower-cased, any word may be a name.
    fn is_invented(&self, segment: &str) -> bool {
        let may_be_name = !segment.starts_with(char::is_lowercase) || !self.resources.names.is_cased();
        !may_be_name
            && segment.chars().all(is_letter)
            && self.resources.targets().words().find(segment).is_none()
            && !self.resources.vectors.has_target_word(segment)
            && !self.query.folded.contains(&*fold(segment))
    }
}

/// Lists the stretches between spaces and hyphens.
fn segments(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '-']).filter(|segment| !segment.is_empty())
}

/// Tells whether a segment has a capital right after a small letter, as "kWh" has, or is a single capital,
/// like the "G" of "Super-G".
fn is_code(segment: &str) -> bool {
    let mut letter_pairs = segment.chars().zip(segment.chars().skip(1));
    let has_inner_capital = letter_pairs.any(|(letter, next)| letter.is_lowercase() && next.is_uppercase());
    has_inner_capital || (segment.contains(char::is_uppercase) && segment.chars().count() == 1)
}

/// Tells whether the target contains one of the table's translations of the code.
fn has_translation_in(code: &str, target: &str, vocabulary: &SystemVocabulary) -> bool {
    let row = vocabulary.sources.exact(code);
    row.is_some_and(|row| vocabulary.translations(row).any(|(phrase, _)| target.contains(phrase)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::{query, resources, unknown_between};

    #[test]
    fn each_kind_of_ill_formed_target_has_its_reason() {
        // The table has these two pairs, and the language model also knows the three other words.
        let resources = resources("Haus=house GmbH=Ltd", "call founder hectare");
        for (before, word, target, reason) in [
            ("der", "getValue-Aufruf", "getValue call", None),
            ("der", "getValue-Aufruf", "call", Some(Reason::Code)),
            ("der", "GmbH-Gründer", "Ltd founder", None),
            // "ha" is short and follows a number, so it is a unit and must be kept.
            ("12", "ha", "hectare", Some(Reason::Code)),
            ("die", "Hütte", "хижина", Some(Reason::MixedScripts)),
            ("die", "Hütte", ",", Some(Reason::FunctionWord)),
            ("die", "Hütte", "hutte", Some(Reason::Invented)),
            // With a capital, it may be a name.
            ("die", "Hütte", "Hutte", None),
        ] {
            let gap = unknown_between(before, word, ".");
            assert_eq!(
                WellFormedGuard::new(&query(&gap, &resources), &resources).objection(target),
                reason,
                "{target}"
            );
        }
    }
}

//! Checks the letters beside digits: those of a code ("A320"), a unit ("11bn") or an ending ("24th").
//!
//! A translation must keep them, or romanise them. A unit may also be translated as the table translates it
//! as a word, and a number's suffix may be replaced as the table does after numbers. Apart from an ordinal's
//! full stop and a case ending, nothing may be dropped, even if the table does so: aligners often link "10m"
//! to "10" alone.

use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use regex::Regex;

use crate::learn::spelling::{is_latin, romanise};
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::morphology::are_forms_of_one_word;
use crate::text::{fold, is_letter, tokens};

/// Matches a number with a *suffix*, and captures that: the letters that end its token, with any hyphen or
/// colon before them, or an ordinal's full stop.
static WITH_SUFFIX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[\d.,]*\d([-:]?[\pL\pM]+|\.)$").expect("a valid pattern"));
/// Matches a letter before a digit, which makes a code, as in "M16", "v2" and "35ZR23".
static CODE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\pL\d").expect("a valid pattern"));
/// A unit's symbol has at most this many letters. A longer run with a small letter is an ordinary word.
const LONGEST_UNIT: usize = 3;
/// A suffix may be replaced only if at least this many of the table's entries replace it in the same way.
const LEAST_ENTRIES: usize = 2;
/// A unit's translation with a lower p(target | source) is an accident of alignment.
const LEAST_PROBABILITY: f32 = 0.1;

/// What one table shows about the translation of units and other suffixes of numbers.
pub struct Units {
    vocabulary: Arc<SystemVocabulary>,
    /// Maps a source suffix to the texts that follow the number in its likely translations, each with how
    /// many entries show it. "bn" may map to " Milliarden", with the space.
    replacements: HashMap<String, HashMap<String, usize>>,
}

impl Units {
    pub fn new(vocabulary: Arc<SystemVocabulary>) -> Self {
        let mut replacements = HashMap::<String, HashMap<String, usize>>::default();
        for (row, word) in vocabulary.sources.iter().enumerate() {
            let Some(suffix) = suffix_of(word) else { continue };
            for (target, statistics) in vocabulary.translations(row) {
                let replacement = after_digits(target);
                if statistics.probability >= LEAST_PROBABILITY && !replacement.trim().is_empty() {
                    let counts = replacements.entry(suffix.to_owned()).or_default();
                    *counts.entry(replacement.to_owned()).or_default() += 1;
                }
            }
        }
        Self { vocabulary, replacements }
    }

    /// Tells whether the `target` keeps or translates all codes and units of a `token` with a digit.
    pub fn are_kept(&self, token: &str, target: &str) -> bool {
        if let Some(suffix) = suffix_of(token) {
            return self.keeps_suffix(suffix, target);
        }
        let mut follows_number = false;
        for segment in token.split(['-', '–', '/']) {
            if !self.keeps_segment(segment, follows_number, target) {
                return false;
            }
            follows_number = segment.ends_with(char::is_numeric);
        }
        true
    }

    /// Checks one segment of a token such as "35-mm-film". `follows_number` tells whether the segment before
    /// it ends in a digit. A segment without digits is checked as a unit if it follows a number, as "mm"
    /// does, or has no small letter. Any other, such as "film", may be translated freely.
    fn keeps_segment(&self, segment: &str, follows_number: bool, target: &str) -> bool {
        if let Some(suffix) = suffix_of(segment) {
            self.keeps_unit(suffix, target)
        } else if CODE.is_match(segment) {
            keeps_code(segment, target)
        } else if segment.contains(char::is_numeric) {
            letter_runs(segment).all(|letters| keeps_code(letters, target))
        } else if follows_number || !segment.contains(char::is_lowercase) {
            self.keeps_unit(segment, target)
        } else {
            true
        }
    }

    /// Checks the suffix of a token that is just a number and that suffix, such as "11bn" or "24.".
    fn keeps_suffix(&self, suffix: &str, target: &str) -> bool {
        let replacement = after_digits(target);
        let letters = suffix.trim_start_matches(['-', ':']);
        // "24." may be an ordinal, but it has no unit to lose. So it passes unless letters follow the
        // target's number.
        if suffix == "." && !replacement.contains(is_letter) {
            return true;
        }
        // A case ending, as in Russian "18-ти", is set off from its number, is short and in lower case, and
        // is no word of the table. It may be dropped.
        let is_case_ending = letters != suffix
            && is_short(letters)
            && letters.chars().all(char::is_lowercase)
            && self.vocabulary.sources.exact(letters).is_none();
        (is_case_ending && replacement.is_empty())
            || self.is_replaced(suffix, replacement)
            || (suffix != "." && self.keeps_unit(letters, target))
    }

    /// Tells whether the suffix may become this `replacement`: enough of the table's entries must replace it
    /// so, or by another form of the same word.
    fn is_replaced(&self, suffix: &str, replacement: &str) -> bool {
        // "m" is a million as well as a metre, and the "g" of "802.11g" is no gram. So a single letter may
        // become an ending, as in "1990s", but not a separate word, and a Latin one may not become the same
        // letter in another script. A single capital belongs to a code, as in "5G", and is never replaced.
        let is_one_letter = suffix.chars().count() == 1 && suffix != ".";
        let is_respelled = is_latin(suffix) && romanise(replacement) == romanise(suffix);
        let is_unsafe = replacement.starts_with(' ') || is_respelled || suffix.contains(char::is_uppercase);
        if is_one_letter && is_unsafe {
            return false;
        }
        let counts = self.replacements.get(suffix).into_iter().flatten();
        let alike = counts.filter(|(known, _)| is_same_unit(known, replacement));
        alike.map(|(_, entries)| entries).sum::<usize>() >= LEAST_ENTRIES
    }

    /// Tells whether the target has the unit as it is, romanised, or as the table translates it as a word. An
    /// empty unit passes, and for an ordinary word any letters will do.
    fn keeps_unit(&self, unit: &str, target: &str) -> bool {
        if unit.is_empty()
            || letter_runs(target).any(|letters| letters == unit || is_romanised(unit, letters))
        {
            return true;
        }
        if !is_short(unit) && unit.contains(char::is_lowercase) {
            // This is an ordinary word, so any translation of it will do.
            return target.contains(is_letter);
        }
        // A single letter is too ambiguous to translate.
        unit.chars().count() > 1 && self.has_translation_in(unit, target)
    }

    /// Tells whether the target has, in any form, all the words in the core of a likely translation of the
    /// unit.
    fn has_translation_in(&self, unit: &str, target: &str) -> bool {
        let Some(row) = self.vocabulary.sources.exact(unit) else { return false };
        let is_in_target = |word: &str| {
            let word = fold(word.trim_end_matches('.'));
            letter_runs(target).any(|letters| is_same_unit(&fold(letters), &word))
        };
        self.vocabulary.translations(row).any(|(phrase, statistics)| {
            let core = self.vocabulary.targets.core(phrase);
            let mut words = tokens(core).filter(|word| word.contains(is_letter)).peekable();
            statistics.probability >= LEAST_PROBABILITY && words.peek().is_some() && words.all(is_in_target)
        })
    }
}

/// Returns what follows the number in a token such as "11bn", "18-ти" or "24.".
fn suffix_of(token: &str) -> Option<&str> {
    if !token.starts_with(char::is_numeric) {
        return None;
    }
    Some(WITH_SUFFIX.captures(token)?.get(1)?.as_str())
}

/// Returns what follows a text's last digit, or all of a text without digits.
fn after_digits(text: &str) -> &str {
    text.rsplit(char::is_numeric).next().unwrap_or_default()
}

fn letter_runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_letter(character)).filter(|run| !run.is_empty())
}

fn is_short(letters: &str) -> bool {
    letters.chars().count() <= LONGEST_UNIT
}

/// Tells whether two units are the same but for an ending. A short symbol has no endings: "kW" is not "kWh".
fn is_same_unit(one: &str, other: &str) -> bool {
    one == other || (!is_short(one) && !is_short(other) && are_forms_of_one_word(one, other))
}

/// Tells whether the target has the code as it is or, if only the target is in Latin letters, romanised.
fn keeps_code(code: &str, target: &str) -> bool {
    target.contains(code)
        || (!is_latin(code) && is_latin(target) && romanise(target).contains(&*romanise(code)))
}

/// Tells whether the `letters` are the Latin spelling of a unit that is in another script. Codes and units
/// are written in Latin letters everywhere, so only a change in that direction is safe.
fn is_romanised(unit: &str, letters: &str) -> bool {
    !is_latin(unit) && is_latin(letters) && romanise(unit) == romanise(letters)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::vocabulary;

    #[test]
    fn a_suffix_may_be_replaced_once_two_numbers_show_how() {
        // The table's `pairs` read `source=target`, with `_` for a space, and each has the probability 1.
        let allows = |pairs| Units::new(vocabulary(pairs, "")).are_kept("11bn", "11 Milliarden");
        assert!(!allows("5bn=5_Milliarden"));
        assert!(allows("5bn=5_Milliarden 1bn=1_Milliarde"));
        // An entry for the unit as a word suffices by itself.
        assert!(allows("bn=Milliarde"));
    }
}

//! The letters beside digits: those of a code ("A320"), a unit ("11bn") or an ending ("24th").
//!
//! Aligners link "10m" to "10" alone, so a table is no witness that letters may be dropped. It only
//! shows what may replace them.

use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use regex::Regex;

use crate::learn::spelling::{is_latin, is_same_word, plain};
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::text::{fold, is_letter, tokens};

/// A number, and the letters or the ordinal's full stop that end its token.
static WITH_SUFFIX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[\d.,]*\d([-:]?[\pL\pM]+|\.)$").expect("a valid pattern"));
/// Letters before digits, as in "M16", "v2" and "35ZR23".
static CODE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\pL\d").expect("a valid pattern"));
/// A longer run of letters is a word, and the guards for words see to it.
const LONGEST_UNIT: usize = 3;
/// The table must show an ending after this many different numbers.
const LEAST_NUMBERS: usize = 2;
/// A rarer translation of a unit is an accident of alignment.
const LEAST_PROBABILITY: f32 = 0.1;

pub struct Units {
    vocabulary: Arc<SystemVocabulary>,
    /// For what follows a number in the source, what follows it in the target, and after how many numbers.
    replacements: HashMap<String, HashMap<String, usize>>,
}

impl Units {
    pub fn new(vocabulary: Arc<SystemVocabulary>) -> Self {
        let mut replacements = HashMap::<String, HashMap<String, usize>>::default();
        for (row, word) in vocabulary.sources.iter().enumerate() {
            let Some(suffix) = suffix_of(word) else { continue };
            for (target, evidence) in vocabulary.translations(row) {
                let replacement = after_digits(target);
                if evidence.probability >= LEAST_PROBABILITY && !replacement.trim().is_empty() {
                    let seen = replacements.entry(suffix.to_owned()).or_default();
                    *seen.entry(replacement.to_owned()).or_default() += 1;
                }
            }
        }
        Self { vocabulary, replacements }
    }

    /// Whether the `target` keeps or translates all codes and units of a `token` with a digit.
    pub fn are_kept(&self, token: &str, target: &str) -> bool {
        if let Some(suffix) = suffix_of(token) {
            return self.keeps_suffix(suffix, target);
        }
        let mut follows_number = false;
        token.split(['-', '–', '/']).all(|piece| {
            let is_kept = match suffix_of(piece) {
                Some(suffix) => self.keeps_unit(suffix, target),
                None if CODE.is_match(piece) => keeps_code(piece, target),
                None if piece.contains(char::is_numeric) => {
                    piece.split(|character| !is_letter(character)).all(|letters| keeps_code(letters, target))
                }
                None if !piece.contains(char::is_lowercase) || follows_number => {
                    self.keeps_unit(piece, target)
                }
                None => true,
            };
            follows_number = piece.ends_with(char::is_numeric);
            is_kept
        })
    }

    fn keeps_suffix(&self, suffix: &str, target: &str) -> bool {
        let replacement = after_digits(target);
        let letters = suffix.trim_start_matches(['-', ':']);
        // "24." may be an ordinal, but it has no unit to lose.
        if suffix == "." && !replacement.contains(is_letter) {
            return true;
        }
        // A case ending, as in Russian "18-ти", stands apart from its number and is no word.
        let is_case_ending = letters != suffix
            && is_short(letters)
            && letters.chars().all(char::is_lowercase)
            && self.vocabulary.sources.exact(letters).is_none();
        (is_case_ending && replacement.is_empty())
            || self.is_replaced(suffix, replacement)
            || (suffix != "." && self.keeps_unit(letters, target))
    }

    /// Whether the table writes this `replacement` for the suffix after other numbers too.
    fn is_replaced(&self, suffix: &str, replacement: &str) -> bool {
        // "m" is a million as well as a metre, and the "g" of "802.11g" is no gram. So a single
        // letter may become an ending, as in "1990s", but neither a word nor another script's letter.
        let is_one_letter = suffix.chars().count() == 1 && suffix != ".";
        let is_respelled = is_latin(suffix) && plain(replacement) == plain(suffix);
        let is_guess = replacement.starts_with(' ') || is_respelled || suffix.contains(char::is_uppercase);
        if is_one_letter && is_guess {
            return false;
        }
        let seen = self.replacements.get(suffix).into_iter().flatten();
        let alike = seen.filter(|(known, _)| is_same_word(known, replacement));
        alike.map(|(_, numbers)| numbers).sum::<usize>() >= LEAST_NUMBERS
    }

    fn keeps_unit(&self, unit: &str, target: &str) -> bool {
        if unit.is_empty()
            || letter_runs(target).any(|letters| letters == unit || is_romanised(unit, letters))
        {
            return true;
        }
        if !is_short(unit) && unit.contains(char::is_lowercase) {
            return target.contains(is_letter);
        }
        let row = self.vocabulary.sources.exact(unit).filter(|_| unit.chars().count() > 1);
        let translations = row.into_iter().flat_map(|row| self.vocabulary.translations(row));
        translations.filter(|(_, evidence)| evidence.probability >= LEAST_PROBABILITY).any(|(phrase, _)| {
            let core = tokens(self.vocabulary.targets.core(phrase)).filter(|word| word.contains(is_letter));
            let is_written = |word: &str| {
                let word = fold(word.trim_end_matches('.'));
                letter_runs(target).any(|letters| is_same_word(&fold(letters), &word))
            };
            core.clone().next().is_some() && core.clone().all(is_written)
        })
    }
}

fn suffix_of(token: &str) -> Option<&str> {
    if !token.starts_with(char::is_numeric) {
        return None;
    }
    Some(WITH_SUFFIX.captures(token)?.get(1)?.as_str())
}

fn after_digits(text: &str) -> &str {
    text.rsplit(char::is_numeric).next().unwrap_or_default()
}

fn letter_runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_letter(character)).filter(|run| !run.is_empty())
}

fn is_short(letters: &str) -> bool {
    letters.chars().count() <= LONGEST_UNIT
}

fn keeps_code(code: &str, target: &str) -> bool {
    target.contains(code) || (!is_latin(code) && is_latin(target) && plain(target).contains(&*plain(code)))
}

/// Codes and units are written in Latin letters everywhere, so only that direction is safe.
fn is_romanised(unit: &str, letters: &str) -> bool {
    !is_latin(unit) && is_latin(letters) && plain(unit) == plain(letters)
}

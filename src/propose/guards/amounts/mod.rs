//! Rejects translations that change the meaning of a token with a digit: an amount, a date or a code.
//!
//! Such a token keeps its digits and its signs. Each of its letters is kept, or translated as the
//! table shows for that unit. A decimal point becomes a comma only where the text shows a quantity.
//! Whatever is in doubt is rejected, and the token is then copied. So "11bn" may become
//! "11 Milliarden" but not "11", and the "3.11" of "Python 3.11" may not become "3,11".

mod label_words;
mod quantities;
#[cfg(test)]
mod tests;
mod units;

use std::sync::{Arc, LazyLock};

use regex::Regex;

pub use self::label_words::LabelWords;
use self::quantities::Quantities;
use self::units::Units;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Reason, Usage};
use crate::propose::resources::digit_runs;
use crate::text::{is_letter, same_digits, tokens};

/// Matches one number: digits, with the marks that stand between them.
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\d+(?:[.,:'’]\d+)*").expect("a valid pattern"));
/// These characters only separate the parts of a token, so a translation need not keep them.
const SEPARATORS: &str = ".,:'’-–/ ";

/// The guard for tokens with digits. It knows how one system writes numbers and their units.
pub struct Amounts {
    units: Units,
    quantities: Quantities,
}

impl Amounts {
    pub fn new(vocabulary: Arc<SystemVocabulary>, label_words: LabelWords) -> Self {
        Self { quantities: Quantities::new(&vocabulary, label_words), units: Units::new(vocabulary) }
    }

    /// Returns the reason to reject `target`, if it changes any token of `source` that has a digit. The
    /// source may be a word or a span, and `usage` tells where the text has it.
    pub fn fault(&self, source: &str, target: &str, usage: &Usage) -> Option<Reason> {
        if !same_digits(source, target) {
            return Some(Reason::OtherDigits);
        }
        let is_one_word = !source.contains(' ');
        let mut with_digits = tokens(source).filter(|token| token.contains(char::is_numeric));
        with_digits.find_map(|token| {
            let is_bare_number = token.ends_with(char::is_numeric) && !token.contains(is_letter);
            let gains_unit = is_one_word && is_bare_number && target.contains(is_letter);
            if gains_unit || !keeps_signs(token, target) || !self.units.are_kept(token, target) {
                // This reason also covers units and signs.
                return Some(Reason::Code);
            }
            NUMBER.find_iter(token).find_map(|number| {
                self.fault_of_number(number.as_str(), &token[number.end()..], target, usage)
            })
        })
    }

    /// Checks one number of the source, whose marks (its points and commas) may change only if it is a
    /// quantity. `suffix` is what follows the number in its token.
    fn fault_of_number(&self, number: &str, suffix: &str, target: &str, usage: &Usage) -> Option<Reason> {
        if NUMBER.find_iter(target).any(|written| written.as_str() == number) {
            return None;
        }
        let groups: Vec<&str> = digit_runs(number).collect();
        let has_same_groups =
            NUMBER.find_iter(target).any(|written| digit_runs(written.as_str()).eq(groups.iter().copied()));
        let has_lost_only_thousands_marks = self.quantities.has_thousands_marks(number)
            && [" ", ""].iter().any(|mark| target.contains(&groups.join(mark)));
        if !has_same_groups && !has_lost_only_thousands_marks {
            return Some(Reason::OtherDigits);
        }
        (!self.quantities.is_quantity(number, suffix, usage)).then_some(Reason::NoQuantity)
    }
}

/// Tells whether the target keeps the token's signs. A minus, a leading decimal point, a currency sign
/// or a per cent sign is as much a part of an amount as its digits.
fn keeps_signs(token: &str, target: &str) -> bool {
    let is_sign = |&character: &char| {
        !character.is_numeric() && !is_letter(character) && !SEPARATORS.contains(character)
    };
    let starts_with_mark = |text: &str| text.starts_with(['-', '–', '.', ',']);
    let keeps_leading_mark = !starts_with_mark(token) || tokens(target).any(starts_with_mark);
    keeps_leading_mark && token.chars().filter(is_sign).all(|sign| target.contains(sign))
}

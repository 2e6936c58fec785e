//! Rejects translations that change the meaning of a token with a digit: an amount, a date or a code.
//!
//! Such a token keeps its digits and its signs. The letters of a code or a unit are kept, romanised, or
//! translated as the table shows, while an ordinary word, as in "25-year-old", may be translated freely
//! (`units.rs`). A decimal point becomes a comma only where the text shows a quantity (`quantities.rs`), and
//! not after a word such as "figure", which makes the number a label (`label_words.rs`).
//!
//! Whatever is in doubt is rejected, since a copy of the token is always safe. So "11bn" may become "11
//! Milliarden" but not "11", and the "3.11" of "Python 3.11" may not become "3,11".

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
/// Inside a token these characters only separate its parts, so they do not count as signs.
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

    /// Returns the reason to reject `target`, if its sequence of digits differs from that of `source`, or if
    /// it changes the meaning of a source token with a digit. The source may be a word or a span. `usage` has
    /// the words beside the source in the text. If it lists none, no context speaks against a quantity.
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
                // Despite its name, this reason also stands for a changed unit or sign.
                return Some(Reason::Code);
            }
            NUMBER.find_iter(token).find_map(|number| {
                self.fault_of_number(number.as_str(), &token[number.end()..], target, usage)
            })
        })
    }

    /// Checks one number of the source. If it is a quantity, its marks (such as points and commas) may be
    /// exchanged for others, and marks that all separate thousands may be dropped or become spaces. Any other
    /// number must stay as it is. `suffix` is what follows the number in its token.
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

/// Tells whether the target keeps the token's signs. A minus, a leading decimal point, a currency sign or a
/// per cent sign is as much a part of an amount as its digits. A leading dash may become another dash, and
/// a leading point a comma, as in ".5" and ",5".
fn keeps_signs(token: &str, target: &str) -> bool {
    let is_sign = |&character: &char| {
        !character.is_numeric() && !is_letter(character) && !SEPARATORS.contains(character)
    };
    let keeps_leading =
        |marks: [char; 2]| !token.starts_with(marks) || tokens(target).any(|word| word.starts_with(marks));
    keeps_leading(['-', '–'])
        && keeps_leading(['.', ','])
        && token.chars().filter(is_sign).all(|sign| target.contains(sign))
}

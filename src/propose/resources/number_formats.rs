//! Learns from the table how the target language writes numbers: "23,4" as "23.4", "1990er" as "1990s".
//!
//! In this file, a source token's *shape* is the token with placeholders for its runs of digits, such as
//! "0,0" or "0er". A *format* is its translation with slots for those runs. Each shape keeps its usual
//! formats.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::learn::weighted_texts::WeightedTexts;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::store::{Json, stored};

static DIGITS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d+").expect("a valid pattern"));
/// Stands for a run of digits in a format.
const DIGITS_SLOT: &str = "\0";
/// A shape keeps this many formats.
const FORMATS_KEPT: usize = 3;
/// Smoothing: each shape is taken to have this many more numbers in unseen formats.
const UNSEEN_COUNT: f32 = 1.0;
/// A format with a smaller share is an accident of alignment.
const LEAST_SHARE: f32 = 0.1;
/// The groups between thousands separators have this many digits.
const GROUP_DIGITS: usize = 3;

/// The target's formats for each shape of source number.
pub struct NumberFormats {
    /// Maps a shape to its formats, each with its share.
    formats: Json<BTreeMap<String, WeightedTexts>>,
    /// The source language's decimal mark, if the table shows it.
    decimal_mark: Json<Option<char>>,
}

stored!(NumberFormats { formats, decimal_mark });

impl NumberFormats {
    /// The name under which a model file holds the formats.
    pub const SECTION: &str = "source.number";

    /// Learns from the source words whose best translation has the same runs of digits, in the same order.
    /// Each such word counts once.
    pub fn learn(vocabulary: &SystemVocabulary) -> Self {
        let decimal_mark = usual_decimal_mark(vocabulary, has_one_decimal);
        let mut counts = BTreeMap::<String, WeightedTexts>::new();
        for (word, target) in vocabulary.best_pairs() {
            if word.contains(char::is_numeric) && digit_runs(target).eq(digit_runs(word)) {
                let format = DIGITS.replace_all(target, DIGITS_SLOT);
                counts.entry(shape(word, decimal_mark)).or_default().add(&format, 1.0);
            }
        }
        for formats in counts.values_mut() {
            *formats = std::mem::take(formats).normalised(UNSEEN_COUNT).best(FORMATS_KEPT);
        }
        Self { formats: Json(counts), decimal_mark: Json(decimal_mark) }
    }

    /// Writes a token's digits in each format of its shape that has at least [`LEAST_SHARE`]. Each result
    /// comes with its format's share.
    pub fn rewrite(&self, word: &str) -> Vec<(String, f32)> {
        let Some(formats) = self.formats.get(&shape(word, *self.decimal_mark)) else { return Vec::new() };
        let mut rewritten = Vec::new();
        for (format, share) in formats.iter().filter(|&(_, share)| share >= LEAST_SHARE) {
            let mut target = String::new();
            for (text, digits) in format.split(DIGITS_SLOT).zip(digit_runs(word).chain([""])) {
                target.extend([text, digits]);
            }
            rewritten.push((target, share));
        }
        rewritten
    }
}

/// Lists the runs of digits in a text: "12" and "500" in "12,500".
pub fn digit_runs(text: &str) -> impl Iterator<Item = &str> {
    DIGITS.find_iter(text).map(|run| run.as_str())
}

/// Returns the comma or the point, whichever more source words have as their decimal mark. `is_decimal` tells
/// whether a word is a decimal with a given mark. A tie goes to the point. Returns `None` if there are no
/// decimals.
pub fn usual_decimal_mark(vocabulary: &SystemVocabulary, is_decimal: fn(&str, char) -> bool) -> Option<char> {
    let count = |mark| vocabulary.sources.iter().filter(|word| is_decimal(word, mark)).count();
    let points = count('.');
    if count(',') > points { Some(',') } else { (points > 0).then_some('.') }
}

/// Tells whether the word is a number with one digit after the `mark`. Thousands come in threes, so
/// such a mark is surely a decimal one.
fn has_one_decimal(word: &str, mark: char) -> bool {
    let is_number = |digits: &str| digits.parse::<u32>().is_ok();
    word.split_once(mark)
        .is_some_and(|(whole, decimals)| decimals.len() == 1 && is_number(whole) && is_number(decimals))
}

/// Replaces each run of digits by "0", except a *group*: a run of exactly three digits after any character
/// but the decimal mark. Groups become "000" if they can be thousands, which needs the word's first run to
/// have at most three digits and no leading zero. Otherwise they become "999", as in "4711.250" and "0.125"
/// where the decimal mark is a comma.
fn shape(word: &str, decimal_mark: Option<char>) -> String {
    let first_run = digit_runs(word).next();
    let may_have_thousands =
        first_run.is_some_and(|run| run.chars().count() <= GROUP_DIGITS && !run.starts_with('0'));
    let group_placeholder = if may_have_thousands { "000" } else { "999" };
    let placeholder = |run: &Captures<'_>| {
        let mark = word[..run.get_match().start()].chars().next_back();
        let is_group = mark.is_some() && mark != decimal_mark && run[0].chars().count() == GROUP_DIGITS;
        if is_group { group_placeholder } else { "0" }
    };
    DIGITS.replace_all(word, placeholder).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::vocabulary;

    #[test]
    fn a_shape_tells_thousands_from_decimals() {
        let shapes = ["12.500", "4711.250", "0,125", "1990er"].map(|word| shape(word, Some(',')));
        assert_eq!(shapes, ["0.000", "0.999", "0,0", "0er"]);
    }

    #[test]
    fn the_decimal_mark_is_the_one_before_single_digits() {
        // Each string is a table of `source=target` pairs. The second is a tie, and the third has no
        // decimals.
        let mark = |pairs| usual_decimal_mark(&vocabulary(pairs, ""), has_one_decimal);
        assert_eq!(
            ["1,5=x 2.000=x 3.000=x", "1,5=x 2.5=x", "2.000=x"].map(mark),
            [Some(','), Some('.'), None]
        );
    }
}

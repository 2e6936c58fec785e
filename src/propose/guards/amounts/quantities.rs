//! Tells a quantity, whose marks (for decimals and thousands) differ between languages, from a version, a
//! section or a time.
//!
//! "3.11" is a quantity in "3.11 million", but not in "Python 3.11". The words beside the number decide: a
//! *label* before it speaks against a quantity, and a *measure* after it speaks for one. Apart from a few
//! signs, there is no list of either. A word is translated by the table, and the language model shows whether
//! its translation stands beside numbers with a comma or with a point. This assumes that the target language
//! writes quantities with a decimal comma, so that a point is left only in versions, sections and times.
//! `label_words.rs` learns more labels from the table.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::label_words::{LabelWords, is_decimal};
use crate::language::StopWords;
use crate::lexicon::Usage;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::ngrams::TargetWord;
use crate::propose::resources::usual_decimal_mark;
use crate::text::{is_capitalised, is_letter, tokens};

/// Matches a number with marks for thousands, and perhaps decimals, such as "12,500" and "1.250.000,75". It
/// does not match four or more groups with points, since four may be an IP address.
static WITH_THOUSANDS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[1-9]\d{0,2}((,\d{3})+(\.\d+)?|(\.\d{3}){1,2}(,\d+)?|(['’]\d{3})+([.,]\d+)?)$")
        .expect("a valid pattern")
});
/// Matches a number that could be a time of day, such as "9.30".
static TIME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^([01]?\d|2[0-4])\.[0-5]\d$").expect("a valid pattern"));
/// Matches a text that starts with a currency sign, or with a sign for per cent, per mille or degrees.
static MEASURE_SIGN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[\p{Sc}%‰°]").expect("a valid pattern"));
/// If the language model has a word's translations after no decimal, they are looked up after this many of
/// its commonest short whole numbers.
const WHOLE_NUMBERS_TRIED: usize = 30;
/// That word is a measure if it is typical after at least this many of those numbers.
const LEAST_WHOLE_NUMBERS: usize = 3;
/// A word is typical after a number if it is this much likelier there than anywhere, in log₁₀: ten times.
const LEAST_LOG_LIFT: f32 = 1.0;
/// Those whole numbers have at most this many digits, which leaves out years. Any word may follow a year.
const LONGEST_WHOLE_NUMBER: usize = 3;
/// Function words are known by their frequency, and in a small system a measure can be among the commonest
/// words. So a source word whose translations start with function words counts as a function word itself only
/// if it has at most this many letters.
const LONGEST_FUNCTION_WORD: usize = 4;
/// A translation with a lower p(target | source) is an accident of alignment.
const LEAST_PROBABILITY: f32 = 0.15;

/// What one system shows about the words around numbers.
pub struct Quantities {
    vocabulary: Arc<SystemVocabulary>,
    label_words: LabelWords,
    /// The language model's decimals with a point. A decimal has one or two digits after its mark, since
    /// three could be thousands.
    with_point: Vec<TargetWord>,
    /// The language model's decimals with a comma.
    with_comma: Vec<TargetWord>,
    /// The language model's commonest short whole numbers.
    whole_numbers: Vec<TargetWord>,
    /// The mark that most of the table's source decimals have. It is the point if there are none.
    source_decimal_mark: char,
    /// The fixed list of the source language's stop words. It is empty if that language is unknown.
    source_stop_words: StopWords,
}

/// Where a word stands, as seen from a number.
#[derive(Clone, Copy)]
enum Position {
    Before,
    After,
}

impl Quantities {
    pub fn new(vocabulary: &Arc<SystemVocabulary>, label_words: LabelWords) -> Self {
        let targets = &vocabulary.targets;
        let mut with_point = Vec::new();
        let mut with_comma = Vec::new();
        let mut whole_numbers = Vec::new();
        for word in targets.words().iter().filter(|word| word.starts_with(char::is_numeric)) {
            if is_decimal(word, '.') {
                with_point.push(targets.word(word));
            } else if is_decimal(word, ',') {
                with_comma.push(targets.word(word));
            } else if word.len() <= LONGEST_WHOLE_NUMBER && word.chars().all(char::is_numeric) {
                whole_numbers.push(targets.word(word));
            }
        }
        // The language model's words come most probable first.
        whole_numbers.truncate(WHOLE_NUMBERS_TRIED);

        let source_language = vocabulary.languages().source_lang;
        Self {
            vocabulary: Arc::clone(vocabulary),
            label_words,
            with_point,
            with_comma,
            whole_numbers,
            source_decimal_mark: usual_decimal_mark(vocabulary, is_decimal).unwrap_or('.'),
            source_stop_words: source_language.map(|language| language.stop_words()).unwrap_or_default(),
        }
    }

    /// Tells whether a source number has marks for thousands and lacks the source language's decimal mark, so
    /// that it is taken for a whole number.
    pub fn has_thousands_marks(&self, number: &str) -> bool {
        // Beside apostrophes, as in "1'250,5", a point or a comma is a decimal mark in any language.
        let has_decimals = number.contains(self.source_decimal_mark)
            || (number.contains(['\'', '’']) && number.contains(['.', ',']));
        WITH_THOUSANDS.is_match(number) && !has_decimals
    }

    /// Tells whether the `number` is a quantity at each occurrence whose neighbouring words `usage` records.
    /// `suffix` follows it in its token. A number without marks is none, and neither is one whose only mark
    /// is a point that does not fit thousands, if the source language has a decimal comma.
    pub fn is_quantity(&self, number: &str, suffix: &str, usage: &Usage) -> bool {
        let has_one_mark = number.matches(|character: char| !character.is_numeric()).count() == 1;
        // A single mark, as in "12,500", separates thousands only if it is not the source's decimal mark.
        let has_thousands =
            WITH_THOUSANDS.is_match(number) && (!has_one_mark || self.has_thousands_marks(number));
        // No language writes a version or a time with a comma.
        if has_thousands || (has_one_mark && number.contains(',')) {
            return usage.neighbours.iter().all(|[before, _]| !is_number_sign(before));
        }
        let has_decimal_point = has_one_mark && number.contains('.') && self.source_decimal_mark == '.';
        if !has_decimal_point {
            return false;
        }
        if MEASURE_SIGN.is_match(suffix) {
            return true;
        }

        // A measure's sign on either side settles it. Letters in the token, as in "3.5km", take the place of
        // the next word.
        let may_be_time = TIME.is_match(number);
        let attached_unit =
            suffix.split(|character| !is_letter(character)).find(|letters| !letters.is_empty());
        usage.neighbours.iter().all(|[before, after]| {
            let after = attached_unit.unwrap_or(after);
            let has_sign = MEASURE_SIGN.is_match(before) || MEASURE_SIGN.is_match(after);
            has_sign || (!self.is_label(before) && self.is_measure(after, may_be_time))
        })
    }

    /// Tells whether the word before a number is a sign such as "§", is capitalised like a name, or is a word
    /// such as "version" or "section". A word of the last kind has a likely translation that ends in a
    /// content word. It is also one of the `label_words`, or its translations are seen before more decimals
    /// with a point than with a comma.
    fn is_label(&self, word: &str) -> bool {
        if is_number_sign(word) || is_capitalised(word) {
            return true;
        }
        let is_content_word = |translation: &&str| !self.vocabulary.targets.is_function_word(translation);
        let count_before = |numbers| self.count_beside(word, Position::Before, numbers);
        self.touching_translations(word, Position::Before).iter().any(is_content_word)
            && (self.label_words.contains(word)
                || count_before(&self.with_point) > count_before(&self.with_comma))
    }

    /// Tells whether the word after a number is one such as "million" or "seconds", and not "pm" or
    /// "describes".
    fn is_measure(&self, word: &str, may_be_time: bool) -> bool {
        let targets = &self.vocabulary.targets;
        let translations = self.touching_translations(word, Position::After);
        let is_function_word = word.chars().count() <= LONGEST_FUNCTION_WORD
            && translations.iter().all(|translation| targets.is_function_word(translation));
        if translations.is_empty() || is_function_word || self.source_stop_words.contains(word) {
            return false;
        }
        if targets.pairs().is_empty() {
            // The language model has no bigrams to ask, so any word in lower case is taken for a measure,
            // unless the number may be a time.
            return !may_be_time && word.starts_with(char::is_lowercase);
        }

        let after_points = self.count_beside(word, Position::After, &self.with_point);
        let after_commas = self.count_beside(word, Position::After, &self.with_comma);
        // "pm" follows whole numbers too, so those prove nothing for a number that may be a time.
        after_commas > after_points
            || (after_points == 0 && !may_be_time && self.follows_whole_numbers(&translations))
    }

    /// Tells whether the target words are typical after several common whole numbers.
    fn follows_whole_numbers(&self, translations: &[&str]) -> bool {
        let targets = &self.vocabulary.targets;
        let words: Vec<TargetWord> = translations.iter().map(|word| targets.word(word)).collect();
        let is_typical_after = |number: &TargetWord, word: &TargetWord| {
            // These are log₁₀ p(word | number) and log₁₀ p(word).
            let scores = targets.pair_score(number, word).zip(word.score);
            scores.is_some_and(|(after_number, anywhere)| after_number - anywhere >= LEAST_LOG_LIFT)
        };
        let numbers = self
            .whole_numbers
            .iter()
            .filter(|number| words.iter().any(|word| is_typical_after(number, word)));
        numbers.count() >= LEAST_WHOLE_NUMBERS
    }

    /// Returns, of each likely translation of the word, the target word that would touch the number.
    fn touching_translations(&self, word: &str, position: Position) -> Vec<&str> {
        let Some(row) = self.vocabulary.sources.exact(word) else { return Vec::new() };
        let likely = self
            .vocabulary
            .translations(row)
            .filter(|(_, statistics)| statistics.probability >= LEAST_PROBABILITY);
        let touching = |phrase| match position {
            Position::Before => tokens(phrase).next_back(),
            Position::After => tokens(phrase).next(),
        };
        likely.filter_map(|(phrase, _)| touching(phrase)).collect()
    }

    /// Counts the `numbers` that the language model has seen with a translation of the source `word` in that
    /// position. A translation does not count if the word that touches the number is a function word.
    fn count_beside(&self, word: &str, position: Position, numbers: &[TargetWord]) -> usize {
        let targets = &self.vocabulary.targets;
        let content_words = self
            .touching_translations(word, position)
            .into_iter()
            .filter(|word| !targets.is_function_word(word));
        let translations: Vec<TargetWord> = content_words.map(|word| targets.word(word)).collect();
        let is_seen = |number: &&TargetWord| {
            translations.iter().any(|translation| match position {
                Position::Before => targets.pair_score(translation, number).is_some(),
                Position::After => targets.pair_score(number, translation).is_some(),
            })
        };
        numbers.iter().filter(is_seen).count()
    }
}

/// Tells whether the word is a sign such as "§" or "No.", after which digits name something and are no
/// amount.
fn is_number_sign(word: &str) -> bool {
    ["§", "#", "№"].contains(&word) || (word.starts_with(char::is_uppercase) && word.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ngrams::TargetWords;
    use crate::propose::testing::vocabulary;

    #[test]
    fn the_language_model_shows_labels_and_measures() {
        // The language model has "Abschnitt" before a point, which makes a label, and "Tonnen" after a comma,
        // which makes a measure. "sagt" only follows a point, and so is neither.
        let mut vocabulary =
            SystemVocabulary::clone(&vocabulary("section=Abschnitt tonnes=Tonnen says=sagt", "2.1 2,5"));
        let bigrams = [("Abschnitt", "2.1"), ("2,5", "Tonnen"), ("2.1", "sagt")];
        let bigrams = bigrams.map(|(first, second)| (TargetWords::pair_key(first, second), -1.0));
        vocabulary.targets = vocabulary.targets.with_pairs(bigrams.into());

        let quantities = Quantities::new(&Arc::new(vocabulary), LabelWords::default());
        assert!(quantities.is_label("section") && !quantities.is_label("says"));
        assert!(quantities.is_measure("tonnes", false) && !quantities.is_measure("says", false));
    }
}

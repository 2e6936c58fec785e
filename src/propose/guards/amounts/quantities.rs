//! Tells a quantity, whose marks follow the language, from a version, a section or a time.
//!
//! "3.11" is a quantity in "3.11 million", but not in "Python 3.11". The words beside it decide, by
//! what the table and the language model show of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::language::StopWords;
use crate::lexicon::Usage;
use crate::lexicon::entries::AlignedPair;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::ngrams::TargetWord;
use crate::store::{Json, stored};
use crate::text::{is_capitalised, is_letter, tokens};

static WITH_POINT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^\d+\.\d\d?$").expect("a valid pattern"));
static WITH_COMMA: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^\d+,\d\d?$").expect("a valid pattern"));
/// "12,500" and "1.250.000,75". Four groups with points may be an IP address.
static WITH_THOUSANDS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[1-9]\d{0,2}((,\d{3})+(\.\d+)?|(\.\d{3}){1,2}(,\d+)?|(['’]\d{3})+([.,]\d+)?)$")
        .expect("a valid pattern")
});
static TIME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^([01]?\d|2[0-4])\.[0-5]\d$").expect("a valid pattern"));
static MEASURE_SIGN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[\p{Sc}%‰°]").expect("a valid pattern"));
/// Without decimals before it, a word is a measure if it is ten times as likely as usual after three
/// of the commonest whole numbers.
const WHOLE_NUMBERS: usize = 30;
const LEAST_WHOLE_NUMBERS: usize = 3;
const LOG_LIFT: f32 = 1.0;
/// Years, which any word may follow, have more digits.
const LONGEST_WHOLE_NUMBER: usize = 3;
/// In a small system, a measure can be among the commonest words. So a function word must be short too.
const LONGEST_FUNCTION_WORD: usize = 4;
/// A rarer translation is an accident of alignment.
const LEAST_PROBABILITY: f32 = 0.15;

/// The source words after which the table leaves a decimal point as it is, such as "figure".
#[derive(Clone, Default)]
pub struct LabelWords {
    words: Json<BTreeSet<String>>,
}

stored!(LabelWords { words });

impl LabelWords {
    pub fn learn(sightings: &[AlignedPair]) -> Self {
        let mut votes = BTreeMap::<&str, f32>::new();
        for AlignedPair { source, target, probability, .. } in sightings {
            let Some((word, number)) = source.split_once(' ') else { continue };
            if number.starts_with(char::is_numeric) && WITH_POINT.is_match(number) {
                let is_unchanged = tokens(target).any(|written| written == number);
                *votes.entry(word).or_default() += if is_unchanged { *probability } else { -probability };
            }
        }
        let words = votes.into_iter().filter(|&(_, votes)| votes > 0.0).map(|(word, _)| word.to_owned());
        Self { words: Json(words.collect()) }
    }
}

pub struct Quantities {
    vocabulary: Arc<SystemVocabulary>,
    label_words: LabelWords,
    /// The numbers of each kind that the language model knows.
    with_point: Vec<TargetWord>,
    with_comma: Vec<TargetWord>,
    whole: Vec<TargetWord>,
    has_decimal_comma: bool,
    stop_words: StopWords,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Before,
    After,
}

impl Quantities {
    pub fn new(vocabulary: &Arc<SystemVocabulary>, label_words: LabelWords) -> Self {
        let targets = &vocabulary.targets;
        let numbers: Vec<&str> =
            targets.words().iter().filter(|word| word.starts_with(char::is_numeric)).collect();
        let of_kind = |is_of_kind: &dyn Fn(&str) -> bool| -> Vec<TargetWord> {
            numbers.iter().filter(|number| is_of_kind(number)).map(|number| targets.word(number)).collect()
        };
        let sources = vocabulary.sources.iter().filter(|word| word.starts_with(char::is_numeric));
        let count = |pattern: &Regex| sources.clone().filter(|word| pattern.is_match(word)).count();
        Self {
            with_point: of_kind(&|number| WITH_POINT.is_match(number)),
            with_comma: of_kind(&|number| WITH_COMMA.is_match(number)),
            whole: of_kind(&|number| {
                number.len() <= LONGEST_WHOLE_NUMBER && number.chars().all(char::is_numeric)
            }),
            has_decimal_comma: count(&WITH_COMMA) > count(&WITH_POINT),
            stop_words: vocabulary
                .languages()
                .source_lang
                .map(|language| language.stop_words())
                .unwrap_or_default(),
            label_words,
            vocabulary: Arc::clone(vocabulary),
        }
    }

    /// Whether all marks of a whole number part its thousands, in the source language.
    pub fn has_thousands_marks(&self, number: &str) -> bool {
        let decimal_mark = if self.has_decimal_comma { ',' } else { '.' };
        WITH_THOUSANDS.is_match(number) && !number.contains(decimal_mark)
    }

    /// Whether the `number` is a quantity wherever the text has it. `suffix` follows it in its token.
    pub fn is_quantity(&self, number: &str, suffix: &str, usage: &Usage) -> bool {
        let mut neighbours = usage.neighbours.iter();
        let has_one_mark = number.matches(|character: char| !character.is_numeric()).count() == 1;
        let is_thousands =
            WITH_THOUSANDS.is_match(number) && (!has_one_mark || self.has_thousands_marks(number));
        // No language writes a version or a time with a comma.
        if is_thousands || (has_one_mark && number.contains(',')) {
            return neighbours.all(|[before, _]| !is_number_sign(before));
        }
        if !has_one_mark || !number.contains('.') || self.has_decimal_comma {
            return false;
        }
        let may_be_time = TIME.is_match(number);
        let unit = suffix.split(|character| !is_letter(character)).find(|letters| !letters.is_empty());
        MEASURE_SIGN.is_match(suffix)
            || neighbours.all(|[before, after]| {
                let after = unit.unwrap_or(after);
                MEASURE_SIGN.is_match(before)
                    || MEASURE_SIGN.is_match(after)
                    || (!self.is_label(before) && self.is_measure(after, may_be_time))
            })
    }

    /// A name, or a word such as "version" or "section".
    fn is_label(&self, word: &str) -> bool {
        let is_content = |translation: &&str| !self.vocabulary.targets.is_function_word(translation);
        let has_content = self.translations(word, Side::Before).iter().any(is_content);
        let stands_before_points = || {
            self.label_words.words.contains(word)
                || self.count_beside(word, Side::Before, &self.with_point)
                    > self.count_beside(word, Side::Before, &self.with_comma)
        };
        is_number_sign(word) || is_capitalised(word) || (has_content && stands_before_points())
    }

    /// A word such as "million" or "seconds", but not "pm" or "describes".
    fn is_measure(&self, word: &str, may_be_time: bool) -> bool {
        let targets = &self.vocabulary.targets;
        let translations = self.translations(word, Side::After);
        let is_function_word = word.chars().count() <= LONGEST_FUNCTION_WORD
            && translations.iter().all(|translation| targets.is_function_word(translation));
        if translations.is_empty() || is_function_word || self.stop_words.contains(word) {
            return false;
        }
        if targets.pairs().is_empty() {
            return !may_be_time && word.starts_with(char::is_lowercase);
        }
        let [points, commas] =
            [&self.with_point, &self.with_comma].map(|numbers| self.count_beside(word, Side::After, numbers));
        let is_usual_after = |number: &&TargetWord| {
            translations.iter().map(|word| targets.word(word)).any(|word| {
                targets
                    .pair_score(number, &word)
                    .zip(word.score)
                    .is_some_and(|(after, alone)| after - alone >= LOG_LIFT)
            })
        };
        // "pm" follows whole numbers too.
        let follows_numbers =
            self.whole.iter().take(WHOLE_NUMBERS).filter(is_usual_after).count() >= LEAST_WHOLE_NUMBERS;
        commas > points || (points == 0 && !may_be_time && follows_numbers)
    }

    /// The word of each likely translation that would touch the number.
    fn translations(&self, word: &str, side: Side) -> Vec<&str> {
        let entries =
            self.vocabulary.sources.exact(word).into_iter().flat_map(|row| self.vocabulary.translations(row));
        let likely = entries.filter(|(_, evidence)| evidence.probability >= LEAST_PROBABILITY);
        let touching =
            |phrase| if side == Side::Before { tokens(phrase).next_back() } else { tokens(phrase).next() };
        likely.filter_map(|(phrase, _)| touching(phrase)).collect()
    }

    /// How many of the `numbers` the language model has seen with a translation of the `word` on that side.
    fn count_beside(&self, word: &str, side: Side, numbers: &[TargetWord]) -> usize {
        let targets = &self.vocabulary.targets;
        let content =
            self.translations(word, side).into_iter().filter(|word| !targets.is_function_word(word));
        let translations: Vec<TargetWord> = content.map(|word| targets.word(word)).collect();
        let is_seen = |number: &&TargetWord| {
            translations.iter().any(|translation| match side {
                Side::Before => targets.pair_score(translation, number).is_some(),
                Side::After => targets.pair_score(number, translation).is_some(),
            })
        };
        numbers.iter().filter(is_seen).count()
    }
}

/// After "No." or "§", digits name something and are no amount.
fn is_number_sign(word: &str) -> bool {
    ["§", "#", "№"].contains(&word) || (word.starts_with(char::is_uppercase) && word.ends_with('.'))
}

//! Learns from the phrase table how likely a term's target is to need each ending.
//!
//! The best translation of each frequent source word stands in for a term's target, unless it is a function
//! word or has several words. We look at the other forms of it that the system can write. An ending's rate is
//! the smoothed mean probability of the forms with that ending, each divided by the probability of its
//! source's likeliest translation. It runs from 0 to 1.
//!
//! Into Russian, "cell" is translated by "ячейки" and "ячейке" as well as "ячейка", so these endings
//! get high rates. Into English, "Zelle" is hardly ever "cells", but its plural "Zellen" is. So the
//! rates are learned apart for plural sources, and "-s" gets a high rate only there.

use foldhash::HashMap;

use super::attested::AttestedForm;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::morphology::{Ending, LanguageRules};
use crate::text::fold;

/// The rates are learned from this many of the table's most frequent source words.
const SOURCES_TO_LEARN_FROM: usize = 4000;
/// No rates are learned if the best translations of the frequent words have fewer inflected forms than this
/// in all.
const MIN_FORMS: usize = 200;
/// Each mean counts this many extra examples of the value zero, so that rare endings get low rates.
const SMOOTHING: f32 = 2.0;

/// The rates of a target language's endings.
#[derive(Default)]
pub struct EndingRates {
    /// The means for the frequent source words themselves, which are taken to be singular.
    for_singular: Means,
    /// The means for the regular plurals of those words, where the table has them. The target whose forms are
    /// looked up is still the singular's best translation.
    for_plural: Means,
}

/// The means, over many source words, of [`relative_probability`] for each form of the best translation.
#[derive(Default)]
struct Means {
    /// The mean for the best translation itself, which stands for a dictionary form.
    unchanged: SmoothedMean,
    by_ending: HashMap<Ending, SmoothedMean>,
}

#[derive(Default)]
struct SmoothedMean {
    sum: f32,
    count: f32,
}

impl EndingRates {
    /// Learns the rates, or returns `None` if it finds fewer than [`MIN_FORMS`] forms. `forms_of` lists the
    /// other forms of a target word.
    pub fn learn(
        table: &SystemVocabulary,
        source_morphology: &LanguageRules,
        forms_of: &dyn Fn(&str) -> Vec<AttestedForm>,
    ) -> Option<Self> {
        let mut rates = Self::default();
        let mut form_count = 0;
        for (row, source) in table.sources.iter().enumerate().take(SOURCES_TO_LEARN_FROM) {
            let Some((target, _)) = table.translations(row).next() else { continue };
            if target.contains(' ') || table.targets.is_function_word(target) {
                continue;
            }
            let forms = forms_of(target);
            form_count += forms.len();

            rates.for_singular.add(table, row, target, &forms);
            // `plurals` applies every rule that fits, so most of its results are no words. `find` accepts a
            // word in any case.
            let plural_row =
                source_morphology.plurals(&fold(source)).find_map(|plural| table.sources.find(&plural));
            if let Some(plural_row) = plural_row {
                rates.for_plural.add(table, plural_row, target, &forms);
            }
        }
        (form_count >= MIN_FORMS).then_some(rates)
    }

    /// The rate of an ending, for a source that is a plural or is not. An unseen ending has the rate 0.
    pub fn rate(&self, ending: &Ending, is_source_plural: bool) -> f32 {
        let means = if is_source_plural { &self.for_plural } else { &self.for_singular };
        means.by_ending.get(ending).map_or(0.0, SmoothedMean::value)
    }

    /// The rate at which a target stays in its dictionary form although its source is a plural.
    pub fn unchanged_rate_for_plural(&self) -> f32 {
        self.for_plural.unchanged.value()
    }
}

impl Means {
    /// Records how likely the source word in this `row` is to be translated by `target`, and by each
    /// of that target's other `forms`.
    fn add(&mut self, table: &SystemVocabulary, row: usize, target: &str, forms: &[AttestedForm]) {
        self.unchanged.add(relative_probability(table, row, target));
        for form in forms {
            let mean = self.by_ending.entry(form.ending.clone()).or_default();
            mean.add(relative_probability(table, row, &form.word));
        }
    }
}

impl SmoothedMean {
    fn add(&mut self, value: f32) {
        self.sum += value;
        self.count += 1.0;
    }

    fn value(&self) -> f32 {
        self.sum / (self.count + SMOOTHING)
    }
}

/// p(target | source) for the source word in this `row`, divided by that of its likeliest translation. The
/// likeliest need not be the best, which is chosen by the lexical weights too. It is 0 if the target is not
/// among the few best that the vocabulary keeps.
fn relative_probability(table: &SystemVocabulary, row: usize, target: &str) -> f32 {
    let Some(statistics) = table.statistics_of(row, target) else { return 0.0 };
    let probabilities = table.translations(row).map(|(_, other)| other.probability);
    statistics.probability / probabilities.fold(f32::MIN_POSITIVE, f32::max)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::testing::vocabulary;

    #[test]
    fn an_ending_that_only_plurals_use_has_a_rate_only_for_them() {
        let plural_ending = Ending { removed: String::new(), added: "s".into() };
        let forms_of = |word: &str| {
            let plural = AttestedForm { word: format!("{word}s"), ending: plural_ending.clone() };
            if word.ends_with('s') { Vec::new() } else { vec![plural] }
        };
        let learn = |nouns: usize| {
            // The table translates "a0" as "noun0", its plural "a0s" as "noun0s", and so on.
            let pairs: String =
                (0..nouns).map(|noun| format!("a{noun}=noun{noun} a{noun}s=noun{noun}s ")).collect();
            // The most frequent target words count as function words, so these must be more frequent than the
            // nouns.
            let function_words = "the of to in is ";
            EndingRates::learn(
                &vocabulary(&pairs, &function_words.repeat(50)),
                &LanguageRules::of(None),
                &forms_of,
            )
        };

        // `LanguageRules::of(None)` forms plurals as English does. Each noun gives one form, so 200 nouns
        // just reach `MIN_FORMS`. Each plural adds the value 1 to the mean, and `SMOOTHING` adds two zeros.
        let rates = learn(200).unwrap();
        assert_eq!(rates.rate(&plural_ending, true), 200.0 / 202.0);
        assert_eq!(rates.rate(&plural_ending, false), 0.0);
        assert_eq!(rates.unchanged_rate_for_plural(), 0.0);
        assert!(learn(199).is_none());
    }
}

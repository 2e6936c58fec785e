//! Chooses the inflected forms of one word of a term's target, and rates them.
//!
//! `attested.rs` supplies the words that are spelled like forms. Some only look so: "puerta" (door) is no
//! form of "puerto" (port). So each must pass a check against the phrase table. An ending has a
//! [rate](super::ending_rates) from 0 to 1, which says how likely a target is to need it. The lower the rate,
//! the stronger the evidence has to be. Without a table that is large enough to learn them from, the rates
//! are guessed from spelling, and only the safest endings pass.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;

use super::attested::{AttestedForm, AttestedWords};
use super::case::has_inner_capital;
use super::ending_rates::EndingRates;
use crate::language::Languages;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::morphology::LanguageRules;
use crate::text::{fold, tokens};

/// An ending with at least this rate is likely. `inflector.rs` scores a form in proportion to its rate up to
/// this value, beyond which the score rises no further. The value was chosen on dev sets.
pub const LIKELY_RATE: f32 = 0.25;
/// Below this rate, a form is accepted only if the table has it as a translation of the term, or of a related
/// source word (see [`WordForms::share_a_source`]).
const COMMON_RATE: f32 = 0.05;
/// Below this rate, the table must have the form as a translation of the term itself. An accepted form's rate
/// is raised to at least this.
const MIN_RATE: f32 = 0.01;
/// Where rates are guessed, an ending other than a regular plural's may add this many letters. A longer one
/// more often derives a new word.
const LONGEST_GUESSED_ENDING: usize = 2;
/// Where rates are guessed, the stem before such an ending needs this many letters. A shorter one is too
/// often shared by different words, as by "пол" (floor) and "поле" (field).
const SHORTEST_GUESSED_STEM: usize = 4;
/// A source word that was seen this often shows reliably what its best translation means.
const MIN_COUNT_TO_SHOW_MEANING: f32 = 3.0;

/// A form of a word or of a phrase, with a rate from 0 to 1 that says how likely a text is to need it.
pub struct RatedForm {
    pub text: String,
    pub rate: f32,
}

/// Chooses the forms of single target words.
pub struct WordForms {
    /// The words that the system can write, with the target language's rules. Its `forms_of` lists a word's
    /// seeming forms that pass a given test.
    attested: AttestedWords,
    /// The one-word entries of the phrase table, or the copy of them in a model. It is empty if there is only
    /// a binarised table.
    table: Arc<SystemVocabulary>,
    source_morphology: LanguageRules,
    /// This is `None` if the table is too small to learn from.
    rates: Option<EndingRates>,
    /// For each target word, the rows of the table's source words that have it alone as a translation.
    source_rows_by_target: HashMap<String, Vec<usize>>,
}

impl WordForms {
    /// The forms are taken from the target words of the `system`, and checked against the translations in
    /// `table`. That is the system's own vocabulary, unless a model's copy has to stand in for it.
    pub fn new(languages: &Languages, system: Arc<SystemVocabulary>, table: Arc<SystemVocabulary>) -> Self {
        let mut source_rows_by_target = HashMap::<String, Vec<usize>>::default();
        for row in 0..table.sources.len() {
            for (target, _) in table.translations(row).filter(|(target, _)| !target.contains(' ')) {
                source_rows_by_target.entry(target.to_owned()).or_default().push(row);
            }
        }

        let source_morphology = LanguageRules::of(languages.source_lang.as_ref());
        let attested = AttestedWords::new(system, LanguageRules::of(languages.target_lang.as_ref()));
        let rates =
            EndingRates::learn(&table, &source_morphology, &|word| attested.forms_of(word, &|_| true));
        Self { attested, table, source_morphology, rates, source_rows_by_target }
    }

    /// The rate of a target in its dictionary form. It is 1, except that for a plural source it is the
    /// learned rate, if there is one, at which targets stay uninflected.
    pub fn dictionary_form_rate(&self, is_source_plural: bool) -> f32 {
        match &self.rates {
            Some(rates) if is_source_plural => rates.unchanged_rate_for_plural().max(MIN_RATE),
            _ => 1.0,
        }
    }

    /// Lists the other forms of `word`, which is one word of a target for the term `source`.
    /// `is_source_plural` says whether the text has the term in its plural. Function words have no other
    /// forms, and nor have words with a capital after their first letter, such as "USB".
    pub fn other_forms(&self, source: &str, is_source_plural: bool, word: &str) -> Vec<RatedForm> {
        if self.attested.system.targets.is_function_word(word) || has_inner_capital(word) {
            return Vec::new();
        }
        let rate_of = |form: &AttestedForm| match &self.rates {
            Some(rates) => rates.rate(&form.ending, is_source_plural),
            None => self.guess_rate(word, form, is_source_plural),
        };
        let accepted =
            self.attested.forms_of(word, &|form| self.is_true_form(source, word, form, rate_of(form)));
        accepted
            .into_iter()
            .map(|form| RatedForm { rate: rate_of(&form).max(MIN_RATE), text: form.word })
            .collect()
    }

    /// Guesses a form's rate from its spelling. That is weak evidence, so the rate is 0 except for regular
    /// plurals and, if the language has a stemmer, for short endings on long stems. A plural source is
    /// likelier to need an ending, so its forms get a higher rate.
    fn guess_rate(&self, word: &str, form: &AttestedForm, is_source_plural: bool) -> f32 {
        let morphology = &self.attested.morphology;
        let stem_length = word.chars().count().saturating_sub(form.ending.removed.chars().count());
        // An ending must add something: "Druck" is what "Drucker" is derived from, and no form of it.
        let is_short_ending = (1..=LONGEST_GUESSED_ENDING).contains(&form.ending.added.chars().count());
        // Without a stemmer, nothing has checked that the two words have the same stem.
        let is_safe = morphology.has_stemmer() && is_short_ending && stem_length >= SHORTEST_GUESSED_STEM;

        if !is_safe && !morphology.is_plural(&fold(word), &fold(&form.word)) {
            0.0
        } else if is_source_plural {
            LIKELY_RATE
        } else {
            COMMON_RATE
        }
    }

    /// Whether `form` is an inflected form of `word`, and not a different word with a similar spelling.
    /// `source` is the term, and `rate` is that of the form's ending.
    fn is_true_form(&self, source: &str, word: &str, form: &AttestedForm, rate: f32) -> bool {
        if self.is_in_table(source, &form.word) {
            return true;
        }
        if rate < MIN_RATE {
            return false;
        }
        if self.share_a_source(source, word, &form.word) {
            return true;
        }
        rate >= COMMON_RATE && !self.is_other_word(word, form)
    }

    /// The rows of the table's source words that have this target word as a translation.
    fn source_rows(&self, target: &str) -> &[usize] {
        self.source_rows_by_target.get(target).map_or(&[], Vec::as_slice)
    }

    /// Whether the table translates `source` by `target`.
    fn is_in_table(&self, source: &str, target: &str) -> bool {
        self.table.sources.find(source).is_some_and(|row| self.source_rows(target).contains(&row))
    }

    /// Whether the table gives `form` for a word of the term's `source`, or for a source of the
    /// dictionary form `word`. Inflected forms of those source words count too.
    fn share_a_source(&self, source: &str, word: &str, form: &str) -> bool {
        let folded_source = |&row: &usize| fold(self.table.sources.get(row));
        let mut related: Vec<Cow<'_, str>> = self.source_rows(word).iter().map(folded_source).collect();
        related.extend(tokens(source).map(fold));

        let mut sources_of_form = self.source_rows(form).iter().map(folded_source);
        sources_of_form.any(|one| related.iter().any(|other| self.are_forms_of_one_source(&one, other)))
    }

    /// Whether two folded source words are equal, or differ by a short ending that the stemmer, if there is
    /// one, or a rule for plurals accepts.
    fn are_forms_of_one_source(&self, one: &str, other: &str) -> bool {
        one == other
            || self.source_morphology.ending(one, other).is_some()
            || self.source_morphology.ending(other, one).is_some()
    }

    /// Whether a `form` that shares no source with `word` is a different word. It is if it has a meaning of
    /// its own, as "Drucker" (printer) has beside "Druck" (pressure), or a plural of its own, as "puerta" has
    /// "puertas" beside "puerto" and "puertos". The first test applies only if the table has `word` as a
    /// translation too, and the second only to an ending that replaces letters, as a change of gender does.
    fn is_other_word(&self, word: &str, form: &AttestedForm) -> bool {
        let is_best_translation_of = |&row: &usize| {
            self.table.counts[row] >= MIN_COUNT_TO_SHOW_MEANING
                && self.table.translations(row).next().is_some_and(|(best, _)| best == form.word)
        };
        let has_own_meaning = !self.source_rows(word).is_empty()
            && self.source_rows(&form.word).iter().any(is_best_translation_of);
        let replaces_letters = !form.ending.removed.is_empty();
        has_own_meaning || (replaces_letters && self.has_plural(word) && self.has_plural(&form.word))
    }

    /// Whether the system can write a plural that consists of the whole word and an ending.
    fn has_plural(&self, word: &str) -> bool {
        let target_words = self.attested.system.targets.words();
        let mut plurals = self.attested.morphology.plurals(word);
        plurals.any(|plural| plural.starts_with(word) && target_words.exact(&plural).is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::testing::{languages, vocabulary};

    #[test]
    fn a_plural_source_raises_a_guessed_rate_and_a_word_with_its_own_meaning_is_no_form() {
        // The system can write "Drucker" and "Drucke", but "Drucker" is the best translation of "printer".
        // The table is too small to learn rates from.
        let table = vocabulary("pressure=Druck printer=Drucker", "Drucke");
        let word_forms = WordForms::new(&languages("en", "de"), table.clone(), table);
        for (is_source_plural, rate) in [(false, COMMON_RATE), (true, LIKELY_RATE)] {
            let forms = word_forms.other_forms("force", is_source_plural, "Druck");
            let rated: Vec<_> = forms.iter().map(|form| (form.text.as_str(), form.rate)).collect();
            assert_eq!(rated, [("Drucke", rate)]);
        }
    }
}

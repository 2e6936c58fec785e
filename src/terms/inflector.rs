//! Lists the forms of a term's target among which the decoder may choose, and scores them.
//!
//! A termbase has dictionary forms, but a Russian sentence needs "в ячейке" and not "в ячейка".
//! `word_forms.rs` gives the forms of each word of the target, with a [rate](super::ending_rates) from 0 to 1
//! that says how likely a text is to need that form. This file combines them into phrases by a beam search.
//! Two neighbouring words must have been seen together unless both are unchanged, which keeps an adjective in
//! agreement with its noun.

use std::sync::Arc;

use super::word_forms::{LIKELY_RATE, RatedForm, WordForms};
use crate::language::Languages;
use crate::lexicon::Scores;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::sort;
use crate::text::tokens;

/// The score of a form whose rate is at least [`LIKELY_RATE`], the rate from which an ending counts as
/// likely, unless the table has a higher one for it. Scores are on the scale of a phrase table's
/// probabilities.
const LIKELY_FORM_SCORE: f32 = 0.01;
/// The beam search keeps at most this many forms of a target, counting the unchanged one if it is among the
/// best.
const BEAM_SIZE: usize = 24;
/// A target with more words than this is a sentence or a title, and is not inflected.
const MAX_WORDS: usize = 6;

/// Inflects the targets of terms for one system.
pub struct Inflector {
    word_forms: WordForms,
    /// The one-word entries of the phrase table, whose scores a form can take over.
    table: Arc<SystemVocabulary>,
}

/// The first few words of a form of the target.
struct PartialForm {
    words: Vec<String>,
    /// The sum of the logarithms of the words' rates. An unchanged word has the rate 1.
    log_rate: f32,
}

impl Inflector {
    /// The forms are taken from the words that the `system` can write. The `table` holds the one-word entries
    /// of its phrase table, or the copy of them in a model. It is empty if there is only a binarised table.
    pub fn new(languages: &Languages, system: Arc<SystemVocabulary>, table: Arc<SystemVocabulary>) -> Self {
        Self { word_forms: WordForms::new(languages, system, Arc::clone(&table)), table }
    }

    /// Lists the `target` itself and then its other forms, each with its scores as a translation of `source`.
    /// `is_source_plural` says whether the text has the term in the plural, and `is_seen_pair` says whether
    /// the system has seen two target words side by side.
    pub fn forms(
        &self,
        source: &str,
        is_source_plural: bool,
        target: &str,
        is_seen_pair: &dyn Fn(&str, &str) -> bool,
    ) -> Vec<(String, Scores)> {
        // The unchanged target has the rate 1. For a plural source, it has the rate at which the table leaves
        // such a source's target in its dictionary form, if the table is large enough to tell.
        let rate = self.word_forms.dictionary_form_rate(is_source_plural);
        let mut forms = vec![RatedForm { text: target.to_owned(), rate }];
        let words: Vec<&str> = tokens(target).collect();
        // A target that equals its source is left untranslated, and so gets no endings.
        if words.len() <= MAX_WORDS && target != source {
            forms.extend(self.other_forms(source, is_source_plural, &words, is_seen_pair));
        }

        let mut scored_forms = Vec::new();
        for form in forms {
            let scores = self.scores(source, &form);
            scored_forms.push((form.text, scores));
        }
        scored_forms
    }

    /// Finds the likeliest forms of a target in which at least one of its `words` is changed. A
    /// form's rate is the geometric mean of the rates of its changed words.
    fn other_forms(
        &self,
        source: &str,
        is_source_plural: bool,
        words: &[&str],
        is_seen_pair: &dyn Fn(&str, &str) -> bool,
    ) -> Vec<RatedForm> {
        let mut beam = vec![PartialForm { words: Vec::new(), log_rate: 0.0 }];
        for (position, &word) in words.iter().enumerate() {
            let mut choices = self.word_forms.other_forms(source, is_source_plural, word);
            choices.push(RatedForm { text: word.to_owned(), rate: 1.0 });
            // The termbase vouches for two neighbours that are both unchanged.
            let may_follow = |previous: &str, next: &str| {
                (previous == words[position - 1] && next == word) || is_seen_pair(previous, next)
            };
            beam = extend_beam(&beam, &choices, &may_follow);
        }

        let mut forms = Vec::new();
        for form in beam {
            let changed_words = form.words.iter().zip(words).filter(|(new, old)| new != *old).count();
            if changed_words > 0 {
                let rate = (form.log_rate / changed_words as f32).exp();
                forms.push(RatedForm { text: form.words.join(" "), rate });
            }
        }
        forms
    }

    /// Scores a form in proportion to its rate, up to [`LIKELY_FORM_SCORE`]. If the table has the form as a
    /// translation of `source`, the table's direct and inverse probabilities each replace that score if they
    /// are higher.
    fn scores(&self, source: &str, form: &RatedForm) -> Scores {
        let score = LIKELY_FORM_SCORE * (form.rate / LIKELY_RATE).min(1.0);
        let source_row = self.table.sources.exact(source);
        match source_row.and_then(|row| self.table.statistics_of(row, &form.text)) {
            Some(entry) => Scores { direct: entry.probability.max(score), inverse: entry.inverse.max(score) },
            None => Scores::both(score),
        }
    }
}

/// Extends each partial form by each of the `choices` that may follow its last word, and keeps the best.
fn extend_beam(
    beam: &[PartialForm],
    choices: &[RatedForm],
    may_follow: &dyn Fn(&str, &str) -> bool,
) -> Vec<PartialForm> {
    let mut extended = Vec::new();
    for partial in beam {
        for choice in choices {
            if partial.words.last().is_none_or(|previous| may_follow(previous, &choice.text)) {
                let mut words = partial.words.clone();
                words.push(choice.text.clone());
                extended.push(PartialForm { words, log_rate: partial.log_rate + choice.rate.ln() });
            }
        }
    }
    sort::best_first(&mut extended, |partial| partial.log_rate);
    extended.truncate(BEAM_SIZE);
    extended
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::testing::{languages, vocabulary};

    /// Lists the target, and then its other forms in alphabetical order. The source is English, and the
    /// target is in `language`. The system can write the table's targets and `more_words`.
    fn forms(language: &str, table: &str, more_words: &str, source: &str, target: &str) -> Vec<String> {
        let table = vocabulary(table, more_words);
        let inflector = Inflector::new(&languages("en", language), table.clone(), table);
        let is_seen_pair = |first: &str, second: &str| (first, second) == ("контекстном", "списке");
        let mut forms: Vec<String> =
            inflector.forms(source, false, target, &is_seen_pair).into_iter().map(|(form, _)| form).collect();
        sort::ascending(&mut forms[1..]);
        forms
    }

    /// The system cannot write other forms, such as "ячейку". "ячмень" (barley) only starts alike.
    #[test]
    fn only_attested_forms_are_offered() {
        assert_eq!(
            forms("ru", "cell=клетка", "ячейке ячейки ячмень", "cell", "ячейка"),
            ["ячейка", "ячейке", "ячейки"]
        );
    }

    /// "puerta" looks like a form of "puerto". With the table it is rejected as the translation of "door",
    /// and without it because it has the plural "puertas".
    #[test]
    fn a_word_with_an_unrelated_source_or_a_plural_of_its_own_is_no_form() {
        assert_eq!(
            forms("es", "port=puerto door=puerta ports=puertos", "", "harbour", "puerto"),
            ["puerto", "puertos"]
        );
        let without_table = forms("es", "", "puerto puertos puerta puertas", "harbour", "puerto");
        assert!(!without_table.contains(&"puerta".to_owned()), "{without_table:?}");
    }

    /// "поля" is the regular plural of "поле" (field). "пол" (floor) and "пола" share only a short stem with
    /// it.
    #[test]
    fn without_a_table_a_short_word_gets_only_its_regular_plural() {
        assert_eq!(forms("ru", "", "пол пола поля", "field", "поле"), ["поле", "поля"]);
    }

    /// Each word has two other forms, but `forms` counts only "контекстном списке" as seen.
    #[test]
    fn the_words_of_a_phrase_must_have_been_seen_together() {
        let forms = forms("ru", "", "контекстном контекстным списке списка", "list", "контекстный список");
        assert_eq!(forms, ["контекстный список", "контекстном списке"]);
    }

    #[test]
    fn a_form_has_the_capital_of_the_target() {
        assert_eq!(forms("en", "", "client clients", "Kunde", "Client"), ["Client", "Clients"]);
        // The verb "listet" is no form of the noun.
        assert_eq!(forms("de", "", "Liste Listen listet", "list", "Liste"), ["Liste", "Listen"]);
    }

    #[test]
    fn the_table_teaches_that_a_plural_source_needs_a_plural_target() {
        // The table has 260 made-up words, each with a singular for its singular and a plural for its plural:
        // "xwaak=waak xwaaks=waaks".
        let stems = ('a'..='z').flat_map(|first| ('a'..='j').map(move |second| format!("w{first}{second}k")));
        let pairs: String = stems.map(|stem| format!("x{stem}={stem} x{stem}s={stem}s ")).collect();
        let table = vocabulary(&pairs, "villa villas");
        let inflector = Inflector::new(&languages("en", "en"), table.clone(), table);
        let best = |source, is_plural| {
            let forms = inflector.forms(source, is_plural, "villa", &|_, _| false);
            forms.into_iter().max_by(|a, b| a.1.direct.total_cmp(&b.1.direct)).unwrap().0
        };
        assert_eq!([best("house", false), best("houses", true)], ["villa", "villas"]);
    }
}

//! Lists the forms of a term's target among which the decoder may choose.
//!
//! A termbase has dictionary forms, but a Russian sentence needs "в ячейке" and not "в ячейка". The
//! forms come from the words that the system can write, so none is invented. A word that only looks
//! like a form ("puerta" beside "puerto") is kept out, because the table translates it from an
//! unrelated source. In a target of several words, each two neighbours must have been seen together.

use std::sync::Arc;

use foldhash::HashMap;

use super::endings::EndingRates;
use crate::language::Languages;
use crate::lexicon::Scores;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::morphology::{Ending, FormIndex, Morphology};
use crate::text::{capitalise, fold, is_capitalised, tokens};

/// The score of a likely form that the table does not have for the term.
const USUAL_SCORE: f32 = 0.01;
/// A form whose ending has this rate or a higher one gets the usual score. Chosen on dev sets.
const LIKELY_RATE: f32 = 0.25;
/// Below this rate, the table must show that the form has the same meaning as the target.
const COMMON_RATE: f32 = 0.05;
/// Below this one, the table must have the form as a translation of the term itself.
const LEAST_RATE: f32 = 0.01;
/// The rate of every ending, where there is no table to learn from.
const GUESSED_RATE: f32 = COMMON_RATE;
/// Without a table, a longer ending more often derives a new word than it inflects one.
const LONGEST_GUESSED_ENDING: usize = 2;
/// And a shorter stem is too often shared by different words, as "пол" is by "поле".
const SHORTEST_GUESSED_STEM: usize = 4;
/// A source word that was seen this often shows what its best translation means.
const COUNT_TO_SHOW_MEANING: f32 = 3.0;
const MOST_FORMS: usize = 24;
/// A longer target is a sentence or a title, and stays as it is.
const MOST_WORDS: usize = 6;

pub struct Inflector {
    /// The system at hand, for the words that it can write.
    system: Arc<SystemVocabulary>,
    /// Its text table's words, or those that a model has kept. It may be empty.
    table: Arc<SystemVocabulary>,
    source_language: Morphology,
    target_language: Morphology,
    index: FormIndex,
    rates: Option<EndingRates>,
    /// For each target word, the rows of the table's words that it translates.
    sources: HashMap<String, Vec<usize>>,
}

/// Some words of a form, and the sum of the logarithms of their rates.
type Partial = (Vec<String>, f32);

impl Inflector {
    pub fn new(languages: &Languages, system: Arc<SystemVocabulary>, table: Arc<SystemVocabulary>) -> Self {
        let mut sources = HashMap::<String, Vec<usize>>::default();
        for row in 0..table.sources.len() {
            for (target, _) in table.translations(row).filter(|(target, _)| !target.contains(' ')) {
                sources.entry(target.to_owned()).or_default().push(row);
            }
        }
        let mut inflector = Self {
            source_language: Morphology::of(languages.source_lang.as_ref()),
            target_language: Morphology::of(languages.target_lang.as_ref()),
            index: FormIndex::new(system.targets.words().iter()),
            rates: None,
            sources,
            system,
            table,
        };
        inflector.rates = EndingRates::learn(&inflector.table, &inflector.source_language, &|word| {
            inflector.attested(word, &|_, _| true)
        });
        inflector
    }

    /// The `target` itself and then its other forms, each with its scores as a translation of
    /// `source`. `is_seen_pair` says whether two words are attested side by side.
    pub fn forms(
        &self,
        source: &str,
        is_plural: bool,
        target: &str,
        is_seen_pair: &dyn Fn(&str, &str) -> bool,
    ) -> Vec<(String, Scores)> {
        let words: Vec<&str> = tokens(target).collect();
        let own_rate = self
            .rates
            .as_ref()
            .filter(|_| is_plural)
            .map_or(1.0, |rates| rates.of(None, true).max(LEAST_RATE));
        let mut forms = vec![(target.to_owned(), own_rate)];
        if words.len() <= MOST_WORDS && target != source {
            forms.extend(self.other_forms(source, is_plural, &words, is_seen_pair));
        }
        let scored = |(form, rate): (String, f32)| {
            let scores = self.scores(source, &form, rate);
            (form, scores)
        };
        forms.into_iter().map(scored).collect()
    }

    /// Each with the geometric mean of the rates of its changed words.
    fn other_forms(
        &self,
        source: &str,
        is_plural: bool,
        words: &[&str],
        is_seen_pair: &dyn Fn(&str, &str) -> bool,
    ) -> Vec<(String, f32)> {
        let mut partials: Vec<Partial> = vec![(Vec::new(), 0.0)];
        for (at, &word) in words.iter().enumerate() {
            let mut choices = self.forms_of_word(source, is_plural, word);
            choices.push((word.to_owned(), 1.0));
            let mut longer = Vec::new();
            for (start, logarithm) in &partials {
                for (choice, rate) in &choices {
                    let fits = start.last().is_none_or(|last| {
                        (last == words[at - 1] && choice == word) || is_seen_pair(last, choice)
                    });
                    if fits {
                        longer.push((
                            [&start[..], std::slice::from_ref(choice)].concat(),
                            logarithm + rate.ln(),
                        ));
                    }
                }
            }
            longer.sort_by(|a, b| b.1.total_cmp(&a.1));
            longer.truncate(MOST_FORMS);
            partials = longer;
        }
        let finished = |(form, logarithm): Partial| {
            let changed = form.iter().zip(words).filter(|(new, old)| new != *old).count();
            (changed > 0).then(|| (form.join(" "), (logarithm / changed as f32).exp()))
        };
        partials.into_iter().filter_map(finished).collect()
    }

    /// The other forms of one word of a target, each with its rate.
    fn forms_of_word(&self, source: &str, is_plural: bool, word: &str) -> Vec<(String, f32)> {
        if self.system.targets.is_function_word(word) || word.chars().skip(1).any(char::is_uppercase) {
            return Vec::new();
        }
        let rate = |form: &str, ending: &Ending| match &self.rates {
            Some(rates) => rates.of(Some(ending), is_plural),
            None => self.guessed_rate(word, form, ending, is_plural),
        };
        let is_form = |form: &str, ending: &Ending| match rate(form, ending) {
            // The table's own entry for the term shows that the form is a right one.
            _ if self.translates(source, form) => true,
            ..LEAST_RATE => false,
            _ if self.share_a_source(source, word, form) => true,
            ..COMMON_RATE => false,
            _ => !self.is_other_word(word, form, ending),
        };
        let forms = self.attested(word, &is_form).into_iter();
        let rated = |(form, ending): (String, Ending)| {
            let rate = rate(&form, &ending).max(LEAST_RATE);
            (form, rate)
        };
        forms.map(rated).collect()
    }

    /// The system's words that are spelled like forms of `word`, with its first capital. Stemming
    /// is slow, so the caller's own test `is_wanted` comes before it.
    fn attested(&self, word: &str, is_wanted: &dyn Fn(&str, &Ending) -> bool) -> Vec<(String, Ending)> {
        let targets = self.system.targets.words();
        let base = fold(word);
        // "Client" gets its forms from "client" only if the system never writes it with a capital.
        let borrows_lower_case =
            is_capitalised(word) && targets.exact(word).is_none() && targets.exact(&base).is_some();
        let as_form = |place: usize| {
            let form = targets.get(place);
            let has_own_case = is_capitalised(form) == (is_capitalised(word) && !borrows_lower_case);
            if !has_own_case || form.chars().skip(1).any(char::is_uppercase) {
                return None;
            }
            let folded = fold(form);
            let ending = Ending::between(&base, &folded)?;
            let form = if borrows_lower_case { capitalise(form) } else { form.to_owned() };
            (is_wanted(&form, &ending) && self.target_language.have_same_stem(&base, &folded))
                .then_some((form, ending))
        };
        self.index.forms_of(&base).into_iter().filter_map(as_form).collect()
    }

    /// Spelling alone is weak evidence, so only the safer endings pass.
    fn guessed_rate(&self, word: &str, form: &str, ending: &Ending, is_plural: bool) -> f32 {
        let stem = word.chars().count().saturating_sub(ending.removed.chars().count());
        // "Druck" is what "Drucker" is derived from, and no form of it.
        let is_short_ending = (1..=LONGEST_GUESSED_ENDING).contains(&ending.added.chars().count());
        let is_safe = self.target_language.has_stemmer() && is_short_ending && stem >= SHORTEST_GUESSED_STEM;
        if !is_safe && !self.target_language.is_plural(&fold(word), &fold(form)) {
            0.0
        } else if is_plural {
            LIKELY_RATE
        } else {
            GUESSED_RATE
        }
    }

    fn translates(&self, source: &str, target: &str) -> bool {
        let row = self.table.sources.find(source);
        row.is_some_and(|row| self.sources.get(target).is_some_and(|rows| rows.contains(&row)))
    }

    /// Whether the form translates the term's `source`, or a source of its dictionary form `word`, in any of their forms.
    fn share_a_source(&self, source: &str, word: &str, form: &str) -> bool {
        let sources_of = |target: &str| {
            self.sources.get(target).into_iter().flatten().map(|&row| fold(self.table.sources.get(row)))
        };
        let related: Vec<_> = sources_of(word).chain(tokens(source).map(fold)).collect();
        sources_of(form).any(|own| related.iter().any(|other| self.are_same_source(&own, other)))
    }

    /// For a form that shares no source with `word`. It is another word if it has a meaning of its
    /// own, as "Drucker" has beside "Druck", or a plural of its own.
    fn is_other_word(&self, word: &str, form: &str, ending: &Ending) -> bool {
        let is_its_meaning = |&row: &usize| {
            self.table.counts[row] >= COUNT_TO_SHOW_MEANING
                && self.table.translations(row).next().is_some_and(|(best, _)| best == form)
        };
        let has_own_meaning = self.sources.contains_key(word)
            && self.sources.get(form).is_some_and(|rows| rows.iter().any(is_its_meaning));
        has_own_meaning || (!ending.removed.is_empty() && self.have_plurals_of_their_own(word, form))
    }

    fn are_same_source(&self, one: &str, other: &str) -> bool {
        let language = &self.source_language;
        one == other || language.ending(one, other).or_else(|| language.ending(other, one)).is_some()
    }

    /// "puerto" and "puerta" are two words, since there are both "puertos" and "puertas".
    fn have_plurals_of_their_own(&self, word: &str, form: &str) -> bool {
        let has_plural = |word: &str| {
            let mut plurals = self.target_language.plurals(word);
            plurals.any(|plural| plural.starts_with(word) && self.system.targets.score(&plural).is_some())
        };
        has_plural(word) && has_plural(form)
    }

    /// The table's own scores for the pair, if they are higher than the form's rate gives.
    fn scores(&self, source: &str, form: &str, rate: f32) -> Scores {
        let least = USUAL_SCORE * (rate / LIKELY_RATE).min(1.0);
        let mut entries =
            self.table.sources.exact(source).into_iter().flat_map(|row| self.table.translations(row));
        match entries.find(|(target, _)| *target == form) {
            Some((_, evidence)) => {
                Scores { direct: evidence.probability.max(least), inverse: evidence.inverse.max(least) }
            }
            None => Scores::both(least),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::testing::{languages, vocabulary};

    fn forms(language: &str, table: &str, more_words: &str, source: &str, target: &str) -> Vec<String> {
        let table = vocabulary(table, more_words);
        let inflector = Inflector::new(&languages("en", language), table.clone(), table);
        let is_seen_pair = |first: &str, second: &str| (first, second) == ("контекстном", "списке");
        let mut forms: Vec<String> =
            inflector.forms(source, false, target, &is_seen_pair).into_iter().map(|(form, _)| form).collect();
        forms[1..].sort();
        forms
    }

    #[test]
    fn only_attested_forms_are_offered() {
        assert_eq!(
            forms("ru", "cell=клетка", "ячейке ячейки ячмень", "cell", "ячейка"),
            ["ячейка", "ячейке", "ячейки"]
        );
    }

    #[test]
    fn a_word_with_an_unrelated_source_or_a_plural_of_its_own_is_no_form() {
        assert_eq!(
            forms("es", "port=puerto door=puerta ports=puertos", "", "harbour", "puerto"),
            ["puerto", "puertos"]
        );
        let without_table = forms("es", "", "puerto puertos puerta puertas", "harbour", "puerto");
        assert!(!without_table.contains(&"puerta".to_owned()), "{without_table:?}");
    }

    #[test]
    fn without_a_table_a_short_word_gets_only_its_regular_plural() {
        assert_eq!(forms("ru", "", "пол пола поля", "field", "поле"), ["поле", "поля"]);
    }

    #[test]
    fn the_words_of_a_phrase_must_have_been_seen_together() {
        let forms = forms("ru", "", "контекстном контекстным списке списка", "list", "контекстный список");
        assert_eq!(forms, ["контекстный список", "контекстном списке"]);
    }

    #[test]
    fn a_form_has_the_capital_of_the_target() {
        assert_eq!(forms("en", "", "client clients", "Kunde", "Client"), ["Client", "Clients"]);
        assert_eq!(forms("de", "", "Liste Listen listet", "list", "Liste"), ["Liste", "Listen"]);
    }

    #[test]
    fn the_table_teaches_that_a_plural_source_needs_a_plural_target() {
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

//! Decides whether a word of the text is a word of a term.
//!
//! The two may differ in their ending ("cells" for "cell") or in their case ("Cell"). Either can
//! also make another word: "news" is no form of "new", and "may" is not "May". Where there is a
//! phrase table, it settles such doubts, since different words have unrelated translations.

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::atoms::without_optional_marks;
use crate::language::{Casing, Languages, StopWords};
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::morphology::{Ending, FormIndex, Morphology, without_accents};
use crate::text::{fold, is_capitalised, tokens};

/// A word in capitals of up to this length is an acronym, and never the lower-case word.
const LONGEST_ACRONYM: usize = 4;
/// The table must have seen a word and its plural this often to show that they are unrelated.
const COUNT_AGAINST_PLURAL: f32 = 50.0;
/// The same for a word in another case, or with another ending.
const COUNT_AGAINST_OTHERS: f32 = 5.0;
/// Two translations are related if they start with this many equal letters.
const RELATED_START: usize = 3;
/// The forms of so many of the table's most frequent words show what each ending does.
const WORDS_TO_LEARN_FROM: usize = 5000;
/// An ending inflects if at least this share of the forms with it are translated like their
/// bases. Chosen on dev sets.
const INFLECTING_SHARE: f32 = 0.4;
/// That share starts from so many forms that were not.
const SMOOTHING: f32 = 4.0;

/// In a language that capitalises its nouns, more than this share of the common words have a capital.
const CAPITALISED_NOUNS: f32 = 0.25;

/// How well a span of the text fits a term. The best comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Same,
    OtherCase,
    /// A form that the table translates like the term's own word, as it does most with that ending.
    OtherForm,
    Plural,
    /// It may be a form of the term, but nothing shows that. It is reported, and gets no term.
    DoubtfulForm,
    /// Its case makes it another word. It is reported, and gets no term.
    OtherWord,
}

impl Likeness {
    pub fn is_match(self) -> bool {
        self <= Self::Plural
    }
}

/// All that is known of the source language's words.
pub struct SourceLanguage {
    pub(super) casing: Casing,
    morphology: Morphology,
    target_morphology: Morphology,
    stop_words: StopWords,
    /// Empty if there is no text table, and no model that was trained on one.
    table: Arc<SystemVocabulary>,
    /// In a system that was trained on lower-cased text, case tells nothing.
    pub(super) is_cased: bool,
    /// The endings that inflect a word, each with whether that word is capitalised. German "-er"
    /// inflects an adjective, but derives a new noun. They are learned when first needed.
    inflecting: OnceLock<HashSet<(Ending, bool)>>,
}

impl SourceLanguage {
    pub fn new(languages: &Languages, table: Arc<SystemVocabulary>) -> Self {
        let language = languages.source_lang.as_ref();
        Self {
            casing: Casing::of(language),
            morphology: Morphology::of(language),
            target_morphology: Morphology::of(languages.target_lang.as_ref()),
            stop_words: language.map(|language| language.stop_words()).unwrap_or_default(),
            is_cased: !table.is_source_lower_case(),
            inflecting: OnceLock::new(),
            table,
        }
    }

    /// For a text without a single capital, whatever the table shows.
    pub fn lower_cased(self) -> Self {
        Self { is_cased: false, ..self }
    }

    pub fn casing(&self) -> Casing {
        self.casing
    }

    /// How a word of the text relates to a different word of a term. Both are given in lower case.
    pub(super) fn by_ending(&self, base: &str, word: &str, is_capitalised: bool) -> Option<Likeness> {
        if self.stop_words.contains(word) {
            return None;
        }
        if self.morphology.is_plural(base, word) {
            let is_other_word =
                self.are_unrelated(base, word, COUNT_AGAINST_PLURAL) || self.is_singular(word);
            return Some(if is_other_word { Likeness::DoubtfulForm } else { Likeness::Plural });
        }
        let ending = self.morphology.ending(base, word)?;
        let inflects = || {
            let is_usual =
                self.inflecting.get_or_init(|| self.learn_inflecting()).contains(&(ending, is_capitalised));
            is_usual && !self.are_unrelated(base, word, COUNT_AGAINST_OTHERS)
        };
        if self.are_translated_alike(base, word) || inflects() {
            Some(Likeness::OtherForm)
        } else {
            self.morphology.has_stemmer().then_some(Likeness::DoubtfulForm)
        }
    }

    /// Whether the case of a text's `word` makes it another word than the term's `own`.
    ///
    /// Some termbases start every entry with a capital, and only in the others does a
    /// `first_capital_count`. `is_common` says whether the system knows the text's word.
    pub(super) fn is_other_word(
        &self,
        own: &str,
        word: &str,
        first_capital_counts: bool,
        is_common: bool,
    ) -> bool {
        if is_acronym(own) && !is_acronym(word) {
            return !is_capitalised(word) || self.stop_words.contains(word);
        }
        if is_acronym(word) && !is_acronym(own) {
            return self.stop_words.contains(own) || self.are_unrelated(own, word, COUNT_AGAINST_OTHERS);
        }
        let has_lost_capitals = own.contains(char::is_uppercase) && !word.contains(char::is_uppercase);
        if !has_lost_capitals || !is_common {
            return false;
        }
        first_capital_counts
            || has_inner_capital(own)
            || self.stop_words.contains(word)
            || self.are_unrelated(own, word, COUNT_AGAINST_OTHERS)
    }

    fn learn_inflecting(&self) -> HashSet<(Ending, bool)> {
        let sources = &self.table.sources;
        let index = FormIndex::new(sources.iter());
        // How many forms have each ending, and how many of them are translated like their bases.
        let mut counts = HashMap::<(Ending, bool), (f32, f32)>::default();
        for base in sources.iter().take(WORDS_TO_LEARN_FROM) {
            let folded = fold(base);
            let forms = index.forms_of(&folded).into_iter().map(|row| sources.get(row));
            for form in forms.filter(|form| is_capitalised(form) == is_capitalised(base)) {
                let Some(ending) = self.morphology.ending(&folded, &fold(form)) else { continue };
                let (all, alike) = counts.entry((ending, is_capitalised(base))).or_default();
                *all += 1.0;
                *alike +=
                    f32::from(self.are_translated_alike(base, form) || self.are_translated_alike(form, base));
            }
        }
        let is_inflecting =
            |(_, (all, alike)): &(_, (f32, f32))| alike / (all + SMOOTHING) >= INFLECTING_SHARE;
        counts.into_iter().filter(is_inflecting).map(|(ending, _)| ending).collect()
    }

    /// Whether the table has a plural of the word, which then is none itself: "Reise" has "Reisen",
    /// so it is not the plural of "Reis".
    fn is_singular(&self, word: &str) -> bool {
        let Some(own) = self.best_translation(word) else { return false };
        let mut of_plurals =
            self.morphology.plurals(word).filter_map(|plural| self.best_translation(&plural));
        of_plurals.any(|of_plural| self.target_morphology.is_plural(&own, &of_plural))
    }

    fn best_translation(&self, word: &str) -> Option<String> {
        let (phrase, _) = self.table.translations(self.table.sources.find(word)?).next()?;
        Some(fold(self.table.targets.core(phrase)).into_owned()).filter(|core| !core.is_empty())
    }

    /// Whether common nouns have a capital, as in German. A term's first capital then tells its word class.
    pub(super) fn capitalises_nouns(&self) -> bool {
        let is_common_word = |&row: &usize| {
            self.table
                .translations(row)
                .next()
                .is_some_and(|(phrase, _)| phrase.starts_with(char::is_lowercase))
        };
        let common: Vec<usize> =
            (0..self.table.sources.len().min(WORDS_TO_LEARN_FROM)).filter(is_common_word).collect();
        let capitalised = common.iter().filter(|&&row| is_capitalised(self.table.sources.get(row))).count();
        capitalised as f32 > CAPITALISED_NOUNS * common.len() as f32
    }

    pub(super) fn has_table(&self) -> bool {
        !self.table.sources.is_empty()
    }

    /// Whether the table has seen both words often enough, and has no related translations for them.
    fn are_unrelated(&self, one: &str, other: &str, least_count: f32) -> bool {
        let starts = |word: &str| {
            let row = self.table.sources.find(word)?;
            let count = self.table.counts[row];
            let is_exact = self.table.sources.get(row) == word || !word.contains(char::is_uppercase);
            // A table without counts has zeros.
            let is_well_known = is_exact && (count >= least_count || count == 0.0);
            let words =
                self.table.translations(row).flat_map(|(phrase, _)| tokens(self.table.targets.core(phrase)));
            is_well_known.then(|| words.map(start_of).collect::<Vec<String>>())
        };
        match (starts(one), starts(other)) {
            (Some(ones), Some(others)) => !ones.iter().any(|start| others.contains(start)),
            _ => false,
        }
    }

    /// Whether the words have the same best translation, or `word` has the plural of `base`'s.
    fn are_translated_alike(&self, base: &str, word: &str) -> bool {
        let (Some(of_base), Some(of_word)) = (self.best_translation(base), self.best_translation(word))
        else {
            return false;
        };
        let is_plural = self.target_morphology.is_plural(&of_base, &of_word)
            && Ending::between(&of_base, &of_word).is_some();
        of_base == of_word || is_plural
    }
}

fn start_of(word: &str) -> String {
    without_accents(&fold(word)).chars().take(RELATED_START).collect()
}

fn has_inner_capital(word: &str) -> bool {
    word.chars().skip(1).any(char::is_uppercase)
}

fn is_acronym(word: &str) -> bool {
    has_inner_capital(word)
        && word.chars().filter(|letter| letter.is_uppercase()).count() >= 2
        && word.trim_end_matches(char::is_lowercase).chars().count() <= LONGEST_ACRONYM
}

/// Whether two words have their capitals in the same places, as far as both go.
pub(super) fn have_same_case(one: &str, other: &str) -> bool {
    let one = without_optional_marks(one);
    let other = without_optional_marks(other);
    one.chars().zip(other.chars()).all(|(own, seen)| own.is_uppercase() == seen.is_uppercase())
}

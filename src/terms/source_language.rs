//! Decides whether a word of a text is an inflected form of a term's word.
//!
//! "cells" is a form of "cell", but "news" is none of "new". A regular plural is accepted unless the phrase
//! table speaks against it. Any other ending is accepted only if the table speaks for it. It does if it
//! translates the two words alike. It also does if it translates many other words with that ending like their
//! bases, and does not show these two to be unrelated.
//!
//! In this file, a *base* is the word that an ending is put on, such as the term's word. Two words are
//! *translated alike* if the form's best translation is the base's, or the plural of that. They are
//! *unrelated* if the table has seen both often enough, and no words of their translations start alike.

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::match_kind::MatchKind;
use super::table_evidence::TableEvidence;
use crate::language::{Casing, Languages, StopWords};
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::morphology::{Ending, FormIndex, LanguageRules};
use crate::text::{fold, is_capitalised};

/// The endings that inflect are learned from the forms of this many of the table's most frequent words.
const BASES_TO_LEARN_FROM: usize = 5000;
/// An ending inflects if at least this share of the forms with it are translated like their
/// bases. The value was chosen on dev sets.
const INFLECTING_SHARE: f32 = 0.4;
/// This number is added to the count of forms before it is used for [`INFLECTING_SHARE`], so that a few forms
/// prove nothing.
const SMOOTHING: f32 = 4.0;

/// What is needed to match terms in the source language: its rules for case and endings, its stop words, and
/// a phrase table's translations.
pub struct SourceLanguage {
    casing: Casing,
    morphology: LanguageRules,
    pub(super) stop_words: StopWords,
    pub(super) evidence: TableEvidence,
    /// Whether the text is taken to keep its capitals. It is false if the table's source words are
    /// lower-cased, and after [`Self::lower_cased`]. Case then tells nothing.
    pub(super) is_cased: bool,
    /// The endings that inflect a word and do not derive a new one. They are learned when first needed.
    inflecting_endings: OnceLock<HashSet<CasedEnding>>,
}

/// An ending, together with the case of the word that takes it. The case stands in for the word
/// class: German "-er" inflects an adjective, but derives a new word from a (capitalised) noun.
#[derive(PartialEq, Eq, Hash)]
struct CasedEnding {
    ending: Ending,
    is_capitalised: bool,
}

/// For one ending: how many of the table's words are spelled as a base with it, and how many of those are
/// translated like their base.
#[derive(Default)]
struct FormCounts {
    all: f32,
    translated_like_base: f32,
}

impl SourceLanguage {
    /// The `table` may be empty. Then regular plurals are the only forms that match.
    pub fn new(languages: &Languages, table: Arc<SystemVocabulary>) -> Self {
        let language = languages.source_lang.as_ref();
        let target_morphology = LanguageRules::of(languages.target_lang.as_ref());
        Self {
            casing: Casing::of(language),
            morphology: LanguageRules::of(language),
            stop_words: language.map(|language| language.stop_words()).unwrap_or_default(),
            is_cased: !table.is_source_lower_case(),
            evidence: TableEvidence { table, target_morphology },
            inflecting_endings: OnceLock::new(),
        }
    }

    /// Makes terms match in any case, whatever the table shows. This suits a text without a single capital.
    pub fn lower_cased(self) -> Self {
        Self { is_cased: false, ..self }
    }

    /// The language's rules for case folding.
    pub fn casing(&self) -> Casing {
        self.casing
    }

    /// Says whether a text's `word` is a plural, another form or a doubtful form of a term's word `base`. A
    /// doubtful form is spelled like a form, but the table does not bear that out, so it is only a near
    /// match. Returns `None` if `word` is a stop word, or no form at all. Both words are folded, and
    /// `is_capitalised` says how the text spells its word.
    pub(super) fn compare_endings(&self, base: &str, word: &str, is_capitalised: bool) -> Option<MatchKind> {
        if self.stop_words.contains(word) {
            return None;
        }
        if self.morphology.is_plural(base, word) {
            // The table speaks against a plural if the two words' translations are unrelated. Here it must
            // have seen the words more often than for `are_unrelated` below. It also does if it translates a
            // plural of `word` itself as a plural: "Reise" has "Reisen", so it is not the plural of "Reis".
            let is_other_word = self.evidence.is_unrelated_plural(base, word)
                || self.evidence.is_singular(word, &self.morphology);
            return Some(if is_other_word { MatchKind::DoubtfulForm } else { MatchKind::Plural });
        }

        // There is an ending only if the words differ by a short one, and any stemmer gives them the same
        // stem.
        let ending = CasedEnding { ending: self.morphology.ending(base, word)?, is_capitalised };
        let is_form = self.evidence.are_translated_alike(base, word)
            || (self.is_inflecting(&ending) && !self.evidence.are_unrelated(base, word));
        if is_form {
            Some(MatchKind::OtherForm)
        } else if self.morphology.has_stemmer() {
            Some(MatchKind::DoubtfulForm)
        } else {
            // Without a stemmer, the words share only their first letters, which is not worth reporting.
            None
        }
    }

    fn is_inflecting(&self, ending: &CasedEnding) -> bool {
        self.inflecting_endings.get_or_init(|| self.learn_inflecting_endings()).contains(ending)
    }

    /// Finds the endings whose forms the table often translates like their bases. A form counts only if it
    /// and its base both start with a capital, or neither does.
    fn learn_inflecting_endings(&self) -> HashSet<CasedEnding> {
        let sources = &self.evidence.table.sources;
        let form_index = FormIndex::new(sources.iter());
        let mut counts_by_ending = HashMap::<CasedEnding, FormCounts>::default();
        for base in sources.iter().take(BASES_TO_LEARN_FROM) {
            let folded_base = fold(base);
            // These rows are found by spelling alone.
            for row in form_index.forms_of(&folded_base) {
                let form = sources.get(row);
                if is_capitalised(form) != is_capitalised(base) {
                    continue;
                }
                let Some(ending) = self.morphology.ending(&folded_base, &fold(form)) else { continue };
                let ending = CasedEnding { ending, is_capitalised: is_capitalised(base) };
                let counts = counts_by_ending.entry(ending).or_default();
                counts.all += 1.0;
                // `are_translated_alike` allows only its second word to have the plural translation, but here
                // either word may have it.
                if self.evidence.are_translated_alike(base, form)
                    || self.evidence.are_translated_alike(form, base)
                {
                    counts.translated_like_base += 1.0;
                }
            }
        }

        let mut inflecting = HashSet::default();
        for (ending, counts) in counts_by_ending {
            if counts.translated_like_base / (counts.all + SMOOTHING) >= INFLECTING_SHARE {
                inflecting.insert(ending);
            }
        }
        inflecting
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::testing::{languages, vocabulary};

    #[test]
    fn three_examples_teach_that_an_ending_inflects_words_of_their_case() {
        // Two examples of "-em" give the share 2 / (2 + 4), which is under 0.4. Three give 3 / (3 + 4).
        let two_examples = "klein=small kleinem=small grün=green grünem=green";
        let three_examples = format!("{two_examples} schnell=fast schnellem=fast");
        // The examples are in lower case, so they teach nothing about a capitalised word.
        let compare = |pairs: &str, is_capitalised| {
            let german = SourceLanguage::new(&languages("de", "en"), vocabulary(pairs, ""));
            german.compare_endings("schmal", "schmalem", is_capitalised)
        };
        assert_eq!(compare(two_examples, false), Some(MatchKind::DoubtfulForm));
        assert_eq!(compare(&three_examples, false), Some(MatchKind::OtherForm));
        assert_eq!(compare(&three_examples, true), Some(MatchKind::DoubtfulForm));
    }
}

//! Finds the words that a system can write and that are spelled like inflected forms of a given word.
//!
//! Such a form is attested: it occurs in the system's target vocabulary, so it is not invented. It differs
//! from the word by a short ending, and has a first capital exactly if the word has. If the language has a
//! Snowball stemmer, the form must also have the word's stem or be its regular plural. For "Liste", that
//! finds "Listen" but not the verb "listet". Spelling can mislead, so `word_forms.rs` checks the results
//! against the phrase table.

use std::sync::Arc;

use super::case::has_inner_capital;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::morphology::{Ending, FormIndex, LanguageRules};
use crate::text::{capitalise, fold, is_capitalised};

/// A word of the system that is spelled like a form of another word.
pub struct AttestedForm {
    pub word: String,
    /// The ending that turns the dictionary form into this one.
    pub ending: Ending,
}

/// A system's target words, indexed for the search for forms.
pub struct AttestedWords {
    pub system: Arc<SystemVocabulary>,
    /// The morphology of the target language.
    pub morphology: LanguageRules,
    /// Finds the rows of the target words that may be a given word with another ending.
    index: FormIndex,
}

impl AttestedWords {
    pub fn new(system: Arc<SystemVocabulary>, morphology: LanguageRules) -> Self {
        let index = FormIndex::new(system.targets.words().iter());
        Self { system, morphology, index }
    }

    /// Lists the other forms of `word` that pass the test `is_wanted`. They start with a capital exactly if
    /// `word` does, and a spelling with an inner capital is left out. Stemming is slow, so `is_wanted` is
    /// called first, and also sees words that then prove to have another stem.
    pub fn forms_of(&self, word: &str, is_wanted: &dyn Fn(&AttestedForm) -> bool) -> Vec<AttestedForm> {
        let target_words = self.system.targets.words();
        let base = fold(word);
        // If the system has "client" but not "Client", then "Client" gets the forms of "client", with a
        // capital added. Otherwise it gets only the forms that the system has with a capital.
        let borrows_lower_case =
            is_capitalised(word) && target_words.exact(word).is_none() && target_words.exact(&base).is_some();
        let needs_capital = is_capitalised(word) && !borrows_lower_case;

        let mut forms = Vec::new();
        for row in self.index.forms_of(&base) {
            let spelling = target_words.get(row);
            if is_capitalised(spelling) != needs_capital || has_inner_capital(spelling) {
                continue;
            }
            let folded = fold(spelling);
            // There is no ending if this is the word itself, if either word has more than letters and
            // hyphens, or if they differ by more than a short ending.
            let Some(ending) = Ending::between(&base, &folded) else { continue };
            let word = if borrows_lower_case { capitalise(spelling) } else { spelling.to_owned() };
            let form = AttestedForm { word, ending };
            // `have_same_stem` also accepts a regular plural, a stem that has lost its last vowel, and
            // anything in a language without a stemmer.
            if is_wanted(&form) && self.morphology.have_same_stem(&base, &folded) {
                forms.push(form);
            }
        }
        forms
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Language;
    use crate::lexicon::testing::vocabulary;

    #[test]
    fn a_form_has_the_stem_and_the_case_of_the_word() {
        // The system has no entries, and can write just these words. "chartS" has an inner capital, and
        // "charity" has another stem.
        let system = vocabulary("", "chart charts Charts chartS charity");
        let attested = AttestedWords::new(system, LanguageRules::of(Some(&Language::english())));
        let forms_of = |word: &str| -> Vec<String> {
            attested.forms_of(word, &|_| true).into_iter().map(|form| form.word).collect()
        };
        assert_eq!(forms_of("chart"), ["charts"]);
        assert_eq!(forms_of("Chart"), ["Charts"]);
    }
}

//! Asks the phrase table whether two similar source words are the same word.
//!
//! Spelling cannot tell that "Häuser" is a form of "Haus" while "Spieler" is none of "Spiel". Their
//! translations can: "houses" is the plural of "house", but "player" is unrelated to "game". Where
//! the table lacks a word, it gives no evidence either way, and the questions here are answered no.

use std::sync::Arc;

use crate::lexicon::vocabulary::SystemVocabulary;
use crate::morphology::{Ending, LanguageRules, without_accents};
use crate::text::{fold, is_capitalised, tokens};

/// The table must have seen each of two words this often before their translations show them to be unrelated.
const MIN_COUNT: f32 = 5.0;
/// This higher count replaces [`MIN_COUNT`] in [`TableEvidence::is_unrelated_plural`].
const MIN_COUNT_FOR_PLURAL: f32 = 50.0;
/// Two translations are related if a word of one shares this many first letters with a word of the other,
/// apart from case and accents. A shorter word must match as a whole.
const RELATED_PREFIX_LENGTH: usize = 3;
/// Whether nouns are capitalised is judged from this many of the table's most frequent words.
const WORDS_TO_JUDGE_NOUNS: usize = 5000;
/// In a language that capitalises its nouns, more than this share of the words have a capital, names aside.
const CAPITALISED_NOUN_SHARE: f32 = 0.25;

/// A phrase table's one-word entries, with what is needed to compare their translations.
pub struct TableEvidence {
    /// The table's source words with their best translations. It is empty if the system has only a binarised
    /// table, which cannot be read, and no trained model supplies the vocabulary instead.
    pub table: Arc<SystemVocabulary>,
    /// The target language's rules, which recognise plurals among the translations.
    pub target_morphology: LanguageRules,
}

impl TableEvidence {
    pub fn is_empty(&self) -> bool {
        self.table.sources.is_empty()
    }

    /// Whether the table has seen both words at least [`MIN_COUNT`] times, and none of the few best
    /// translations of one word is related to any of the other's. See [`Self::translation_prefixes`] for the
    /// exceptions.
    pub fn are_unrelated(&self, one: &str, other: &str) -> bool {
        self.are_unrelated_given_count(one, other, MIN_COUNT)
    }

    /// Like [`Self::are_unrelated`], for a word and its seeming plural, such as "new" and "news".
    /// Such a spelling rarely misleads, so overruling it takes more evidence.
    pub fn is_unrelated_plural(&self, singular: &str, plural: &str) -> bool {
        self.are_unrelated_given_count(singular, plural, MIN_COUNT_FOR_PLURAL)
    }

    fn are_unrelated_given_count(&self, one: &str, other: &str, min_count: f32) -> bool {
        let Some(prefixes) = self.translation_prefixes(one, min_count) else { return false };
        let Some(other_prefixes) = self.translation_prefixes(other, min_count) else { return false };
        !prefixes.iter().any(|prefix| other_prefixes.contains(prefix))
    }

    /// The first letters of each word in the cores of the translations of `word`. Returns `None` if the table
    /// lacks the word, or counts it less than `min_count` times. It also does if `word` has capitals and the
    /// table has it only in another case, which may be another word.
    fn translation_prefixes(&self, word: &str, min_count: f32) -> Option<Vec<String>> {
        let row = self.table.sources.find(word)?;
        // `find` has taken the exact spelling if the table has it, and otherwise the commonest spelling.
        let has_right_case = self.table.sources.get(row) == word || !word.contains(char::is_uppercase);
        let count = self.table.counts[row];
        // A table without counts has zeros, and is trusted.
        let is_frequent = count >= min_count || count == 0.0;
        if !has_right_case || !is_frequent {
            return None;
        }

        let mut prefixes = Vec::new();
        for (target, _) in self.table.translations(row) {
            for target_word in tokens(self.table.targets.core(target)) {
                prefixes
                    .push(without_accents(&fold(target_word)).chars().take(RELATED_PREFIX_LENGTH).collect());
            }
        }
        Some(prefixes)
    }

    /// Whether the best translation of `form` equals that of `base`, or is the plural of that translation.
    pub fn are_translated_alike(&self, base: &str, form: &str) -> bool {
        let Some(base_target) = self.best_translation(base) else { return false };
        let Some(form_target) = self.best_translation(form) else { return false };
        // `Ending::between` adds the check that both are single words, which differ only by a short ending.
        let is_plural = self.target_morphology.is_plural(&base_target, &form_target)
            && Ending::between(&base_target, &form_target).is_some();
        base_target == form_target || is_plural
    }

    /// Whether the table shows the word to be a singular, by having its plural with a plural translation:
    /// "Reise" (trip) has "Reisen" (trips), so it is not the plural of "Reis".
    pub fn is_singular(&self, word: &str, source_morphology: &LanguageRules) -> bool {
        let Some(target) = self.best_translation(word) else { return false };
        let mut plural_targets =
            source_morphology.plurals(word).filter_map(|plural| self.best_translation(&plural));
        plural_targets.any(|plural_target| self.target_morphology.is_plural(&target, &plural_target))
    }

    /// The core of the word's best translation, folded. A word that the table lacks in this spelling is
    /// looked up in its commonest one. Returns `None` if the table lacks the word, or if the translation is
    /// only a run of several function words.
    fn best_translation(&self, word: &str) -> Option<String> {
        let row = self.table.sources.find(word)?;
        let (target, _) = self.table.translations(row).next()?;
        let content = self.table.targets.core(target);
        (!content.is_empty()).then(|| fold(content).into_owned())
    }

    /// Whether the source language capitalises common nouns, as German does. A term's first capital then
    /// shows its word class. Only *common words*, as opposed to names, are counted: those whose best
    /// translation starts with a small letter.
    pub fn capitalises_nouns(&self) -> bool {
        let mut common_words = 0_usize;
        let mut capitalised = 0_usize;
        for (row, word) in self.table.sources.iter().enumerate().take(WORDS_TO_JUDGE_NOUNS) {
            let best = self.table.translations(row).next();
            if best.is_some_and(|(target, _)| target.starts_with(char::is_lowercase)) {
                common_words += 1;
                capitalised += usize::from(is_capitalised(word));
            }
        }
        capitalised as f32 > CAPITALISED_NOUN_SHARE * common_words as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Language;
    use crate::lexicon::testing::vocabulary;

    /// The table has seen each of its words nine times.
    fn into_english(pairs: &str) -> TableEvidence {
        TableEvidence {
            table: vocabulary(pairs, ""),
            target_morphology: LanguageRules::of(Some(&Language::english())),
        }
    }

    #[test]
    fn translations_tell_forms_from_other_words() {
        let evidence = into_english("Haus=house Häuser=houses Spiel=game Spieler=player");
        assert!(evidence.are_translated_alike("haus", "häuser"));
        assert!(!evidence.are_translated_alike("spiel", "spieler"));
        assert!(evidence.are_unrelated("spiel", "spieler"));
        assert!(!evidence.are_unrelated("haus", "häuser"));
        assert!(!evidence.are_unrelated("spiel", "spiele"), "the table lacks the second word");
        assert!(!evidence.is_unrelated_plural("spiel", "spieler"), "nine times are too few");
    }

    #[test]
    fn names_do_not_count_as_capitalised_nouns() {
        assert!(into_english("Haus=house und=and").capitalises_nouns());
        assert!(!into_english("Londres=London Roma=Rome casa=house").capitalises_nouns());
    }
}

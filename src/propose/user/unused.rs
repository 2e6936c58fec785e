//! Finds the user's instructions that had no effect on a text, and the likely reason for each.
//!
//! `augment` reports them, since they often point to a mistake. If no instruction was used, and a lexicon has
//! the row "Haus → house" while "house" is an unknown word of the text, its columns are probably swapped.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::UserInstructions;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::lexicon::{Gap, GapKind, Instruction, Reason, loose_key};
use crate::sort;

impl UserInstructions {
    /// Lists the unused rows of lexicons and review sheets. A row counts as used if any instruction with its
    /// source applies to one of the `gaps`. Each unused row comes as its reason, its source and its target,
    /// sorted by source. Copies are left out, and so are rows that the user may not have written.
    pub fn unused_rows(&self, gaps: &[Gap], system: &SystemVocabulary) -> Vec<(Reason, &str, &str)> {
        let mut used_sources = HashSet::<&str>::default();
        let mut unknown_keys = HashSet::<String>::default();
        for gap in gaps {
            for instruction in self.about(&gap.word, gap.kind) {
                used_sources.insert(&instruction.source);
            }
            if gap.kind == GapKind::Unknown {
                unknown_keys.insert(loose_key(&gap.word, self.casing));
            }
        }

        let is_unknown_word = |word: &str| unknown_keys.contains(&loose_key(word, self.casing));
        let reason = |instruction: &Instruction, target: &str| {
            let source = &instruction.source;
            let is_known_or_phrase = source.contains(' ') || system.sources.exact(source).is_some();
            // Swapped columns are suspected only if no instruction at all is about a gap.
            if used_sources.is_empty() && is_unknown_word(target) {
                Reason::Swapped
            } else if is_unknown_word(source) {
                // The text spells the source differently, such as in another case, and this row was not
                // applied to that spelling.
                Reason::OtherSpelling
            } else if is_known_or_phrase && !instruction.overrules_table() {
                // The row holds only for unknown words, so it is of no use even if the text has its source.
                Reason::Known
            } else {
                Reason::NotInText
            }
        };

        let mut unused = Vec::new();
        for instruction in self.by_source.values().flatten() {
            let source = instruction.source.as_str();
            // In a review sheet without checksums, a row may be lexfill's own and not an edit of the user's,
            // so it is not reported.
            if used_sources.contains(source) || instruction.may_be_untouched {
                continue;
            }
            for option in instruction.options.iter().filter(|option| !option.is_copy()) {
                unused.push((reason(instruction, &option.target), source, option.target.as_str()));
            }
        }
        sort::by_key(&mut unused, |&(_, source, _)| source);
        unused
    }

    /// Selects those of a text's `words` that belong to a phrase on the list to keep, but to none of the
    /// `kept_phrases`. Words are compared by their loose keys. The selected ones get translated, which
    /// surprises a user who meant the line "Apple Oracle" as two names.
    ///
    /// `kept_phrases` are all words and phrases of the text that are kept. An unknown word of a listed phrase
    /// is kept even where it stands alone, so only known words are left to select.
    pub fn known_words_of_unused_phrases<'w>(
        &self,
        kept_phrases: &[&str],
        words: impl Iterator<Item = &'w str>,
    ) -> BTreeSet<&'w str> {
        // `kept_if_unknown` has the loose key of each word of the phrases on the list to keep.
        if self.kept_if_unknown.is_empty() {
            return BTreeSet::new();
        }
        let kept_words = kept_phrases.iter().flat_map(|phrase| phrase.split(' '));
        let kept_keys: HashSet<String> = kept_words.map(|word| loose_key(word, self.casing)).collect();

        let mut distinct_words: BTreeSet<&str> = words.collect();
        distinct_words.retain(|word| {
            let key = loose_key(word, self.casing);
            self.kept_if_unknown.contains_key(&key) && !kept_keys.contains(&key)
        });
        distinct_words
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::testing::vocabulary;
    use crate::propose::user::tests::{instructions, lexicon_row};

    #[test]
    fn each_unused_row_gets_its_reason() {
        // The system translates from English, and its table has only "house". The one gap is "widget".
        let rows = [("Ding", "widget"), ("house", "Heim"), ("tree", "Baum")];
        // The score 1 offers the target, where 0 would withhold it.
        let rows = rows.map(|(source, target)| lexicon_row(source, target, 1.0));
        let user = instructions(rows.to_vec(), Vec::new(), &[]);
        assert_eq!(
            user.unused_rows(&[Gap::listed("widget", GapKind::Unknown)], &vocabulary("house=Haus", "")),
            [
                (Reason::Swapped, "Ding", "widget"),
                (Reason::Known, "house", "Heim"),
                (Reason::NotInText, "tree", "Baum")
            ]
        );
    }

    #[test]
    fn a_word_is_reported_if_the_text_has_it_only_outside_its_phrase_to_keep() {
        // There are no lexicon rows and no terms, only two phrases to keep.
        let user = instructions(Vec::new(), Vec::new(), &["Apple Oracle", "New York"]);
        let words = "Apple is new in New York".split(' ');
        // "new" is not reported, since it has the loose key of the kept "New".
        assert_eq!(user.known_words_of_unused_phrases(&["New York"], words), BTreeSet::from(["Apple"]));
    }
}

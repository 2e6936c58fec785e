//! Learns which prefixes stand before the second capital of a name, as "Mc" does in "McNulty".
//!
//! A word with a capital inside is usually a product or a code, which keeps its letters in any script,
//! whereas a name is transliterated. So a prefix marks names if most of the source words that have it are not
//! copied: their best translation differs from the word itself.

use foldhash::{HashMap, HashSet};

use crate::lexicon::vocabulary::SystemVocabulary;
use crate::text::is_capitalised;

/// A name's prefix has at most this many letters.
const LONGEST_PREFIX: usize = 3;

/// The prefixes that mark names.
pub struct NamePrefixes(HashSet<String>);

impl NamePrefixes {
    pub fn learn(vocabulary: &SystemVocabulary) -> Self {
        // For each prefix, the number of its words that are changed, less the number that are copied.
        let mut margins = HashMap::<&str, i32>::default();
        for (row, word) in vocabulary.sources.iter().enumerate() {
            if let Some(prefix) = prefix_of(word) {
                *margins.entry(prefix).or_default() += if vocabulary.is_copied(row) { -1 } else { 1 };
            }
        }
        Self(margins.into_iter().filter(|&(_, net)| net > 0).map(|(prefix, _)| prefix.to_owned()).collect())
    }

    /// Tells whether the word is one of the prefixes, followed by a capital and one or more small letters.
    pub fn marks_as_name(&self, word: &str) -> bool {
        prefix_of(word).is_some_and(|prefix| self.0.contains(prefix))
    }
}

/// Returns the first part of a word that consists of two parts, each a capital and one or more small letters.
/// That part must have at most [`LONGEST_PREFIX`] letters.
fn prefix_of(word: &str) -> Option<&str> {
    let (offset, _) =
        word.char_indices().skip(1).take(LONGEST_PREFIX).find(|(_, letter)| letter.is_uppercase())?;
    let (prefix, rest) = word.split_at(offset);
    let is_name_part = |part: &str| {
        is_capitalised(part) && part.chars().count() > 1 && part.chars().skip(1).all(char::is_lowercase)
    };
    (is_name_part(prefix) && is_name_part(rest)).then_some(prefix)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::vocabulary;

    #[test]
    fn a_prefix_marks_names_if_the_table_transliterates_such_words() {
        let prefixes = NamePrefixes::learn(&vocabulary("McCain=Маккейн YouTube=YouTube", ""));
        // The table copies its word with "You". "McX" ends at its second capital, and "get" has no capital.
        let matches = ["McNulty", "YouGov", "McX", "getValue"].map(|word| prefixes.marks_as_name(word));
        assert_eq!(matches, [true, false, false, false]);
    }
}

//! What stands before the second capital of a name, as "Mc" does in "McNulty".
//!
//! A capital inside a word more often marks a product or a code, which keeps its letters in any
//! script. The table shows which beginnings are those of names.

use foldhash::{HashMap, HashSet};

use crate::lexicon::vocabulary::SystemVocabulary;
use crate::text::is_capitalised;

const LONGEST_PREFIX: usize = 3;

pub struct NamePrefixes(HashSet<String>);

impl NamePrefixes {
    pub fn learn(vocabulary: &SystemVocabulary) -> Self {
        let mut votes = HashMap::<&str, i32>::default();
        for (row, word) in vocabulary.sources.iter().enumerate() {
            if let Some(prefix) = prefix_of(word) {
                *votes.entry(prefix).or_default() += if vocabulary.is_copied(row) { -1 } else { 1 };
            }
        }
        Self(votes.into_iter().filter(|&(_, votes)| votes > 0).map(|(prefix, _)| prefix.to_owned()).collect())
    }

    pub fn start(&self, word: &str) -> bool {
        prefix_of(word).is_some_and(|prefix| self.0.contains(prefix))
    }
}

/// `None` unless the word is a short and a long part, each with one capital.
fn prefix_of(word: &str) -> Option<&str> {
    let (at, _) =
        word.char_indices().skip(1).take(LONGEST_PREFIX).find(|(_, letter)| letter.is_uppercase())?;
    let (prefix, rest) = word.split_at(at);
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
    fn a_prefix_is_a_names_if_the_table_transliterates_such_words() {
        let prefixes = NamePrefixes::learn(&vocabulary("McCain=Маккейн YouTube=YouTube", ""));
        assert_eq!(
            ["McNulty", "YouGov", "McX", "getValue"].map(|word| prefixes.start(word)),
            [true, false, false, false]
        );
    }
}

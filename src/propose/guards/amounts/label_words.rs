//! Learns which source words make a label of the number after them, as "figure" does in "figure 5.2".
//!
//! A label keeps its point in any language, while the quantity 5.2 may become "5,2". So a word is a label
//! word if the table's two-word entries mostly leave a number with a point unchanged after it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use crate::lexicon::entries::AlignedPair;
use crate::store::{Json, stored};
use crate::text::tokens;

/// Matches a number with one or two digits after a point or a comma.
static DECIMAL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^\d+[.,]\d\d?$").expect("a valid pattern"));

/// The source words after which the table leaves a decimal point as it is.
#[derive(Clone, Default)]
pub struct LabelWords {
    words: Json<BTreeSet<String>>,
}

stored!(LabelWords { words });

impl LabelWords {
    /// Lets each entry whose source is a word and a number such as "5.2" vote with its probability: for that
    /// word if the target has the number unchanged, and otherwise against it.
    pub fn learn(entries: &[AlignedPair]) -> Self {
        let mut votes = BTreeMap::<&str, f32>::new();
        for AlignedPair { source, target, probability, .. } in entries {
            let Some((word, number)) = source.split_once(' ') else { continue };
            if is_decimal(number, '.') {
                let is_unchanged = tokens(target).any(|written| written == number);
                *votes.entry(word).or_default() += if is_unchanged { *probability } else { -probability };
            }
        }
        let words = votes.into_iter().filter(|&(_, votes)| votes > 0.0).map(|(word, _)| word.to_owned());
        Self { words: Json(words.collect()) }
    }

    pub(super) fn contains(&self, word: &str) -> bool {
        self.words.contains(word)
    }
}

/// Tells whether the word is a number with one or two digits after the `mark`, which is a point or a
/// comma. Three digits could be thousands.
pub fn is_decimal(word: &str, mark: char) -> bool {
    word.starts_with(char::is_numeric) && word.contains(mark) && DECIMAL.is_match(word)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::aligned_pair;

    #[test]
    fn a_label_word_keeps_the_point_after_it() {
        // "52" has no point, so "page" gets no vote. The word alignment `[1, 2]` plays no part.
        let entries = [("figure 5.2", "Abbildung 5.2"), ("about 5.2", "etwa 5,2"), ("page 52", "Seite 52")];
        let labels = LabelWords::learn(&entries.map(|(source, target)| aligned_pair(source, target, [1, 2])));
        assert_eq!(["figure", "about", "page"].map(|word| labels.contains(word)), [true, false, false]);
    }
}

//! Makes copies of a vocabulary that have fewer or more source words.
//!
//! A copy without some rare words lets the ranker practise on words that are unknown to the copy, but
//! whose right translations we have. A copy with a dictionary's pairs lets the candidate sources use
//! the dictionary as if it were part of the phrase table.

use foldhash::{HashMap, HashSet};

use super::builder::VocabularyBuilder;
use super::statistics::PairStatistics;
use super::system::SystemVocabulary;

/// A dictionary's word counts as seen this often. That keeps it out of the table's rarest words, which
/// training hides.
const DICTIONARY_WORD_COUNT: f32 = 4.0;
/// A dictionary's weights for one word are divided by their sum, but at least by this number. So a word's
/// only listed translation, with the usual weight of 1, gets the probability 0.5, which leaves room for
/// unlisted ones.
const MIN_WEIGHT_SUM: f32 = 2.0;
/// A limit on the builder's number of words that is never reached. It is not `usize::MAX`, because the
/// builder adds a quarter to it.
const NO_LIMIT: usize = usize::MAX / 2;

impl SystemVocabulary {
    /// Makes the vocabulary that the system would have if its training data had lacked the source words in
    /// the `hidden_rows`. They should be words that it saw only once or twice, because the target side is
    /// adjusted only for that case: of the words in their translations, it loses those that it has seen once.
    /// It also loses all bigram scores. If the language model has nearly all bigrams of those translations,
    /// which would give them away to the ranker, it loses its whole list of bigrams too. The remaining words'
    /// rows may differ from those in `self`.
    pub fn without(&self, hidden_rows: &[usize]) -> Self {
        let mut hidden_targets = Vec::new();
        for &row in hidden_rows {
            hidden_targets.extend(self.translations(row).map(|(target, _)| target));
        }
        let builder = self.builder_without(&hidden_rows.iter().copied().collect());
        builder.finish(self.targets.without(&hidden_targets))
    }

    /// Makes a copy that also has a dictionary's `pairs`, each a source, a target and a weight. Only the
    /// pairs for single words that the table lacks, whatever their case, are added. Their targets are cased
    /// as the system most often does, and the words that the system can write stay the same.
    pub fn with_pairs<'a>(&self, pairs: impl Iterator<Item = (&'a str, &'a str, f32)> + Clone) -> Self {
        let new_pairs =
            pairs.filter(|(source, ..)| !source.contains(' ') && self.sources.find(source).is_none());
        let mut weight_sums = HashMap::<&str, f32>::default();
        for (source, _, weight) in new_pairs.clone() {
            *weight_sums.entry(source).or_default() += weight;
        }

        let mut builder = self.builder_without(&HashSet::default());
        for (source, target, weight) in new_pairs {
            let statistics =
                PairStatistics::from_dictionary(weight / weight_sums[source].max(MIN_WEIGHT_SUM));
            let target = self.targets.likeliest_spelling(target);
            builder.add(source, DICTIONARY_WORD_COUNT, [(target.as_str(), statistics)]);
        }
        builder.finish(self.targets.clone())
    }

    /// Starts a builder with all source words but those in the `hidden_rows`.
    fn builder_without(&self, hidden_rows: &HashSet<usize>) -> VocabularyBuilder {
        let mut builder = VocabularyBuilder::new(NO_LIMIT);
        for (row, word) in self.sources.iter().enumerate() {
            if !hidden_rows.contains(&row) {
                builder.add(word, self.counts[row], self.translations(row));
            }
        }
        builder
    }
}

#[cfg(test)]
mod tests {
    use crate::lexicon::testing::vocabulary;

    #[test]
    fn a_dictionary_adds_only_the_single_words_that_the_table_lacks() {
        let pairs = [("haus", "home", 1.0), ("Baum", "tree", 1.0), ("zu Hause", "at home", 1.0)];
        let extended = vocabulary("Haus=house", "").with_pairs(pairs.into_iter());
        // The table has "haus" in another case, and "zu Hause" is two words. So row 0 is "Haus", and row 1
        // "Baum".
        assert_eq!(extended.best_pairs(), [("Haus", "house"), ("Baum", "tree")]);
        // The weight 1 is divided by `MIN_WEIGHT_SUM`.
        assert_eq!(extended.statistics_of(1, "tree").unwrap().probability, 0.5);
        // A word that only the dictionary has does not count as in the table.
        assert!(extended.is_in_table("Haus"));
        assert!(!extended.is_in_table("Baum"));

        assert_eq!(extended.without(&[0]).best_pairs(), [("Baum", "tree")]);
    }
}

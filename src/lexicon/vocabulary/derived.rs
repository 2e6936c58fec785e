//! Makes copies of a vocabulary that have fewer or more source words.
//!
//! A copy without some rare words lets the ranker practise on words that are unknown to the copy, but
//! whose right translations we have. A copy with a dictionary's pairs lets the candidate sources use
//! the dictionary as if it were part of the phrase table, and one with a domain's senses lets them use those.

use foldhash::{HashMap, HashSet};

use super::builder::VocabularyBuilder;
use super::statistics::PairStatistics;
use super::system::SystemVocabulary;
use crate::lexicon::{Lexicon, Scores, TableOption};
use crate::store::runs::{ends_of_runs, run_range};

/// A dictionary's word counts as seen this often. That keeps it out of the table's rarest words, which
/// training hides.
const DICTIONARY_WORD_COUNT: f32 = 4.0;
/// A dictionary's weights for one word are divided by their sum, but at least by this number. So a word's
/// only listed translation, with the usual weight of 1, gets the probability 0.5, which leaves room for
/// unlisted ones.
const MIN_WEIGHT_SUM: f32 = 2.0;
/// A word's senses replace its translations only if the domain's text has it this often.
const LEAST_COUNT_OF_SENSE: f32 = 3.0;
/// Only the senses with a higher confidence do.
const LEAST_CONFIDENCE_OF_SENSE: f32 = 0.1;
/// The general translations of a word with senses keep this share of their probabilities.
const SHARE_OF_GENERAL: f32 = 0.2;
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

    /// Undoes [`Self::with_pairs`]. This is quick, since the remaining words keep their order.
    pub fn without_dictionary_words(&self) -> Self {
        let is_in_table = |&row: &usize| {
            let statistics = &self.translation_statistics[run_range(&self.translation_ends, row)];
            !statistics.first().is_some_and(|statistics| statistics.is_from_dictionary())
        };
        let rows: Vec<usize> = (0..self.sources.len()).filter(is_in_table).collect();
        if rows.len() == self.sources.len() {
            return self.clone();
        }
        let runs = || rows.iter().map(|&row| run_range(&self.translation_ends, row));
        Self {
            sources: rows.iter().map(|&row| self.sources.get(row)).collect(),
            counts: rows.iter().map(|&row| self.counts[row]).collect(),
            translation_ends: ends_of_runs(runs().map(|run| run.len())),
            translation_targets: runs().flatten().map(|index| self.translation_targets.get(index)).collect(),
            translation_statistics: runs()
                .flatten()
                .map(|index| self.translation_statistics[index])
                .collect(),
            targets: self.targets.clone(),
        }
    }

    /// Makes a copy in which a domain's senses are the words' best translations, so that compounds and
    /// inflected forms are built from those. `counts` has the sources of the `lexicon`, each with how often
    /// the domain's text has it.
    pub fn with_senses(&self, lexicon: &Lexicon, counts: &[(String, f32)]) -> Self {
        let mut builder = VocabularyBuilder::new(NO_LIMIT);
        let mut replaced_rows = HashSet::default();
        for (word, count) in counts.iter().filter(|(_, count)| *count >= LEAST_COUNT_OF_SENSE) {
            let row = self.sources.exact(word);
            let count = row.map_or(*count, |row| self.counts[row].max(*count));
            let options = lexicon
                .options_of(word)
                .iter()
                .filter(|option| option.confidence > LEAST_CONFIDENCE_OF_SENSE);
            let senses = options.map(|TableOption { target, scores, .. }| {
                let Scores { direct, inverse } = *scores;
                let lexical = (direct * inverse).sqrt();
                (
                    target.as_str(),
                    PairStatistics { probability: direct, inverse, lexical, count: direct * count },
                )
            });
            if senses.clone().next().is_none() {
                continue;
            }

            let general =
                row.into_iter().flat_map(|row| self.translations(row)).map(|(target, statistics)| {
                    (
                        target,
                        PairStatistics {
                            probability: SHARE_OF_GENERAL * statistics.probability,
                            ..statistics
                        },
                    )
                });
            builder.add(word, count, senses.chain(general));
            replaced_rows.extend(row);
        }
        self.add_words_to(&mut builder, &replaced_rows);
        builder.finish(self.targets.clone())
    }

    /// Starts a builder with all source words but those in the `hidden_rows`.
    fn builder_without(&self, hidden_rows: &HashSet<usize>) -> VocabularyBuilder {
        let mut builder = VocabularyBuilder::new(NO_LIMIT);
        self.add_words_to(&mut builder, hidden_rows);
        builder
    }

    fn add_words_to(&self, builder: &mut VocabularyBuilder, hidden_rows: &HashSet<usize>) {
        for (row, word) in self.sources.iter().enumerate() {
            if !hidden_rows.contains(&row) {
                builder.add(word, self.counts[row], self.translations(row));
            }
        }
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

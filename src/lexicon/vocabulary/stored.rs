//! Saves a vocabulary as sections of a model file, and loads it again.
//!
//! The sections are named after the vocabulary: under the name `system`, the source words' counts are in
//! `system.counts`. A list of words or strings takes several sections, such as `system.sources.text`. These
//! names are part of the file format, and must not change. Loading checks that the arrays fit together, so
//! that a damaged file gives an error and no panic.

use super::statistics::PairStatistics;
use super::system::SystemVocabulary;
use crate::error::Result;
use crate::ngrams::TargetWords;
use crate::store::array::Array;
use crate::store::{Json, Sections, Store, Stored};

impl Stored for SystemVocabulary {
    fn save<'a>(&'a self, name: &str, sections: &mut Sections<'a>) {
        let section = |suffix: &str| format!("{name}.{suffix}");
        self.sources.save(&section("sources"), sections);
        self.counts.save(&section("counts"), sections);
        self.translation_ends.save(&section("ends"), sections);
        self.translation_targets.save(&section("phrases"), sections);
        // A record is a struct that is stored as one row of numbers.
        sections.add_records(&section("evidence"), &self.translation_statistics);

        // The words and the bigrams ("pairs") of the language model, with their log probabilities ("scores").
        // The argument 1 says that each row of the array has one number.
        self.targets.words().save(&section("targets"), sections);
        sections.add(&section("target_scores"), 1, self.targets.scores());
        sections.add(&section("target_pairs"), 1, self.targets.pairs());
        sections.add(&section("target_pair_scores"), 1, self.targets.pair_scores());
        sections.add_json(&section("function_words"), &self.targets.function_words());
    }

    fn load(name: &str, store: &Store) -> Result<Self> {
        let section = |suffix: &str| format!("{name}.{suffix}");
        let sources = store.words(&section("sources"))?;
        let counts: Array<f32> = store.load(&section("counts"))?;
        let translation_targets = store.strings(&section("phrases"))?;
        let translation_statistics = store.records::<PairStatistics>(&section("evidence"))?;
        let target_words = store.words(&section("targets"))?;
        let word_scores: Array<f32> = store.load(&section("target_scores"))?;
        let bigrams: Array<u64> = store.load(&section("target_pairs"))?;
        store.ensure(counts.len() == sources.len())?;
        store.ensure(translation_statistics.len() == translation_targets.len())?;
        store.ensure(word_scores.len() == target_words.len())?;

        // A model file in format version 1 has no scores for its bigrams.
        let bigram_scores: Array<f32> = store.optional(&section("target_pair_scores"))?.unwrap_or_default();
        store.ensure(bigram_scores.is_empty() || bigram_scores.len() == bigrams.len())?;
        // A bigram is stored as a key made of its words' hashes, and looking one up needs the keys in order.
        store.ensure(bigrams.is_sorted())?;
        // Every field of the statistics is a probability or a count, so it must be finite and not negative.
        let numbers: &[f32] = bytemuck::cast_slice(&translation_statistics);
        store.ensure(numbers.iter().all(|number| (0.0..f32::MAX).contains(number)))?;

        // Each source word has a run of translations, and this array says where each run ends.
        let translation_ends = store.run_ends(&section("ends"), sources.len(), translation_targets.len())?;
        let mut targets =
            TargetWords::new(target_words, word_scores, bigrams).with_pair_scores(bigram_scores);
        // If a model does not list its function words, they are its commonest words.
        if let Some(Json(words)) = store.optional::<Json<Vec<String>>>(&section("function_words"))? {
            targets = targets.with_function_words(words.iter().map(String::as_str));
        }
        Ok(Self { sources, counts, translation_ends, translation_targets, translation_statistics, targets })
    }
}

//! Collects a [`SystemVocabulary`] from a phrase table's entries, in any order and in bounded memory.
//!
//! A table can have millions of source words, with hundreds of targets for some. The builder keeps only each
//! word's four best translations, and only the most frequent words: once it exceeds its limit by more than a
//! quarter, the next new word makes it drop the rarest, down to the limit.

use arrayvec::ArrayVec;
use compact_str::CompactString;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::statistics::PairStatistics;
use super::system::SystemVocabulary;
use crate::ngrams::TargetWords;
use crate::store::runs::ends_of_runs;
use crate::text::tokens;
use crate::{parallel, sort};

/// The number of translations that are kept for each source word.
const TRANSLATIONS_KEPT: usize = 4;
/// A table that reaches this many source words is taken to be a full-sized one.
const LARGE_TABLE_WORDS: usize = 3000;
/// Once a table reaches [`LARGE_TABLE_WORDS`], room for up to this many more words is made at once, since
/// growing step by step would copy them many times.
const RESERVED_WORDS: usize = 125_000;

/// The source words that have been collected so far.
pub struct VocabularyBuilder {
    /// The most source words that the finished vocabulary may have.
    limit: usize,
    sources: IndexMap<CompactString, SourceWord, RandomState>,
}

/// What has been collected about one source word.
struct SourceWord {
    count: f32,
    translations: BestTranslations,
}

/// A word's few best translations, best first by [`PairStatistics::merit`], which is p(target | source) times
/// the square root of the geometric mean of the two lexical weights. They are held inline, because allocating
/// for each target would take longer than reading the table.
#[derive(Default)]
pub struct BestTranslations(ArrayVec<(CompactString, PairStatistics), TRANSLATIONS_KEPT>);

impl VocabularyBuilder {
    /// Makes a builder that keeps the `limit` most frequent source words.
    pub fn new(limit: usize) -> Self {
        Self { limit, sources: IndexMap::default() }
    }

    /// Adds translations of a source word that was seen `count` times, which is zero if the table does not
    /// say. A word that the builder still holds keeps its first count, and the best of its old and new
    /// translations.
    pub fn add<'a>(
        &mut self,
        source: &str,
        count: f32,
        translations: impl IntoIterator<Item = (&'a str, PairStatistics)>,
    ) {
        self.make_room_for(source);
        let new_word = SourceWord { count, translations: BestTranslations::default() };
        let word = self.sources.entry(source.into()).or_insert(new_word);
        for (target, statistics) in translations {
            word.translations.offer(statistics, || target.into());
        }
    }

    /// Drops the rarest words if the builder is full and `source` is new to it. It also reserves memory once
    /// the table proves to be large.
    fn make_room_for(&mut self, source: &str) {
        let capacity = self.limit + self.limit / 4;
        if self.sources.len() == LARGE_TABLE_WORDS {
            self.sources.reserve(capacity.min(RESERVED_WORDS));
        }
        if self.sources.len() <= capacity || self.sources.contains_key(source) {
            return;
        }

        let mut is_kept = vec![false; self.sources.len()];
        for index in self.most_frequent() {
            is_kept[index] = true;
        }
        let mut is_kept = is_kept.into_iter();
        self.sources.retain(|_, _| is_kept.next() == Some(true));
    }

    /// Yields each word of each translation, with a rough count. These stand in for the target
    /// vocabulary of a system whose language model cannot be read.
    pub fn target_counts(&self) -> impl Iterator<Item = (&str, f32)> {
        let translations = self.sources.values().flat_map(|word| word.translations.iter());
        translations.flat_map(|(target, statistics)| {
            // In a table without counts, the probability has to serve as one.
            let count = statistics.count.max(statistics.probability);
            tokens(target).map(move |word| (word, count))
        })
    }

    /// Builds the vocabulary of a system that can write the given `targets`.
    pub fn finish(&self, targets: TargetWords) -> SystemVocabulary {
        self.finish_with(TRANSLATIONS_KEPT, targets)
    }

    /// Like [`Self::finish`], but keeps at most `max_translations` for each word.
    pub fn finish_with(&self, max_translations: usize, targets: TargetWords) -> SystemVocabulary {
        let kept: Vec<(&CompactString, &SourceWord)> =
            self.most_frequent().into_iter().filter_map(|index| self.sources.get_index(index)).collect();
        let translations =
            || kept.iter().flat_map(|(_, word)| word.translations.iter().take(max_translations));

        let collect_translations = || {
            // The words lie all over the memory. Gathering the targets in a tight loop before they
            // are copied lets the cache misses overlap.
            let texts: Vec<&str> = translations().map(|(target, _)| target).collect();
            (texts.into_iter().collect(), translations().map(|(_, statistics)| statistics).collect())
        };
        let collect_sources = || kept.iter().map(|(source, _)| source).collect();
        let ((translation_targets, translation_statistics), sources) =
            parallel::join(collect_translations, collect_sources);

        let translation_counts = kept.iter().map(|(_, word)| word.translations.0.len().min(max_translations));
        SystemVocabulary {
            sources,
            counts: kept.iter().map(|(_, word)| word.count).collect(),
            translation_ends: ends_of_runs(translation_counts),
            translation_targets,
            translation_statistics,
            targets,
        }
    }

    /// The indices of the `limit` most frequent source words, most frequent first. Words with equal
    /// counts go by their hashes, so that the limit does not favour the start of the alphabet.
    fn most_frequent(&self) -> Vec<usize> {
        let counts: Vec<f32> = self.sources.values().map(|word| word.count).collect();
        let mut indices = self.indices_by_hash();
        sort::best_first(&mut indices, |&index| counts[index]);
        indices.truncate(self.limit);
        indices
    }

    /// The indices of all source words, in the order of their hashes and then of their spellings.
    fn indices_by_hash(&self) -> Vec<usize> {
        // Plain numbers sort fastest, so each key has a word's hash in its upper half and its index below.
        let mut keys = Vec::with_capacity(self.sources.len());
        for (index, source) in self.sources.keys().enumerate() {
            keys.push(u64::from(crc32fast::hash(source.as_bytes())) << 32 | index as u64);
        }
        keys.sort_unstable();

        let index_of = |key: &u64| *key as u32 as usize;
        for same_hash in keys.chunk_by_mut(|one, other| one >> 32 == other >> 32) {
            sort::by_key(same_hash, |key| self.sources.get_index(index_of(key)).map(|(source, _)| source));
        }
        keys.iter().map(index_of).collect()
    }
}

impl BestTranslations {
    /// Keeps a translation if it is among the best so far, which most are not. So `make_target` is called
    /// only once the statistics have proved good enough. A target that is held already keeps its earlier
    /// statistics, even if they are worse.
    pub fn offer(&mut self, statistics: PairStatistics, make_target: impl FnOnce() -> CompactString) {
        let merit = statistics.merit();
        let position = self.0.iter().take_while(|(_, kept)| kept.merit() >= merit).count();
        if position >= TRANSLATIONS_KEPT {
            return;
        }
        let target = make_target();
        if self.0.iter().all(|(kept, _)| *kept != target) {
            self.0.truncate(TRANSLATIONS_KEPT - 1);
            self.0.insert(position, (target, statistics));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, PairStatistics)> {
        self.0.iter().map(|(target, statistics)| (target.as_str(), *statistics))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn statistics(probability: f32) -> PairStatistics {
        PairStatistics { probability, inverse: 1.0, lexical: 1.0, count: 1.0 }
    }

    #[test]
    fn keeps_the_best_translations_of_the_most_frequent_words() {
        let mut builder = VocabularyBuilder::new(2);
        for (target, probability) in [("a", 0.1), ("b", 0.3), ("c", 0.05), ("d", 0.2), ("e", 0.35)] {
            builder.add("often", 900.0, [(target, statistics(probability))]);
            for count in 0..50 {
                builder.add(&format!("w{count}"), count as f32, [("x", statistics(1.0))]);
            }
            // Of the 51 words, the builder never holds many more than its limit.
            assert!(builder.sources.len() <= 4);
        }
        let vocabulary = builder.finish(TargetWords::default());
        assert_eq!(vocabulary.sources.iter().collect::<Vec<_>>(), ["often", "w49"]);
        assert_eq!(
            vocabulary.translations(0).map(|(target, _)| target).collect::<Vec<_>>(),
            ["e", "b", "d", "a"]
        );
    }

    #[test]
    fn equal_counts_go_by_hash_and_equal_hashes_by_spelling() {
        // The CRC-32 of the two long words is 4ddb0c25. Those of "c", "b" and "a" start with 06, 71 and e8.
        let mut builder = VocabularyBuilder::new(10);
        for word in ["a", "b", "plumless", "buckeroo", "c"] {
            builder.add(word, 1.0, [("x", statistics(1.0))]);
        }
        let vocabulary = builder.finish(TargetWords::default());
        assert_eq!(vocabulary.sources.iter().collect::<Vec<_>>(), ["c", "buckeroo", "plumless", "b", "a"]);
    }
}

//! Gathers a vocabulary from entries in any order, in bounded memory.

use arrayvec::ArrayVec;
use compact_str::CompactString;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use rayon::prelude::*;

use super::{PairStatistics, SystemVocabulary, TargetWords};
use crate::store::words::ends;
use crate::text::tokens;

const TRANSLATIONS_KEPT: usize = 4;
/// At the first number of words, room is made for the second, since growing copies them again and again.
const LARGE: usize = 3000;
const USUAL: usize = 125_000;

pub struct VocabularyBuilder {
    limit: usize,
    sources: IndexMap<CompactString, Source, RandomState>,
}

struct Source {
    count: f32,
    translations: Translations,
}

/// A word's few best, best first. Held inline: allocating for each phrase would take longer than reading the table.
#[derive(Default)]
pub struct Translations(ArrayVec<(CompactString, PairStatistics), TRANSLATIONS_KEPT>);

impl VocabularyBuilder {
    /// Keeps the `limit` most frequent source words.
    pub fn new(limit: usize) -> Self {
        Self { limit, sources: IndexMap::default() }
    }

    pub fn add<'a>(
        &mut self,
        source: &str,
        count: f32,
        translations: impl IntoIterator<Item = (&'a str, PairStatistics)>,
    ) {
        let room = self.limit + self.limit / 4;
        if self.sources.len() == LARGE {
            self.sources.reserve(room.min(USUAL));
        }
        if self.sources.len() > room && !self.sources.contains_key(source) {
            let mut is_kept = vec![false; self.sources.len()];
            self.most_frequent().into_iter().for_each(|row| is_kept[row] = true);
            let mut is_kept = is_kept.into_iter();
            self.sources.retain(|_, _| is_kept.next() == Some(true));
        }
        let source = self
            .sources
            .entry(source.into())
            .or_insert(Source { count, translations: Translations::default() });
        translations
            .into_iter()
            .for_each(|(target, evidence)| source.translations.offer(evidence, || target.into()));
    }

    /// For a system whose language model cannot be read: the translations' words, with rough counts.
    pub fn target_counts(&self) -> impl Iterator<Item = (&str, f32)> {
        let translations = self.sources.values().flat_map(|source| source.translations.iter());
        translations.flat_map(|(phrase, evidence)| {
            tokens(phrase).map(move |word| (word, evidence.count.max(evidence.probability)))
        })
    }

    pub fn finish(&self, targets: TargetWords) -> SystemVocabulary {
        self.finish_with(TRANSLATIONS_KEPT, targets)
    }

    /// With at most so many translations of each word.
    pub fn finish_with(&self, most: usize, targets: TargetWords) -> SystemVocabulary {
        let sources: Vec<_> =
            self.most_frequent().into_iter().filter_map(|row| self.sources.get_index(row)).collect();
        let translations = || sources.iter().flat_map(|(_, source)| source.translations.iter().take(most));
        // The sources lie all over the memory. Fetched in a tight loop, they wait for it together.
        let phrases = || translations().map(|(phrase, _)| phrase).collect::<Vec<_>>().into_iter().collect();
        let ((phrases, evidence), words) = rayon::join(
            || (phrases(), translations().map(|(_, evidence)| evidence).collect()),
            || sources.iter().map(|(word, _)| word).collect(),
        );
        SystemVocabulary {
            sources: words,
            counts: sources.iter().map(|(_, source)| source.count).collect(),
            ends: ends(sources.iter().map(|(_, source)| source.translations.0.len().min(most))),
            phrases,
            evidence,
            targets,
        }
    }

    /// The rows to keep, in order.
    fn most_frequent(&self) -> Vec<usize> {
        // Ties go by hash, so that a cut does not favour the start of the alphabet.
        let mut keys: Vec<_> = (self.sources.iter().enumerate())
            .map(|(row, (word, source))| (source.count, (crc32fast::hash(word.as_bytes()), word), row))
            .collect();
        keys.par_sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
        keys.into_iter().take(self.limit).map(|(.., row)| row).collect()
    }
}

impl Translations {
    /// The target is spelled out only if it is among the best so far.
    pub fn offer(&mut self, evidence: PairStatistics, target: impl FnOnce() -> CompactString) {
        let merit = evidence.merit();
        let place = self.0.iter().take_while(|(_, kept)| kept.merit() >= merit).count();
        if let Some(target) = (place < TRANSLATIONS_KEPT).then(target)
            && self.0.iter().all(|(kept, _)| *kept != target)
        {
            self.0.truncate(TRANSLATIONS_KEPT - 1);
            self.0.insert(place, (target, evidence));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, PairStatistics)> {
        self.0.iter().map(|(target, evidence)| (target.as_str(), *evidence))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn evidence(probability: f32) -> PairStatistics {
        PairStatistics { probability, inverse: 1.0, lexical: 1.0, count: 1.0 }
    }

    #[test]
    fn keeps_the_best_translations_of_the_most_frequent_words() {
        let mut builder = VocabularyBuilder::new(2);
        for (target, probability) in [("a", 0.1), ("b", 0.3), ("c", 0.05), ("d", 0.2), ("e", 0.35)] {
            builder.add("often", 900.0, [(target, evidence(probability))]);
            (0..50).for_each(|count| builder.add(&format!("w{count}"), count as f32, [("x", evidence(1.0))]));
            assert!(builder.sources.len() <= 4);
        }
        let vocabulary = builder.finish(TargetWords::default());
        assert_eq!(vocabulary.sources.iter().collect::<Vec<_>>(), ["often", "w49"]);
        assert_eq!(
            vocabulary.translations(0).map(|(target, _)| target).collect::<Vec<_>>(),
            ["e", "b", "d", "a"]
        );
    }
}

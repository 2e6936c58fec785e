//! The signal "relatives", which uses the translations of seed words that share the word's stem.
//!
//! If the seeds translate "casa" as "house", then the translation of "casas" is likely to start like
//! "house". Two words count as relatives if they have a long enough common prefix. Lengths are in bytes of
//! UTF-8, so a script with longer characters needs fewer of them.

use super::{Signal, SourceWord, TargetCandidate};
use crate::error::Result;
use crate::learn::spelling::common_prefix;
use crate::sort;
use crate::store::stored;
use crate::store::words::{Strings, Words};
use crate::text::fold;

/// Relatives share a prefix of at least this many bytes, or else all of the shorter word.
const SHORTEST_STEM_BYTES: usize = 4;
/// Even a whole word must have this many bytes to be a stem.
const SHORTEST_WHOLE_WORD_BYTES: usize = 3;
/// A word's relatives are sought among this many seed pairs on each side of it in alphabetical order.
const SEEDS_ON_EACH_SIDE: usize = 32;
/// A candidate's own relatives are sought among this many of the word's nearest targets in the shared space.
const COMPARED_TARGETS: usize = 12;

/// The seed pairs, folded and in alphabetical order, so that words with one stem lie together.
pub struct RelatedSeeds {
    sources: Strings,
    /// The translation of each of the `sources`.
    targets: Words,
}

// The closure checks a loaded value.
stored!(RelatedSeeds { sources, targets }, |seeds| seeds.sources.len() == seeds.targets.len());

/// A seed pair whose source word is a relative of the word that is being translated.
struct RelatedSeed<'a> {
    /// The [`stem_overlap`] of the two source words.
    overlap: f32,
    translation: &'a str,
}

impl RelatedSeeds {
    /// `seeds` are folded pairs of a source and a target word.
    pub fn new(seeds: &[(&str, &str)]) -> Self {
        let mut seeds = seeds.to_vec();
        sort::ascending(&mut seeds);
        Self {
            sources: seeds.iter().map(|(source, _)| source).collect(),
            targets: seeds.iter().map(|(_, target)| target).collect(),
        }
    }

    /// The seed pairs whose source words are relatives of this folded word, as far as they lie within
    /// [`SEEDS_ON_EACH_SIDE`] of it. If the word is itself a seed word, its own pairs count too.
    fn relatives_of(&self, folded: &str) -> Vec<RelatedSeed<'_>> {
        let place = self.sources.partition_point(|source| source < folded);
        let nearby =
            place.saturating_sub(SEEDS_ON_EACH_SIDE)..self.sources.len().min(place + SEEDS_ON_EACH_SIDE);
        let mut relatives = Vec::new();
        for index in nearby {
            let overlap = stem_overlap(self.sources.get(index), folded);
            if overlap > 0.0 {
                relatives.push(RelatedSeed { overlap, translation: self.targets.get(index) });
            }
        }
        relatives
    }
}

impl Signal for RelatedSeeds {
    /// Sets this signal's four features on each of the word's candidates.
    fn describe(&self, word: &SourceWord<'_>, candidates: &mut [TargetCandidate]) -> Result<()> {
        let relatives = self.relatives_of(&fold(word.text));
        let target_words = &word.shared_space.target.words;
        let best_targets: Vec<_> = word
            .nearest_targets
            .hits
            .iter()
            .take(COMPARED_TARGETS)
            .map(|hit| fold(target_words.get(hit.row)))
            .collect();

        for TargetCandidate { row, features, .. } in candidates {
            let target = fold(target_words.get(*row));
            // High if a close relative of the word has a translation that is a close relative of the target.
            let closest = relatives
                .iter()
                .map(|relative| relative.overlap * stem_overlap(relative.translation, &target))
                .fold(0.0, f32::max);
            features.set("relatives.closest", closest);
            features.flag("relatives.same", relatives.iter().any(|relative| relative.translation == target));

            // Relatives among the word's nearest targets are probably forms of one word, and speak for each
            // other, the higher-ranked ones more.
            let others = best_targets.iter().enumerate().filter(|(_, other)| **other != target);
            let support: f32 =
                others.map(|(rank, other)| stem_overlap(other, &target) / (rank + 1) as f32).sum();
            features.set("relatives.family", support.sqrt());

            // Whether the target is already the translation of some seed word. `Words::folded` finds the row
            // of a word that is folded already.
            features.flag("relatives.taken", self.targets.folded(&target).is_some());
        }
        Ok(())
    }
}

/// The two words' common prefix as a share of the longer word's bytes, or 0 if it is too short to be a stem.
fn stem_overlap(one: &str, other: &str) -> f32 {
    let prefix_bytes = common_prefix(one, other);
    let needed = SHORTEST_STEM_BYTES.min(one.len()).min(other.len()).max(SHORTEST_WHOLE_WORD_BYTES);
    if prefix_bytes < needed { 0.0 } else { prefix_bytes as f32 / one.len().max(other.len()) as f32 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stem_is_four_bytes_or_a_whole_word_of_three() {
        // The stems are 4 of the 5 bytes of "casas", and 3 of the 5 of "soles". "cas" and "el" are too short.
        assert_eq!(stem_overlap("casa", "casas"), 0.8);
        assert_eq!(stem_overlap("casa", "caso"), 0.0);
        assert_eq!(stem_overlap("sol", "soles"), 0.6);
        assert_eq!(stem_overlap("el", "ella"), 0.0);
    }
}

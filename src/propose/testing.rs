//! Sources that have learned from a few pairs, for unit tests.

use super::Policy;
use super::sources::{Sources, source_names};
use crate::lexicon::entries::AlignedPair;
pub use crate::lexicon::testing::vocabulary;
use crate::lexicon::{Gap, GapKind};
use crate::ngrams::TargetWords;
use crate::propose::resources::Resources;
use crate::text::tokens;

/// Many rare target words, after these function words.
pub fn targets_after(function_words: &str) -> TargetWords {
    let rare: Vec<String> = (0..100 * tokens(function_words).count()).map(|nth| format!("n{nth}")).collect();
    TargetWords::from_counts(
        tokens(function_words).map(|word| (word, 100.0)).chain(rare.iter().map(|word| (word.as_str(), 1.0))),
    )
}

pub fn sighting(source: &str, target: &str, links: [u16; 2]) -> AlignedPair {
    AlignedPair { source: source.into(), target: target.into(), links, probability: 1.0, count: 1.0 }
}

/// What one source proposes for a word, the most believed first.
pub fn proposed(source: &str, pairs: &str, more_targets: &str, word: &str) -> Vec<String> {
    let sources = Sources::learn(Resources::learn(vocabulary(pairs, more_targets), None).unwrap());
    let without = source_names().map(|(name, _)| name.to_owned()).filter(|name| name != source).collect();
    let gap = Gap::listed(word, GapKind::Unknown);
    let drafts = sources
        .draft(&[&gap], &Policy { without, ..Policy::default() }, |_, drafts| Ok(drafts))
        .unwrap()
        .remove(0);
    let mut translations = drafts.into_vec().split_off(1);
    translations.sort_by(|a, b| b.prior.total_cmp(&a.prior));
    translations.into_iter().map(|draft| draft.target.into()).collect()
}

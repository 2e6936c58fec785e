//! Builds small inputs for the unit tests of this folder.
//!
//! A table is written as `pairs`, such as `"Haus=house Haustür=house_door"`, where `_` is a space.
//! `more_targets` lists further words that the language model has, beside those of the pairs' targets.

use super::policy::Policy;
use super::query::WordQuery;
use super::resources::{Resources, Vectors};
use super::sources::{EvidenceKind, RawCandidate, RawCandidates, Source, Sources};
use crate::lexicon::entries::AlignedPair;
pub use crate::lexicon::testing::vocabulary;
use crate::lexicon::{Gap, GapKind};
use crate::ngrams::TargetWords;
use crate::sort;
use crate::text::tokens;

/// Builds a target vocabulary in which just these space-separated words are frequent enough to be function
/// words. At most 1% of a vocabulary counts as function words, so 100 rare words are added for each.
pub fn targets_with_function_words(function_words: &str) -> TargetWords {
    let rare: Vec<String> =
        (0..100 * tokens(function_words).count()).map(|index| format!("n{index}")).collect();
    let frequent = tokens(function_words).map(|word| (word, 100.0));
    TargetWords::from_counts(frequent.chain(rare.iter().map(|word| (word.as_str(), 1.0))))
}

/// Builds a table entry that was seen once, and is its source's only translation. `links` has a bit mask for
/// each of up to two source words: bit n is on if that word is aligned to target word n.
pub fn aligned_pair(source: &str, target: &str, links: [u16; 2]) -> AlignedPair {
    AlignedPair { source: source.into(), target: target.into(), links, probability: 1.0, count: 1.0 }
}

/// Learns from a small table, without vectors.
pub fn resources(pairs: &str, more_targets: &str) -> Resources {
    Resources::learn(vocabulary(pairs, more_targets), Vectors::default()).unwrap()
}

/// Builds the gap of an unknown word that stands in no text.
pub fn unknown(word: &str) -> Gap {
    Gap::listed(word, GapKind::Unknown)
}

/// Builds the gap of an unknown word that occurs once, between two other words.
pub fn unknown_between(before: &str, word: &str, after: &str) -> Gap {
    let mut gap = unknown(word);
    gap.usage.count = 1;
    gap.usage.neighbours.push([before.into(), after.into()]);
    gap
}

/// Works out what the candidate sources need to know of a gap: its spellings, its parts and its vector.
pub fn query<'a>(gap: &'a Gap, resources: &'a Resources) -> WordQuery<'a> {
    WordQuery::new(gap, resources).unwrap()
}

/// Builds a word's raw candidates: its copy with the prior 0.1, and then the targets, each with its kind of
/// evidence and its prior.
pub fn raw_candidates(word: &str, proposals: &[(&str, EvidenceKind, f32)]) -> Vec<RawCandidate> {
    let mut candidates = RawCandidates::new(word, 0.1);
    for &(target, evidence, prior) in proposals {
        // These are made-up names of candidate sources, to which the votes are credited.
        let source = if evidence == EvidenceKind::Vector { "vector source" } else { "table source" };
        candidates.begin_source(source, evidence);
        candidates.add(target, prior);
    }
    candidates.into_vec()
}

/// Returns what one candidate source proposes for an unknown word, apart from its copy, the highest prior
/// first.
pub fn proposed(source: &'static Source, pairs: &str, more_targets: &str, word: &str) -> Vec<String> {
    let sources = Sources { resources: resources(pairs, more_targets), enabled: vec![source] };
    let lists = sources.propose(&[&unknown(word)], &Policy::default(), |_, candidates| Ok(candidates));
    let mut candidates = lists.unwrap().remove(0);
    candidates.retain(|candidate| !candidate.is_copy());
    sort::best_first(&mut candidates, |candidate| candidate.prior);
    candidates.into_iter().map(|candidate| candidate.target.into()).collect()
}

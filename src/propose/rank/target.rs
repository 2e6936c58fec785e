//! Computes the ranker's features of a candidate's target, whichever source proposed it.
//!
//! | Features | What they say |
//! |---|---|
//! | `vector` | That both the target and the word have a vector |
//! | `vector.*` | How close the target's vector is to the word's or, if the word has none, to a relative's |
//! | `copy.closeness` | For the copy, how close its target vector is to the word's source vector |
//! | `belief.*` | How high the priors ("beliefs") are, of the candidate and of others with its words |
//! | `target.*` | The target's length, hyphens and capitals, and how frequent its words and bigrams are |
//! | `fit.*` | How well it fits between the translations of the word's neighbours in the text |
//! | `spelling.*` | How alike it and the word are spelled |
//!
//! A feature whose value is NaN is left out, and the ranker takes its mean instead.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::learn::ranker::Features;
use crate::learn::spelling::{EndingPairs, WordSpellings, romanise};
use crate::lexicon::Usage;
use crate::lexicon::vocabulary::SystemVocabulary;
use crate::ngrams::{TargetWord, TargetWords};
use crate::propose::query::WordQuery;
use crate::propose::sources::RawCandidate;
use crate::text::{is_capitalised, tokens};

/// This many of the word's respellings are compared with each candidate.
const RESPELLINGS_COMPARED: usize = 3;
/// A common prefix of the word and a candidate counts up to this many letters.
const LONGEST_PREFIX: usize = 8;
/// Up to this many of the best translations of each neighbouring word are tried beside a candidate.
const TRANSLATIONS_PER_NEIGHBOUR: usize = 3;
/// A bigram's lift, log₁₀ of p(second | first) over p(second), counts as at least this. A seen bigram scores
/// 1 plus its lift, and so always fits better than an unseen one, which scores 0.
const LEAST_LIFT: f32 = -0.5;

/// Adds the features to each of a word's raw candidates. The copy gets at most `vector` and `copy.closeness`.
/// `endings` tells how often a source word's ending goes with a target word's in known translations.
pub fn add_features(
    query: &WordQuery<'_>,
    candidates: &mut [RawCandidate],
    vocabulary: &SystemVocabulary,
    endings: &EndingPairs,
) {
    let spellings =
        WordSpellings::new(&query.romanised, &query.respellings, RESPELLINGS_COMPARED, LONGEST_PREFIX);
    let context = TargetContext::of(query.usage, vocabulary);
    let overlaps = word_overlaps(candidates);
    for (candidate, overlap) in candidates.iter_mut().zip(overlaps) {
        add_vector_features(query, candidate);
        if candidate.is_copy() {
            continue;
        }
        let RawCandidate { target, prior, features, .. } = candidate;
        // The priors are given as square roots, which spreads out the small ones.
        features.set("belief.root", prior.sqrt());
        features.set("belief.agreement", overlap.prior_of_other_sources.sqrt());
        features.set("belief.within", overlap.prior_of_containing_phrase.sqrt());
        add_target_features(target, &vocabulary.targets, features);
        context.add_fit_features(target, &vocabulary.targets, features);
        add_spelling_features(query, target, &spellings, endings, features);
    }
}

fn add_vector_features(query: &WordQuery<'_>, candidate: &mut RawCandidate) {
    if let Some(cosine) = candidate.cosine(query.vector.as_deref()) {
        let name = if candidate.is_copy() { "copy.closeness" } else { "vector.closeness" };
        candidate.features.flag("vector", true).set(name, cosine);
    }
    if !candidate.is_copy()
        && let Some(cosine) = candidate.cosine(query.borrowed_vector())
    {
        candidate.features.set("vector.by_relative", cosine);
    }
}

/// Sets `target.*`. A word's score is its log₁₀ probability, and `None` if `targets` lacks the word.
fn add_target_features(phrase: &str, targets: &TargetWords, features: &mut Features) {
    let unigram_scores: Vec<Option<f32>> = tokens(phrase).map(|word| targets.score(word)).collect();
    let known_scores = || unigram_scores.iter().flatten().copied();
    features.flag("target.phrase", unigram_scores.len() > 1);
    features.flag("target.long", unigram_scores.len() > 2);
    features.flag("target.hyphen", phrase.contains('-'));
    features.flag("target.capital", is_capitalised(phrase));
    features.flag("target.later_capital", tokens(phrase).skip(1).any(is_capitalised));
    features.flag("target.unseen", unigram_scores.contains(&None));
    features.set("target.rarest", known_scores().reduce(f32::min).unwrap_or(f32::NAN));
    features.set("target.commonest", known_scores().reduce(f32::max).unwrap_or(f32::NAN));
    // This is the share of the phrase's bigrams that the language model has. It is left out for a single
    // word, and if the model has no bigrams.
    features.set("target.seen_pairs", targets.seen_pairs(phrase).unwrap_or(f32::NAN));
}

fn add_spelling_features(
    query: &WordQuery<'_>,
    target: &str,
    spellings: &WordSpellings<'_>,
    endings: &EndingPairs,
    features: &mut Features,
) {
    let mut letters = romanise(target);
    letters.retain(|letter| ![' ', '-'].contains(&letter));
    // `describe` sets the basic `spelling.*` features, which the lines below add to.
    let comparison = spellings.describe(target, &letters, features);
    features.flag("spelling.same", query.romanised == letters);
    // This is near zero unless the target is spelled almost like one of the word's respellings.
    features.set("spelling.close", WordSpellings::closeness(comparison.respelled));
    // The affinity is the logarithm of how much more often than by chance the two endings go together.
    features.set("spelling.endings", endings.affinity(&query.word, target));
    // `length_ratio` is a logarithm, so this is zero for equal lengths, and grows in either direction.
    features.set("spelling.length_gap", comparison.length_ratio.abs());
}

/// The target words that are likely to stand just before the word's translation, and just after it.
struct TargetContext {
    before: Vec<TargetWord>,
    after: Vec<TargetWord>,
}

impl TargetContext {
    /// Translates the word's neighbours in the text, and assumes that they keep their order.
    fn of(usage: &Usage, vocabulary: &SystemVocabulary) -> Self {
        let translations = |word: &str| {
            let row = vocabulary.sources.exact(word);
            row.into_iter().flat_map(|row| vocabulary.translations(row).take(TRANSLATIONS_PER_NEIGHBOUR))
        };
        let mut before = BTreeSet::new();
        let mut after = BTreeSet::new();
        for [previous, next] in &usage.neighbours {
            before.extend(translations(previous).filter_map(|(phrase, _)| tokens(phrase).next_back()));
            after.extend(translations(next).filter_map(|(phrase, _)| tokens(phrase).next()));
        }
        let look_up =
            |words: BTreeSet<&str>| words.into_iter().map(|word| vocabulary.targets.word(word)).collect();
        Self { before: look_up(before), after: look_up(after) }
    }

    /// Scores the best bigram on each side of the phrase: 0 if the language model has none, else 1 plus
    /// its lift (see [`LEAST_LIFT`]). A side where no neighbour has a translation gets no feature.
    fn add_fit_features(&self, phrase: &str, targets: &TargetWords, features: &mut Features) {
        let fit = |first: &TargetWord, second: &TargetWord| {
            let Some(unigram_score) = second.score else { return 0.0 };
            let Some(bigram_score) = targets.pair_score(first, second) else { return 0.0 };
            1.0 + (bigram_score - unigram_score).max(LEAST_LIFT)
        };
        let first_word = targets.word(tokens(phrase).next().unwrap_or_default());
        let last_word = phrase.rsplit_once(' ').map(|(_, last)| targets.word(last));
        let last_word = last_word.as_ref().unwrap_or(&first_word);

        let best_before = self.before.iter().map(|word| fit(word, &first_word)).reduce(f32::max);
        let best_after = self.after.iter().map(|word| fit(last_word, word)).reduce(f32::max);
        features.set("fit.before", best_before.unwrap_or(f32::NAN));
        features.set("fit.after", best_after.unwrap_or(f32::NAN));
    }
}

/// What the other candidates that share a word with a candidate say about it.
#[derive(Default)]
struct WordOverlap {
    /// The sum of the priors of those candidates whose strongest vote comes from another source than this
    /// candidate's. The copy counts as a source of its own.
    prior_of_other_sources: f32,
    /// The highest prior of one that has all of the candidate's words. "bacteria" lies within "gut bacteria",
    /// and so may translate only a part of the source word.
    prior_of_containing_phrase: f32,
}

fn word_overlaps(candidates: &[RawCandidate]) -> Vec<WordOverlap> {
    let mut indices_by_word = HashMap::<&str, Vec<usize>>::default();
    for (index, candidate) in candidates.iter().enumerate() {
        for word in tokens(&candidate.target) {
            indices_by_word.entry(word).or_default().push(index);
        }
    }

    let mut overlaps = Vec::with_capacity(candidates.len());
    for (index, candidate) in candidates.iter().enumerate() {
        let mut sharing: Vec<usize> =
            tokens(&candidate.target).flat_map(|word| &indices_by_word[word]).copied().collect();
        sharing.retain(|&other| other != index);
        sharing.sort_unstable();
        sharing.dedup();

        let mut overlap = WordOverlap::default();
        for other in sharing.into_iter().map(|other| &candidates[other]) {
            if other.origin() != candidate.origin() {
                overlap.prior_of_other_sources += other.prior;
            }
            if tokens(&candidate.target).all(|word| tokens(&other.target).any(|of_other| of_other == word)) {
                overlap.prior_of_containing_phrase = overlap.prior_of_containing_phrase.max(other.prior);
            }
        }
        overlaps.push(overlap);
    }
    overlaps
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::sources::EvidenceKind::{CompoundParts, Vector};
    use crate::propose::testing::{raw_candidates, unknown_between, vocabulary};

    #[test]
    fn a_word_lies_within_a_phrase_and_not_the_reverse() {
        let proposals =
            [("bacteria", Vector, 0.5), ("gut bacteria", CompoundParts, 0.25), ("germs", Vector, 0.1)];
        let overlaps = word_overlaps(&raw_candidates("Darmbakterien", &proposals));
        let priors =
            |overlap: &WordOverlap| (overlap.prior_of_other_sources, overlap.prior_of_containing_phrase);
        // The first candidate is the copy. The next two share a word, and come from different sources.
        assert!(overlaps[1..].iter().map(priors).eq([(0.25, 0.25), (0.5, 0.0), (0.0, 0.0)]));
    }

    #[test]
    fn a_seen_bigram_fits_by_its_lift() {
        let mut vocabulary = SystemVocabulary::clone(&vocabulary("grüner=green kocht=boils", ""));
        let unigrams = TargetWords::from_scores([("green", -2.0), ("tea", -3.0), ("boils", -4.0)]);
        vocabulary.targets = unigrams.with_pairs(vec![(TargetWords::pair_key("green", "tea"), -1.0)]);

        let mut features = Features::default();
        let context = TargetContext::of(&unknown_between("grüner", "Tee", "kocht").usage, &vocabulary);
        context.add_fit_features("tea", &vocabulary.targets, &mut features);
        // "green tea" scores 1 plus its lift of -1 - (-3), and "tea boils" is unseen.
        assert_eq!((features.get("fit.before"), features.get("fit.after")), (Some(3.0), Some(0.0)));
    }
}

//! Collects a source word's possible senses, and describes each by features for the ranker.
//!
//! | Signal | It speaks for a target that |
//! |---|---|
//! | `prior`, `guess` | the table or the model gives the word, or that shares words or stems with such a one |
//! | `context` | occurs among the translations of the word's neighbours |
//! | `target` | is about as frequent as the word, and is not used up by other source words |
//! | `relative` | translates words that start like this one |
//! | `compound` | translates the two parts of the word |
//! | `vector` | the word vectors offer |
//! | `spelling` | looks like the word |

use compact_str::CompactString;

use super::contexts::{Contexts, Row, Sums, heaviest};
use super::sources::SourceWord;
use super::state::{Belief, Domain};
use super::targets::{Target, TargetId};
use super::text::WordId;
use crate::learn::ranker::Features;
use crate::learn::spelling::{common_prefix, romanise, similarity};
use crate::learn::weighted_texts::WeightedTexts;
use crate::morphology::letter_boundaries;
use crate::sort;

/// The weights that the ranker starts from. Its networks learn to correct the sum.
pub const HAND_WEIGHTS: [(&str, f32); 16] = [
    ("prior.shared", 0.78),
    ("prior.shared_by_count", -0.15),
    ("prior.alike", 0.24),
    ("context.nearby_by_count", 1.3),
    ("context.behind_best", 0.62),
    ("context.adjacent_by_count", 0.54),
    ("target.count", 0.56),
    ("target.room", 0.73),
    ("target.extra_words", -0.76),
    ("relative", 0.45),
    ("compound", 0.56),
    ("vector", 0.32),
    ("spelling.same", 1.3),
    ("spelling.similarity", 1.6),
    ("none", 4.6),
    ("none.count", 0.3),
];

/// This many targets are fetched by a rough comparison of contexts.
const ROUGH_BY_CONTEXT: usize = 60;
/// This many of those become candidates, by their exact cosines.
const BY_CONTEXT: usize = 15;
/// This many of the vectors' translations become candidates.
const BY_VECTOR: usize = 10;
/// This many targets become candidates by their spelling, if they reach [`LEAST_SIMILARITY`].
const BY_SPELLING: usize = 4;
const LEAST_SIMILARITY: f32 = 0.6;
/// A translation with more than this probability is a candidate.
const LEAST_PROBABILITY: f32 = 0.005;
/// A translation with more than this probability also brings [`OTHER_FORMS`] targets that start like it.
const PROBABILITY_FOR_FORMS: f32 = 0.05;
const OTHER_FORMS: usize = 6;
/// Two words are alike only if they start with this many equal letters, which must be at least
/// [`LEAST_LIKENESS`] of the longer word.
const LEAST_SHARED_LETTERS: usize = 3;
const LEAST_LIKENESS: f32 = 0.5;
/// A word with fewer letters is not taken for a compound.
const SHORTEST_COMPOUND: usize = 8;
/// Nor is a word that the table has seen more often than this.
const HIGHEST_COMPOUND_COUNT: f32 = 20.0;
const SHORTEST_PART: usize = 3;
/// A compound may have up to this many letters between its parts.
const LONGEST_LINK: usize = 2;
/// This many translations of each part are combined.
const TRANSLATIONS_PER_PART: usize = 5;
/// A target that other words use up still has this share of its count left, as they may be wrong about it.
const SPARE_SHARE: f32 = 0.1;

/// A word's possible senses.
pub struct SenseList {
    pub targets: Vec<TargetId>,
    /// The features of each target, and last those of "none of these is right".
    pub features: Vec<Features>,
}

/// The space that [`WordSignals::list`] works in, which one task uses for many words.
pub struct Workspace {
    nearby: Sums,
    adjacent: Sums,
    by_target: Sums,
}

impl Workspace {
    pub fn new(domain: &Domain<'_>) -> Self {
        let word_count = domain.target_text.word_count();
        Self {
            nearby: Sums::new(word_count),
            adjacent: Sums::new(2 * word_count),
            by_target: Sums::new(domain.targets.all.len()),
        }
    }
}

/// What one round knows about one source word.
pub struct WordSignals<'a> {
    domain: &'a Domain<'a>,
    belief: &'a Belief,
    /// The word's index among the sources.
    index: usize,
    word: &'a SourceWord,
    folded: &'a str,
    romanised: CompactString,
    prior: &'a WeightedTexts,
    /// The senses of the words that start like this one.
    of_relatives: WeightedTexts,
    /// The phrases that translate its two parts, with their probabilities.
    of_parts: Row,
}

impl<'a> WordSignals<'a> {
    pub fn new(domain: &'a Domain<'a>, belief: &'a Belief, index: usize) -> Self {
        let word = &domain.sources.words[index];
        let folded = domain.source_text.word(word.id);
        Self {
            domain,
            belief,
            index,
            word,
            folded,
            romanised: romanise(folded),
            prior: domain.sources.prior(word),
            of_relatives: senses_of_relatives(domain, belief, index),
            of_parts: translations_of_parts(domain, belief, word),
        }
    }

    /// Lists the word's possible senses. `contexts` are the sources', translated and weighted.
    pub fn list(&self, contexts: &Contexts, workspace: &mut Workspace) -> SenseList {
        let of_targets = &self.domain.targets.contexts;
        workspace.nearby.add_row(&contexts.nearby[self.index]);
        workspace.adjacent.add_row(&contexts.adjacent[self.index]);
        let nearby_cosine = |id: TargetId| workspace.nearby.dot(&of_targets.nearby[id as usize]);

        let index = &self.domain.targets.context_index;
        let rough =
            index.roughly_nearest(&contexts.nearby[self.index], ROUGH_BY_CONTEXT, &mut workspace.by_target);
        let nearest =
            heaviest(rough.into_iter().map(|(id, _)| (id, nearby_cosine(id))).collect(), BY_CONTEXT);
        let best_cosine = nearest.first().map_or(0.0, |&(_, cosine)| cosine);
        let targets = self.candidates(&nearest);

        let log_count = self.word.count.ln();
        let of_word = self.word_features(best_cosine);
        let mut all_features = Vec::with_capacity(targets.len() + 1);
        for &id in &targets {
            let nearby = nearby_cosine(id);
            let adjacent = workspace.adjacent.dot(&of_targets.adjacent[id as usize]);
            let mut features = of_word.clone();
            features
                .set("context.nearby", nearby)
                .set("context.nearby_by_count", nearby * log_count)
                .set("context.behind_best", (nearby / best_cosine).clamp(0.05, 1.0).ln())
                .set("context.adjacent", adjacent)
                .set("context.adjacent_by_count", adjacent * log_count);
            self.add_evidence_of_meaning(id, &mut features);
            self.add_evidence_of_use(id, &mut features);
            all_features.push(features);
        }
        let mut of_none = of_word;
        of_none.flag("none", true).set("none.count", log_count);
        all_features.push(of_none);

        workspace.nearby.take();
        workspace.adjacent.take();
        SenseList { targets, features: all_features }
    }

    /// The target words that are nearest by their vectors, best first.
    fn neighbours(&self) -> &[(TargetId, f32)] {
        self.domain.vectors.as_ref().map_or(&[], |vectors| &vectors.neighbours[self.index])
    }

    /// Collects the targets that any signal proposes, without repeats.
    fn candidates(&self, nearest_by_context: &Row) -> Vec<TargetId> {
        let targets = &self.domain.targets;
        let mut ids: Vec<TargetId> =
            nearest_by_context.iter().chain(&self.of_parts).map(|&(id, _)| id).collect();
        for (target, probability) in
            self.prior.iter().chain(self.word.guesses.iter()).chain(self.of_relatives.iter())
        {
            if probability > LEAST_PROBABILITY {
                ids.extend(targets.find(target));
            }
            if probability > PROBABILITY_FOR_FORMS {
                ids.extend(targets.starting_like(target).iter().take(OTHER_FORMS));
            }
        }
        ids.extend(self.neighbours().iter().take(BY_VECTOR).map(|&(id, _)| id));
        ids.extend(targets.spelled_like(&self.romanised, LEAST_SIMILARITY, BY_SPELLING));
        ids.extend(targets.find(self.folded));
        sort::ascending(&mut ids);
        ids.dedup();
        ids
    }

    /// The features that all of the word's candidates share. They tell the ranker which signals to trust.
    fn word_features(&self, best_cosine: f32) -> Features {
        let mut features = Features::default();
        features
            .set("word.count", self.word.count.ln())
            .set("word.table_count", self.domain.sources.table[self.word.id as usize].count.ln_1p())
            .set("word.letters", (self.folded.chars().count() as f32).ln())
            .set("word.copy", self.word.copy_confidence())
            .set("word.best_cosine", best_cosine)
            .flag("word.first_round", self.belief.senses.is_empty());
        features
    }

    /// Adds the features that rest on the table, the model and the word's spelling.
    fn add_evidence_of_meaning(&self, id: TargetId, features: &mut Features) {
        let target = self.domain.targets.get(id);
        let shared = support(self.prior, &target.text, shared_words);
        let of_parts = self.of_parts.iter().find(|(other, _)| *other == id).map_or(0.0, |&(_, both)| both);
        let vector_rank = self.neighbours().iter().position(|&(neighbour, _)| neighbour == id);
        if let (Some(vectors), [(_, best_cosine), ..]) = (&self.domain.vectors, self.neighbours()) {
            let cosine = vectors.cosine(self.index, id);
            features.set("vector.cosine", cosine).set("vector.behind_best", cosine - best_cosine);
        }
        features
            .set("prior.same", support(self.prior, &target.text, |one, other| f32::from(one == other)))
            .set("prior.shared", shared)
            .set("prior.shared_by_count", shared * self.word.count.ln())
            .set("prior.alike", support(self.prior, &target.text, likeness))
            .set(
                "guess.same",
                support(&self.word.guesses, &target.text, |one, other| f32::from(one == other)),
            )
            .set("guess.alike", support(&self.word.guesses, &target.text, likeness))
            .set("relative", (20.0 * weighted_sum(&self.of_relatives, &target.text, likeness)).ln_1p())
            .set("compound", (100.0 * of_parts).ln_1p())
            .set("vector", vector_rank.map_or(0.0, |rank| (25.0 / (rank + 1) as f32).ln()))
            .flag("spelling.same", target.text == self.folded)
            .set("spelling.similarity", (similarity(&self.romanised, &target.romanised) - 0.5).max(0.0))
            .set("spelling.length", (target.romanised.len() as f32 / self.romanised.len() as f32).ln().abs());
    }

    /// Adds the features that compare how the two texts use the word and the target.
    fn add_evidence_of_use(&self, id: TargetId, features: &mut Features) {
        let target = self.domain.targets.get(id);
        let text = self.domain.target_text;
        let expected_count = self.domain.length_ratio() * self.word.count;
        let rarest_word_count = target.words.iter().map(|&word| text.count(word)).min().unwrap_or(1);
        let edges = [target.words[0], target.words[target.words.len() - 1]];
        let [left_first, left_last] = edges.map(|word| self.count_left_for_word(word));
        let room = |word: WordId, left: f32| left / ((1.0 + SPARE_SHARE) * text.count(word) as f32 + 0.5);
        let table_rate = self.domain.table_rate(self.word.id);
        let domain_odds = (self.word.count / self.domain.source_text.length() as f32 / table_rate).ln();
        features
            .set("target.count", target.count.ln())
            .set("target.room", room(edges[0], left_first).min(room(edges[1], left_last)).ln())
            .set(
                "target.too_rare",
                (expected_count / target.count.min(left_first).min(left_last)).ln().max(0.0),
            )
            .set("target.too_common", (target.count / expected_count).ln().max(0.0))
            .set("target.extra_words", (target.words.len() - 1) as f32)
            .set("target.cohesion", (target.count / rarest_word_count as f32).ln())
            .set("target.capitals", self.capitals_differ(target))
            .set("target.domain_odds", (domain_odds - target.domain_odds).abs().ln_1p());
    }

    /// How much of a target word's count the other source words leave over. A text is as likely to mention a
    /// thing in either language, so a target that other words account for is no sense of this one.
    fn count_left_for_word(&self, word: WordId) -> f32 {
        let own_senses = self.belief.senses.get(self.index).into_iter().flatten();
        let has_word = |(id, _): &&(TargetId, f32)| self.domain.targets.get(*id).words.contains(&word);
        let own_use: f32 =
            own_senses.filter(has_word).map(|(_, confidence)| self.word.count * confidence).sum();
        let used = self.domain.length_ratio() * (self.belief.uses_of_words[word as usize] - own_use).max(0.0);
        let count = self.domain.target_text.count(word) as f32;
        (count - used).max(0.0) + SPARE_SHARE * count + 0.5
    }

    /// How far the two differ in their shares of capitals. It is zero if one is nearly always capitalised and
    /// the other is not, as a language that capitalises its nouns explains that.
    fn capitals_differ(&self, target: &Target) -> f32 {
        let shares = [self.word.capitalised, target.capitalised];
        if shares.iter().any(|&share| share > 0.95) { 0.0 } else { (shares[0] - shares[1]).abs() }
    }
}

/// Sums the `translations`' probabilities, each times its `closeness` to the target.
fn weighted_sum(translations: &WeightedTexts, target: &str, closeness: fn(&str, &str) -> f32) -> f32 {
    let likely = translations.iter().filter(|(_, probability)| *probability > LEAST_PROBABILITY);
    likely.map(|(translation, probability)| probability * closeness(translation, target)).sum()
}

/// Puts a [`weighted_sum`] on a logarithmic scale, on which a hundredth still counts.
fn support(translations: &WeightedTexts, target: &str, closeness: fn(&str, &str) -> f32) -> f32 {
    (100.0 * weighted_sum(translations, target, closeness)).ln_1p()
}

/// The share of the longer phrase's words that the two have in common.
fn shared_words(one: &str, other: &str) -> f32 {
    let shared = one.split(' ').filter(|word| other.split(' ').any(|other| other == *word)).count();
    if shared == 0 {
        0.0
    } else {
        shared as f32 / one.split(' ').count().max(other.split(' ').count()) as f32
    }
}

/// How much two phrases look like forms of each other, from 0 to 1: the least share, over their pairs of
/// words, of the longer word that both start with.
pub fn likeness(one: &str, other: &str) -> f32 {
    if one.as_bytes().first() != other.as_bytes().first()
        || one.split(' ').count() != other.split(' ').count()
    {
        return 0.0;
    }
    let of_words = |(one, other): (&str, &str)| {
        let shared = one[..common_prefix(one, other)].chars().count();
        let share = shared as f32 / one.chars().count().max(other.chars().count()) as f32;
        if one == other || (shared >= LEAST_SHARED_LETTERS && share >= LEAST_LIKENESS) { share } else { 0.0 }
    };
    one.split(' ').zip(other.split(' ')).map(of_words).fold(1.0, f32::min)
}

/// Averages the senses of the word's relatives, each weighted by the root of its count.
fn senses_of_relatives(domain: &Domain<'_>, belief: &Belief, index: usize) -> WeightedTexts {
    let mut senses = WeightedTexts::default();
    let mut total = 1.0;
    for &relative in &domain.relatives[index] {
        let weight = domain.sources.words[relative].count.sqrt();
        total += weight;
        for &(id, confidence) in belief.senses.get(relative).into_iter().flatten() {
            if confidence > PROBABILITY_FOR_FORMS {
                senses.add(&domain.targets.get(id).text, weight * confidence);
            }
        }
    }
    let mut averaged = WeightedTexts::default();
    averaged.mix(senses.iter(), 1.0 / total);
    averaged
}

/// Cuts a word into the two commonest words of the text that it can be made of, and finds the target phrases
/// whose edges translate those, in either order.
fn translations_of_parts(domain: &Domain<'_>, belief: &Belief, word: &SourceWord) -> Row {
    let text = domain.source_text;
    let folded = text.word(word.id);
    let cuts: Vec<usize> = letter_boundaries(folded).filter(|&cut| cut < folded.len()).collect();
    if cuts.len() < SHORTEST_COMPOUND || domain.sources.table[word.id as usize].count > HIGHEST_COMPOUND_COUNT
    {
        return Row::new();
    }

    let mut splits = Vec::new();
    for end in SHORTEST_PART..=cuts.len() - SHORTEST_PART {
        for start in end..=(end + LONGEST_LINK).min(cuts.len() - SHORTEST_PART) {
            splits.extend(text.find(&folded[..cuts[end]]).zip(text.find(&folded[cuts[start]..])));
        }
    }
    let Some((first, second)) = splits.into_iter().max_by_key(|&(a, b)| text.count(a) * text.count(b)) else {
        return Row::new();
    };

    let best = |part: WordId| heaviest(belief.translations[part as usize].clone(), TRANSLATIONS_PER_PART);
    let mut phrases = Row::new();
    for (one, probability) in best(first) {
        for (other, other_probability) in best(second) {
            let ids = domain.targets.between(one, other).iter().chain(domain.targets.between(other, one));
            phrases.extend(ids.map(|&id| (id, probability * other_probability)));
        }
    }
    heaviest(phrases, usize::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases_are_compared_by_their_words_and_by_their_starts() {
        assert_eq!(shared_words("cell range", "range of cells"), 1.0 / 3.0);
        assert_eq!(likeness("cell range", "cells range"), 0.8);
        assert_eq!(
            [likeness("cell", "cell range"), likeness("cell", "cellophane"), likeness("a", "a")],
            [0.0, 0.0, 1.0]
        );
    }
}

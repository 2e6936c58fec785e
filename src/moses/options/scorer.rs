//! The one stage that turns the model's candidates into the decoder's scores, for every kind of gap.
//!
//! Each candidate is described by features, and its score is their weighted sum (see `scoring/`). The score
//! is a natural logarithm. For a rare word, a frame or a span, its exponential becomes both the direct score,
//! p(target | source), and the inverse score, p(source | target), of the new entry. So that entry competes
//! with the table's entries on their own scale.
//!
//! An unknown word has no entries to compete with, so only the differences between its options matter. Its
//! direct scores depend only on the candidates' shares of the confidence, and its inverse scores carry the
//! rest of the weighted sum. Both are kept at or below 1.

use crate::lexicon::entries::{EntriesBySource, RelativeWeights, TableEntries};
use crate::lexicon::{Candidate, Gap, GapKind, Origin, Scores, TableOption};
use crate::moses::survey::Survey;
use crate::moses::system::System;
use crate::moses::table_weights::TableWeights;
use crate::ngrams::TargetWords;
use crate::scoring::{Feature, Features, Weights, above_typical, commonness, extra_words};

/// The confidence of an unknown word's copy is multiplied by this for scoring. A mistranslated name costs a
/// reader more than a word left untranslated. BLEU does not see that, so this factor is not fitted.
const COPY_FAVOUR: f32 = 1.8;
/// A rare word gets at most this many of its candidates.
const CANDIDATES_PER_RARE_WORD: usize = 6;
/// A less likely candidate for a rare word would never beat the table's entries, even if the user's floor
/// lets it pass.
const LEAST_RARE_CONFIDENCE: f32 = 0.02;
/// The inverse columns are taken to have at least this share of the table's weight. Logarithms are divided by
/// that share, so a smaller one would give extreme inverse scores.
const LEAST_INVERSE_SHARE: f32 = 0.25;
/// Scores are cut off at this distance from zero, so that their exponentials fit into 32-bit floats.
const WIDEST_SCORE: f32 = 69.0;

/// Scores candidates for one system.
pub struct Scorer<'a> {
    /// The decoder's weights for the language model, a target word and a phrase, each relative to the sum of
    /// the table's positive weights. Some features are multiplied by them, to suit systems that were tuned
    /// differently. The weight `word` is the word penalty's, negated, and is the "Reward" in features' names.
    pub relative_weights: RelativeWeights,
    /// The fitted weights of the features.
    weights: &'a Weights,
    /// The decoder's weights for the main table's columns.
    table_weights: TableWeights,
    /// The share of the table's weight that its columns of p(source | target) have, or
    /// [`LEAST_INVERSE_SHARE`] if that is more.
    inverse_share: f32,
    targets: &'a TargetWords,
    /// The table's best entries for the sources that the survey was asked to gather.
    entries: &'a EntriesBySource,
}

impl<'a> Scorer<'a> {
    /// `targets` must be the target words with the probabilities that the ranker used, even if this system's
    /// language model differs, since the scores offset the ranker's use of them.
    pub fn new(system: &System, survey: &'a Survey, targets: &'a TargetWords, weights: &'a Weights) -> Self {
        let table_weights = TableWeights::of(system, &survey.shape);
        // An entry with ln(inverse) = 1 and ln(direct) = 0 scores just the inverse columns' share. A column
        // with a negative weight takes its value from `neutral`, and so adds ln 1 = 0. The last argument
        // means no boost.
        let neutral = TableOption::new("", 1.0, Origin::Lexicon);
        let probe =
            TableOption { scores: Scores { direct: 1.0, inverse: std::f32::consts::E }, ..neutral.clone() };
        let inverse_share = table_weights
            .mean_log_score(&table_weights.column_scores(&probe, &neutral, 1.0))
            .max(LEAST_INVERSE_SHARE);
        Self {
            relative_weights: table_weights.relative_weights(system),
            weights,
            table_weights,
            inverse_share,
            targets,
            entries: &survey.gathered.entries_by_source,
        }
    }

    /// Returns the options for a gap's `candidates`, which must be sorted, best first. A rare word gets
    /// only some. A `Known` gap, which exists only because the user has given an instruction for it or asked
    /// about it, gets none.
    pub fn options(&self, gap: &Gap, candidates: &[Candidate]) -> Vec<TableOption> {
        match gap.kind {
            GapKind::Unknown => self.for_unknown_word(candidates),
            GapKind::Rare => self.for_rare_word(&gap.word, candidates),
            GapKind::Frame | GapKind::Span => candidates
                .iter()
                .map(|candidate| self.option(candidate, candidate.features.clone().unwrap_or_default()))
                .collect(),
            GapKind::Known => Vec::new(),
        }
    }

    /// Returns the score that an option has once it is an entry of the table, without any boost: the weighted
    /// mean of the logarithms in its columns. A column with a negative weight would favour the worst option,
    /// so it holds the value of `best`, the source's first option, or 1 if `option` is a competing one.
    pub fn score_of_entry(&self, option: &TableOption, best: &TableOption) -> f32 {
        self.table_weights.mean_log_score(&self.table_weights.column_scores(option, best, 1.0))
    }

    fn option(&self, candidate: &Candidate, features: Box<Features>) -> TableOption {
        let scores = Scores::both(column_value(self.weights.score(&features)));
        TableOption { scores, features: Some(features), ..candidate.to_option() }
    }

    fn for_unknown_word(&self, candidates: &[Candidate]) -> Vec<TableOption> {
        let favoured = |candidate: &Candidate| {
            candidate.confidence * if candidate.is_copy() { COPY_FAVOUR } else { 1.0 }
        };
        let total: f32 = candidates.iter().map(favoured).sum();
        let features: Vec<Features> = candidates
            .iter()
            .map(|candidate| {
                unknown_word_features(
                    &candidate.target,
                    favoured(candidate) / total,
                    self.targets,
                    self.relative_weights,
                )
            })
            .collect();

        // The decoder sees (1 − inverse_share) · log_direct + inverse_share · log_inverse, and `log_inverse`
        // is chosen to make that the score. It is then lowered for all options alike, so that the highest is
        // 0.
        let log_direct = |features: &Features| {
            self.weights.of(Feature::UnknownLogShare) * features.get(Feature::UnknownLogShare)
        };
        let log_inverse = |features: &Features| {
            log_direct(features) + (self.weights.score(features) - log_direct(features)) / self.inverse_share
        };
        let highest_log_inverse = features.iter().map(log_inverse).fold(f32::MIN, f32::max);

        let mut options = Vec::new();
        for (candidate, features) in candidates.iter().zip(features) {
            let direct = column_value(log_direct(&features));
            let inverse = column_value(log_inverse(&features) - highest_log_inverse);
            options.push(TableOption {
                scores: Scores { direct, inverse },
                features: Some(Box::new(features)),
                ..candidate.to_option()
            });
        }
        options
    }

    /// Scores the best few of a rare word's likely candidates. A target that the table has for the word
    /// already gets an option only if that scores higher than its entry. A word whose entries were not
    /// gathered gets none.
    fn for_rare_word(&self, word: &str, candidates: &[Candidate]) -> Vec<TableOption> {
        let Some(entries) = self.entries.get(word) else { return Vec::new() };
        let likely = candidates.iter().filter(|candidate| candidate.confidence >= LEAST_RARE_CONFIDENCE);

        let mut options = Vec::new();
        for candidate in likely.take(CANDIDATES_PER_RARE_WORD) {
            let features = rare_word_features(word, candidate, entries, self.targets, self.relative_weights);
            if entries
                .score_of(&candidate.target)
                .is_none_or(|of_entry| self.weights.score(&features) > of_entry)
            {
                let origin = if entries.has(&candidate.target) { Origin::Rescored } else { Origin::Rare };
                options.push(TableOption { origin, ..self.option(candidate, Box::new(features)) });
            }
        }
        options
    }
}

/// Describes a target whose `share` is its part of all candidates' confidence, after [`COPY_FAVOUR`] is
/// applied. Its *extra words* are those beyond the first.
///
/// The ranker has already weighed how common each target is. The decoder's language model would do so again,
/// and prefer "bacteria" to "gut bacteria". The feature for commonness has a negative weight that takes this
/// back, which leaves the language model to judge just the fit to the sentence.
fn unknown_word_features(
    target: &str,
    share: f32,
    targets: &TargetWords,
    relative: RelativeWeights,
) -> Features {
    Features::of(&[
        (Feature::UnknownLogShare, relative.language_model * share.max(f32::MIN_POSITIVE).ln()),
        (Feature::UnknownCommonness, relative.language_model * commonness(target, targets)),
        (Feature::UnknownExtraWords, extra_words(target)),
        (Feature::UnknownExtraWordsByReward, relative.word * extra_words(target)),
    ])
}

fn rare_word_features(
    word: &str,
    candidate: &Candidate,
    entries: &TableEntries,
    targets: &TargetWords,
    relative: RelativeWeights,
) -> Features {
    let target = candidate.target.as_str();
    let mut features = Features::of(&[
        (Feature::RareBias, 1.0),
        (Feature::RareLogConfidence, candidate.confidence.ln()),
        (Feature::RareCommonness, above_typical(commonness(target, targets))),
        (Feature::RareInTable, f32::from(entries.score_of(target).is_some())),
        (Feature::RareCopy, f32::from(target == word)),
        (Feature::RareExtraWords, extra_words(target)),
        (Feature::RareExtraWordsByReward, relative.word * extra_words(target)),
    ]);
    // The rival is the target of the table's best entry for the word.
    if let Some((rival, score)) = entries.options.first() {
        features.add(Feature::RareRivalScore, *score);
        features.add(Feature::RareRivalExtraWordsByReward, relative.word * extra_words(rival));
    }
    features
}

/// Returns the number to write into a table's column for a score.
fn column_value(score: f32) -> f32 {
    score.clamp(-WIDEST_SCORE, WIDEST_SCORE).exp()
}

#[cfg(test)]
mod tests {
    use std::f32::consts::LN_10;

    use super::*;

    const RELATIVE: RelativeWeights = RelativeWeights { language_model: 0.5, word: 2.0, phrase: 0.0 };

    fn targets() -> TargetWords {
        TargetWords::from_scores([("gut", -4.0), ("bacteria", -3.0)])
    }

    #[test]
    fn an_unknown_words_features_follow_the_systems_weights() {
        let features = unknown_word_features("gut bacteria", 0.25, &targets(), RELATIVE);
        assert_eq!(features.get(Feature::UnknownLogShare), 0.5 * 0.25_f32.ln());
        assert_eq!(features.get(Feature::UnknownCommonness), 0.5 * (LN_10 * -7.0));
        assert_eq!(features.get(Feature::UnknownExtraWordsByReward), 2.0);
    }

    #[test]
    fn a_rare_words_features_tell_how_it_stands_to_the_tables_entries() {
        let options = vec![("of the gut".into(), -1.5), ("bacteria".into(), -3.0)];
        let entries = TableEntries { count: 2.0, options, ..TableEntries::default() };
        let features_of = |target| {
            rare_word_features(
                "Keime",
                &Candidate::new(target, 0.5, "neighbour"),
                &entries,
                &targets(),
                RELATIVE,
            )
        };

        let in_table = ["bacteria", "gut"].map(|target| features_of(target).get(Feature::RareInTable));
        assert_eq!(in_table, [1.0, 0.0]);
        assert_eq!(features_of("gut").get(Feature::RareRivalScore), -1.5);
        assert_eq!(features_of("gut").get(Feature::RareRivalExtraWordsByReward), 4.0);
    }
}

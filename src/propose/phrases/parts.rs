//! Chooses the *parts* of a source word or span: the few translations that frames and longer phrases are
//! built from.
//!
//! They come from the table's entries and from the word's new options. A part has no function word at either
//! edge, since frames and templates add those. For "Haus", with the entries "house", "the house" and "home",
//! the parts are "house" and "home". A source whose best translation has only function words gets no parts,
//! so no span is composed across it.

use super::target_phrase::{Estimator, TargetPhrase};
use crate::lexicon::entries::TableEntries;
use crate::lexicon::{Candidate, Reason, TableOption, Usage};
use crate::propose::proposer::Proposer;
use crate::scoring::{Feature, Features, extra_words};
use crate::text::tokens;

/// For each part that is wanted, this many of the best usable entries are compared by their estimates.
const ENTRIES_PER_PART: usize = 2;
/// An option's confidence counts as at least this, so that its logarithm is finite. A copy that is only a
/// last resort may have a confidence of zero.
const LEAST_CONFIDENCE: f32 = 0.01;
/// A target that a guard has rejected for one of these reasons has another meaning than its source.
/// `Uncounted` means that it loses a number that is spelled out in the source.
const CHANGES_OF_MEANING: [Reason; 3] = [Reason::DropsAffix, Reason::Opposite, Reason::Uncounted];

/// All translations that a word or a span has before anything is composed.
pub struct WordTranslations<'a> {
    /// The plain word or span.
    pub source: &'a str,
    /// The table's best entries with their scores, best first, and how often the source was seen. For an
    /// unknown word there are none, and the count is zero.
    pub entries: &'a TableEntries,
    /// The new options of an unknown or a rare word. Each has the score that it will have as an entry: the
    /// weighted mean of the logarithms in its columns.
    pub options: Vec<(&'a TableOption, f32)>,
    /// The candidates that the guards have rejected for a rare word.
    pub rejected: &'a [(Candidate, Reason)],
}

impl WordTranslations<'_> {
    /// Whether an entry or an option has this target already.
    pub(super) fn has(&self, target: &str) -> bool {
        self.entries.has(target) || self.options.iter().any(|(option, _)| option.target == target)
    }

    /// Returns at most `count` parts, best first by their estimates. Those far below the best are left out.
    pub(super) fn parts(
        &self,
        count: usize,
        estimator: &Estimator<'_>,
        proposer: &Proposer,
    ) -> Vec<TargetPhrase> {
        let is_function_word = |word: &str| estimator.targets.is_function_word(word);
        let is_content = self.best_target().is_some_and(|target| !tokens(target).all(is_function_word));
        if !is_content || !self.source.contains(char::is_alphanumeric) {
            return Vec::new();
        }
        let is_usable = |target: &str| {
            let edges = [tokens(target).next(), tokens(target).next_back()];
            !edges.into_iter().flatten().any(is_function_word) && self.is_trusted(target, proposer)
        };

        let mut parts = Vec::new();
        for &(option, score) in self.options.iter().filter(|(option, _)| is_usable(&option.target)) {
            let mut features = option.features.as_deref().cloned().unwrap_or_default();
            // The features must add up to the option's score, so `fixed_score`, which is added unweighted,
            // makes up the difference. The two differ because a user's option has no features, and because an
            // unknown word's column values were scaled down to be at most 1.
            features.fixed_score += score - estimator.weights.score(&features);
            features.add(Feature::PartIsOption, 1.0);
            features.add(Feature::PartLogConfidence, option.confidence.max(LEAST_CONFIDENCE).ln());
            parts.extend(self.part(&option.target, features, estimator));
        }
        let usable_entries = self.entries.options.iter().filter(|(target, _)| is_usable(target));
        for (target, score) in usable_entries.take(ENTRIES_PER_PART * count) {
            let shortfall = self.entries.options[0].1 - score;
            let features =
                Features::of(&[(Feature::PartEntryScore, *score), (Feature::PartEntryShortfall, shortfall)]);
            parts.extend(self.part(target, features, estimator));
        }
        estimator.best_phrases(&parts, count)
    }

    /// Returns the target of the best entry or, for an unknown word, of the best option.
    fn best_target(&self) -> Option<&str> {
        if let Some((target, _)) = self.entries.options.first() {
            return Some(target);
        }
        let best = self.options.iter().max_by(|(_, one), (_, other)| one.total_cmp(other));
        best.map(|(option, _)| option.target.as_str())
    }

    /// Whether a target may be built on. That makes the decoder likelier to use it, so even a target that the
    /// table has must keep the source's meaning, and its amounts and codes. `allows` also checks that neither
    /// the user nor a dictionary rules the pair out, and that the target has nothing from the user's list of
    /// words never to offer.
    fn is_trusted(&self, target: &str, proposer: &Proposer) -> bool {
        let changes_meaning = self
            .rejected
            .iter()
            .any(|(candidate, reason)| candidate.target == target && CHANGES_OF_MEANING.contains(reason));
        // The empty `Usage` means that amounts are judged without the words beside the source in the text.
        !changes_meaning
            && proposer.fault_of_amounts(self.source, target, &Usage::default()).is_none()
            && proposer.allows(self.source, target)
    }

    /// Makes a part, and adds the features that every part has to its `features`. Returns `None` for an empty
    /// target.
    fn part(&self, target: &str, mut features: Features, estimator: &Estimator<'_>) -> Option<TargetPhrase> {
        let phrase = estimator.phrase(target)?;
        // This is the number of words beyond the first, times the decoder's reward for each target word: the
        // word penalty's weight, negated and divided by the sum of the table's positive weights.
        features.add(Feature::PartExtraWordsByReward, estimator.relative_weights.word * extra_words(target));
        features.add(Feature::PartCopy, f32::from(target == self.source));
        Some(estimator.with_features(phrase, features))
    }
}

//! Target phrases that can be combined quickly, and the choice of the best combinations.
//!
//! A span has thousands of possible translations, and only a few are kept. So a [`TargetPhrase`] carries all
//! that is needed to score it beside another, and a [`Combination`] of such phrases is scored before any text
//! is written. Combinations are compared by their *estimate*. That is Moses' own term for what it expects of
//! an option before it sees any context: the option's score, the word penalty, and the language model on the
//! option's words alone.

use std::f32::consts::LN_10;
use std::sync::Arc;

use compact_str::CompactString;
use quick_cache::sync::Cache;

use super::agreement::{AgreementModel, AgreementVectors};
use super::steps::{Junctions, Step};
use crate::lexicon::entries::RelativeWeights;
use crate::ngrams::{TargetWord, TargetWords};
use crate::scoring::{Features, Weights};
use crate::sort;
use crate::text::tokens;

/// A language model's typical back-off weight for a bigram that it lacks, as a natural logarithm.
const TYPICAL_BACK_OFF: f32 = -0.9;
/// A translation whose estimate is more than this below the best one for its source is not worth keeping.
/// Estimates are on the scale of a natural logarithm of a table entry's probability.
pub const ESTIMATE_BEAM: f32 = 2.5;
/// The [`Estimator`] keeps what it has worked out for this many target words.
const CACHED_WORDS: usize = 32_768;

/// A translation, or the function words of a frame or a template.
#[derive(Clone)]
pub struct TargetPhrase {
    pub text: CompactString,
    pub features: Features,
    /// The sum of its words' unigram log-probabilities.
    pub commonness: f32,
    /// The score that `features` give.
    score: f32,
    word_count: f32,
    /// The natural logarithm of its probability by the language model's unigrams and bigrams.
    log_probability: f32,
    first_word: Arc<EdgeWord>,
    last_word: Arc<EdgeWord>,
}

/// A phrase's first or last word, with what is needed to judge it beside another word.
struct EdgeWord {
    /// The word's key for looking up bigrams, and its unigram log₁₀ probability if the language model has it.
    in_language_model: TargetWord,
    /// The natural logarithm of its unigram probability, or of that for unseen words if it has none.
    commonness: f32,
    /// The vectors from which its agreement with the word before or after it is computed.
    agreement: AgreementVectors,
}

/// Two or three phrases in a row that a [`Step`] combines, by a frame or a template. Its text is not written
/// yet.
pub struct Combination<'a> {
    phrases: [Option<&'a TargetPhrase>; 3],
    /// Whether a frame or a template combines the phrases, with the details that its features need.
    step: Step,
    /// The function words that the step adds, and how well the words fit where two phrases meet.
    junctions: Junctions,
    log_probability: f32,
    estimate: f32,
}

/// Makes and combines target phrases, and estimates them as the decoder will.
pub struct Estimator<'a> {
    /// The target language model's unigrams and bigrams, whose scores are log₁₀ probabilities.
    pub targets: &'a TargetWords,
    pub agreement: &'a AgreementModel,
    /// The decoder's weights, divided by the sum of the table's positive weights to put them on the scale of
    /// an entry's log-probability. `word` is what an option gains for each target word.
    pub relative_weights: RelativeWeights,
    /// The fitted weights that turn a phrase's features into its score.
    pub weights: &'a Weights,
    /// The same target words come up for many source words, so the latest ones are kept.
    edge_words: Cache<CompactString, Arc<EdgeWord>>,
}

impl<'a> Estimator<'a> {
    pub fn new(
        targets: &'a TargetWords,
        agreement: &'a AgreementModel,
        relative_weights: RelativeWeights,
        weights: &'a Weights,
    ) -> Self {
        Self { targets, agreement, relative_weights, weights, edge_words: Cache::new(CACHED_WORDS) }
    }

    /// Makes a phrase without features. Returns `None` for an empty text.
    pub fn phrase(&self, text: &str) -> Option<TargetPhrase> {
        let words: Vec<Arc<EdgeWord>> = tokens(text).map(|word| self.edge_word(word)).collect();
        let commonness: f32 = words.iter().map(|word| word.commonness).sum();
        // A word's log-probability after another is its unigram's plus the bigram's gain, or else plus the
        // back-off weight.
        let bigram_gains =
            words.windows(2).map(|pair| self.bigram_gain(&pair[0], &pair[1]).unwrap_or(TYPICAL_BACK_OFF));
        Some(TargetPhrase {
            text: text.into(),
            features: Features::default(),
            commonness,
            score: 0.0,
            word_count: words.len() as f32,
            log_probability: commonness + bigram_gains.sum::<f32>(),
            first_word: Arc::clone(words.first()?),
            last_word: Arc::clone(words.last()?),
        })
    }

    /// Gives a phrase its features, and with them its score.
    pub fn with_features(&self, phrase: TargetPhrase, features: Features) -> TargetPhrase {
        TargetPhrase { score: self.weights.score(&features), features, ..phrase }
    }

    /// Combines `phrases` in this order. A frame has its function words first and last, and a template in the
    /// middle. A place without function words is `None`.
    pub fn combine<'p>(&self, phrases: [Option<&'p TargetPhrase>; 3], step: Step) -> Combination<'p> {
        let mut junctions = Junctions::default();
        let function_words = match step {
            Step::Frame(_) => [phrases[0], phrases[2]],
            Step::Join(_) => [phrases[1], None],
        };
        for added in function_words.into_iter().flatten() {
            junctions.added_words += added.word_count;
            junctions.added_commonness += added.commonness;
        }

        let mut score = 0.0;
        let mut word_count = 0.0;
        let mut log_probability = 0.0;
        let mut previous_word = None;
        for phrase in phrases.into_iter().flatten() {
            score += phrase.score;
            word_count += phrase.word_count;
            log_probability += phrase.log_probability;
            if let Some(previous_word) = previous_word {
                log_probability += self.add_junction(previous_word, &phrase.first_word, &mut junctions);
            }
            previous_word = Some(&*phrase.last_word);
        }

        // `describe` hands out each of the step's own features with its value.
        step.describe(&junctions, self.relative_weights, |feature, value| {
            score += self.weights.of(feature) * value
        });
        let estimate = self.estimate(score, word_count, log_probability);
        Combination { phrases, step, junctions, log_probability, estimate }
    }

    /// Makes phrases of the `count` best combinations whose text `is_wanted`, best first and each text once.
    /// Those more than `beam` below the best estimate of all, wanted or not, are left out.
    pub fn best_combinations(
        &self,
        combinations: &[Combination<'_>],
        count: usize,
        beam: f32,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Vec<TargetPhrase> {
        let mut best: Vec<TargetPhrase> = Vec::new();
        for combination in within_beam(combinations, beam, |combination| combination.estimate) {
            if best.len() == count {
                break;
            }
            let text = combination.text();
            if best.iter().all(|other| other.text != text) && is_wanted(&text) {
                best.extend(self.written_out(combination, text));
            }
        }
        best
    }

    /// Returns the `count` phrases with the best estimates, best first and each text once. Those more than
    /// [`ESTIMATE_BEAM`] below the best are left out.
    pub fn best_phrases(&self, phrases: &[TargetPhrase], count: usize) -> Vec<TargetPhrase> {
        let estimate =
            |phrase: &TargetPhrase| self.estimate(phrase.score, phrase.word_count, phrase.log_probability);
        let mut best: Vec<TargetPhrase> = Vec::new();
        for phrase in within_beam(phrases, ESTIMATE_BEAM, estimate) {
            if best.len() < count && best.iter().all(|other| other.text != phrase.text) {
                best.push(phrase.clone());
            }
        }
        best
    }

    fn estimate(&self, score: f32, word_count: f32, log_probability: f32) -> f32 {
        score
            + self.relative_weights.word * word_count
            + self.relative_weights.language_model * log_probability
    }

    /// Makes the phrase of a combination, whose features are the sum of its phrases' and its step's. Returns
    /// `None` only if it combines no phrases.
    fn written_out(&self, combination: &Combination<'_>, text: CompactString) -> Option<TargetPhrase> {
        let phrases = || combination.phrases.into_iter().flatten();
        let mut features = Features::default();
        for phrase in phrases() {
            features.add_all(&phrase.features);
        }
        combination.step.describe(&combination.junctions, self.relative_weights, |feature, value| {
            features.add(feature, value)
        });
        Some(TargetPhrase {
            text,
            score: self.weights.score(&features),
            features,
            commonness: phrases().map(|phrase| phrase.commonness).sum(),
            word_count: phrases().map(|phrase| phrase.word_count).sum(),
            log_probability: combination.log_probability,
            first_word: Arc::clone(&phrases().next()?.first_word),
            last_word: Arc::clone(&phrases().next_back()?.last_word),
        })
    }

    /// Records in `junctions` that two words meet, and returns what that adds to the log-probability.
    fn add_junction(&self, left: &EdgeWord, right: &EdgeWord, junctions: &mut Junctions) -> f32 {
        let agreement = left.agreement.agreement_with(&right.agreement);
        let Some(gain) = self.bigram_gain(left, right) else {
            junctions.unseen_agreement += agreement;
            junctions.has_unseen_bigram = true;
            return TYPICAL_BACK_OFF;
        };
        junctions.seen_agreement += agreement;
        gain
    }

    /// Returns ln p(right | left) − ln p(right), if the language model has the bigram.
    fn bigram_gain(&self, left: &EdgeWord, right: &EdgeWord) -> Option<f32> {
        let log10_probability = self.targets.pair_score(&left.in_language_model, &right.in_language_model)?;
        Some(LN_10 * log10_probability - right.commonness)
    }

    fn edge_word(&self, word: &str) -> Arc<EdgeWord> {
        if let Some(known) = self.edge_words.get(word) {
            return known;
        }
        let in_language_model = self.targets.word(word);
        let commonness = LN_10 * in_language_model.score.unwrap_or_else(|| self.targets.unseen_score());
        let described =
            Arc::new(EdgeWord { in_language_model, commonness, agreement: self.agreement.vectors(word) });
        self.edge_words.insert(word.into(), Arc::clone(&described));
        described
    }
}

impl Combination<'_> {
    fn text(&self) -> CompactString {
        let mut text = CompactString::default();
        for phrase in self.phrases.into_iter().flatten() {
            if !text.is_empty() {
                text.push(' ');
            }
            text.push_str(&phrase.text);
        }
        text
    }
}

/// Returns the items whose estimate is at most `beam` below the best one, best first.
fn within_beam<T>(items: &[T], beam: f32, estimate: impl Fn(&T) -> f32) -> Vec<&T> {
    let least = items.iter().map(&estimate).fold(f32::MIN, f32::max) - beam;
    let mut close: Vec<&T> = items.iter().filter(|item| estimate(item) >= least).collect();
    sort::best_first(&mut close, |item| estimate(item));
    close
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::super::steps::JoinStep;
    use super::*;
    use crate::scoring::{FEATURE_COUNT, Feature};

    #[test]
    fn a_combination_sums_its_parts_and_a_seen_bigram_decides_their_order() {
        let bigram = (TargetWords::pair_key("vino", "tinto"), -0.5);
        let targets = TargetWords::from_scores([("vino", -3.0), ("tinto", -4.0)]).with_pairs(vec![bigram]);
        let agreement = AgreementModel::learn(&TargetWords::default(), &mut ChaCha8Rng::seed_from_u64(1));
        let mut weights = Weights { of_score: [0.0; FEATURE_COUNT], of_confidence: [0.0; FEATURE_COUNT] };
        weights.of_score[Feature::PartEntryScore as usize] = 1.0;
        weights.of_score[Feature::JoinBias as usize] = 0.5;
        let relative_weights = RelativeWeights { language_model: 1.0, word: 0.0, phrase: 0.0 };
        let estimator = Estimator::new(&targets, &agreement, relative_weights, &weights);

        let [wine, red] = [("vino", -1.0), ("tinto", -2.0)].map(|(text, score)| {
            estimator.with_features(
                estimator.phrase(text).unwrap(),
                Features::of(&[(Feature::PartEntryScore, score)]),
            )
        });
        let step = Step::Join(JoinStep {
            probability: 0.5,
            is_swapped: false,
            count: 1.0,
            source_words: 2,
            is_of_names: false,
        });
        let combinations = [[&red, &wine], [&wine, &red]]
            .map(|[left, right]| estimator.combine([Some(left), None, Some(right)], step));

        let best = estimator.best_combinations(&combinations, 2, ESTIMATE_BEAM, &|_| true);
        // "tinto vino" has no bigram, and falls out of the beam.
        assert_eq!(best.iter().map(|phrase| &*phrase.text).collect::<Vec<_>>(), ["vino tinto"]);
        // The score is -1 and -2 for the parts, and 0.5 for `JoinBias`, which is 1 for each join. In log₁₀,
        // "vino" has -3, and "tinto" after it -0.5.
        assert_eq!(best[0].score, -2.5);
        assert!((best[0].log_probability - LN_10 * -3.5).abs() < 1e-5);
        assert!((combinations[1].estimate - (-2.5 + LN_10 * -3.5)).abs() < 1e-5);
    }
}

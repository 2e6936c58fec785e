//! Predicts the frame of a word's translation: the function words that the source word's ending implies.
//!
//! The table entry "talossa ||| in the house" has the core "house" and the frame "in the _". A softmax
//! classifier learns from such entries which endings go with which frames. It can then offer "in the car"
//! for "autossa", for which the table has only "car".

use rand_chacha::ChaCha8Rng;

use super::training_examples::{Example, choose_classes, normalise_per_source};
use super::word_features::pair_features;
use crate::learn::sparse::{FeatureList, FeatureRows, fit_classifier};
use crate::lexicon::entries::{AlignedPair, count_or_guess};
use crate::ngrams::TargetWords;
use crate::sort;
use crate::store::{Json, stored};
use crate::text::tokens;

/// The number of the classifier's outputs. Up to `OUTPUTS - 1` of the commonest frames have one each, and the
/// last output stands for all other frames.
const OUTPUTS: usize = 48;
/// Only words that were seen at most this often are learned from, since it is the rarer words whose entries
/// in the table lack frames.
const HIGHEST_COUNT: f32 = 50.0;
/// An entry whose core has more words is probably misaligned.
const LONGEST_CORE: usize = 2;
/// The lengths of the source word's endings that the classifier sees.
const SOURCE_ENDINGS: [usize; 5] = [1, 2, 3, 4, 5];
/// A feature that every example has, so that its weights are the classifier's bias.
const BIAS_FEATURE: u64 = 0;

/// The words before a core, and the words after it. Either may be empty.
pub type Frame = [String; 2];

/// A classifier from a word and the core of its translation to the frame around that core.
pub struct FrameModel {
    /// The frames that have an output, in the order of the outputs.
    frames: Json<Vec<Frame>>,
    /// For each hashed feature, what it adds to each output's score.
    weights: FeatureRows,
}

stored!(FrameModel { frames as "classes", weights as "rows" }, |model| {
    model.frames.len() < OUTPUTS && model.weights.has_width(OUTPUTS)
});

impl FrameModel {
    /// Learns from the entries of single, rarely seen words. Each slice of `by_source` holds the table's
    /// entries for one source phrase, and must not be empty.
    pub fn learn(by_source: &[&[AlignedPair]], targets: &TargetWords, random: &mut ChaCha8Rng) -> Self {
        let mut examples = Vec::new();
        for pairs in by_source.iter().filter(|pairs| is_rare_word(pairs)) {
            let of_word = pairs.iter().filter_map(|pair| example(pair, targets)).collect();
            // All of a word's examples are kept, and their weights are scaled to add up to 1.
            examples.extend(normalise_per_source(of_word, usize::MAX));
        }
        // This picks the frames with the highest total weights, and labels each example with its output.
        let (frames, examples) = choose_classes(examples, OUTPUTS);
        Self { frames: Json(frames), weights: fit_classifier::<OUTPUTS>(&examples, random) }
    }

    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Returns each frame other than the empty one, the likeliest first, as its index in [`Self::frames`] and
    /// its log-odds against the empty frame, if those are above `floor`. A positive value means that the frame
    /// is likelier than the bare core. The list is empty if the empty frame has no output.
    pub fn log_odds(&self, source: &str, core: &str, floor: f32) -> Vec<(usize, f32)> {
        let Some(empty_frame) = self.frames.iter().position(|frame| frame.iter().all(String::is_empty))
        else {
            return Vec::new();
        };
        let scores = self.weights.sum::<OUTPUTS>(&features(source, core));
        let others = (0..self.frames.len()).filter(|&index| index != empty_frame);
        let mut log_odds: Vec<(usize, f32)> =
            others.map(|index| (index, scores[index] - scores[empty_frame])).collect();
        log_odds.retain(|&(_, log_odds)| log_odds > floor);
        sort::best_first(&mut log_odds, |&(_, log_odds)| log_odds);
        log_odds
    }
}

/// Whether the source of these entries is a single word that was seen only a few times.
fn is_rare_word(pairs: &[AlignedPair]) -> bool {
    // An entry's `count` is that of its source. If the table has no counts, `count_or_guess` assumes that the
    // least likely target was seen once.
    let least_probability = pairs.iter().map(|pair| pair.probability).fold(1.0, f32::min);
    !pairs[0].source.contains(' ') && count_or_guess(pairs[0].count, least_probability) <= HIGHEST_COUNT
}

fn features(source: &str, core: &str) -> FeatureList {
    // The features are the endings and shapes of `source` and of the core's last word. The 0 is the source
    // word's position, which varies only in templates.
    let mut features = pair_features(0, source, &SOURCE_ENDINGS, core);
    features.push(BIAS_FEATURE);
    features
}

/// Splits an entry's target into its core and its frame. An entry with punctuation, or without a short
/// core, gives no example.
fn example(pair: &AlignedPair, targets: &TargetWords) -> Option<Example<Frame>> {
    let target = pair.target.as_str();
    let core = targets.core(target);
    // `core` leaves a single word as it is, even a function word.
    let has_short_core =
        (1..=LONGEST_CORE).contains(&tokens(core).count()) && !targets.is_function_word(core);
    let has_punctuation = tokens(target).any(|word| !word.contains(char::is_alphanumeric));
    if !has_short_core || has_punctuation {
        return None;
    }

    // The core is a slice of the target, so their addresses tell where it starts.
    let start = core.as_ptr().addr() - target.as_ptr().addr();
    let frame = [&target[..start], &target[start + core.len()..]].map(|words| words.trim().to_owned());
    Some(Example { features: features(&pair.source, core), class: Some(frame), weight: pair.probability })
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::propose::testing::{aligned_pair, targets_with_function_words};

    #[test]
    fn an_ending_brings_its_preposition() {
        // The `[0, 0]` is an empty word alignment, which frames do not use.
        let mut pairs = Vec::new();
        for number in 0..60 {
            pairs.push(aligned_pair(&format!("w{number}ssa"), &format!("in n{number}"), [0, 0]));
            pairs.push(aligned_pair(&format!("w{number}"), &format!("n{number}"), [0, 0]));
        }
        let by_source: Vec<_> = pairs.chunks(1).collect();
        let model = FrameModel::learn(
            &by_source,
            &targets_with_function_words("in"),
            &mut ChaCha8Rng::seed_from_u64(1),
        );

        let (index, with_ending) = model.log_odds("talossa", "house", f32::MIN)[0];
        let (_, without_ending) = model.log_odds("talo", "house", f32::MIN)[0];
        assert_eq!(model.frames()[index], ["in", ""]);
        assert!(with_ending > 1.0 && without_ending < 0.0, "{with_ending} {without_ending}");
    }
}

//! Predicts how the translations of two neighbouring words are joined: in which order, and with which
//! function words between them.
//!
//! The aligned table entry "wine glass ||| copa de vino" shows the template "swapped, with *de*". A softmax
//! classifier learns from such entries which words take which template. Apart from a few joint features, its
//! scores are a sum over the two words, so each word is scored once ([`JoinProfile`]) and can then be paired
//! with many others.

use std::ops::Range;

use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::training_examples::{Example, choose_classes, normalise_per_source};
use super::word_features::{WHOLE_WORD, last_word, pair_features, shape};
use crate::learn::lists::mix;
use crate::learn::sparse::{FeatureList, FeatureRows, add, feature, fit_classifier};
use crate::lexicon::entries::AlignedPair;
use crate::linalg::softmax;
use crate::ngrams::TargetWords;
use crate::store::{Json, stored};
use crate::text::{ending, fold, tokens};

/// The number of the classifier's outputs. The commonest templates get one each, and the last output stands
/// for every other way to join two translations.
const OUTPUTS: usize = 24;
/// A template has at most this many function words between the two translations.
const MOST_WORDS_BETWEEN: usize = 2;
/// Of a source phrase's entries that give an example, only this many of the likeliest are learned from.
const EXAMPLES_PER_SOURCE: usize = 3;
/// Each of this many of the most frequent target words is a word class by itself (see [`WordClasses`]).
const WORDS_WITH_OWN_CLASS: usize = 200;
/// The word class of any other target word is its ending of this many letters or, if it starts with a capital
/// or a digit, its shape. A source word's class is always its shape together with such an ending.
const CLASS_ENDING: usize = 2;
/// The lengths of a source word's endings that the classifier sees.
const SOURCE_ENDINGS: [usize; 4] = [WHOLE_WORD, 2, 3, 4];
/// A feature that every example has, so that its weights are the classifier's bias.
const BIAS_FEATURE: u64 = 0;

/// One way to join two translations.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Template {
    /// Whether the second source word's translation comes first.
    pub is_swapped: bool,
    /// The function words between the two translations. There may be none.
    pub between: String,
}

/// A classifier from two source words and their translations to the template that joins them.
pub struct TemplateModel {
    templates: Json<Vec<Template>>,
    /// For each hashed feature, what it adds to each output's score.
    weights: FeatureRows,
}

// The closure checks a loaded value.
stored!(TemplateModel { templates as "classes", weights as "rows" }, |model| {
    model.templates.len() < OUTPUTS && model.weights.has_width(OUTPUTS)
});

/// All that the classifier needs to know of one word with one of its translations.
pub struct JoinProfile {
    /// What the word adds to each template's score if it is the first of the two source words.
    scores_as_first: [f32; OUTPUTS],
    /// The same if it is the second.
    scores_as_second: [f32; OUTPUTS],
    classes: WordClasses,
}

/// Rough stand-ins for the parts of speech of a source word and of its translation's last word, as hashes.
#[derive(Clone, Copy)]
struct WordClasses {
    source: u64,
    target: u64,
}

impl TemplateModel {
    /// Each slice of `by_source` holds the table's entries for one source phrase.
    pub fn learn(by_source: &[&[AlignedPair]], targets: &TargetWords, random: &mut ChaCha8Rng) -> Self {
        let mut examples = Vec::new();
        for pairs in by_source {
            let of_source = pairs.iter().filter_map(|pair| example(pair, targets)).collect();
            examples.extend(normalise_per_source(of_source, EXAMPLES_PER_SOURCE));
        }
        // Here a "class" is an output of the classifier, and so a template. It has nothing to do with word
        // classes.
        let (templates, examples) = choose_classes(examples, OUTPUTS);
        Self { templates: Json(templates), weights: fit_classifier::<OUTPUTS>(&examples, random) }
    }

    pub fn templates(&self) -> &[Template] {
        &self.templates
    }

    /// Scores a `source` word for both positions in a template. `core` is the word's translation, without
    /// function words at its edges. `pair_features` takes the position (0 or 1), and gives features for the
    /// endings and shapes of the word and of the core's last word.
    pub fn profile(&self, source: &str, core: &str, targets: &TargetWords) -> JoinProfile {
        JoinProfile {
            scores_as_first: self.weights.sum(&pair_features(0, source, &SOURCE_ENDINGS, core)),
            scores_as_second: self.weights.sum(&pair_features(1, source, &SOURCE_ENDINGS, core)),
            classes: WordClasses::of(source, core, targets),
        }
    }

    /// Returns the probability of each of [`Self::templates`], in their order. The array's remaining items
    /// belong to no template, so the templates' probabilities add up to less than 1.
    pub fn probabilities(&self, first: &JoinProfile, second: &JoinProfile) -> [f32; OUTPUTS] {
        let mut scores = self.weights.sum(&joint_features(first.classes, second.classes));
        add(&mut scores, &first.scores_as_first, 1.0);
        add(&mut scores, &second.scores_as_second, 1.0);
        softmax(&mut scores);
        scores
    }
}

impl WordClasses {
    /// `feature` hashes a string together with its first argument. The numbers 0 to 3 only keep the four
    /// kinds of string apart, and the nested call joins a shape with an ending. `shape` gives "0" for a word
    /// that starts with a digit, "A" for a capital, and "a" for any other.
    fn of(source: &str, core: &str, targets: &TargetWords) -> Self {
        let last = last_word(core);
        let is_frequent = targets.words().exact(last).is_some_and(|rank| rank < WORDS_WITH_OWN_CLASS);
        let target = if is_frequent {
            feature(0, last)
        } else if shape(last) == "a" {
            feature(1, ending(last, CLASS_ENDING))
        } else {
            feature(2, shape(last))
        };
        Self { source: feature(feature(3, shape(source)), ending(&fold(source), CLASS_ENDING)), target }
    }
}

/// Returns the features that depend on both words, and the bias. `mix` joins two hashes into one.
fn joint_features(first: WordClasses, second: WordClasses) -> [u64; 3] {
    [BIAS_FEATURE, mix(first.source, second.source), mix(first.target, second.target)]
}

/// Reads the template off an entry with two source words. It gives an example only if the target has no token
/// of mere punctuation, and the two words are aligned to separate stretches at the two ends of the target,
/// each with a content word. The example's class is `None` if what lies between the two cores is too long for
/// a template, or has a content word.
fn example(pair: &AlignedPair, targets: &TargetWords) -> Option<Example<Template>> {
    let (first_word, second_word) = pair.source.split_once(' ')?;
    let words: Vec<&str> = tokens(&pair.target).collect();
    // Each source word's links are a bit set: bit n is on if it is aligned to target word n.
    let [first, second] = pair.links.map(aligned_stretch);
    let is_swapped = second.start < first.start;
    let [left, right] = if is_swapped { [&second, &first] } else { [&first, &second] };

    let is_separable =
        !pair.links.contains(&0) && left.start == 0 && left.end <= right.start && right.end == words.len();
    if !is_separable || words.iter().any(|word| !word.contains(char::is_alphanumeric)) {
        return None;
    }

    // The core of a stretch runs from its first content word to its last.
    let core = |stretch: &Range<usize>| {
        let mut content = stretch.clone().filter(|&index| !targets.is_function_word(words[index]));
        let start = content.next()?;
        Some(start..content.next_back().unwrap_or(start) + 1)
    };
    let first_core = words[core(&first)?].join(" ");
    let second_core = words[core(&second)?].join(" ");
    let between = &words[core(left)?.end..core(right)?.start];

    let mut features = FeatureList::new();
    features.extend(pair_features(0, first_word, &SOURCE_ENDINGS, &first_core));
    features.extend(pair_features(1, second_word, &SOURCE_ENDINGS, &second_core));
    features.extend(joint_features(
        WordClasses::of(first_word, &first_core, targets),
        WordClasses::of(second_word, &second_core, targets),
    ));
    let is_template =
        between.len() <= MOST_WORDS_BETWEEN && between.iter().all(|word| targets.is_function_word(word));
    let class = is_template.then(|| Template { is_swapped, between: between.join(" ") });
    Some(Example { features, class, weight: pair.probability })
}

/// Returns the target positions from the lowest bit of `links` that is set to the highest.
fn aligned_stretch(links: u16) -> Range<usize> {
    links.trailing_zeros() as usize..(u16::BITS - links.leading_zeros()) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::testing::{aligned_pair, targets_with_function_words};

    #[test]
    fn an_entry_shows_its_order_and_the_words_between() {
        let targets = targets_with_function_words("de");
        let template = |target, links| {
            example(&aligned_pair("wine glass", target, links), &targets).map(|example| example.class)
        };

        let swapped = Template { is_swapped: true, between: "de".into() };
        assert_eq!(template("copa de vino", [0b100, 0b001]), Some(Some(swapped)));
        // A content word in between gives an example without a template.
        assert_eq!(template("copa grande vino", [0b100, 0b001]), Some(None));
        // The stretch of "wine" encloses that of "glass", which gives no example.
        assert_eq!(template("copa de vino", [0b101, 0b010]), None);
    }
}

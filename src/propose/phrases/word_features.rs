//! Describes a source word and its translation to the classifiers of frames and templates.
//!
//! The features are hashed strings, mostly endings, because endings show case, number and part of
//! speech without a tagger. For "talossa" and "house" they include "ssa", "use" and "house".
//! Model files hold the hashes, so the features and their order must not change.

use crate::learn::sparse::{FeatureList, feature};
use crate::text::{ending, fold};

/// As the length of an ending, this stands for the whole word.
pub const WHOLE_WORD: usize = usize::MAX;
/// The lengths of the endings that describe a translation's last word.
const TARGET_ENDINGS: [usize; 3] = [WHOLE_WORD, 2, 3];
/// A feature's hash includes a number for its kind, such as "the source's last two letters". The kinds are
/// numbered in the order in which [`pair_features`] lists them. Each of a template's two positions has its
/// own range of this many numbers.
const KINDS_PER_POSITION: u64 = 256;

/// Returns "0" for a word that starts with a digit, "A" for a capital, and "a" for any other.
pub fn shape(word: &str) -> &'static str {
    match word.chars().next() {
        Some(first) if first.is_numeric() => "0",
        Some(first) if first.is_uppercase() => "A",
        _ => "a",
    }
}

pub fn last_word(phrase: &str) -> &str {
    phrase.rsplit(' ').next().unwrap_or(phrase)
}

/// Returns the features of a `source` word and its translation `target`: the source's endings, the endings of
/// the target's last word, and one feature for their shapes. The endings are folded.
///
/// `position` is 0 for the first word of a template and 1 for the second, so that a word has different
/// features in each. Frames use 0. `source_endings` are the lengths of the source's endings to use.
pub fn pair_features(position: u64, source: &str, source_endings: &[usize], target: &str) -> FeatureList {
    let last = last_word(target);
    let folded_source = fold(source);
    let folded_last = fold(last);

    // The last feature joins the shapes of the source and of the target's last word with whether these two
    // are the same, and whether the target has several words.
    let copy_mark = if source == last { "=" } else { "" };
    let phrase_mark = if last == target { "" } else { "+" };
    let shapes = [shape(source), shape(last), copy_mark, phrase_mark].concat();

    let of_source = source_endings.iter().map(|&letters| ending(&folded_source, letters));
    let of_target = TARGET_ENDINGS.map(|letters| ending(&folded_last, letters));
    let texts = of_source.chain(of_target).chain([shapes.as_str()]);
    texts.zip(position * KINDS_PER_POSITION..).map(|(text, kind)| feature(kind, text)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_with_one_ending_share_its_feature_at_the_same_position_only() {
        // The first feature is here the source's last three letters.
        let of_ending = |position, word| pair_features(position, word, &[3], "house")[0];
        assert_eq!(of_ending(0, "talossa"), of_ending(0, "Autossa"));
        assert_ne!(of_ending(0, "talossa"), of_ending(0, "talosta"));
        assert_ne!(of_ending(0, "talossa"), of_ending(1, "talossa"));
    }
}

//! Scores a training example's candidates against its answer, from 0 for wrong to 1 for right.
//!
//! The answer is only a bag of target words, so a candidate is judged by how many of its words are in
//! the bag. If the bag has "garden" and "house", then "garden house" earns 1. "house" drops a part and
//! "garden shed" is half wrong, so both earn little. The ranker is fitted to favour high rewards.

use foldhash::HashSet;

use crate::morphology::are_forms_of_one_word;
use crate::ngrams::TargetWords;
use crate::propose::guards::Verdict;
use crate::propose::sources::RawCandidate;
use crate::text::{fold, is_capitalised, tokens};

/// The reward of a longest right candidate that has a wrong ending, if none of the longest has the right
/// endings. A candidate is right if all its words are, whatever their endings, and its length is its number
/// of content words.
const WRONG_ENDING: f32 = 0.9;
/// The reward of such a candidate if another of the longest has the right endings.
const WRONG_ENDING_BESIDE_RIGHT: f32 = 0.3;
/// The reward of a candidate that is right, but has fewer content words than another right one.
const TOO_SHORT: f32 = 0.1;
/// A partly right candidate earns this, times the share of its counted words that are right (see
/// [`WordMatch`]).
const PARTLY_RIGHT: f32 = 0.5;
/// Scales that reward if another candidate of several content words is wholly right.
const BESIDE_RIGHT_PHRASE_FACTOR: f32 = 0.2;
/// Scales the reward of a candidate that a guard will reject.
const REJECTED_FACTOR: f32 = 0.2;

/// What is known of a word's right translation.
pub struct Answer<'a> {
    /// The target words that the translation may consist of.
    pub words: Vec<&'a str>,
    /// Whether the word should be copied. If so, no translation is right.
    pub is_copy: bool,
}

/// Returns the reward of each candidate, and last that of "none of these is right". The first candidate is
/// the copy, which is right only if the answer says to copy. `verdicts` has an item for each candidate.
pub fn rewards(
    candidates: &[RawCandidate],
    verdicts: &[Verdict],
    answer: &Answer<'_>,
    targets: &TargetWords,
) -> Vec<f32> {
    let mut rewards = if answer.is_copy {
        vec![0.0; candidates.len()]
    } else {
        rewards_as_translations(candidates, &answer.words, targets)
    };
    rewards[0] = f32::from(answer.is_copy);
    for (reward, verdict) in rewards.iter_mut().zip(verdicts) {
        if verdict.objection.is_some() {
            *reward *= REJECTED_FACTOR;
        }
    }

    // "None of these" earns 1 if no candidate earns anything. It earns 0 if one earns at least
    // `WRONG_ENDING`, and so is right apart from its ending and passes the guards. Otherwise it earns half as
    // much as the best candidate.
    let reward_of_none = match rewards.iter().copied().fold(0.0, f32::max) {
        0.0 => 1.0,
        WRONG_ENDING.. => 0.0,
        best => best / 2.0,
    };
    rewards.push(reward_of_none);
    rewards
}

/// Rewards most the wholly right candidates that have the most content words.
fn rewards_as_translations(candidates: &[RawCandidate], answer: &[&str], targets: &TargetWords) -> Vec<f32> {
    let matches: Vec<WordMatch> =
        candidates.iter().map(|candidate| WordMatch::of(&candidate.target, answer, targets)).collect();
    let wholly_right = matches.iter().filter(|matched| matched.is_wholly_right());
    let most_words = wholly_right.map(|matched| matched.right_words).max().unwrap_or(0);
    let is_best = |matched: &WordMatch| matched.is_wholly_right() && matched.right_words == most_words;
    let has_exact_best = matches.iter().any(|matched| is_best(matched) && matched.has_exact_forms);

    let reward = |matched: &WordMatch| {
        if !matched.is_wholly_right() {
            let factor = if most_words > 1 { BESIDE_RIGHT_PHRASE_FACTOR } else { 1.0 };
            PARTLY_RIGHT * matched.right_words as f32 / matched.counted_words as f32 * factor
        } else if !is_best(matched) {
            TOO_SHORT
        } else if matched.has_exact_forms {
            1.0
        } else if has_exact_best {
            WRONG_ENDING_BESIDE_RIGHT
        } else {
            WRONG_ENDING
        }
    };
    matches.iter().map(reward).collect()
}

/// How one candidate's words compare with the answer's.
struct WordMatch {
    /// How many different content words the answer has too, in some form.
    right_words: usize,
    /// The number of content words, but at least 1, plus that of the function words that the answer lacks.
    counted_words: usize,
    /// Whether the answer has every content word with the same ending.
    has_exact_forms: bool,
}

impl WordMatch {
    fn of(phrase: &str, answer: &[&str], targets: &TargetWords) -> Self {
        let (function_words, content_words): (Vec<&str>, Vec<&str>) =
            tokens(phrase).partition(|word| targets.is_function_word(word));
        // A capitalised word may be a name, and must match exactly, as a name with other letters is another
        // name.
        let is_right = |word: &str| {
            answer.contains(&word)
                || (!is_capitalised(word)
                    && answer.iter().any(|wanted| are_forms_of_one_word(&fold(wanted), word)))
        };
        let right: HashSet<_> =
            content_words.iter().filter(|word| is_right(word)).map(|word| fold(word)).collect();
        let wrong_function_words = function_words.iter().filter(|word| !answer.contains(word)).count();
        Self {
            right_words: right.len(),
            counted_words: content_words.len().max(1) + wrong_function_words,
            has_exact_forms: content_words.iter().all(|word| answer.contains(word)),
        }
    }

    fn is_wholly_right(&self) -> bool {
        self.right_words == self.counted_words
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::propose::sources::EvidenceKind::Vector;
    use crate::propose::testing::{raw_candidates, targets_with_function_words};

    /// Returns rewards in per cent: the copy's, each target's, and that of "none of these". The answer's
    /// words are "garden" and "house".
    fn per_cent(targets: &[&str], is_copy: bool) -> Vec<u32> {
        let proposals: Vec<_> = targets.iter().map(|&target| (target, Vector, 0.1)).collect();
        let candidates = raw_candidates("Gartenhaus", &proposals);
        let verdicts = vec![Verdict::default(); candidates.len()];
        let answer = Answer { words: vec!["garden", "house"], is_copy };
        let rewards = rewards(&candidates, &verdicts, &answer, &targets_with_function_words("the"));
        rewards.iter().map(|reward| (100.0 * reward).round() as u32).collect()
    }

    #[test]
    fn the_longest_right_phrase_earns_most() {
        let targets = ["garden house", "garden houses", "house", "garden shed", "cat"];
        // "garden houses" has a wrong ending beside the right one, and "house" is too short. "garden shed" is
        // half right beside a right phrase, and earns 0.5 · 1/2 · 0.2.
        assert_eq!(per_cent(&targets, false), [0, 100, 30, 10, 5, 0, 0]);
        assert_eq!(per_cent(&["garden houses"], false), [0, 90, 0]);
    }

    #[test]
    fn the_copy_or_none_of_the_candidates_can_be_the_answer() {
        assert_eq!(per_cent(&["garden house"], true), [100, 0, 0]);
        assert_eq!(per_cent(&["cat"], false), [0, 0, 100]);
    }
}

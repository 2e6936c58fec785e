//! Tests a fitted method on held-out seeds, which it was not trained on.
//!
//! The result serves three ends: the accuracy that training reports, an error if the method does hardly
//! better than chance, and the sharpness that turns its scores into calibrated probabilities.

use super::accuracy::Accuracy;
use super::both::Both;
use super::embedder::{Embedder, Monolingual};
use super::guess::{SHORTLIST, ScoredTarget};
use super::seeds::Seeds;
use super::space::Space;
use crate::error::{Error, Result};
use crate::linalg::softmax;
use crate::progress::Silent;
use crate::store::words::Words;
use crate::text::fold;

/// In [`HeldOutTest::run`], a word's targets are chosen among the held-out translations and at most this many
/// of the most frequent target words.
const FREQUENT_TARGETS: usize = 20_000;

/// The comparison with chance counts a word as right if a translation is among its first few targets. It
/// looks at one or more of them, up to this many.
const DEEPEST_CHECKED_RANK: usize = 10;
/// Within those bounds, it looks at one rank for every this many targets in the test. Among few targets, even
/// a random top ten would often hold a right one.
const TARGETS_PER_CHECKED_RANK: usize = 200;
/// To pass, a method's share of right words must exceed this many times the share that chance would get, plus
/// [`CHANCE_MARGIN`].
const CHANCE_FACTOR: f64 = 3.0;
/// This is added to the share of right words that [`CHANCE_FACTOR`] demands.
const CHANCE_MARGIN: f64 = 0.03;
/// A method that is right for more than this share of the words always passes.
const PASSING_SHARE: f64 = 0.5;

/// For each of these steps, the sharpness 2^(step / 10) is tried. That ranges from 1/8 to about 240.
const SHARPNESS_STEPS: std::ops::Range<i32> = -30..80;
/// The sharpness times this is taken off the sum of the words' log-likelihoods. Otherwise the highest
/// sharpness would win whenever every first answer is right.
const SHARPNESS_PENALTY: f32 = 0.01;

/// One of a held-out word's best targets.
#[derive(Clone, Copy)]
struct Answer {
    /// The method's score for the target, before any softmax. Higher is better.
    score: f32,
    is_right: bool,
}

/// How a method answered the held-out words.
pub struct HeldOutTest {
    /// Each word's best targets, best first.
    shortlists: Vec<Vec<Answer>>,
    /// How many targets the method chose from.
    pub target_count: usize,
    /// The mean number of translations that the seeds give a held-out word.
    translations_per_word: f64,
}

impl HeldOutTest {
    /// Tests an `embedder`, which carries vectors into the shared space, and was fitted without the
    /// `held_out` seeds. `source` and `target` are each language's words with their unmapped vectors. It also
    /// returns the small space that it searched, which has just the held-out words, their translations and
    /// the frequent targets.
    pub fn run(
        embedder: &Embedder,
        Both { source, target }: Both<Monolingual<'_>>,
        held_out: &Seeds,
    ) -> Result<(Self, Space)> {
        let target_rows = held_out.target_rows_with_frequent(FREQUENT_TARGETS.min(target.words.len()));
        let targets = embedder.embed_targets(target, Some(&target_rows), &Silent);
        // How close each target is to the source words, for CSLS. It is `None` if the settings do not use
        // CSLS.
        let hubness = embedder.hubness(source, &targets, &Vec::from_iter(0..target_rows.len()), &Silent)?;
        let sources = embedder.embed_sources(source, Some(&held_out.source_rows()), &Silent);
        // The last argument is the name that a lexicon shows as the origin of a space's guesses. This space's
        // guesses are never shown.
        let space = Space::new(sources, targets, hubness.as_deref(), "")?;

        // This finds the `SHORTLIST` best targets for the vector of each source word in the space.
        let neighbours = space.neighbours(&space.source.select(0..held_out.len())?, SHORTLIST)?;
        let shortlists: Vec<_> = neighbours.iter().map(|hits| space.scored_targets(hits)).collect();
        let test = Self::judge(&shortlists, held_out, target.words, target_rows.len());
        Ok((test, space))
    }

    /// Marks each held-out word's best targets as right or wrong, ignoring case. The `shortlists` are in the
    /// order of `held_out`, whose target rows refer to `target_words`. `target_count` is the number of
    /// targets that the method chose from.
    pub fn judge(
        shortlists: &[Vec<ScoredTarget<'_>>],
        held_out: &Seeds,
        target_words: &Words,
        target_count: usize,
    ) -> Self {
        let mut judged = Vec::new();
        for (shortlist, (_, right_rows)) in shortlists.iter().zip(held_out.iter()) {
            let answer = |scored: &ScoredTarget<'_>| Answer {
                score: scored.score,
                is_right: right_rows.iter().any(|&row| fold(target_words.get(row)) == fold(scored.target)),
            };
            judged.push(shortlist.iter().map(answer).collect());
        }
        let translations_per_word = held_out.pairs().count() as f64 / held_out.len() as f64;
        Self { shortlists: judged, target_count, translations_per_word }
    }

    pub fn accuracy(&self) -> Accuracy {
        Accuracy::from_ranks(&self.ranks(), self.shortlists.len())
    }

    /// Fails if guessing at random would do about as well.
    pub fn check_beats_chance(&self) -> Result<()> {
        let depth = (self.target_count / TARGETS_PER_CHECKED_RANK).clamp(1, DEEPEST_CHECKED_RANK);
        let found = self.ranks().iter().filter(|&&rank| rank <= depth).count();
        let chance = depth as f64 * self.translations_per_word / self.target_count as f64;
        let needed_share = (CHANCE_FACTOR * chance + CHANCE_MARGIN).min(PASSING_SHARE);
        if found as f64 / self.shortlists.len() as f64 > needed_share {
            return Ok(());
        }

        Err(Error::job(
            format!(
                "the model is near chance: {found} of {} held-out seed words have a translation in their top {depth}",
                self.shortlists.len()
            ),
            "likely causes: the dictionary's columns or the two vector files are swapped; the dictionary is for other languages, \
             or its rows are misaligned; there are too few seeds; the vectors were trained on too little monolingual text; the rank is too low or lambda too high",
        ))
    }

    /// The factor on scores (the inverse temperature) under which a softmax makes the right answers
    /// likeliest, apart from [`SHARPNESS_PENALTY`]. Only the words with a right answer in their shortlists
    /// count.
    pub fn best_sharpness(&self) -> f32 {
        let answerable: Vec<_> =
            self.shortlists.iter().filter(|answers| answers.iter().any(|answer| answer.is_right)).collect();
        let objective = |sharpness: f32| {
            let log_likelihood: f32 =
                answerable.iter().map(|answers| probability_of_right(answers, sharpness).ln()).sum();
            log_likelihood - SHARPNESS_PENALTY * sharpness
        };

        let sharpnesses = SHARPNESS_STEPS.map(|step| 2f32.powf(step as f32 / 10.0));
        let tried = sharpnesses.map(|sharpness| (sharpness, objective(sharpness)));
        tried.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(1.0, |(sharpness, _)| sharpness)
    }

    /// The rank, from 1, of each word's first right answer. Words without one are left out.
    fn ranks(&self) -> Vec<usize> {
        let rank = |answers: &Vec<Answer>| Some(1 + answers.iter().position(|answer| answer.is_right)?);
        self.shortlists.iter().filter_map(rank).collect()
    }
}

/// The probability that a softmax with this sharpness gives to a word's right answers together.
fn probability_of_right(answers: &[Answer], sharpness: f32) -> f32 {
    let mut probabilities: Vec<f32> = answers.iter().map(|answer| answer.score * sharpness).collect();
    softmax(&mut probabilities);
    let right = probabilities.iter().zip(answers).filter(|(_, answer)| answer.is_right);
    right.map(|(probability, _)| probability).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sharpness_matches_how_often_the_first_is_right() {
        // The first answer leads by 1 and is right four times in five, so the best factor is ln 4, for which
        // the softmax gives odds of 4 to 1.
        let shortlist = |word: usize| {
            let is_first_wrong = word.is_multiple_of(5);
            vec![
                Answer { score: 1.0, is_right: !is_first_wrong },
                Answer { score: 0.0, is_right: is_first_wrong },
            ]
        };
        let shortlists = (0..500).map(shortlist).collect();
        let test = HeldOutTest { shortlists, target_count: 1000, translations_per_word: 1.0 };
        // The sharpnesses that are tried lie 7% apart, so the nearest is within 4%.
        assert!((test.best_sharpness() / 4f32.ln() - 1.0).abs() < 0.04);
    }
}

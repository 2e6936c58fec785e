//! Trying a fitted method on seeds that it has not seen.

use super::accuracy::Accuracy;
use super::bpr::Scored;
use super::embedding::{Embedding, Language};
use super::mapping::Both;
use super::seeds::Seeds;
use super::space::Space;
use super::vector_model::SHORTLIST;
use crate::error::{Error, Result};
use crate::linalg::{Hit, softmax};
use crate::progress::Silent;
use crate::store::words::Words;
use crate::text::fold;

/// The held-out translations compete with this many frequent targets.
const FREQUENT_TARGETS: usize = 20_000;

pub struct Trial {
    /// For each word, its best targets' scores and whether each is right.
    shortlists: Vec<Vec<(f32, bool)>>,
    pub candidates: usize,
    translations_per_word: f64,
}

impl Trial {
    /// Also returns the space of the held-out words and their rival targets.
    pub fn run(
        embedding: &Embedding,
        Both { source, target }: Both<Language<'_>>,
        held_out: &Seeds,
    ) -> Result<(Self, Space)> {
        let candidates = held_out.targets_after(FREQUENT_TARGETS.min(target.words.len()));
        let targets = embedding.targets(target, Some(&candidates), &Silent);
        let hubs = embedding.hubs(source, &targets, &(0..candidates.len()).collect::<Vec<_>>(), &Silent)?;
        let space = Space::new(
            embedding.sources(source, Some(&held_out.sources()), &Silent),
            targets,
            hubs.as_deref(),
            "",
        )?;
        let found = space.neighbours(&space.source.select(0..held_out.len())?, SHORTLIST)?;
        let named = |hits: &Vec<Hit>| {
            hits.iter().map(|hit| (space.target.words.get(hit.row), hit.score, "")).collect()
        };
        let trial = Self::judge(
            &found.iter().map(named).collect::<Vec<_>>(),
            held_out,
            target.words,
            candidates.len(),
        );
        Ok((trial, space))
    }

    /// `scored` has each held-out word's best targets with their scores.
    pub fn judge(
        scored: &[Vec<Scored<'_>>],
        held_out: &Seeds,
        target_words: &Words,
        candidates: usize,
    ) -> Self {
        let judged = scored.iter().zip(held_out.iter()).map(|(targets, (_, gold))| {
            targets
                .iter()
                .map(|&(target, score, _)| {
                    (score, gold.iter().any(|&row| fold(target_words.get(row)) == fold(target)))
                })
                .collect()
        });
        Self {
            shortlists: judged.collect(),
            candidates,
            translations_per_word: held_out.pairs().count() as f64 / held_out.len() as f64,
        }
    }

    pub fn accuracy(&self) -> Accuracy {
        Accuracy::of(&self.ranks(), self.shortlists.len())
    }

    /// Fails if guessing would do about as well.
    pub fn check(&self) -> Result<()> {
        // Among few candidates, a guess finds the answer in its top ten too often to tell.
        let k = (self.candidates / 200).clamp(1, 10);
        let found = self.ranks().iter().filter(|&&rank| rank <= k).count();
        let chance = k as f64 * self.translations_per_word / self.candidates as f64;
        if found as f64 / self.shortlists.len() as f64 > (3.0 * chance + 0.03).min(0.5) {
            return Ok(());
        }
        Err(Error::job(
            format!(
                "the model is near chance: {found} of {} held-out seed words have a translation in their top {k}",
                self.shortlists.len()
            ),
            "likely causes: the dictionary's columns or the two vector files are swapped; the dictionary is for other languages, \
             or its rows are misaligned; there are too few seeds; the vectors were trained on too little monolingual text; the rank is too low or lambda too high",
        ))
    }

    /// The factor on scores under which a softmax gives the right answers the most probability.
    pub fn sharpness(&self) -> f32 {
        let answerable: Vec<_> =
            self.shortlists.iter().filter(|hits| hits.iter().any(|&(_, is_right)| is_right)).collect();
        let likelihood = |sharpness: f32| {
            let of_word = |hits: &&Vec<(f32, bool)>| {
                let mut shares: Vec<f32> = hits.iter().map(|(score, _)| score * sharpness).collect();
                softmax(&mut shares);
                let right: f32 = shares
                    .iter()
                    .zip(hits.iter())
                    .filter(|(_, (_, is_right))| *is_right)
                    .map(|(share, _)| share)
                    .sum();
                right.ln()
            };
            // The slight pull keeps the factor finite when every answer is right.
            answerable.iter().map(of_word).sum::<f32>() - 0.01 * sharpness
        };
        let tried = (-30..80)
            .map(|step| 2f32.powf(step as f32 / 10.0))
            .map(|sharpness| (sharpness, likelihood(sharpness)));
        tried.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(1.0, |(sharpness, _)| sharpness)
    }

    fn ranks(&self) -> Vec<usize> {
        self.shortlists
            .iter()
            .filter_map(|hits| Some(1 + hits.iter().position(|&(_, is_right)| is_right)?))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sharpness_matches_how_often_the_first_is_right() {
        // Right four times in five with a lead of 1: the best factor is ln 4.
        let shortlists = (0..500).map(|word| vec![(1.0, word % 5 > 0), (0.0, word % 5 == 0)]).collect();
        let trial = Trial { shortlists, candidates: 1000, translations_per_word: 1.0 };
        assert!((trial.sharpness() / 4f32.ln() - 1.0).abs() < 0.04);
    }
}

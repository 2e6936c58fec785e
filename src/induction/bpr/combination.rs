//! The paper's two ways to combine its parts: their sum, or backing off from one to the next.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::induction::settings::Combine;
use crate::induction::space::Space;
use crate::store::{Sections, Store};

/// A target, its score, and the signal that added most to it.
pub type Scored<'a> = (&'a str, f32, &'a str);

pub struct Combination {
    pub weights: Weights,
    /// MF-W and MF-W+C in the order of backing off, then the feature files' models.
    pub spaces: Vec<Space>,
}

#[derive(Serialize, Deserialize)]
pub struct Weights {
    pub combine: Combine,
    pub factorisations: usize,
    /// The α of the word vectors, then of each feature file.
    pub alphas: Vec<f32>,
}

impl Combination {
    /// Each word's `k` best targets, best first.
    pub fn rank<'a>(&'a self, vectors: &'a Space, words: &[&str], k: usize) -> Result<Vec<Vec<Scored<'a>>>> {
        let (factorisations, features) = self.spaces.split_at(self.weights.factorisations);
        let auxiliary = [vectors]
            .into_iter()
            .chain(features)
            .zip(self.weights.alphas.iter().copied())
            .filter(|&(_, alpha)| alpha > 0.0);
        let parts: Vec<(&Space, f32)> =
            factorisations.iter().map(|space| (space, 1.0)).chain(auxiliary).collect();
        let searches: Vec<_> =
            parts.iter().map(|(space, _)| space.search(words, k)).collect::<Result<_>>()?;
        let of_word = |word: usize| {
            let mut active: Vec<usize> =
                (0..parts.len()).filter(|&part| searches[part][word].is_some()).collect();
            if self.weights.combine == Combine::Backoff
                && active.first().is_some_and(|&first| first < factorisations.len())
            {
                active.truncate(1);
            }
            let found =
                || active.iter().filter_map(|&part| Some((parts[part], searches[part][word].as_ref()?)));
            let mut targets: Vec<&str> = found()
                .flat_map(|((space, _), found)| found.hits.iter().map(|hit| space.target.words.get(hit.row)))
                .collect();
            targets.sort_unstable();
            targets.dedup();
            let mut scored = Vec::new();
            for target in targets {
                let term = |((space, weight), found): ((&'a Space, f32), &crate::induction::space::Found)| {
                    let score = space
                        .target
                        .words
                        .find(target)
                        .map(|row| space.score(&found.vector, row))
                        .transpose()?;
                    Ok((weight * score.unwrap_or(0.0), space.signal.as_str()))
                };
                let terms: Vec<(f32, &str)> = found().map(term).collect::<Result<_>>()?;
                let signal =
                    terms.iter().max_by(|a, b| a.0.total_cmp(&b.0)).map_or("", |&(_, signal)| signal);
                scored.push((target, terms.iter().map(|(term, _)| term).sum::<f32>(), signal));
            }
            scored.sort_by(|a, b| b.1.total_cmp(&a.1));
            scored.truncate(k);
            Ok(scored)
        };
        (0..words.len()).into_par_iter().map(of_word).collect()
    }

    pub fn save<'a>(&'a self, sections: &mut Sections<'a>) -> Result<()> {
        sections.add_json("combination", &self.weights);
        self.spaces
            .iter()
            .enumerate()
            .try_for_each(|(nth, space)| space.save(&format!("combination.{nth}"), sections))
    }

    pub fn load(store: &Store) -> Result<Self> {
        let weights: Weights = store.json("combination")?;
        store.ensure(!weights.alphas.is_empty())?;
        let count = weights.factorisations.saturating_add(weights.alphas.len().saturating_sub(1));
        Ok(Self {
            spaces: (0..count)
                .map(|nth| Space::load(&format!("combination.{nth}"), store))
                .collect::<Result<_>>()?,
            weights,
        })
    }
}

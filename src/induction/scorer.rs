//! The part of a vector model that depends on the training method: how a word's targets are scored.
//!
//! Every model has a shared [`Space`]. The simplest methods score by it alone, and the others keep
//! more models beside it.

use super::both::Both;
use super::bpr::{Combination, ImageFeatures};
use super::ensemble::Ensemble;
use super::guess::ScoredTarget;
use super::space::Space;
use super::target_index::Reach;
use crate::error::Result;
use crate::parallel;
use crate::store::{Sections, Store};

/// What a model scores targets by.
pub enum TargetScorer {
    /// The scores in the shared space, and nothing else: a pair's dot product, less any CSLS penalty for a
    /// hub.
    Vectors,
    /// A ranker over many signals.
    Ensemble(Box<Ensemble>),
    /// The models that BPR has learned from bridges and from images of the words, together with the shared
    /// space.
    Combination(Combination),
    /// The likeness of two words' images: the mean, over the source word's images, of the best cosine with
    /// any of the target's. [`Both`] holds the image vectors of the source and of the target language.
    AvgMax(Box<Both<ImageFeatures>>),
}

impl TargetScorer {
    /// Each word's `count` best targets, best first, or none for a word that the model cannot score. The
    /// scores are raw: they are no probabilities, and their scale depends on the method. For an ensemble they
    /// are just the scores in the space. To rank by its signals, call [`Ensemble::rank`].
    ///
    /// `Vectors` and `Ensemble` search only the targets within `reach`. The others ignore it.
    pub fn best_targets<'a>(
        &'a self,
        space: &'a Space,
        words: &[&str],
        count: usize,
        reach: Reach,
    ) -> Result<Vec<Vec<ScoredTarget<'a>>>> {
        match self {
            Self::Combination(combination) => combination.rank(space, words, count),
            Self::AvgMax(images) => Ok(parallel::map(words, |word| images.avgmax(word, count))),
            Self::Vectors | Self::Ensemble(_) => {
                // A search is `None` for a word without a vector.
                let searches = space.search_among(words, count, reach)?.into_iter();
                Ok(searches
                    .map(|search| search.map_or(Vec::new(), |near| space.scored_targets(&near.hits)))
                    .collect())
            }
        }
    }

    pub fn save<'a>(&'a self, sections: &mut Sections<'a>) -> Result<()> {
        match self {
            Self::Vectors => {}
            Self::Ensemble(ensemble) => ensemble.save(sections)?,
            Self::Combination(combination) => combination.save(sections)?,
            Self::AvgMax(images) => images.save(sections),
        }
        Ok(())
    }

    /// Tells the method by the sections that the file has. `space` and `seeds` belong to the vector model
    /// that is being loaded, and each seed pair is a source row and a target row.
    pub fn load(store: &Store, space: &Space, seeds: &[[u32; 2]]) -> Result<Self> {
        Ok(if store.has("ensemble") {
            Self::Ensemble(Box::new(Ensemble::load(store, space, seeds)?))
        } else if store.has("combination") {
            Self::Combination(Combination::load(store)?)
        } else if store.has("avgmax.source.ends") {
            Self::AvgMax(Box::new(Both::load(store)?))
        } else {
            Self::Vectors
        })
    }
}

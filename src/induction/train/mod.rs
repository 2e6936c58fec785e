//! Trains a vector model from monolingual vectors, seed pairs, and any bridges and image features.
//!
//! The method is first fitted on most of the seeds and tested on the rest, which gives the accuracy to report
//! and calibrates the probabilities. It is then fitted on all seeds, and every word is mapped into the shared
//! space. `stages.rs` has those three stages, and `report.rs` the figures for the user.

mod report;
mod stages;

pub use report::TrainingReport;
use stages::Trainer;

use super::both::Both;
use super::bpr::ImageFeatures;
use super::embedder::Monolingual;
use super::links::Bridge;
use super::mapping::Projection;
use super::pair_list::PairList;
use super::seeds::{MIN_SEEDS, Seeds};
use super::self_learning::seeds_without_dictionary;
use super::settings::{Method, Settings};
use super::subwords::Subwords;
use super::vector_model::VectorModel;
use crate::error::{Error, Result};
use crate::formats::dictionary::Dictionary;
use crate::formats::vectors::Vectors;
use crate::progress::Progress;
use crate::text::counted;

/// By default, at most this many seed words are used. More would cost time and gain no accuracy.
const MAX_SEEDS: usize = 15_000;

/// Everything that a method may learn from. A [`Both`] holds one value for the source language and one for
/// the target language.
pub struct TrainingData<'a> {
    pub vectors: Both<Vectors>,
    /// The seed pairs, or `None` if the user has no dictionary or table, so that training must find them.
    pub seeds: Option<Seeds>,
    /// The user's dictionaries. An ensemble stores all their pairs, even those without vectors, to offer them
    /// first. No other method stores them.
    pub dictionaries: &'a [Dictionary],
    /// The Wikipedia pages and third-language words that join source words to target words.
    pub bridges: Vec<Bridge>,
    /// Further vectors of words, usually those of their images. Each item is a pair of *feature files*, one
    /// for each language.
    pub features: Vec<Both<Vectors>>,
}

/// Trains a model by the method that `settings` name, and reports how well it does on held-out seeds. It
/// fails if there are too few seeds, or if the method does hardly better than chance on the held-out ones.
pub fn train(
    data: TrainingData<'_>,
    settings: &Settings,
    random_seed: u64,
    progress: &dyn Progress,
) -> Result<(VectorModel, TrainingReport)> {
    let TrainingData { mut vectors, seeds, dictionaries, bridges, features } = data;
    let mut images = Vec::new();
    for files in features {
        images.push(Both::<ImageFeatures>::from_files(&files)?);
    }
    let subwords = centre_and_normalise(&mut vectors);
    // These are views of each language's words and vectors.
    let languages =
        Both { source: Monolingual::of(&vectors.source), target: Monolingual::of(&vectors.target) };
    let seeds = usable_seeds(seeds, languages, settings, progress)?;

    let trainer = Trainer { languages, seeds: &seeds, settings, random_seed, progress };
    let (trial_fit, mut report) = trainer.fit_and_test()?;
    let final_fit = trainer.fit_on_all_seeds(trial_fit, &bridges, images, &mut report)?;
    let sharpness = final_fit.sharpness;
    // The `scorer` ranks a word's targets, by the shared `space` alone or with further evidence.
    let (space, scorer) = final_fit.embed_all_words(vectors, subwords, progress)?;
    report.dimensions = space.dimension();

    let kept_dictionaries = if settings.method == Method::Ensemble { dictionaries } else { &[] };
    let dictionary = PairList::new(kept_dictionaries.iter().flat_map(|dictionary| &dictionary.pairs));
    let seeds = seeds.pairs().map(|(source, target)| [source as u32, target as u32]).collect();
    Ok((VectorModel { space, scorer, sharpness, seeds, dictionary }, report))
}

/// Centres and normalises the vectors of both languages in place. It returns the source's character
/// n-grams, if there are any, set up so that vectors made from them get the same treatment.
fn centre_and_normalise(Both { source, target }: &mut Both<Vectors>) -> Option<Subwords> {
    let source_projection = Projection::centre_and_normalise(&mut source.matrix);
    Projection::centre_and_normalise(&mut target.matrix);
    source.subwords.take().map(|ngrams| Subwords::new(&ngrams, source_projection))
}

/// The seeds to train on: the `given` ones or, if that is `None`, those that the vectors themselves give.
/// Only the most frequent seed words are kept, up to the limit. It fails if they are too few.
fn usable_seeds(
    given: Option<Seeds>,
    languages: Both<Monolingual<'_>>,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Seeds> {
    let seeds = match given {
        Some(seeds) => seeds,
        None => seeds_without_dictionary(languages.vectors(), languages.words(), progress)?,
    };
    let seeds = seeds.most_frequent(settings.max_seeds.map_or(MAX_SEEDS, usize::from));
    if seeds.len() < MIN_SEEDS {
        let problem = format!(
            "only {} with vectors on both sides; training needs {MIN_SEEDS}, and does well from 1,000",
            counted(seeds.len(), "seed word")
        );
        return Err(Error::job(
            problem,
            "give a dictionary for the same two languages as the vectors, in the same order, and check --max-seeds and --max-targets",
        ));
    }
    Ok(seeds)
}

//! Training: fit on most of the seeds, judge on the rest, then fit on all of them.

use std::fmt;

use super::accuracy::Accuracy;
use super::bpr::{Combination, Gallery, Weights, factorise};
use super::embedding::{Embedding, Language};
use super::ensemble::{Evidence, Fitting};
use super::held_out::Trial;
use super::inducer::{Inducer, SHORTLIST, Scorer, Sharpness};
use super::links::{Bridge, Links, Route};
use super::mapping::{Both, Projection};
use super::mutual::from_identical_strings;
use super::seeds::Seeds;
use super::settings::{Combine, Method, Settings};
use super::space::Space;
use super::subwords::Subwords;
use super::wordlist::Wordlist;
use crate::formats::dictionary::Dictionary;
use crate::formats::vectors::Vectors;
use crate::learn::spelling::SpellingIndex;
use crate::support::error::{Error, Result};
use crate::support::progress::Progress;
use crate::support::text::counted;
use crate::support::words::Words;

pub(super) const MIN_SEEDS: usize = 10;
/// Accuracy levels off well before this many source words, and time does not.
const MAX_SEEDS: usize = 15_000;

/// All that a method may learn from.
pub struct Material<'a> {
    pub vectors: Both<Vectors>,
    /// `None` if the user has none, so that they must be found.
    pub seeds: Option<Seeds>,
    pub dictionaries: &'a [Dictionary],
    pub bridges: Vec<Bridge>,
    pub features: Vec<Both<Vectors>>,
}

pub struct Report {
    source_words: usize,
    target_words: usize,
    seed_words: usize,
    rank: usize,
    /// The vectors' accuracy on so many words among so many targets, and the ensemble's among all.
    held_out: (Accuracy, usize, usize),
    ensemble: Option<(Accuracy, usize)>,
    /// BPR's loss on held-out triples after training.
    triple_loss: Option<f32>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{} source and {} target words, {} seed words, rank {}",
            self.source_words, self.target_words, self.seed_words, self.rank
        )?;
        let (accuracy, words, targets) = self.held_out;
        write!(f, "vectors, on {words} held-out words among {targets} targets: {accuracy}")?;
        self.ensemble.iter().try_for_each(|(accuracy, words)| {
            write!(f, "\nensemble, on {words} held-out words among all targets: {accuracy}")
        })?;
        self.triple_loss.iter().try_for_each(|after| {
            write!(f, "\nloss on held-out triples: {:.3} before, {after:.3} after", super::bpr::loss(0.0))
        })
    }
}

pub fn train(
    material: Material<'_>,
    settings: &Settings,
    seed: u64,
    progress: &dyn Progress,
) -> Result<(Inducer, Report)> {
    let Material { vectors: Both { mut source, mut target }, seeds, dictionaries, bridges, features } =
        material;
    let galleries: Vec<_> = features
        .into_iter()
        .map(|files| Both { source: Gallery::new(&files.source), target: Gallery::new(&files.target) })
        .collect();
    galleries.iter().try_for_each(Both::check)?;
    let preparation = Projection::prepare(&mut source.matrix);
    let mut subwords = source.subwords.take().map(|read| Subwords::new(&read, preparation));
    Projection::prepare(&mut target.matrix);
    let languages = Both {
        source: Language { words: &source.words, vectors: &source.matrix },
        target: Language { words: &target.words, vectors: &target.matrix },
    };
    let seeds = &usable_seeds(seeds, languages, settings, progress)?;

    let [for_trials, for_final] = &settings.with_self_learning(seeds.len());
    let folds = seeds.folds(settings.method == Method::Ensemble, seed);
    let held_out = folds[0].clone();
    let first = Embedding::fit(languages.vectors(), &seeds.without(&held_out), for_trials, seed, progress)?;
    progress.begin("trying held-out seeds", 0);
    let (trial, unseen) = Trial::run(&first, languages, &held_out)?;
    trial.check()?;
    let triple_loss =
        first.auxiliary.as_ref().map(|auxiliary| auxiliary.loss_on(languages.vectors(), &held_out));

    let embedding = Embedding::fit(languages.vectors(), seeds, for_final, seed, progress)?;
    let targets = embedding.targets(languages.target, None, progress);
    let hubs =
        embedding.hubs(languages.source, &targets, &(0..target.words.len()).collect::<Vec<_>>(), progress)?;
    // The ensemble's folds need the room, and mapping the targets again is quick.
    let targets = (settings.method != Method::Ensemble).then_some(targets);
    let image_spaces = || {
        galleries
            .iter()
            .map(|galleries| galleries.auxiliary_space("images", seed))
            .collect::<Result<Vec<_>>>()
    };
    let (sharpness, mut ensemble_accuracy, mut bpr) = (trial.sharpness(), None, None);
    let mut scorer = match settings.method {
        Method::Ensemble => {
            let links = (!bridges.is_empty()).then(|| Links::new(&bridges));
            let evidence =
                Evidence { spellings: SpellingIndex::new(&target.words), links, images: image_spaces()? };
            let folds = folds
                .into_iter()
                .zip([Some(first)].into_iter().chain(std::iter::repeat_with(|| None)))
                .collect();
            let fitted = Fitting {
                languages,
                seeds,
                settings: for_trials,
                hubs: hubs.as_deref(),
                sharpness,
                seed,
                progress,
            }
            .run(evidence, folds)?;
            (ensemble_accuracy, bpr) = (Some(fitted.held_out), fitted.bpr);
            Scorer::Ensemble(Box::new(fitted.ensemble))
        }
        Method::Bpr if !bridges.is_empty() || !galleries.is_empty() || !settings.alpha.is_empty() => {
            Scorer::Combination(combine(&bridges, image_spaces()?, &target.words, settings, seed, progress)?)
        }
        Method::Avgmax => galleries
            .into_iter()
            .next()
            .map_or(Scorer::Vectors, |galleries| Scorer::AvgMax(Box::new(galleries))),
        Method::Bilinear | Method::Linear | Method::Bpr => Scorer::Vectors,
    };

    // Each language's vectors go as soon as they are mapped, which keeps the peak of memory low.
    let targets = targets.unwrap_or_else(|| embedding.targets(languages.target, None, progress));
    let bpr_targets = bpr.as_ref().map(|bpr| bpr.targets(languages.target, None, progress));
    drop(target.matrix);
    let language = Language { words: &source.words, vectors: &source.matrix };
    let sources = embedding.sources(language, None, progress);
    let bpr_sources = bpr.as_ref().map(|bpr| bpr.sources(language, None, progress));
    drop(source.matrix);
    if let (Scorer::Ensemble(ensemble), Some((sources, targets))) =
        (&mut scorer, bpr_sources.zip(bpr_targets))
    {
        ensemble.bpr = Some(Space::new(sources, targets, None, "bpr")?);
    }
    let mut space = Space::new(sources, targets, hubs.as_deref(), embedding.signal)?;
    subwords
        .iter_mut()
        .for_each(|subwords| subwords.projection.steps.extend(embedding.maps.source.steps.clone()));
    space.subwords = subwords;
    let report = Report {
        source_words: source.words.len(),
        target_words: target.words.len(),
        seed_words: seeds.len(),
        rank: space.dimension(),
        held_out: (trial.accuracy(), held_out.len(), trial.candidates),
        ensemble: ensemble_accuracy,
        triple_loss,
    };
    let dictionary = if settings.method == Method::Ensemble {
        Wordlist::new(dictionaries.iter().flat_map(|dictionary| &dictionary.pairs))
    } else {
        Wordlist::default()
    };
    let seed_rows = seeds.pairs().map(|(source, target)| [source as u32, target as u32]).collect();
    let mut inducer = Inducer {
        space,
        scorer,
        sharpness: Sharpness { of_space: sharpness, of_scorer: sharpness },
        seeds: seed_rows,
        dictionary,
    };
    if matches!(inducer.scorer, Scorer::Combination(_) | Scorer::AvgMax(_)) {
        let words: Vec<&str> = held_out.iter().map(|(row, _)| source.words.get(row)).collect();
        // The final space has seen these words.
        let scored = inducer.scorer.scores(&unseen, &words, SHORTLIST)?;
        inducer.sharpness.of_scorer =
            Trial::judge(&scored, &held_out, &target.words, target.words.len()).sharpness();
    }
    Ok((inducer, report))
}

fn usable_seeds(
    given: Option<Seeds>,
    languages: Both<Language<'_>>,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Seeds> {
    let words = Both { source: languages.source.words, target: languages.target.words };
    let seeds = given.map_or_else(|| from_identical_strings(languages.vectors(), words, progress), Ok)?;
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

/// To back off, MF-W and MF-W+C are fitted apart; to be summed, one factorisation takes every link.
fn combine(
    bridges: &[Bridge],
    images: Vec<Space>,
    candidates: &Words,
    settings: &Settings,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Combination> {
    let (titles, all): (Vec<&Bridge>, Vec<&Bridge>) =
        (bridges.iter().filter(|bridge| bridge.route == Route::Title).collect(), bridges.iter().collect());
    let parts = match settings.combine {
        _ if titles.len() == all.len() => vec![(&titles, 1, "titles")],
        Combine::Backoff => vec![(&titles, 1, "titles"), (&all, 2, "third")],
        Combine::Sum => vec![(&all, 1, "links")],
    };
    let mut spaces = Vec::new();
    for (bridges, least, signal) in parts {
        spaces.extend(factorise(bridges, candidates, least, signal, seed, progress)?);
    }
    let alphas = if settings.alpha.is_empty() {
        vec![1.0 / (1 + images.len()) as f32; 1 + images.len()]
    } else {
        settings.alpha.clone()
    };
    let weights = Weights { combine: settings.combine, factorisations: spaces.len(), alphas };
    spaces.extend(images);
    Ok(Combination { weights, spaces })
}

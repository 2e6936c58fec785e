//! Training: fit on most of the seeds, judge on the rest, then fit on all of them.

use std::fmt;

use super::accuracy::Accuracy;
use super::bpr::{Combination, Gallery, Weights, factorise};
use super::embedding::{Embedding, Language};
use super::ensemble::{Evidence, Fitting};
use super::held_out::Trial;
use super::links::{Bridge, Links, Route};
use super::mapping::{Both, Projection};
use super::mutual::from_identical_strings;
use super::seeds::{MIN_SEEDS, Seeds};
use super::settings::{Combine, Method, Settings};
use super::space::{Hub, Side, Space};
use super::subwords::Subwords;
use super::vector_model::{SHORTLIST, Scorer, Sharpness, VectorModel};
use super::wordlist::Wordlist;
use crate::error::{Error, Result};
use crate::formats::dictionary::Dictionary;
use crate::formats::vectors::Vectors;
use crate::learn::spelling::SpellingIndex;
use crate::progress::Progress;
use crate::store::words::Words;
use crate::text::counted;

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
) -> Result<(VectorModel, Report)> {
    let Material { mut vectors, seeds, dictionaries, bridges, features } = material;
    let galleries = galleries(features)?;
    let subwords = prepare(&mut vectors);
    let languages = Both { source: Language::of(&vectors.source), target: Language::of(&vectors.target) };
    let seeds = &usable_seeds(seeds, languages, settings, progress)?;
    let stages = Stages { languages, seeds, settings, seed, progress };
    let (trial, mut report) = stages.try_held_out()?;
    let fitted = stages.fit_all(trial, &bridges, galleries, &mut report)?;
    let (sharpness, is_ensemble) = (fitted.sharpness, settings.method == Method::Ensemble);
    let (space, scorer) = fitted.into_space(vectors, subwords, progress)?;
    report.rank = space.dimension();
    let dictionary =
        Wordlist::new(dictionaries.iter().filter(|_| is_ensemble).flat_map(|dictionary| &dictionary.pairs));
    let seeds = seeds.pairs().map(|(source, target)| [source as u32, target as u32]).collect();
    Ok((VectorModel { space, scorer, sharpness, seeds, dictionary }, report))
}

fn galleries(features: Vec<Both<Vectors>>) -> Result<Vec<Both<Gallery>>> {
    let galleries = |files: Both<Vectors>| Both {
        source: Gallery::new(&files.source),
        target: Gallery::new(&files.target),
    };
    features.into_iter().map(galleries).map(|galleries| galleries.check().map(|()| galleries)).collect()
}

/// Centres and normalises both sides, and returns the source's n-grams, which need the same done to them.
fn prepare(Both { source, target }: &mut Both<Vectors>) -> Option<Subwords> {
    let preparation = Projection::prepare(&mut source.matrix);
    Projection::prepare(&mut target.matrix);
    source.subwords.take().map(|read| Subwords::new(&read, preparation))
}

struct Stages<'a> {
    languages: Both<Language<'a>>,
    seeds: &'a Seeds,
    settings: &'a Settings,
    seed: u64,
    progress: &'a dyn Progress,
}

/// The method as fitted without the first of the folds.
struct Tried {
    folds: Vec<Seeds>,
    embedding: Embedding,
    /// The held-out words and their rival targets.
    space: Space,
    sharpness: f32,
}

/// The method as fitted on all seeds.
struct Fitted {
    embedding: Embedding,
    targets: Side,
    hubs: Option<Vec<Hub>>,
    scorer: Scorer,
    /// The ensemble's second opinion.
    bpr: Option<Embedding>,
    sharpness: Sharpness,
}

impl Stages<'_> {
    fn try_held_out(&self) -> Result<(Tried, Report)> {
        let Self { languages, seeds, settings, seed, progress } = *self;
        let folds = seeds.folds(settings.method == Method::Ensemble, seed);
        let [for_trials, _] = &settings.with_self_learning(seeds.len());
        let embedding =
            Embedding::fit(languages.vectors(), &seeds.without(&folds[0]), for_trials, seed, progress)?;
        progress.begin("trying held-out seeds", 0);
        let (trial, space) = Trial::run(&embedding, languages, &folds[0])?;
        trial.check()?;
        let report = Report {
            source_words: languages.source.words.len(),
            target_words: languages.target.words.len(),
            seed_words: seeds.len(),
            rank: 0,
            held_out: (trial.accuracy(), folds[0].len(), trial.candidates),
            ensemble: None,
            triple_loss: embedding
                .auxiliary
                .as_ref()
                .map(|auxiliary| auxiliary.loss_on(languages.vectors(), &folds[0])),
        };
        Ok((Tried { folds, embedding, space, sharpness: trial.sharpness() }, report))
    }

    fn fit_all(
        &self,
        tried: Tried,
        bridges: &[Bridge],
        galleries: Vec<Both<Gallery>>,
        report: &mut Report,
    ) -> Result<Fitted> {
        let Self { languages, seeds, settings, seed, progress } = *self;
        let [for_trials, for_final] = &settings.with_self_learning(seeds.len());
        let embedding = Embedding::fit(languages.vectors(), seeds, for_final, seed, progress)?;
        let targets = embedding.targets(languages.target, None, progress);
        let hubs = embedding.hubs(
            languages.source,
            &targets,
            &(0..targets.words.len()).collect::<Vec<_>>(),
            progress,
        )?;
        let sharpness = Sharpness { of_space: tried.sharpness, of_scorer: tried.sharpness };
        if settings.method != Method::Ensemble {
            let scorer = self.plain_scorer(bridges, galleries)?;
            let sharpness = Sharpness { of_scorer: self.sharpness_of(&scorer, &tried)?, ..sharpness };
            return Ok(Fitted { embedding, targets, hubs, scorer, bpr: None, sharpness });
        }
        drop(tried.space);
        let links = (!bridges.is_empty()).then(|| Links::new(bridges));
        let evidence = Evidence {
            spellings: SpellingIndex::new(languages.target.words),
            links,
            images: self.image_spaces(&galleries)?,
        };
        let folds = tried
            .folds
            .into_iter()
            .zip([Some(tried.embedding)].into_iter().chain(std::iter::repeat_with(|| None)))
            .collect();
        let fitting = Fitting {
            languages,
            seeds,
            settings: for_trials,
            hubs: hubs.as_deref(),
            sharpness: tried.sharpness,
            seed,
            progress,
        };
        let fitted = fitting.run(evidence, folds)?;
        report.ensemble = Some(fitted.held_out);
        Ok(Fitted {
            embedding,
            targets,
            hubs,
            scorer: Scorer::Ensemble(Box::new(fitted.ensemble)),
            bpr: fitted.bpr,
            sharpness,
        })
    }

    fn plain_scorer(&self, bridges: &[Bridge], galleries: Vec<Both<Gallery>>) -> Result<Scorer> {
        let Self { languages, settings, seed, progress, .. } = *self;
        Ok(match settings.method {
            Method::Bpr if !bridges.is_empty() || !galleries.is_empty() || !settings.alpha.is_empty() => {
                Scorer::Combination(combine(
                    bridges,
                    self.image_spaces(&galleries)?,
                    languages.target.words,
                    settings,
                    seed,
                    progress,
                )?)
            }
            Method::Avgmax => galleries
                .into_iter()
                .next()
                .map_or(Scorer::Vectors, |galleries| Scorer::AvgMax(Box::new(galleries))),
            _ => Scorer::Vectors,
        })
    }

    /// On the space that has not seen the held-out words.
    fn sharpness_of(&self, scorer: &Scorer, tried: &Tried) -> Result<f32> {
        if matches!(scorer, Scorer::Vectors) {
            return Ok(tried.sharpness);
        }
        let (Both { source, target }, held_out) = (self.languages, &tried.folds[0]);
        let words: Vec<&str> = held_out.iter().map(|(row, _)| source.words.get(row)).collect();
        Ok(Trial::judge(
            &scorer.scores(&tried.space, &words, SHORTLIST, usize::MAX)?,
            held_out,
            target.words,
            target.words.len(),
        )
        .sharpness())
    }

    fn image_spaces(&self, galleries: &[Both<Gallery>]) -> Result<Vec<Space>> {
        galleries.iter().map(|galleries| galleries.auxiliary_space("images", self.seed)).collect()
    }
}

impl Fitted {
    /// Each language's vectors go as soon as they are mapped, which keeps the peak of memory low.
    fn into_space(
        self,
        Both { source, target }: Both<Vectors>,
        mut subwords: Option<Subwords>,
        progress: &dyn Progress,
    ) -> Result<(Space, Scorer)> {
        let Self { embedding, targets, hubs, mut scorer, bpr, .. } = self;
        let bpr_targets = bpr.as_ref().map(|bpr| bpr.targets(Language::of(&target), None, progress));
        drop(target);
        let sources = embedding.sources(Language::of(&source), None, progress);
        let bpr_sources = bpr.as_ref().map(|bpr| bpr.sources(Language::of(&source), None, progress));
        drop(source);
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
        Ok((space, scorer))
    }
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

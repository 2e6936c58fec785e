//! The three stages of training a vector model, each of which hands its result to the next.
//!
//! 1. [`Trainer::fit_and_test`] fits the method without some held-out seeds, and tests it on them.
//! 2. [`Trainer::fit_on_all_seeds`] fits the final maps, and the method's scorer.
//! 3. [`FinalFit::embed_all_words`] builds the shared space that the model stores.

use super::report::TrainingReport;
use crate::error::Result;
use crate::formats::vectors::Vectors;
use crate::induction::accuracy::HeldOutAccuracy;
use crate::induction::both::Both;
use crate::induction::bpr::{Combination, ImageFeatures};
use crate::induction::embedded_words::EmbeddedWords;
use crate::induction::embedder::{Embedder, Monolingual};
use crate::induction::ensemble::{EnsembleTrainer, SignalData};
use crate::induction::guess::SHORTLIST;
use crate::induction::held_out::HeldOutTest;
use crate::induction::hubs::Hubness;
use crate::induction::links::{Bridge, Links};
use crate::induction::scorer::TargetScorer;
use crate::induction::seeds::Seeds;
use crate::induction::settings::{Method, Settings};
use crate::induction::space::Space;
use crate::induction::subwords::Subwords;
use crate::induction::target_index::Reach;
use crate::induction::vector_model::Sharpness;
use crate::learn::spelling::SpellingIndex;
use crate::progress::Progress;

/// The inputs that the first two stages share.
pub struct Trainer<'a> {
    /// The words and vectors of the source language and of the target language.
    pub languages: Both<Monolingual<'a>>,
    pub seeds: &'a Seeds,
    pub settings: &'a Settings,
    pub random_seed: u64,
    pub progress: &'a dyn Progress,
}

/// The method as fitted without the first *fold*, which is a set of held-out seeds.
pub struct TrialFit {
    /// The sets of seeds to hold out. Only an ensemble has more than one, to fit its ranker on.
    folds: Vec<Seeds>,
    /// The fitted maps, which *embed* words: they carry their vectors into the shared space.
    embedder: Embedder,
    /// A shared space of the first fold's words, and of the targets that they were tested among.
    space: Space,
    /// The factor on that space's scores that gave the best probabilities.
    sharpness: f32,
}

/// The method as fitted on all seeds.
pub struct FinalFit {
    /// The fitted maps, which *embed* words: they carry their vectors into the shared space.
    embedder: Embedder,
    /// All target words, which were embedded early because their hubness was needed.
    targets: EmbeddedWords,
    /// Each target's hubness, which is how close it is to the source words, or `None` without CSLS.
    hubness: Option<Vec<Hubness>>,
    /// Ranks a word's targets, either by the shared space alone or with further evidence.
    scorer: TargetScorer,
    /// BPR's model of the vectors, if an ensemble uses it as a signal.
    bpr: Option<Embedder>,
    /// The sharpness for dot products in the shared space, and that for the `scorer`'s scores.
    pub sharpness: Sharpness,
}

impl Trainer<'_> {
    /// Fits the method without the first fold, and fails if it is no better than chance on that fold.
    pub fn fit_and_test(&self) -> Result<(TrialFit, TrainingReport)> {
        let Self { languages, seeds, settings, random_seed, progress } = *self;
        let folds = if settings.method == Method::Ensemble {
            seeds.folds_for_ranker(random_seed)
        } else {
            seeds.folds_for_test(random_seed)
        };
        let held_out = &folds[0];
        // `for_trial_fits` and `for_final_fit` only fill in the default rounds of self-learning, of which an
        // ensemble's trial fits have fewer. Such a round takes mutual nearest neighbours as further seeds.
        let settings = settings.for_trial_fits(seeds.len());
        let embedder =
            Embedder::fit(languages.vectors(), &seeds.without(held_out), &settings, random_seed, progress)?;

        progress.begin("trying held-out seeds", 0);
        let (test, space) = HeldOutTest::run(&embedder, languages, held_out)?;
        test.check_beats_chance()?;

        let report = TrainingReport {
            source_words: languages.source.words.len(),
            target_words: languages.target.words.len(),
            seed_words: seeds.len(),
            // This is filled in once the final space is built.
            dimensions: 0,
            vectors: HeldOutAccuracy { accuracy: test.accuracy(), words: held_out.len() },
            tested_targets: test.target_count,
            ensemble: None,
            // This is BPR's loss on the held-out seeds. No other method has an auxiliary model, which is
            // BPR's model of the vectors.
            triple_loss: embedder
                .auxiliary
                .as_ref()
                .map(|model| model.loss_on(languages.vectors(), held_out)),
        };
        Ok((TrialFit { folds, embedder, space, sharpness: test.best_sharpness() }, report))
    }

    /// Fits the final maps and the scorer. An ensemble's accuracy on the held-out seeds is added to the
    /// `report`. `images` has an item for each pair of files of image features.
    pub fn fit_on_all_seeds(
        &self,
        trial: TrialFit,
        bridges: &[Bridge],
        images: Vec<Both<ImageFeatures>>,
        report: &mut TrainingReport,
    ) -> Result<FinalFit> {
        let Self { languages, seeds, settings, random_seed, progress } = *self;
        let final_settings = settings.for_final_fit(seeds.len());
        let embedder = Embedder::fit(languages.vectors(), seeds, &final_settings, random_seed, progress)?;
        // `None` stands for all rows.
        let targets = embedder.embed_targets(languages.target, None, progress);
        let hubness = embedder.hubness(
            languages.source,
            &targets,
            &Vec::from_iter(0..targets.words.len()),
            progress,
        )?;

        if settings.method != Method::Ensemble {
            let scorer = self.single_method_scorer(bridges, images)?;
            let sharpness =
                Sharpness { of_space: trial.sharpness, of_scorer: self.sharpness_of(&scorer, &trial)? };
            return Ok(FinalFit { embedder, targets, hubness, scorer, bpr: None, sharpness });
        }

        // An ensemble does not need this space, so its memory is freed before the ranker is fitted.
        drop(trial.space);
        let signal_data = SignalData {
            links: (!bridges.is_empty()).then(|| Links::new(bridges)),
            spellings: SpellingIndex::new(languages.target.words),
            images: self.image_spaces(&images)?,
        };
        let ensemble_trainer = EnsembleTrainer {
            languages,
            seeds,
            settings: &settings.for_trial_fits(seeds.len()),
            hubness: hubness.as_deref(),
            sharpness: trial.sharpness,
            random_seed,
            progress,
        };
        let fitted = ensemble_trainer.fit(signal_data, trial.folds, trial.embedder)?;
        report.ensemble = Some(fitted.held_out);

        let scorer = TargetScorer::Ensemble(Box::new(fitted.ensemble));
        // An ensemble's ranker gives probabilities itself, so its scorer needs no sharpness of its own.
        let sharpness = Sharpness { of_space: trial.sharpness, of_scorer: trial.sharpness };
        Ok(FinalFit { embedder, targets, hubness, scorer, bpr: fitted.bpr, sharpness })
    }

    /// Fits the scorer of any method but the ensemble.
    fn single_method_scorer(
        &self,
        bridges: &[Bridge],
        images: Vec<Both<ImageFeatures>>,
    ) -> Result<TargetScorer> {
        let Self { languages, settings, random_seed, progress, .. } = *self;
        // BPR needs more than the shared space if it has bridges or images, or if the user has weighted its
        // models with `alpha`.
        let has_parts_to_combine = !bridges.is_empty() || !images.is_empty() || !settings.alpha.is_empty();
        Ok(match settings.method {
            Method::Bpr if has_parts_to_combine => {
                let images = self.image_spaces(&images)?;
                let target_words = languages.target.words;
                TargetScorer::Combination(Combination::fit(
                    bridges,
                    images,
                    target_words,
                    settings,
                    random_seed,
                    progress,
                )?)
            }
            // AvgMax compares two words by their images alone, and takes only the first pair of files.
            Method::Avgmax => images
                .into_iter()
                .next()
                .map_or(TargetScorer::Vectors, |images| TargetScorer::AvgMax(Box::new(images))),
            _ => TargetScorer::Vectors,
        })
    }

    /// Returns the sharpness that gives a scorer the best probabilities on the first fold, with the space
    /// that was fitted without that fold.
    fn sharpness_of(&self, scorer: &TargetScorer, trial: &TrialFit) -> Result<f32> {
        if matches!(scorer, TargetScorer::Vectors) {
            return Ok(trial.sharpness);
        }
        let Both { source, target } = self.languages.words();
        let held_out = &trial.folds[0];
        let words: Vec<&str> = held_out.iter().map(|(row, _)| source.get(row)).collect();
        let shortlists = scorer.best_targets(&trial.space, &words, SHORTLIST, Reach::All)?;
        Ok(HeldOutTest::judge(&shortlists, held_out, target, target.len()).best_sharpness())
    }

    /// Fits a space to each pair of files of image features, in the way that BPR fits its model of the word
    /// vectors.
    fn image_spaces(&self, images: &[Both<ImageFeatures>]) -> Result<Vec<Space>> {
        images.iter().map(|images| images.auxiliary_space("images", self.random_seed)).collect()
    }
}

impl FinalFit {
    /// Builds the shared space, and the ensemble's BPR space if it has one. Each language's monolingual
    /// vectors are dropped as soon as they are mapped, which keeps the peak of memory low. `subwords` makes
    /// vectors from character n-grams for source words that have none of their own.
    pub fn embed_all_words(
        self,
        Both { source, target }: Both<Vectors>,
        mut subwords: Option<Subwords>,
        progress: &dyn Progress,
    ) -> Result<(Space, TargetScorer)> {
        let Self { embedder, targets, hubness, mut scorer, bpr, .. } = self;
        let bpr_targets = bpr.as_ref().map(|bpr| bpr.embed_targets(Monolingual::of(&target), None, progress));
        drop(target);
        let sources = embedder.embed_sources(Monolingual::of(&source), None, progress);
        let bpr_sources = bpr.as_ref().map(|bpr| bpr.embed_sources(Monolingual::of(&source), None, progress));
        drop(source);

        if let TargetScorer::Ensemble(ensemble) = &mut scorer
            && let Some((sources, targets)) = bpr_sources.zip(bpr_targets)
        {
            let bpr_hubness = None;
            ensemble.bpr = Some(Space::new(sources, targets, bpr_hubness, "bpr")?);
        }

        // A space's last argument names the evidence that its guesses are credited to.
        let mut space = Space::compact(sources, targets, hubness.as_deref(), embedder.signal)?;
        // Vectors that are made from character n-grams must be mapped like the other source vectors.
        if let Some(subwords) = &mut subwords {
            subwords.projection.steps.extend(embedder.maps.source.steps);
        }
        space.subwords = subwords;
        Ok((space, scorer))
    }
}

//! Fits the ensemble's ranker, and decides whether the two costly signals, BPR and images, are worth keeping.
//! The second compares words by vectors of their pictures, which come from the user's *feature files*.
//!
//! The ranker reorders the best targets of the *bilinear model*, an [`Embedder`] that maps both languages
//! into the shared space. It must learn how far to trust each signal on *new* words. So for each *fold* (a
//! set of held-out seeds), the signals' models are fitted on the other seeds, and the fold's words become the
//! ranker's examples. A quarter of the examples is at first kept back, to measure the accuracy and to test
//! the costly signals. The final ranker is fitted on all of them.

use ndarray::Array1;

use super::candidates::{DescribedCandidates, SignalData, Signals, WordFormModels};
use super::model::Ensemble;
use crate::error::Result;
use crate::induction::accuracy::{Accuracy, HeldOutAccuracy};
use crate::induction::both::Both;
use crate::induction::embedder::{Embedder, Monolingual};
use crate::induction::guess::SHORTLIST;
use crate::induction::hubs::Hubness;
use crate::induction::seeds::Seeds;
use crate::induction::settings::{Method, Retrieval, Settings};
use crate::induction::signals::TARGETS_SCORED_BY_BPR;
use crate::induction::space::{NearestTargets, Space};
use crate::learn::ranker::{Example, Ranker, RankerSettings};
use crate::parallel;
use crate::progress::{Progress, Silent};
use crate::store::words::Words;

/// Each fold measures anew the hubness (CSLS's penalty) of this many of each word's best targets. The word's
/// translation is nearly always among them.
const REMEASURED_TARGETS: usize = 20;
/// One example in this many is kept back for testing.
const TEST_ONE_IN: usize = 4;
/// A costly signal must lower the loss on the test examples by more than this share.
const LEAST_GAIN: f32 = 0.02;
/// Its mean gain must also exceed this many standard errors, so that it is no accident.
const LEAST_STANDARD_ERRORS: f32 = 2.5;

/// What an ensemble is fitted from.
pub struct EnsembleTrainer<'a> {
    pub languages: Both<Monolingual<'a>>,
    pub seeds: &'a Seeds,
    /// The settings for each fold's bilinear model.
    pub settings: &'a Settings,
    /// Each target's hubness under the final bilinear model, which is fitted on all seeds, or `None` without
    /// CSLS. It is close enough to find a fold's best targets, whose hubness is then measured anew.
    pub hubness: Option<&'a [Hubness]>,
    /// The factor that calibrates the bilinear scores. The ranker starts from the scores times this.
    pub sharpness: f32,
    pub random_seed: u64,
    pub progress: &'a dyn Progress,
}

/// The result of [`EnsembleTrainer::fit`].
pub struct FittedEnsemble {
    pub ensemble: Ensemble,
    /// BPR's model of the word vectors, if the ranker gains from it. The caller must then embed all words
    /// with it, and set [`Ensemble::bpr`].
    pub bpr: Option<Embedder>,
    /// The accuracy on the test examples, of a ranker that was fitted without them.
    pub held_out: HeldOutAccuracy,
}

impl EnsembleTrainer<'_> {
    /// Fits the ensemble on the words of the `folds`. `data` is what the signals know without any seeds.
    /// `first_embedder` is the bilinear model that was already fitted without the first of the `folds`.
    pub fn fit(
        &self,
        mut data: SignalData,
        folds: Vec<Seeds>,
        first_embedder: Embedder,
    ) -> Result<FittedEnsemble> {
        let mut examples = Vec::new();
        let mut fitted_embedder = Some(first_embedder);
        for fold in folds {
            examples.extend(self.examples_of_fold(&data, &fold, fitted_embedder.take())?);
        }

        self.progress.begin("fitting the ranker", 0);
        let mut test = Vec::new();
        let mut training = Vec::new();
        for (index, example) in examples.into_iter().enumerate() {
            if index % TEST_ONE_IN == 0 { test.push(example) } else { training.push(example) }
        }
        // This feature is a candidate's bilinear score less that of the best candidate. Its hand-set weight
        // is one that the ranker stays close to if it has few examples.
        let hand_weights = [("bilinear.gap", self.sharpness)];
        let final_fit = RankerSettings {
            hand_weights: &hand_weights,
            seed: self.random_seed,
            ..RankerSettings::default()
        };
        // A trial ranker has fewer networks, which is enough to measure it.
        let trial_fit = RankerSettings { is_trial: true, ..final_fit };

        let with_all_signals = Ranker::fit(&training, trial_fit);
        // An example without a right candidate has no rank, and counts as a miss.
        let ranks: Vec<usize> =
            test.iter().filter_map(|example| with_all_signals.rank_of_right_item(example)).collect();
        let held_out =
            HeldOutAccuracy { accuracy: Accuracy::from_ranks(&ranks, test.len()), words: test.len() };

        // BPR and the images cost time and room, so each stays only if a ranker without it does clearly worse
        // than the one with all signals. If BPR is dropped, the ranker without the images lacks BPR too.
        let mut ignored_signals = Vec::new();
        let mut keep_if_useful = |signal: &'static str| {
            ignored_signals.push(signal);
            let without =
                Ranker::fit(&training, RankerSettings { ignored_signals: &ignored_signals, ..trial_fit });
            let is_useful = is_clear_gain(&with_all_signals, &without, &test);
            if is_useful {
                ignored_signals.pop();
            }
            is_useful
        };
        let has_bpr = keep_if_useful("bpr");
        if !data.images.is_empty() && !keep_if_useful("images") {
            self.progress
                .note("the feature files add nothing on held-out seeds, so the model leaves them out");
            data.images.clear();
        }

        training.append(&mut test);
        let ranker =
            Ranker::fit(&training, RankerSettings { ignored_signals: &ignored_signals, ..final_fit });
        let bpr = if has_bpr { Some(self.fit_bpr(self.seeds, self.progress)?) } else { None };
        let word_forms = WordFormModels::learn(&mut self.seeds.pairs(), self.languages.words());
        Ok(FittedEnsemble { ensemble: Ensemble { ranker, data, word_forms, bpr: None }, bpr, held_out })
    }

    /// Makes an example of each word in the `fold`, with models that are fitted on the other seeds.
    /// `embedder` is the bilinear model of those other seeds, if it has been fitted already.
    fn examples_of_fold(
        &self,
        data: &SignalData,
        fold: &Seeds,
        embedder: Option<Embedder>,
    ) -> Result<Vec<Example>> {
        let Both { source, target } = self.languages;
        let other_seeds = self.seeds.without(fold);
        let embedder = match embedder {
            Some(embedder) => embedder,
            None => Embedder::fit(
                self.languages.vectors(),
                &other_seeds,
                self.settings,
                self.random_seed,
                self.progress,
            )?,
        };
        // These models tell the signals how words are respelled and inflected.
        let word_forms = WordFormModels::learn(&mut other_seeds.pairs(), self.languages.words());

        // The fold's space needs only the fold's source words and their other inflected forms, but all
        // targets (`None`).
        let fold_rows = fold.source_rows();
        let words: Vec<&str> = fold_rows.iter().map(|&row| source.words.get(row)).collect();
        let mut source_rows = fold_rows.clone();
        for word in &words {
            source_rows.extend(word_forms.forms.rows_of_other_forms(word, source.words));
        }
        // Users never see this space's translations, so the name of its signal (the last argument) is empty.
        let mut space = Space::new(
            embedder.embed_sources(source, Some(&source_rows), &Silent),
            embedder.embed_targets(target, None, self.progress),
            self.hubness,
            "",
        )?;

        // The space starts with the hubness of the final model. That has seen the fold's words, and would
        // give their translations away, so the hubness of the best targets is replaced with that under
        // `embedder`.
        let mut searches = space.search(&words, SHORTLIST)?;
        let remeasured = best_target_rows(&searches, REMEASURED_TARGETS);
        let hubness =
            embedder.hubness(source, &space.target, &remeasured, self.progress)?.unwrap_or_default();
        space.replace_hubness(&remeasured, &hubness, &mut searches);

        let bpr = self.fit_bpr(&other_seeds, &Silent)?;
        let bpr_hubness = None;
        let bpr_space = Space::new(
            bpr.embed_sources(source, Some(&fold_rows), &Silent),
            bpr.embed_targets(target, Some(&best_target_rows(&searches, TARGETS_SCORED_BY_BPR)), &Silent),
            bpr_hubness,
            bpr.signal,
        )?;

        let signals = Signals {
            data,
            word_forms: &word_forms,
            space: &space,
            bpr: Some(&bpr_space),
            source_words: source.words,
            target_limit: usize::MAX,
        };
        let searched_words = fold.iter().zip(searches).filter_map(|(seed, nearest)| Some((seed, nearest?)));
        let examples = parallel::map(searched_words, |((source_row, right_rows), nearest)| {
            let list = signals.candidates(source.words.get(source_row), &nearest)?;
            Ok(judged_example(&list, right_rows, target.words))
        });
        examples.into_iter().collect()
    }

    /// Fits BPR on linearly mapped word vectors alone. Wijaya et al. (2017) call this auxiliary model BPR_LN.
    fn fit_bpr(&self, seeds: &Seeds, progress: &dyn Progress) -> Result<Embedder> {
        let settings = Settings { method: Method::Bpr, retrieval: Retrieval::Csls, ..Settings::default() };
        Embedder::fit(self.languages.vectors(), seeds, &settings, self.random_seed, progress)
    }
}

/// Rewards the candidates that are among a word's translations, the `right_rows` of `target_words`. If no
/// candidate is, the last of the list's items, "none of these is right", is rewarded. To ignore case, words
/// are compared by the row of their commonest spelling.
fn judged_example(list: &DescribedCandidates, right_rows: &[usize], target_words: &Words) -> Example {
    let right_rows: Vec<usize> =
        right_rows.iter().filter_map(|&row| target_words.commonest(target_words.get(row))).collect();
    let mut rewards: Vec<f32> = list
        .candidates
        .iter()
        .map(|candidate| f32::from(right_rows.contains(&candidate.commonest_row)))
        .collect();
    rewards.push(f32::from(!rewards.contains(&1.0)));
    Example { items: list.features().cloned().collect(), rewards, weight: 1.0 }
}

/// The sorted rows of the targets that are among the `count` best of any word.
fn best_target_rows(searches: &[Option<NearestTargets>], count: usize) -> Vec<usize> {
    let mut rows = Vec::new();
    for nearest in searches.iter().flatten() {
        rows.extend(nearest.hits.iter().take(count).map(|hit| hit.row));
    }
    rows.sort_unstable();
    rows.dedup();
    rows
}

/// Whether the ranker `with` a signal has a clearly lower loss on the `examples` than the one `without` it.
fn is_clear_gain(with: &Ranker, without: &Ranker, examples: &[Example]) -> bool {
    let losses =
        |ranker: &Ranker| examples.iter().map(|example| ranker.loss(example)).collect::<Array1<f32>>();
    let losses_without = losses(without);
    let gains = &losses_without - losses(with);
    let count = examples.len() as f32;

    let is_large = gains.sum() > LEAST_GAIN * losses_without.sum();
    is_large && gains.sum() / count > LEAST_STANDARD_ERRORS * gains.std(0.0) / count.sqrt()
}

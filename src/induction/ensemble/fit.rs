//! Fitting the ensemble's ranker, always on words that the base models were fitted without.

use ndarray::Array1;
use rayon::prelude::*;

use super::{Ensemble, Evidence, Lessons};
use crate::error::Result;
use crate::induction::accuracy::Accuracy;
use crate::induction::embedding::{Embedding, Language};
use crate::induction::mapping::Both;
use crate::induction::seeds::Seeds;
use crate::induction::settings::{Method, Retrieval, Settings};
use crate::induction::signals::{Auxiliaries, SHORTLIST};
use crate::induction::space::{Found, Hub, Space};
use crate::learn::ranker::{Example, Ranker, Recipe};
use crate::progress::{Progress, Silent};

/// A word's translation is nearly always among this many of its best targets.
const CONTENDERS: usize = 20;

pub struct Fitting<'a> {
    pub languages: Both<Language<'a>>,
    pub seeds: &'a Seeds,
    pub settings: &'a Settings,
    /// The final model's hubs, which are close enough to find each fold's shortlists with.
    pub hubs: Option<&'a [Hub]>,
    /// Scales the bilinear scores for the ranker to start from.
    pub sharpness: f32,
    pub seed: u64,
    pub progress: &'a dyn Progress,
}

pub struct Fitted {
    pub ensemble: Ensemble,
    /// BPR_LN, if the ranker gains from it. The ensemble then needs its space.
    pub bpr: Option<Embedding>,
    /// The accuracy on the words that the ranker was first fitted without, and their number.
    pub held_out: (Accuracy, usize),
}

impl Fitting<'_> {
    /// Each fold comes with the embedding fitted without it, if there is one already.
    pub fn run(&self, mut evidence: Evidence, folds: Vec<(Seeds, Option<Embedding>)>) -> Result<Fitted> {
        let mut examples = Vec::new();
        for (fold, embedding) in folds {
            examples.extend(self.examples(&evidence, &fold, embedding)?);
        }
        self.progress.begin("fitting the ranker", 0);
        let prior = [("bilinear.gap", self.sharpness)];
        let (mut trial, mut learning) = (Vec::new(), Vec::new());
        examples.into_iter().enumerate().for_each(|(nth, example)| {
            if nth % 4 == 0 { trial.push(example) } else { learning.push(example) }
        });
        let fit = |examples: &[Example], without: &[&str], is_trial| {
            Ranker::fit(examples, Recipe { prior: &prior, without, is_trial, seed: self.seed })
        };
        let (first, mut left_out) = (fit(&learning, &[], true), Vec::new());
        let accuracy = Accuracy::of(
            &trial.iter().filter_map(|example| first.first_right(example)).collect::<Vec<_>>(),
            trial.len(),
        );

        let mut is_worthwhile = |signal| {
            let without = fit(&learning, &[&left_out[..], &[signal]].concat(), true);
            let is_worthwhile = is_clear_gain(&first, &without, &trial);
            left_out.extend((!is_worthwhile).then_some(signal));
            is_worthwhile
        };
        let has_bpr = is_worthwhile("bpr");
        if !evidence.images.is_empty() && !is_worthwhile("images") {
            self.progress
                .note("the feature files add nothing on held-out seeds, so the model leaves them out");
            evidence.images.clear();
        }
        let tried = trial.len();
        learning.append(&mut trial);
        let ranker = fit(&learning, &left_out, false);
        let bpr = has_bpr.then(|| self.bpr(self.seeds, self.progress)).transpose()?;
        let lessons =
            Lessons::learn(self.seeds.pairs(), self.languages.source.words, self.languages.target.words);
        Ok(Fitted {
            ensemble: Ensemble { ranker, evidence, lessons, bpr: None },
            bpr,
            held_out: (accuracy, tried),
        })
    }

    fn examples(
        &self,
        evidence: &Evidence,
        fold: &Seeds,
        embedding: Option<Embedding>,
    ) -> Result<Vec<Example>> {
        let (Both { source, target }, rest) = (self.languages, self.seeds.without(fold));
        let embedding = embedding.map_or_else(
            || Embedding::fit(self.languages.vectors(), &rest, self.settings, self.seed, self.progress),
            Ok,
        )?;
        let rows = fold.sources();
        let lessons = Lessons::learn(rest.pairs(), source.words, target.words);
        let with_forms: Vec<usize> = rows
            .iter()
            .copied()
            .chain(rows.iter().flat_map(|&row| lessons.forms.of(source.words.get(row), source.words)))
            .collect();
        let mut space = Space::new(
            embedding.sources(source, Some(&with_forms), &Silent),
            embedding.targets(target, None, self.progress),
            self.hubs,
            "",
        )?;

        let mut found =
            space.search(&space.source.words.iter().take(rows.len()).collect::<Vec<_>>(), SHORTLIST)?;
        // The final model has seen these words, so its hubs would give their translations away.
        let contenders = among_best(&found, CONTENDERS);
        let hubs = embedding.hubs(source, &space.target, &contenders, self.progress)?.unwrap_or_default();
        space.correct_hubs(contenders.into_iter().zip(hubs), found.iter_mut().flatten());

        let bpr = self.bpr(&rest, &Silent)?;
        let bpr = Space::new(
            bpr.sources(source, Some(&rows), &Silent),
            bpr.targets(target, Some(&among_best(&found, Auxiliaries::SECOND_OPINIONS)), &Silent),
            None,
            bpr.signal,
        )?;

        let words: Vec<&str> = space.source.words.iter().take(rows.len()).collect();
        let slate_of = evidence.slates(&space, Some(&bpr), &lessons, source.words);
        let example = |slate: super::CandidateList, gold: &[usize]| {
            let gold: Vec<usize> =
                gold.iter().filter_map(|&row| target.words.commonest(target.words.get(row))).collect();
            let mut rewards: Vec<f32> =
                slate.entries.iter().map(|entry| f32::from(gold.contains(&entry.commonest))).collect();
            rewards.push(f32::from(!rewards.contains(&1.0)));
            Example { items: slate.features().cloned().collect(), rewards, weight: 1.0 }
        };
        let golds: Vec<&[usize]> = fold.iter().map(|(_, gold)| gold).collect();
        (words, found, golds)
            .into_par_iter()
            .filter_map(|(word, found, gold)| {
                slate_of(word, found).transpose().map(|slate| Ok(example(slate?, gold)))
            })
            .collect()
    }

    fn bpr(&self, seeds: &Seeds, progress: &dyn Progress) -> Result<Embedding> {
        let settings = Settings { method: Method::Bpr, retrieval: Retrieval::Csls, ..Settings::default() };
        Embedding::fit(self.languages.vectors(), seeds, &settings, self.seed, progress)
    }
}

/// The targets that are among some word's `count` best, in order.
fn among_best(found: &[Option<Found>], count: usize) -> Vec<usize> {
    let mut rows: Vec<usize> =
        found.iter().flatten().flat_map(|found| found.hits.iter().take(count)).map(|hit| hit.row).collect();
    rows.sort_unstable();
    rows.dedup();
    rows
}

/// A signal that costs time must lower the loss on unseen words by 2%, and by more than chance.
fn is_clear_gain(with: &Ranker, without: &Ranker, examples: &[Example]) -> bool {
    let losses =
        |ranker: &Ranker| examples.iter().map(|example| ranker.loss(example)).collect::<Array1<f32>>();
    let (before, count) = (losses(without), examples.len() as f32);
    let gains = &before - losses(with);
    gains.sum() > 0.02 * before.sum() && gains.sum() / count > 2.5 * gains.std(0.0) / count.sqrt()
}

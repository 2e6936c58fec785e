//! Trains an experiment's models, and evaluates those that have a test dictionary.
//!
//! A model with a test dictionary may also have a sweep: it is trained again with several numbers of seed
//! words, to show how its accuracy grows with them. Those extra models are evaluated, but not saved.

use std::path::PathBuf;

use serde_json::json;

use super::config::{ModelSettings, Named};
use super::context::Experiment;
use crate::error::Result;
use crate::jobs::evaluate::evaluate;
use crate::jobs::train::train;
use crate::propose::Model;
use crate::report::{ModelAccuracy, SweepPoint, Titled};
use crate::sort;

impl Experiment<'_> {
    pub fn model_path(&self, model: &Named<ModelSettings>) -> PathBuf {
        self.folder.join("models").join(format!("{}.model", model.name))
    }

    /// Trains the model and writes it to its [`Self::model_path`], unless that file is up to date.
    pub fn train(&self, model: &Named<ModelSettings>) -> Result<()> {
        let training = &model.settings.training;
        let path = self.model_path(model);
        // The step records its inputs by their real paths, so how the settings spell them must not count.
        let mut without_paths = training.clone();
        without_paths.paths_mut().for_each(PathBuf::clear);
        let settings = json!([without_paths, self.seed]);

        self.step(format!("train {}", model.name), settings, &training.inputs()?).run(
            self.progress,
            &mut || {
                let summary = train(training, &path, self.seed, self.progress)?;
                self.progress.summary(&format!("{}: {summary}", model.name));
                // A step gives a result to record, which here is nothing, and the files that it wrote.
                Ok(((), vec![path.clone()]))
            },
        )
    }

    /// Measures the trained model and its sweep. Returns `None` for a model without a test dictionary.
    pub fn evaluate(&self, model: &Named<ModelSettings>) -> Result<Option<Titled<ModelAccuracy>>> {
        let ModelSettings { test: Some(test), sweep, matching, training } = &model.settings else {
            return Ok(None);
        };
        let model_path = self.model_path(model);
        let mut inputs = vec![model_path.clone(), test.clone()];
        inputs.extend(matching.lemmas.clone());
        // A step is redone if one of the `inputs` changes, or the setting whether an answer with the right
        // stem counts. A sweep also depends on the training settings and files, but a change to those
        // rewrites the model's file, which is among the `inputs`.
        let evaluation_step = |label: String, get_model: &dyn Fn() -> Result<Model>| {
            self.step(label, json!(matching.stem), &inputs).run(self.progress, &mut || {
                let evaluation = evaluate(&get_model()?, test, matching, &training.languages, self.progress)?;
                Ok((evaluation, Vec::new()))
            })
        };

        let evaluation = evaluation_step(format!("evaluate {}", model.name), &|| Model::open(&model_path))?;

        let mut seed_counts = sweep.clone();
        sort::ascending(&mut seed_counts);
        seed_counts.dedup();
        let mut points = Vec::new();
        for seed_words in seed_counts {
            let mut limited = training.clone();
            limited.settings.max_seeds = Some(seed_words);
            let retrain = || limited.fit(self.seed, self.progress).map(|(model, _)| model);
            // `of_scored` is the accuracy on those test words that have a vector, and at least one of whose
            // right translations has a vector too.
            let accuracy = evaluation_step(format!("sweep {} {seed_words}", model.name), &retrain)?.of_scored;
            points.push(SweepPoint { seed_words: seed_words.get(), accuracy });
        }
        Ok(Some(Titled { name: model.name.clone(), result: ModelAccuracy { evaluation, sweep: points } }))
    }
}

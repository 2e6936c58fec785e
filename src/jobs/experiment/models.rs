//! An experiment's models: trained, evaluated, and swept over the number of seeds.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Value, json};

use super::config::{Model, Named};
use super::{Experiment, Titled};
use crate::error::Result;
use crate::induction::accuracy::{Accuracy, Evaluation};
use crate::jobs::evaluate::evaluate;
use crate::jobs::train::{Training, train};
use crate::propose;

#[derive(Serialize)]
pub struct Measured {
    #[serde(flatten)]
    pub evaluation: Evaluation,
    /// The accuracy with each number of seed words, fewest first.
    pub sweep: Vec<(usize, Accuracy)>,
}

impl Experiment<'_> {
    pub(super) fn model_path(&self, model: &Named<Model>) -> PathBuf {
        self.folder.join("models").join(format!("{}.model", model.name))
    }

    pub(super) fn train(&self, model: &Named<Model>) -> Result<()> {
        let (training, path) = (&model.settings.training, self.model_path(model));
        self.step(format!("train {}", model.name), self.recorded(training), &training.inputs()?).run(
            self.progress,
            || {
                let summary = train(training, &path, self.seed, self.progress)?;
                self.progress.summary(&format!("{}: {summary}", model.name));
                Ok(((), vec![path.clone()]))
            },
        )
    }

    /// `None` for a model without a test dictionary. A sweep's models are not kept.
    pub(super) fn evaluate(&self, model: &Named<Model>) -> Result<Option<Titled<Measured>>> {
        let Model { test: Some(test), sweep, matching, training } = &model.settings else { return Ok(None) };
        let evaluate = |model: &propose::Model| {
            Ok((evaluate(model, test, matching, &training.languages, self.progress)?, Vec::new()))
        };
        let inputs: Vec<PathBuf> =
            [self.model_path(model), test.clone()].into_iter().chain(matching.lemmas.clone()).collect();
        let step = |label: String| self.step(label, json!(matching.stem), &inputs);
        let evaluation = step(format!("evaluate {}", model.name))
            .run(self.progress, || evaluate(&propose::Model::open(&inputs[0])?))?;

        let mut points = Vec::new();
        for &seeds in sweep.iter().collect::<std::collections::BTreeSet<_>>() {
            let mut smaller = training.clone();
            smaller.settings.max_seeds = Some(seeds);
            let point: Evaluation = step(format!("sweep {} {seeds}", model.name))
                .run(self.progress, || evaluate(&smaller.fit(self.seed, self.progress)?.0))?;
            points.push((seeds.get(), point.of_scored));
        }
        Ok(Some(Titled { name: model.name.clone(), result: Measured { evaluation, sweep: points } }))
    }

    /// Without the paths: a step records its inputs by their real ones, however the file was reached.
    fn recorded(&self, training: &Training) -> Value {
        let mut settings = training.clone();
        settings.paths_mut().for_each(PathBuf::clear);
        json!([settings, self.seed])
    }
}

//! A whole experiment from one file: its models, then its systems.

mod config;
mod keys;

use std::path::Path;

pub use config::Config;

use crate::error::Result;
use crate::induction::Report;
use crate::lexicon::Lexicon;
use crate::pipeline::augment::Summary;
use crate::progress::Progress;

#[derive(Default)]
pub struct Results {
    pub models: Vec<(String, Report)>,
    pub systems: Vec<(String, Summary, Lexicon)>,
}

pub fn run(config: &Config, folder: &Path, seed: u64, progress: &dyn Progress) -> Result<Results> {
    let mut results = Results::default();
    for model in &config.models {
        let (_, report) = model.training.run(&config::model_path(folder, &model.name), seed, progress)?;
        results.models.push((model.name.clone(), report));
    }
    let texts: Vec<_> = config.sets.iter().map(|set| set.source.clone()).collect();
    for system in &config.systems {
        let summary = system.augmenting.run(&texts, &folder.join("systems").join(&system.name), progress)?;
        let lexicon = Lexicon::read(&summary.destination.lexicon)?;
        results.systems.push((system.name.clone(), summary, lexicon));
    }
    Ok(results)
}

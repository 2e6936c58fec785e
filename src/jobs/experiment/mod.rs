//! The `run` command: a whole experiment from one TOML file.
//!
//! The file lists test sets, models, domains and systems (`config.rs`). A system here includes its settings
//! for `augment`. After checking the file (`check.rs`), `run` trains and evaluates the models (`models.rs`),
//! and adapts to the domains (`domains.rs`). For each test set it then augments and decodes with each system
//! (`systems.rs`), and compares their translations (`comparisons.rs`). A set without a reference is a job to
//! deliver: it gets a review sheet (`reviews.rs`), whose corrections the next run takes in (`rounds.rs`). Every
//! step keeps a record, and is skipped in a later run if nothing has changed (`step.rs`).
//!
//! `document.rs` turns the file's TOML into settings, and `repeat.rs` expands its keys `like` and `for`,
//! which save repetition. `pipeline.rs` runs the user's own commands on a source or a translation.
//! `context.rs` holds the state that all steps share.
//!
//! The output folder gets `models/`, `domains/`, `sets/` (the prepared sources), `systems/SYSTEM/SET/`,
//! `steps/` (the records), `results.json` and `report.html`.

mod check;
mod comparisons;
mod config;
mod context;
mod document;
mod domains;
mod models;
mod pipeline;
mod repeat;
mod reviews;
mod rounds;
mod step;
mod systems;

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;

pub use self::config::ExperimentFile;
use self::context::Experiment;
use crate::error::Result;
use crate::io::{Output, OutputFolder};
use crate::progress::Progress;
use crate::report::{Results, write_page};

/// The settings of [`run`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Running {
    /// The folder to write to; by default, runs/NAME for the file NAME.toml.
    pub output: Option<PathBuf>,
    /// A Moses program to decode with, instead of the embedded decoder.
    pub moses: Option<PathBuf>,
    /// The name of the one system, domain or model to work on, so that several can run in parallel. What it
    /// needs is made too. Such a run compares nothing and writes no report, and a later run without this
    /// setting does both.
    pub system: Option<String>,
}

/// Trains, augments, decodes and compares as the TOML file `config` says. Finished steps are reused.
pub fn run(job: &Running, config: &Path, seed: u64, progress: &dyn Progress) -> Result<Results> {
    let default_folder = Path::new("runs").join(config.file_stem().unwrap_or_default());
    let experiment = Experiment {
        file: &ExperimentFile::read(config)?,
        folder: job.output.as_deref().unwrap_or(&default_folder),
        moses: job.moses.as_deref(),
        only: job.system.as_deref(),
        seed,
        progress,
    };
    experiment.check()?;
    run_steps(&experiment)
}

/// Lists the names of an experiment's models, of its domains, and of its systems.
pub fn experiment_names(config: &Path) -> Result<Vec<String>> {
    Ok(ExperimentFile::read(config)?.names().map(str::to_owned).collect())
}

fn run_steps(experiment: &Experiment<'_>) -> Result<Results> {
    let file = experiment.file;
    let is_wanted = |name: &str| experiment.only.is_none_or(|only| only == name);
    let is_whole_run = experiment.only.is_none();
    let systems: Vec<_> = file.systems.iter().filter(|system| is_wanted(&system.name)).collect();
    let mut results = Results::default();

    // A domain or a model is also needed if something that is wanted names it.
    let jobs = systems.iter().map(|system| &system.settings.augmenting);
    let mut named: Vec<&PathBuf> = jobs.flat_map(|job| job.model.iter().chain(&job.system.ini)).collect();
    let is_needed =
        |name: &str, named: &[&PathBuf]| is_wanted(name) || named.iter().any(|used| *used == name);
    let domains: Vec<_> = file.domains.iter().filter(|domain| is_needed(&domain.name, &named)).collect();
    named.extend(domains.iter().flat_map(|domain| &domain.settings.adapting.model));

    for model in &file.models {
        if is_needed(&model.name, &named) {
            experiment.train(model)?;
            // Only a model with a test dictionary is evaluated.
            results.models.extend(experiment.evaluate(model)?);
        }
    }

    for domain in domains {
        experiment.adapt(domain, &mut results)?;
    }

    for set in &file.sets {
        let source = experiment.prepare_source(set)?;
        let mut outputs = Vec::new();
        for &system in systems.iter().filter(|system| system.settings.translates(&set.name)) {
            let domain = system.settings.augmenting.system.ini.as_deref().and_then(Path::to_str);
            let adapted = results.domains.iter().find(|adapted| domain == Some(&adapted.name));
            let senses = adapted.map_or(&[][..], |adapted| &adapted.result.changes);
            let translated = experiment.translate(system, senses, set, &source)?;
            results.sheets.extend(translated.review.as_ref().map(|review| review.sheet.clone()));
            outputs.push((system, translated));
        }
        if is_whole_run {
            experiment.compare(set, &source, outputs, &mut results)?;
        }
    }

    if is_whole_run {
        write_results(experiment.folder, &results)?;
        results.page = Some(experiment.folder.join("report.html"));
    }
    Ok(results)
}

/// Writes `results.json` and `report.html`.
fn write_results(folder: &Path, results: &Results) -> Result<()> {
    // "report" names the folder's ledger for these files. The last argument lists input files that must not
    // be replaced.
    let folder = OutputFolder::open(folder, "report", &[])?;
    let json_file =
        Output::filled(&folder.join("results.json"), |output| writeln!(output, "{:#}", json!(results)))?;
    let page = write_page(
        &folder.join("report.html"),
        &results.models,
        &results.domains,
        &results.translations,
        &results.titled_comparisons(),
    )?;
    folder.publish(vec![json_file, page])
}

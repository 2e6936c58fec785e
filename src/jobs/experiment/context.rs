//! The state that all steps of a running experiment share. Other files of this folder add their own methods
//! to [`Experiment`].

use std::path::{Path, PathBuf};

use super::config::ExperimentFile;
use super::step::Step;
use crate::error::Result;
use crate::jobs::augment::Augmenting;
use crate::moses::flags::Flags;
use crate::moses::system::System;
use crate::progress::Progress;
use crate::text::tokens;

/// An experiment's file, with the settings of this run of it.
pub struct Experiment<'a> {
    pub file: &'a ExperimentFile,
    /// The folder that receives all output.
    pub folder: &'a Path,
    /// The Moses program to decode with, in place of the embedded decoder.
    pub moses: Option<&'a Path>,
    /// The name of the one system, domain or model to work on (`--system`). The models and domains that it
    /// uses are made too. The comparison and the report are then left to a later run without `--system`.
    pub only: Option<&'a str>,
    pub seed: u64,
    pub progress: &'a dyn Progress,
}

impl Experiment<'_> {
    /// Parses the file's `decoder-flags`. An item that starts with `-` is split at spaces, as in `"-s 100"`.
    /// Any other item is one value, which may itself contain spaces.
    pub fn decoder_flags(&self) -> Result<Flags> {
        let mut arguments = Vec::new();
        for item in &self.file.general.decoder_flags {
            if item.starts_with('-') {
                arguments.extend(tokens(item).map(str::to_owned));
            } else {
                arguments.push(item.clone());
            }
        }
        Flags::parse(&arguments)
    }

    /// Opens a job's system. The embedded decoder cannot read binarised tables, so it gets their text forms.
    pub fn system_to_decode(&self, job: &Augmenting) -> Result<System> {
        let system = job.system.require()?;
        if self.moses.is_some() {
            return Ok(system);
        }
        Ok(system.with_text_tables()?.unwrap_or(system))
    }

    /// Describes a step whose result depends on these `settings` and `inputs`. The `label` names the step in
    /// notes. With `=` for its spaces, it also names the file in `steps/` that records the finished step, so
    /// that a later run can skip it.
    pub fn step<'a>(&self, label: String, settings: serde_json::Value, inputs: &'a [PathBuf]) -> Step<'a> {
        let record_path = self.folder.join("steps").join(format!("{}.json", label.replace(' ', "=")));
        Step { label, record_path, settings, inputs }
    }
}

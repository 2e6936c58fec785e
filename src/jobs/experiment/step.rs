//! Doing a step only if its settings, inputs or outputs have changed since it was last done.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::io::{Output, Stamp, lock};
use crate::progress::Progress;

pub struct Step<'a> {
    pub label: String,
    /// Where the step's record is kept.
    pub record: PathBuf,
    pub settings: Value,
    pub inputs: &'a [PathBuf],
}

#[derive(Serialize, Deserialize)]
struct Record<T> {
    version: String,
    settings: Value,
    inputs: Vec<Stamp>,
    outputs: Vec<Stamp>,
    result: T,
}

impl Step<'_> {
    /// `work` returns its result and the files that it wrote. While one process does a step,
    /// others that need it wait, and then reuse it.
    pub fn run<T: Serialize + DeserializeOwned>(
        self,
        progress: &dyn Progress,
        work: impl FnOnce() -> Result<(T, Vec<PathBuf>)>,
    ) -> Result<T> {
        let _lock = self.lock()?;
        let version = env!("CARGO_PKG_VERSION").to_owned();
        let inputs: Vec<Stamp> = self.inputs.iter().map(|path| Stamp::of(path)).collect();
        let earlier =
            fs::read(&self.record).ok().and_then(|json| serde_json::from_slice::<Record<T>>(&json).ok());
        let is_current = |record: &Record<T>| {
            (&record.version, &record.settings, &record.inputs) == (&version, &self.settings, &inputs)
                && record.outputs.iter().all(|output| output.is_current())
        };
        if let Some(record) = earlier.filter(is_current) {
            progress.note(&format!("{}: reused", self.label));
            return Ok(record.result);
        }
        let (result, outputs) = work()?;
        let record = Record {
            version,
            settings: self.settings,
            inputs,
            outputs: outputs.iter().map(|path| Stamp::of(path)).collect(),
            result,
        };
        Output::filled(&self.record, |output| output.write_all(&serde_json::to_vec_pretty(&record)?))?
            .commit()?;
        Ok(record.result)
    }

    fn lock(&self) -> Result<File> {
        self.record.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::io(&self.record))?;
        lock(&self.record.with_extension("lock"))
    }
}

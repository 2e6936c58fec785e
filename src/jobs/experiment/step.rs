//! Does a step of an experiment only if something has changed since it was last done, as `make` would.
//!
//! A finished step leaves a JSON record of lexfill's version, the step's settings, the sizes and times of its
//! input and output files, and its result. A later run reuses the result if the version, the settings and the
//! files are unchanged.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::io::{FileStamp, Output, lock};
use crate::progress::Progress;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// One piece of work, such as training a model, with everything that its result depends on.
pub struct Step<'a> {
    /// The step's name in notes to the user.
    pub label: String,
    /// Where the record is kept. A lock file is made beside it.
    pub record_path: PathBuf,
    pub settings: Value,
    pub inputs: &'a [PathBuf],
}

/// What is kept of a finished step.
#[derive(Serialize, Deserialize)]
struct Record {
    version: String,
    settings: Value,
    inputs: Vec<FileStamp>,
    outputs: Vec<FileStamp>,
    result: Value,
}

impl Step<'_> {
    /// Returns the recorded result if it is up to date and can be read as a `T`. Otherwise it calls `work`,
    /// which returns the result and the files that it wrote, and records those. While one process does a
    /// step, others that need it wait, provided that the file system has locks.
    pub fn run<T: Serialize + DeserializeOwned>(
        self,
        progress: &dyn Progress,
        work: &mut dyn FnMut() -> Result<(T, Vec<PathBuf>)>,
    ) -> Result<T> {
        let _lock = self.lock()?;
        // The inputs are stamped before the work, so that one which changes meanwhile makes the record out of
        // date.
        let inputs = stamps(self.inputs);
        if let Some(recorded) = self.recorded_result(&inputs)
            && let Ok(result) = serde_json::from_value(recorded)
        {
            progress.note(&format!("{}: reused", self.label));
            return Ok(result);
        }

        let (result, outputs) = work()?;
        self.write_record(inputs, &outputs, json!(result))?;
        Ok(result)
    }

    fn lock(&self) -> Result<File> {
        if let Some(folder) = self.record_path.parent() {
            fs::create_dir_all(folder).map_err(Error::io(&self.record_path))?;
        }
        lock(&self.record_path.with_extension("lock"))
    }

    /// Returns `None` if the record is missing, damaged or out of date.
    fn recorded_result(&self, inputs: &[FileStamp]) -> Option<Value> {
        let record: Record = serde_json::from_slice(&fs::read(&self.record_path).ok()?).ok()?;
        let is_current = record.version == VERSION
            && record.settings == self.settings
            && record.inputs == inputs
            && record.outputs.iter().all(|output| output.is_current());
        is_current.then_some(record.result)
    }

    fn write_record(self, inputs: Vec<FileStamp>, outputs: &[PathBuf], result: Value) -> Result<()> {
        let record = Record {
            version: VERSION.to_owned(),
            settings: self.settings,
            inputs,
            outputs: stamps(outputs),
            result,
        };
        Output::filled(&self.record_path, |output| output.write_all(&serde_json::to_vec_pretty(&record)?))?
            .commit()
    }
}

fn stamps(paths: &[PathBuf]) -> Vec<FileStamp> {
    paths.iter().map(|path| FileStamp::of(path)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::progress::Silent;

    #[test]
    fn a_result_is_reused_until_a_setting_or_an_input_changes() {
        let folder = tempfile::tempdir().unwrap();
        let inputs = [folder.path().join("input")];
        // The step gives `new_result` if it does its work, and an earlier result if it reuses that.
        let run = |setting: u32, new_result: u32| {
            let record_path = folder.path().join("step.json");
            let step = Step { label: "step".into(), record_path, settings: json!(setting), inputs: &inputs };
            step.run(&Silent, &mut || Ok((new_result, Vec::new()))).unwrap()
        };

        fs::write(&inputs[0], "text").unwrap();
        assert_eq!(run(1, 10), 10);
        assert_eq!(run(1, 20), 10);
        assert_eq!(run(2, 30), 30);
        fs::write(&inputs[0], "longer text").unwrap();
        assert_eq!(run(2, 40), 40);
    }
}

//! Runs the user's own commands on a text: `prepare` on a raw source, and `finish` on a translation.
//!
//! The commands run one after another in the folder of the experiment's file, and each reads what the
//! one before it printed. No shell is involved, so arguments need no quoting.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use super::config::{Named, Pipeline, TestSet};
use super::context::Experiment;
use crate::error::{Error, Result};
use crate::io::{Output, OutputFolder};
use crate::moses::programs::{self, locate, read_for_moses};

/// The kind of result under which a folder's ledger lists a pipeline's output.
pub const PIPELINE_LEDGER: &str = "pipeline";

impl Experiment<'_> {
    /// Runs a test set's `prepare` commands, and returns the path of the text to translate.
    pub fn prepare_source(&self, set: &Named<TestSet>) -> Result<PathBuf> {
        let TestSet { source, pipelines, .. } = &set.settings;
        // `self.folder` receives all output. It is not the folder in which the commands run.
        let prepared = self.folder.join("sets").join(&set.name).join("source.txt");
        self.pipe(format!("source {}", set.name), pipelines.prepare.as_ref(), source, prepared)
    }

    /// Sends `input` through the `pipeline`, which is a list of commands, as a step with the given `label`.
    /// Returns the path of the result, which is `output`, or `input` itself if there are no commands.
    pub fn pipe(
        &self,
        label: String,
        pipeline: Option<&Pipeline>,
        input: &Path,
        output: PathBuf,
    ) -> Result<PathBuf> {
        let mut commands = self.commands(pipeline)?;
        if commands.is_empty() {
            return Ok(input.to_owned());
        }
        let mut inputs: Vec<PathBuf> = commands.iter().flat_map(files_named_by).collect();
        inputs.push(input.to_owned());

        self.step(label, json!(pipeline), &inputs).run(self.progress, &mut || {
            let folder =
                OutputFolder::open(output.parent().unwrap_or(self.folder), PIPELINE_LEDGER, &inputs)?;
            let path = folder.join(output.file_name().unwrap_or_default());
            // This fails early if the output would replace an input or a file of the user's.
            folder.claim(&path)?;

            // This unpacks the text, drops any byte-order mark, and ends the last line with a line feed.
            let mut text = read_for_moses(input)?;
            for command in &mut commands {
                // This pipes the text through the command, which must print one line for each that it reads.
                text = programs::filter(command, &text)?;
            }
            folder.publish(vec![Output::filled(&path, |file| file.write_all(&text))?])?;
            // The step has no value to record, only the file that it wrote.
            Ok(((), vec![output.clone()]))
        })?;
        Ok(output)
    }

    /// Builds a pipeline's commands without running them. A program's name with a "/" is a path from the
    /// folder of the experiment's file, and any other is looked up on `PATH`. It fails if a program cannot be
    /// found.
    pub fn commands(&self, pipeline: Option<&Pipeline>) -> Result<Vec<Command>> {
        let file = &self.file.path;
        let working_folder = std::path::absolute(file).map_err(Error::io(file))?.with_file_name("");

        let mut commands = Vec::new();
        for words in pipeline.map(Pipeline::commands).unwrap_or_default() {
            let name = words.first().map_or("", String::as_str);
            let program =
                if name.contains('/') { working_folder.join(name) } else { locate(Path::new(name)) };
            if !program.is_file() {
                return Err(Error::in_file(
                    file,
                    format!("the program {name:?} was not found"),
                    "give each argument a string of its own; no shell reads them",
                ));
            }
            let mut command = Command::new(program);
            command.args(&words[1..]).current_dir(&working_folder);
            commands.push(command);
        }
        Ok(commands)
    }
}

/// Lists the program, and each argument that names a file, such as a truecasing model. The step is
/// done again when one of these changes.
fn files_named_by(command: &Command) -> Vec<PathBuf> {
    let Some(folder) = command.get_current_dir() else { return Vec::new() };
    let words = [command.get_program()].into_iter().chain(command.get_args());
    words.map(|word| folder.join(word)).filter(|path| path.is_file()).collect()
}

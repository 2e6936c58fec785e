//! The user's own commands, which prepare a raw source or finish a translation. No shell reads them.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Experiment;
use crate::error::{Error, Result};
use crate::io::{Folder, Output};
use crate::moses::programs::{filter, locate, read_for_moses};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Pipelines {
    pub prepare: Option<Pipeline>,
    pub finish: Option<Pipeline>,
}

/// Each command reads what the one before it printed.
#[derive(Clone, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "a command is a list of arguments, as in [\"tokenizer.perl\", \"-l\", \"en\"], and several are a list of such lists"
)]
pub enum Pipeline {
    Several(Vec<Vec<String>>),
    One(Vec<String>),
}

impl Pipeline {
    pub fn commands_mut(&mut self) -> &mut [Vec<String>] {
        match self {
            Self::Several(commands) => commands,
            Self::One(command) => std::slice::from_mut(command),
        }
    }
}

impl Experiment<'_> {
    /// Each with its program's file. They run in the folder of the experiment's file.
    pub(super) fn commands(&self, pipeline: Option<&Pipeline>) -> Result<Vec<Command>> {
        let folder =
            std::path::absolute(&self.config.path).map_err(Error::io(&self.config.path))?.with_file_name("");
        let command = |words: &Vec<String>| {
            let name = words.first().map_or("", String::as_str);
            let program = if name.contains('/') { folder.join(name) } else { locate(Path::new(name)) };
            if !program.is_file() {
                return Err(Error::in_file(
                    &self.config.path,
                    format!("the program {name:?} was not found"),
                    "give each argument a string of its own; no shell reads them",
                ));
            }
            let mut command = Command::new(program);
            command.args(&words[1..]).current_dir(&folder);
            Ok(command)
        };
        pipeline
            .cloned()
            .map_or(Ok(Vec::new()), |mut pipeline| pipeline.commands_mut().iter().map(command).collect())
    }

    /// The file that holds `input` after the pipeline: `output`, or `input` itself if there are no commands.
    pub(super) fn pipe(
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
        let files = |command: &Command| {
            [command.get_program()]
                .into_iter()
                .chain(command.get_args())
                .filter_map(|word| Some(command.get_current_dir()?.join(word)))
                .collect::<Vec<_>>()
        };
        let inputs: Vec<PathBuf> =
            commands.iter().flat_map(files).filter(|path| path.is_file()).chain([input.to_owned()]).collect();
        self.step(label, json!(pipeline), &inputs).run(self.progress, || {
            let folder = Folder::open(output.parent().unwrap_or(self.folder), "pipeline", &inputs)?;
            let path = folder.join(output.file_name().unwrap_or_default());
            folder.claim(&path)?;
            let text = commands
                .iter_mut()
                .try_fold(read_for_moses(input)?, |text, command| filter(command, &text))?;
            folder
                .publish(vec![Output::filled(&path, |file| file.write_all(&text))?])
                .map(|()| ((), vec![output.clone()]))
        })?;
        Ok(output)
    }
}

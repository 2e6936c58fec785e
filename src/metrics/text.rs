//! Holds a file of sentences in memory for scoring: a source text, a reference or a system's output.

use std::path::Path;

use crate::error::{Error, Result};
use crate::io::read_lines;

/// The lines of a file that has one sentence on each line.
#[derive(Clone)]
pub struct Text {
    /// The name that messages and reports show, usually the file's path.
    pub name: String,
    pub lines: Vec<String>,
}

impl Text {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { name: path.display().to_string(), lines: read_lines(path)? })
    }

    /// Fails unless this text has as many lines as the `other`.
    pub fn check_length(&self, other: &Self) -> Result<()> {
        if self.lines.len() == other.lines.len() {
            return Ok(());
        }
        let problem = format!(
            "{} has {} lines, but {} has {}",
            self.name,
            self.lines.len(),
            other.name,
            other.lines.len()
        );
        Err(Error::job(
            problem,
            "each file needs one line for each sentence, empty ones included, and each reference a file of its own",
        ))
    }
}

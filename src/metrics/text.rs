//! A file's lines, with the name to show for it.

use std::path::Path;

use crate::error::{Error, Result};
use crate::io::read_lines;

#[derive(Clone)]
pub struct Text {
    pub name: String,
    pub lines: Vec<String>,
}

impl Text {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { name: path.display().to_string(), lines: read_lines(path)? })
    }

    pub fn check_length(&self, reference: &Self) -> Result<()> {
        if self.lines.len() == reference.lines.len() {
            return Ok(());
        }
        let problem = format!(
            "{} has {} lines, but {} has {}",
            self.name,
            self.lines.len(),
            reference.name,
            reference.lines.len()
        );
        Err(Error::job(
            problem,
            "each file needs one line for each sentence, empty ones included, and each reference a file of its own",
        ))
    }
}

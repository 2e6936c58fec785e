//! The *ledger*: a hidden file in an output folder that lists the files which lexfill wrote there.
//!
//! It has a line of JSON for each file, such as `{"name":"moses.ini","size":812,"crc32":3421780262}`. A file
//! that matches a line with its name is lexfill's own and may be replaced; any other file is the user's. The
//! ledger is also the lock by which runs on the same folder take turns.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::output::Fingerprint;
use super::paths::lock;
use crate::error::{Error, Result};

/// One line of a ledger, which describes a file as lexfill wrote it.
#[derive(Serialize, Deserialize)]
pub struct WrittenFile {
    pub name: String,
    #[serde(flatten)]
    pub fingerprint: Fingerprint,
}

/// An open and locked ledger. Other processes that want the lock wait until this value is dropped. On a file
/// system without locks, the ledger is used unlocked.
pub struct Ledger {
    path: PathBuf,
    file: File,
    /// What the ledger listed when it was opened, in the order in which the files were written. A name may
    /// occur several times, if a killed run had listed its new files beside the old ones.
    pub earlier_files: Vec<WrittenFile>,
}

impl Ledger {
    /// The name of the ledger for one kind of result, such as "augment". A folder has a ledger for each kind.
    pub fn file_name(kind: &str) -> String {
        format!(".lexfill-{kind}")
    }

    /// Reads a ledger without locking it. A missing or unreadable one lists nothing.
    pub fn read(path: &Path) -> Vec<WrittenFile> {
        parse(&fs::read(path).unwrap_or_default())
    }

    /// Opens or creates a ledger, and waits until no other process has it locked.
    pub fn lock(path: &Path) -> Result<Self> {
        let mut file = lock(path)?;
        let mut lines = Vec::new();
        file.read_to_end(&mut lines).map_err(Error::io(path))?;
        Ok(Self { path: path.to_owned(), file, earlier_files: parse(&lines) })
    }

    /// Lists `files` after those that the ledger has. The file's position is at its end, after both
    /// [`Self::lock`] and any write.
    pub fn append(&mut self, files: &[WrittenFile]) -> Result<()> {
        self.write_and_truncate(files).map_err(Error::io(&self.path))
    }

    /// Lists only `files`.
    pub fn replace(&mut self, files: &[WrittenFile]) -> Result<()> {
        self.file.rewind().map_err(Error::io(&self.path))?;
        self.append(files)
    }

    /// Writes `files` at the current position, and ends the ledger there.
    fn write_and_truncate(&mut self, files: &[WrittenFile]) -> io::Result<()> {
        // The text begins with a line feed, in case a killed run has left half a line.
        let lines: String = files.iter().map(|file| format!("\n{}", serde_json::json!(file))).collect();
        self.file.write_all(format!("{lines}\n").as_bytes())?;
        let end = self.file.stream_position()?;
        self.file.set_len(end)?;
        self.file.sync_all()
    }
}

/// Parses a ledger, and skips empty or broken lines.
fn parse(lines: &[u8]) -> Vec<WrittenFile> {
    lines.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect()
}

//! Tells whether a file has changed, from its size and times and without reading it.
//!
//! A job's `OutputFolder` takes a [`FileStamp`] of each input that is an ordinary file, and checks the stamps
//! before it publishes the result. An experiment saves its steps' stamps, so that it can skip a step whose
//! files are unchanged.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::sort;

/// The state of a file, or of a folder such as a binarised table, at one moment.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct FileStamp {
    /// The canonical path or, if there is none (as for a missing file), the path as it was given.
    pub path: PathBuf,
    /// The state of the file, or of each file directly in the folder, in the order of their names. Subfolders
    /// are ignored. The list is empty for a pipe or a missing file.
    states: Vec<FileState>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct FileState {
    size: u64,
    modified: Option<SystemTime>,
    /// Unix's ctime, in seconds and nanoseconds. `cp -p` and `rsync` can set `modified` back, but not this.
    /// It is zero on other operating systems.
    status_changed: (i64, i64),
}

impl FileStamp {
    pub fn of(path: &Path) -> Self {
        let mut files = Vec::new();
        if let Ok(entries) = fs::read_dir(path) {
            files.extend(entries.flatten().map(|entry| entry.path()));
            sort::ascending(&mut files);
        }
        files.push(path.to_owned());

        let states = files.iter().filter_map(|file| FileState::of(file)).collect();
        Self { path: fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()), states }
    }

    /// Whether the file is still as it was when the stamp was taken. A file that was missing and still is
    /// counts as unchanged.
    pub fn is_current(&self) -> bool {
        *self == Self::of(&self.path)
    }
}

impl FileState {
    /// This is `None` for anything but an ordinary file.
    fn of(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        #[cfg(unix)]
        let status_changed = {
            use std::os::unix::fs::MetadataExt;
            (file.ctime(), file.ctime_nsec())
        };
        #[cfg(not(unix))]
        let status_changed = (0, 0);
        Some(Self { size: file.len(), modified: file.modified().ok(), status_changed })
    }
}

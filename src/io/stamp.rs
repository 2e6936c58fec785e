//! Telling whether a file has changed, without reading it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub path: PathBuf,
    /// Of the file or, for a binarised table's folder, of each file in it. A pipe has none.
    states: Vec<State>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct State {
    size: u64,
    modified: Option<SystemTime>,
    /// `cp -p` and `rsync` set a file's time back, but cannot do so with this one.
    status_changed: (i64, i64),
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        let mut files: Vec<PathBuf> =
            fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        files.sort();
        files.push(path.to_owned());
        let states = files.iter().filter_map(|file| State::of(file)).collect();
        Self { path: fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()), states }
    }

    pub fn is_current(&self) -> bool {
        *self == Self::of(&self.path)
    }
}

impl State {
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

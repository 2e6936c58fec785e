//! Lets a program read model files through memory maps instead of copying them into memory.
//!
//! A map costs nothing to open, but it shows the file as it is now. `cp` and `scp` overwrite a file in place,
//! and then the next read gives another model's bytes, or ends the process with SIGBUS. Only a program that
//! owns its process can deal with that, so it has to ask for maps with [`map_models`]. When a job has ended
//! or crashed, [`check_mapped_models`] tells whether a file was overwritten.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use memmap2::Mmap;

use crate::error::{Error, Result};

/// Whether [`map_models`] has been called.
static IS_ALLOWED: AtomicBool = AtomicBool::new(false);
/// Every model file that this process has mapped.
static MAPPED: Mutex<Vec<MappedFile>> = Mutex::new(Vec::new());

struct MappedFile {
    path: PathBuf,
    /// The open file. It is checked instead of the path, because renaming another file to that path leaves
    /// the map intact and must not count as a change.
    file: File,
    state_when_mapped: FileState,
}

/// The facts about a file that change when it is overwritten.
#[derive(PartialEq)]
struct FileState {
    size: u64,
    modified: Option<SystemTime>,
}

/// From now on, [`Model::open`](crate::Model::open) maps a model's file and makes no copy of it, unless the
/// file is compressed or is a stream such as a pipe.
///
/// This saves time and memory, most of all in a short job. But if the file is overwritten while the model is
/// in use, the process may panic or get SIGBUS. [`check_mapped_models`] tells whether it was.
pub fn map_models() {
    IS_ALLOWED.store(true, Ordering::Relaxed);
}

/// Fails if a model's file was overwritten after it was mapped, as its size or its time of modification
/// shows.
pub fn check_mapped_models() -> Result<()> {
    let mapped = MAPPED.lock().unwrap_or_else(PoisonError::into_inner);
    let has_changed =
        |model: &&MappedFile| state_of(&model.file).is_ok_and(|state| state != model.state_when_mapped);
    match mapped.iter().find(has_changed) {
        Some(model) => Err(Error::in_file(
            &model.path,
            "the model was overwritten while lexfill was using it",
            "run lexfill again; to replace a model in use, copy the new one beside it and rename it with mv",
        )),
        None => Ok(()),
    }
}

pub(super) fn is_allowed() -> bool {
    IS_ALLOWED.load(Ordering::Relaxed)
}

/// Maps a file, whether or not the program has asked for maps. That is for a file which may be too large to
/// copy, such as a binary language model. If the program has asked, the file's state is remembered for
/// [`check_mapped_models`].
pub fn map_file(path: &Path, file: &File) -> io::Result<Mmap> {
    if is_allowed() {
        let mapped =
            MappedFile { path: path.to_owned(), file: file.try_clone()?, state_when_mapped: state_of(file)? };
        MAPPED.lock().unwrap_or_else(PoisonError::into_inner).push(mapped);
    }

    // SAFETY: lexfill replaces a model by renaming, and never changes one in place. The caller of
    // `map_models` answers for what other programs do. A binary language model must not change while its
    // system is in use, since Moses maps it too.
    #[allow(unsafe_code)]
    unsafe {
        Mmap::map(file)
    }
}

fn state_of(file: &File) -> io::Result<FileState> {
    let metadata = file.metadata()?;
    Ok(FileState { size: metadata.len(), modified: metadata.modified().ok() })
}

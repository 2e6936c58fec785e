//! Small checks and operations on paths, which readers and writers share.
//!
//! A job uses the checks before it starts, so that a missing input, or an output that would replace an
//! input, is reported before any time is spent. The path `-` means standard input.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;

use crate::error::{Error, Result};

/// A file with this name lies in an output folder while the folder's files are being replaced. It stays if
/// lexfill is killed meanwhile, and so explains why files are missing.
pub const UNFINISHED_MARKER: &str = "lexfill-unfinished.txt";
/// What the [`UNFINISHED_MARKER`] says, and the error for a file that is missing beside it.
pub const UNFINISHED_MESSAGE: &str = "lexfill was stopped while it replaced this folder's files";

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether the path leads to an ordinary file, which can be read twice. A pipe and standard input can be read
/// only once.
pub fn is_rereadable(path: &Path) -> bool {
    !is_stdin(path) && path.is_file()
}

/// Whether two paths lead to the same ordinary file, perhaps through links.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    is_rereadable(one) && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}

/// Fails on the first path that is missing or cannot be looked up. Standard input, pipes and folders pass.
pub fn require_files(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    for path in paths {
        require_file(path.as_ref())?;
    }
    Ok(())
}

/// This is kept apart from the generic [`require_files`], so that it is compiled only once.
#[inline(never)]
fn require_file(path: &Path) -> Result<()> {
    if !is_stdin(path) {
        fs::metadata(path).map_err(Error::io(path))?;
    }
    Ok(())
}

/// Refuses an output that is the same ordinary file as one of the inputs, under any name.
pub fn protect_inputs(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    for input in inputs {
        protect_input(output, input.as_ref())?;
    }
    Ok(())
}

/// This is kept apart from the generic [`protect_inputs`], so that it is compiled only once.
#[inline(never)]
fn protect_input(output: &Path, input: &Path) -> Result<()> {
    if is_same_file(input, output) {
        let problem = format!("the output {} would replace the input {}", output.display(), input.display());
        return Err(Error::call(problem, "choose another place for the output"));
    }
    Ok(())
}

/// Opens or creates a file, and waits until no other process has it locked. The lock lasts until the file is
/// closed. If locking fails, the file is returned without a lock.
pub fn lock(path: &Path) -> Result<File> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
    let file = file.map_err(Error::io(path))?;
    // Some cluster file systems have no locks. There, the job goes on without one.
    let _ = file.lock();
    Ok(file)
}

pub fn remove_if_present(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::io(path)(error)),
        _ => Ok(()),
    }
}

/// The last component of a path, as text. It is empty for a path such as `/` or `..`.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_fails;

    #[test]
    fn an_input_is_protected_under_another_name() {
        let folder = tempfile::tempdir().unwrap();
        let [input, link, other] = ["input", "link", "other"].map(|name| folder.path().join(name));
        fs::write(&input, "text").unwrap();
        fs::hard_link(&input, &link).unwrap();
        assert_fails(protect_inputs(&link, [&input]), "would replace the input");
        assert!(protect_inputs(&other, [&input]).is_ok());
    }
}

//! Outputs that appear whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::{is_rereadable, is_stdin};
use crate::error::{Error, Result};

/// A file that has no name until it is committed, so even a kill leaves nothing behind.
pub struct Output {
    path: PathBuf,
    file: BufWriter<AtomicWriteFile>,
}

impl Output {
    pub fn create(path: &Path) -> Result<Self> {
        if is_stdin(path) || (path.exists() && !path.is_file()) {
            let problem = format!("cannot write to {}, which is not an ordinary file", path.display());
            return Err(Error::call(problem, "name a file for the output"));
        }
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).map_err(Error::io(folder))?;
        }
        let file = AtomicWriteFile::open(path).map_err(Error::io(path))?;
        Ok(Self { path: path.to_owned(), file: BufWriter::with_capacity(1 << 17, file) })
    }

    /// Creates and fills a file, for the caller to commit.
    pub fn filled(path: &Path, write: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<Self> {
        let mut output = Self::create(path)?;
        output.fill(write).map(|()| output)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes to the file with its path on any error.
    pub fn fill(&mut self, write: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<()> {
        write(self).map_err(Error::io(&self.path))
    }

    pub fn commit(self) -> Result<()> {
        let file = self.file.into_inner().map_err(|error| error.into_error());
        file.and_then(AtomicWriteFile::commit).map_err(Error::io(&self.path))
    }

    /// Names no file until all of them are safely on disk.
    pub fn commit_all(mut outputs: Vec<Self>) -> Result<()> {
        for output in &mut outputs {
            output.fill(|output| output.flush().and_then(|()| output.file.get_ref().sync_all()))?;
        }
        outputs.into_iter().try_for_each(Self::commit)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// An output folder. If it is new and the job leaves it empty, it goes away again.
pub struct Folder {
    path: PathBuf,
    is_new: bool,
}

impl Folder {
    pub fn create(path: &Path) -> Result<Self> {
        if is_stdin(path) || (path.exists() && !path.is_dir()) {
            return Err(Error::call(
                format!("{} is not a folder", path.display()),
                "name a folder for the output",
            ));
        }
        let is_new = !path.exists();
        fs::create_dir_all(path).map_err(Error::io(path))?;
        Ok(Self { path: std::path::absolute(path).map_err(Error::io(path))?, is_new })
    }

    /// The absolute path of a file in the folder.
    pub fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path.join(name)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if self.is_new {
            // Fails, as it should, once the folder holds results.
            let _ = fs::remove_dir(&self.path);
        }
    }
}

/// Refuses an output that is one of the inputs, under any name.
pub fn protect_inputs(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let is_output = |input: &Path| {
        is_rereadable(input) && output.is_file() && same_file::is_same_file(input, output).unwrap_or(false)
    };
    match inputs.into_iter().find(|input| is_output(input.as_ref())) {
        None => Ok(()),
        Some(input) => Err(Error::call(
            format!("the output {} would replace the input {}", output.display(), input.as_ref().display()),
            "choose another place for the output",
        )),
    }
}

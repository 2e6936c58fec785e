//! Writes a file so that it appears whole or not at all.
//!
//! An [`Output`] is written to a temporary file, and only [`Output::commit`] puts it at its path. So an error
//! leaves no file behind, and an older file at that path stays as it was. On Linux, where the file system
//! allows it, the temporary file has no name, so that even a kill leaves none. An output's size and checksum
//! are computed as it is written, so that a later run can tell whether the user has edited it.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use serde::{Deserialize, Serialize};

use super::paths::{is_stdin, remove_if_present};
use crate::error::{Error, Result};

/// At most this many paths are visited along a chain of symbolic links. Linux's own limit is about the same.
const MAX_LINK_CHAIN: usize = 40;
/// An output is written to its file in pieces of this size.
const WRITE_BUFFER_BYTES: usize = 1 << 17;
/// A file is read in pieces of this size to compute its fingerprint.
const READ_BUFFER_BYTES: usize = 1 << 20;

/// A file that is being written. Dropping it without [`Output::commit`] discards it.
pub struct Output {
    path: PathBuf,
    file: BufWriter<Fingerprinting<AtomicWriteFile>>,
}

impl Output {
    /// Starts a file, and makes its folder if need be. If `path` is a symbolic link, the link stays and the
    /// file that it leads to is replaced. Fails if `path` is `-`, or names something other than an ordinary
    /// file, such as a folder or a pipe.
    pub fn create(path: &Path) -> Result<Self> {
        let real_path = follow_links(path);
        // `-` is no file, and a path that is still a link here is part of a loop or of too long a chain.
        if is_stdin(path) || real_path.is_symlink() || (path.exists() && !real_path.is_file()) {
            let problem = format!("cannot write to {}, which is not an ordinary file", path.display());
            return Err(Error::call(problem, "name a file for the output"));
        }

        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).map_err(Error::io(folder))?;
        }
        let file = Fingerprinting::new(AtomicWriteFile::open(real_path).map_err(Error::io(path))?);
        Ok(Self { path: path.to_owned(), file: BufWriter::with_capacity(WRITE_BUFFER_BYTES, file) })
    }

    /// Creates a file and lets `write` fill it. The caller still has to commit it.
    pub fn filled(path: &Path, write: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<Self> {
        Self::filled_by(path, Box::new(write))
    }

    /// The body of [`Self::filled`], which is compiled once for all callers.
    #[inline(never)]
    fn filled_by(path: &Path, write: BoxedWrite<'_>) -> Result<Self> {
        let mut output = Self::create(path)?;
        output.fill(write)?;
        Ok(output)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Lets `write` write to the file, and attaches the file's path to any error.
    pub fn fill(&mut self, write: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<()> {
        write(self).map_err(Error::io(&self.path))
    }

    /// Puts all that was written safely on disk, but not yet at its path, and returns its fingerprint.
    pub fn sync(&mut self) -> Result<Fingerprint> {
        self.file.flush().map_err(Error::io(&self.path))?;
        let file = self.file.get_ref();
        file.sink.sync_all().map_err(Error::io(&self.path))?;
        Ok(file.fingerprint)
    }

    /// Puts the file at its path, in one step.
    pub fn commit(self) -> Result<()> {
        let file = self.file.into_inner().map_err(|error| error.into_error());
        file.and_then(|file| file.sink.commit()).map_err(Error::io(&self.path))
    }

    /// Commits files that belong together, so that an old one is never seen beside a new one. All are safely
    /// on disk before any old file goes. A failure after that can leave some of the paths without a file.
    pub fn commit_all(mut outputs: Vec<Self>) -> Result<()> {
        for output in &mut outputs {
            output.sync()?;
        }
        // The first old file is replaced in one step, so only the others have to go beforehand.
        for output in outputs.iter().skip(1) {
            remove_if_present(&follow_links(&output.path))?;
        }
        outputs.into_iter().try_for_each(Self::commit)
    }
}

type BoxedWrite<'a> = Box<dyn FnOnce(&mut Output) -> io::Result<()> + 'a>;

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// A file's size and checksum, which tell whether it still holds what was written to it.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub size: u64,
    crc32: u32,
}

impl Fingerprint {
    /// Reads the whole file to compute its fingerprint.
    pub fn of(path: &Path) -> Result<Self> {
        let mut file = fs::File::open(path).map_err(Error::io(path))?;
        let mut writer = BufWriter::with_capacity(READ_BUFFER_BYTES, Fingerprinting::new(io::sink()));
        io::copy(&mut file, &mut writer).map_err(Error::io(path))?;
        writer.flush().map_err(Error::io(path))?;
        Ok(writer.get_ref().fingerprint)
    }
}

/// A writer that passes bytes on to `sink`, and keeps their fingerprint.
struct Fingerprinting<W> {
    sink: W,
    fingerprint: Fingerprint,
}

impl<W> Fingerprinting<W> {
    fn new(sink: W) -> Self {
        Self { sink, fingerprint: Fingerprint::default() }
    }
}

impl<W: Write> Write for Fingerprinting<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.sink.write(bytes)?;
        let mut hasher = crc32fast::Hasher::new_with_initial(self.fingerprint.crc32);
        hasher.update(&bytes[..count]);
        self.fingerprint =
            Fingerprint { size: self.fingerprint.size + count as u64, crc32: hasher.finalize() };
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

/// Where a path leads through symbolic links, even if nothing is there yet. After [`MAX_LINK_CHAIN`] paths it
/// gives up, and the result is still a link.
fn follow_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINK_CHAIN).last().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_appears_only_when_it_is_committed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("digits");
        let mut output = Output::filled(&path, |output| output.write_all(b"123456789")).unwrap();
        let fingerprint = output.sync().unwrap();
        assert!(!path.exists());

        output.commit().unwrap();
        assert!(Fingerprint::of(&path).unwrap() == fingerprint);
        // This is the published check value of CRC-32.
        assert_eq!((fingerprint.size, fingerprint.crc32), (9, 0xcbf4_3926));
    }
}

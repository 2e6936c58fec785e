//! A file that appears whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::{is_rereadable, is_stdin};
use crate::error::{Error, Result};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A file that has no name until it is committed, so even a kill leaves nothing behind.
pub struct Output {
    path: PathBuf,
    file: BufWriter<Summed<AtomicWriteFile>>,
}

impl Output {
    /// A symbolic link is written through, and stays a link.
    pub fn create(path: &Path) -> Result<Self> {
        let real = behind_links(path);
        if is_stdin(path) || real.is_symlink() || (path.exists() && !real.is_file()) {
            let problem = format!("cannot write to {}, which is not an ordinary file", path.display());
            return Err(Error::call(problem, "name a file for the output"));
        }
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder).map_err(Error::io(folder))?;
        }
        let file = AtomicWriteFile::open(real).map_err(Error::io(path))?;
        Ok(Self { path: path.to_owned(), file: BufWriter::with_capacity(1 << 17, Summed::new(file)) })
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

    /// Puts all that was written safely on disk, still without a name.
    pub fn sync(&mut self) -> Result<Content> {
        self.fill(|output| output.flush().and_then(|()| output.file.get_ref().sink.sync_all()))?;
        Ok(self.file.get_ref().content)
    }

    pub fn commit(self) -> Result<()> {
        let file = self.file.into_inner().map_err(|error| error.into_error());
        file.and_then(|file| file.sink.commit()).map_err(Error::io(&self.path))
    }

    /// For files that belong together: no old one is ever seen beside a new one.
    pub fn commit_all(mut outputs: Vec<Self>) -> Result<()> {
        outputs.iter_mut().try_for_each(|output| output.sync().map(drop))?;
        outputs.iter().skip(1).try_for_each(|output| remove(&behind_links(&output.path)))?;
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

/// Enough to tell whether a file still holds what was written to it.
#[derive(Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Content {
    pub size: u64,
    crc32: u32,
}

impl Content {
    pub fn of(path: &Path) -> Result<Self> {
        let mut sum = BufWriter::with_capacity(1 << 20, Summed::new(io::sink()));
        let read = fs::File::open(path).and_then(|mut file| io::copy(&mut file, &mut sum));
        read.and_then(|_| sum.flush()).map(|()| sum.get_ref().content).map_err(Error::io(path))
    }
}

struct Summed<W> {
    sink: W,
    content: Content,
}

impl<W> Summed<W> {
    fn new(sink: W) -> Self {
        Self { sink, content: Content::default() }
    }
}

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.sink.write(bytes)?;
        let mut hasher = crc32fast::Hasher::new_with_initial(self.content.crc32);
        hasher.update(&bytes[..count]);
        self.content = Content { size: self.content.size + count as u64, crc32: hasher.finalize() };
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

/// Where a path leads, even if nothing is there yet.
fn behind_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default()
}

pub(super) fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Error::io(path)(error)),
        _ => Ok(()),
    }
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    is_rereadable(one) && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}

/// Refuses an output that is one of the inputs, under any name.
pub fn protect_inputs(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    match inputs.into_iter().find(|input| is_same_file(input.as_ref(), output)) {
        None => Ok(()),
        Some(input) => Err(Error::call(
            format!("the output {} would replace the input {}", output.display(), input.as_ref().display()),
            "choose another place for the output",
        )),
    }
}

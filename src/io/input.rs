//! A file or standard input, unpacked if it is packed with gzip, bzip2 or xz.

use std::fs::File;
use std::io::{self, BufReader, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use super::folder::{UNFINISHED, WHY_UNFINISHED};
use crate::error::{DAMAGED, Error, Result};
use crate::progress::Progress;

/// What follows "BZh" and a digit.
const BZIP2_BLOCK: &[u8] = b"1AY&SY";
const OTHER_ARCHIVES: [(&[u8], &str); 5] = [
    (b"\x28\xb5\x2f\xfd", "a zstd archive"),
    (b"7z\xbc\xaf", "a 7-Zip archive"),
    (b"Rar!\x1a", "a RAR archive"),
    (b"PK\x03\x04", "a zip archive or a spreadsheet's own format"),
    (b"\xd0\xcf\x11\xe0", "an Office document in the old binary format"),
];
/// Where a tar archive says that it is one.
const TAR_MARK: std::ops::Range<usize> = 257..263;
const READ_BUFFER: usize = 1 << 17;

pub struct Input {
    path: PathBuf,
    reader: Box<dyn Read + Send>,
    /// The name of the file's compression.
    packing: Option<&'static str>,
    size: u64,
    /// Bytes taken from the file since progress was last told.
    unreported: Arc<AtomicU64>,
}

impl Input {
    /// Opens `path`, or standard input for `-`. The content decides whether it is packed.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_any(path)?.unless_archive()
    }

    /// Like [`Self::open`], for a caller who also reads workbooks, which are archives.
    pub fn open_any(path: &Path) -> Result<Self> {
        let (source, size): (Box<dyn Read + Send>, u64) = if is_stdin(path) {
            static IS_TAKEN: AtomicBool = AtomicBool::new(false);
            if IS_TAKEN.swap(true, Ordering::Relaxed) {
                return Err(Error::call(
                    "standard input can be read only once",
                    "name a file for the other input",
                ));
            }
            (Box::new(io::stdin()), 0)
        } else {
            if !path.exists() && path.with_file_name(UNFINISHED).exists() {
                return Err(Error::in_file(
                    path,
                    WHY_UNFINISHED,
                    "run the command that writes the folder again",
                ));
            }
            let file = File::open(path).map_err(Error::io(path))?;
            let size = file.metadata().map_err(Error::io(path))?.len();
            (Box::new(file), size)
        };
        let unreported = Arc::<AtomicU64>::default();
        let reader = Box::new(Counted { source, count: Arc::clone(&unreported) });
        let mut input = Self { path: path.to_owned(), reader, packing: None, size, unreported };
        input.unpack()?;
        Ok(input)
    }

    fn unless_archive(mut self) -> Result<Self> {
        match self.archive_kind()? {
            None => Ok(self),
            Some(kind) => {
                let help = "unpack it, or save it as text; lexfill reads single files, plain or packed with gzip, bzip2 or xz";
                Err(Error::in_file(&self.path, format!("this is {kind}"), help))
            }
        }
    }

    /// Opens a file that people edit: a byte-order mark is obeyed and removed.
    pub fn open_text(path: &Path) -> Result<Self> {
        Self::open_any(path)?.into_text()
    }

    /// What [`Self::open_text`] makes of an input that is open already.
    pub fn into_text(self) -> Result<Self> {
        let mut input = self.unless_archive()?;
        input.wrap(|bytes| DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes));
        Ok(input)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_packed(&self) -> bool {
        self.packing.is_some()
    }

    /// Up to `count` bytes, which the next read gives again.
    pub fn peek(&mut self, count: usize) -> Result<Vec<u8>> {
        let mut head = Vec::new();
        self.append_to(&mut head, count)?;
        let unread = Cursor::new(head.clone());
        self.wrap(|rest| unread.chain(rest));
        Ok(head)
    }

    /// Adds `count` bytes to `buffer`, or fewer at the end, and returns how many.
    pub fn append_to(&mut self, buffer: &mut Vec<u8>, count: usize) -> Result<usize> {
        let result = self.reader.by_ref().take(count as u64).read_to_end(buffer);
        result.map_err(|error| self.explain(error))
    }

    /// Adds what one read gives, so that a pipe is not waited on for more.
    pub(super) fn append_available(&mut self, buffer: &mut Vec<u8>) -> Result<usize> {
        let mut chunk = vec![0; READ_BUFFER];
        let count = self.reader.read(&mut chunk).map_err(|error| self.explain(error))?;
        buffer.extend_from_slice(&chunk[..count]);
        Ok(count)
    }

    /// For a reader that stops early: packed data shows damage only in the checksum at its end.
    pub fn verify_rest(&mut self) -> Result<()> {
        if self.is_packed() {
            io::copy(&mut self.reader, &mut io::sink()).map_err(|error| self.explain(error))?;
        }
        Ok(())
    }

    /// Begins a task whose steps are this file's bytes.
    pub fn announce(&self, progress: &dyn Progress) {
        let name = self.path.file_name().unwrap_or_default();
        progress.begin(&format!("reading {}", name.display()), self.size);
    }

    pub fn report(&self, progress: &dyn Progress) {
        progress.advance(self.unreported.swap(0, Ordering::Relaxed));
    }

    fn unpack(&mut self) -> Result<()> {
        let buffered = |packed| BufReader::with_capacity(READ_BUFFER, packed);
        if self.starts_with(b"\x1f\x8b")? {
            self.packing = Some("gzip");
            self.wrap(|packed| MultiGzDecoder::new(buffered(packed)));
        } else if self.starts_with(b"BZh")? && self.peek(10)?.ends_with(BZIP2_BLOCK) {
            self.packing = Some("bzip2");
            self.wrap(|packed| bzip2::bufread::MultiBzDecoder::new(buffered(packed)));
        } else if self.starts_with(b"\xfd7zXZ")? {
            self.packing = Some("xz");
            self.wrap(|packed| lzma_rust2::XzReader::new(buffered(packed), true));
        }
        Ok(())
    }

    fn archive_kind(&mut self) -> Result<Option<&'static str>> {
        for (magic, kind) in OTHER_ARCHIVES {
            if self.starts_with(magic)? {
                return Ok(Some(kind));
            }
        }
        let may_wait = self.is_packed() || is_rereadable(&self.path);
        let head = if may_wait { self.peek(TAR_MARK.end)? } else { Vec::new() };
        Ok((head.contains(&0) && head.get(TAR_MARK).is_some_and(|mark| mark.starts_with(b"ustar")))
            .then_some("a tar archive"))
    }

    /// Looks no further than the first byte that differs, so that a pipe is not waited on.
    pub fn starts_with(&mut self, magic: &[u8]) -> Result<bool> {
        for length in 1..=magic.len() {
            if self.peek(length)? != magic[..length] {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn wrap<R: Read + Send + 'static>(&mut self, outer: impl FnOnce(Box<dyn Read + Send>) -> R) {
        let inner = std::mem::replace(&mut self.reader, Box::new(io::empty()));
        self.reader = Box::new(outer(inner));
    }

    fn explain(&self, error: io::Error) -> Error {
        match self.packing.filter(|_| error.raw_os_error().is_none()) {
            Some(packing) if error.kind() == ErrorKind::UnexpectedEof => {
                Error::in_file(&self.path, format!("the {packing} data ends too early"), DAMAGED)
            }
            Some(packing) => {
                Error::in_file(&self.path, format!("the {packing} data is damaged ({error})"), DAMAGED)
            }
            None => Error::io(&self.path)(error),
        }
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer)
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Fails on the first file that is missing, before time is spent on the others.
pub fn require_files(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let check = |path: &Path| {
        if is_stdin(path) { Ok(()) } else { std::fs::metadata(path).map(drop).map_err(Error::io(path)) }
    };
    paths.into_iter().try_for_each(|path| check(path.as_ref()))
}

/// False for pipes and standard input.
pub fn is_rereadable(path: &Path) -> bool {
    !is_stdin(path) && path.is_file()
}

struct Counted<R> {
    source: R,
    count: Arc<AtomicU64>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.count.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

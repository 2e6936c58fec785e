//! A file or standard input, unpacked if it is gzipped.

use std::fs::File;
use std::io::{self, BufReader, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::error::{DAMAGED, Error, Result};
use crate::progress::Progress;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const OTHER_ARCHIVES: [(&[u8], &str); 4] = [
    (b"BZh91AY", "a bzip2 archive"),
    (b"\xfd7zXZ", "an xz archive"),
    (b"\x28\xb5\x2f\xfd", "a zstd archive"),
    (b"PK\x03\x04", "a zip archive or a spreadsheet's own format"),
];
const READ_BUFFER: usize = 1 << 17;

pub struct Input {
    path: PathBuf,
    reader: Box<dyn Read + Send>,
    is_gzip: bool,
    size: u64,
    /// Bytes taken from the file since progress was last told.
    unreported: Arc<AtomicU64>,
}

impl Input {
    /// Opens `path`, or standard input for `-`. The content decides whether it is gzipped.
    pub fn open(path: &Path) -> Result<Self> {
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
            let file = File::open(path).map_err(Error::io(path))?;
            let size = file.metadata().map_err(Error::io(path))?.len();
            (Box::new(file), size)
        };
        let unreported = Arc::<AtomicU64>::default();
        let reader = Box::new(Counted { source, count: Arc::clone(&unreported) });
        let mut input = Self { path: path.to_owned(), reader, is_gzip: false, size, unreported };
        if input.starts_with(GZIP_MAGIC)? {
            input.is_gzip = true;
            input.wrap(|packed| MultiGzDecoder::new(BufReader::with_capacity(READ_BUFFER, packed)));
        }
        for (magic, kind) in OTHER_ARCHIVES {
            if input.starts_with(magic)? {
                let help = "unpack it, or save it as text; lexfill reads plain and gzipped files";
                return Err(Error::in_file(path, format!("this is {kind}"), help));
            }
        }
        Ok(input)
    }

    /// Opens a file that people edit: a byte-order mark is obeyed and removed.
    pub fn open_text(path: &Path) -> Result<Self> {
        let mut input = Self::open(path)?;
        input.wrap(|bytes| DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes));
        Ok(input)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_gzip(&self) -> bool {
        self.is_gzip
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

    /// For a reader that stops early: gzip shows damage only in the checksum at its end.
    pub fn verify_rest(&mut self) -> Result<()> {
        if self.is_gzip {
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

    /// Looks no further than the first byte that differs, so that a pipe is not waited on.
    fn starts_with(&mut self, magic: &[u8]) -> Result<bool> {
        Ok(self.peek(1)? == magic[..1] && self.peek(2)? == magic[..2] && self.peek(magic.len())? == magic)
    }

    fn wrap<R: Read + Send + 'static>(&mut self, outer: impl FnOnce(Box<dyn Read + Send>) -> R) {
        let inner = std::mem::replace(&mut self.reader, Box::new(io::empty()));
        self.reader = Box::new(outer(inner));
    }

    fn explain(&self, error: io::Error) -> Error {
        match error.kind() {
            ErrorKind::UnexpectedEof => Error::in_file(&self.path, "the gzip data ends too early", DAMAGED),
            ErrorKind::InvalidInput | ErrorKind::InvalidData if self.is_gzip => {
                Error::in_file(&self.path, format!("the gzip data is damaged ({error})"), DAMAGED)
            }
            _ => Error::io(&self.path)(error),
        }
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

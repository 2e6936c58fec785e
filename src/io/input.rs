//! Opens a file or standard input for reading, and decompresses it if need be.
//!
//! The first bytes, not the name, tell whether a file is compressed with gzip, bzip2 or xz. Archives that
//! lexfill cannot read, such as tar and zip, are recognised too, so that the error can name them. The bytes
//! that are looked at are put back in front of the stream, so this works on a pipe too. Only an uncompressed
//! tar archive is not recognised there.

use std::fs::File;
use std::io::{self, BufReader, Cursor, ErrorKind, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use super::paths::{UNFINISHED_MARKER, UNFINISHED_MESSAGE, is_rereadable, is_stdin};
use crate::error::{DAMAGED_FILE_HELP, Error, Result};
use crate::progress::Progress;

/// A gzip file begins with these bytes.
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
/// An xz file begins with these bytes.
const XZ_MAGIC: &[u8] = b"\xfd7zXZ";
/// A bzip2 file begins with these bytes, and then a digit.
const BZIP2_MAGIC: &[u8] = b"BZh";
/// These bytes follow the digit. They are checked too, because a text may begin with "BZh".
const BZIP2_BLOCK_MAGIC: &[u8] = b"1AY&SY";
/// The first bytes of each kind of archive that is refused, with its description for the error.
const UNREADABLE_ARCHIVES: [(&[u8], &str); 5] = [
    (b"\x28\xb5\x2f\xfd", "a zstd archive"),
    (b"7z\xbc\xaf", "a 7-Zip archive"),
    (b"Rar!\x1a", "a RAR archive"),
    (b"PK\x03\x04", "a zip archive or a spreadsheet's own format"),
    (b"\xd0\xcf\x11\xe0", "an Office document in the old binary format"),
];
/// In a tar archive, the bytes at these offsets begin with "ustar".
const TAR_MAGIC_RANGE: Range<usize> = 257..263;
/// The size of a decompressor's input buffer, and the most that [`Input::append_available`] adds at once.
const READ_BUFFER_BYTES: usize = 1 << 17;

type BoxedReader = Box<dyn Read + Send>;

/// An open file or standard input, which gives decompressed bytes.
pub struct Input {
    path: PathBuf,
    reader: BoxedReader,
    /// The name of the file's compression, such as "gzip".
    compression: Option<&'static str>,
    /// The size of the file on disk, or zero if it is unknown.
    size: u64,
    /// How many bytes were taken from the file since the last [`Input::report`].
    unreported_bytes: Arc<AtomicU64>,
}

impl Input {
    /// Opens `path`, or standard input for `-`. An archive such as tar or zip is refused.
    pub fn open(path: &Path) -> Result<Self> {
        let mut input = Self::open_any(path)?;
        input.refuse_archive()?;
        Ok(input)
    }

    /// Like [`Self::open`], but it accepts archives, for a caller who reads workbooks.
    pub fn open_any(path: &Path) -> Result<Self> {
        let (source, size) = if is_stdin(path) { (take_stdin()?, 0) } else { open_file(path)? };
        let unreported_bytes = Arc::<AtomicU64>::default();
        let reader = Box::new(CountingReader { source, count: Arc::clone(&unreported_bytes) });
        let mut input = Self { path: path.to_owned(), reader, compression: None, size, unreported_bytes };
        input.add_decompressor()?;
        Ok(input)
    }

    /// Like [`Self::open`], for a file that people edit. A byte-order mark is removed, and UTF-16 with one
    /// becomes UTF-8. Any other bytes pass unchanged, even if they are not valid UTF-8.
    pub fn open_text(path: &Path) -> Result<Self> {
        Self::open_any(path)?.into_text()
    }

    /// Treats an input that is open already as [`Self::open_text`] would.
    pub fn into_text(mut self) -> Result<Self> {
        self.refuse_archive()?;
        let bytes = self.take_reader();
        self.reader =
            Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes));
        Ok(self)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_compressed(&self) -> bool {
        self.compression.is_some()
    }

    /// Returns the next `count` bytes, or fewer at the end of the file, and leaves them to be read again.
    pub fn peek(&mut self, count: usize) -> Result<Vec<u8>> {
        let mut head = Vec::new();
        self.append_to(&mut head, count)?;
        let rest = self.take_reader();
        self.reader = Box::new(Cursor::new(head.clone()).chain(rest));
        Ok(head)
    }

    /// Whether the next bytes are `prefix`. It consumes nothing. It looks no further than the first byte that
    /// differs, so that it does not wait for a pipe to send bytes that cannot change the answer.
    pub fn starts_with(&mut self, prefix: &[u8]) -> Result<bool> {
        for length in 1..=prefix.len() {
            if self.peek(length)? != prefix[..length] {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Adds `count` bytes to `buffer`, or fewer at the end of the file, and returns how many.
    pub fn append_to(&mut self, buffer: &mut Vec<u8>, count: usize) -> Result<usize> {
        let result = self.reader.by_ref().take(count as u64).read_to_end(buffer);
        result.map_err(|error| self.explain(error))
    }

    /// Adds what one read gives to `buffer`: it waits until a pipe sends some bytes, but not for more.
    /// Returns how many were added, which is zero only at the end of the input.
    pub(super) fn append_available(&mut self, buffer: &mut Vec<u8>) -> Result<usize> {
        let mut chunk = vec![0; READ_BUFFER_BYTES];
        let count = self.reader.read(&mut chunk).map_err(|error| self.explain(error))?;
        buffer.extend_from_slice(&chunk[..count]);
        Ok(count)
    }

    /// Reads a compressed file to its end, for a caller who stops early. Damage to such a file may show
    /// only in its final checksum.
    pub fn verify_rest(&mut self) -> Result<()> {
        if self.is_compressed() {
            io::copy(&mut self.reader, &mut io::sink()).map_err(|error| self.explain(error))?;
        }
        Ok(())
    }

    /// Begins the progress task "reading NAME", whose steps are the file's bytes on disk.
    pub fn announce(&self, progress: &dyn Progress) {
        let name = self.path.file_name().unwrap_or_default();
        progress.begin(&format!("reading {}", name.display()), self.size);
    }

    /// Advances the task that [`Self::announce`] began by the bytes that were read since the last call.
    pub fn report(&self, progress: &dyn Progress) {
        progress.advance(self.unreported_bytes.swap(0, Ordering::Relaxed));
    }

    /// Wraps the reader in a decompressor if its first bytes call for one.
    fn add_decompressor(&mut self) -> Result<()> {
        let buffered = |compressed| BufReader::with_capacity(READ_BUFFER_BYTES, compressed);
        if self.starts_with(GZIP_MAGIC)? {
            self.compression = Some("gzip");
            self.reader = Box::new(MultiGzDecoder::new(buffered(self.take_reader())));
        } else if self.is_bzip2()? {
            self.compression = Some("bzip2");
            self.reader = Box::new(bzip2::bufread::MultiBzDecoder::new(buffered(self.take_reader())));
        } else if self.starts_with(XZ_MAGIC)? {
            self.compression = Some("xz");
            let allow_multiple_streams = true;
            self.reader =
                Box::new(lzma_rust2::XzReader::new(buffered(self.take_reader()), allow_multiple_streams));
        }
        Ok(())
    }

    fn is_bzip2(&mut self) -> Result<bool> {
        let head_length = BZIP2_MAGIC.len() + 1 + BZIP2_BLOCK_MAGIC.len();
        Ok(self.starts_with(BZIP2_MAGIC)? && self.peek(head_length)?.ends_with(BZIP2_BLOCK_MAGIC))
    }

    fn refuse_archive(&mut self) -> Result<()> {
        let Some(description) = self.describe_archive()? else { return Ok(()) };
        let help = "unpack it, or save it as text; lexfill reads single files, plain or packed with gzip, bzip2 or xz";
        Err(Error::in_file(&self.path, format!("this is {description}"), help))
    }

    /// Says what kind of archive the input is, if it is one.
    fn describe_archive(&mut self) -> Result<Option<&'static str>> {
        for (magic, description) in UNREADABLE_ARCHIVES {
            if self.starts_with(magic)? {
                return Ok(Some(description));
            }
        }

        // The test for tar needs a few hundred bytes. A program that writes uncompressed lines to a pipe may
        // wait for an answer before it sends that many, so an uncompressed pipe is not tested.
        if !self.is_compressed() && !is_rereadable(&self.path) {
            return Ok(None);
        }
        let head = self.peek(TAR_MAGIC_RANGE.end)?;
        // A text may have "ustar" there by chance, but it has no zero bytes.
        let is_tar =
            head.contains(&0) && head.get(TAR_MAGIC_RANGE).is_some_and(|magic| magic.starts_with(b"ustar"));
        Ok(is_tar.then_some("a tar archive"))
    }

    /// Takes the reader out, so that the caller can put it back wrapped in another.
    fn take_reader(&mut self) -> BoxedReader {
        std::mem::replace(&mut self.reader, Box::new(io::empty()))
    }

    /// Turns a failed read into an error for the user, which blames either the data or the operating system.
    fn explain(&self, error: io::Error) -> Error {
        // An error without a code from the operating system comes from the decompressor.
        match self.compression {
            Some(compression) if error.raw_os_error().is_none() => {
                let problem = if error.kind() == ErrorKind::UnexpectedEof {
                    format!("the {compression} data ends too early")
                } else {
                    format!("the {compression} data is damaged ({error})")
                };
                Error::in_file(&self.path, problem, DAMAGED_FILE_HELP)
            }
            _ => Error::io(&self.path)(error),
        }
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer)
    }
}

/// Gives standard input to the first caller, and an error to any other.
fn take_stdin() -> Result<BoxedReader> {
    static IS_TAKEN: AtomicBool = AtomicBool::new(false);
    if IS_TAKEN.swap(true, Ordering::Relaxed) {
        return Err(Error::call("standard input can be read only once", "name a file for the other input"));
    }
    Ok(Box::new(io::stdin()))
}

/// Opens a file, and returns it with its size.
fn open_file(path: &Path) -> Result<(BoxedReader, u64)> {
    // The marker is a file that lies in an output folder while lexfill replaces the folder's files. If it is
    // there, a killed run has left the folder incomplete, which explains the missing file.
    if !path.exists() && path.with_file_name(UNFINISHED_MARKER).exists() {
        return Err(Error::in_file(path, UNFINISHED_MESSAGE, "run the command that writes the folder again"));
    }
    let file = File::open(path).map_err(Error::io(path))?;
    let size = file.metadata().map_err(Error::io(path))?.len();
    Ok((Box::new(file), size))
}

/// A reader that counts the bytes which it takes from `source`.
struct CountingReader {
    source: BoxedReader,
    count: Arc<AtomicU64>,
}

impl Read for CountingReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.count.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

//! Reads a text file of any size in *blocks*: about a megabyte of whole lines at a time.
//!
//! While the caller works on one block, another thread, if one is free, reads and decompresses the next. A
//! block knows its line numbers, for error messages. For a small file, [`read_lines`] simply returns every
//! line.
//!
//! ```text
//! Blocks::new(Input::open(path)?).for_each(progress, |block| {
//!     for (number, line) in block.lines() { ... }
//!     Ok(())
//! })
//! ```

use std::path::Path;

use bstr::ByteSlice;

use super::input::Input;
use crate::error::{Error, Result, quoted};
use crate::parallel;
use crate::progress::{Progress, Silent};

/// A block is read this many bytes at a time until it has a line feed, and ends with its last whole line.
const BLOCK_BYTES: usize = 1 << 20;
/// To be shared among threads, a block is cut into chunks of about this size.
const CHUNK_BYTES: usize = 1 << 16;
/// It is an error if more than this many bytes of a line have been read without finding its end. Otherwise a
/// file without line feeds would be read into memory whole.
const MAX_LINE_BYTES: usize = 16 << 20;

/// Some consecutive whole lines. Only the last line of a file can lack its line feed.
pub struct Block {
    /// The number of the block's first line in the file, counted from 1.
    pub first_line: usize,
    pub bytes: Vec<u8>,
}

impl Block {
    /// The lines with their numbers, and without their ends. Only LF ends a line; a CR before it is dropped.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &[u8])> {
        (self.first_line..).zip(self.bytes.lines())
    }

    /// Cuts [`Block::lines`] into consecutive chunks, which threads can work on side by side.
    pub fn line_chunks(&self) -> Vec<impl Iterator<Item = (usize, &[u8])> + Send> {
        let mut chunks = Vec::new();
        let mut rest = &self.bytes[..];
        let mut first_line = self.first_line;
        while !rest.is_empty() {
            let line_end = rest.get(CHUNK_BYTES..).and_then(|tail| tail.find_byte(b'\n'));
            let chunk = &rest[..line_end.map_or(rest.len(), |end| CHUNK_BYTES + end + 1)];
            chunks.push((first_line..).zip(chunk.lines()));
            first_line += count_line_feeds(chunk);
            rest = &rest[chunk.len()..];
        }
        chunks
    }

    /// Like [`Block::lines`], for a file that must be UTF-8. `path` serves only for the error.
    pub fn text_lines(&self, path: &Path) -> Result<impl Iterator<Item = (usize, &str)> + use<'_>> {
        match str::from_utf8(&self.bytes) {
            Ok(text) => Ok((self.first_line..).zip(text.lines())),
            Err(_) => {
                let (number, line) = self.lines().find(|(_, line)| !line.is_utf8()).unwrap_or_default();
                let help = "save the file as UTF-8, or convert it: iconv -f ENCODING -t UTF-8";
                Err(Error::at_line(path, number, format!("{} is not UTF-8", quoted(line)), help))
            }
        }
    }
}

/// Reads an [`Input`] one [`Block`] after another.
pub struct Blocks {
    input: Input,
    /// The bytes that were read after the last line feed, with which the next block begins.
    unfinished_line: Vec<u8>,
    /// The number of the next block's first line.
    next_line: usize,
    /// The memory of an earlier block, for reuse. Fresh pages cost more than decompressing into them does.
    spare_buffer: Vec<u8>,
}

impl Blocks {
    pub fn new(input: Input) -> Self {
        Self { input, unfinished_line: Vec::new(), next_line: 1, spare_buffer: Vec::new() }
    }

    pub fn input(&mut self) -> &mut Input {
        &mut self.input
    }

    /// Reads the lines that have arrived so far, for a caller who answers a pipe line by line.
    /// It waits for at least one, and gives `None` at the end.
    pub fn next_available(&mut self) -> Result<Option<Block>> {
        self.read_block(Input::append_available)
    }

    /// Calls `visit` with every block in turn, and reads the next block meanwhile.
    pub fn for_each(
        self,
        progress: &dyn Progress,
        mut visit: impl FnMut(&Block) -> Result<()> + Send,
    ) -> Result<()> {
        self.visit_all(progress, &mut visit)
    }

    /// Like [`Self::for_each`], but it stops once `visit` returns true. Returns whether that happened. The
    /// block that was read ahead is then lost, so reading cannot be resumed without a gap.
    pub fn until(
        &mut self,
        progress: &dyn Progress,
        mut visit: impl FnMut(&Block) -> Result<bool> + Send,
    ) -> Result<bool> {
        self.visit_until(progress, &mut visit)
    }

    /// Reads all lines, which must be UTF-8.
    pub fn into_lines(self) -> Result<Vec<String>> {
        let path = self.input.path().to_owned();
        let mut lines = Vec::new();
        self.for_each(&Silent, |block| {
            lines.extend(block.text_lines(&path)?.map(|(_, line)| line.to_owned()));
            Ok(())
        })?;
        Ok(lines)
    }

    /// The body of [`Self::for_each`], which is compiled once for all callers.
    #[inline(never)]
    fn visit_all(mut self, progress: &dyn Progress, visit: Visitor<'_, ()>) -> Result<()> {
        self.visit_until(progress, &mut |block| visit(block).map(|()| false))?;
        Ok(())
    }

    /// The body of [`Self::until`], which is compiled once for all callers.
    #[inline(never)]
    fn visit_until(&mut self, progress: &dyn Progress, visit: Visitor<'_, bool>) -> Result<bool> {
        // This begins the progress task "reading NAME", which `report` advances.
        self.input.announce(progress);
        let mut current = self.next_block()?;
        while let Some(block) = current {
            let (is_done, next) = parallel::join(|| visit(&block), || self.next_block());
            // A failed read is reported first: if the file is damaged, an error from `visit` about one of its
            // lines is only a symptom.
            current = next?;
            if is_done? {
                return Ok(true);
            }
            self.spare_buffer = block.bytes;
            self.input.report(progress);
        }
        Ok(false)
    }

    fn next_block(&mut self) -> Result<Option<Block>> {
        self.read_block(|input, bytes| input.append_to(bytes, BLOCK_BYTES))
    }

    /// Calls `append`, which adds bytes to a buffer and returns their number, until it has read a line feed
    /// or nothing more. Returns the whole lines, or `None` at the end of the file.
    fn read_block(&mut self, append: fn(&mut Input, &mut Vec<u8>) -> Result<usize>) -> Result<Option<Block>> {
        let mut bytes = std::mem::take(&mut self.spare_buffer);
        bytes.clear();
        bytes.reserve(self.unfinished_line.len() + BLOCK_BYTES);
        bytes.append(&mut self.unfinished_line);

        loop {
            let old_length = bytes.len();
            if append(&mut self.input, &mut bytes)? == 0 {
                break;
            }
            if let Some(line_feed) = bytes[old_length..].rfind_byte(b'\n') {
                self.unfinished_line = bytes.split_off(old_length + line_feed + 1);
                break;
            }
            if bytes.len() > MAX_LINE_BYTES {
                let problem = format!("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20);
                let help = "check that this is a text file whose lines end in LF or CRLF";
                return Err(Error::at_line(self.input.path(), self.next_line, problem, help));
            }
        }

        let first_line = self.next_line;
        self.next_line += count_line_feeds(&bytes);
        Ok((!bytes.is_empty()).then_some(Block { first_line, bytes }))
    }
}

type Visitor<'a, T> = &'a mut (dyn FnMut(&Block) -> Result<T> + Send);

fn count_line_feeds(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

/// Reads every line of a text file, empty ones included, and drops a byte-order mark. The file must be UTF-8,
/// or UTF-16 with such a mark.
pub fn read_lines(path: &Path) -> Result<Vec<String>> {
    Blocks::new(Input::open_text(path)?).into_lines()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_fails, file, gzipped};

    fn lines(content: impl AsRef<[u8]>) -> Result<Vec<String>> {
        read_lines(file(content).path())
    }

    #[test]
    fn only_a_line_feed_ends_a_line() {
        let found = lines("\u{feff}a\rb\u{2028}c\u{85}\r\n\nlast").unwrap();
        assert_eq!(found, ["a\rb\u{2028}c\u{85}", "", "last"]);
    }

    #[test]
    fn every_gzip_member_is_read() {
        assert_eq!(lines([gzipped("a\nb"), gzipped("c\n")].concat()).unwrap(), ["a", "bc"]);
    }

    #[test]
    fn cut_and_corrupt_gzip_are_errors() {
        let mut compressed = gzipped("some words\n".repeat(50));
        for length in 2..compressed.len() {
            assert_fails(lines(&compressed[..length]), "ends too early");
        }
        // A gzip member ends with four bytes of checksum and four of length.
        let checksum = compressed.len() - 6;
        compressed[checksum] ^= 1;
        assert_fails(lines(compressed), "damaged");
    }

    #[test]
    fn line_numbers_run_across_blocks() {
        let content = ["0123456789\n".repeat(250_000).as_bytes(), b"gr\xfcn\n"].concat();
        assert_fails(lines(content), ":250001: \"gr\u{fffd}n\" is not UTF-8");
    }

    #[test]
    fn the_chunks_hold_all_lines_of_the_block() {
        let block = Block { first_line: 7, bytes: ("0123456\r\n\n".repeat(20_000) + "last").into() };
        assert!(block.line_chunks().len() > 1 && block.line_chunks().into_iter().flatten().eq(block.lines()));
    }

    #[test]
    fn an_endless_line_is_refused() {
        assert_fails(lines(vec![b'x'; MAX_LINE_BYTES + 1]), ":1: the line is longer");
    }

    #[test]
    fn the_error_for_a_zip_archive_names_the_format() {
        assert_fails(lines(b"PK\x03\x04...."), "zip");
    }
}

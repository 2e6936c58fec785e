//! Reading by runs of whole lines, so that one run is unpacked while the last is worked on.

use std::path::Path;

use bstr::ByteSlice;

use super::Input;
use crate::error::{Error, Result, quoted};
use crate::progress::{Progress, Silent};

const BLOCK_BYTES: usize = 1 << 20;
const RUN_BYTES: usize = 1 << 16;
const MAX_LINE_BYTES: usize = 16 << 20;

/// Whole lines. Only the last line of a file can lack its line feed.
pub struct Block {
    pub first_line: usize,
    pub bytes: Vec<u8>,
}

impl Block {
    /// Numbered lines without their ends. Only LF ends a line; a CR before it is dropped.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &[u8])> {
        (self.first_line..).zip(self.bytes.lines())
    }

    /// [`Block::lines`] in runs, to be shared among threads.
    pub fn runs(&self) -> Vec<impl Iterator<Item = (usize, &[u8])> + Send> {
        let (mut runs, mut rest, mut first_line) = (Vec::new(), &self.bytes[..], self.first_line);
        while !rest.is_empty() {
            let line_end = rest.get(RUN_BYTES..).and_then(|tail| tail.find_byte(b'\n'));
            let run;
            (run, rest) = rest.split_at(line_end.map_or(rest.len(), |end| RUN_BYTES + end + 1));
            runs.push((first_line..).zip(run.lines()));
            first_line += memchr::memchr_iter(b'\n', run).count();
        }
        runs
    }

    /// [`Block::lines`] for a file that must be UTF-8.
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

pub struct Blocks {
    input: Input,
    unfinished_line: Vec<u8>,
    next_line: usize,
    /// A visited block's memory. Fresh pages cost more than unpacking into them does.
    spare: Vec<u8>,
}

impl Blocks {
    pub fn new(input: Input) -> Self {
        Self { input, unfinished_line: Vec::new(), next_line: 1, spare: Vec::new() }
    }

    pub fn input(&mut self) -> &mut Input {
        &mut self.input
    }

    fn next_block(&mut self) -> Result<Option<Block>> {
        self.next_with(|input, bytes| input.append_to(bytes, BLOCK_BYTES))
    }

    /// The lines that have arrived so far, for a caller who answers a pipe line by line.
    pub fn next_available(&mut self) -> Result<Option<Block>> {
        self.next_with(Input::append_available)
    }

    /// Visits every block, reading the next one meanwhile.
    pub fn for_each(
        mut self,
        progress: &dyn Progress,
        mut visit: impl FnMut(&Block) -> Result<()> + Send,
    ) -> Result<()> {
        self.until(progress, |block| visit(block).map(|()| false)).map(drop)
    }

    /// Like [`Self::for_each`], but stops once `is_done` says so. Returns whether it did.
    pub fn until(
        &mut self,
        progress: &dyn Progress,
        mut is_done: impl FnMut(&Block) -> Result<bool> + Send,
    ) -> Result<bool> {
        self.input.announce(progress);
        let mut current = self.next_block()?;
        while let Some(block) = current {
            let (is_done, next) = rayon::join(|| is_done(&block), || self.next_block());
            // Damage explains a bad line better than the line does.
            current = next?;
            if is_done? {
                return Ok(true);
            }
            self.spare = block.bytes;
            self.input.report(progress);
        }
        Ok(false)
    }

    pub fn into_lines(self) -> Result<Vec<String>> {
        let path = self.input.path().to_owned();
        let mut lines = Vec::new();
        self.for_each(&Silent, |block| {
            lines.extend(block.text_lines(&path)?.map(|(_, line)| line.to_owned()));
            Ok(())
        })?;
        Ok(lines)
    }

    fn next_with(
        &mut self,
        read: impl Fn(&mut Input, &mut Vec<u8>) -> Result<usize>,
    ) -> Result<Option<Block>> {
        let mut bytes = std::mem::take(&mut self.spare);
        bytes.clear();
        bytes.reserve(self.unfinished_line.len() + BLOCK_BYTES);
        bytes.append(&mut self.unfinished_line);
        loop {
            let searched = bytes.len();
            if read(&mut self.input, &mut bytes)? == 0 {
                break;
            }
            if let Some(end) = bytes[searched..].rfind_byte(b'\n') {
                self.unfinished_line = bytes.split_off(searched + end + 1);
                break;
            }
            if bytes.len() > MAX_LINE_BYTES {
                let problem = format!("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20);
                let help = "check that this is a text file whose lines end in LF or CRLF";
                return Err(Error::at_line(self.input.path(), self.next_line, problem, help));
            }
        }
        let first_line = self.next_line;
        self.next_line += memchr::memchr_iter(b'\n', &bytes).count();
        Ok((!bytes.is_empty()).then_some(Block { first_line, bytes }))
    }
}

/// Every line of a text file, empty ones included.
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
        let mut packed = gzipped("some words\n".repeat(50));
        for length in 2..packed.len() {
            assert_fails(lines(&packed[..length]), "ends too early");
        }
        let checksum = packed.len() - 6;
        packed[checksum] ^= 1;
        assert_fails(lines(packed), "damaged");
    }

    #[test]
    fn line_numbers_run_across_blocks() {
        let content = ["0123456789\n".repeat(250_000).as_bytes(), b"gr\xfcn\n"].concat();
        assert_fails(lines(content), ":250001: \"gr\u{fffd}n\" is not UTF-8");
    }

    #[test]
    fn runs_hold_the_blocks_lines() {
        let block = Block { first_line: 7, bytes: ("0123456\r\n\n".repeat(20_000) + "last").into() };
        assert!(block.runs().len() > 1 && block.runs().into_iter().flatten().eq(block.lines()));
    }

    #[test]
    fn an_endless_line_is_refused() {
        assert_fails(lines(vec![b'x'; MAX_LINE_BYTES + 1]), ":1: the line is longer");
    }

    #[test]
    fn other_archives_are_named() {
        assert_fails(lines(b"PK\x03\x04...."), "zip");
    }
}

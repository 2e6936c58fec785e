//! Copying a table with new lines in it, a block at a time.

use std::io::{self, Write};
use std::path::Path;

use bstr::ByteSlice;
use foldhash::HashSet;

use super::forbidden::Forbidden;
use crate::error::{Error, Result};
use crate::io::{Block, Blocks, GzipWriter, Input, Output};
use crate::moses::corpus::Corpus;
use crate::moses::input::Syntax;
use crate::moses::table::{Entry, find_separator};
use crate::progress::Progress;

/// The table to copy.
pub struct Old<'a> {
    pub path: &'a Path,
    pub is_sorted: bool,
    /// Only the lines that this input can use are kept.
    pub filter: Option<&'a Corpus>,
    pub forbidden: Option<&'a Forbidden<'a>>,
    pub syntax: &'a Syntax,
}

/// What is known of the last line's source. The lines of one source follow each other.
struct LastSource<'a> {
    /// How its lines start.
    start: Vec<u8>,
    is_of_use: bool,
    has_new_lines: bool,
    forbidden: Vec<&'a str>,
}

/// Writes the `old` table, if any, with the sorted `lines`: in their places if it is sorted, and
/// otherwise at the end. A new line replaces an old one for the same pair. The caller commits the output.
pub fn write(
    old: Option<Old<'_>>,
    lines: &[Vec<u8>],
    path: &Path,
    progress: &dyn Progress,
) -> Result<Output> {
    let mut merger = Merger { out: GzipWriter::new(Output::create(path)?), lines, line_end: b"\n" };
    if let Some(old) = old {
        let (replaced, sources): (HashSet<&[u8]>, HashSet<&[u8]>) =
            lines.iter().map(|line| (fields(line, 2), fields(line, 1))).unzip();
        let mut last = LastSource {
            start: b"\n".to_vec(),
            is_of_use: true,
            has_new_lines: false,
            forbidden: Vec::new(),
        };
        let mut is_kept = |line: &[u8]| {
            if !line.starts_with(&last.start) {
                let source = fields(line, 1);
                let words = || old.syntax.codec.decode(source.strip_suffix(b"|||").unwrap_or(source));
                source.clone_into(&mut last.start);
                last.is_of_use = old.filter.is_none_or(|corpus| corpus.can_use(&words(), old.syntax));
                last.has_new_lines = sources.contains(source);
                if let Some(forbidden) = old.forbidden.filter(|_| last.is_of_use) {
                    last.forbidden = forbidden.for_source(&words());
                }
            }
            let is_replaced = || last.has_new_lines && replaced.contains(fields(line, 2));
            let is_forbidden = |forbidden: &Forbidden<'_>| {
                !last.forbidden.is_empty()
                    && Entry::parse(old.path, 0, line)
                        .is_ok_and(|entry| forbidden.is_in(&entry, &last.forbidden))
            };
            last.is_of_use && !is_replaced() && !old.forbidden.is_some_and(is_forbidden)
        };
        let copy =
            |block: &Block| merger.copy(&block.bytes, old.is_sorted, &mut is_kept).map_err(Error::io(path));
        Blocks::new(Input::open(old.path)?).for_each(progress, copy)?;
    }
    merger.insert_while(|_| true).and_then(|()| merger.out.finish()).map_err(Error::io(path))
}

/// Up to the end of so many separators.
fn fields(line: &[u8], count: usize) -> &[u8] {
    let next_end =
        |end: usize, _| find_separator(&line[end..]).map_or(line.len(), |at| end + at + b"|||".len());
    &line[..(0..count).fold(0, next_end)]
}

struct Merger<'a, W> {
    out: W,
    lines: &'a [Vec<u8>],
    line_end: &'static [u8],
}

impl<W: Write> Merger<'_, W> {
    fn copy(
        &mut self,
        block: &[u8],
        is_sorted: bool,
        mut is_kept: impl FnMut(&[u8]) -> bool,
    ) -> io::Result<()> {
        if block.lines_with_terminator().next().is_some_and(|line| line.ends_with(b"\r\n")) {
            self.line_end = b"\r\n";
        }
        for line in block.lines_with_terminator().filter(|line| is_kept(line)) {
            if is_sorted {
                self.insert_while(|new| new < line)?;
            }
            self.out.write_all(line)?;
            if !line.ends_with(b"\n") {
                self.out.write_all(self.line_end)?;
            }
        }
        Ok(())
    }

    fn insert_while(&mut self, is_due: impl Fn(&[u8]) -> bool) -> io::Result<()> {
        while let Some((line, rest)) = self.lines.split_first().filter(|(line, _)| is_due(line)) {
            self.out.write_all(&[line, self.line_end].concat())?;
            self.lines = rest;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn merged(old: &str, lines: &[String], is_sorted: bool) -> String {
        let lines: Vec<Vec<u8>> = lines.iter().map(|line| line.clone().into_bytes()).collect();
        let mut merger = Merger { out: Vec::new(), lines: &lines, line_end: b"\n" };
        merger.copy(old.as_bytes(), is_sorted, |_| true).unwrap();
        merger.insert_while(|_| true).unwrap();
        String::from_utf8(merger.out).unwrap()
    }

    #[test]
    fn an_unsorted_table_is_appended_to_with_its_own_line_ends() {
        assert_eq!(merged("z\r\nb", &["a".into()], false), "z\r\nb\r\na\r\n");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn merging_equals_sorting_whole_lines(sources in prop::collection::btree_map("[aé~]{1,2}( [bé])?", any::<bool>(), 1..20)) {
            let lines = |wanted: &[bool]| {
                let mut lines: Vec<_> = sources.iter().filter(|(_, is_new)| wanted.contains(is_new)).map(|(source, _)| format!("{source} ||| x")).collect();
                lines.sort();
                lines
            };
            prop_assume!(!lines(&[false]).is_empty());
            prop_assert_eq!(merged(&lines(&[false]).join("\n"), &lines(&[true]), true), lines(&[false, true]).join("\n") + "\n");
        }
    }
}

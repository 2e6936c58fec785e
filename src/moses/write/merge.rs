//! Writes a gzipped table: a copy of an old table, if there is one, with new lines merged in.
//!
//! The old table is streamed a block at a time, so its size does not matter. A sorted table stays sorted, as
//! Moses' binarisers need. An old line is dropped if a new line has the same source and target. If the caller
//! asks for it, so is a line that the text to translate cannot use, or that gives a term a target which a
//! termbase forbids.

use std::io::{self, Write};
use std::path::Path;

use bstr::ByteSlice;
use foldhash::HashSet;

use super::forbidden::ForbiddenTargets;
use crate::error::{Error, Result};
use crate::io::{Block, Blocks, GzipWriter, Input, Output};
use crate::moses::corpus::Corpus;
use crate::moses::input::InputSyntax;
use crate::moses::table::{Entry, SEPARATOR, find_separator};
use crate::progress::Progress;

/// The table to copy.
pub struct OldTable<'a> {
    pub path: &'a Path,
    /// Whether its lines are in ascending order of their bytes.
    pub is_sorted: bool,
    /// If given, a line is dropped if its source does not occur in this text. The test is rough, so some such
    /// lines are kept.
    pub filter: Option<&'a Corpus>,
    /// If given, a line is dropped if its source contains a term, and its target one of that term's forbidden
    /// targets.
    pub forbidden: Option<&'a ForbiddenTargets<'a>>,
    /// The system's encoding and factors.
    pub syntax: &'a InputSyntax,
}

/// Decides which lines of the old table are kept. The lines of one source follow each other, so most of
/// the work is done once for each source.
struct LineFilter<'a> {
    old: &'a OldTable<'a>,
    /// The source of each new line, with its separator.
    new_sources: HashSet<&'a [u8]>,
    /// The source and the target of each new line, with their separators.
    new_pairs: HashSet<&'a [u8]>,
    /// The current source with its separator. The fields below describe it.
    source: Vec<u8>,
    /// Whether the source passes [`OldTable::filter`].
    is_usable: bool,
    has_new_lines: bool,
    /// The forbidden targets of the terms in the source. They are up to date only if `is_usable`.
    forbidden_targets: Vec<&'a str>,
}

impl<'a> LineFilter<'a> {
    fn new(old: &'a OldTable<'a>, new_lines: &'a [Vec<u8>]) -> Self {
        Self {
            old,
            new_sources: new_lines.iter().map(|line| first_fields(line, 1)).collect(),
            new_pairs: new_lines.iter().map(|line| first_fields(line, 2)).collect(),
            // No entry starts like this, so the first line starts a new source.
            source: b"\n".to_vec(),
            is_usable: true,
            has_new_lines: false,
            forbidden_targets: Vec::new(),
        }
    }

    #[inline]
    fn keeps(&mut self, line: &[u8]) -> bool {
        if !line.starts_with(&self.source) {
            self.start_source(first_fields(line, 1));
        }
        if !self.is_usable || (self.has_new_lines && self.new_pairs.contains(first_fields(line, 2))) {
            return false;
        }
        // A line that cannot be parsed is kept. The error is never shown, so its line number, 0, is a dummy.
        if let Some(forbidden) = self.old.forbidden
            && !self.forbidden_targets.is_empty()
            && let Ok(entry) = Entry::parse(self.old.path, 0, line)
        {
            return !forbidden.is_in(&entry, &self.forbidden_targets);
        }
        true
    }

    fn start_source(&mut self, source: &[u8]) {
        let old = self.old;
        let phrase = || old.syntax.codec.decode(source.strip_suffix(SEPARATOR).unwrap_or(source));
        source.clone_into(&mut self.source);
        self.is_usable = old.filter.is_none_or(|corpus| corpus.can_use(&phrase(), old.syntax));
        self.has_new_lines = self.new_sources.contains(source);
        if self.is_usable
            && let Some(forbidden) = old.forbidden
        {
            self.forbidden_targets = forbidden.for_source(&phrase());
        }
    }
}

/// Writes the `old` table, if any, with the new `lines`: in their places if the old table is sorted, and
/// otherwise at the end. The new lines must be sorted, be in the table's encoding, and have no line ends. The
/// file appears only when the caller commits the returned output.
pub fn write(
    old: Option<OldTable<'_>>,
    lines: &[Vec<u8>],
    path: &Path,
    progress: &dyn Progress,
) -> Result<Output> {
    let mut merger = Merger { out: GzipWriter::new(Output::create(path)?), lines, line_end: b"\n" };
    if let Some(old) = old {
        let mut filter = LineFilter::new(&old, lines);
        Blocks::new(Input::open(old.path)?).for_each(progress, |block: &Block| {
            merger.copy(&block.bytes, old.is_sorted, |line| filter.keeps(line)).map_err(Error::io(path))
        })?;
    }
    merger.insert_while(|_| true).map_err(Error::io(path))?;
    merger.out.finish().map_err(Error::io(path))
}

/// The first `count` fields of a line, each with the separator after it. A line with fewer separators is
/// returned whole.
fn first_fields(line: &[u8], count: usize) -> &[u8] {
    let mut end = 0;
    for _ in 0..count {
        end = find_separator(&line[end..]).map_or(line.len(), |offset| end + offset + SEPARATOR.len());
    }
    &line[..end]
}

/// Interleaves old and new lines.
struct Merger<'a, W> {
    out: W,
    /// The new lines that are still to be written.
    lines: &'a [Vec<u8>],
    /// The end for new lines, and for an old last line that lacks one. It becomes CR LF once the first line
    /// of a block ends that way.
    line_end: &'static [u8],
}

impl<W: Write> Merger<'_, W> {
    /// Copies the kept lines of a block. In a sorted table, each is preceded by the new lines that sort
    /// before it.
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

    /// Writes the next new lines, for as long as they are due.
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
            // Each source has a flag that says whether its line is new. This gives the sorted lines whose
            // flags are among the `wanted` ones.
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

//! Copying a table with new lines in it, a block at a time.

use std::io::{self, Write};
use std::path::Path;

use bstr::ByteSlice;

use crate::error::{Error, Result};
use crate::io::{Blocks, GzipWriter, Input, Output};
use crate::progress::Progress;

/// Writes the `old` table, if any, with the sorted `lines`: in their places if it is sorted, and
/// otherwise at the end. The caller commits the output.
pub fn write(
    old: Option<(&Path, bool)>,
    lines: &[String],
    path: &Path,
    progress: &dyn Progress,
) -> Result<Output> {
    let mut merger = Merger { out: GzipWriter::new(Output::create(path)?), lines, line_end: "\n" };
    if let Some((table, is_sorted)) = old {
        Blocks::new(Input::open(table)?)
            .for_each(progress, |block| merger.copy(&block.bytes, is_sorted).map_err(Error::io(path)))?;
    }
    merger.insert_while(|_| true).and_then(|()| merger.out.finish()).map_err(Error::io(path))
}

struct Merger<'a, W> {
    out: W,
    lines: &'a [String],
    line_end: &'static str,
}

impl<W: Write> Merger<'_, W> {
    fn copy(&mut self, block: &[u8], is_sorted: bool) -> io::Result<()> {
        if block.lines_with_terminator().next().is_some_and(|line| line.ends_with(b"\r\n")) {
            self.line_end = "\r\n";
        }
        for line in block.lines_with_terminator() {
            if is_sorted {
                self.insert_while(|new| new < line)?;
            }
            self.out.write_all(line)?;
        }
        if block.ends_with(b"\n") { Ok(()) } else { self.out.write_all(self.line_end.as_bytes()) }
    }

    fn insert_while(&mut self, is_due: impl Fn(&[u8]) -> bool) -> io::Result<()> {
        while let Some((line, rest)) = self.lines.split_first().filter(|(line, _)| is_due(line.as_bytes())) {
            write!(self.out, "{line}{}", self.line_end)?;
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
        let mut merger = Merger { out: Vec::new(), lines, line_end: "\n" };
        merger.copy(old.as_bytes(), is_sorted).unwrap();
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

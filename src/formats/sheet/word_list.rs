//! A list of words that is answered as it arrives.

use std::path::Path;

use super::rows::{is_unfinished, rows, separator, sheet_lines, unguarded};
use super::{Header, Row, Sheet, maybe_title, number};
use crate::error::Result;
use crate::io::{Blocks, Input, is_rereadable};
use crate::progress::Progress;

pub struct WordList<'a> {
    path: &'a Path,
    blocks: Blocks,
    /// The first rows to arrive decide it.
    layout: Option<Layout>,
    lines_read: usize,
    progress: &'a dyn Progress,
}

#[derive(Clone, Copy)]
struct Layout {
    separator: &'static str,
    column: usize,
    /// Otherwise a line such as "New York" is one entry.
    has_spaced_columns: bool,
}

impl<'a> WordList<'a> {
    pub fn open(path: &'a Path, progress: &'a dyn Progress) -> Result<Self> {
        let input = Input::open_text(path)?;
        input.announce(progress);
        Ok(Self { path, blocks: Blocks::new(input), layout: None, lines_read: 0, progress })
    }

    /// The words that have arrived, or `None` at the end.
    pub fn next_words(&mut self) -> Result<Option<Vec<String>>> {
        self.blocks.input().report(self.progress);
        let mut lines = Vec::new();
        if !self.read_into(&mut lines)? {
            return Ok(None);
        }
        let separator = self.layout.map_or_else(|| separator(&lines), |layout| layout.separator);
        // Whoever writes to a pipe may be waiting for the answer.
        while is_rereadable(self.path) && is_unfinished(&lines, separator) && self.read_into(&mut lines)? {}
        let (mut rows, layout) = match self.layout {
            Some(layout) => (rows(&lines, separator), layout),
            None => {
                let mut sheet = Sheet::of(self.path, &lines, separator);
                sheet.find_header(&Default::default());
                if let (None, [first, _, ..]) = (&sheet.header, &sheet.rows[..])
                    && Header::is_possible(first)
                {
                    self.progress.note(&maybe_title(self.path, first, "a word"));
                }
                let has_spaced_columns = self.has_spaced_columns(&sheet);
                let layout = Layout { separator, column: sheet.word_column(), has_spaced_columns };
                (sheet.rows, *self.layout.insert(layout))
            }
        };
        rows.retain(|row| !row.is_comment());
        rows.iter_mut().for_each(|row| row.line += self.lines_read);
        self.lines_read += lines.len();
        if let Some(row) = rows.iter().find(|row| layout.word(row).is_none()) {
            let (path, column) = (self.path.display(), layout.column + 1);
            self.progress.note(&format!(
                "{path}:{}: rows with nothing in column {column} are skipped, such as {}",
                row.line,
                row.quoted()
            ));
        }
        Ok(Some(rows.iter().filter_map(|row| layout.word(row)).collect()))
    }

    fn read_into(&mut self, lines: &mut Vec<String>) -> Result<bool> {
        let Some(block) = self.blocks.next_available()? else { return Ok(false) };
        let arrived = block.text_lines(self.path)?.map(|(_, line)| line.to_owned()).collect();
        lines.extend(sheet_lines(self.path, block.first_line, arrived)?);
        Ok(true)
    }

    /// Spaces part columns if most rows have several. Unless a header or a count confirms it, the user is told.
    fn has_spaced_columns(&self, sheet: &Sheet) -> bool {
        let mut wide = sheet.rows.iter().filter(|row| row.cells.len() > 1);
        let has_columns = 2 * wide.clone().count() > sheet.rows.len();
        let doubtful = wide.find(|row| row.is_spaced && number(&row.cells[1]).is_none());
        if let Some(row) = doubtful.filter(|_| has_columns && sheet.header.is_none()) {
            self.progress.note(&format!(
                "{}:{}: {} is read as columns, of which the first is the word; end a phrase with a tab",
                self.path.display(),
                row.line,
                row.quoted()
            ));
        }
        has_columns
    }
}

impl Layout {
    fn word(self, row: &Row) -> Option<String> {
        if row.is_spaced && !self.has_spaced_columns {
            return Some(row.cells.join(" "));
        }
        row.cells
            .get(self.column)
            .filter(|cell| !cell.is_empty())
            .map(|cell| unguarded(cell).replace('\n', " "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Notes, file};

    fn read(content: &str) -> (Vec<String>, String) {
        let (file, notes) = (file(content), Notes::default());
        let mut list = WordList::open(file.path(), &notes).unwrap();
        (std::iter::from_fn(|| list.next_words().unwrap()).flatten().collect(), notes.text())
    }

    #[test]
    fn a_space_parts_columns_only_where_most_lines_have_columns() {
        assert_eq!(
            read("New York\nO&apos;Hare\n"),
            (vec!["New York".into(), "O&apos;Hare".into()], "".into())
        );
        assert_eq!(read("Haus 12\nHund 3\n"), (vec!["Haus".into(), "Hund".into()], "".into()));
        let (words, notes) = read("Haus house\nHund\tdog\n");
        assert_eq!(words, ["Haus", "Hund"]);
        assert!(notes.contains(":1: \"Haus house\" is read as columns"), "{notes}");
    }

    #[test]
    fn a_first_word_that_may_be_a_heading_is_named() {
        let (words, notes) = read("Word\nHaus\n");
        assert_eq!(words, ["Word", "Haus"]);
        assert!(notes.contains(":1: \"Word\" is read as a word"), "{notes}");
    }

    #[test]
    fn a_count_is_no_word_and_a_number_is_one() {
        assert_eq!(read("1984\t1\tnumber\n777\t1\tnumber\n").0, ["1984", "777"]);
        assert_eq!(read("Boeing 747\nHund\nZug\n").0, ["Boeing 747", "Hund", "Zug"]);
        assert_eq!(read("a\rb\t2\tcontent\n").0, ["a\rb"]);
    }

    #[test]
    fn empty_cells_hide_no_word() {
        for content in ["Haus;\nHund;\n", "\tHaus\n\tHund\n", "sep=,\nword,note\nHaus,\nHund,\n"] {
            assert_eq!(read(content), (vec!["Haus".into(), "Hund".into()], "".into()), "{content:?}");
        }
        assert!(read("Haus\t1\n\tHund\n").1.contains(":2: rows with nothing in column 1 are skipped"));
    }

    #[test]
    fn a_long_cell_may_span_two_reads() {
        let (words, _) = read(&"Haus,\"a note\nof\nfour\nlines\"\n".repeat(30_000));
        assert_eq!(words, vec!["Haus"; 30_000]);
    }
}

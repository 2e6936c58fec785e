//! Reads the list of words for `lexfill translate`, batch by batch as its lines arrive.
//!
//! The list may be a pipe whose writer waits for each answer, so it cannot be loaded whole like other
//! sheets. The first batch decides the separator, the header and the column of words.

use std::path::Path;

use super::cell::{parse_number, undo_spreadsheet_escapes};
use super::header_detection::may_head_word_list;
use super::load::Sheet;
use super::row::Row;
use super::rows::{guess_separator, may_end_inside_cell, split_or_refuse_bare_crs, split_rows};
use crate::error::Result;
use crate::io::{Blocks, Input, is_rereadable};
use crate::progress::Progress;

/// An open list of words.
pub struct WordList<'a> {
    path: &'a Path,
    blocks: Blocks,
    /// It is `None` until the first batch has arrived.
    layout: Option<ListLayout>,
    /// The number of lines in all earlier batches.
    lines_read: usize,
    progress: &'a dyn Progress,
}

/// Where the rows of a list have their words.
#[derive(Clone, Copy)]
struct ListLayout {
    separator: &'static str,
    word_column: usize,
    /// Whether spaces separate columns in a line that has neither the separator nor a tab, as in "Haus 12".
    /// If not, a line such as "New York" is one phrase. It is true if most rows of the first batch have
    /// several cells.
    spaces_separate_columns: bool,
}

impl<'a> WordList<'a> {
    pub fn open(path: &'a Path, progress: &'a dyn Progress) -> Result<Self> {
        let input = Input::open_text(path)?;
        input.announce(progress);
        Ok(Self { path, blocks: Blocks::new(input), layout: None, lines_read: 0, progress })
    }

    /// Waits for at least one line, and returns the words that have arrived since the last call. There may be
    /// none, as after a comment. Returns `None` at the end of the list.
    pub fn next_words(&mut self) -> Result<Option<Vec<String>>> {
        self.blocks.input().report(self.progress);
        let mut lines = Vec::new();
        if !self.append_arrived_lines(&mut lines)? {
            return Ok(None);
        }
        let separator = self.layout.map_or_else(|| guess_separator(&lines), |layout| layout.separator);
        // A quoted cell may span lines. In an ordinary file, read on until the cell is closed. In a pipe, do
        // not: its writer may be waiting for our answer.
        while is_rereadable(self.path) && may_end_inside_cell(&lines, separator) {
            if !self.append_arrived_lines(&mut lines)? {
                break;
            }
        }

        let (mut rows, layout) = match self.layout {
            Some(layout) => (split_rows(&lines, separator), layout),
            None => self.read_first_batch(&lines, separator),
        };
        self.layout = Some(layout);
        rows.retain(|row| !row.is_comment());

        if let Some(row) = rows.iter().find(|row| layout.word_in(row).is_none()) {
            self.progress.note(&format!(
                "{}:{}: rows with nothing in column {} are skipped, such as {}",
                self.path.display(),
                self.lines_read + row.line,
                layout.word_column + 1,
                row.quoted()
            ));
        }
        self.lines_read += lines.len();
        Ok(Some(rows.iter().filter_map(|row| layout.word_in(row)).collect()))
    }

    /// Waits for more lines and appends them. Returns false at the end of the input. If the input starts with
    /// a single line that has CRs inside, as a file with old Mac line ends does, that line is split at them.
    /// Elsewhere such a CR is an error. The lines that `lexfill oov` prints are exempt from both.
    fn append_arrived_lines(&mut self, lines: &mut Vec<String>) -> Result<bool> {
        let Some(block) = self.blocks.next_available()? else { return Ok(false) };
        let arrived = block.text_lines(self.path)?.map(|(_, line)| line.to_owned()).collect();
        lines.extend(split_or_refuse_bare_crs(self.path, block.first_line, arrived)?);
        Ok(true)
    }

    /// Returns the first batch's rows below any header, and the layout that they show.
    fn read_first_batch(&self, lines: &[String], separator: &'static str) -> (Vec<Row>, ListLayout) {
        let sheet = Sheet::of_lines(self.path, lines, separator).with_header_detected();
        if sheet.header.is_none() && sheet.rows.len() > 1 && may_head_word_list(&sheet.rows[0]) {
            self.progress.note(&sheet.rows[0].possible_title_note(self.path, "a word"));
        }

        // A line without a separator has been split at its spaces, so it is a wide row if it has several
        // words.
        let wide_rows = sheet.rows.iter().filter(|row| row.cells.len() > 1).count();
        let spaces_separate_columns = 2 * wide_rows > sheet.rows.len();
        if spaces_separate_columns && sheet.header.is_none() {
            self.note_possible_phrase(&sheet.rows);
        }

        let layout = ListLayout { separator, word_column: sheet.word_column(), spaces_separate_columns };
        (sheet.rows, layout)
    }

    /// Warns of the first row that was split at its spaces but may be a phrase, since its second cell is no
    /// number, as a count would be.
    fn note_possible_phrase(&self, rows: &[Row]) {
        let may_be_phrase = |row: &&Row| {
            row.is_split_at_spaces && row.cells.get(1).is_some_and(|cell| parse_number(cell).is_none())
        };
        if let Some(row) = rows.iter().find(may_be_phrase) {
            self.progress.note(&format!(
                "{}:{}: {} is read as columns, of which the first is the word; end a phrase with a tab",
                self.path.display(),
                row.line,
                row.quoted()
            ));
        }
    }
}

impl ListLayout {
    /// Returns the row's word or phrase, or `None` if its cell is empty. Moses' escapes are left as they are.
    fn word_in(self, row: &Row) -> Option<String> {
        if row.is_split_at_spaces && !self.spaces_separate_columns {
            return Some(row.cells.join(" "));
        }
        row.cell(self.word_column).map(|cell| undo_spreadsheet_escapes(cell).replace('\n', " "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Notes, file};

    /// Returns the words and the notes.
    fn read(content: &str) -> (Vec<String>, String) {
        let file = file(content);
        let notes = Notes::default();
        let mut list = WordList::open(file.path(), &notes).unwrap();
        (std::iter::from_fn(|| list.next_words().unwrap()).flatten().collect(), notes.text())
    }

    #[test]
    fn a_space_separates_columns_only_where_most_lines_have_columns() {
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
    fn a_first_word_that_may_be_a_heading_is_reported() {
        let (words, notes) = read("Word\nHaus\n");
        assert_eq!(words, ["Word", "Haus"]);
        assert!(notes.contains(":1: \"Word\" is read as a word"), "{notes}");
    }

    #[test]
    fn a_word_may_be_a_number_end_in_one_or_hold_a_cr() {
        // Lines of a word, a count and a class are what `lexfill oov` prints. Only they may hold a CR.
        assert_eq!(read("1984\t1\tnumber\n777\t1\tnumber\n").0, ["1984", "777"]);
        assert_eq!(read("Boeing 747\nHund\nZug\n").0, ["Boeing 747", "Hund", "Zug"]);
        assert_eq!(read("a\rb\t2\tcontent\n").0, ["a\rb"]);
    }

    #[test]
    fn empty_columns_are_passed_over_and_a_row_without_a_word_is_reported() {
        // "sep=," is Excel's hint at the separator, and is no row. "word,note" is a header.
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

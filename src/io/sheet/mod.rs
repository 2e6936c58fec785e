//! Rows and columns as people save them: tabs, commas, semicolons or spaces, with or without a
//! title, a header, quotes and empty rows.

mod header;
mod rows;
mod word_list;

use std::path::{Path, PathBuf};

use self::header::{SOURCE_HEADINGS, TARGET_HEADINGS, heading, is_among, is_header};
pub use self::rows::{Row, cell};
use self::rows::{refuse_odd_line_ends, rows, separator};
pub use self::word_list::WordList;
use super::{Blocks, Input};
use crate::error::{Result, quoted};
use crate::progress::Progress;
use crate::text::counted;

/// A title and a header come within this many rows.
const PREAMBLE_ROWS: usize = 6;

pub struct Sheet {
    path: PathBuf,
    /// The header's cells in lower case, if there is one.
    pub headings: Option<Vec<String>>,
    pub rows: Vec<Row>,
}

impl Sheet {
    pub fn open(path: &Path) -> Result<Self> {
        Self::read(Input::open_text(path)?)
    }

    pub fn read(input: Input) -> Result<Self> {
        let path = &input.path().to_owned();
        let lines = Blocks::new(input).into_lines()?;
        refuse_odd_line_ends(path, 1, &lines)?;
        Ok(Self::of(path, &lines, separator(&lines)))
    }

    fn of(path: &Path, lines: &[String], separator: char) -> Self {
        let mut rows = rows(lines, separator);
        let header = rows.iter().take(PREAMBLE_ROWS).position(is_header);
        let headings = header.map(|at| rows[at].cells.iter().map(|cell| heading(cell)).collect());
        rows.drain(..header.map_or(0, |at| at + 1));
        Self { path: path.to_owned(), headings, rows }
    }

    /// The column of a list's words.
    pub fn word_column(&self) -> usize {
        self.column(SOURCE_HEADINGS).unwrap_or(0)
    }

    /// The column whose heading is one of the space-separated `names`.
    pub fn column(&self, names: &str) -> Option<usize> {
        self.headings.as_ref()?.iter().position(|heading| is_among(heading, names))
    }

    /// The columns of the source and the target word.
    pub fn pair_columns(&self) -> (usize, usize) {
        self.column(SOURCE_HEADINGS).zip(self.column(TARGET_HEADINGS)).unwrap_or((0, 1))
    }

    /// Whether the row has one source and one target.
    pub fn is_pair(&self, row: &Row) -> bool {
        let (source, target) = self.pair_columns();
        let has = |at: usize| row.cells.get(at).is_some_and(|cell| !cell.is_empty() && !cell.contains('\n'));
        // Without a separator, nothing tells which side a third word belongs to.
        let is_ambiguous = row.is_spaced
            && self.headings.as_ref().is_none_or(|headings| headings.len() != row.cells.len())
            && row.cells.get(2).is_some_and(|cell| number(cell).is_none());
        has(source) && has(target) && !is_ambiguous
    }

    /// The rows that are pairs. The others, such as a title, are reported.
    pub fn into_pairs(mut self, progress: &dyn Progress) -> Vec<Row> {
        let rows = std::mem::take(&mut self.rows).into_iter();
        let (pairs, others): (Vec<Row>, Vec<Row>) = rows.partition(|row| self.is_pair(row));
        if let Some(first) = others.first() {
            progress.note(&format!(
                "{}: skipped {} without a clear pair, such as line {}: {}",
                self.path.display(),
                counted(others.len(), "line"),
                first.line,
                quoted(first.cells.join(" "))
            ));
        }
        pairs
    }
}

/// A number with a decimal point or a decimal comma, or a percentage.
pub fn number(cell: &str) -> Option<f32> {
    let (digits, unit) = cell.strip_suffix('%').map_or((cell, 1.0), |digits| (digits.trim_end(), 100.0));
    digits.replace(',', ".").parse::<f32>().ok().map(|value| value / unit).filter(|value| value.is_finite())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{assert_fails, file};

    fn pairs(content: impl AsRef<[u8]>) -> Vec<(String, String)> {
        let sheet = Sheet::open(file(content).path()).unwrap();
        let (source, target) = sheet.pair_columns();
        sheet
            .into_pairs(&crate::progress::Silent)
            .iter()
            .map(|row| (row.cells[source].clone(), row.cells[target].clone()))
            .collect()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_pairs() {
        let clean = pairs("Haus\thouse\ngrün\tgreen\n");
        assert_eq!(clean, [("Haus".into(), "house".into()), ("grün".into(), "green".into())]);
        for saved in [
            "Haus house\ngrün\tgreen",
            "\u{feff}Haus,house\r\n,\r\ngrün, green\r\n",
            "\"Haus\";\"house\";0,5\n\n\"grün\";\"green\";0,25\n",
            "Haus house 0,5\ngrün green 0,25\n",
            "My own word list,\n,\nSource word,Target word\nHaus,house\ngrün,green\n",
            "Words to learn today\nHaus\thouse\ngrün\tgreen\n",
            "German\tEnglish\n\"Haus\"\t\"house\"\ngrün \t green\t\n",
            "Haus,house,\"a note,\r\n\r\nsaid \"\"so\"\"\"\r\ngrün,\"green\n\",\"one\ntwo\nthree\"\r\n",
            "\"Source\nword\"\tTarget\tNote\nHaus\thouse\t\"one\ntwo\"\ngrün\tgreen\n",
            "id;TARGET;SOURCE\n1;house;Haus\n2;green;grün\n",
        ] {
            assert_eq!(pairs(saved), clean, "{saved:?}");
        }
        let utf16: Vec<u8> =
            "\u{feff}Haus\thouse\r\ngrün\tgreen\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(pairs(utf16), clean);
    }

    #[test]
    fn a_pair_that_looks_like_a_header_is_kept() {
        assert_eq!(pairs("source\tsource\nWort\tword\n").len(), 2);
    }

    #[test]
    fn stray_quotes_between_tabs_are_words() {
        let found = pairs("a\t\"\n\"\tb\nc\t\"d\ne\tf\"\n");
        let expected = [("a", "\""), ("\"", "b"), ("c", "\"d"), ("e", "f\"")];
        assert_eq!(found, expected.map(|(source, target)| (source.into(), target.into())));
    }

    #[test]
    fn bare_carriage_returns_are_named() {
        assert_fails(Sheet::open(file("a\tb\rc\td\r").path()), "bare CR");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn written_cells_come_back(source in "[a\",;|]{1,5}", target in "[b\",;|]{1,5}") {
            let written = format!("{}\t{}\n", cell(&source), cell(&target));
            prop_assert_eq!(pairs(written), [(source, target)]);
        }
    }
}

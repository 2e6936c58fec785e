//! Rows and columns as people save them: tabs, commas, semicolons or spaces, with or without a
//! title, a header, quotes and empty rows.

use std::path::Path;

use super::{Blocks, Input};
use crate::error::{Error, Result};
use crate::text::{fold, tokens};

/// In order of preference: a semicolon file may have decimal commas on every line.
const SEPARATORS: [u8; 4] = *b"\t;,|";
/// A title and a header come within this many rows.
const PREAMBLE_ROWS: usize = 6;

const SOURCE_HEADINGS: &str = "source src word words term token headword lemma from";
const TARGET_HEADINGS: &str = "target tgt trg translation translations to";
const OTHER_HEADINGS: &str = "probability prob score weight inverse signal count class note comment";
const LANGUAGES: &str = "arabic catalan chinese czech danish dutch english finnish french german greek hebrew \
    hindi hungarian indonesian italian japanese korean norwegian polish portuguese romanian russian spanish \
    swedish tamil turkish ukrainian ar ca cs da de el en es fi fr hi hu it ja ko nl pl pt ro ru sv tr uk zh";

#[derive(Debug, PartialEq)]
pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
    /// The line had no separator, so each word became a cell.
    pub is_spaced: bool,
}

pub struct Sheet {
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
        Ok(Self::of(&lines, separator(&lines)))
    }

    fn of(lines: &[String], separator: u8) -> Self {
        let mut rows = rows(lines, separator);
        let header = rows.iter().take(PREAMBLE_ROWS).position(is_header);
        let headings = header.map(|at| rows[at].cells.iter().map(|cell| heading(cell)).collect());
        rows.drain(..header.map_or(0, |at| at + 1));
        Self { headings, rows }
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

    /// In a sheet of pairs without a header, drops the leading rows that can only be a title.
    pub fn skip_title(&mut self) {
        let is_pair = |row: &Row| row.cells.len() == 2 || (row.cells.len() > 2 && !row.is_spaced);
        let is_scored = |row: &Row| row.cells.get(2).is_some_and(|cell| number(cell).is_some());
        let first = self.rows.iter().take(PREAMBLE_ROWS).position(|row| is_pair(row) || is_scored(row));
        if self.headings.is_none() {
            self.rows.drain(..first.unwrap_or(0));
        }
    }
}

/// The words of a list that arrives in parts. The first part decides the separator and the column.
#[derive(Default)]
pub struct WordColumn {
    layout: Option<(u8, usize)>,
    lines_read: usize,
}

impl WordColumn {
    pub fn read(&mut self, path: &Path, lines: &[String]) -> Result<Vec<String>> {
        refuse_odd_line_ends(path, self.lines_read + 1, lines)?;
        self.lines_read += lines.len();
        let (rows, column) = if let Some((separator, column)) = self.layout {
            (rows(lines, separator), column)
        } else {
            let separator = separator(lines);
            let sheet = Sheet::of(lines, separator);
            let column = sheet.word_column();
            self.layout = Some((separator, column));
            (sheet.rows, column)
        };
        let cells = rows.into_iter().filter_map(|row| row.cells.into_iter().nth(column));
        Ok(cells.filter(|cell| !cell.is_empty()).collect())
    }
}

fn refuse_odd_line_ends(path: &Path, first_line: usize, lines: &[String]) -> Result<()> {
    let Some(at) = lines.iter().position(|line| line.trim_end().contains(['\r', '\0'])) else {
        return Ok(());
    };
    let problem = "the line holds a bare CR or a NUL, as old Mac files and UTF-16 without a mark do";
    Err(Error::at_line(path, first_line + at, problem, "save the file as UTF-8 with LF or CRLF line ends"))
}

fn rows(lines: &[String], separator: u8) -> Vec<Row> {
    let rows = (1..).zip(lines).map(|(number, line)| split(number, line, separator));
    rows.filter(|row| !row.cells.is_empty()).collect()
}

/// A number with a decimal point or a decimal comma, or a percentage.
pub fn number(cell: &str) -> Option<f32> {
    let (digits, unit) = cell.strip_suffix('%').map_or((cell, 1.0), |digits| (digits.trim_end(), 100.0));
    digits.replace(',', ".").parse::<f32>().ok().map(|value| value / unit).filter(|value| value.is_finite())
}

/// A cell for a tab-separated file, quoted only if [`Sheet`] would otherwise take its quotes off.
pub fn cell(text: &str) -> String {
    if unquoted(text).is_some() { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.to_owned() }
}

/// The inside of a cell that a spreadsheet has quoted.
pub fn unquoted(cell: &str) -> Option<String> {
    let inner = cell.strip_prefix('"')?.strip_suffix('"')?;
    (!inner.replace("\"\"", "").contains('"')).then(|| inner.replace("\"\"", "\""))
}

/// The first separator that at least half of the lines have; tabs otherwise.
fn separator(lines: &[String]) -> u8 {
    let filled = lines.iter().filter(|line| !line.trim().is_empty()).count();
    let separates = |line: &str, separator: u8| {
        let is_decimal_mark = |around: &[u8]| around[0].is_ascii_digit() && around[2].is_ascii_digit();
        line.as_bytes()
            .windows(3)
            .any(|around| around[1] == separator && !(separator == b',' && is_decimal_mark(around)))
    };
    let is_usual =
        |&separator: &u8| 2 * lines.iter().filter(|line| separates(line, separator)).count() >= filled;
    SEPARATORS.into_iter().find(is_usual).unwrap_or(b'\t')
}

fn split(line: usize, text: &str, separator: u8) -> Row {
    let is_spaced = !text.as_bytes().contains(&separator) && !text.contains('\t');
    let plain = |cell: &str| unquoted(cell.trim_ascii()).unwrap_or_else(|| cell.to_owned());
    let cells: Vec<String> = if is_spaced {
        tokens(&plain(text)).map(plain).collect()
    } else if separator == b'\t' || !text.as_bytes().contains(&separator) {
        // Scripts write tabs without quoting, so a lone quote is a word here, unlike in CSV.
        text.split('\t').map(plain).collect()
    } else {
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(separator).has_headers(false).buffer_capacity(text.len() + 1);
        let record = reader.from_reader(text.as_bytes()).into_records().flatten().next();
        record.unwrap_or_default().iter().map(str::to_owned).collect()
    };
    let mut cells: Vec<String> = cells.iter().map(|cell| cell.trim_ascii().to_owned()).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    Row { line, cells, is_spaced }
}

/// "Source word" and "source_text" are both "source".
fn heading(cell: &str) -> String {
    let folded = fold(cell);
    let words: Vec<&str> =
        folded.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    match words[..] {
        [word] | [word, "word" | "words" | "term" | "text" | "phrase" | "language"] => word.to_owned(),
        _ => folded.into_owned(),
    }
}

fn is_among(word: &str, names: &str) -> bool {
    tokens(names).any(|name| name == word)
}

/// Two different headings: "source source" is a pair of a French dictionary.
fn is_header(row: &Row) -> bool {
    let headings: Vec<String> = row.cells.iter().map(|cell| heading(cell)).collect();
    let count = |names: &str| headings.iter().filter(|heading| is_among(heading, names)).count();
    let names_columns = count(SOURCE_HEADINGS) > 0 && count(TARGET_HEADINGS) + count(OTHER_HEADINGS) > 0;
    let names_languages = headings.len() >= 2
        && headings[0] != headings[1]
        && headings[..2].iter().all(|heading| is_among(heading, LANGUAGES));
    let is_title = row.is_spaced
        && count(SOURCE_HEADINGS) + count(TARGET_HEADINGS) + count(OTHER_HEADINGS) + count(LANGUAGES)
            < headings.len();
    (names_columns || names_languages) && !is_title
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{assert_fails, file};

    fn pairs(content: impl AsRef<[u8]>) -> Vec<(String, String)> {
        let mut sheet = Sheet::open(file(content).path()).unwrap();
        sheet.skip_title();
        let (source, target) = sheet.pair_columns();
        sheet.rows.iter().map(|row| (row.cells[source].clone(), row.cells[target].clone())).collect()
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

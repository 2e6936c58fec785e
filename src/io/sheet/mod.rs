//! Rows and columns as people save them: tabs, commas, semicolons or spaces, with or without a
//! title, a header, quotes and empty rows.

mod header;
mod rows;
mod word_list;

use std::path::{Path, PathBuf};

pub use self::header::Header;
pub use self::rows::{Row, cell};
use self::rows::{rows, separator, sheet_lines};
pub use self::word_list::WordList;
use super::{Blocks, Input};
use crate::error::Result;
use crate::progress::Progress;
use crate::text::counted;

/// What a spreadsheet saves for a formula that failed.
const FAILED_FORMULAS: [&str; 5] = ["#N/A", "#NV", "#NAME?", "#REF!", "#VALUE!"];

pub struct Sheet {
    path: PathBuf,
    pub separator: char,
    pub header: Option<Header>,
    /// Without a header, the first column that in most rows is neither empty nor their number.
    pub first_column: usize,
    pub rows: Vec<Row>,
}

impl Sheet {
    pub fn open(path: &Path) -> Result<Self> {
        Self::read(Input::open_text(path)?)
    }

    pub fn read(input: Input) -> Result<Self> {
        let path = &input.path().to_owned();
        let lines = sheet_lines(path, 1, Blocks::new(input).into_lines()?)?;
        Ok(Self::of(path, &lines, separator(&lines)))
    }

    fn of(path: &Path, lines: &[String], separator: char) -> Self {
        let mut rows = rows(lines, separator);
        let header = Header::take(&mut rows);
        let mut indents: Vec<usize> = rows.iter().map(indent).collect();
        indents.sort_unstable();
        let first_column = indents.get(indents.len().saturating_sub(1) / 2).copied().unwrap_or(0);
        Self { path: path.to_owned(), separator, header, first_column, rows }
    }

    /// The column of a list's words.
    pub fn word_column(&self) -> usize {
        self.header.as_ref().and_then(Header::source).unwrap_or(self.first_column)
    }

    /// The columns of the source and the target word.
    pub fn pair_columns(&self) -> (usize, usize) {
        self.header.as_ref().and_then(Header::pair).unwrap_or((self.first_column, self.first_column + 1))
    }

    /// Tells whether a row has one source and one target.
    pub fn pair_test(&self) -> impl Fn(&Row) -> bool + use<> {
        let (source, target) = self.pair_columns();
        let width = self.header.as_ref().map(|header| header.headings().len());
        move |row| {
            let cell = |at: usize| row.cells.get(at).filter(|cell| !cell.is_empty() && !cell.contains('\n'));
            // Without a separator, nothing tells which side a third word belongs to.
            let is_ambiguous = row.is_spaced
                && width != Some(row.cells.len())
                && row.cells.get(2).is_some_and(|cell| number(cell).is_none());
            let is_meant =
                |(source, target): (_, &String)| source == target || !FAILED_FORMULAS.contains(&&**target);
            !is_ambiguous && cell(source).zip(cell(target)).is_some_and(is_meant)
        }
    }

    /// The rows that are pairs. The others, such as a title, are reported.
    pub fn into_pairs(self, progress: &dyn Progress) -> Vec<Row> {
        let is_pair = self.pair_test();
        let (pairs, others): (Vec<Row>, Vec<Row>) = self.rows.into_iter().partition(is_pair);
        if let Some(first) = others.first() {
            progress.note(&format!(
                "{}: skipped {} without a clear pair, such as line {}: {}",
                self.path.display(),
                counted(others.len(), "line"),
                first.line,
                first.quoted()
            ));
        }
        if let [first, rest @ ..] = &pairs[..]
            && first.is_spaced
            && !rest.is_empty()
            && rest.iter().all(|row| !row.is_spaced)
        {
            progress.note(&maybe_title(&self.path, first, "a pair"));
        }
        pairs
    }
}

fn maybe_title(path: &Path, row: &Row, reading: &str) -> String {
    let (path, text) = (path.display(), row.quoted());
    format!("{path}:{}: {text} is read as {reading}; if it is a heading, put \"# \" before it", row.line)
}

/// How many cells at the left are empty, or number a pair of words.
fn indent(row: &Row) -> usize {
    let is_word = |cell: &str| number(cell).is_none();
    match &row.cells[..] {
        [id, source, target, ..]
            if !row.is_spaced && id.parse::<usize>().is_ok() && is_word(source) && is_word(target) =>
        {
            1
        }
        cells => cells.iter().take_while(|cell| cell.is_empty()).count(),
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
    use crate::testing::{Notes, assert_fails, file};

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
            "sep=;\n;Haus;house\n# a comment\n;grün;green\n",
            "1,Haus,house\n2,grün,green\n3,Boot,#N/A\n",
            "Meine Liste\n1\tHaus\thouse\n2\tBoot\t\n3\tgrün\tgreen\n4\tZug\t#N/A\n",
            "id\tDeutsch\tEnglisch\n1\tHaus\thouse\n2\tgrün\tgreen\n",
            "Source language,Target language,Source term,Target term\nde,en,Haus,house\nde,en,grün,green\n",
            "Source language;Target language\nHaus;house\ngrün;green\n",
            "| Quelle | Ziel |\n|---|:---|\n| Haus | house |\n| grün | green |\n",
            "source,target\rHaus,house\r\rgrün,green\r",
            "Haus ||| house\ngrün ||| green\n",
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
        for content in [
            "source\tsource\nWort\tword\n",
            "Deutsch\tGerman\na\tb\n",
            "que\tthat\nes\tit\n",
            "Kuh\tcow\nmot\tnote\n",
            "deutsch\tEnglish\t0.1\na\tb\t1\n",
        ] {
            assert_eq!(pairs(content).len(), 2, "{content:?}");
        }
    }

    #[test]
    fn stray_quotes_between_tabs_are_words() {
        let found = pairs("a\t\"\n\"\tb\nc\t\"d\ne\tf\"\n");
        let expected = [("a", "\""), ("\"", "b"), ("c", "\"d"), ("e", "f\"")];
        assert_eq!(found, expected.map(|(source, target)| (source.into(), target.into())));
    }

    #[test]
    fn mixed_line_ends_are_named() {
        assert_fails(Sheet::open(file("a\r\tb\nc\r\td\n").path()), "bare CR");
    }

    #[test]
    fn a_first_pair_that_may_be_a_title_is_named() {
        let notes = |content: &str| {
            let notes = Notes::default();
            Sheet::open(file(content).path()).unwrap().into_pairs(&notes);
            notes.text()
        };
        assert!(
            notes("My glossary\nHaus,house\nHund,dog\n").contains(":1: \"My glossary\" is read as a pair")
        );
        assert_eq!(notes("# My glossary\nHaus house\nHund\tdog\nZug train\n"), "");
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

//! Rows and columns as people save them: tabs, commas, semicolons or spaces, with or without a
//! title, a header, quotes and empty rows.

mod flags;
mod header;
mod headings;
pub(super) mod languages;
mod pairs;
mod remarks;
mod rows;
mod status;
mod term_columns;
mod word_list;
mod workbook;

use std::path::{Path, PathBuf};

pub use self::flags::Flags;
pub use self::header::Header;
pub use self::pairs::{FAILED_FORMULAS, Pairs, UNKNOWN_FORMAT};
pub use self::remarks::without_remarks;
pub use self::rows::{Row, cell, unguarded};
use self::rows::{rows, separator, sheet_lines};
pub use self::status::Status;
pub use self::term_columns::{ColumnNames, TermColumn};
pub use self::word_list::WordList;
pub use self::workbook::{Numbers, is_workbook};
use crate::error::Result;
use crate::io::{Blocks, Input};
use crate::language::Expected;
use crate::text::escape::unescape;

pub struct Sheet {
    pub path: PathBuf,
    separator: &'static str,
    pub header: Option<Header>,
    /// Without a header, the first column that in most rows is neither empty nor their number.
    first_column: usize,
    pub rows: Vec<Row>,
    /// The names of a workbook's sheets that were passed over.
    hidden_sheets: Vec<String>,
}

impl Sheet {
    pub fn open(path: &Path) -> Result<Self> {
        Self::load(path, Numbers::Exact).map(Self::with_header)
    }

    /// With its title and header still among the rows, since these depend on the languages expected.
    pub fn load(path: &Path, numbers: Numbers) -> Result<Self> {
        let mut input = Input::open_any(path)?;
        if is_workbook(&mut input)? {
            Self::of_workbook(input, numbers)
        } else {
            Self::read(input.into_text()?)
        }
    }

    /// For a list, whose header does not depend on languages.
    pub fn with_header(mut self) -> Self {
        self.find_header(&Expected::default());
        self
    }

    pub fn of_workbook(input: Input, numbers: Numbers) -> Result<Self> {
        let empty = Self::of(input.path(), &[], "\t");
        let workbook = workbook::read(input, numbers)?;
        Ok(Self { rows: workbook.rows, hidden_sheets: workbook.hidden_sheets, ..empty })
    }

    /// Like [`Self::load`], for text.
    pub fn read(input: Input) -> Result<Self> {
        let path = &input.path().to_owned();
        let lines = sheet_lines(path, 1, Blocks::new(input).into_lines()?)?;
        Ok(Self::of(path, &lines, separator(&lines)))
    }

    /// Every cell of the sheet, or of the column that its header names. Spaces part no entries.
    pub fn entries(&self) -> Vec<String> {
        let column =
            self.header.as_ref().map(|header| header.pair().map_or(self.word_column(), |(_, target)| target));
        let of_row = |row: &Row| match row.cell(column) {
            Some(cell) if !row.is_spaced => vec![cell.to_owned()],
            _ if row.is_spaced => vec![row.cells.join(" ")],
            _ => row.cells.clone(),
        };
        self.rows.iter().flat_map(of_row).map(|entry| unescape(&unguarded(&entry)).into_owned()).collect()
    }

    /// The column of a list's words.
    pub fn word_column(&self) -> usize {
        self.header.as_ref().and_then(Header::source).unwrap_or(self.first_column)
    }

    fn of(path: &Path, lines: &[String], separator: &'static str) -> Self {
        Self {
            path: path.to_owned(),
            separator,
            header: None,
            first_column: 0,
            rows: rows(lines, separator),
            hidden_sheets: Vec::new(),
        }
    }

    fn find_header(&mut self, expected: &Expected) {
        if self.header.is_none() {
            self.header = Header::take(&mut self.rows, expected);
        }
        self.rows.retain(|row| !row.is_comment());
        let mut indents: Vec<usize> = self.rows.iter().map(indent).collect();
        indents.sort_unstable();
        self.first_column = indents.get(indents.len().saturating_sub(1) / 2).copied().unwrap_or(0);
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
    use crate::language::Languages;
    use crate::testing::{Notes, assert_fails, file};

    fn read(
        content: impl AsRef<[u8]>,
        [source, target]: [&str; 2],
        notes: &Notes,
    ) -> Result<Vec<(String, String)>> {
        let stated = Languages { source_lang: source.parse().ok(), target_lang: target.parse().ok() };
        let mut pairs =
            Sheet::read(Input::open_text(file(content).path())?)?.pairs(&Expected::stated(&stated), notes)?;
        pairs.tidy(|_| false, notes);
        Ok(pairs.rows.iter().map(|row| pairs.sides(row).map(str::to_owned).into()).collect())
    }

    fn pairs(content: impl AsRef<[u8]>) -> Vec<(String, String)> {
        read(content, ["", ""], &Notes::default()).unwrap()
    }

    #[test]
    fn columns_and_rows_are_chosen_by_their_languages() {
        for saved in [
            "de,fr,en\nHaus,maison,house\n",
            "id;English (UK);English note;German term\n1;house;a building;Haus\n",
            "target_en\tsource_de\nhouse\tHaus\n",
            "eng\tdeu\nhouse\tHaus\n",
            "Haus,maison,de,fr\nHaus,house,DE,EN-US\n",
            "English,German,house,Haus\nFrench,German,maison,Haus\n",
            "source lang,target lang,source,target\nde,fr,Haus,maison\nen,de,house,Haus\n",
        ] {
            assert_eq!(
                read(saved, ["de", "en"], &Notes::default()).unwrap(),
                [("Haus".into(), "house".into())],
                "{saved}"
            );
        }
        assert_eq!(read("en\tis\nhouse\thús\n", ["is", "en"], &Notes::default()).unwrap()[0].0, "hús");
        assert_eq!(read("es\tit\nHaus\thouse\n", ["de", "en"], &Notes::default()).unwrap().len(), 2);
        assert_fails(
            read("fr,en\nmaison,house\n", ["de", "en"], &Notes::default()),
            "the source language is de",
        );
        assert_fails(
            read("de,fr,en\na,b,c\n", ["de", ""], &Notes::default()),
            "for the languages de, en, fr",
        );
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
            "Haus|||house\ngrün|||green\n",
            "Haus {n} :: house [arch.]\ngrün :: green\n",
            "# a list\tof words\n// from a book\nHaus = house\ngrün = green\n",
            "Haus house 0.9\nHaus NULL 0.1\n<eps> the 0.5\ngrün green 1\n",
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
            "Boot\tboat\t0.9\nes\tit\n",
            "en\tin\nes\tis\n",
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
            read(content, ["", ""], &notes).unwrap();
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

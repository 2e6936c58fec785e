//! Makes and parses the check in a review sheet's last column, such as `r1-8c1f20aa-5e0b77d3-41c2-9f03-7be1`.
//!
//! A check records what its row showed when it was written, so that edits can be found later. It holds
//! checksums and no words, so that a reviewer's "replace all" cannot change it. It starts with a letter,
//! so that a spreadsheet program leaves it as it is.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use super::row::ReviewRow;

/// Matches a check at the start of a cell, with a group for each of its fields.
static CHECK: LazyLock<Regex> = LazyLock::new(|| {
    let (long, short) = ("([0-9a-f]{8})", "([0-9a-f]{4})");
    Regex::new(&format!("^r([0-9]{{1,9}})-{long}-{long}-{short}-{short}-{short}((?:-t[0-9a-f]{{4}})?)"))
        .expect("a valid pattern")
});

/// A sheet's round of review, and the checksums of one row's cells. A field of 16 bits holds the lower half
/// of its checksum.
#[derive(Clone, Copy)]
pub(super) struct Check {
    /// The first sheet has round 1. A later one has the highest round of the sheets passed back, plus 1.
    pub round: usize,
    /// The checksum of the source word.
    pub word: u32,
    /// The checksum of the translation that lexfill put first.
    pub choice: u32,
    /// The checksum of the cell with the next best translations.
    pub runners_up: u16,
    /// The checksum of three cells that hold no translation to use: the example sentence, the signal (the
    /// choice's origin) and the rejected candidates. It reveals a correction that was typed there by mistake.
    pub context: u16,
    /// The checksum of all rows in their order. lexfill overwrites a sheet only if it is untouched, which it
    /// tests by reading the rows, writing them again and comparing the bytes. Through this field, the bytes
    /// also differ once rows were sorted or deleted.
    sheet: u16,
    /// The checksum of the translated sentence, if the row has one.
    pub translation: Option<u16>,
}

impl Check {
    /// Returns the check of each row of a sheet.
    pub fn of_rows(rows: &[ReviewRow], round: usize) -> Vec<Self> {
        let sheet = checksum(rows.iter().flat_map(ReviewRow::cells)) as u16;
        let of_row = |row: &ReviewRow| Self {
            round,
            word: checksum([&*row.word]),
            choice: checksum([&*row.choice]),
            runners_up: checksum([&*row.runners_up]) as u16,
            context: checksum([&*row.sentence, &row.signal, &row.rejected]) as u16,
            sheet,
            translation: (!row.translation.is_empty()).then(|| checksum([&*row.translation]) as u16),
        };
        rows.iter().map(of_row).collect()
    }

    /// Returns the check that a cell starts with, and whatever was typed after it.
    pub fn parse(cell: &str) -> Option<(Self, &str)> {
        let (matched, [round, word, choice, runners_up, context, sheet, translation]) =
            CHECK.captures(cell)?.extract();
        let check = Self {
            round: round.parse().ok()?,
            word: u32::from_str_radix(word, 16).ok()?,
            choice: u32::from_str_radix(choice, 16).ok()?,
            runners_up: u16::from_str_radix(runners_up, 16).ok()?,
            context: u16::from_str_radix(context, 16).ok()?,
            sheet: u16::from_str_radix(sheet, 16).ok()?,
            translation: translation.strip_prefix("-t").and_then(|sum| u16::from_str_radix(sum, 16).ok()),
        };
        Some((check, &cell[matched.len()..]))
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { round, word, choice, runners_up, context, sheet, translation } = self;
        write!(f, "r{round}-{word:08x}-{choice:08x}-{runners_up:04x}-{context:04x}-{sheet:04x}")?;
        translation.map_or(Ok(()), |sum| write!(f, "-t{sum:04x}"))
    }
}

/// Returns the CRC-32 of the words in `cells`, whatever their spacing. Users' stored sheets hold these
/// checksums, so this function must never change.
pub(super) fn checksum<'a>(cells: impl IntoIterator<Item = &'a str>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for word in cells.into_iter().flat_map(str::split_whitespace) {
        hasher.update(word.as_bytes());
        hasher.update(b" ");
    }
    hasher.finalize()
}

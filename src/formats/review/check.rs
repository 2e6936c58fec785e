//! The record that a row of a review sheet keeps of itself, such as `r1-8c1f20aa-5e0b77d3-41c2-9f03-7be1`.
//!
//! It holds checksums and no words, so that a reviewer's "replace all" cannot change it, and it
//! starts with a letter, so that a spreadsheet leaves it as it is.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use super::ReviewRow;

static WRITTEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^r([0-9]{1,9})-([0-9a-f]{8})-([0-9a-f]{8})-([0-9a-f]{4})-([0-9a-f]{4})-([0-9a-f]{4})")
        .expect("a valid pattern")
});

#[derive(Clone, Copy)]
pub(super) struct Check {
    /// A sheet's round is one more than that of the latest sheet which its run was given.
    pub round: usize,
    pub word: u32,
    pub choice: u32,
    pub runners_up: u16,
    /// Of the sentence, the signal and the rejected candidates together.
    pub remarks: u16,
    /// Of all the sheet's rows in their order.
    sheet: u16,
}

impl Check {
    /// For each row.
    pub fn of_sheet(rows: &[ReviewRow], round: usize) -> Vec<Self> {
        let sheet = checksum(rows.iter().flat_map(ReviewRow::cells)) as u16;
        let of_row = |row: &ReviewRow| Self {
            round,
            word: checksum([&*row.word]),
            choice: checksum([&*row.choice]),
            runners_up: checksum([&*row.runners_up]) as u16,
            remarks: checksum([&*row.sentence, &row.signal, &row.rejected]) as u16,
            sheet,
        };
        rows.iter().map(of_row).collect()
    }

    /// The check that a cell starts with, and whatever was typed after it.
    pub fn parse(cell: &str) -> Option<(Self, &str)> {
        let (whole, [round, word, choice, runners_up, remarks, sheet]) = WRITTEN.captures(cell)?.extract();
        let check = Self {
            round: round.parse().ok()?,
            word: u32::from_str_radix(word, 16).ok()?,
            choice: u32::from_str_radix(choice, 16).ok()?,
            runners_up: u16::from_str_radix(runners_up, 16).ok()?,
            remarks: u16::from_str_radix(remarks, 16).ok()?,
            sheet: u16::from_str_radix(sheet, 16).ok()?,
        };
        Some((check, &cell[whole.len()..]))
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { round, word, choice, runners_up, remarks, sheet } = self;
        write!(f, "r{round}-{word:08x}-{choice:08x}-{runners_up:04x}-{remarks:04x}-{sheet:04x}")
    }
}

/// Stored sheets hold these, so the function must never change. Spacing does not count.
pub(super) fn checksum<'a>(cells: impl IntoIterator<Item = &'a str>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for word in cells.into_iter().flat_map(str::split_whitespace) {
        hasher.update(word.as_bytes());
        hasher.update(b" ");
    }
    hasher.finalize()
}

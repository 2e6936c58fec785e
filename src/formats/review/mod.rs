//! The review sheet: a row for each choice, which a reviewer may correct.
//!
//! The last column of a row, its [`Check`](check::Check), records what the row showed when it was
//! written. So a sheet that comes back tells by itself which cells were edited, whatever model
//! and settings are used then.

mod check;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub use self::read::ReviewSheet;
pub use self::write::{claim, write};

/// Each column's heading, and its width in letters.
const COLUMNS: [(&str, u8); 10] = [
    ("word", 26),
    ("count", 7),
    ("sentence", 70),
    ("choice", 26),
    ("confidence", 11),
    ("signal", 14),
    ("runners-up", 40),
    ("rejected", 50),
    ("correction", 26),
    ("check", 40),
];

/// What a row shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReviewRow {
    pub word: String,
    pub count: String,
    pub sentence: String,
    pub choice: String,
    pub confidence: String,
    pub signal: String,
    /// With "; " between them, each followed by a note in brackets.
    pub runners_up: String,
    pub rejected: String,
}

impl ReviewRow {
    /// In the order of the columns.
    fn cells(&self) -> [&str; 8] {
        let Self { word, count, sentence, choice, confidence, signal, runners_up, rejected } = self;
        [word, count, sentence, choice, confidence, signal, runners_up, rejected]
    }

    fn of_cells(
        [word, count, sentence, choice, confidence, signal, runners_up, rejected]: [String; 8],
    ) -> Self {
        Self { word, count, sentence, choice, confidence, signal, runners_up, rejected }
    }
}

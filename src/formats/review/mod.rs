//! Writes and reads the review sheet: a row for each of lexfill's choices, which a person may correct.
//!
//! `augment --review` writes the sheet (`write.rs`), and the user passes it back with `--lexicon`
//! (`read.rs`). The last column of each row holds its check (`check.rs`): checksums of what the row
//! showed when it was written. So a sheet that comes back tells by itself which cells were edited,
//! whatever model and settings are used then. `edits.rs` finds those edits. `row.rs` has the cells that
//! lexfill fills in, and `escape.rs` keeps spreadsheet programs from respelling them as numbers or dates.
//!
//! A sheet that an older release wrote has no checks. It is still read, but whether a choice (the translation
//! that lexfill put first) was edited must then be guessed.

mod check;
mod edits;
mod escape;
mod read;
mod row;
#[cfg(test)]
mod tests;
mod write;

pub use self::read::ReviewSheet;
pub use self::row::ReviewRow;
pub use self::write::{ensure_replaceable, is_untouched_sheet, write};

//! Reads sheets: rows and columns as people save them, in a text file or a workbook.
//!
//! A text file may separate its cells with tabs, commas, semicolons or spaces, and any sheet may have
//! a title, a header, comments and empty rows. Reading has three stages:
//!
//! 1. [`Sheet::load`] cuts the file into [`Row`]s (`rows.rs` for text, `workbook/` for xlsx, xls and ods).
//! 2. `header_detection.rs` finds the header, if there is one.
//! 3. [`Sheet::into_pairs`] chooses the source and target columns, and gives a [`PairSheet`].
//!    [`Sheet::into_term_pairs`] does so more strictly, for a termbase.
//!
//! [`WordList`] reads a single column piece by piece, so that it can come from a pipe.
//!
//! The other files:
//!
//! - `load.rs` holds [`Sheet`], `row.rs` holds [`Row`], and `pairs.rs` holds [`PairSheet`].
//! - `cell.rs` reads and writes one cell's text, and `remarks.rs` strips a dictionary's remarks from it.
//! - `headings.rs` interprets one cell of a header. From these, `header.rs` tells which column holds what.
//! - `languages.rs` chooses the source and the target among a file's languages.
//! - `term_columns.rs` finds a termbase's two columns of terms, which the user may name.
//! - `flags.rs` reads a term's status, whether it is translated at all, and whether its case matters.
//!   `status.rs` knows the words for each status.

mod cell;
mod flags;
mod header;
mod header_detection;
mod headings;
pub(super) mod languages;
mod load;
mod pairs;
mod remarks;
mod row;
mod rows;
mod status;
mod term_columns;
#[cfg(test)]
mod tests;
mod word_list;
mod workbook;

pub use self::cell::{
    SPREADSHEET_ERROR_VALUES, UNKNOWN_FORMAT, escape_for_spreadsheet, parse_number, undo_spreadsheet_escapes,
};
pub use self::flags::TermFlags;
pub use self::header_detection::looks_like_header_with_comment_columns;
pub use self::languages::PairSide;
pub use self::load::Sheet;
pub use self::pairs::PairSheet;
pub use self::remarks::without_remarks;
pub use self::row::Row;
pub use self::status::TermStatus;
pub use self::term_columns::{ColumnNames, TermColumn};
pub use self::word_list::WordList;
pub use self::workbook::{WorkbookNumbers, is_workbook};
